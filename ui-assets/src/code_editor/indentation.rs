//! Works out indentation from the blocks that lines open and close.

use super::document::Document;
use super::lexer::{Lexer, State, TokenKind};

/// A closing word looks this many lines up for its opening, so that a key costs little in any file.
const FURTHEST_OPENING: usize = 1000;

/// The blocks that a line closes but did not open, and opens but does not close. `else` does one of each.
#[derive(Default)]
pub(super) struct Balance {
    pub closed: usize,
    pub opened: usize,
}

pub(super) fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// One level of indentation, as the first indented line has it.
pub(super) fn detect_unit(lines: &[String]) -> &'static str {
    let mut indents = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| leading_space(line));
    match indents.find(|indent| !matches!(*indent, "" | " ")) {
        Some(indent) if indent.starts_with('\t') => "\t",
        Some("  ") => "  ",
        Some("   ") => "   ",
        _ => "    ",
    }
}

/// Whether a line holds only something that closes a block. `elsei` counts, to keep still on the way to `elseif`.
pub(super) fn is_closer(line: &str) -> bool {
    matches!(line.trim_start(), "end" | "else" | "elsei" | "elseif" | "until" | "}" | ")")
}

pub(super) fn balance(line: &str, state: State) -> Balance {
    let mut balance = Balance::default();
    let (mut previous, mut in_if_expression) = ("", false);
    for (kind, range) in Lexer::new(line, state).filter(|(kind, _)| *kind != TokenKind::Space) {
        let word = if matches!(kind, TokenKind::Keyword | TokenKind::Punctuation) { &line[range] } else { "" };
        // Luau's `x = if a then b else c` has no `end`.
        if word == "if" {
            in_if_expression = !matches!(previous, "" | "then" | "else" | "do" | "end" | "repeat" | ")" | "}" | ";");
        }
        let (closes, opens) = match word {
            "then" | "else" | "elseif" if in_if_expression => (false, false),
            "function" | "do" | "then" | "repeat" | "{" | "(" => (false, true),
            "end" | "elseif" | "until" | "}" | ")" => (true, false),
            "else" => (true, true),
            _ => (false, false),
        };
        match (closes, balance.opened) {
            (true, 0) => balance.closed += 1,
            (true, _) => balance.opened -= 1,
            (false, _) => {}
        }
        balance.opened += usize::from(opens);
        previous = word;
    }
    balance
}

/// The indentation of the line that opened the block in which `line` stands.
pub(super) fn indent_of_opening(document: &mut Document, line: usize) -> Option<String> {
    let mut depth = 1;
    for above in (0..line).rev().take(FURTHEST_OPENING) {
        let state = document.state_before(above);
        let Balance { closed, opened } = balance(document.line(above), state);
        if opened >= depth {
            return Some(leading_space(document.line(above)).to_owned());
        }
        depth = depth - opened + closed;
    }
    None
}
