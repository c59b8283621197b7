//! Dropping entities and assets on the tree.

use egui::{CursorIcon, Response, Ui};
use loam_edit::commands;
use loam_scene::{Key, Place};
use loam_ui_assets::{DropPosition, ListRowResponse};

use crate::actions::assets;
use crate::session::{Context, DraggedAssets, DraggedEntities, OpenWorld};

pub(super) fn on_row(ui: &Ui, row: &ListRowResponse, cx: &Context<'_>, open: &OpenWorld, key: Key, is_open: bool) {
    let Some(position) = row.drop_position() else { return };
    let dragged = row.response.dnd_hover_payload::<DraggedAssets>();
    if let Some(dragged) = dragged.filter(|dragged| dragged.0.iter().all(|asset| assets::is_applicable(cx, *asset))) {
        row.paint_drop_indicator(ui, DropPosition::Inside);
        if row.response.dnd_release_payload::<DraggedAssets>().is_some() {
            let entities = if cx.selection().contains(key) { cx.selection().entities() } else { &[key] };
            dragged.0.iter().for_each(|asset| assets::apply_to(cx, *asset, entities));
            cx.select(entities.iter().copied());
        }
        return;
    }
    // Just below an open row lies its first child, not its next sibling.
    let first_child = open.world.children(Some(key)).first().filter(|_| is_open);
    let place = match position {
        DropPosition::Before => Place::Before(key),
        DropPosition::Inside => Place::LastIn(Some(key)),
        DropPosition::After => first_child.map_or(Place::After(key), |child| Place::Before(*child)),
    };
    if accept(&row.response, cx, open, place) {
        row.paint_drop_indicator(ui, position);
    }
}

/// Takes what is dropped on `target` to `place`, and tells whether something that could go there hovers over it.
pub(super) fn accept(target: &Response, cx: &Context<'_>, open: &OpenWorld, place: Place) -> bool {
    if let Some(dragged) = target.dnd_hover_payload::<DraggedEntities>() {
        let parent = match place {
            Place::LastIn(parent) => parent,
            Place::Before(sibling) | Place::After(sibling) => open.world.parent(sibling),
        };
        let is_on_itself = parent.is_some_and(|parent| dragged.0 == [parent]) && matches!(place, Place::LastIn(_));
        let is_allowed = open.world.check_reparent(&open.world.topmost(&dragged.0), parent).is_ok();
        if !is_allowed && !is_on_itself {
            target.ctx.set_cursor_icon(CursorIcon::NotAllowed);
        }
        // A drop that is not allowed goes through as well, so that its refusal gives the reason.
        if target.dnd_release_payload::<DraggedEntities>().is_some() && !is_on_itself {
            cx.request(commands::reparent_posed(
                open.key,
                &open.world,
                &cx.session.shown_world(open),
                &dragged.0,
                place,
            ));
        }
        return is_allowed;
    }
    let dragged = target.dnd_hover_payload::<DraggedAssets>();
    let Some(dragged) = dragged.filter(|dragged| dragged.0.iter().any(|key| assets::is_placeable(cx, *key))) else {
        return false;
    };
    if target.dnd_release_payload::<DraggedAssets>().is_some() {
        assets::place(cx, &dragged.0, place, None);
    }
    true
}
