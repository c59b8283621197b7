//! Words and numbers as people type them. Each error is worded to follow the name of what holds the text.

use loam_scene::{Color, ContentHash, Key, SortKey};

use crate::numbers::decimal;

type Result<T> = std::result::Result<T, String>;

pub(super) fn boolean(text: &str) -> Result<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(format!("must be true or false, not '{text}'")),
    }
}

pub(super) fn number(text: &str) -> Result<f64> {
    let text = text.trim();
    let read = decimal(text).ok_or_else(|| format!("must be a number, not '{text}'"))?;
    let may_be_thousands =
        |(whole, rest): (&str, &str)| rest.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    if !read.value.is_finite() {
        Err(format!("must be a finite number, not '{text}'"))
    } else if read.has_comma
        && text.trim_start_matches(['-', '+', '\u{2212}']).split_once(',').is_some_and(may_be_thousands)
    {
        Err(format!(
            "could be {} or {}; write one of those, not '{text}'",
            text.replace(',', "."),
            text.replace(',', "")
        ))
    } else {
        Ok(read.value)
    }
}

/// Going by way of 64 bits could round twice.
pub(super) fn float(text: &str) -> Result<f32> {
    let float = text.parse::<f32>().or_else(|_| number(text).map(|number| number as f32))?;
    if float.is_finite() { Ok(float) } else { Err(format!("must be a finite number within 32 bits, not '{text}'")) }
}

pub(super) fn integer(text: &str) -> Result<i64> {
    text.trim().parse().or_else(|_| match number(text)? {
        number if number.fract() == 0.0 && number.abs() < 2_f64.powi(53) => Ok(number as i64),
        _ => Err(format!("must be a whole number, not '{text}'")),
    })
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty())
}

/// Numbers that are parted by spaces or semicolons, or else by commas.
pub(super) fn floats(text: &str) -> Result<Vec<f32>> {
    let inner = text.trim().trim_start_matches('(').trim_end_matches(')');
    match words(inner).count() {
        1 => inner.split(',').map(float).collect(),
        _ => words(inner).map(float).collect(),
    }
}

pub(super) fn triple(text: &str) -> Result<[f32; 3]> {
    floats(text)?.try_into().map_err(|_| format!("must be three numbers, not '{text}'"))
}

pub(super) fn color(text: &str) -> Result<Color> {
    let channels = match text.trim().strip_prefix('#') {
        Some(digits) => {
            let width = if digits.len() <= 4 { 1 } else { 2 };
            let channel = |at| u8::from_str_radix(digits.get(at..at + width).filter(|it| !it.contains('+'))?, 16).ok();
            let scaled = |at| Some(f32::from(channel(at)?) / if width == 1 { 15.0 } else { 255.0 });
            (0..digits.len()).step_by(width).map(scaled).collect()
        }
        None => floats(text).ok(),
    };
    match channels.as_deref() {
        Some(&[red, green, blue]) => Ok(Color::rgb(red, green, blue)),
        Some(&[red, green, blue, alpha]) => Ok(Color([red, green, blue, alpha])),
        _ => Err(format!("must be a colour such as '#ff8000' or '1 0.5 0', not '{text}'")),
    }
}

pub(super) fn key(text: &str) -> Result<Key> {
    let digits = text.trim().trim_start_matches('#');
    let key = digits.parse().ok().filter(|_| digits.len() == 16);
    key.ok_or_else(|| format!("must be 16 hexadecimal digits, the first below 8, not '{text}'; it may be left out"))
}

pub(super) fn hash(text: &str) -> Result<ContentHash> {
    ContentHash::parse(text.trim()).ok_or_else(|| format!("must be 64 hexadecimal digits, not '{text}'"))
}

pub(super) fn order(text: &str) -> Result<SortKey> {
    SortKey::parse(text.trim()).ok_or_else(|| format!("must be like '3' or '3:80', not '{text}'; it may be left out"))
}
