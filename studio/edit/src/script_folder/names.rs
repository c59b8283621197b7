//! The file for a script's path and back, by names that every system allows.

use loam_scene::Key;
use percent_encoding::percent_decode_str;

const EXTENSION: &str = ".lua";
/// Leaves room for a key and the extension in the 255 bytes of a name.
const LONGEST_NAME: usize = 220;
/// What tools put into the names of the copies that they leave.
const COPY_MARKS: [&str; 6] = [".sync-conflict-", "conflicted copy", "_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"];

/// Relative to the folder, with `/` between names.
pub(super) fn file_for(path: &str, key: Key) -> String {
    let names = Vec::from_iter(path.split('/').map(escaped));
    let cut = Vec::from_iter(names.iter().map(|name| &name[..name.floor_char_boundary(LONGEST_NAME)]));
    let mark = if cut == names { String::new() } else { format!("~{key}") };
    format!("{}{mark}{EXTENSION}", cut.join("/"))
}

pub(super) fn path_for(file: &str) -> String {
    let unescaped = |name: &str| {
        let decoded = percent_decode_str(name).decode_utf8().ok();
        decoded.filter(|decoded| escaped(decoded) == name).map_or_else(|| name.to_owned(), Into::into)
    };
    Vec::from_iter(file[..file.len() - EXTENSION.len()].split('/').map(unescaped)).join("/")
}

pub(super) fn is_script(name: &str) -> bool {
    let start = name.len().saturating_sub(EXTENSION.len());
    name.get(start..).is_some_and(|end| end.eq_ignore_ascii_case(EXTENSION))
}

/// Hidden files and folders, and editors' locks and automatic saves.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#', '~'])
}

pub(super) fn is_stray_copy(file: &str) -> bool {
    COPY_MARKS.iter().any(|mark| file.contains(mark))
}

fn escaped(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let is_port = matches!(stem.as_bytes(), [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']);
    let has_bad_start = is_port || ["CON", "PRN", "AUX", "NUL"].contains(&&*stem) || is_hidden(name);
    let escape = |(at, character): (usize, char)| {
        let looks_escaped = || name.get(at + 1..at + 3).is_some_and(|next| next.bytes().all(|b| b.is_ascii_hexdigit()));
        let is_bad = "<>:\"\\|?*".contains(character)
            || (at == 0 && has_bad_start)
            || (at + 1 == name.len() && matches!(character, '.' | ' '))
            || (character == '%' && looks_escaped());
        if is_bad { format!("%{:02X}", u32::from(character)) } else { character.to_string() }
    };
    name.char_indices().map(escape).collect()
}
