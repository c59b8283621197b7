//! Turns key, clipboard and input-method events into edits, and consumes them.

use egui::{Event, ImeEvent, Key, Modifiers, Ui};

use super::CodeEditor;
use super::buffer::EditKind;
use super::movement::Motion;

impl CodeEditor {
    pub(super) fn handle_keyboard(&mut self, ui: &Ui, page_lines: isize) {
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| !self.handle_event(ui, event, page_lines));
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
                    self.buffer.type_text(text);
                }
            }
            Event::Ime(ImeEvent::Disabled) => self.view.composition.clear(),
            // While text is being composed, keys belong to the input method.
            Event::Key { .. } | Event::Text(_) if !self.view.composition.is_empty() => {}
            Event::Key { key, pressed: true, modifiers, .. } => {
                return self.handle_key(ui, *key, *modifiers, page_lines);
            }
            Event::Text(text) => self.buffer.type_text(text),
            Event::Paste(text) => self.buffer.paste(text),
            Event::Copy | Event::Cut => {
                let range = self.buffer.clipboard_range();
                ui.ctx().copy_text(self.buffer.document.slice(range.clone()));
                if *event == Event::Cut {
                    self.buffer.replace(range, "", EditKind::Single);
                }
            }
            _ => return false,
        }
        true
    }

    fn handle_key(&mut self, ui: &Ui, key: Key, modifiers: Modifiers, page_lines: isize) -> bool {
        let buffer = &mut self.buffer;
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
            Key::Escape if !buffer.selection.is_empty() => buffer.move_cursor(buffer.selection.cursor, false),
            // Tab is taken, so this is the keyboard's way out.
            Key::Escape => ui.memory_mut(|memory| memory.stop_text_input()),
            _ => return false,
        }
        true
    }
}

fn moves_by_word(modifiers: Modifiers) -> bool {
    modifiers.alt || (modifiers.command && !modifiers.mac_cmd)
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
