//! What one side deleted, in groups that stay or go together.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use loam_scene::{AssetKind, Entity, Key, Origin};
use rustc_hash::FxHashMap;

use super::Side;
use super::inheritance::{DEEPEST_TYPE, Inheritance};
use super::references::{Content, Thing};
use super::rows::is_removal;
use super::table::{Cell, Table};

/// A group is a deleted subtree of entities or assets, with what the other side added to it, and is known by its top.
pub(super) struct Losses<'a> {
    table: &'a Table<'a>,
    side: Side,
    /// `None` for what is gone on both sides. The rows of an asset, and what an instance inherits, are not listed.
    groups: FxHashMap<Thing, Option<Thing>>,
    pub(super) kept: BTreeSet<Thing>,
    /// As the other side has it.
    inheritance: Inheritance<'a>,
    has_losses_in_types: bool,
    lost_sources: OnceCell<Rc<[Key]>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    Untouched,
    /// This side deleted it, and that is taken back.
    Kept,
    Gone,
}

impl<'a> Losses<'a> {
    pub(super) fn find(table: &'a Table<'a>, side: Side) -> Self {
        let (groups, kept, lost_sources) = Default::default();
        let inheritance = Inheritance::new(table, side.other());
        let mut losses = Self { table, side, groups, kept, inheritance, has_losses_in_types: false, lost_sources };
        for (key, cell) in table.items.iter().filter(|(_, cell)| cell.is_deleted(side)) {
            losses.list(Thing::Asset(*key), cell.is_deleted(side.other()));
        }
        for &asset in table.rows.keys() {
            if !losses.groups.contains_key(&Thing::Asset(asset)) {
                table.cells(asset).for_each(|(key, cell)| losses.list_row(asset, key, cell));
            }
        }
        if !losses.is_empty() {
            let holders = losses.groups.iter().filter(|(_, group)| group.is_some()).map(|(thing, _)| *thing);
            losses.additions(holders.collect()).into_iter().for_each(|thing| losses.list(thing, false));
            losses.join_subtrees();
        }
        let assets = BTreeSet::from_iter(losses.groups.keys().map(|thing| thing.asset()));
        losses.has_losses_in_types = assets.into_iter().any(|asset| losses.is_type(asset));
        losses
    }

    pub(super) fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// The groups that take this with them if they go, nearest first.
    pub(super) fn causes(&self, thing: Thing) -> Vec<Option<Thing>> {
        let mut causes = Vec::new();
        let mut next = Some(thing).filter(|_| !self.is_empty());
        for depth in 0..=DEEPEST_TYPE {
            let Some(thing) = next else { break };
            let asset = thing.asset();
            // What both sides deleted from a type leaves the same orphans on both.
            let mut note = |thing| causes.extend(self.groups.get(&thing).filter(|group| depth == 0 || group.is_some()));
            note(Thing::Asset(asset));
            let (instance, source) = match thing {
                Thing::Asset(_) => break,
                Thing::Inside(_, instance) => (instance, None),
                Thing::Entity(_, key) => {
                    note(thing);
                    let Some((instance, source)) = self.inheritance.home(asset, key, || self.lost_sources()) else {
                        break;
                    };
                    (instance, Some(source))
                }
            };
            note(Thing::Entity(asset, instance));
            note(Thing::Inside(asset, instance));
            let type_key = self.has_losses_in_types.then(|| self.inheritance.type_of(asset, instance)).flatten();
            next = type_key
                .filter(|key| self.is_type(*key))
                .map(|key| source.map_or(Thing::Asset(key), |source| Thing::Entity(key, source)));
        }
        causes
    }

    pub(super) fn fate(&self, thing: Thing) -> Fate {
        match &self.causes(thing)[..] {
            [] => Fate::Untouched,
            causes if causes.iter().all(|group| group.is_some_and(|group| self.kept.contains(&group))) => Fate::Kept,
            _ => Fate::Gone,
        }
    }

    /// Adds what an instance inherits on the other side, as a group that is never kept.
    pub(super) fn give_up(&mut self, asset: Key, instance: Key) {
        self.list(Thing::Inside(asset, instance), false);
        self.has_losses_in_types |= self.is_type(asset);
        self.lost_sources = OnceCell::new();
    }

    /// Adds all that the other side put beneath these instances.
    pub(super) fn give_up_additions(&mut self, instances: &[Thing]) {
        self.additions(instances.to_vec()).into_iter().for_each(|thing| self.list(thing, false));
        for instance in instances {
            instance.entity().into_iter().for_each(|key| self.give_up(instance.asset(), key));
        }
    }

    fn list(&mut self, thing: Thing, is_gone_on_both: bool) {
        self.groups.insert(thing, (!is_gone_on_both).then_some(thing));
    }

    fn list_row(&mut self, asset: Key, key: Key, cell: &Cell<Entity>) {
        let (own, other) = (cell.sides[self.side].as_deref(), cell.sides[self.side.other()].as_deref());
        let old_type = cell.base.as_ref().and_then(|row| row.instance_of());
        // An instance that was emptied since its type was deleted goes by the type.
        let is_replaced = |old: Key, new: &Entity| {
            new.instance_of().map_or_else(|| self.table.item(self.side, old).is_some(), |new| new != old)
        };
        match (cell.base.as_deref(), own) {
            (Some(old), None) if old.owning_instance().is_none() => {
                self.list(Thing::Entity(asset, key), other.is_none())
            }
            (old, Some(new)) if is_removal(new) && !old.is_some_and(is_removal) => {
                let Origin::Inherited { instance, source, .. } = new.origin else { return };
                let top = Thing::Entity(asset, key);
                let group = (!other.is_some_and(is_removal)).then_some(top);
                let subtree = self.inheritance.subtree(asset, (instance, source));
                self.groups.extend(subtree.into_iter().map(|key| (Thing::Entity(asset, key), group)));
            }
            (_, Some(new)) if old_type.is_some_and(|old| is_replaced(old, new)) => {
                let other_type = other.and_then(Entity::instance_of);
                // A new type on the other side too is a dispute about the row.
                if other_type.is_none() || other_type == old_type {
                    self.list(Thing::Inside(asset, key), other_type.is_none());
                }
            }
            _ => {}
        }
    }

    /// What the other side made within these, which shares their fate.
    fn additions(&self, mut unseen: Vec<Thing>) -> Vec<Thing> {
        let (table, other) = (self.table, self.side.other());
        let items =
            table.items.iter().filter_map(|(key, cell)| Some((Thing::Asset(*key), cell.added(other)?.parent(*key)?)));
        let rows = table.rows.keys().flat_map(|&asset| {
            table
                .cells(asset)
                .filter_map(move |(key, cell)| Some((Thing::Entity(asset, key), cell.added(other)?.parent(asset)?)))
        });
        let mut additions = FxHashMap::<Thing, Vec<Thing>>::default();
        items.chain(rows).for_each(|(thing, parent)| additions.entry(self.holder(parent)).or_default().push(thing));
        let mut found = Vec::new();
        while let Some(holder) = unseen.pop() {
            let added = additions.remove(&holder).unwrap_or_default();
            unseen.extend(&added);
            found.extend(added);
        }
        found
    }

    /// Links each thing to the group of its parent.
    fn join_subtrees(&mut self) {
        let mut things =
            Vec::from_iter(self.groups.iter().filter(|(_, group)| group.is_some()).map(|(thing, _)| *thing));
        things.sort_unstable();
        for &thing in &things {
            let holder = self.parent(thing).map(|parent| self.holder(parent));
            if let Some(top) = holder.and_then(|holder| self.top(holder)) {
                self.groups.insert(thing, Some(top));
            }
        }
        for thing in things {
            self.top(thing);
        }
    }

    /// Follows the links between groups, and shortens them.
    fn top(&mut self, thing: Thing) -> Option<Thing> {
        let (mut path, mut top) = (Vec::new(), thing);
        while let Some(next) = Some((*self.groups.get(&top)?)?).filter(|next| *next != top) {
            path.push(std::mem::replace(&mut top, next));
        }
        self.groups.extend(path.into_iter().map(|thing| (thing, Some(top))));
        Some(top)
    }

    /// In the base, unless it is new.
    fn parent(&self, thing: Thing) -> Option<Thing> {
        match thing {
            Thing::Asset(key) => self.table.items.get(&key)?.any()?.parent(key),
            Thing::Entity(asset, key) => self.table.cell(asset, key)?.any()?.parent(asset),
            Thing::Inside(..) => None,
        }
    }

    /// An inherited parent that was not itself removed stands for its instance.
    fn holder(&self, parent: Thing) -> Thing {
        let Thing::Entity(asset, key) = parent else { return parent };
        let instance = self.table.cell(asset, key).and_then(|cell| cell.any()?.owning_instance());
        instance
            .filter(|_| !self.groups.contains_key(&parent))
            .map_or(parent, |instance| Thing::Entity(asset, instance))
    }

    /// The entities that any type has lost, itself or through another.
    fn lost_sources(&self) -> Rc<[Key]> {
        let find = || {
            let types = self.table.base.of_kind(AssetKind::Type).into_iter().chain(self.table.rows.keys().copied());
            let mut lost = BTreeSet::new();
            for key in BTreeSet::from_iter(types) {
                let outline = self.inheritance.outline(key, 0);
                lost.extend(
                    outline.parents.keys().filter(|source| !self.causes(Thing::Entity(key, **source)).is_empty()),
                );
            }
            lost.into_iter().collect()
        };
        if self.has_losses_in_types { self.lost_sources.get_or_init(find).clone() } else { Rc::default() }
    }

    fn is_type(&self, asset: Key) -> bool {
        self.table.kind(asset).is_some_and(|kind| AssetKind::Type.accepts(kind))
    }
}
