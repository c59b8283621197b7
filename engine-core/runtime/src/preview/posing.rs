//! Showing each `Animator` as the game will start it, or at a moment that is being scrubbed.

use std::sync::Arc;

use loam_scene::animation::{Playhead, Posture, Rig, Span};
use loam_scene::{AssetKind, Key, Library, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::stage::Stage;
use crate::Output;
use crate::puppet::{Cue, Puppet, animator_error, animators_of, lineages};

#[derive(Default)]
pub(super) struct Posing {
    /// By the entity that plays a clip, with what was last wrong with that.
    puppets: FxHashMap<Key, (Puppet, Option<String>)>,
    scrubs: FxHashMap<Key, (Key, f32)>,
    tree_revision: u64,
}

impl Posing {
    pub(super) fn start(stage: &mut Stage) -> Self {
        let mut posing = Self { tree_revision: stage.world.tree_revision(), ..Self::default() };
        let players = stage.world.having(|_| true).filter(|(_, entity)| animators_of(entity).next().is_some());
        let players = players.map(|(key, _)| key).collect();
        posing.pose(stage, players);
        posing
    }

    /// Follows the entities that were touched on the stage, and gives those that this moved.
    pub(super) fn update(&mut self, stage: &mut Stage, assets: &[Key]) -> Vec<Key> {
        let Stage { world, touched, library, .. } = &*stage;
        let plays = |key: &Key| world.entity(*key).is_some_and(|entity| animators_of(entity).next().is_some());
        let mut stale = FxHashSet::from_iter(touched.iter().copied().filter(plays));
        let is_reshaped = std::mem::replace(&mut self.tree_revision, world.tree_revision()) != world.tree_revision();
        if !self.puppets.is_empty() {
            let may_be_clip = |key: &Key| library.info(*key).is_none_or(|info| info.kind == AssetKind::Clip);
            // A joint that was moved in the tree no longer leads to the animator that posed it.
            if assets.iter().any(may_be_clip)
                || (is_reshaped && touched.iter().any(|key| world.posture(*key).is_some()))
            {
                stale.extend(self.puppets.keys());
            }
            stale.extend(lineages(world, touched).into_iter().filter(|key| self.puppets.contains_key(key)));
        }
        self.pose(stage, stale)
    }

    pub(super) fn scrub(&mut self, stage: &mut Stage, entity: Key, moment: Option<(Key, f32)>) -> Vec<Key> {
        let before = match moment.filter(|(_, seconds)| seconds.is_finite()) {
            Some(moment) => self.scrubs.insert(entity, moment),
            None => self.scrubs.remove(&entity),
        };
        if before == moment { Vec::new() } else { self.pose(stage, FxHashSet::from_iter([entity])) }
    }

    fn pose(&mut self, stage: &mut Stage, mut roots: FxHashSet<Key>) -> Vec<Key> {
        roots.retain(|root| self.puppets.contains_key(root) || !self.moments(stage, *root).is_empty());
        let mut moved = Vec::new();
        let gone = roots.iter().copied().filter(|root| stage.world.entity(*root).is_none());
        for root in Vec::from_iter(gone.chain(stage.world.in_tree_order(&roots))) {
            let moments = self.moments(stage, root);
            let (mut puppet, old_problem) = self.puppets.remove(&root).unwrap_or_default();
            let (postures, problem) = postures(&*stage.library, &stage.world, root, &moments);
            puppet.show(Arc::make_mut(&mut stage.world), postures, &mut moved);
            if let Some(problem) = problem.clone().filter(|_| problem != old_problem) {
                stage.console.push(Output::error(animator_error(problem), Some(root)));
            }
            self.puppets.extend((!moments.is_empty()).then_some((root, (puppet, problem))));
        }
        moved
    }

    /// The clips that an entity shows, each with a moment on the time axis of its keys.
    fn moments(&self, stage: &Stage, root: Key) -> Vec<(Key, f32)> {
        let Some(entity) = stage.world.entity(root) else { return Vec::new() };
        let span_of = |clip| Span::from_values(&stage.library.values(clip));
        if let Some(&(clip, seconds)) = self.scrubs.get(&root) {
            let span = Span { looping: false, ..span_of(clip) };
            return vec![(clip, Playhead::at(seconds.into(), &span).key_time(&span))];
        }
        let moment = |Cue { clip, start_time, speed }| {
            let span = span_of(clip?);
            Some((clip?, Playhead::starting(start_time, speed, &span).key_time(&span)))
        };
        animators_of(entity).filter_map(|animator| moment(Cue::from_values(&animator.values))).collect()
    }
}

fn postures(
    library: &dyn Library,
    world: &World,
    root: Key,
    moments: &[(Key, f32)],
) -> (Vec<(Key, Posture)>, Option<String>) {
    let (mut postures, mut problem) = (Vec::new(), None);
    for &(clip, time) in moments {
        match Rig::new(library, clip, world, root) {
            Ok(rig) => postures.extend(rig.postures(time)),
            Err(message) => problem = Some(message),
        }
    }
    (postures, problem)
}
