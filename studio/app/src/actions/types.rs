//! The Type menu.

use loam_edit::{Command, Selection, commands};
use loam_scene::{AssetKind, Key, Library, Origin, OverrideScope};
use loam_ui_assets::icons;

use super::edit::has_entities;
use super::{Action, Menu};
use crate::session::{Confirmation, Context, Edit, Naming, OpenWorld, ViewRequest};

pub(super) const MENU: Menu =
    &[&[&MAKE, &EXTEND], &[&EDIT, &EDIT_IN_PLACE, &CLOSE], &[&APPLY, &REVERT, &REMOVE_ORPHANS], &[&UNPACK]];

/// For a right click on an entity.
pub(super) const ENTITY_GROUP: &[&Action] = &[&MAKE, &EDIT, &EDIT_IN_PLACE, &APPLY, &REVERT, &UNPACK];

const MAKE: Action = Action::new("Make a type…", icons::PACKAGE, |cx| {
    let Some(open) = editable(cx) else { return };
    let roots = open.world.topmost(cx.selection().entities());
    let subject = commands::subject(&open.world, &roots);
    let (name, outcome) = match roots.len() {
        1 => (subject.as_str(), "It becomes"),
        _ => ("Group", "They get a common parent, which becomes"),
    };
    let message = format!("{outcome} the first instance. Name the type:");
    ask_name(cx, format!("Make a type of {subject}"), message, "Make", name, type_maker(cx, open, roots));
})
.when(|cx| editable(cx).is_some());

pub(crate) const EXTEND: Action = Action::new("Extend with a new type…", icons::GIT_FORK, |cx| {
    let Some(base) = base(cx) else { return };
    let name = super::assets::subject(cx, &[base]);
    let message = format!("The new type follows {name}, except where you change it. Name it:");
    let make = move |name: &str| commands::extend_type(name, base);
    ask_name(cx, format!("Extend {name}"), message, "Extend", &format!("{name} variant"), make);
})
.when(|cx| base(cx).is_some());

pub(crate) const EDIT: Action =
    Action::new("Edit type", icons::PENCIL_SIMPLE_LINE, |cx| edit(cx, false)).when(|cx| active_instance(cx).is_some());

pub(crate) const EDIT_IN_PLACE: Action =
    Action::new("Edit type in place", icons::MAP_PIN, |cx| edit(cx, true)).when(|cx| active_instance(cx).is_some());

pub(crate) const CLOSE: Action = Action::new("Close the type", icons::ARROW_LEFT, |cx| cx.request(Edit::CloseType))
    .when(|cx| cx.open.as_ref().is_some_and(|open| cx.session.is_type(open.key)));

pub(crate) const APPLY: Action = Action::new("Apply overrides", icons::ARROW_LINE_UP, |cx| {
    apply(cx, &overrides_of_selection(cx), scopes(cx, OverrideScope::Entity));
})
.when(|cx| has_overrides(cx, OverrideScope::Entity));

pub(crate) const REVERT: Action = Action::new("Revert overrides", icons::ARROW_COUNTER_CLOCKWISE, |cx| {
    revert(cx, format!("Revert {}", overrides_of_selection(cx)), scopes(cx, OverrideScope::Entity));
})
.when(|cx| has_overrides(cx, OverrideScope::Entity));

pub(crate) const REMOVE_ORPHANS: Action = Action::new("Remove orphaned overrides", icons::BROOM, |cx| {
    revert(cx, "Remove orphaned overrides".to_owned(), scopes(cx, OverrideScope::Orphans));
})
.when(|cx| has_overrides(cx, OverrideScope::Orphans));

const UNPACK: Action = Action::new("Unpack", icons::LINK_BREAK, |cx| {
    if let Some(open) = editable(cx) {
        cx.request(commands::unpack(open.key, &open.world, selected_instances(cx).collect()));
    }
})
.when(|cx| selected_instances(cx).next().is_some());

/// Opens a type by itself, or in the place of one of its instances. A game has to stop for that.
pub(crate) fn open(cx: &Context<'_>, selection: Selection, place: Option<Key>) {
    let Some(type_key) = selection.world().filter(|_| cx.session.play.is_some()) else {
        return cx.request(Edit::OpenType(selection, place));
    };
    cx.request(Confirmation {
        title: format!("Stop the game to edit {}?", super::assets::subject(cx, &[type_key])),
        message: "To change all its instances while the game runs, set a field on one of them, right-click the \
                  field's label and choose Apply to the type."
            .to_owned(),
        button: "Stop and edit",
        then: ViewRequest::StopAndOpenType(selection, place).into(),
    });
}

/// `what` names the overrides, for the step.
pub(crate) fn apply(cx: &Context<'_>, what: &str, scopes: Vec<OverrideScope>) {
    let Some(open) = &cx.open else { return };
    let mut instances = scopes.iter().filter_map(|scope| Some(open.world.overrides(scope).first()?.instance));
    if !instances.any(|instance| offers_to_extend(cx, open, instance)) {
        cx.request(commands::apply_overrides(what, open.key, scopes));
    }
}

pub(crate) fn revert(cx: &Context<'_>, label: String, scopes: Vec<OverrideScope>) {
    cx.open.iter().for_each(|open| cx.request(commands::revert_overrides(label.clone(), open.key, scopes.clone())));
}

fn edit(cx: &Context<'_>, is_in_place: bool) {
    let Some((world, (instance, type_key))) = cx.open.as_ref().zip(active_instance(cx)) else { return };
    if !offers_to_extend(cx, world, instance) {
        let part = match cx.selection().active().and_then(|key| world.world.entity(key)).map(|it| &it.origin) {
            Some(Origin::Inherited { source, .. }) => Some(*source),
            _ => cx.assets().type_world(type_key).and_then(|source| source.root()),
        };
        open(cx, Selection::new(type_key, part), is_in_place.then_some(instance));
    }
}

/// Asks whether to, if this is an instance of a model, and tells whether it is.
fn offers_to_extend(cx: &Context<'_>, open: &OpenWorld, instance: Key) -> bool {
    let source = open.world.entity(instance).and_then(|entity| entity.instance_of());
    let Some(model) = source.filter(|source| cx.assets().kind(*source) == Some(AssetKind::Model)) else { return false };
    if open.live.is_some() {
        return false;
    }
    let (model, name) = (super::assets::subject(cx, &[model]), commands::subject(&open.world, &[instance]));
    let message = format!(
        "An imported model is read-only. A new type can extend it, follow its reimports and hold all the overrides of \
         '{name}', which becomes an instance of that type. Name it:"
    );
    ask_name(cx, format!("Extend {model}?"), message, "Extend", &model, type_maker(cx, open, vec![instance]));
    true
}

/// Several entities get their parent at their foot, so that an instance that is dropped on a floor stands on it.
fn type_maker(cx: &Context<'_>, open: &OpenWorld, roots: Vec<Key>) -> impl FnOnce(&str) -> Command<Key> + use<> {
    let bounds = cx.session.stage.scene.bounds_of(&cx.session.draw_ids(&roots));
    let (world, foot) = (open.key, bounds.map(|it| it.center().with_y(it.min.y)).filter(|foot| foot.is_finite()));
    let on_grid = |foot: glam::Vec3| {
        loam_scene::arrange::onto_grid_of(&open.world, &roots, foot.into(), cx.session.tools.grid_step())
    };
    let foot = foot.map(|foot| on_grid(foot).as_vec3().with_y(foot.y));
    move |name| commands::make_type(name, world, roots, foot)
}

fn ask_name(
    cx: &Context<'_>,
    title: String,
    message: String,
    button: &'static str,
    suggestion: &str,
    make: impl FnOnce(&str) -> Command<Key> + 'static,
) {
    let name = commands::free_type_name(cx.assets(), suggestion);
    cx.request(ViewRequest::NameAsset(Box::new(Naming { title, message, button, name, make: Box::new(make) })));
}

/// The open world, if entities are selected in it and no game stands in for it.
fn editable<'a>(cx: &'a Context<'_>) -> Option<&'a OpenWorld> {
    cx.open.as_ref().filter(|open| open.live.is_none() && has_entities(cx))
}

/// With its type. In a game an instance of a model does not count, since it cannot be given a type there.
fn active_instance(cx: &Context<'_>) -> Option<(Key, Key)> {
    let OpenWorld { world, live, .. } = cx.open.as_ref().filter(|_| has_entities(cx))?;
    let instance = world.instance_around(cx.selection().active()?)?;
    let source = world.entity(instance)?.instance_of()?;
    (live.is_none() || cx.session.is_type(source)).then_some((instance, source))
}

fn selected_instances(cx: &Context<'_>) -> impl Iterator<Item = Key> {
    let is_instance = |key: &Key| editable(cx).and_then(|open| open.world.entity(*key)?.instance_of()).is_some();
    cx.selection().entities().iter().copied().filter(is_instance)
}

fn base(cx: &Context<'_>) -> Option<Key> {
    match cx.session.selected_assets[..] {
        [only] => cx.assets().kind(only).is_some_and(|kind| AssetKind::Type.accepts(kind)).then_some(only),
        _ => active_instance(cx).map(|(_, type_key)| type_key),
    }
}

fn scopes(cx: &Context<'_>, scope: fn(Key) -> OverrideScope) -> Vec<OverrideScope> {
    cx.selection().entities().iter().copied().map(scope).collect()
}

fn has_overrides(cx: &Context<'_>, scope: fn(Key) -> OverrideScope) -> bool {
    /// A larger selection is taken to have some, so that asking costs a frame little.
    const MOST_ASKED: usize = 200;
    let (Some(open), entities) = (editable(cx), cx.selection().entities()) else { return false };
    entities.len() > MOST_ASKED || entities.iter().any(|key| !open.world.overrides(&scope(*key)).is_empty())
}

fn overrides_of_selection(cx: &Context<'_>) -> String {
    let subject = cx.open.as_ref().map(|open| commands::subject(&open.world, cx.selection().entities()));
    format!("the overrides of {}", subject.unwrap_or_default())
}
