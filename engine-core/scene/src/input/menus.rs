//! The controls that work a game's buttons. They are fixed, so that a menu works whatever the actions are bound to.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuRole {
    /// Moves the focus this way, with y down.
    Direction(Vec2),
    /// The stick's axis of this index.
    Stick(usize),
    Next,
    /// Turns `Next` round.
    Shift,
    Confirm,
    /// A button of the mouse.
    Point,
}

pub fn menu_role(control: &str) -> Option<MenuRole> {
    Some(match control {
        "ArrowUp" | "PadUp" => MenuRole::Direction(Vec2::NEG_Y),
        "ArrowDown" | "PadDown" => MenuRole::Direction(Vec2::Y),
        "ArrowLeft" | "PadLeft" => MenuRole::Direction(Vec2::NEG_X),
        "ArrowRight" | "PadRight" => MenuRole::Direction(Vec2::X),
        "PadLeftX" => MenuRole::Stick(0),
        "PadLeftY" => MenuRole::Stick(1),
        "Tab" => MenuRole::Next,
        "LeftShift" | "RightShift" => MenuRole::Shift,
        "Enter" | "NumpadEnter" | "Space" | "PadSouth" => MenuRole::Confirm,
        "MouseLeft" | "MouseRight" | "MouseMiddle" => MenuRole::Point,
        _ => return None,
    })
}

/// Whether the game does without it while a button has the focus.
pub(super) fn is_taken_by_focus(control: &str) -> bool {
    !matches!(menu_role(control), None | Some(MenuRole::Shift | MenuRole::Point))
}
