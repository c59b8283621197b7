use rustc_hash::{FxHashMap, FxHashSet};

use super::ClipData;
use crate::{Entity, Key, World};

impl ClipData {
    /// For each node, the entity beneath `root` that it moves.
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

/// The entity as its model gave it, so that renaming or moving a joint in an instance does not disturb a clip.
pub(super) fn as_given(world: &World, key: Key) -> Option<&Entity> {
    let entity = world.entity(key)?;
    Some(entity.owning_instance().and_then(|_| world.base(key)).unwrap_or(entity))
}

fn given_name(world: &World, key: Key) -> &str {
    as_given(world, key).map_or("", Entity::name)
}

impl World {
    /// The joint of this name beneath `root`, found as a clip would find it.
    pub fn find_joint(&self, root: Key, name: &str) -> Option<Key> {
        let first = |is_it: &dyn Fn(Key) -> bool| self.walk(Some(root)).find(|key| is_it(*key));
        first(&|key| self.entity(key).is_some_and(|entity| entity.name() == name))
            .or_else(|| first(&|key| plain_name(given_name(self, key)) == plain_name(name)))
    }
}

fn plain_name(name: &str) -> String {
    name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase()
}
