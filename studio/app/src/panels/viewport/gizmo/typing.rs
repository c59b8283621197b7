//! An amount that is typed during a drag.

use egui::{Event, Key, Ui};
use loam_ui_assets::NumberEdit;

#[derive(Default)]
pub(super) struct Typing {
    pub(super) text: String,
}

const MOST_CHARACTERS: usize = 32;

impl Typing {
    /// Takes this frame's keys, so that none acts as a shortcut. Escape and what goes with Ctrl are left, to cancel.
    pub(super) fn listen(&mut self, ui: &Ui) {
        let is_wanted = |character: &char| character.is_ascii_digit() || ".,-+*/()".contains(*character);
        ui.input_mut(|input| {
            input.events.retain(|event| {
                match event {
                    Event::Text(text) => self.text.extend(text.chars().filter(is_wanted)),
                    Event::Key { key: Key::Backspace, pressed: true, .. } => drop(self.text.pop()),
                    Event::Key { key, modifiers, .. } if *key != Key::Escape && !modifiers.command => {}
                    _ => return true,
                }
                false
            });
        });
        self.text.truncate(MOST_CHARACTERS);
    }

    /// Of a sum that is unfinished, the part that can be read.
    pub(super) fn amount(&self) -> Option<f64> {
        let read = |end| NumberEdit::parse(&self.text[..end]).ok().map(|edit| edit.apply(0.0));
        (1..=self.text.len()).rev().find_map(read).filter(|amount| amount.is_finite())
    }
}
