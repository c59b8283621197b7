//! The parts of a world that come and go as one, and which of them are near a place.
//!
//! A root starts a *unit*, as do the children of a folder, and any entity with a scope or an owner of its own. A folder
//! is a bare entity that starts a unit. So an instance or a machine stays whole, while a level in one folder does not
//! come all at once. A client that has a unit has the units above it too.

use glam::{IVec2, Vec3, Vec3Swizzles};
use loam_scene::builtin::NetworkScope;
use loam_scene::{Bounds, Key, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::{Entries, News, Slot};
use super::extent::is_everywhere;

#[derive(Default)]
pub(super) struct Units {
    /// By the slot of the entity that starts it.
    all: Vec<Option<Unit>>,
    /// For each entity, the slot that starts its unit.
    heads: Vec<Slot>,
    /// By the column that holds their centre. Those that are too wide for one, or seen from afar, are under `None`.
    columns: FxHashMap<Option<IVec2>, Vec<Slot>>,
    /// The units that the last update made or changed.
    pub fresh: Vec<Slot>,
}

pub(super) struct Unit {
    /// Parents first.
    pub members: Vec<Slot>,
    pub above: Option<Slot>,
    pub bounds: Bounds,
    access: Access,
    beneath: Vec<Slot>,
    /// In the space of its head. Movement within it only ever widens this.
    extent: Bounds,
    is_everywhere: bool,
    /// `None` until it is in `columns`.
    column: Option<Option<IVec2>>,
}

#[derive(Clone, Copy)]
struct Access {
    scope: NetworkScope,
    owner: Option<Key>,
    is_folder: bool,
}

/// Metres along each side of a column.
const COLUMN: f32 = 32.0;

impl Units {
    pub(super) fn get(&self, head: Slot) -> Option<&Unit> {
        self.all.get(head)?.as_ref()
    }

    pub(super) fn head_of(&self, slot: Slot) -> Slot {
        self.heads[slot]
    }

    /// The heads of all units that may be within `reach` of a point, or be seen from anywhere.
    pub(super) fn around(&self, point: Vec3, reach: f32) -> Vec<Slot> {
        let [low, high] = [-1.0, 1.0].map(|side| column_at(point + side * (reach + COLUMN / 2.0)));
        if (high.as_vec2() - low.as_vec2() + 1.0).element_product() > self.columns.len() as f32 {
            return self.columns.values().flatten().copied().collect();
        }
        let columns = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| Some(IVec2::new(x, y))));
        columns.chain([None]).filter_map(|column| self.columns.get(&column)).flatten().copied().collect()
    }

    pub(super) fn update(&mut self, world: &World, entries: &Entries, news: &News, moved: &[Slot]) {
        self.all.resize_with(entries.all.len(), || None);
        self.heads.resize(entries.all.len(), 0);
        let mut stale = Vec::from_iter(news.reshaped.iter().map(|slot| self.heads[*slot]));
        for &slot in news.gone.iter().map(|(slot, _)| slot).chain(&news.regrouped) {
            stale.extend([Some(self.heads[slot]), self.get(slot).and_then(|unit| unit.above)].into_iter().flatten());
        }
        news.gone.iter().for_each(|(slot, _)| self.dissolve(*slot));
        let unplaced = news.added.iter().chain(&news.regrouped).filter_map(|slot| Some(entries.get(*slot)?.key));
        for top in world.topmost(&Vec::from_iter(unplaced)) {
            stale.extend(world.parent(top).and_then(|parent| entries.slots.get(&parent)).map(|it| self.heads[*it]));
            stale.extend(world.subtree(top).filter_map(|key| self.assign(entries, key)));
        }
        let mut seen = FxHashSet::default();
        stale.retain(|head| self.get(*head).is_some() && seen.insert(*head));
        stale.iter().for_each(|head| self.survey(world, entries, *head));
        self.fresh = stale;

        let mut displaced = Vec::new();
        for &slot in moved {
            let head = self.heads[slot];
            if head != slot {
                self.widen(world, entries, slot);
            }
            displaced.push(head);
        }
        while let Some(head) = displaced.pop() {
            self.place(world, entries, head);
            displaced.extend(self.get(head).iter().flat_map(|unit| &unit.beneath));
        }
    }

    /// Puts an entity in the unit of its parent, or has it start one. Gives its slot if it does.
    fn assign(&mut self, entries: &Entries, key: Key) -> Option<Slot> {
        let slot = *entries.slots.get(&key)?;
        let standing = entries.get(slot)?.standing;
        self.dissolve(slot);
        let above = standing.parent.and_then(|parent| entries.slots.get(&parent)).map(|parent| self.heads[*parent]);
        let open = Access { scope: NetworkScope::Near, owner: None, is_folder: true };
        let inherited = above.and_then(|head| self.get(head)).map_or(open, |unit| unit.access);
        if !inherited.is_folder && standing.scope.is_none() && standing.owner.is_none() {
            self.heads[slot] = above?;
            return None;
        }
        // What is kept from some clients cannot be shown to them by anything beneath it.
        let (scope, owner) = match (inherited.scope, standing.scope) {
            (NetworkScope::Server, _) | (_, Some(NetworkScope::Server)) => (NetworkScope::Server, None),
            (NetworkScope::Owner, _) => (NetworkScope::Owner, inherited.owner),
            (above, own) => (own.unwrap_or(above), standing.owner.or(inherited.owner)),
        };
        let access = Access { scope, owner, is_folder: standing.is_bare && standing.owner.is_none() };
        let ((members, beneath, is_everywhere, column), bounds) = (Default::default(), Bounds::point(Vec3::ZERO));
        self.all[slot] = Some(Unit { members, above, bounds, access, beneath, extent: bounds, is_everywhere, column });
        self.heads[slot] = slot;
        Some(slot)
    }

    fn dissolve(&mut self, head: Slot) {
        if let Some(column) = self.all[head].take().and_then(|unit| unit.column) {
            self.unfile(head, column);
        }
    }

    /// Finds a unit's members and extent anew.
    pub(super) fn survey(&mut self, world: &World, entries: &Entries, head: Slot) {
        let Some((unit, top)) = self.all[head].as_mut().zip(entries.get(head)) else { return };
        (unit.members, unit.beneath, unit.extent) = (vec![head], Vec::new(), top.extent);
        // Where a folder stands says nothing of where the client's own entities in it are.
        let holds_gifts = unit.access.is_folder && !top.gifts.is_empty();
        unit.is_everywhere = unit.access.owner.is_none() && (holds_gifts || is_everywhere(&top.shown));
        let mut unvisited = vec![(top.key, glam::Affine3A::IDENTITY)];
        while let Some((parent, above)) = unvisited.pop() {
            for key in world.children(Some(parent)) {
                let Some(&slot) = entries.slots.get(key) else { continue };
                if self.heads[slot] != head {
                    unit.beneath.push(slot);
                } else if let Some((entry, entity)) = entries.get(slot).zip(world.entity(*key)) {
                    let matrix = above * entity.local().matrix();
                    unit.members.push(slot);
                    unit.extent = unit.extent.union(entry.extent.transformed(&matrix));
                    unvisited.push((*key, matrix));
                }
            }
        }
        self.place(world, entries, head);
    }

    fn widen(&mut self, world: &World, entries: &Entries, member: Slot) {
        let head = self.heads[member];
        let (Some(unit), Some(entry), Some(top)) = (&mut self.all[head], entries.get(member), entries.get(head)) else {
            return;
        };
        let between = world.lineage(entry.key).take_while(|key| *key != top.key).filter_map(|key| world.entity(key));
        let matrix = between.fold(glam::Affine3A::IDENTITY, |matrix, entity| entity.local().matrix() * matrix);
        unit.extent = unit.extent.union(entry.extent.transformed(&matrix));
    }

    fn place(&mut self, world: &World, entries: &Entries, head: Slot) {
        let Some((unit, top)) = self.all[head].as_mut().zip(entries.get(head)) else { return };
        unit.bounds = unit.extent.transformed(&world.world_matrix(Some(top.key)).as_affine3a());
        let is_local = unit.access.scope == NetworkScope::Near && !unit.is_everywhere;
        let is_narrow = unit.bounds.size().xz().max_element() <= COLUMN;
        let column = (is_local && is_narrow).then(|| column_at(unit.bounds.center()));
        if unit.access.scope != NetworkScope::Server && unit.column != Some(column) {
            unit.column.replace(column).into_iter().for_each(|old| self.unfile(head, old));
            self.columns.entry(column).or_default().push(head);
        }
    }

    fn unfile(&mut self, head: Slot, column: Option<IVec2>) {
        let Some(heads) = self.columns.get_mut(&column) else { return };
        heads.iter().rposition(|other| *other == head).map(|index| heads.swap_remove(index));
        if heads.is_empty() {
            self.columns.remove(&column);
        }
    }
}

impl Unit {
    /// How far it counts as from a client's avatar, or `None` if that client may not have it.
    pub(super) fn distance(&self, avatar: Key, point: Vec3) -> Option<f32> {
        match self.access.scope {
            NetworkScope::Near if !self.is_everywhere => Some(self.metres_from(point)),
            NetworkScope::Near | NetworkScope::Always => Some(0.0),
            NetworkScope::Owner => (self.access.owner == Some(avatar)).then_some(0.0),
            NetworkScope::Server | NetworkScope::Client => None,
        }
    }

    pub(super) fn metres_from(&self, point: Vec3) -> f32 {
        point.max(self.bounds.min).min(self.bounds.max).distance(point)
    }
}

fn column_at(point: Vec3) -> IVec2 {
    (point.xz() / COLUMN).floor().as_ivec2()
}
