//! A Lua editor whose cost depends on the size of the window, not of the file.
//!
//! egui's `TextEdit` lays out all of its text after each key, so this is a widget of its own. Text sits on a grid
//! of equal cells, which makes positions a matter of counting, and only visible lines are lexed and laid out. Lines
//! do not wrap, there is one cursor, and right-to-left text is shown in the order in which it is stored.

mod bars;
mod buffer;
mod cells;
mod document;
mod editing;
mod indentation;
mod keyboard;
mod lexer;
mod movement;
mod painting;
mod search;
mod view;

use egui::{Id, Ui};

use crate::{Tokens, icon_button, icon_toggle, icons};
use bars::{Bar, Bars};
use buffer::Buffer;
use document::Position;
use view::View;

/// One open document: its text, cursor, undo history and scroll position.
pub struct CodeEditor {
    buffer: Buffer,
    view: View,
    bars: Bars,
    reported_revision: u64,
}

/// An error to show in place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    /// Counted from 1. A line past the end marks the last line.
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Copy, Debug)]
pub struct CodeEditorResponse {
    /// The user changed the text since the last `show`.
    pub changed: bool,
    /// The text or one of the editor's bars has the keyboard.
    pub has_focus: bool,
}

impl CodeEditor {
    pub fn new(text: &str) -> Self {
        Self { buffer: Buffer::new(text), view: View::default(), bars: Bars::default(), reported_revision: 0 }
    }

    /// The text, without a byte-order mark, and with the line ending that its first line came with.
    pub fn text(&self) -> String {
        self.buffer.document.text()
    }

    /// Swaps in other text as one undoable step, keeping the cursor's line. It is not reported as the user's change.
    pub fn replace_text(&mut self, text: &str) {
        self.buffer.replace_everything(text);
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
        self.buffer.move_cursor(Position { line, column }, false);
        self.view.centre_cursor = true;
        self.focus();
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

    /// A row of the caller's buttons, then the editor's own and the cursor's place. Show it just above the editor.
    pub fn toolbar<R>(&mut self, ui: &mut Ui, add_buttons: impl FnOnce(&mut Ui) -> R) -> R {
        bars::strip(ui, |ui| {
            let result = add_buttons(ui);
            ui.spacing_mut().item_spacing.x = 2.0;
            self.editing_buttons(ui);
            ui.separator();
            self.bar_buttons(ui);
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let Position { line, column } = self.buffer.selection.cursor;
                let cell = cells::cell_of(self.buffer.document.line(line), column);
                let place = egui::RichText::new(format!("Line {}, column {}", line + 1, cell + 1)).small().weak();
                ui.add_space(Tokens::SPACE_SMALL);
                ui.add(egui::Label::new(place).truncate());
            });
            result
        })
    }

    /// Fills the available space. The text's accessible name is "Code". Keys that it acts on are consumed.
    pub fn show(&mut self, ui: &mut Ui, id: Id, markers: &[Marker]) -> CodeEditorResponse {
        let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
        let has_focus = |ui: &Ui| ui.memory(|memory| memory.has_focus(id)) || bars::has_focus(ui, id);
        if has_focus(ui) && self.view.composition.is_empty() {
            self.handle_bar_keys(ui);
        }
        self.show_bar(ui, id);
        self.show_text(ui, id, markers);
        ui.spacing_mut().item_spacing.y = spacing;

        let changed =
            std::mem::replace(&mut self.reported_revision, self.buffer.document.revision()) != self.revision();
        CodeEditorResponse { changed, has_focus: has_focus(ui) }
    }

    fn editing_buttons(&mut self, ui: &mut Ui) {
        let (can_undo, can_redo) = (self.buffer.can_undo(), self.buffer.can_redo());
        for (icon, label, shortcut, enabled, action) in [
            (icons::ARROW_U_UP_LEFT, "Undo typing", "Ctrl+Z", can_undo, Buffer::undo as fn(&mut Buffer)),
            (icons::ARROW_U_UP_RIGHT, "Redo typing", "Ctrl+Y", can_redo, Buffer::redo),
            (icons::CHAT_TEXT, "Toggle comment", "Ctrl+/", true, Buffer::toggle_comment),
        ] {
            if ui.add_enabled_ui(enabled, |ui| icon_button(ui, icon, label, Some(shortcut))).inner.clicked() {
                action(&mut self.buffer);
                self.focus();
            }
        }
    }

    fn bar_buttons(&mut self, ui: &mut Ui) {
        for (icon, label, shortcut, bar) in [
            (icons::MAGNIFYING_GLASS, "Find", "Ctrl+F", Bar::Find),
            (icons::SWAP, "Find and replace", "Ctrl+H", Bar::Replace),
            (icons::HASH, "Go to line", "Ctrl+G", Bar::GoToLine),
        ] {
            let is_open = self.bars.open == Some(bar);
            match (icon_toggle(ui, icon, label, Some(shortcut), is_open).clicked(), is_open) {
                (true, true) => self.close_bar(),
                (true, false) => self.open_bar(bar),
                (false, _) => {}
            }
        }
    }
}
