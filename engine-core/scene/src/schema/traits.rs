use crate::Name;

/// What a class says of itself besides its fields: a script's `Cost`, `Exits` and `Network`.
#[derive(Clone, Debug, PartialEq)]
pub struct Traits {
    /// What one delivery takes from a budget; at least 1.
    pub cost: u32,
    /// The ways by which a graph goes on after this message.
    pub exits: Vec<Name>,
    pub network: NetworkTraits,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NetworkTraits {
    /// A server accepts this message from clients.
    pub from_clients: bool,
    /// The clients that see its target hear of it.
    pub to_clients: bool,
    /// How many a server accepts from one client in a second.
    pub rate: f64,
    /// A client also applies it to its own avatar at once.
    pub predicted: bool,
    pub runs_on: RunsOn,
    /// The fields of a component that clients are told.
    pub replicated: Vec<Name>,
}

/// Where a component's callbacks run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunsOn {
    Server,
    Client,
    Both,
}

impl Traits {
    /// The one exit of a message that declares none.
    pub const DONE: &str = "Done";
    /// The exit that a node takes when a rule refuses its message. No class lists it.
    pub const REFUSED: &str = "Refused";
    pub const MOST_COST: u32 = 1_000_000;
    pub const MOST_EXITS: usize = 32;
}

impl Default for Traits {
    fn default() -> Self {
        Self { cost: 1, exits: vec![Self::DONE.into()], network: NetworkTraits::default() }
    }
}

impl NetworkTraits {
    pub const MOST_RATE: f64 = 1000.0;
}

impl Default for NetworkTraits {
    fn default() -> Self {
        Self {
            from_clients: false,
            to_clients: false,
            rate: 60.0,
            predicted: false,
            runs_on: RunsOn::Server,
            replicated: Vec::new(),
        }
    }
}

impl RunsOn {
    /// With the names that scripts and files use.
    const ALL: [(Self, &str); 3] = [(Self::Server, "Server"), (Self::Client, "Client"), (Self::Both, "Both")];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find_map(|(side, known)| (known == name).then_some(side))
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
