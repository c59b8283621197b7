//! Everything that a menu, button or shortcut can do. An action is declared once, and the menus, the toolbar, the
//! keyboard and the list of shortcuts are all made from these declarations.

pub(crate) mod arrange;
pub(crate) mod assets;
pub(crate) mod brush;
mod build;
pub(crate) mod camera;
pub(crate) mod create;
pub(crate) mod debug;
pub(crate) mod edit;
mod effects;
pub(crate) mod export;
pub(crate) mod file;
pub(crate) mod graphs;
pub(crate) mod habits;
pub(crate) mod interface;
pub(crate) mod navigation;
pub(crate) mod play;
pub(crate) mod players;
pub(crate) mod scripts;
pub(crate) mod selecting;
pub(crate) mod sources;
pub(crate) mod team;
pub(crate) mod terrain;
mod testing;
pub(crate) mod tools;
pub(crate) mod types;
pub(crate) mod view;
mod widgets;

use egui::{Key, KeyboardShortcut, Modifiers};
use loam_ui_assets::icons;

pub(crate) use self::widgets::{menu_button, show_menu, show_menu_with};
use crate::keymap::Keymap;
use crate::session::Context;

pub(crate) struct Action {
    /// What users' preferences know it by: the name that it was declared with. It must never change, so rename an action
    /// with `Action { name: "New name", ..Action::new("First name", …) }`.
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    pub(crate) icon: &'static str,
    shortcuts: [Option<KeyboardShortcut>; 2],
    pub(crate) is_enabled: fn(&Context<'_>) -> bool,
    is_on: Option<fn(&Context<'_>) -> bool>,
    pub(crate) works_while_typing: bool,
    /// Its keys do nothing while another tab covers the viewport, and its menu item brings that forward.
    pub(crate) is_of_viewport: bool,
    run: fn(&Context<'_>),
}

/// Groups of actions, with a line between each two.
pub(crate) type Menu = &'static [&'static [&'static Action]];

/// The menu bar, up to Window and Help.
pub(crate) const MENUS: &[(&str, Menu)] = &[
    ("File", file::MENU),
    ("Edit", edit::MENU),
    ("Create", create::MENU),
    ("Arrange", arrange::MENU),
    ("Brush", brush::MENU),
    ("Type", types::MENU),
    ("View", view::MENU),
    ("Camera", camera::MENU),
    ("Script", scripts::MENU),
    ("Play", play::MENU),
    ("Team", team::MENU),
    (tools::TITLE, tools::MENU),
];

/// The groups that fold into a menu of their own, with its name and icon. Each goes on from the group before it.
const SUBMENUS: &[(&str, &str, &[&Action])] = &[
    ("Draw a brush", icons::PENCIL_RULER, brush::DRAWING),
    ("Particles", icons::SPARKLE, effects::EMITTERS),
    ("Interface", icons::LAYOUT, interface::CREATE),
    ("Screen shape", icons::FRAME_CORNERS, interface::SHAPES),
    ("Players", icons::USERS, players::COUNTS),
    ("Simulated network", icons::WIFI_MEDIUM, players::NETWORKS),
];

const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

impl Action {
    pub(crate) const fn new(name: &'static str, icon: &'static str, run: fn(&Context<'_>)) -> Self {
        Self {
            id: name,
            name,
            icon,
            shortcuts: [None; 2],
            is_enabled: |_| true,
            is_on: None,
            works_while_typing: false,
            is_of_viewport: false,
            run,
        }
    }

    const fn key(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.shortcuts[self.shortcuts[0].is_some() as usize] = Some(KeyboardShortcut::new(modifiers, key));
        self
    }

    const fn when(self, is_enabled: fn(&Context<'_>) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    const fn on_when(self, is_on: fn(&Context<'_>) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    const fn while_typing_too(self) -> Self {
        Self { works_while_typing: true, ..self }
    }

    const fn of_viewport(self) -> Self {
        Self { is_of_viewport: true, ..self }
    }

    fn perform(&self, cx: &Context<'_>) {
        (self.run)(cx);
        if self.is_of_viewport {
            cx.request(crate::session::ViewRequest::ShowTab(crate::tab::Tab::VIEWPORT));
        }
    }

    pub(crate) fn trigger(&self, cx: &Context<'_>) {
        if (self.is_enabled)(cx) {
            self.perform(cx);
        }
    }

    pub(crate) fn shortcuts(&self, keymap: &Keymap) -> Vec<KeyboardShortcut> {
        keymap.shortcuts(self.id, &self.shortcuts)
    }
}

fn has_world(cx: &Context<'_>) -> bool {
    cx.open.is_some()
}
