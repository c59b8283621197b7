//! The editor's own commands, for the mouse.

use egui::{Ui, ViewportCommand};

use super::bars::{self, Bar};
use super::buffer::Buffer;
use super::document::Position;
use super::{CodeEditor, cells};
use crate::{Tokens, icon_button, icon_toggle, icons};

impl CodeEditor {
    /// A row of the caller's buttons, the editor's own, the caller's state and the cursor's place. Show it above the editor.
    pub fn toolbar<R>(
        &mut self,
        ui: &mut Ui,
        add_buttons: impl FnOnce(&mut Ui) -> R,
        add_state: impl FnOnce(&mut Ui),
    ) -> R {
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
                ui.add_space(Tokens::SPACE_LARGE);
                add_state(ui);
            });
            result
        })
    }

    /// The items of a right-click menu that the editor carries out itself. `item` draws one from its icon, name and keys.
    pub fn menu_items(&mut self, ui: &mut Ui, item: impl Fn(&mut Ui, &str, &str, &str) -> bool) {
        let paste = |_: &mut Self, ui: &Ui| ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
        for (icon, name, keys, action) in [
            (icons::SCISSORS, "Cut", "Ctrl+X", Self::cut as fn(&mut Self, &Ui)),
            (icons::COPY, "Copy", "Ctrl+C", Self::copy),
            (icons::CLIPBOARD, "Paste", "Ctrl+V", paste),
            (icons::CHAT_TEXT, "Toggle comment", "Ctrl+/", |editor, _| editor.buffer.toggle_comment()),
            (icons::TEXT_INDENT, "Indent", "Ctrl+]", |editor, _| editor.buffer.indent_lines()),
            (icons::TEXT_OUTDENT, "Outdent", "Ctrl+[", |editor, _| editor.buffer.dedent()),
        ] {
            if item(ui, icon, name, keys) {
                action(self, ui);
                self.focus();
            }
        }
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
                self.assistance.close();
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
