//! Finds the partner of the bracket at the cursor. Brackets in strings and comments do not count.

use super::document::{Document, Position};
use super::lexer::{Lexer, TokenKind};

/// A partner is looked for within this many lines, so that a key costs little in any file.
const FURTHEST_PARTNER: usize = 1000;
const PAIRS: [[u8; 2]; 3] = [*b"()", *b"[]", *b"{}"];

#[derive(Default)]
pub(super) struct Brackets {
    /// The revision and cursor that `pair` is for.
    sought: Option<(u64, Position)>,
    pair: Option<[Position; 2]>,
}

impl Brackets {
    /// The bracket just after the cursor or else just before it, then its partner.
    pub(super) fn at(&mut self, document: &mut Document, cursor: Position) -> Option<[Position; 2]> {
        let wanted = (document.revision(), cursor);
        if self.sought.replace(wanted) != Some(wanted) {
            self.pair = pair_at(document, cursor);
        }
        self.pair
    }
}

fn pair_at(document: &mut Document, cursor: Position) -> Option<[Position; 2]> {
    let (start, bracket) = brackets_of(document, cursor.line)
        .into_iter()
        .rfind(|(at, _)| at.column == cursor.column || at.column + 1 == cursor.column)?;
    let pair = PAIRS.into_iter().find(|pair| pair.contains(&bracket))?;
    let is_opening = bracket == pair[0];
    let mut depth = 0;
    for distance in 0..FURTHEST_PARTNER {
        let line = if is_opening { start.line + distance } else { start.line.checked_sub(distance)? };
        if line > document.last_line() {
            break;
        }
        let mut found = brackets_of(document, line);
        found.retain(|(at, other)| pair.contains(other) && if is_opening { *at >= start } else { *at <= start });
        if !is_opening {
            found.reverse();
        }
        for (at, other) in found {
            depth += if other == bracket { 1 } else { -1 };
            if depth == 0 {
                return Some([start, at]);
            }
        }
    }
    None
}

fn brackets_of(document: &mut Document, line: usize) -> Vec<(Position, u8)> {
    let state = document.state_before(line);
    let text = document.line(line);
    Lexer::new(text, state)
        .filter(|(kind, _)| *kind == TokenKind::Punctuation)
        .map(|(_, range)| (Position { line, column: range.start }, text.as_bytes()[range.start]))
        .filter(|(_, byte)| PAIRS.as_flattened().contains(byte))
        .collect()
}
