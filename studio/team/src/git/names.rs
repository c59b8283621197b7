//! The names of objects and branches. Neither can be taken for an option.

use std::fmt;

use crate::Result;
use crate::error::fail;

/// The id of a commit or blob. `Display` gives all of its digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Oid(String);

pub(super) const ID_BYTES: usize = 20;
const LONGEST_BRANCH_NAME: usize = 200;

impl Oid {
    pub fn parse(text: &str) -> Option<Self> {
        (text.len() == 2 * ID_BYTES && is_hex(text)).then(|| Self(text.to_ascii_lowercase()))
    }

    pub fn short(&self) -> &str {
        &self.0[..7]
    }

    pub(super) fn from_bytes(bytes: &[u8; ID_BYTES]) -> Self {
        Self(hex(bytes))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Refuses what cannot be the name of a branch on every system.
pub fn check_branch_name(name: &str) -> Result<()> {
    match flaw_for_git(name).or_else(|| flaw_elsewhere(name)) {
        Some(flaw) => fail!("{name:?} cannot be the name of a branch: {flaw}"),
        None => Ok(()),
    }
}

/// The rules of `git check-ref-format`. A branch that someone made with Git itself need meet only these.
pub(super) fn flaw_for_git(name: &str) -> Option<String> {
    if name.is_empty() {
        return Some("it is empty".into());
    }
    if let Some(letter) = name.chars().find(|&letter| letter.is_ascii_control() || " ~^:?*[\\".contains(letter)) {
        return Some(format!("it contains {letter:?}"));
    }
    if let Some(run) = ["..", "@{", "//"].into_iter().find(|run| name.contains(run)) {
        return Some(format!("it contains {run:?}"));
    }
    if name.starts_with('/') || name.ends_with(['/', '.']) {
        return Some("it starts with a slash, or ends with a slash or a dot".into());
    }
    let is_hidden = |part: &str| part.starts_with('.') || part.ends_with(".lock");
    name.split('/').any(is_hidden).then(|| "a part of it starts with a dot or ends with \".lock\"".into())
}

/// A branch is a file, and a word on a command line.
fn flaw_elsewhere(name: &str) -> Option<String> {
    if let Some(letter) = name.chars().find(|&letter| letter.is_control() || "\"<>|".contains(letter)) {
        return Some(format!("it contains {letter:?}"));
    }
    let flaw = if name.starts_with('-') {
        "it starts with a dash"
    } else if name.len() > LONGEST_BRANCH_NAME {
        "it is too long"
    } else if name == "@"
        || name.eq_ignore_ascii_case("HEAD")
        || name.starts_with("refs/")
        || Oid::parse(name).is_some()
    {
        "it means something else to Git"
    } else if name.split('/').any(is_reserved_on_windows) {
        "Windows cannot store it"
    } else {
        return None;
    };
    Some(flaw.into())
}

fn is_reserved_on_windows(part: &str) -> bool {
    let part = part.to_ascii_lowercase();
    let stem = part.split('.').next().unwrap_or_default();
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    is_port || ["con", "prn", "aux", "nul"].contains(&stem) || part.ends_with('.') || part.ends_with(".lock")
}

pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn hex(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut text = String::with_capacity(2 * bytes.len());
    for &byte in bytes {
        text.push(DIGITS[usize::from(byte >> 4)].into());
        text.push(DIGITS[usize::from(byte & 15)].into());
    }
    text
}
