//! An asset's name as a file's, and back, such that Git can check it out on every system.

use std::borrow::Cow;
use std::fmt::Write;

use percent_encoding::percent_decode_str;
use unicode_normalization::is_nfc;

/// Ends a folder that holds only the start of a long name.
pub(super) const CONTINUED: &str = "%-";
/// Leaves room for any suffix in the 255 bytes of a file's name.
const LONGEST_NAME: usize = 240;
/// Escaping at most triples it.
const LONGEST_PIECE: usize = LONGEST_NAME / 3;
/// A folder that ended so would pass for an asset's file, or for the folder beside one.
const OWN_ENDINGS: [&str; 5] = ["lua", "xml", "world", "type", "model"];

/// It has slashes if the name is too long for one file.
pub(super) fn escaped(name: &str) -> String {
    let whole = escaped_piece(name);
    if whole.len() <= LONGEST_NAME {
        return whole;
    }
    let (mut pieces, mut rest) = (Vec::new(), name);
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(rest.floor_char_boundary(LONGEST_PIECE));
        pieces.push(escaped_piece(piece));
        rest = after;
    }
    pieces.join(&format!("{CONTINUED}/"))
}

/// A `%` that starts no escape is taken as it is, since people name files too.
pub(super) fn unescaped(piece: &str) -> Cow<'_, str> {
    percent_decode_str(piece).decode_utf8().unwrap_or(piece.into())
}

fn escaped_piece(name: &str) -> String {
    let is_own = |dot: &usize| OWN_ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(&name[dot + 1..]));
    let own_ending = name.rfind('.').filter(is_own);
    let is_unfit = |at: usize, character: char| {
        let rest = &name[at + character.len_utf8()..];
        character.is_control()
            || "\"%*/:<>?\\|".contains(character)
            || is_unseen(character)
            || (matches!(character, '.' | ' ') && (at == 0 || rest.is_empty()))
            || (at == 0 && is_device(name))
            // On Windows, `GIT~1` is another name for `.git`.
            || (character == '~' && rest.starts_with(|next: char| next.is_ascii_digit()))
            || own_ending == Some(at)
    };
    let readable = escape(name, is_unfit);
    // Git on macOS would see another name than the one that it wrote.
    if is_nfc(&readable) { readable } else { escape(name, |at, it| !it.is_ascii() || is_unfit(at, it)) }
}

fn escape(name: &str, is_unfit: impl Fn(usize, char) -> bool) -> String {
    let mut text = String::with_capacity(name.len());
    for (at, character) in name.char_indices() {
        if is_unfit(at, character) {
            character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(text, "%{byte:02X}"));
        } else {
            text.push(character);
        }
    }
    text
}

/// What macOS leaves out when it compares names, or refuses in them.
fn is_unseen(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
        || matches!(character, '\u{fdd0}'..='\u{fdef}')
        || u32::from(character) & 0xfffe == 0xfffe
}

/// Windows takes these for devices, whatever follows a dot.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
        || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
}
