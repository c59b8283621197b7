//! Finding the entities that have a component. Most of a large world is bare meshes, which are not listed.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::World;
use crate::{ClassId, Entity, Key, KeySet, builtin};

#[derive(Clone, Debug, Default)]
pub(super) struct Holders(FxHashMap<ClassId, KeySet>);

impl World {
    /// The entities with a component of a wanted class, once each and in no order. A `Mesh` does not count.
    pub fn having(&self, is_wanted: impl Fn(&ClassId) -> bool + Copy) -> impl Iterator<Item = (Key, &Arc<Entity>)> {
        self.holders.0.iter().filter(move |(class, _)| is_wanted(class)).flat_map(move |(class, keys)| {
            let entities = keys.iter().filter_map(move |key| Some((*key, self.entity(*key)?)));
            entities.filter(move |(_, entity)| listed_classes(entity).find(|it| is_wanted(it)) == Some(class))
        })
    }
}

impl Holders {
    pub(super) fn follow(&mut self, key: Key, old: Option<&Entity>, new: Option<&Entity>) {
        let [old, new] = [old, new].map(|entity| move || entity.into_iter().flat_map(listed_classes));
        if old().eq(new()) {
            return;
        }
        for class in old() {
            if self.0.get_mut(class).is_some_and(|keys| keys.remove(&key) && keys.is_empty()) {
                self.0.remove(class);
            }
        }
        for class in new() {
            self.0.entry(class.clone()).or_default().insert(key);
        }
    }
}

fn listed_classes(entity: &Entity) -> impl Iterator<Item = &ClassId> {
    entity.components.iter().map(|component| &component.class).filter(|class| **class != builtin::MESH.id)
}
