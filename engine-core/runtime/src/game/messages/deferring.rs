//! Putting off the messages that a step cannot afford, and dropping those that it never will.

use std::cell::Cell;

use loam_scene::MessageKind;
use loam_scene::builtin::COMPOSED;

use super::budgets::Budget;
use crate::Output;
use crate::api::EntityHandle;
use crate::game::{Play, Task, TaskId};

/// Says a thing once for each spell of trouble.
#[derive(Default)]
pub(super) struct Warning {
    quiet_steps: Cell<u32>,
}

/// Trouble that comes back within so many steps is the same spell.
const QUIET_STEPS: u32 = 600;

impl Warning {
    pub(super) fn begin_step(&self) {
        self.quiet_steps.update(|steps| steps.saturating_sub(1));
    }

    fn is_news(&self) -> bool {
        self.quiet_steps.replace(QUIET_STEPS) == 0
    }
}

impl Play {
    /// What has waited for a budget comes before what has become due since.
    pub(in crate::game) fn next_task(&self) -> Option<TaskId> {
        loop {
            let released = self.router.budgets.borrow_mut().release();
            let Some(id) = released else { return self.schedule.borrow_mut().pop_due() };
            // It may have been cancelled meanwhile, or paused with its world.
            if self.schedule.borrow_mut().set_held(id, false) && !self.drop_if_late(id) {
                return Some(id);
            }
        }
    }

    pub(in crate::game) fn defer_if_over_budget(&self, id: TaskId, task: &Task) -> bool {
        let sender = match task {
            Task::Deliver(message) => message.from,
            Task::Graph(run) => run.borrow().sender,
            _ => return false,
        };
        self.hold_if_over_budget(id, sender, false)
    }

    /// `has_begun` is for a graph that is halfway, which goes on before its sender's later messages.
    pub(in crate::game) fn hold_if_over_budget(&self, id: TaskId, sender: EntityHandle, has_begun: bool) -> bool {
        let Some(budget) = self.router.budgets.borrow().exhausted(sender) else { return false };
        self.schedule.borrow_mut().set_held(id, true);
        self.router.budgets.borrow_mut().hold(sender, id, has_begun);
        if self.router.deferral_warning.is_news() {
            let limits = self.router.budgets.borrow().limits;
            let (name, culprit) = (self.task_name(id), self.entity_name(sender));
            let passed = match budget {
                Budget::Sender => {
                    format!("'{culprit}' has used up its budget of {} (messages.perSender)", limits.per_sender)
                }
                Budget::Step => format!("The step has used up its budget of {} (messages.perStep)", limits.per_step),
            };
            self.warn(format!("{passed}, so messages wait for later steps, beginning with '{name}' from '{culprit}'"));
        }
        true
    }

    pub(in crate::game) fn warn(&self, text: String) {
        self.worlds.borrow_mut().write(Output::warning(text));
    }

    /// Says something about a graph, or one of its nodes, once until the next reload.
    pub(crate) fn warn_once(&self, graph: &MessageKind, node: &str, text: impl FnOnce() -> String) {
        if self.router.warned.borrow_mut().insert((graph.clone(), node.into())) {
            self.warn(text());
        }
    }

    fn drop_if_late(&self, id: TaskId) -> bool {
        let patience = self.router.budgets.borrow().limits.longest_wait;
        let schedule = self.schedule.borrow();
        let is_late = schedule.entries.get(&id).is_some_and(|entry| schedule.lateness(entry) > patience);
        drop(schedule);
        if is_late && self.router.drop_warning.is_news() {
            self.warn(format!(
                "Messages that have waited {patience} s for a budget (messages.maxWait) are dropped, beginning with '{}'",
                self.task_name(id)
            ));
        }
        is_late.then(|| self.schedule.borrow_mut().remove(id)).is_some()
    }

    fn task_name(&self, id: TaskId) -> String {
        let kind = self.schedule.borrow().entries.get(&id).map(|entry| (entry.script, entry.task.clone()));
        match kind {
            Some((_, Task::Deliver(message))) => self.assets.message_name(&message.kind).into(),
            Some((Some(graph), _)) => self.assets.info(graph).map(|info| info.name).unwrap_or_default().into(),
            _ => COMPOSED.into(),
        }
    }
}
