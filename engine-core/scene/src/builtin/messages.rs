//! The built-in messages, and the components that send and compose messages.

use std::sync::{Arc, LazyLock};

use glam::Vec3;

use super::{BuiltIn, declare};
use crate::{AssetKind, Class, ClassId, Color, Field, FieldKind, Name, NetworkTraits, Traits, Value};

pub const BRANCH: &str = "Branch";
pub const DELAY: &str = "Delay";
pub const REPEAT: &str = "Repeat";
pub const FOR_EACH: &str = "ForEach";
pub const EXIT: &str = "Exit";
/// A graph that was composed in play. No picker offers it.
pub const COMPOSED: &str = "Composed";
/// The exit by which `Repeat` and `ForEach` start each round.
pub const EACH: &str = "Each";

/// Every built-in message, those that steer a graph last.
pub fn messages() -> impl Iterator<Item = &'static Arc<Class>> {
    static ALL: LazyLock<Vec<Arc<Class>>> =
        LazyLock::new(|| effects().into_iter().chain(flow()).map(Arc::new).collect());
    ALL.iter()
}

pub fn message(name: &str) -> Option<&'static Arc<Class>> {
    static HIDDEN: BuiltIn = declare!("Composed", "A graph that a Composer has allowed.", []);
    messages().chain([&*HIDDEN]).find(|class| matches!(&class.id, ClassId::BuiltIn(own) if own == name))
}

pub(crate) fn is_flow(name: &str) -> bool {
    [BRANCH, DELAY, REPEAT, FOR_EACH, EXIT].contains(&name)
}

pub static TRIGGER: BuiltIn = declare!(
    "Trigger",
    "Sends a message when something happens to the entity.",
    [
        Field::choice("when", &["Enter", "Leave", "Start", "Use", "Click", "Collision"])
            .tip("Enter and Leave need a Collider that is a trigger, and Click a Mesh, Collider or Button. Use answers the message Use"),
        Field::string("tag", "").tip("Only entities with this tag set it off; empty for any"),
        Field::bool("once", false).tip("Fires only the first time"),
        Field::number("cooldown", 0.0).at_least(0.0).tip("Seconds before it can fire again"),
        Field::choice("to", &["Target", "Activator"]).tip("The activator is the entity that set it off"),
        Field::entity("target").tip("Who gets the message; none sends it to this entity"),
        Field::message("message"),
        Field::bool("fromClients", false).tip("On a server, a Click by any player who has this entity counts"),
    ],
);

pub static COMPOSER: BuiltIn = declare!(
    "Composer",
    "Says from which messages, and within which limits, this entity may compose a graph while the game runs.",
    [
        Field::list("allowed", Field::record("", vec![Field::message("message"), choice_name(), ranges()]))
            .tip("The messages that may be used. A field without a range keeps the value that is set here"),
        Field::integer("maxNodes", 8).within(1.0, 256.0),
        Field::integer("maxCost", 100).at_least(1.0).tip("Of all its nodes, with every round of a loop"),
        Field::number("maxSeconds", 10.0).at_least(0.0).tip("Of all its delays. 0 forbids Delay"),
        Field::integer("maxRepeats", 0).within(0.0, 1000.0).tip("The rounds of a Repeat. 0 forbids it"),
        Field::number("maxRadius", 0.0).at_least(0.0).tip("Metres that a ForEach reaches. 0 forbids it"),
        Field::string("tag", "").tip("A ForEach finds only entities with this tag; empty leaves that to the player"),
        Field::bool("branches", false).tip("Allows Branch, which can look at any field"),
        Field::bool("fromClients", true).tip("A server accepts the graphs that this avatar's client composes"),
        Field::number("rate", 4.0).within(0.001, NetworkTraits::MOST_RATE).tip("How many it accepts in a second"),
    ],
);

fn choice_name() -> Field {
    Field::string("name", "").tip("What a composed graph calls it; empty for the message's own name")
}

fn ranges() -> Field {
    let range = vec![Field::string("field", ""), Field::number("min", 0.0), Field::number("max", 1.0)];
    Field::list("ranges", Field::record("", range)).tip("The fields that a player may set, and how far")
}

fn effects() -> Vec<Class> {
    let operation = Field::choice("operation", &["Set", "Add", "Multiply", "Toggle"]);
    vec![
        Class::built_in(
            "SetField",
            "Changes a field of one of the target's components. Of the values, the one of the field's kind is used.",
            [component(), Field::string("field", ""), operation].into_iter().chain(operands()).collect(),
        ),
        Class::built_in(
            "Enable",
            "Switches the target, or one of its components, on or off.",
            vec![
                Field::choice("state", &["On", "Off", "Toggle"]),
                component().tip("The class of the component; empty for the whole entity"),
            ],
        ),
        costing(
            10,
            Class::built_in(
                "Spawn",
                "Makes an instance of a type where the target is.",
                vec![
                    required(Field::asset("type", AssetKind::Type)),
                    Field::vector("offset", Vec3::ZERO).tip("Metres from the target, along its own axes"),
                    Field::bool("attach", false).tip("Makes it a child of the target"),
                ],
            ),
        ),
        costing(5, Class::built_in("Destroy", "Destroys the target.", Vec::new())),
        Class::built_in(
            "Move",
            "Moves and turns the target.",
            vec![
                Field::vector("by", Vec3::ZERO).tip("Metres, along its parent's axes"),
                Field::vector("turn", Vec3::ZERO).tip("Degrees about each of its own axes"),
                Field::number("seconds", 0.0).at_least(0.0).tip("How long it takes; 0 is at once"),
                Field::choice("ease", &["Linear", "In", "Out", "InOut", "Sine", "Back", "Elastic", "Bounce"]),
                Field::bool("toggle", false).tip("Every second time, it takes the same move back"),
            ],
        ),
        Class::built_in(
            "Push",
            "Gives the target's body or character a shove.",
            vec![
                Field::vector("velocity", Vec3::ZERO).tip("Metres a second that it gains, along the world's axes"),
                Field::number("away", 0.0).tip("Metres a second that it gains away from the sender"),
            ],
        ),
        Class::built_in(
            "PlaySound",
            "Plays a sound where the target is.",
            vec![
                required(Field::asset("sound", AssetKind::Sound)),
                Field::number("volume", 1.0).within(0.0, 4.0).tip("1 is as recorded, and 0 silent"),
                Field::number("pitch", 1.0).within(0.05, 8.0).tip("2 is twice as fast and an octave higher"),
                Field::bool("positional", true).tip("Comes from the target's place, and fades with distance"),
            ],
        ),
        Class::built_in(
            "PlayClip",
            "Plays a clip on the target's Animator.",
            vec![
                required(Field::asset("clip", AssetKind::Clip)),
                Field::number("fade", 0.2).at_least(0.0).tip("Seconds over which it takes the place of the last"),
            ],
        ),
        costing(
            100,
            Class::built_in(
                "SwitchWorld",
                "Opens a world, and closes the target's.",
                vec![required(Field::asset("world", AssetKind::World))],
            ),
        ),
        Class::built_in(
            "AddState",
            "Adds a component to the target for a time, or makes the one that it has last that long.",
            vec![
                required(Field::asset("state", AssetKind::Script)).tip("The class, such as Burning"),
                Field::number("seconds", 3.0).at_least(0.0),
            ],
        ),
        Class::built_in("Use", "Fires the target's triggers that wait to be used.", Vec::new()),
    ]
}

fn flow() -> Vec<Class> {
    let test = [
        Field::choice("test", &["Field", "Tag", "Component"]).tip("Compare a field, or ask for a tag or a component"),
        Field::string("tag", ""),
        component(),
        Field::string("field", ""),
        Field::choice("comparison", &["Equal", "NotEqual", "Less", "AtMost", "Greater", "AtLeast"]),
    ];
    let branch = "Goes one of two ways, by what the target has. Of the values, the one of the field's kind is used.";
    let seconds = Field::number("seconds", 1.0).at_least(0.0).tip("It always waits for the next step at least");
    let times = Field::integer("times", 2).within(0.0, 1000.0);
    let around = vec![
        Field::number("radius", 5.0).at_least(0.0).tip("Metres from the target"),
        Field::string("tag", "").tip("Only entities with this tag; empty for any"),
        component().tip("Only entities with a component of this class; empty for any"),
        Field::integer("maxCount", 16).within(1.0, 1000.0).tip("The nearest are taken"),
    ];
    let name = Field { max_length: Some(64), ..required(Field::string("name", Traits::DONE)) };
    let rounds = &[EACH, Traits::DONE];
    vec![
        with_exits(&["Yes", "No"], Class::built_in(BRANCH, branch, test.into_iter().chain(operands()).collect())),
        Class::built_in(DELAY, "Waits before the graph goes on.", vec![seconds]),
        with_exits(rounds, Class::built_in(REPEAT, "Runs what follows Each several times.", vec![times])),
        with_exits(rounds, Class::built_in(FOR_EACH, "Runs what follows Each for the entities in a radius.", around)),
        with_exits(&[], Class::built_in(EXIT, "Ends the graph, which leaves by the exit of this name.", vec![name])),
    ]
}

fn component() -> Field {
    Field::string("component", "").tip("The class of the component, such as Light or Transform")
}

/// A value of each kind that a field may have.
fn operands() -> [Field; 7] {
    [
        Field::number("number", 0.0),
        Field::bool("flag", true),
        Field::string("text", ""),
        Field::vector("vector", Vec3::ZERO).tip("For a rotation, its angles in degrees"),
        Field::color("color", Color::WHITE),
        Field::new("asset", FieldKind::Asset(None), Value::Nil),
        Field::entity("entity"),
    ]
}

fn required(field: Field) -> Field {
    Field { required: true, ..field }
}

fn costing(cost: u32, class: Class) -> Class {
    Class { traits: Traits { cost, ..Traits::default() }, ..class }
}

fn with_exits(exits: &[&str], class: Class) -> Class {
    Class { traits: Traits { exits: exits.iter().map(Name::new).collect(), ..Traits::default() }, ..class }
}
