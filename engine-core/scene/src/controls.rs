//! The names of keys, buttons and sticks. Projects store them, so a name never changes.

/// Every control. A key is named after what a US keyboard has in its place, whatever the user's layout.
#[rustfmt::skip]
pub const CONTROLS: &[&str] = &[
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
    "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
    "Space", "Enter", "Escape", "Tab", "Backspace", "CapsLock",
    "Insert", "Delete", "Home", "End", "PageUp", "PageDown",
    "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight",
    "LeftShift", "RightShift", "LeftControl", "RightControl", "LeftAlt", "RightAlt",
    "Backquote", "Minus", "Equals", "LeftBracket", "RightBracket", "Backslash",
    "Semicolon", "Quote", "Comma", "Period", "Slash",
    "Numpad0", "Numpad1", "Numpad2", "Numpad3", "Numpad4", "Numpad5", "Numpad6", "Numpad7", "Numpad8", "Numpad9",
    "NumpadAdd", "NumpadSubtract", "NumpadMultiply", "NumpadDivide", "NumpadDecimal", "NumpadEnter",
    "MouseLeft", "MouseRight", "MouseMiddle", "MouseBack", "MouseForward", "MouseX", "MouseY", "MouseWheel",
    "PadSouth", "PadEast", "PadWest", "PadNorth", "PadUp", "PadDown", "PadLeft", "PadRight",
    "PadLeftBumper", "PadRightBumper", "PadLeftTrigger", "PadRightTrigger", "PadLeftStick", "PadRightStick",
    "PadSelect", "PadStart", "PadLeftX", "PadLeftY", "PadRightX", "PadRightY",
];

pub fn is_control(name: &str) -> bool {
    index_of(name).is_some()
}

/// How a control's value behaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Travel {
    /// 0 or 1.
    Switch,
    /// From 0 to 1, and seldom quite at rest.
    Trigger,
    /// From -1 to 1, and seldom quite at rest.
    Stick,
    /// How far it went in this step, either way.
    Motion,
}

impl Travel {
    pub(crate) fn of(name: &str) -> Self {
        match name {
            "PadLeftTrigger" | "PadRightTrigger" => Self::Trigger,
            "PadLeftX" | "PadLeftY" | "PadRightX" | "PadRightY" => Self::Stick,
            "MouseX" | "MouseY" | "MouseWheel" => Self::Motion,
            _ => Self::Switch,
        }
    }
}

pub(crate) fn index_of(name: &str) -> Option<usize> {
    CONTROLS.iter().position(|control| *control == name)
}
