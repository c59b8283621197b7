//! The project's settings for the game's window.

use super::PROJECT_SETTINGS;
use crate::{Field, Record, Value};

pub(super) fn field() -> Field {
    let side = |name, points| Field::integer(name, points).within(160.0, 16384.0);
    let fields = vec![
        side("width", 1280).tip("Points, which are pixels on a display that is not scaled"),
        side("height", 720),
        Field::bool("fullScreen", false).tip("Starts in full screen. F11 and Alt+Enter switch"),
    ];
    Field::record("window", fields).tip("The game's window, as it opens")
}

/// The width and height, in points, given the values of the project's settings.
pub fn window_size(settings: &Record) -> [u32; 2] {
    ["width", "height"].map(|side| member(settings, side).as_integer().unwrap_or_default().clamp(160, 16384) as u32)
}

pub fn starts_full_screen(settings: &Record) -> bool {
    member(settings, "fullScreen") == Value::Bool(true)
}

fn member(settings: &Record, name: &str) -> Value {
    let window = PROJECT_SETTINGS.value(settings, "window");
    window.as_record().and_then(|window| window.get(name)).cloned().unwrap_or(Value::Nil)
}
