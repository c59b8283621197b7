//! The text, as lines, with the lexer's state at the start of each.

use std::ops::Range;

use super::LineMove;
use super::indentation::leading_space;
use super::lexer::{Lexer, State};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    pub line: usize,
    /// In bytes.
    pub column: usize,
}

impl Position {
    /// Where `text` ends if it starts here.
    pub(super) fn after(self, text: &str) -> Self {
        match text.rfind('\n') {
            Some(last) => Self { line: self.line + text.matches('\n').count(), column: text.len() - last - 1 },
            None => Self { line: self.line, column: self.column + text.len() },
        }
    }
}

pub(super) struct Document {
    /// Never empty.
    lines: Vec<String>,
    /// Known for the lines down to the last edit, and worked out further only when a line is asked for.
    states: Vec<State>,
    line_ending: &'static str,
    revision: u64,
    last_change: ChangedLines,
    /// Those that the caller has not been told of.
    pub moves: Vec<LineMove>,
}

/// The lines that one edit touched, as they were numbered before it and after.
#[derive(Clone, Default)]
pub(super) struct ChangedLines {
    pub before: Range<usize>,
    pub after: Range<usize>,
}

impl Document {
    pub(super) fn new(text: &str) -> Self {
        let lines = normalise(text).split('\n').map(String::from).collect();
        let mut document = Self {
            lines,
            states: vec![State::Code],
            line_ending: "\n",
            revision: 0,
            last_change: ChangedLines::default(),
            moves: Vec::new(),
        };
        document.adopt_line_ending(text);
        document
    }

    pub(super) fn adopt_line_ending(&mut self, text: &str) {
        let uses_crlf = text.split_once('\n').is_some_and(|(first_line, _)| first_line.ends_with('\r'));
        self.line_ending = if uses_crlf { "\r\n" } else { "\n" };
    }

    pub(super) fn text(&self) -> String {
        self.lines.join(self.line_ending)
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn last_change(&self) -> ChangedLines {
        self.last_change.clone()
    }

    pub(super) fn lines(&self) -> &[String] {
        &self.lines
    }

    pub(super) fn line(&self, line: usize) -> &str {
        &self.lines[line]
    }

    pub(super) fn last_line(&self) -> usize {
        self.lines.len() - 1
    }

    pub(super) fn end_of_line(&self, line: usize) -> Position {
        Position { line, column: self.lines[line].len() }
    }

    pub(super) fn everything(&self) -> Range<Position> {
        Position::default()..self.end_of_line(self.last_line())
    }

    /// A line with its line break.
    pub(super) fn whole_line(&self, line: usize) -> Range<Position> {
        Position { line, column: 0 }..Position { line: line + 1, column: 0 }.min(self.everything().end)
    }

    /// The nearest position that exists.
    pub(super) fn clamp(&self, position: Position) -> Position {
        let line = position.line.min(self.last_line());
        Position { line, column: self.lines[line].floor_char_boundary(position.column) }
    }

    pub(super) fn slice(&self, Range { start, end }: Range<Position>) -> String {
        if start.line == end.line {
            return self.lines[start.line][start.column..end.column].to_owned();
        }
        let mut text = self.lines[start.line..=end.line].join("\n");
        text.truncate(text.len() - (self.lines[end.line].len() - end.column));
        text.split_off(start.column)
    }

    /// `text` has `\n` line breaks.
    pub(super) fn replace(&mut self, Range { start, end }: Range<Position>, text: &str) {
        let joined = [&self.lines[start.line][..start.column], text, &self.lines[end.line][end.column..]].concat();
        let lines: Vec<_> = joined.split('\n').map(String::from).collect();
        self.last_change =
            ChangedLines { before: start.line..end.line + 1, after: start.line..start.line + lines.len() };
        if self.last_change.before != self.last_change.after {
            let last = &self.lines[end.line];
            let carries_last = end.column <= leading_space(last).len() && end.column < last.len();
            self.moves.push(LineMove {
                last_before: end.line + 1,
                last_after: self.last_change.after.end,
                carries_last,
            });
        }
        self.lines.splice(start.line..=end.line, lines);
        self.states.truncate(start.line + 1);
        self.revision += 1;
    }

    pub(super) fn state_before(&mut self, line: usize) -> State {
        for previous in self.states.len() - 1..line {
            self.states.push(Lexer::new(&self.lines[previous], self.states[previous]).finish());
        }
        self.states[line]
    }
}

/// Text from outside, with `\n` line breaks and no byte-order mark.
pub(super) fn normalise(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
