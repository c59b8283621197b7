//! The project's `actions` setting, and its default.

use crate::{Field, Record, Value};

pub(super) fn actions_field() -> Field {
    let binding = vec![
        Field::control("control").tip("A key, button or stick"),
        Field::choice("direction", &["Up", "Down", "Left", "Right"])
            .tip("The way it pushes a stick. On an axis, up and right are positive"),
    ];
    let action = vec![
        Field::string("name", "").tip("What scripts call it"),
        Field::choice("kind", &["Button", "Axis", "Stick"]).tip("An axis goes two ways and a stick four"),
        Field::list("bindings", Field::record("", binding)),
    ];
    let field =
        Field::list("actions", Field::record("", action)).tip("What the player can do, and with which controls");
    Field { default: default_actions(), ..field }
}

fn default_actions() -> Value {
    let action = |name: &str, kind: &str, bindings: &[(&str, &str)]| {
        let binding = |&(control, direction): &(&str, &str)| {
            Value::Record(Record::EMPTY.with("control", control).with("direction", direction))
        };
        let bindings = Value::from_iter(bindings.iter().map(binding));
        Value::Record(Record::EMPTY.with("name", name).with("kind", kind).with("bindings", bindings))
    };
    let button = |name: &str, controls: &[&str]| {
        action(name, "Button", &Vec::from_iter(controls.iter().map(|control| (*control, "Up"))))
    };
    let walking = [
        ("W", "Up"),
        ("S", "Down"),
        ("A", "Left"),
        ("D", "Right"),
        ("ArrowUp", "Up"),
        ("ArrowDown", "Down"),
        ("ArrowLeft", "Left"),
        ("ArrowRight", "Right"),
        ("PadLeftX", "Right"),
        ("PadLeftY", "Up"),
    ];
    Value::from_iter([
        action("move", "Stick", &walking),
        action("look", "Stick", &[("PadRightX", "Right"), ("PadRightY", "Up")]),
        button("jump", &["Space", "PadSouth"]),
        button("run", &["LeftShift", "PadLeftStick"]),
        button("use", &["E", "PadWest"]),
        button("fire", &["MouseLeft", "PadRightTrigger"]),
        button("orbit", &["MouseRight"]),
        button("pause", &["Escape", "P", "PadStart"]),
    ])
}
