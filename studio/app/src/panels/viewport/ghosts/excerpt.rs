//! Part of a world as another version has it. It costs the rows that differ and the part, not the whole world.

use std::sync::Arc;

use loam_scene::{Entity, Key, Library, World};
use rustc_hash::{FxHashMap, FxHashSet};

/// A world with other rows laid over it.
pub(super) struct Overlaid<'a> {
    world: &'a World,
    rows: FxHashMap<Key, Option<&'a Arc<Entity>>>,
    /// Those rows, by their holder.
    held: FxHashMap<Key, Vec<Key>>,
}

impl<'a> Overlaid<'a> {
    /// `None` takes a row away.
    pub(super) fn new(world: &'a World, rows: impl Iterator<Item = (Key, Option<&'a Arc<Entity>>)>) -> Self {
        let (rows, mut held) = (FxHashMap::from_iter(rows), FxHashMap::<Key, Vec<Key>>::default());
        for (key, holder) in rows.iter().filter_map(|(key, row)| Some((*key, holder_of((*row)?)?))) {
            held.entry(holder).or_default().push(key);
        }
        Self { world, rows, held }
    }

    /// A world of these entities and their ancestors, where they stand as they do in the whole.
    pub(super) fn excerpt(&self, keys: &[Key], library: &dyn Library) -> World {
        let mut taken = FxHashSet::default();
        for key in keys {
            let mut next = Some(*key);
            while let Some(key) = next.filter(|key| taken.insert(*key)) {
                next = self.holder(key);
            }
        }
        let overrides = Vec::from_iter(taken.iter().flat_map(|key| self.overrides(*key)));
        taken.extend(overrides);
        let mut rows = Vec::from_iter(taken.into_iter().filter_map(|key| Some((key, self.with_data(key)?))));
        rows.sort_by(|(_, a), (_, b)| (a.parent, &a.order).cmp(&(b.parent, &b.order)));
        World::from_rows(rows, library)
    }

    /// These entities and then what lies beneath them, the upper levels first, up to `most` in all.
    pub(super) fn with_contents(&self, roots: &[Key], most: usize) -> Vec<Key> {
        let (mut found, mut seen, mut next) = (roots.to_vec(), FxHashSet::from_iter(roots.iter().copied()), 0);
        while let Some(&key) = found.get(next).filter(|_| found.len() < most) {
            let now = self.world.children(Some(key)).iter().filter(|child| !self.rows.contains_key(child));
            let parts = self.world.children(Some(key)).iter().filter(|child| self.is_inherited(**child));
            let inside = now.chain(parts).chain(self.held.get(&key).into_iter().flatten());
            let room = most - found.len();
            found.extend(inside.filter(|child| seen.insert(**child)).take(room));
            next += 1;
        }
        found
    }

    fn row(&self, key: Key) -> Option<&'a Arc<Entity>> {
        self.rows.get(&key).copied().unwrap_or_else(|| self.world.row(key))
    }

    fn is_inherited(&self, key: Key) -> bool {
        self.world.entity(key).is_some_and(|entity| entity.owning_instance().is_some())
    }

    fn holder(&self, key: Key) -> Option<Key> {
        self.row(key).map_or_else(|| self.world.entity(key)?.owning_instance(), |row| holder_of(row))
    }

    fn overrides(&self, instance: Key) -> impl Iterator<Item = Key> {
        let is_instance = self.row(instance).is_some_and(|row| row.instance_of().is_some());
        let held = self.held.get(&instance).filter(|_| is_instance).into_iter().flatten().copied();
        let is_override = |key: &Key| self.row(*key).is_some_and(|row| row.owning_instance().is_some());
        self.world.override_rows(instance).chain(held.filter(is_override))
    }

    /// A tracked row has only the hashes of its bulk data, so a terrain borrows the tiles that it has now, or is flat.
    fn with_data(&self, key: Key) -> Option<Arc<Entity>> {
        let row = self.row(key)?;
        if !row.has_bulk() {
            return Some(row.clone());
        }
        Some(Arc::new(row.with_pieces(&self.world.row(key).map(|now| now.pieces()).unwrap_or_default())))
    }
}

/// What a row cannot stand without: its instance, or else its parent.
fn holder_of(row: &Entity) -> Option<Key> {
    row.owning_instance().or(row.parent)
}
