//! How much each sender and each step may spend on messages, and the messages that wait for that reason.
//!
//! All is counted in cost and not in time, so that a run can be repeated.

use std::collections::VecDeque;
use std::collections::hash_map::Entry as Slot;

use loam_scene::builtin::MessageLimits;
use rustc_hash::FxHashMap;

use crate::api::EntityHandle;
use crate::game::TaskId;

pub(in crate::game) struct Budgets {
    pub limits: MessageLimits,
    spent: u64,
    spent_by: FxHashMap<EntityHandle, u64>,
    /// What each sender has waiting, in order.
    lanes: FxHashMap<EntityHandle, VecDeque<TaskId>>,
    /// The senders of those lanes: the ones that may yet have a turn in this step, and the ones that may not.
    in_line: VecDeque<EntityHandle>,
    resting: Vec<EntityHandle>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::game) enum Budget {
    Sender,
    Step,
}

/// The last fifth of a step's budget is kept for senders that have spent less than this.
const MODEST: u64 = 100;

impl Budgets {
    pub(super) fn new(limits: MessageLimits) -> Self {
        let (spent, spent_by, lanes, in_line, resting) = Default::default();
        Self { limits, spent, spent_by, lanes, in_line, resting }
    }

    pub(super) fn begin_step(&mut self) {
        self.spent = 0;
        self.spent_by.clear();
        self.in_line.extend(self.resting.drain(..));
    }

    pub(in crate::game) fn charge(&mut self, sender: EntityHandle, cost: u64) {
        self.spent = self.spent.saturating_add(cost);
        let spent = self.spent_by.entry(sender).or_default();
        *spent = spent.saturating_add(cost);
    }

    /// The budget that has nothing left for this sender. While any is left a message goes through, whatever it costs.
    pub(in crate::game) fn exhausted(&self, sender: EntityHandle) -> Option<Budget> {
        let MessageLimits { per_sender, per_step, .. } = self.limits;
        let shared = per_step - per_step / 5;
        if self.spent < per_sender.min(shared) {
            return None;
        }
        let spent = self.spent_by.get(&sender).copied().unwrap_or_default();
        if spent >= per_sender {
            Some(Budget::Sender)
        } else {
            (self.spent >= if spent < MODEST { per_step } else { shared }).then_some(Budget::Step)
        }
    }

    /// Puts a task in its sender's lane: last, or first if it has begun.
    pub(super) fn hold(&mut self, sender: EntityHandle, task: TaskId, has_begun: bool) {
        let lane = self.lanes.entry(sender).or_insert_with(|| {
            self.resting.push(sender);
            VecDeque::new()
        });
        if has_begun { lane.push_front(task) } else { lane.push_back(task) }
    }

    /// The next task that has waited and can be afforded. Senders take turns, and go on where the last step left off.
    pub(super) fn release(&mut self) -> Option<TaskId> {
        while let Some(sender) = self.in_line.pop_front() {
            if self.exhausted(sender).is_some() {
                self.resting.push(sender);
            } else if let Slot::Occupied(mut lane) = self.lanes.entry(sender) {
                let task = lane.get_mut().pop_front();
                if lane.get().is_empty() {
                    lane.remove();
                } else {
                    self.in_line.push_back(sender);
                }
                return task;
            }
        }
        None
    }
}
