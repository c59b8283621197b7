//! A document with its selection and undo history. Every change to the text goes through [`Buffer::change`].

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use super::document::{Document, Position, normalise};
use super::indentation;

const MOST_UNDO_STEPS: usize = 2000;

pub(super) struct Buffer {
    pub document: Document,
    pub selection: Selection,
    pub indent_unit: &'static str,
    /// The cell that moving up and down aims for, across shorter lines.
    pub goal_cell: Option<usize>,
    /// What the line's indentation was before typing `end` changed it, in case the word turns out to be `endless`.
    pub indent_before_dedent: Option<String>,
    /// Set when the cursor should be scrolled into view.
    pub cursor_moved: bool,
    undo_steps: VecDeque<Step>,
    redo_steps: Vec<Step>,
    /// The kind of edit that would join the last step.
    open_kind: Option<EditKind>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Selection {
    pub anchor: Position,
    pub cursor: Position,
}

/// A run of typing, or of deleting, is one undo step. Anything else, or moving the cursor, ends the run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EditKind {
    Typing,
    Deleting,
    Single,
}

struct Step {
    changes: Vec<Change>,
    before: Selection,
    after: Selection,
}

struct Change {
    start: Position,
    removed: String,
    inserted: String,
}

impl Selection {
    pub(super) fn at(position: Position) -> Self {
        Self { anchor: position, cursor: position }
    }

    pub(super) fn range(self) -> Range<Position> {
        self.anchor.min(self.cursor)..self.anchor.max(self.cursor)
    }

    pub(super) fn is_empty(self) -> bool {
        self.anchor == self.cursor
    }

    /// The lines that it touches. One that it only reaches the start of does not count.
    pub(super) fn lines(self) -> RangeInclusive<usize> {
        let Range { start, end } = self.range();
        start.line..=end.line - usize::from(end.column == 0 && end.line > start.line)
    }
}

impl Buffer {
    pub(super) fn new(text: &str) -> Self {
        let document = Document::new(text);
        Self {
            indent_unit: indentation::detect_unit(document.lines()),
            document,
            selection: Selection::default(),
            goal_cell: None,
            indent_before_dedent: None,
            cursor_moved: false,
            undo_steps: VecDeque::new(),
            redo_steps: Vec::new(),
            open_kind: None,
        }
    }

    pub(super) fn select(&mut self, range: Range<Position>) {
        self.set_selection(Selection { anchor: range.start, cursor: range.end });
    }

    pub(super) fn move_cursor(&mut self, cursor: Position, extend: bool) {
        self.set_selection(Selection { anchor: if extend { self.selection.anchor } else { cursor }, cursor });
    }

    /// Replaces a range and leaves the cursor after the new text.
    pub(super) fn replace(&mut self, range: Range<Position>, text: &str, kind: EditKind) {
        let after = Selection::at(range.start.after(text));
        self.change(range, text, kind, after);
    }

    pub(super) fn change(&mut self, range: Range<Position>, text: &str, kind: EditKind, after: Selection) {
        let change =
            Change { start: range.start, removed: self.document.slice(range.clone()), inserted: text.to_owned() };
        if change.removed == change.inserted {
            return self.set_selection(after);
        }
        let (before, joins) = (self.selection, kind != EditKind::Single && self.open_kind == Some(kind));
        self.document.replace(range, text);
        self.set_selection(after);
        self.open_kind = Some(kind);
        self.redo_steps.clear();
        match self.undo_steps.back_mut() {
            Some(step) if joins => {
                step.changes.push(change);
                step.after = self.selection;
            }
            _ => self.undo_steps.push_back(Step { changes: vec![change], before, after: self.selection }),
        }
        if self.undo_steps.len() > MOST_UNDO_STEPS {
            self.undo_steps.pop_front();
        }
    }

    pub(super) fn replace_everything(&mut self, text: &str) {
        let normalised = normalise(text);
        let (old, new) = (self.document.lines(), Vec::from_iter(normalised.split('\n')));
        // Lines that are the same at either end stay untouched, so that what is attached to them follows.
        let spare = old.len().min(new.len()) - 1;
        let head = old.iter().zip(&new).take(spare).take_while(|(old, new)| old == *new).count();
        let tail =
            old.iter().rev().zip(new.iter().rev()).take(spare - head).take_while(|(old, new)| old == *new).count();
        let range = Position { line: head, column: 0 }..self.document.end_of_line(old.len() - 1 - tail);
        let middle = new[head..new.len() - tail].join("\n");
        self.change(range, &middle, EditKind::Single, Selection::at(self.selection.cursor));
        self.document.adopt_line_ending(text);
        self.indent_unit = indentation::detect_unit(self.document.lines());
        self.cursor_moved = false;
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.undo_steps.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redo_steps.is_empty()
    }

    pub(super) fn undo(&mut self) {
        let Some(step) = self.undo_steps.pop_back() else { return };
        for change in step.changes.iter().rev() {
            self.document.replace(change.start..change.start.after(&change.inserted), &change.removed);
        }
        self.set_selection(step.before);
        self.redo_steps.push(step);
    }

    pub(super) fn redo(&mut self) {
        let Some(step) = self.redo_steps.pop() else { return };
        for change in &step.changes {
            self.document.replace(change.start..change.start.after(&change.removed), &change.inserted);
        }
        self.set_selection(step.after);
        self.undo_steps.push_back(step);
    }

    fn set_selection(&mut self, Selection { anchor, cursor }: Selection) {
        self.selection = Selection { anchor: self.document.clamp(anchor), cursor: self.document.clamp(cursor) };
        (self.goal_cell, self.open_kind, self.indent_before_dedent) = (None, None, None);
        self.cursor_moved = true;
    }
}
