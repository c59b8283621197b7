//! Cutting off messages, timers and scripts that keep making more of themselves, so that every step ends.

use std::time::{Duration, Instant};

use loam_scene::{ClassId, Key};
use rustc_hash::FxHashMap;

use super::Play;
use super::schedule::{Entry, Schedule, TaskId};
use crate::api::ComponentHandle;
use crate::vm::{Vm, processor_time};

/// What the tasks that are due have done so far.
pub(super) struct Tally {
    /// For each script, how many of its tasks have run since the last cut.
    runs: FxHashMap<Option<Key>, usize>,
    first_task: TaskId,
    first_task_since_cut: TaskId,
    /// By the wall and by the processor's clock, which is slow to read.
    started: Option<(Instant, Duration)>,
    cuts: usize,
}

/// How many messages, timers and tweens may run in one step, and how many more those may schedule.
const STEP_BUDGET: usize = 100_000;
/// What is left for the others once a storm has been cut off.
const SECOND_BUDGET: usize = STEP_BUDGET / 10;
/// The budget in processor time, for a storm of slow messages.
const STEP_TIME: Duration = Duration::from_secs(15);
/// At this cut everyone who took part is blamed, and what is still due waits for the next step.
const LAST_CUT: usize = 4;

impl Tally {
    pub(super) fn new(schedule: &Schedule) -> Self {
        let (first_task, runs) = (schedule.next_id(), FxHashMap::default());
        Self { runs, first_task, first_task_since_cut: first_task, started: None, cuts: 0 }
    }
}

impl Play {
    /// Counts a task that has run, and cuts off a storm if there is one. Tells whether more may run in this step.
    pub(super) fn weather_storm(&self, vm: &Vm, tally: &mut Tally, script: Option<Key>) -> bool {
        *tally.runs.entry(script).or_default() += 1;
        let (spent, made) = {
            let schedule = self.schedule.borrow();
            (schedule.spent, schedule.made_since(tally.first_task_since_cut).max(schedule.held))
        };
        let is_slow = spent % 8 == 0 && {
            let (wall, processor) = *tally.started.get_or_insert_with(|| (Instant::now(), processor_time()));
            wall.elapsed() > STEP_TIME && processor_time().saturating_sub(processor) > STEP_TIME
        };
        if is_slow {
            self.cut_off_storm(vm, tally, &format!("{} s for", STEP_TIME.as_secs()));
        } else if spent.max(made) > STEP_BUDGET {
            self.cut_off_storm(vm, tally, &STEP_BUDGET.to_string());
        }
        tally.cuts < LAST_CUT
    }

    /// Counts the scripts that a component's `OnStart` made, and stops its class once a step has seen too many.
    pub(super) fn count_offspring(&self, vm: &Vm, parent: ComponentHandle, made: usize) {
        self.cast.borrow_mut().offspring += made;
        // A single `OnStart` that builds a whole level is no storm.
        let is_storm = self.cast.borrow().offspring > STEP_BUDGET && (1..=STEP_BUDGET).contains(&made);
        if let Some(script) = self.with_instance(parent, |instance| instance.script).filter(|_| is_storm) {
            self.cast.borrow_mut().offspring = 0;
            self.report_storm(vm, Some(script), &format!("{STEP_BUDGET} scripts made by OnStart"));
            self.stop_script(vm, script);
        }
    }

    /// Drops what the scripts that ran most have due or have just scheduled. Their steady timers carry on.
    fn cut_off_storm(&self, vm: &Vm, tally: &mut Tally, budget: &str) {
        (tally.cuts, tally.started) = (tally.cuts + 1, None);
        let is_last = tally.cuts == LAST_CUT;
        let most = tally.runs.values().copied().max().unwrap_or_default();
        let culprits = tally.runs.drain().filter(|(_, count)| is_last || count * 8 > most);
        let mut culprits = Vec::from_iter(culprits.map(|(script, _)| script));
        culprits.sort_by_key(|script| script.map(|script| self.assets.class_name(&ClassId::Script(script))));
        {
            let schedule = &mut *self.schedule.borrow_mut();
            let is_guilty = |entry: &Entry| culprits.contains(&entry.script);
            schedule.cancel_since(tally.first_task, is_guilty);
            schedule.cancel_due(|entry| is_guilty(entry) && (is_last || !entry.is_steady()));
            (schedule.spent, tally.first_task_since_cut) = (STEP_BUDGET - SECOND_BUDGET, schedule.next_id());
        }
        culprits.into_iter().for_each(|script| self.report_storm(vm, script, &format!("{budget} messages and timers")));
    }

    fn report_storm(&self, vm: &Vm, script: Option<Key>, budget: &str) {
        let chunk = vm.chunk_of(script);
        let message = format!("A storm of '{}' was cut off at the budget of {budget} in one step", chunk.name);
        self.report(vm, chunk.error(None, message), None);
    }
}
