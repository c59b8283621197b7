//! What items and rows refer to, and how the editor clears a reference when its target is deleted.

use std::fmt::Debug;

use loam_scene::graph::MessageGraph;
use loam_scene::{AssetKind, ClassId, Entity, Key, Origin, Record, Role, Value};

use super::values::Merger;
use crate::Item;

/// Something that can be deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Thing {
    Asset(Key),
    /// Its asset's key, and its own.
    Entity(Key, Key),
    /// All that this instance inherits, which goes when it is unpacked.
    Inside(Key, Key),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reference<'a> {
    pub(super) component: Option<Key>,
    pub(super) field: &'a str,
    pub(super) target: Thing,
}

/// What an item and a row have in common. `asset` is the one that it describes or lies in.
pub(super) trait Content: Clone + Debug + PartialEq {
    fn parent(&self, asset: Key) -> Option<Thing>;

    fn has_place_of(&self, other: &Self) -> bool;

    fn references(&self, asset: Key) -> Vec<Reference<'_>>;

    fn cleared(&self, asset: Key, is_gone: &dyn Fn(Thing) -> bool) -> Self;

    /// Whether it only says that something is not there.
    fn is_removal(&self) -> bool;

    /// Both sides have changed it, in different ways.
    fn merge(merger: Merger<'_>, base: Option<&Self>, sides: [Option<&Self>; 2]) -> Option<Self>;
}

impl Thing {
    pub(super) fn asset(self) -> Key {
        let (Self::Asset(asset) | Self::Entity(asset, _) | Self::Inside(asset, _)) = self;
        asset
    }

    pub(super) fn entity(self) -> Option<Key> {
        if let Self::Entity(_, key) | Self::Inside(_, key) = self { Some(key) } else { None }
    }

    fn in_value(asset: Key, leaf: &Value) -> Option<Self> {
        leaf.as_asset().map(Self::Asset).or(leaf.as_entity().map(|key| Self::Entity(asset, key)))
    }
}

impl Content for Entity {
    fn parent(&self, asset: Key) -> Option<Thing> {
        self.parent.filter(|_| self.owning_instance().is_none()).map(|parent| Thing::Entity(asset, parent))
    }

    fn has_place_of(&self, other: &Self) -> bool {
        self.parent == other.parent && self.order == other.order
    }

    fn references(&self, asset: Key) -> Vec<Reference<'_>> {
        let whole = |component, key| Reference { component, field: "", target: Thing::Asset(key) };
        let mut all = Vec::from_iter(self.instance_of().map(|key| whole(None, key)));
        for component in &self.components {
            if let ClassId::Script(script) = component.class {
                all.push(whole(Some(component.key), script));
            }
            gather(&mut all, asset, Some(component.key), &component.values);
        }
        all
    }

    fn cleared(&self, asset: Key, is_gone: &dyn Fn(Thing) -> bool) -> Self {
        let is_gone_asset = |key| is_gone(Thing::Asset(key));
        let mut row = if self.instance_of().is_some_and(is_gone_asset) { emptied(self) } else { self.clone() };
        row.edit_components(|all| {
            all.retain(|it| !matches!(it.class, ClassId::Script(script) if is_gone_asset(script)))
        });
        row.clear_references(&|leaf| Thing::in_value(asset, leaf).is_some_and(is_gone));
        row
    }

    fn is_removal(&self) -> bool {
        super::rows::is_removal(self)
    }

    fn merge(merger: Merger<'_>, base: Option<&Self>, sides: [Option<&Self>; 2]) -> Option<Self> {
        super::rows::merge_row(merger, base, sides)
    }
}

impl Content for Item {
    fn parent(&self, _: Key) -> Option<Thing> {
        self.parent.map(Thing::Asset)
    }

    fn has_place_of(&self, other: &Self) -> bool {
        self.parent == other.parent
    }

    fn references(&self, asset: Key) -> Vec<Reference<'_>> {
        let aliases = self.script.iter().flat_map(|script| &script.aliases);
        let mut all = Vec::from_iter(aliases.map(|(name, key)| Reference {
            component: None,
            field: name,
            target: Thing::Asset(*key),
        }));
        gather(&mut all, asset, None, &self.values);
        gather(&mut all, asset, None, &self.imported);
        all
    }

    fn cleared(&self, asset: Key, is_gone: &dyn Fn(Thing) -> bool) -> Self {
        let is_gone_value = |leaf: &Value| Thing::in_value(asset, leaf).is_some_and(is_gone);
        let cleared = |values: &Record| match self.kind {
            // Its slots must keep their places.
            AssetKind::Mesh => values
                .replace_leaves(&|leaf| is_gone_value(leaf).then_some(Value::Nil))
                .unwrap_or_else(|| values.clone()),
            AssetKind::Graph => MessageGraph::clear_references(values, &is_gone_value),
            _ => values.without_references(&is_gone_value),
        };
        let values = if is_part(self) { without_overrides(&self.values, &is_gone_value) } else { self.values.clone() };
        let mut item = Self { values: cleared(&values), imported: cleared(&self.imported), ..self.clone() };
        item.script.iter_mut().for_each(|script| script.aliases.retain(|(_, key)| !is_gone(Thing::Asset(*key))));
        item
    }

    fn is_removal(&self) -> bool {
        false
    }

    fn merge(merger: Merger<'_>, base: Option<&Self>, sides: [Option<&Self>; 2]) -> Option<Self> {
        super::items::merge_item(merger, base, sides)
    }
}

/// Whether a model's file gave it.
pub(super) fn is_part(item: &Item) -> bool {
    item.kind != AssetKind::Model && !item.imported.is_empty()
}

/// An instance as a plain entity, with the components that were added to it.
pub(super) fn emptied(instance: &Entity) -> Entity {
    let components = instance.components.iter().filter(|component| component.role == Role::Own).cloned().collect();
    Entity { origin: Origin::Own, components, ..instance.clone() }
}

fn gather<'a>(all: &mut Vec<Reference<'a>>, asset: Key, component: Option<Key>, values: &'a Record) {
    for (field, value) in values.iter() {
        value.for_each_leaf(&mut |leaf| {
            all.extend(Thing::in_value(asset, leaf).map(|target| Reference { component, field, target }));
        });
    }
}

/// A part's override that points at something gone is reset. A mesh's are a list of swaps of one material for another.
fn without_overrides(overrides: &Record, is_gone: &dyn Fn(&Value) -> bool) -> Record {
    let is_void = |swap: &Value| swap.as_record().and_then(|swap| swap.get("now")).is_some_and(is_gone);
    let kept = |value: &Value| match value.as_list() {
        Some(swaps) if swaps.iter().any(is_void) => {
            (!swaps.iter().all(is_void)).then(|| swaps.iter().filter(|swap| !is_void(swap)).cloned().collect())
        }
        _ => (!is_gone(value)).then(|| value.clone()),
    };
    overrides.iter().filter_map(|(name, value)| Some((name.clone(), kept(value)?))).collect()
}
