//! What each run of `OnInit` looked at and changed. A run is all that was done for one entity of the project.

use std::collections::BTreeSet;

use loam_scene::{Key, World};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::api::ComponentHandle;
use crate::vm::Topic;

#[derive(Default)]
pub(super) struct Ledger {
    runs: FxHashMap<Key, Run>,
    readers: Index,
    changers: Index,
}

pub(super) struct Run {
    /// The rows that it wrote, in order.
    pub rows: Box<[Key]>,
    /// The components that it initialised, or whose private state it reached.
    pub components: Box<[ComponentHandle]>,
    /// These include every entity that it changed, so two runs that change one entity are taken back together.
    pub reads: Box<[Topic]>,
    pub changes: Box<[Topic]>,
}

/// The owners of runs, by topic. `None` marks where a topic starts.
#[derive(Default)]
struct Index(BTreeSet<(Topic, Option<Key>)>);

impl Ledger {
    pub(super) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub(super) fn owners(&self) -> impl Iterator<Item = Key> {
        self.runs.keys().copied()
    }

    pub(super) fn has_run(&self, owner: Key) -> bool {
        self.runs.contains_key(&owner)
    }

    pub(super) fn readers(&self, topic: Topic) -> impl Iterator<Item = Key> {
        self.readers.owners(topic)
    }

    pub(super) fn insert(&mut self, owner: Key, run: Run) {
        self.readers.0.extend(run.reads.iter().map(|topic| (*topic, Some(owner))));
        self.changers.0.extend(run.changes.iter().map(|topic| (*topic, Some(owner))));
        self.runs.insert(owner, run);
    }

    pub(super) fn remove(&mut self, owner: Key) -> Option<Run> {
        let run = self.runs.remove(&owner)?;
        for (index, topics) in [(&mut self.readers, &run.reads), (&mut self.changers, &run.changes)] {
            for topic in topics {
                index.0.remove(&(*topic, Some(owner)));
            }
        }
        Some(run)
    }

    /// The recorded runs that cannot stand if `runs` are made now: those that look at what they change, and those
    /// that come later in the tree and change what they look at.
    pub(super) fn disturbed_by(&self, runs: &[(Key, Run)], project: &World) -> FxHashSet<Key> {
        if self.is_empty() {
            return FxHashSet::default();
        }
        let changed: FxHashSet<Topic> = runs.iter().flat_map(|(_, run)| run.changes.iter().copied()).collect();
        let mut disturbed: FxHashSet<Key> = changed.into_iter().flat_map(|topic| self.readers(topic)).collect();

        let mut shared: FxHashMap<Topic, Vec<Key>> = FxHashMap::default();
        for (owner, run) in runs {
            for topic in run.reads.iter().filter(|topic| self.changers.owners(**topic).next().is_some()) {
                shared.entry(*topic).or_default().push(*owner);
            }
        }
        let involved = shared.iter().flat_map(|(topic, readers)| self.changers.owners(*topic).chain(readers.clone()));
        let rank: FxHashMap<Key, usize> = project.in_tree_order(&involved.collect()).into_iter().zip(0..).collect();
        for (topic, readers) in shared {
            let Some(first) = readers.iter().filter_map(|reader| rank.get(reader)).min() else { continue };
            disturbed.extend(self.changers.owners(topic).filter(|changer| rank.get(changer) > Some(first)));
        }
        disturbed
    }
}

impl Index {
    fn owners(&self, topic: Topic) -> impl Iterator<Item = Key> {
        self.0.range((topic, None)..).map_while(move |&(found, owner)| owner.filter(|_| found == topic))
    }
}
