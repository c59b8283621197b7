//! While an input method composes text, every key belongs to it, whichever field is being typed in.

use egui::{Event, ImeEvent, Key, RawInput};

#[derive(Default)]
pub(super) struct InputMethod {
    is_composing: bool,
}

impl egui::Plugin for InputMethod {
    fn debug_name(&self) -> &'static str {
        "input method"
    }

    fn input_hook(&mut self, input: &mut RawInput) {
        // The key that empties a composition may be reported after that, in the same frame.
        let mut has_emptied = false;
        input.events.retain(|event| {
            match event {
                Event::Ime(ImeEvent::Preedit(text)) => {
                    (has_emptied, self.is_composing) = (self.is_composing && text.is_empty(), !text.is_empty());
                }
                // An input method that never says that it has ended must not keep the keys for good.
                Event::Ime(ImeEvent::Commit(_) | ImeEvent::Disabled)
                | Event::PointerButton { .. }
                | Event::WindowFocused(_) => (has_emptied, self.is_composing) = (false, false),
                Event::Key { key, pressed: true, .. } => {
                    return !(self.is_composing || (has_emptied && matches!(key, Key::Backspace | Key::Escape)));
                }
                _ => {}
            }
            true
        });
    }
}
