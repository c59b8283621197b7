//! What each editing key does to the text.

use std::ops::Range;

use super::buffer::{Buffer, EditKind, Selection};
use super::cells::TAB_WIDTH;
use super::document::{Position, normalise};
use super::indentation::{self, leading_space};
use super::lexer::State;
use super::movement::Motion;

impl Buffer {
    pub(super) fn type_text(&mut self, text: &str) {
        let earlier_indent = self.indent_before_dedent.take();
        self.replace(self.selection.range(), &normalise(text), EditKind::Typing);

        let Position { line, column } = self.selection.cursor;
        let in_code = self.document.state_before(line) == State::Code;
        let (typed, after) = self.document.line(line).split_at(column);
        if in_code && after.trim().is_empty() && indentation::is_closer(typed) {
            let current = leading_space(typed).to_owned();
            if let Some(indent) = indentation::indent_of_opening(&mut self.document, line) {
                self.set_indent(&indent);
                self.indent_before_dedent = earlier_indent.or(Some(current));
            }
        } else if let Some(indent) = earlier_indent
            && typed.trim_start().chars().all(|character| character.is_alphanumeric() || character == '_')
        {
            self.set_indent(&indent);
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        self.replace(self.selection.range(), &normalise(text), EditKind::Single);
    }

    /// What copy and cut take: the selection, or else the cursor's line.
    pub(super) fn clipboard_range(&self) -> Range<Position> {
        if self.selection.is_empty() {
            self.document.whole_line(self.selection.cursor.line)
        } else {
            self.selection.range()
        }
    }

    pub(super) fn break_line(&mut self) {
        let Range { mut start, mut end } = self.selection.range();
        let state = self.document.state_before(start.line);
        let before = &self.document.line(start.line)[..start.column];
        let after = &self.document.line(end.line)[end.column..];
        let indent = leading_space(before);
        let opens = indentation::balance(before, state).opened > 0;

        let mut text = format!("\n{indent}{}", if opens { self.indent_unit } else { "" });
        if state == State::Code && indent == before {
            start.column = 0;
        } else if state == State::Code {
            end.column += leading_space(after).len();
        }
        let cursor = Selection::at(start.after(&text));
        if opens && (after.trim_start().starts_with(['}', ')']) || indentation::is_closer(after)) {
            text = format!("{text}\n{indent}");
        }
        self.change(start..end, &text, EditKind::Single, cursor);
    }

    /// Deletes the selection, or else the text that `motion` would cross.
    pub(super) fn delete(&mut self, motion: Motion) {
        if !self.selection.is_empty() {
            return self.replace(self.selection.range(), "", EditKind::Single);
        }
        let cursor = self.selection.cursor;
        let before = &self.document.line(cursor.line)[..cursor.column];
        let anchor = if motion == Motion::Left && !before.is_empty() && before.bytes().all(|byte| byte == b' ') {
            Position { column: (cursor.column - 1) / self.indent_unit.len() * self.indent_unit.len(), ..cursor }
        } else {
            self.target_of(motion)
        };
        self.replace(Selection { anchor, cursor }.range(), "", EditKind::Deleting);
    }

    /// Indents the selected lines, or types one level at the cursor.
    pub(super) fn indent(&mut self) {
        let (unit, Range { start, end }) = (self.indent_unit, self.selection.range());
        if start.line == end.line && (start == end || start.column > 0 || end != self.document.end_of_line(end.line)) {
            let cell = super::cells::cell_of(self.document.line(start.line), start.column);
            return self.replace(start..end, &unit[cell % unit.len()..], EditKind::Typing);
        }
        self.indent_lines();
    }

    pub(super) fn indent_lines(&mut self) {
        let unit = self.indent_unit;
        self.edit_selected_lines(|line| (0..0, if line.is_empty() { "" } else { unit }));
    }

    /// Moves the selected lines past their neighbour, or with `copies` puts a copy of them on that side.
    pub(super) fn shift_lines(&mut self, is_down: bool, copies: bool) {
        let (mut first, mut last) = self.selection.lines().into_inner();
        let mut lines = self.document.lines()[first..=last].to_vec();
        let mut distance = if is_down { lines.len() as isize } else { 0 };
        if copies {
            lines.extend_from_within(..);
        } else if is_down && last < self.document.last_line() {
            (last, distance) = (last + 1, 1);
            lines.insert(0, self.document.line(last).to_owned());
        } else if !is_down && first > 0 {
            (first, distance) = (first - 1, -1);
            lines.push(self.document.line(first).to_owned());
        } else {
            return;
        }
        let shift = |at: Position| Position { line: at.line.saturating_add_signed(distance), ..at };
        let after = Selection { anchor: shift(self.selection.anchor), cursor: shift(self.selection.cursor) };
        let range = Position { line: first, column: 0 }..self.document.end_of_line(last);
        self.change(range, &lines.join("\n"), EditKind::Single, after);
    }

    pub(super) fn dedent(&mut self) {
        let width = if self.indent_unit == "\t" { TAB_WIDTH } else { self.indent_unit.len() };
        self.edit_selected_lines(|line| {
            let spaces = line.bytes().take(width).take_while(|&byte| byte == b' ').count();
            (0..if line.starts_with('\t') { 1 } else { spaces }, "")
        });
    }

    pub(super) fn toggle_comment(&mut self) {
        let written = || self.document.lines()[self.selection.lines()].iter().filter(|line| !line.trim().is_empty());
        let Some(margin) = written().map(|line| leading_space(line).len()).min() else { return };
        let all_commented = written().all(|line| line[leading_space(line).len()..].starts_with("--"));
        self.edit_selected_lines(|line| {
            let start = leading_space(line).len();
            match (line.trim().is_empty(), all_commented) {
                (true, _) => (0..0, ""),
                (false, true) => (start..start + if line[start..].starts_with("-- ") { 3 } else { 2 }, ""),
                (false, false) => (margin..margin, "-- "),
            }
        });
    }

    /// Replaces a range of each selected line, as one step, and keeps the same text selected.
    fn edit_selected_lines(&mut self, edit: impl Fn(&str) -> (Range<usize>, &'static str)) {
        let (lines, mut after) = (self.selection.lines(), self.selection);
        let mut edited = Vec::new();
        for line in lines.clone() {
            let mut text = self.document.line(line).to_owned();
            let (range, replacement) = edit(&text);
            for end in [&mut after.anchor, &mut after.cursor] {
                if end.line == line && end.column > range.start {
                    end.column = end.column.max(range.end) - range.len() + replacement.len();
                }
            }
            text.replace_range(range, replacement);
            edited.push(text);
        }
        let range = Position { line: *lines.start(), column: 0 }..self.document.end_of_line(*lines.end());
        self.change(range, &edited.join("\n"), EditKind::Single, after);
    }

    /// Changes the indentation of the cursor's line as part of the typing in progress.
    fn set_indent(&mut self, indent: &str) {
        let Position { line, column } = self.selection.cursor;
        let current = leading_space(&self.document.line(line)[..column]);
        if current != indent {
            let range = Position { line, column: 0 }..Position { line, column: current.len() };
            let after = Selection::at(Position { line, column: column - current.len() + indent.len() });
            self.change(range, indent, EditKind::Typing, after);
        }
    }
}
