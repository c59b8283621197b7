//! Numbers as people write them.

/// A short form, of at most four decimals, that hides the rounding noise of `f32` and never reads "-0".
pub fn format_number(value: f64) -> String {
    with_decimals(value, 4)
}

pub(super) fn with_decimals(value: f64, most: usize) -> String {
    let size = value.abs();
    if !value.is_finite() {
        return value.to_string();
    }
    // Anything smaller than this band is taken for the noise that rotations leave behind.
    if size >= 1e16 || (1e-5..1e-3).contains(&size) {
        let rounded = significant(value, 3);
        return if size < 1.0 { rounded.to_string() } else { format!("{rounded:e}") };
    }
    let whole_digits = size.max(1.0).log10() as usize + 1;
    let text = format!("{value:.*}", most.min(7_usize.saturating_sub(whole_digits)));
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".to_owned() } else { text.to_owned() }
}

/// The form to edit, which keeps every digit that means something.
pub(super) fn for_editing(value: f64) -> String {
    let shortest = if value.fract() == 0.0 {
        value + 0.0
    } else if f64::from(value as f32) == value {
        (value as f32).to_string().parse().unwrap_or(value)
    } else {
        significant(value, 12)
    };
    if shortest == 0.0 || (1e-5..1e16).contains(&shortest.abs()) {
        shortest.to_string()
    } else {
        format!("{shortest:e}")
    }
}

/// Rounds in decimal, so that 0.1 + 0.2 is stored as 0.3.
pub(super) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
