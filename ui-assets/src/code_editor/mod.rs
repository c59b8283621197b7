//! A Lua editor whose cost depends on the size of the window, not of the file.
//!
//! egui's `TextEdit` lays out all of its text after each key, so this is a widget of its own. Text sits on a grid
//! of equal cells, which makes positions a matter of counting, and only visible lines are lexed and laid out. Lines
//! do not wrap, there is one cursor, and right-to-left text is shown in the order in which it is stored.

mod assistance;
mod bars;
mod brackets;
mod buffer;
mod cells;
mod completion_list;
mod decorations;
mod document;
mod editing;
mod indentation;
mod keyboard;
mod lexer;
mod marks;
mod movement;
mod painting;
mod pointing;
mod search;
mod tips;
mod toolbar;
mod view;

use std::ops::Range;

pub use assistance::{Advice, Inquiry};
pub use completion_list::{CompletionList, Suggestion, SuggestionKind};
pub use decorations::{Breakpoint, Decorations, LineMove, Marker};
use egui::{Id, Response, Ui};
pub use pointing::Spot;
pub use tips::{Tip, float_by};

use self::bars::{Bar, Bars};
use self::buffer::Buffer;
use self::document::Position;

/// One open document: its text, cursor, undo history and scroll position.
pub struct CodeEditor {
    buffer: Buffer,
    view: view::View,
    bars: Bars,
    assistance: assistance::Assistance,
    brackets: brackets::Brackets,
    pointing: pointing::Pointing,
    reported_revision: u64,
}

#[derive(Clone, Debug)]
pub struct CodeEditorResponse {
    /// The user changed the text since the last `show`.
    pub changed: bool,
    /// The text or one of the editor's bars has the keyboard.
    pub has_focus: bool,
    /// The user clicked with Ctrl held, which put the cursor there.
    pub wants_definition: bool,
    /// For a right-click menu. That click puts the cursor there, unless it is on the selection.
    pub text: Response,
    /// The strip before the line numbers, for its clicks and its right-click menu.
    pub margin: Response,
    /// The line on which the margin was last pressed, counted from 1.
    pub margin_line: usize,
    pub resting: Option<Spot>,
    /// How lines were renumbered since the last `show`, in order, by the user or by `replace_text`.
    pub moves: Vec<LineMove>,
}

impl CodeEditor {
    pub fn new(text: &str) -> Self {
        Self {
            buffer: Buffer::new(text),
            view: Default::default(),
            bars: Bars::default(),
            assistance: Default::default(),
            brackets: Default::default(),
            pointing: Default::default(),
            reported_revision: 0,
        }
    }

    /// The text, without a byte-order mark, and with the line ending that its first line came with.
    pub fn text(&self) -> String {
        self.buffer.document.text()
    }

    /// Swaps in other text as one undoable step, keeping the cursor's line. It is not reported as the user's change.
    pub fn replace_text(&mut self, text: &str) {
        self.buffer.replace_everything(text);
        self.assistance.close();
        self.reported_revision = self.revision();
    }

    /// Grows with each change to the text, undo and redo included.
    pub fn revision(&self) -> u64 {
        self.buffer.document.revision()
    }

    /// Puts the cursor on a line, counted from 1, brings it to the middle and takes the keyboard.
    pub fn go_to_line(&mut self, line: usize) {
        let line = line.saturating_sub(1).min(self.buffer.document.last_line());
        let column = indentation::leading_space(self.buffer.document.line(line)).len();
        self.go_to(line + 1, column..column);
        self.focus();
    }

    /// As `go_to_line`, but the keyboard stays where it is.
    pub fn reveal_line(&mut self, line: usize) {
        let take_focus = self.view.take_focus;
        self.go_to_line(line);
        self.view.take_focus = take_focus;
    }

    /// As `go_to_line`, but it selects some of the line's bytes, and leaves the keyboard where it is.
    pub fn go_to(&mut self, line: usize, columns: Range<usize>) {
        let line = line.saturating_sub(1);
        self.buffer.select(Position { line, column: columns.start }..Position { line, column: columns.end });
        self.assistance.close();
        (self.view.centre_cursor, self.pointing.is_disturbed) = (true, true);
    }

    /// The selected text if it lies within a line, or else the name at the cursor.
    pub fn selected_word(&self) -> String {
        let (selected, document) = (self.buffer.selection.range(), &self.buffer.document);
        if selected.start.line == selected.end.line && !selected.is_empty() {
            return document.slice(selected);
        }
        let word = document.slice(self.buffer.word_at(self.buffer.selection.cursor));
        if word.starts_with(lexer::is_name_character) { word } else { String::new() }
    }

    /// The bytes of its line that come before the cursor.
    pub fn cursor_column(&self) -> usize {
        self.buffer.selection.cursor.column
    }

    /// The cursor's line, counted from 1.
    pub fn cursor_line(&self) -> usize {
        self.buffer.selection.cursor.line + 1
    }

    /// Takes the keyboard when next shown.
    pub fn focus(&mut self) {
        self.view.take_focus = true;
    }

    pub fn undo(&mut self) {
        self.buffer.undo();
    }

    pub fn redo(&mut self) {
        self.buffer.redo();
    }

    /// Fills the available space. The text's accessible name is "Code". Keys that it acts on are consumed.
    pub fn show(&mut self, ui: &mut Ui, id: Id, decorations: Decorations<'_>) -> CodeEditorResponse {
        let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
        let has_focus = ui.memory(|memory| memory.has_focus(id)) || bars::has_focus(ui, id);
        let was_in_bar = self.bars.open.is_some() && !ui.memory(|memory| memory.has_focus(id));
        if has_focus && self.view.composition.is_empty() {
            self.handle_bar_keys(ui);
        }
        self.show_bar(ui, id);
        if was_in_bar && self.bars.open.is_none() {
            bars::drop_typing(ui);
        }
        let response = self.show_text(ui, id, decorations);
        ui.spacing_mut().item_spacing.y = spacing;
        response
    }
}
