//! Turns key, clipboard and input-method events into edits, and consumes them.

use egui::{Event, ImeEvent, Key, Modifiers, Ui};

use super::CodeEditor;
use super::buffer::EditKind;
use super::movement::Motion;

impl CodeEditor {
    pub(super) fn handle_keyboard(&mut self, ui: &Ui, page_lines: isize) {
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        // The Backspace that empties a composition may be reported after that, in the same frame.
        let mut was_composing = !self.view.composition.is_empty();
        events.retain(|event| {
            was_composing &= !matches!(event, Event::Ime(ImeEvent::Commit(_) | ImeEvent::Disabled));
            let is_spent = was_composing && matches!(event, Event::Key { key: Key::Backspace | Key::Escape, .. });
            let is_used = is_spent || self.handle_event(ui, event, page_lines);
            self.pointing.is_disturbed |= is_used;
            !is_used
        });
        ui.input_mut(|input| input.events = events);
    }

    fn handle_event(&mut self, ui: &Ui, event: &Event, page_lines: isize) -> bool {
        match event {
            Event::Ime(ImeEvent::Preedit(text)) => {
                self.view.composition = text.replace(['\r', '\n'], "");
                self.buffer.cursor_moved = true;
            }
            Event::Ime(ImeEvent::Commit(text)) => {
                self.view.composition.clear();
                if !text.trim_matches(['\r', '\n']).is_empty() {
                    self.type_text(text);
                }
            }
            Event::Ime(ImeEvent::Disabled) => self.view.composition.clear(),
            // While text is being composed, keys belong to the input method.
            Event::Key { .. } | Event::Text(_) | Event::Paste(_) | Event::Copy | Event::Cut
                if !self.view.composition.is_empty() => {}
            Event::Key { key, pressed: true, modifiers, .. } => {
                if self.assist_key(*key, *modifiers) {
                    return true;
                } else if !self.handle_key(ui, *key, *modifiers, page_lines) {
                    return false;
                }
                self.assist_after_key(*key);
            }
            Event::Text(text) => self.type_text(text),
            Event::Paste(text) => {
                self.buffer.paste(text);
                self.assistance.end_word();
            }
            Event::Copy => self.copy(ui),
            Event::Cut => self.cut(ui),
            _ => return false,
        }
        true
    }

    fn type_text(&mut self, text: &str) {
        let expected = self.buffer.selection.range().start.after(text);
        self.buffer.type_text(text);
        self.assist_typing(text, self.buffer.selection.cursor != expected);
    }

    pub(super) fn copy(&mut self, ui: &Ui) {
        ui.ctx().copy_text(self.buffer.document.slice(self.buffer.clipboard_range()));
    }

    pub(super) fn cut(&mut self, ui: &Ui) {
        self.copy(ui);
        self.buffer.replace(self.buffer.clipboard_range(), "", EditKind::Single);
        self.assistance.close();
    }

    fn handle_key(&mut self, ui: &Ui, key: Key, modifiers: Modifiers, page_lines: isize) -> bool {
        let buffer = &mut self.buffer;
        if modifiers.alt && !modifiers.command && matches!(key, Key::ArrowUp | Key::ArrowDown) {
            buffer.shift_lines(key == Key::ArrowDown, modifiers.shift);
            return true;
        }
        if let Some(motion) = motion_of(key, modifiers, page_lines) {
            buffer.go(motion, modifiers.shift);
            self.view.turn_page(key, page_lines);
            return true;
        }
        // AltGr arrives as Ctrl+Alt on Windows, and types a character.
        let (command, by_word) = (modifiers.command && !modifiers.alt, moves_by_word(modifiers));
        match key {
            Key::Backspace => buffer.delete(if by_word { Motion::WordLeft } else { Motion::Left }),
            Key::Delete => buffer.delete(if by_word { Motion::WordRight } else { Motion::Right }),
            Key::Enter if !command => buffer.break_line(),
            Key::Tab if modifiers.is_none() => buffer.indent(),
            Key::Tab if modifiers.shift_only() => buffer.dedent(),
            Key::A if command => buffer.select(buffer.document.everything()),
            Key::Z if command && !modifiers.shift => buffer.undo(),
            Key::Z | Key::Y if command => buffer.redo(),
            Key::Slash if command => buffer.toggle_comment(),
            Key::CloseBracket if command => buffer.indent_lines(),
            Key::OpenBracket if command => buffer.dedent(),
            Key::Backslash | Key::Pipe if command => {
                if let Some([_, partner]) = self.brackets.at(&mut buffer.document, buffer.selection.cursor) {
                    buffer.move_cursor(partner, false);
                }
            }
            Key::Escape if !buffer.selection.is_empty() => buffer.move_cursor(buffer.selection.cursor, false),
            // Tab is taken, so this is the keyboard's way out.
            Key::Escape => ui.memory_mut(|memory| memory.stop_text_input()),
            _ => return false,
        }
        true
    }
}

fn moves_by_word(modifiers: Modifiers) -> bool {
    // Elsewhere, Alt with an arrow goes back and forward.
    (modifiers.alt && cfg!(target_os = "macos")) || (modifiers.command && !modifiers.mac_cmd)
}

fn motion_of(key: Key, modifiers: Modifiers, page_lines: isize) -> Option<Motion> {
    Some(match key {
        Key::ArrowLeft if modifiers.mac_cmd => Motion::LineStart,
        Key::ArrowRight if modifiers.mac_cmd => Motion::LineEnd,
        Key::ArrowUp if modifiers.mac_cmd => Motion::DocumentStart,
        Key::ArrowDown if modifiers.mac_cmd => Motion::DocumentEnd,
        Key::ArrowLeft if moves_by_word(modifiers) => Motion::WordLeft,
        Key::ArrowRight if moves_by_word(modifiers) => Motion::WordRight,
        Key::Home if modifiers.command => Motion::DocumentStart,
        Key::End if modifiers.command => Motion::DocumentEnd,
        Key::ArrowLeft | Key::ArrowRight if modifiers.alt => return None,
        Key::ArrowLeft => Motion::Left,
        Key::ArrowRight => Motion::Right,
        Key::ArrowUp => Motion::Lines(-1),
        Key::ArrowDown => Motion::Lines(1),
        Key::PageUp => Motion::Lines(-page_lines),
        Key::PageDown => Motion::Lines(page_lines),
        Key::Home => Motion::LineStart,
        Key::End => Motion::LineEnd,
        _ => return None,
    })
}
