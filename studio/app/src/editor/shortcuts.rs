//! Running the actions whose keys were pressed and that no widget has used.

use std::borrow::Cow;
use std::collections::VecDeque;

use egui::{Event, Id, Key, KeyboardShortcut, Modifiers, Ui};

use super::menus::all_actions;
use crate::actions::{Action, tools};
use crate::session::{Context, Edit};

/// Something that keys can run: an action, or one of the project's tools.
#[derive(Clone)]
pub(super) struct Bindable {
    pub(super) id: Cow<'static, str>,
    pub(super) name: Cow<'static, str>,
    pub(super) menu: &'static str,
    pub(super) icon: &'static str,
    pub(super) shortcuts: Vec<KeyboardShortcut>,
    target: Target,
}

#[derive(Clone, Copy)]
enum Target {
    Action(&'static Action),
    Tool(loam_scene::Key),
}

impl Bindable {
    pub(super) fn all(cx: &Context<'_>) -> Vec<Self> {
        let actions = all_actions().map(|(menu, action)| Self {
            id: action.id.into(),
            name: action.name.into(),
            menu,
            icon: action.icon,
            shortcuts: action.shortcuts(&cx.session.keymap),
            target: Target::Action(action),
        });
        let scripts = tools::all(cx).into_iter().map(|(title, key)| Self {
            id: tools::id(key).into(),
            name: title.into(),
            menu: tools::TITLE,
            icon: tools::ICON,
            shortcuts: tools::shortcuts(cx, key),
            target: Target::Tool(key),
        });
        actions.chain(scripts).collect()
    }

    pub(super) fn keys_text(&self, ui: &Ui) -> String {
        Vec::from_iter(self.shortcuts.iter().map(|shortcut| ui.ctx().format_shortcut(shortcut))).join(" or ")
    }
}

/// Actions that wait for a frame of their own.
#[derive(Clone, Default)]
struct Backlog {
    actions: VecDeque<Target>,
    frame: u64,
}

/// One action runs in each frame, because the next must see what it did: Select All and then Duplicate, for example.
pub(super) fn handle_shortcuts(ui: &Ui, cx: &Context<'_>, is_typing: bool, shows_viewport: bool) {
    let (id, frame) = (Id::new("shortcut backlog"), ui.ctx().cumulative_frame_nr());
    // What waited behind a dialog is no longer meant, and after a click it could hit another selection.
    let is_meant = |backlog: &Backlog| frame <= backlog.frame + 1 && !ui.input(|input| input.pointer.any_pressed());
    let backlog = ui.data_mut(|data| data.remove_temp::<Backlog>(id)).filter(is_meant);
    let mut actions = backlog.unwrap_or_default().actions;
    for (pressed, is_repeat) in ui.input(|input| Vec::from_iter(input.events.iter().filter_map(key_press))) {
        // A key that is held down must not go on working after it is let go.
        if (!is_repeat || actions.is_empty()) && !(is_typing && is_for_text(pressed)) {
            actions.extend(target_of(cx, pressed, shows_viewport));
        }
    }
    let is_in_text = is_typing && !loam_ui_assets::is_button_focused(ui.ctx());
    actions.retain(|target| !is_in_text || matches!(target, Target::Action(action) if action.works_while_typing));
    match actions.pop_front() {
        Some(Target::Action(action)) => action.trigger(cx),
        Some(Target::Tool(script)) => cx.request(Edit::RunTool(script)),
        None => {}
    }
    if !actions.is_empty() {
        ui.data_mut(|data| data.insert_temp(id, Backlog { actions, frame }));
        ui.ctx().request_repaint();
    }
}

/// Of several that share the keys, one that can run comes first, and then one that the user bound.
fn target_of(cx: &Context<'_>, pressed: KeyboardShortcut, shows_viewport: bool) -> Option<Target> {
    let mut all = Bindable::all(cx);
    all.retain(|it| shows_viewport || !matches!(it.target, Target::Action(action) if action.is_of_viewport));
    let rank = |it: &&Bindable| {
        let is_disabled = matches!(it.target, Target::Action(action) if !(action.is_enabled)(cx));
        (is_disabled, !cx.session.keymap.own.contains_key(&*it.id))
    };
    let bound = |keys: KeyboardShortcut| all.iter().filter(|it| it.shortcuts.contains(&keys)).min_by_key(rank);
    // Shift may only have served to type a digit or a sign, as it does for all digits in the French layout.
    let is_sign = matches!(pressed.logical_key.symbol_or_name().as_bytes(), [sign] if !sign.is_ascii_alphabetic());
    let unshifted = KeyboardShortcut { modifiers: Modifiers { shift: false, ..pressed.modifiers }, ..pressed };
    Some(bound(pressed).or_else(|| bound(unshifted).filter(|_| is_sign || pressed.logical_key == Key::Minus))?.target)
}

/// What was pressed, in the form that shortcuts are declared in, and whether it is a repeat.
pub(super) fn key_press(event: &Event) -> Option<(KeyboardShortcut, bool)> {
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
