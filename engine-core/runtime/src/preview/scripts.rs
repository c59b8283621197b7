//! Deciding which runs of `OnInit` to take back and make anew.
//!
//! The aim is the stage that running everything in tree order would give. New runs may turn out to clash with
//! recorded ones; then both are taken back, and made again together.

use std::cell::RefCell;
use std::rc::Rc;

use loam_scene::{ClassId, Entity, Key, World};
use rustc_hash::FxHashSet;

use super::init::Initialiser;
use super::ledger::Ledger;
use super::stage::Stage;
use crate::tree::{is_structural, subtrees};
use crate::vm::Topic;

pub(super) struct Scripts {
    stage: Rc<RefCell<Stage>>,
    ledger: Ledger,
    initialiser: Initialiser,
}

/// After this many clashes in one update, every run is made anew.
const MOST_CLASHES: usize = 3;

impl Scripts {
    pub(super) fn new(stage: Rc<RefCell<Stage>>) -> Self {
        Self { initialiser: Initialiser::new(stage.clone()), stage, ledger: Ledger::default() }
    }

    pub(super) fn start(&mut self, project: &World) {
        let owners = project.having(|_| true).filter(|(_, entity)| self.initialiser.has_work(entity));
        let owners = owners.map(|(key, _)| key).collect();
        self.settle(project, owners);
    }

    /// Follows the stage's catching up. `before` gives an entity as it was at the last update.
    pub(super) fn update<'a>(&mut self, project: &World, assets: &[Key], before: impl Fn(Key) -> Option<&'a Entity>) {
        let mut topics = self.edited_topics(project, before);
        let (asset_topics, awakened) = self.initialiser.follow_assets(assets);
        topics.extend(asset_topics);
        let mut owners: FxHashSet<Key> = topics.into_iter().flat_map(|topic| self.ledger.readers(topic)).collect();
        for class in awakened.into_iter().map(ClassId::Script) {
            owners.extend(project.having(|it| *it == class).map(|(key, _)| key));
        }
        self.settle(project, owners);
    }

    fn edited_topics<'a>(&self, project: &World, before: impl Fn(Key) -> Option<&'a Entity>) -> FxHashSet<Topic> {
        let mut topics = FxHashSet::default();
        if self.ledger.is_empty() {
            return topics;
        }
        let Stage { world, touched, .. } = &*self.stage.borrow();
        let moved =
            touched.iter().copied().filter(|&key| is_structural(before(key), world.entity(key).map(|it| &**it)));
        for key in subtrees(world, moved).into_iter().chain(touched.iter().copied()) {
            let versions = [world.entity(key), project.entity(key)].into_iter().flatten().map(|entity| &**entity);
            topics.extend(versions.chain(before(key)).flat_map(Topic::searches_for).chain([Topic::entity(key)]));
        }
        topics
    }

    /// Makes the runs of `owners` anew, with all that this disturbs, and those of entities that have come to need one.
    fn settle(&mut self, project: &World, mut owners: FxHashSet<Key>) {
        let output = self.stage.borrow().console.mark();
        for clashes in 1.. {
            self.take_back(project, &mut owners);
            let mut has_work = |key: &Key| project.entity(*key).is_some_and(|it| self.initialiser.has_work(it));
            owners.retain(&mut has_work);
            owners
                .extend(self.stage.borrow().touched.iter().filter(|key| !self.ledger.has_run(**key) && has_work(key)));
            let runs = self.initialiser.run_all(project, project.in_tree_order(&owners));
            let disturbed = self.ledger.disturbed_by(&runs, project);
            runs.into_iter().for_each(|(owner, run)| self.ledger.insert(owner, run));
            if disturbed.is_empty() {
                break;
            }
            self.stage.borrow_mut().console.rewind(output);
            owners.extend(disturbed);
            if clashes >= MOST_CLASHES {
                owners.extend(self.ledger.owners());
            }
        }
        self.initialiser.report_stops();
    }

    /// Takes back the runs of `owners` and those entangled with them, which join `owners`.
    fn take_back(&mut self, project: &World, owners: &mut FxHashSet<Key>) {
        let mut stale = owners.clone();
        while !stale.is_empty() {
            let mut runs: Vec<_> =
                stale.iter().filter_map(|&owner| Some((owner, self.ledger.remove(owner)?))).collect();
            // Keys count up, so this mostly removes the last of a family first, which is the cheap way.
            runs.sort_unstable_by_key(|(_, run)| std::cmp::Reverse(run.rows.first().copied()));
            for (owner, run) in &runs {
                self.stage.borrow_mut().debug_shapes.erase(*owner);
                self.initialiser.forget(&run.components);
                run.rows.iter().rev().for_each(|&key| self.stage.borrow_mut().put(key, project.row(key)));
            }
            stale = self.ledger.disturbed_by(&runs, project);
            owners.extend(&stale);
        }
    }
}
