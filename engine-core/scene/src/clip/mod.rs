//! Clips: keys that move the entities of a skeleton.

mod track;

use std::collections::BTreeMap;

pub use track::{Channel, Interpolation, Sample, Track};

use crate::{Name, Transform};

/// The keys of one animation, on the time axis of the file that they came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipData {
    /// The nodes that move and their ancestors, parents first.
    pub nodes: Vec<ClipNode>,
    pub tracks: Vec<Track>,
}

/// A clip names its nodes, rather than giving their keys, so that it plays on any skeleton with the same names.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipNode {
    pub name: Name,
    pub parent: Option<usize>,
    /// How many of the siblings before it have the same name.
    pub namesakes_before: usize,
    /// As it stood in the clip's file, for fitting the keys to another skeleton.
    pub rest: Transform,
}

impl ClipData {
    /// Keeps only the nodes that the tracks need. `nodes` are all those of a model, parents first.
    pub fn new(nodes: &[ClipNode], mut tracks: Vec<Track>) -> Self {
        let mut places = BTreeMap::new();
        for track in &tracks {
            let mut next = Some(track.node);
            while let Some(node) = next.filter(|node| places.insert(*node, 0).is_none()) {
                next = nodes[node].parent;
            }
        }
        places.values_mut().enumerate().for_each(|(number, place)| *place = number);
        tracks.iter_mut().for_each(|track| track.node = places[&track.node]);
        let keep = |node: &ClipNode| ClipNode { parent: node.parent.map(|parent| places[&parent]), ..node.clone() };
        Self { nodes: places.keys().map(|node| keep(&nodes[*node])).collect(), tracks }
    }

    pub fn is_consistent(&self) -> bool {
        self.nodes.iter().enumerate().all(|(index, node)| node.parent.is_none_or(|parent| parent < index))
            && self.tracks.iter().all(|track| track.node < self.nodes.len() && track.is_consistent())
    }
}

impl ClipNode {
    /// From the name, parent and transform of each node of a model, with siblings in order.
    pub fn list<'a>(nodes: impl IntoIterator<Item = (&'a str, Option<usize>, Transform)>) -> Vec<Self> {
        let mut seen = rustc_hash::FxHashMap::<_, usize>::default();
        let describe = |(name, parent, rest): (&'a str, Option<usize>, Transform)| {
            let count = seen.entry((name, parent)).or_default();
            *count += 1;
            Self { name: name.into(), parent, namesakes_before: *count - 1, rest }
        };
        nodes.into_iter().map(describe).collect()
    }
}
