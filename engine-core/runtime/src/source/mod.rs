//! What can be told from a script's text without running it. It all works on a flat list of tokens, so no depth of
//! nesting can overflow the stack.

mod names;
mod outline;
mod syntax;
mod tokens;

use std::borrow::Cow;

pub(crate) use names::{NameUse, name_uses};
pub(crate) use outline::{Outline, Spot};
pub use syntax::{check_syntax, compile_for_pack};
pub(crate) use syntax::{compile, split_line};
pub(crate) use tokens::tokenize;

/// Whether a script might use this name. It may answer yes for a comment, and cannot see a computed name.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_word = |neighbour: Option<char>| neighbour.is_some_and(|c| c.is_alphanumeric() || c == '_');
    !name.is_empty()
        && text.match_indices(name).any(|(start, _)| {
            !is_word(text[..start].chars().next_back()) && !is_word(text[start + name.len()..].chars().next())
        })
}

/// The text without a byte order mark, a `#!` line or carriage returns. Lines keep their numbers.
fn clean(text: &str) -> Cow<'_, str> {
    let mut text = text.trim_start_matches('\u{feff}');
    if text.starts_with("#!") {
        text = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
    }
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}
