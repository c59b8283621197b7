use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

pub const MAX_NAME_CHARACTERS: usize = 255;

/// The form in which names are compared: two names are the same if they differ only in case or Unicode normalisation.
///
/// Stored files depend on this function's results.
pub fn fold_name(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    // The trip through upper case joins letters with several lower-case forms, such as σ and ς, or ß and ss.
    name.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}

/// Refuses text that cannot be the name of an asset.
pub fn check_name(name: &str) -> Result<()> {
    let reason = if name.is_empty() {
        "it is empty"
    } else if name.chars().nth(MAX_NAME_CHARACTERS).is_some() {
        "it is longer than 255 characters"
    } else if name.contains('/') {
        "it contains '/', which separates the parts of a path"
    } else if name.contains(char::is_control) {
        "it contains a control character"
    } else if matches!(name, "." | "..") {
        "it has a meaning of its own in paths"
    } else {
        return Ok(());
    };
    Err(Error::InvalidName { name: printable_start(name), reason })
}

fn printable_start(name: &str) -> String {
    const SHOWN_CHARACTERS: usize = 60;
    let mut shown = String::new();
    for (index, character) in name.chars().take(SHOWN_CHARACTERS + 1).enumerate() {
        match character {
            _ if index == SHOWN_CHARACTERS => shown.push('…'),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}
