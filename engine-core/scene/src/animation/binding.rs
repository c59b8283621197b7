use rustc_hash::{FxHashMap, FxHashSet};

use super::ClipData;
use crate::{Key, World};

impl ClipData {
    /// For each node, the entity at or beneath `root` that it moves.
    ///
    /// A node takes the child of its parent's entity that has its name. Failing that, it takes the first free entity of
    /// that name anywhere, ignoring letter case and a prefix such as `mixamorig:` or `Armature|`.
    pub fn bind(&self, world: &World, root: Key) -> Vec<Option<Key>> {
        let mut children: FxHashMap<(Option<Key>, &str), Vec<Key>> = FxHashMap::default();
        for key in world.walk(Some(root)) {
            let parent = world.entity(key).and_then(|entity| entity.parent);
            children.entry((parent, given_name(world, key))).or_default().push(key);
        }
        let mut bound: Vec<Option<Key>> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let parent = node.parent.map_or(Some(root), |parent| bound[parent]);
            let namesakes = parent.and_then(|_| children.get(&(parent, node.name.as_str())));
            bound.push(namesakes.and_then(|namesakes| namesakes.get(node.namesakes_before)).copied());
        }
        if bound.contains(&None) {
            self.bind_the_rest_by_name(world, root, &mut bound);
        }
        bound
    }

    fn bind_the_rest_by_name(&self, world: &World, root: Key, bound: &mut [Option<Key>]) {
        let taken: FxHashSet<Key> = bound.iter().flatten().copied().collect();
        let mut free: FxHashMap<String, std::collections::VecDeque<Key>> = FxHashMap::default();
        for key in world.walk(Some(root)).filter(|key| !taken.contains(key)) {
            free.entry(plain_name(given_name(world, key))).or_default().push_back(key);
        }
        for (node, entity) in self.nodes.iter().zip(bound).filter(|(_, entity)| entity.is_none()) {
            *entity = free.get_mut(&plain_name(&node.name)).and_then(|namesakes| namesakes.pop_front());
        }
    }
}

/// The name that a model gave it, so that renaming a joint in an instance does not stop it.
fn given_name(world: &World, key: Key) -> &str {
    let entity = world.entity(key);
    let base = entity.and_then(|entity| entity.owning_instance()).and_then(|_| world.base(key));
    base.or(entity).map_or("", |entity| entity.name())
}

fn plain_name(name: &str) -> String {
    name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase()
}
