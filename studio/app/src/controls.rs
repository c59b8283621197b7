//! egui's keys and buttons, by the names that input actions are bound to.

use egui::{Key, Modifiers, PointerButton};
use loam_scene::input::CONTROLS;

/// Pass an event's physical key where it has one, since controls are named by their place on the keyboard.
pub(crate) fn control_of_key(key: Key) -> Option<&'static str> {
    let name = match key {
        Key::ArrowUp => "ArrowUp",
        Key::ArrowDown => "ArrowDown",
        Key::ArrowLeft => "ArrowLeft",
        Key::ArrowRight => "ArrowRight",
        Key::Backtick => "Backquote",
        Key::OpenBracket | Key::OpenCurlyBracket => "LeftBracket",
        Key::CloseBracket | Key::CloseCurlyBracket => "RightBracket",
        Key::Plus => "NumpadAdd",
        other => other.name(),
    };
    CONTROLS.iter().copied().find(|control| *control == name)
}

pub(crate) fn control_of_button(button: PointerButton) -> &'static str {
    match button {
        PointerButton::Primary => "MouseLeft",
        PointerButton::Secondary => "MouseRight",
        PointerButton::Middle => "MouseMiddle",
        PointerButton::Extra1 => "MouseBack",
        PointerButton::Extra2 => "MouseForward",
    }
}

/// Each modifier's control, and whether it is held. egui sends no events for these, and cannot tell left from right.
pub(crate) fn modifier_controls(modifiers: Modifiers) -> [(&'static str, bool); 3] {
    [("LeftShift", modifiers.shift), ("LeftControl", modifiers.ctrl), ("LeftAlt", modifiers.alt)]
}
