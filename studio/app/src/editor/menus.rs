//! Every action of the window, by its menu: those that `actions` declares, and the one that opens each panel.

use crate::actions::{self, Action, Menu, camera, habits, view};
use crate::panels;

const WINDOW: Menu = &[panels::MENU_ITEMS, habits::WORLD_TABS, habits::INTERFACE_SIZE, &[&view::RESET_LAYOUT]];

/// Only for the keyboard and the palette.
const UNLISTED: &[(&str, Menu)] = &[("Camera", &[camera::BOOKMARKS])];

pub(super) fn in_bar() -> impl Iterator<Item = (&'static str, Menu)> {
    actions::MENUS.iter().copied().chain([("Window", WINDOW), ("Help", view::HELP_MENU)])
}

/// Every action, with the title of its menu.
pub(super) fn all_actions() -> impl Iterator<Item = (&'static str, &'static Action)> {
    let menus = in_bar().chain(UNLISTED.iter().copied());
    menus.flat_map(|(title, menu)| menu.iter().copied().flatten().map(move |action| (title, *action)))
}

/// The ids under which preferences keep the actions' keys.
pub fn action_ids() -> impl Iterator<Item = &'static str> {
    all_actions().map(|(_, action)| action.id)
}
