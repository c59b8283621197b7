//! Where the cursor goes.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::buffer::Buffer;
use super::document::Position;
use super::{cells, indentation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    /// The first character of the line or, from there, its very start.
    LineStart,
    LineEnd,
    Lines(isize),
    DocumentStart,
    DocumentEnd,
}

#[derive(PartialEq)]
enum Class {
    Space,
    Word,
    Symbol,
}

impl Buffer {
    pub(super) fn go(&mut self, motion: Motion, extend: bool) {
        let collapses = !extend && !self.selection.is_empty();
        let goal_cell = matches!(motion, Motion::Lines(_)).then(|| self.cell_to_aim_for());
        let target = match motion {
            Motion::Left if collapses => self.selection.range().start,
            Motion::Right if collapses => self.selection.range().end,
            _ => self.target_of(motion),
        };
        self.move_cursor(target, extend);
        self.goal_cell = goal_cell;
    }

    pub(super) fn target_of(&self, motion: Motion) -> Position {
        let Position { line, column } = self.selection.cursor;
        let (document, text) = (&self.document, self.document.line(line));
        let (before, after) = text.split_at(column);
        let column = match motion {
            Motion::Left | Motion::WordLeft if before.is_empty() && line > 0 => return document.end_of_line(line - 1),
            Motion::Right | Motion::WordRight if after.is_empty() => return document.whole_line(line).end,
            Motion::Left => column - before.graphemes(true).next_back().map_or(0, str::len),
            Motion::Right => column + after.graphemes(true).next().map_or(0, str::len),
            Motion::WordLeft => before.trim_end().len() - run_length(before.trim_end().graphemes(true).rev()),
            Motion::WordRight => text.len() - after.trim_start().len() + run_length(after.trim_start().graphemes(true)),
            Motion::LineStart => Some(indentation::leading_space(text).len()).filter(|&at| at != column).unwrap_or(0),
            Motion::LineEnd => text.len(),
            Motion::DocumentStart => return Position::default(),
            Motion::DocumentEnd => return document.everything().end,
            Motion::Lines(count) => return self.lines_away(count),
        };
        Position { line, column }
    }

    pub(super) fn word_at(&self, Position { line, column }: Position) -> Range<Position> {
        let (before, after) = self.document.line(line).split_at(column);
        let left = before.graphemes(true).next_back().map(class_of);
        let right = after.graphemes(true).next().map(class_of);
        let takes_right = right.is_some() && (right == Some(Class::Word) || left != Some(Class::Word));
        let start =
            if left == right || !takes_right { column - run_length(before.graphemes(true).rev()) } else { column };
        let end = if takes_right { column + run_length(after.graphemes(true)) } else { column };
        Position { line, column: start }..Position { line, column: end }
    }

    fn lines_away(&self, count: isize) -> Position {
        match self.selection.cursor.line.checked_add_signed(count) {
            None => Position::default(),
            Some(line) if line > self.document.last_line() => self.document.everything().end,
            Some(line) => {
                Position { line, column: cells::column_at(self.document.line(line), self.cell_to_aim_for() as f64) }
            }
        }
    }

    fn cell_to_aim_for(&self) -> usize {
        let Position { line, column } = self.selection.cursor;
        self.goal_cell.unwrap_or_else(|| cells::cell_of(self.document.line(line), column))
    }
}

fn class_of(cluster: &str) -> Class {
    match cluster.chars().next() {
        Some(first) if first.is_alphanumeric() || first == '_' => Class::Word,
        Some(first) if first.is_whitespace() => Class::Space,
        _ => Class::Symbol,
    }
}

/// The bytes in the leading run of clusters of one class.
fn run_length<'a>(clusters: impl Iterator<Item = &'a str>) -> usize {
    let mut clusters = clusters.peekable();
    let Some(class) = clusters.peek().map(|first| class_of(first)) else { return 0 };
    clusters.take_while(|cluster| class_of(cluster) == class).map(str::len).sum()
}
