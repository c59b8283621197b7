//! Keeping account of one run of `OnInit` while it is made.

use std::collections::VecDeque;
use std::time::Duration;

use loam_scene::{Activity, ClassId, EditLog, Key, Library, ScriptError, World};
use rustc_hash::FxHashSet;

use super::ledger::Run;
use crate::api::{ComponentHandle, EntityHandle};
use crate::tree::{is_structural, subtrees};
use crate::vm::{Stop, Topic, Vm, processor_time};

/// Bounds on what `OnInit` sets off by making components that have an `OnInit` of their own.
const MOST_GENERATIONS: usize = 16;
const MOST_DESCENDANTS: usize = 10_000;
const RUN_TIME: Duration = Duration::from_secs(2);

/// A run in the making.
pub(super) struct Draft<'a> {
    pub vm: &'a Vm,
    project: &'a World,
    pub owner: EntityHandle,
    started: Duration,
    /// The components that wait for their turn, and how many `OnInit`s it took to make each.
    pub waiting: VecDeque<(ComponentHandle, usize)>,
    descendants: usize,
    rows: Vec<Key>,
    pub components: Vec<ComponentHandle>,
    changes: FxHashSet<Topic>,
}

impl<'a> Draft<'a> {
    /// A run in which all the components of `owner` wait for their turn.
    pub(super) fn new(vm: &'a Vm, project: &'a World, owner: EntityHandle) -> Self {
        let entity = owner.resolve(vm);
        let components = entity.iter().flat_map(|entity| &entity.components);
        Self {
            vm,
            project,
            owner,
            started: processor_time(),
            waiting: components.map(|component| (ComponentHandle { entity: owner, key: component.key }, 0)).collect(),
            descendants: 0,
            rows: Vec::new(),
            components: Vec::new(),
            changes: FxHashSet::default(),
        }
    }

    /// The same random numbers each time keep a scatter from flickering while a field is dragged.
    pub(super) fn seed(&self, component: ComponentHandle) -> i32 {
        let ComponentHandle { entity, key } = component;
        match self.project.entity(entity.key).and_then(|stored| stored.component(key)) {
            Some(_) => entity.key.derive(key).bits() as i32,
            // What the preview makes has new keys each time.
            None => (self.owner.key.derive(self.owner.key).bits() as i32).wrapping_add(self.descendants as i32),
        }
    }

    pub(super) fn check_bounds(&mut self, library: &dyn Library, script: Key, generation: usize) -> Result<(), Stop> {
        self.descendants += usize::from(generation > 0);
        let (message, is_over_budget) = if generation > MOST_GENERATIONS {
            (format!("OnInit made scripted components more than {MOST_GENERATIONS} deep; does it make itself?"), false)
        } else if self.descendants > MOST_DESCENDANTS {
            (format!("The script was stopped: OnInit made more than {MOST_DESCENDANTS} scripted components"), true)
        } else if generation > 0 && processor_time().saturating_sub(self.started) > RUN_TIME {
            (format!("The script was stopped: the components that OnInit made took over {RUN_TIME:?} to start"), true)
        } else {
            return Ok(());
        };
        self.waiting.clear();
        let name = library.class_name(&ClassId::Script(script)).to_string();
        Err(Stop { error: ScriptError { script: Some(script), name, line: None, message }, is_over_budget })
    }

    /// Adds what one `OnInit` did to the run, and queues the components that it made.
    pub(super) fn record(&mut self, world: &World, log: EditLog, generation: usize, activity: &mut Activity) {
        let mut moved = Vec::new();
        for change in &log.rows {
            self.rows.push(change.key);
            self.changes.extend(change.before.iter().flat_map(|before| Topic::searches_for(before)));
            if is_structural(change.before.as_deref(), change.after.as_deref()) {
                moved.push(change.key);
                if change.before.is_some() || change.after.as_ref().is_some_and(|row| row.owning_instance().is_some()) {
                    *activity = Activity::default();
                }
            }
        }
        let moved = subtrees(world, moved);
        moved.iter().for_each(|key| self.vm.note(Topic::children(Some(*key))));

        let mut seen = FxHashSet::default();
        let written = log.rows.iter().map(|change| change.key);
        for key in log.touched.into_iter().chain(written).chain(moved).filter(|key| seen.insert(*key)) {
            let (shown, stored) = (world.entity(key), self.project.entity(key));
            self.vm.note(Topic::entity(key));
            self.changes.insert(Topic::entity(key));
            // What was written here may hide a change to the type, so that nothing on the stage would show it.
            let instance = stored.and_then(|it| it.owning_instance()).map_or(stored, |key| self.project.entity(key));
            instance.and_then(|it| it.instance_of()).into_iter().for_each(|source| self.vm.note(Topic::asset(source)));
            self.changes.extend(shown.into_iter().chain(stored).flat_map(|entity| Topic::searches_for(entity)));
            let made = shown.into_iter().flat_map(|entity| &entity.components).filter(|component| {
                matches!(component.class, ClassId::Script(_))
                    && stored.is_none_or(|stored| stored.component(component.key).is_none())
            });
            let entity = EntityHandle { key, ..self.owner };
            self.waiting.extend(made.map(|made| (ComponentHandle { entity, key: made.key }, generation + 1)));
        }
    }

    pub(super) fn finish(mut self) -> Run {
        let observed = self.vm.take_observed();
        self.components.extend(observed.states);
        self.changes.extend(self.components.iter().map(|component| Topic::entity(component.entity.key)));
        Run {
            rows: self.rows.into(),
            components: self.components.into(),
            reads: observed.reads.into_iter().collect(),
            changes: self.changes.into_iter().collect(),
        }
    }
}
