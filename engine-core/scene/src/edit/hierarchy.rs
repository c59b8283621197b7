use std::sync::Arc;

use glam::{DAffine3, Vec3};
use rustc_hash::FxHashSet;

use super::{Result, WorldEditor};
use crate::{AssetKind, EditError, Entity, Key, Origin, OverrideState, SortKey, Transform};

/// Where in the tree something goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// As the last child of this entity, or the last root.
    LastIn(Option<Key>),
    Before(Key),
    After(Key),
}

impl WorldEditor<'_> {
    pub fn create_entity(&mut self, name: &str, place: Place) -> Result<Key> {
        self.insert(Entity::named(name), place)
    }

    /// Makes an instance of a type or model, named after it.
    pub fn spawn(&mut self, type_key: Key, place: Place) -> Result<Key> {
        let info = self.library.info(type_key).ok_or_else(|| EditError("The asset was deleted".to_owned()))?;
        if !AssetKind::Type.accepts(info.kind) {
            let path = self.library.path(type_key);
            return Err(EditError(format!("'{path}' is a {}; only a type or a model can be placed", info.kind)));
        }
        self.insert(Entity { origin: Origin::Instance(type_key), ..Entity::named(info.instance_name()) }, place)
    }

    /// Deletes the entity and everything beneath it. The references to them are cleared.
    pub fn destroy(&mut self, key: Key) -> Result<()> {
        let entity = self.entity(key)?.clone();
        let doomed: Vec<Key> = self.world.subtree(key).collect();
        for &key in doomed.iter().rev() {
            let overrides: Vec<Key> = self.world.override_rows(key).collect();
            self.put(key, None);
            overrides.into_iter().for_each(|key| self.put(key, None));
        }
        if let Origin::Inherited { instance, source, .. } = entity.origin
            && !entity.is_orphaned()
        {
            let origin = Origin::Inherited { instance, source, state: OverrideState::Removed };
            self.put(key, Some(Arc::new(Entity { origin, ..Entity::default() })));
        }
        for target in doomed {
            self.edit_referrers(target, |row| row.clear_references(&|leaf| leaf.as_entity() == Some(target)));
        }
        Ok(())
    }

    /// As [`WorldEditor::destroy`], for each of these that is not beneath another.
    pub fn destroy_all(&mut self, keys: &[Key]) -> Result<()> {
        let topmost = self.world.topmost(keys);
        self.in_bulk(|editor| topmost.iter().rev().try_for_each(|key| editor.destroy(*key)))
    }

    /// Moves entities to `place`, in tree order, keeping their poses in the world.
    pub fn reparent(&mut self, keys: &[Key], place: Place) -> Result<()> {
        let mut keys = self.world.topmost(keys);
        self.world.sort_in_tree_order(&mut keys);
        let parent = self.parent_at(place)?;
        self.world.check_reparent(&keys, parent)?;
        let orders = self.open_place(place, keys.len(), &keys.iter().copied().collect())?;
        let to_parent = self.world.world_matrix(parent).inverse();
        let poses = Vec::from_iter(keys.iter().copied().map(Some).map(self.world.world_matrices()));
        self.in_bulk(|editor| {
            for ((key, order), pose) in keys.into_iter().zip(orders).zip(poses) {
                let old_parent = editor.entity(key)?.parent;
                editor.edit_row(key, |row| {
                    (row.parent, row.order) = (parent, order);
                    Ok(())
                })?;
                if old_parent != parent {
                    editor.set_local_matrix(key, to_parent * pose)?;
                }
            }
            Ok(())
        })
    }

    /// Puts entities under a new parent at their centre, which takes the first one's place in the tree.
    pub fn group(&mut self, keys: &[Key], name: &str) -> Result<Key> {
        self.group_at(keys, name, None)
    }

    /// As [`WorldEditor::group`], with the parent at `pivot` if there is one.
    pub fn group_at(&mut self, keys: &[Key], name: &str, pivot: Option<Vec3>) -> Result<Key> {
        let mut keys = self.world.topmost(keys);
        self.world.sort_in_tree_order(&mut keys);
        let first = *keys.first().ok_or_else(|| EditError("There is nothing to group".to_owned()))?;
        let center = self.world.center(&keys);
        self.atomically(|editor| {
            let group = editor.create_entity(name, Place::Before(first))?;
            editor.set_world_position(group, pivot.unwrap_or(center.as_vec3()))?;
            editor.reparent(&keys, Place::LastIn(Some(group)))?;
            Ok(group)
        })
    }

    /// Gives an entity the transform that is nearest to a matrix, and warns if that loses a shear.
    pub fn set_local_matrix(&mut self, key: Key, matrix: DAffine3) -> Result<()> {
        let entity = self.entity(key)?.clone();
        let (transform, sheared): (Transform, bool) =
            if matrix.is_finite() { entity.local().refitted(matrix) } else { (entity.local(), true) };
        if sheared {
            self.log.warnings.push(format!(
                "'{}' changed shape: a transform cannot hold the shear that its parent's uneven scale gives it",
                entity.name()
            ));
        }
        self.set_transform(key, transform)
    }

    pub(super) fn parent_at(&self, place: Place) -> Result<Option<Key>> {
        match self.within_top(place) {
            Place::LastIn(None) => Ok(None),
            Place::LastIn(Some(parent)) => self.entity(parent).map(|_| Some(parent)),
            Place::Before(sibling) | Place::After(sibling) => Ok(self.entity(sibling)?.parent),
        }
    }

    fn within_top(&self, place: Place) -> Place {
        match place {
            Place::LastIn(None) => Place::LastIn(self.top),
            Place::Before(sibling) | Place::After(sibling) if self.top == Some(sibling) => Place::LastIn(self.top),
            _ => place,
        }
    }

    /// Sort keys for `count` entities at `place`, as if those that are `moving` had left already.
    pub(super) fn open_place(&mut self, place: Place, count: usize, moving: &FxHashSet<Key>) -> Result<Vec<SortKey>> {
        let parent = self.parent_at(place)?;
        parent.map_or(Ok(()), |parent| self.extend(parent))?;
        let siblings = self.world.children(parent);
        let index_of = |sibling| self.world.sibling_index(sibling).unwrap_or_default();
        let (before, after) = siblings.split_at(match self.within_top(place) {
            Place::LastIn(_) => siblings.len(),
            Place::Before(sibling) => index_of(sibling),
            Place::After(sibling) => index_of(sibling) + 1,
        });
        let order = |key: &Key| self.world.entity(*key).filter(|_| !moving.contains(key)).map(|entity| &entity.order);
        let low = before.iter().rev().find_map(order);
        let high = after.iter().filter_map(order).find(|high| Some(*high) != low);
        Ok(SortKey::spread(low, high, count))
    }

    fn insert(&mut self, entity: Entity, place: Place) -> Result<Key> {
        let parent = self.parent_at(place)?;
        let order = self.open_place(place, 1, &FxHashSet::default())?.pop().unwrap_or_default();
        let key = Key::generate();
        self.put(key, Some(Arc::new(Entity { parent, order, ..entity })));
        Ok(key)
    }
}

impl crate::World {
    /// The `position` that puts an entity at a place in the world.
    pub fn position_in_parent(&self, key: Key, place: Vec3) -> Result<Vec3> {
        let to_parent = self.world_matrix(self.parent(key)).inverse();
        if !to_parent.is_finite() {
            return Err(EditError("The entity cannot be placed, because its parent has a scale of zero".to_owned()));
        }
        Ok(to_parent.transform_point3(place.as_dvec3()).as_vec3())
    }

    /// Why these entities cannot move under `parent`, if they cannot.
    pub fn check_reparent(&self, keys: &[Key], parent: Option<Key>) -> Result<()> {
        let lineage: FxHashSet<Key> = parent.into_iter().flat_map(|parent| self.lineage(parent)).collect();
        for (key, entity) in keys.iter().filter_map(|key| Some((key, self.entity(*key)?))) {
            let name = entity.name();
            if lineage.contains(key) {
                return Err(EditError(format!("'{name}' cannot go inside itself or one of its own children")));
            }
            if let Some(instance) = entity.owning_instance().and_then(|instance| self.entity(instance)) {
                let owner = instance.name();
                return Err(EditError(format!(
                    "'{name}' is part of the instance '{owner}', so its type decides its place. Duplicate it to get a free copy"
                )));
            }
        }
        Ok(())
    }
}
