//! Telling which of a file's nodes and parts are those of the last import.

use std::collections::VecDeque;
use std::hash::Hash;

use loam_scene::codec::Codec;
use loam_scene::{ContentHash, Key, Transform};
use rustc_hash::FxHashMap;

use super::PackedModel;
use crate::asset::ImportedNode;

/// Pairs new things with old ones, by one clue after another.
pub(super) struct Matching<'a, T> {
    new: &'a [T],
    old: &'a [T],
    /// For each new one, the old one that it is.
    pub(super) found: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, T> Matching<'a, T> {
    pub(super) fn new(new: &'a [T], old: &'a [T]) -> Self {
        Self { new, old, found: vec![None; new.len()], is_taken: vec![false; old.len()] }
    }

    /// Those that share a clue are paired in order.
    pub(super) fn by<C: Hash + Eq>(&mut self, clue: impl Fn(&'a T) -> Option<C>) {
        let (mut candidates, new) = (self.candidates(&clue), self.new);
        for (index, item) in new.iter().enumerate() {
            if self.found[index].is_none() && !candidates.is_empty() {
                self.pair(index, clue(item).and_then(|clue| candidates.get_mut(&clue)));
            }
        }
    }

    fn candidates<C: Hash + Eq>(&self, clue: impl Fn(&'a T) -> Option<C>) -> FxHashMap<C, VecDeque<usize>> {
        let mut candidates: FxHashMap<C, VecDeque<usize>> = FxHashMap::default();
        let free = self.old.iter().enumerate().filter(|(index, _)| !self.is_taken[*index]);
        for (index, clue) in free.filter_map(|(index, item)| Some((index, clue(item)?))) {
            candidates.entry(clue).or_default().push_back(index);
        }
        candidates
    }

    /// Takes the first of the candidates that is still free.
    fn pair(&mut self, new: usize, candidates: Option<&mut VecDeque<usize>>) {
        let Some(candidates) = candidates.filter(|_| self.found[new].is_none()) else { return };
        self.found[new] = std::iter::from_fn(|| candidates.pop_front()).find(|old| !self.is_taken[*old]);
        self.found[new].inspect(|old| self.is_taken[*old] = true);
    }
}

/// How each node can be recognised, under the key of the old node that it is or else a new one.
pub(super) fn identify_nodes(model: &PackedModel, old: &[ImportedNode]) -> Vec<ImportedNode> {
    let mut nodes: Vec<ImportedNode> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        let parent_path = node.parent.map(|parent| nodes[parent].name_path);
        nodes.push(ImportedNode {
            key: Key::generate(),
            id: node.id.as_ref().map(|id| ContentHash::of(id.as_bytes())),
            name_path: ContentHash::of(&(parent_path, node.name.clone()).to_bytes()),
            content: node.mesh.map(|mesh| model.meshes[mesh].content),
            name: node.name.as_str().into(),
            mesh_name: node.mesh.map(|mesh| model.meshes[mesh].name.clone()).filter(|name| !is_numbered(name)),
            parent: None,
            transform: node.transform.difference_from(&Transform::IDENTITY),
        });
    }
    let parents = Vec::from_iter(model.nodes.iter().map(|node| node.parent));
    let mut matching = Matching::new(&nodes, old);
    matching.by(|node| node.id);
    // Namesakes are told apart by content first, so that reordering them does not swap their overrides.
    matching.by(|node| Some((node.name_path, node.content, node.transform.to_bytes())));
    matching.by(|node| Some((node.name_path, node.content)));
    matching.by(|node| Some(node.name_path));
    matching.by(|node| Some((&node.name, node.content?)));
    matching.by(|node| Some((node.content?, node.transform.to_bytes())));
    matching.by(|node| node.content);
    matching.by_relatives(&parents);
    matching.by(|node| Some(&node.name));
    matching.by(|node| node.mesh_name.as_ref());
    matching.by_relatives(&parents);

    for (index, found) in matching.found.into_iter().enumerate() {
        nodes[index].key = found.map_or(nodes[index].key, |found| old[found].key);
        nodes[index].parent = parents[index].map(|parent| nodes[parent].key);
    }
    nodes
}

impl Matching<'_, ImportedNode> {
    /// Under a known parent, a node is the one with its name, or else the one that stood in the same place.
    fn by_relatives(&mut self, parents: &[Option<usize>]) {
        self.by_children(parents);
        // Too many meshes stand at their parent's origin for that to tell anything.
        let spot = |node: &ImportedNode| {
            (node.content.is_none() || !node.transform.is_empty())
                .then(|| (node.content.is_some(), node.transform.to_bytes()))
        };
        let mut by_name = self.candidates(|node| Some((node.parent, &node.name)));
        let mut by_spot = self.candidates(|node| Some((node.parent, spot(node)?)));
        let new = self.new;
        let names = rustc_hash::FxHashSet::from_iter(new.iter().map(|node| &node.name));
        // One whose name is still about was not renamed.
        by_spot.values_mut().for_each(|candidates| candidates.retain(|old| !names.contains(&self.old[*old].name)));
        for (index, node) in new.iter().enumerate() {
            let parent = match parents[index].map(|parent| self.found[parent]) {
                Some(None) => continue,
                known => known.flatten().map(|parent| self.old[parent].key),
            };
            self.pair(index, by_name.get_mut(&(parent, &node.name)));
            self.pair(index, spot(node).and_then(|spot| by_spot.get_mut(&(parent, spot))));
        }
    }

    /// A node that was renamed is the former parent of its children.
    fn by_children(&mut self, parents: &[Option<usize>]) {
        let (new, old) = (self.new, self.old);
        let names = rustc_hash::FxHashSet::from_iter(new.iter().map(|node| &node.name));
        let mut by_key = self.candidates(|node| Some(node.key).filter(|_| !names.contains(&node.name)));
        for (child, parent) in parents.iter().enumerate().rev() {
            if let Some((parent, former)) = parent.zip(self.found[child].and_then(|child| old[child].parent)) {
                self.pair(parent, by_key.get_mut(&former));
            }
        }
    }
}

/// Whether a name such as `Material 3` tells no more than a place in the file.
pub(super) fn is_numbered(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches([' ', '_', '-']).to_lowercase();
    ["", "mesh", "geometry", "material", "texture", "image", "animation", "clip"].contains(&stem.as_str())
}
