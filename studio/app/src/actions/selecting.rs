//! Selecting by what entities are, and showing the selection alone.

use std::sync::Arc;

use egui::{Key, Modifiers, Ui};
use loam_scene::{ClassId, Entity, Library, World};
use loam_ui_assets::{PickerItem, SearchPicker, icon_button, icons};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Action;
use super::edit::has_entities;
use crate::looks::{Query, asset_icon, class_icon, counted};
use crate::session::{Context, Edit};

pub(crate) const ISOLATE: Action =
    Action::new("Isolate selection", icons::SCAN, |cx| cx.request(Edit::Isolate(!cx.session.is_isolating())))
        .key(Modifiers::NONE, Key::Slash)
        .of_viewport()
        .when(|cx| cx.session.is_isolating() || (has_entities(cx) && cx.session.play.is_none()))
        .on_when(|cx| cx.session.is_isolating());

/// Entities that are no instances count as alike when they have the same components.
pub(super) const SAME_TYPE: Action = Action::new("Select all of the same type", icons::SELECTION_PLUS, |cx| {
    let Some(open) = &cx.open else { return };
    let likeness = |entity: &Entity| match entity.instance_of() {
        Some(key) => (vec![Feature::Type(key)], false),
        None => (features(entity).collect(), entity.owning_instance().is_some()),
    };
    let selected = cx.selection().entities().iter().filter_map(|key| open.world.entity(*key));
    let wanted = FxHashSet::from_iter(selected.map(|entity| likeness(entity)));
    select_where(cx, |entity| wanted.contains(&likeness(entity)));
})
.key(Modifiers::SHIFT, Key::G)
.when(has_entities);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Feature {
    Type(loam_scene::Key),
    Component(ClassId),
}

/// With its name, and how many entities have it.
type Tally = (String, Feature, usize);

/// A button that lists the types and components in the open world, and selects all that have the one that is picked.
pub(crate) fn show_picker(ui: &mut Ui, cx: &Context<'_>, world: &World) {
    let (button, library) = (icon_button(ui, icons::FUNNEL, "Select by type or component", None), cx.assets());
    // The world is counted as the list opens, and not again for each letter.
    let kept = button.id.with("census");
    if button.clicked() {
        let census = take_census(cx, world);
        ui.data_mut(|data| data.insert_temp(kept, census));
    }
    let find = |typed: &str| {
        let (census, query) = (ui.data(|data| data.get_temp::<Arc<[Tally]>>(kept)), Query::new(typed));
        Vec::from_iter(census.unwrap_or_default().iter().filter(|(name, ..)| query.matches(name)).cloned())
    };
    let describe = |(name, feature, count): &Tally| PickerItem {
        icon: match feature {
            Feature::Type(key) => library.kind(*key).map_or(icons::QUESTION, asset_icon),
            Feature::Component(class) => class_icon(class),
        },
        text: name.clone(),
        detail: counted(*count, "entity", "entities"),
    };
    if let Some((_, wanted, _)) = SearchPicker::new(&button, "Find a type or component").show(find, describe) {
        select_where(cx, |entity| features(entity).any(|feature| feature == wanted));
    }
}

/// Types first, and then by name.
fn take_census(cx: &Context<'_>, world: &World) -> Arc<[Tally]> {
    let mut counts = FxHashMap::<Feature, usize>::default();
    let shown = world.entities().filter(|(key, _)| is_in_sight(cx, *key));
    shown.flat_map(|(_, entity)| features(entity)).for_each(|it| *counts.entry(it).or_default() += 1);
    let name = |feature: &Feature| match feature {
        Feature::Type(key) => cx.assets().path(*key),
        Feature::Component(class) => cx.assets().class_name(class).to_string(),
    };
    let mut found = Vec::from_iter(counts.into_iter().map(|(feature, count)| (name(&feature), feature, count)));
    found.sort_by_cached_key(|(name, feature, _)| (matches!(feature, Feature::Component(_)), name.to_lowercase()));
    found.into()
}

/// What an isolation leaves out must not be selected unseen.
pub(super) fn select_where(cx: &Context<'_>, is_wanted: impl Fn(&Entity) -> bool) {
    if let Some(open) = &cx.open {
        let (is_isolating, mut keys) = (cx.session.is_isolating(), Vec::with_capacity(open.world.len()));
        keys.extend(open.world.entities().filter(|(_, entity)| is_wanted(entity)).map(|(key, _)| key));
        keys.retain(|key| !is_isolating || is_in_sight(cx, *key));
        keys.shrink_to_fit();
        cx.select(keys);
    }
}

fn is_in_sight(cx: &Context<'_>, key: loam_scene::Key) -> bool {
    !(cx.session.is_isolating() && cx.session.stage.preview.conceals(key))
}

/// Each once.
fn features(entity: &Entity) -> impl Iterator<Item = Feature> {
    let firsts = entity.components.iter().filter(|it| entity.component_of(&it.class).is_some_and(|f| f.key == it.key));
    entity.instance_of().map(Feature::Type).into_iter().chain(firsts.map(|it| Feature::Component(it.class.clone())))
}
