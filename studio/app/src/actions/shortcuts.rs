//! Running the actions whose keys were pressed and that no widget has used.

use std::collections::VecDeque;

use egui::{Event, Id, Key, KeyboardShortcut, Modifiers, Ui};

use super::{Action, all};
use crate::session::Context;

/// Actions that wait for a frame of their own.
#[derive(Clone, Default)]
struct Backlog {
    actions: VecDeque<&'static Action>,
    frame: u64,
}

/// One action runs in each frame, because the next must see what it did: Select All and then Duplicate, for example.
pub(crate) fn handle_shortcuts(ui: &Ui, cx: &Context<'_>, is_typing: bool) {
    let (id, frame) = (Id::new("shortcut backlog"), ui.ctx().cumulative_frame_nr());
    // What waited behind a dialog is no longer meant, and after a click it could hit another selection.
    let is_meant = |backlog: &Backlog| frame <= backlog.frame + 1 && !ui.input(|input| input.pointer.any_pressed());
    let backlog = ui.data_mut(|data| data.remove_temp::<Backlog>(id)).filter(is_meant);
    let mut actions = backlog.unwrap_or_default().actions;
    let keymap = &cx.session.keymap;
    for (pressed, is_repeat) in ui.input(|input| Vec::from_iter(input.events.iter().filter_map(key_press))) {
        // A key that is held down must not go on working after it is let go.
        if (!is_repeat || actions.is_empty()) && !(is_typing && is_for_text(pressed)) {
            let bound = all().filter(|action| action.shortcuts(keymap).contains(&pressed));
            actions
                .extend(bound.min_by_key(|action| (!(action.is_enabled)(cx), !keymap.own.contains_key(action.name))));
        }
    }
    actions.retain(|action| action.works_while_typing || !is_typing);
    actions.pop_front().inspect(|action| action.trigger(cx));
    if !actions.is_empty() {
        ui.data_mut(|data| data.insert_temp(id, Backlog { actions, frame }));
        ui.ctx().request_repaint();
    }
}

/// What was pressed, in the form that shortcuts are declared in, and whether it is a repeat.
pub(crate) fn key_press(event: &Event) -> Option<(KeyboardShortcut, bool)> {
    let (held, key, is_repeat) = match event {
        Event::Key { key, modifiers, pressed: true, repeat, .. } => (*modifiers, *key, *repeat),
        // The system turns the clipboard's keys into events of their own.
        Event::Copy => (Modifiers::COMMAND, Key::C, false),
        Event::Cut => (Modifiers::COMMAND, Key::X, false),
        Event::Paste(_) => (Modifiers::COMMAND, Key::V, false),
        _ => return None,
    };
    // Some layouts need Shift to type these.
    let shift = held.shift && !matches!(key, Key::Plus | Key::Equals | Key::Slash);
    let modifiers = Modifiers { command: held.command || held.ctrl, shift, alt: held.alt, ..Modifiers::NONE };
    Some((KeyboardShortcut::new(modifiers, key), is_repeat))
}

/// Whether a text field has a use for it.
fn is_for_text(KeyboardShortcut { modifiers, logical_key }: KeyboardShortcut) -> bool {
    !modifiers.command && !modifiers.alt && !(Key::F1..=Key::F35).contains(&logical_key)
}
