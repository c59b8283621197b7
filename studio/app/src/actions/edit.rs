//! The Edit menu. Duplicate, rename and delete act on the selected nodes or assets if there are any, and otherwise on entities.

use std::sync::Arc;

use egui::{Key, Modifiers};
use loam_edit::commands::{self, Manoeuvre, Motion};
use loam_scene::{Entity, Place, Snippet};
use loam_ui_assets::icons;

use super::{Action, CTRL_SHIFT, Menu, assets, graphs, has_world, selecting};
use crate::session::{Context, Edit, OpenWorld, Travel, ViewRequest};

pub(super) const MENU: Menu = &[
    &[&UNDO, &REDO],
    &[&CUT, &COPY, &PASTE, &PASTE_INSIDE, &DUPLICATE],
    &[&RENAME, &GROUP, &DELETE],
    &[&HIDE, &LOCK, &DEACTIVATE],
    &[&SELECT_ALL, &SELECT_NONE, &selecting::SAME_TYPE, &selecting::ISOLATE],
    &[&super::sources::PREFERENCES],
];

/// For a right click on an entity.
pub(crate) const ENTITY_MENU: Menu = &[
    &[&CUT, &COPY, &PASTE, &PASTE_INSIDE, &DUPLICATE],
    &[&RENAME, &GROUP, &DELETE],
    &[&HIDE, &LOCK, &DEACTIVATE],
    super::types::ENTITY_GROUP,
    &[&super::create::CHILD, &super::view::FRAME],
    &[&selecting::SAME_TYPE, &selecting::ISOLATE],
    &[&super::export::SELECTION],
];

/// For a right click on a node of a graph.
pub(crate) const NODE_MENU: Menu = &[&[&CUT, &COPY, &DUPLICATE, &DELETE]];

pub(crate) const UNDO: Action =
    Action::new("Undo", icons::ARROW_U_UP_LEFT, |cx| cx.request(ViewRequest::Travel(Travel::Back)))
        .key(Modifiers::COMMAND, Key::Z)
        .when(|Context { session, .. }| {
            session.project.history().next_undo().is_some()
                || session.project.gesture().is_some()
                || session.play.is_some()
        });

pub(crate) const REDO: Action =
    Action::new("Redo", icons::ARROW_U_UP_RIGHT, |cx| cx.request(ViewRequest::Travel(Travel::Forward)))
        .key(Modifiers::COMMAND, Key::Y)
        .key(CTRL_SHIFT, Key::Z)
        .when(|cx| cx.session.project.history().next_redo().is_some());

const CUT: Action = Action::new("Cut", icons::SCISSORS, |cx| {
    COPY.trigger(cx);
    graphs::delete(cx, "Cut");
    on_entities(cx, |open, entities| cx.request(commands::delete("Cut", open.key, &open.world, entities)));
})
.key(Modifiers::COMMAND, Key::X)
.when(can_copy);

const COPY: Action = Action::new("Copy", icons::COPY, |cx| {
    graphs::copy(cx);
    on_entities(cx, |open, entities| {
        cx.request(Edit::CopyEntities(Arc::new(Snippet::of(&open.world, entities))));
        // Ctrl+V is reported only while the system's clipboard holds text.
        cx.request(ViewRequest::CopyText(commands::subject(&open.world, entities)));
    });
})
.key(Modifiers::COMMAND, Key::C)
.when(can_copy);

pub(crate) const PASTE: Action = Action::new("Paste", icons::CLIPBOARD, |cx| {
    if graphs::has_graph(cx) {
        return graphs::paste(cx);
    }
    let outermost = |open: &OpenWorld, key| open.world.entity(key).and_then(|e| e.owning_instance()).unwrap_or(key);
    let beside = cx.open.as_ref().zip(cx.selection().active()).map(|(open, key)| Place::After(outermost(open, key)));
    paste(cx, beside.unwrap_or(Place::LastIn(None)));
})
.key(Modifiers::COMMAND, Key::V)
.when(can_paste);

const PASTE_INSIDE: Action =
    Action::new("Paste as child", icons::CLIPBOARD, |cx| paste(cx, Place::LastIn(cx.selection().active())))
        .when(|cx| can_paste(cx) && has_entities(cx));

pub(crate) const DUPLICATE: Action = Action::new("Duplicate", icons::COPY_SIMPLE, |cx| {
    graphs::duplicate(cx);
    assets::duplicate(cx, &cx.session.selected_assets);
    on_entities(cx, |open, entities| {
        cx.request(commands::duplicate(open.key, &open.world, entities));
        let motion = Motion::Translate(glam::DVec3::ZERO);
        cx.request(Edit::NoteMove(Manoeuvre { motion, about_each: false, copies: true }));
    });
})
.key(Modifiers::COMMAND, Key::D)
.when(|cx| has_anything(cx) && assets::can_be_duplicated(cx, &cx.session.selected_assets));

pub(crate) const RENAME: Action = Action::new("Rename", icons::PENCIL_SIMPLE, |cx| cx.request(ViewRequest::Rename))
    .key(Modifiers::NONE, Key::F2)
    .when(|cx| has_anything(cx) && !graphs::has_graph(cx));

const GROUP: Action = Action::new("Group", icons::BOUNDING_BOX, |cx| {
    let step = cx.session.tools.grid_step();
    on_entities(cx, |open, entities| cx.request(commands::group(open.key, &open.world, entities, step)));
})
.key(Modifiers::COMMAND, Key::G)
.when(has_entities);

pub(crate) const DELETE: Action = Action::new("Delete", icons::TRASH, |cx| {
    graphs::delete(cx, "Delete");
    assets::delete(cx, &cx.session.selected_assets);
    on_entities(cx, |open, entities| cx.request(commands::delete("Delete", open.key, &open.world, entities)));
})
.key(Modifiers::NONE, Key::Delete)
.when(has_anything);

const HIDE: Action = Action::new("Hide or show", icons::EYE_SLASH, |cx| toggle_selected(cx, &HIDDEN))
    .key(Modifiers::NONE, Key::H)
    .when(has_entities);

const LOCK: Action = Action::new("Lock or unlock", icons::LOCK_SIMPLE, |cx| toggle_selected(cx, &LOCKED))
    .key(Modifiers::NONE, Key::L)
    .when(has_entities);

const DEACTIVATE: Action =
    Action::new("Deactivate or activate", icons::POWER, |cx| toggle_selected(cx, &ACTIVE)).when(has_entities);

const SELECT_ALL: Action = Action::new("Select all", icons::SELECTION_ALL, |cx| {
    if graphs::has_graph(cx) {
        return graphs::select_all(cx, true);
    }
    // Without types, no entity need be fetched from memory to tell.
    let has_types = cx.open.as_ref().is_some_and(|open| open.world.used_types().next().is_some());
    selecting::select_where(cx, |entity| !has_types || entity.owning_instance().is_none());
})
.key(Modifiers::COMMAND, Key::A)
.when(has_world);

const SELECT_NONE: Action = Action::new("Select none", icons::SELECTION_SLASH, |cx| {
    if graphs::has_graph(cx) { graphs::select_all(cx, false) } else { cx.select([]) }
})
.key(CTRL_SHIFT, Key::A)
.when(has_anything);

/// One of an entity's switches.
pub(crate) struct Flag {
    field: &'static str,
    pub(crate) is_set: fn(&Entity) -> bool,
    /// For switching it off, and on.
    pub(crate) verbs: [&'static str; 2],
}

pub(crate) const HIDDEN: Flag = Flag { field: "hidden", is_set: Entity::is_hidden, verbs: ["Show", "Hide"] };
pub(crate) const LOCKED: Flag = Flag { field: "locked", is_set: Entity::is_locked, verbs: ["Unlock", "Lock"] };
const ACTIVE: Flag = Flag { field: "active", is_set: Entity::is_active, verbs: ["Deactivate", "Activate"] };

impl Flag {
    /// Switches it on, unless all of these entities have it on.
    pub(crate) fn toggle(&self, cx: &Context<'_>, open: &OpenWorld, entities: &[loam_scene::Key]) {
        let on = !entities.iter().filter_map(|key| open.world.entity(*key)).all(|entity| (self.is_set)(entity));
        let label = format!("{} {}", self.verbs[usize::from(on)], commands::subject(&open.world, entities));
        cx.request(commands::set_property(label, open.key, entities, self.field, on.into()));
    }
}

fn toggle_selected(cx: &Context<'_>, flag: &Flag) {
    on_entities(cx, |open, entities| flag.toggle(cx, open, entities));
}

fn paste(cx: &Context<'_>, place: Place) {
    if let Some((open, snippet)) = cx.open.as_ref().zip(cx.session.copied_entities.clone()) {
        cx.request(commands::paste(open.key, snippet, place));
    }
}

fn on_entities(cx: &Context<'_>, act: impl FnOnce(&OpenWorld, &[loam_scene::Key])) {
    if let Some(open) = cx.open.as_ref().filter(|_| has_entities(cx)) {
        act(open, cx.selection().entities());
    }
}

pub(super) fn has_entities(cx: &Context<'_>) -> bool {
    cx.session.selected_assets.is_empty() && !graphs::has_graph(cx) && cx.selection().active().is_some()
}

fn has_anything(cx: &Context<'_>) -> bool {
    !cx.session.selected_assets.is_empty() || can_copy(cx)
}

fn can_copy(cx: &Context<'_>) -> bool {
    has_entities(cx) || graphs::has_nodes(cx)
}

fn can_paste(cx: &Context<'_>) -> bool {
    if graphs::has_graph(cx) {
        return !cx.session.graphs.copied.is_empty();
    }
    has_world(cx) && cx.session.copied_entities.is_some()
}
