//! Finding things, and setting the window up to taste.

use egui::{Key, Modifiers};
use loam_ui_assets::icons;

use super::view::change;
use super::{Action, CTRL_SHIFT};
use crate::preferences::{INTERFACE_PERCENTS, ToolKind};
use crate::session::{Context, ViewRequest};

pub(crate) const PALETTE: Action =
    Action::new("Command palette…", icons::MAGNIFYING_GLASS, |cx| cx.request(ViewRequest::ShowPalette))
        .key(CTRL_SHIFT, Key::P)
        .while_typing_too();

pub(super) const SCATTER: Action =
    Action::new("Scatter", icons::TREE_EVERGREEN, |cx| change(cx, |tools| tools.in_hand = ToolKind::Scatter))
        .key(Modifiers::NONE, Key::K)
        .of_viewport()
        .on_when(|cx| cx.session.tools.in_hand == ToolKind::Scatter);

pub(crate) const WORLD_TABS: &[&Action] = &[
    &Action::new("Next world", icons::CARET_RIGHT, |cx| cx.request(ViewRequest::TurnWorldTabs(1)))
        .key(Modifiers::COMMAND, Key::PageDown)
        .when(has_world_tabs),
    &Action::new("Previous world", icons::CARET_LEFT, |cx| cx.request(ViewRequest::TurnWorldTabs(-1)))
        .key(Modifiers::COMMAND, Key::PageUp)
        .when(has_world_tabs),
    &Action::new("Close world", icons::X, |cx| {
        cx.selection().world().into_iter().for_each(|world| cx.request(ViewRequest::CloseWorldTab(world)));
    })
    .key(Modifiers::COMMAND, Key::W)
    .when(has_world_tabs),
];

pub(crate) const INTERFACE_SIZE: &[&Action] = &[
    &Action::new("Larger interface", icons::MAGNIFYING_GLASS_PLUS, |cx| {
        resize(cx, |now| INTERFACE_PERCENTS.into_iter().find(|percent| *percent > now));
    })
    .key(Modifiers::COMMAND, Key::Plus)
    .key(Modifiers::COMMAND, Key::Equals)
    .while_typing_too(),
    &Action::new("Smaller interface", icons::MAGNIFYING_GLASS_MINUS, |cx| {
        resize(cx, |now| INTERFACE_PERCENTS.into_iter().rfind(|percent| *percent < now));
    })
    .key(Modifiers::COMMAND, Key::Minus)
    .while_typing_too(),
];

fn resize(cx: &Context<'_>, next: fn(u16) -> Option<u16>) {
    change(cx, |tools| tools.interface_percent = next(tools.interface_percent).unwrap_or(tools.interface_percent));
}

fn has_world_tabs(cx: &Context<'_>) -> bool {
    cx.session.world_tabs.worlds().count() > 1 && cx.session.play.is_none()
}
