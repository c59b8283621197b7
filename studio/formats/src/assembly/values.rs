//! Fitting a file's names and numbers to Loam's schemas.

use loam_scene::builtin::CAMERA;
use loam_scene::{Class, Color, Record, Value};
use unicode_normalization::UnicodeNormalization;

/// A record of the values that differ from the defaults of `class`, with numbers brought into range.
pub(crate) fn sparse_record(class: &Class, values: impl IntoIterator<Item = (&'static str, Value)>) -> Record {
    let fit = |(name, value): (&'static str, Value)| {
        let field = class.field(name)?;
        let value = match value {
            Value::Number(number) => {
                number.min(field.max.unwrap_or(f32::MAX.into())).max(field.min.unwrap_or(f32::MIN.into())).into()
            }
            other => other,
        };
        (value != field.default).then_some((name, value))
    };
    values.into_iter().filter_map(fit).collect()
}

/// The values of a `Camera`, from whichever of its numbers a file gives.
pub(crate) fn camera_record(is_orthographic: bool, numbers: [(&'static str, Option<f64>); 4]) -> Record {
    let projection = if is_orthographic { "Orthographic" } else { "Perspective" };
    let numbers = numbers.into_iter().filter_map(|(name, number)| Some((name, tidy_number(number?))));
    sparse_record(&CAMERA, numbers.chain([("projection", projection.into())]))
}

/// From three or four linear channels.
pub(crate) fn linear_color(channels: &[f64]) -> Value {
    let channel = |index| channels.get(index).map_or(1.0, |channel: &f64| channel.clamp(0.0, 1.0) as f32);
    Color::from_linear(std::array::from_fn(channel)).into()
}

/// Hides the noise of an exporter's 32-bit numbers, which would show in the grid as 0.4000000059604645.
pub(crate) fn tidy_number(number: f64) -> Value {
    format!("{number:.5e}").parse().unwrap_or(number).into()
}

/// The name as a label can show it, or `None` if it is blank.
pub(crate) fn tidy_name(name: Option<&str>) -> Option<String> {
    const MOST_CHARACTERS: usize = 200;
    let name: String = name?.nfc().take(MOST_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}
