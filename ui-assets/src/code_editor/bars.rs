//! The find, replace and go-to-line bars above the text.

use egui::{Frame, Id, Key, Margin, Modifiers, Response, RichText, Ui};

use super::CodeEditor;
use super::search::Search;
use crate::{Tokens, icon_button, icon_toggle, icons, text_input};

const FIND_FIELD: &str = "Text to find";
const REPLACE_FIELD: &str = "Replace with";
const LINE_FIELD: &str = "Line number";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bar {
    Find,
    Replace,
    GoToLine,
}

#[derive(Default)]
pub(super) struct Bars {
    pub open: Option<Bar>,
    pub search: Search,
    line_number: String,
    take_focus: bool,
}

pub(super) fn has_focus(ui: &Ui, editor: Id) -> bool {
    [FIND_FIELD, REPLACE_FIELD, LINE_FIELD].iter().any(|label| text_input::has_focus(ui, editor.with(label)))
}

/// A slow frame brings a field's last letters together with the key that closes it, and the text must not get them too.
pub(super) fn drop_typing(ui: &Ui) {
    use egui::Event;
    let is_typing = |event: &Event| {
        matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { key: Key::Backspace | Key::Delete, .. })
    };
    ui.input_mut(|input| input.events.retain(|event| !is_typing(event)));
}

/// A padded row across the available width.
pub(super) fn strip<R>(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
    let result = Frame::NONE.inner_margin(Margin::symmetric(6, 3)).show(ui, |ui| ui.horizontal(add_contents).inner);
    ui.spacing_mut().item_spacing.y = spacing;
    result.inner
}

impl CodeEditor {
    pub(super) fn open_bar(&mut self, bar: Bar) {
        let selected = self.buffer.selection.range();
        if bar == Bar::GoToLine {
            self.bars.line_number.clear();
        } else if selected.start.line == selected.end.line && !selected.is_empty() {
            self.bars.search.query = self.buffer.document.slice(selected);
        }
        (self.bars.open, self.bars.take_focus) = (Some(bar), true);
    }

    pub(super) fn close_bar(&mut self) {
        self.bars.open = None;
        self.focus();
    }

    pub(super) fn handle_bar_keys(&mut self, ui: &Ui) {
        let pressed = |modifiers, key| {
            ui.input_mut(|input| {
                // Exactly these modifiers: `consume_key` would take Ctrl+Shift+G too.
                let count = input.events.len();
                input.events.retain(|event| {
                    !matches!(event, egui::Event::Key { key: found, modifiers: held, pressed: true, .. }
                        if *found == key && held.matches_exact(modifiers))
                });
                input.events.len() < count
            })
        };
        for (key, bar) in [(Key::F, Bar::Find), (Key::H, Bar::Replace), (Key::G, Bar::GoToLine)] {
            if pressed(Modifiers::COMMAND, key) {
                self.open_bar(bar);
            }
        }
        if pressed(Modifiers::SHIFT, Key::F3) {
            self.bars.search.select_previous(&mut self.buffer);
        }
        if pressed(Modifiers::NONE, Key::F3) {
            self.bars.search.select_next(&mut self.buffer);
        }
        if self.bars.open.is_some() && !self.is_advising() && pressed(Modifiers::NONE, Key::Escape) {
            self.close_bar();
        }
    }

    pub(super) fn show_bar(&mut self, ui: &mut Ui, id: Id) {
        let Some(bar) = self.bars.open else { return };
        // egui takes the focus from a field as soon as Escape is pressed, before the field is shown.
        let escaped = [FIND_FIELD, REPLACE_FIELD, LINE_FIELD]
            .iter()
            .any(|label| ui.memory(|memory| memory.had_focus_last_frame(id.with(label))))
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        if escaped {
            return self.close_bar();
        }
        // Tab goes straight to the replacement, past the buttons between the two fields.
        if bar == Bar::Replace
            && text_input::has_focus(ui, id.with(FIND_FIELD))
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab))
        {
            ui.memory_mut(|memory| {
                memory.move_focus(egui::FocusDirection::None);
                memory.request_focus(id.with(REPLACE_FIELD));
            });
        }
        strip(ui, |ui| {
            ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
            if bar == Bar::GoToLine {
                self.line_row(ui, id)
            } else {
                self.find_row(ui, id)
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if icon_button(ui, icons::X, "Close bar", Some("Escape")).clicked() {
                    self.close_bar();
                }
            });
        });
        if bar == Bar::Replace {
            strip(ui, |ui| self.replace_row(ui, id));
        }
    }

    fn find_row(&mut self, ui: &mut Ui, id: Id) {
        let (search, buffer) = (&mut self.bars.search, &mut self.buffer);
        let (field, entered) = field(ui, id, FIND_FIELD, &mut search.query, std::mem::take(&mut self.bars.take_focus));
        let case_toggled = icon_toggle(ui, icons::TEXT_AA, "Match case", None, search.match_case).clicked();
        search.match_case ^= case_toggled;
        if field.changed() || case_toggled {
            search.select_from(buffer, buffer.selection.range().start);
        }
        let backwards = ui.input(|input| input.modifiers.shift);
        let previous = icon_button(ui, icons::ARROW_UP, "Previous match", Some("Shift+F3")).clicked();
        let next = icon_button(ui, icons::ARROW_DOWN, "Next match", Some("F3")).clicked();
        if previous || (entered && backwards) {
            search.select_previous(buffer);
        } else if next || entered {
            search.select_next(buffer);
        }
        if previous || next || case_toggled {
            field.request_focus();
        }
        let tokens = Tokens::of(ui.ctx());
        let (count, color) = match (search.current(buffer), search.matches(&buffer.document).len()) {
            _ if search.query.is_empty() => return,
            (_, 0) => ("No matches".to_owned(), tokens.error),
            (Some(index), count) => (format!("{} of {count}", index + 1), tokens.text_dim),
            (None, 1) => ("1 match".to_owned(), tokens.text_dim),
            (None, count) => (format!("{count} matches"), tokens.text_dim),
        };
        ui.label(RichText::new(count).color(color));
    }

    fn replace_row(&mut self, ui: &mut Ui, id: Id) {
        ui.spacing_mut().item_spacing.x = Tokens::SPACE_SMALL;
        let search = &mut self.bars.search;
        let (_, entered) = field(ui, id, REPLACE_FIELD, &mut search.replacement, false);
        let revision = self.buffer.document.revision();
        if ui.button("Replace").clicked() || entered {
            search.replace_current(&mut self.buffer);
        }
        if ui.button("Replace all").clicked() {
            search.replace_all(&mut self.buffer);
        }
        // After a click nothing has the keyboard, and Ctrl+Z should undo the replacement.
        if !entered && revision != self.revision() {
            self.focus();
        }
    }

    fn line_row(&mut self, ui: &mut Ui, id: Id) {
        let take_focus = std::mem::take(&mut self.bars.take_focus);
        let (_, entered) = field(ui, id, LINE_FIELD, &mut self.bars.line_number, take_focus);
        let (typed, tokens) = (self.bars.line_number.trim(), Tokens::of(ui.ctx()));
        let line = typed.parse::<usize>().ok();
        let color = if line.is_some() || typed.is_empty() { tokens.text_dim } else { tokens.error };
        ui.colored_label(color, format!("A line from 1 to {}", self.buffer.document.last_line() + 1));
        if let Some(line) = line.filter(|_| entered) {
            self.close_bar();
            self.go_to_line(line);
        }
    }
}

/// A field that keeps the keyboard on Enter. Also returns whether Enter was pressed.
fn field(ui: &mut Ui, editor: Id, label: &str, text: &mut String, take_focus: bool) -> (Response, bool) {
    let width = (ui.available_width() - 190.0).clamp(80.0, 260.0);
    crate::text_field::live_field_with_id(ui, editor.with(label), label, text, width, take_focus)
}
