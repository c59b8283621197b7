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
    for (modifiers, key, is_repeat) in ui.input(|input| Vec::from_iter(input.events.iter().filter_map(key_press))) {
        let is_it = |known: &KeyboardShortcut| known.logical_key == key && modifiers.matches_exact(known.modifiers);
        // A key that is held down must not go on working after it is let go.
        if !is_repeat || actions.is_empty() {
            actions.extend(all().find(|action| action.shortcuts.iter().flatten().any(is_it)));
        }
    }
    actions.retain(|action| action.works_while_typing || !is_typing);
    actions.pop_front().inspect(|action| action.trigger(cx));
    if !actions.is_empty() {
        ui.data_mut(|data| data.insert_temp(id, Backlog { actions, frame }));
        ui.ctx().request_repaint();
    }
}

fn key_press(event: &Event) -> Option<(Modifiers, Key, bool)> {
    match event {
        Event::Key { key, modifiers, pressed: true, repeat, .. } => Some((*modifiers, *key, *repeat)),
        // The system turns the clipboard's keys into events of their own.
        Event::Copy => Some((Modifiers::COMMAND, Key::C, false)),
        Event::Cut => Some((Modifiers::COMMAND, Key::X, false)),
        Event::Paste(_) => Some((Modifiers::COMMAND, Key::V, false)),
        _ => None,
    }
}
