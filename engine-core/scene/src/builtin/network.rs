//! Who sees an entity in a multiplayer game, and the project's settings for one.

use super::{BuiltIn, PROJECT_SETTINGS, declare};
use crate::{AssetKind, Entity, Field, Key, Record, Value};

pub static NETWORK: BuiltIn = declare!(
    "Network",
    "Says which clients of a multiplayer game have this entity and those beneath it.",
    [Field::choice("scope", &["Near", "Always", "Owner", "Server", "Client"]).tip(
        "Near: those whose avatar is in range. Always: all. Owner: the one that owns it. Server: none. Client: each has \
         a copy of its own, and the server has none"
    )],
);

/// The `scope` of a `Network` component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkScope {
    Near,
    Always,
    Owner,
    Server,
    Client,
}

/// The `multiplayer` group of the project's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Multiplayer {
    /// The type that each client gets an instance of.
    pub avatar: Option<Key>,
    /// Metres from its avatar within which a client has the server's entities.
    pub range: f32,
    pub most_clients: usize,
}

const RANGES: [f64; 2] = [1.0, 1e6];
const MOST_CLIENTS: i64 = 1024;

pub(super) fn field() -> Field {
    let fields = vec![
        Field::asset("avatar", AssetKind::Type)
            .tip("What each player is. It appears at an entity with the tag 'spawn'"),
        Field::number("range", 60.0).within(RANGES[0], RANGES[1]).tip("Metres around its avatar that a client is sent"),
        Field::integer("maxClients", 64).within(1.0, MOST_CLIENTS as f64).tip("A server turns away any more"),
    ];
    Field::record("multiplayer", fields).tip("For a game that has a server and clients")
}

impl NetworkScope {
    /// What the entity's own `Network` component says, if it has one that is enabled.
    pub fn of(entity: &Entity) -> Option<Self> {
        let component = entity.components.iter().find(|it| it.class == NETWORK.id && it.is_enabled())?;
        Some(match NETWORK.value(&component.values, "scope").as_str() {
            Some("Near") => Self::Near,
            Some("Always") => Self::Always,
            Some("Owner") => Self::Owner,
            Some("Client") => Self::Client,
            // A word that this version does not know must not give anything away.
            _ => Self::Server,
        })
    }
}

impl Multiplayer {
    /// From the values of the project's settings.
    pub fn of(settings: &Record) -> Self {
        let group = PROJECT_SETTINGS.value(settings, "multiplayer");
        let member = |name| group.as_record().and_then(|group| group.get(name)).unwrap_or(&Value::Nil);
        Self {
            avatar: member("avatar").as_asset(),
            range: member("range").as_number().unwrap_or_default().clamp(RANGES[0], RANGES[1]) as f32,
            most_clients: member("maxClients").as_integer().unwrap_or_default().clamp(1, MOST_CLIENTS) as usize,
        }
    }
}
