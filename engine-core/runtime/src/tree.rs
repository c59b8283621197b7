//! Questions about many entities at once. Each visits an entity once, however deep the tree.

use loam_scene::{Entity, Key, KeySet, World};

/// These entities and all beneath them, once each.
pub(crate) fn subtrees(world: &World, roots: impl IntoIterator<Item = Key>) -> Vec<Key> {
    let (mut unvisited, mut found) = (Vec::from_iter(roots), Vec::new());
    let mut seen = KeySet::with_capacity_and_hasher(unvisited.len(), Default::default());
    while let Some(key) = unvisited.pop() {
        if seen.insert(key) {
            found.push(key);
            unvisited.extend(world.children(Some(key)));
        }
    }
    found
}

/// Whether a change reaches the entity's descendants: their place in the tree, or whether they take part.
pub(crate) fn is_structural(before: Option<&Entity>, after: Option<&Entity>) -> bool {
    let [before, after] = [before, after].map(|entity| entity.map(|it| (it.parent, &it.order, it.is_active())));
    before != after
}
