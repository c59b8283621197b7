//! What the schedule keeps for messages: the graphs and moves that one has begun, and whether it waits for a budget.

use super::{Entry, Schedule, TICKS_A_SECOND, TaskId, Timing, ticks};

impl Schedule {
    /// The task, if it is not over, and what it has begun.
    pub(in crate::game) fn with_offshoots(&self, id: TaskId) -> impl Iterator<Item = &Entry> {
        [id].into_iter()
            .chain(self.offshoots.get(&id).into_iter().flatten().copied())
            .filter_map(|id| self.entries.get(&id))
    }

    /// Has a task that waits for nothing yet begin now, as an offshoot of `stem`.
    pub(in crate::game) fn begin_within(&mut self, id: TaskId, stem: Option<TaskId>) {
        if let Some(entry) = self.entries.get_mut(&id) {
            (entry.due, entry.stem) = (self.now, stem);
            stem.into_iter().for_each(|stem| self.offshoots.entry(stem).or_default().extend([id]));
        }
    }

    /// Marks a task that is due as waiting for a budget, or as no longer so. Tells whether that changed it.
    pub(in crate::game) fn set_held(&mut self, id: TaskId, is_held: bool) -> bool {
        let Some(entry) = self.entries.get_mut(&id).filter(|entry| entry.is_held != is_held) else { return false };
        entry.is_held = is_held;
        self.held = if is_held { self.held + 1 } else { self.held - 1 };
        true
    }

    /// The seconds since it was due.
    pub(in crate::game) fn lateness(&self, entry: &Entry) -> f64 {
        self.now.saturating_sub(entry.due) as f64 / TICKS_A_SECOND
    }

    /// Has a task go on so long after it was last due, so that the delays of a graph add up without drift.
    pub(in crate::game) fn put_off(&mut self, id: TaskId, seconds: f64) {
        let Some(entry) = self.entries.get(&id) else { return };
        let left = seconds - self.lateness(entry).min(self.seconds_in_step);
        self.entries.entry(id).and_modify(|entry| entry.cause = None);
        self.enqueue(id, if ticks(left) > 0 { Timing::After(left) } else { Timing::NextStep });
    }

    pub(in crate::game) fn is_immediate(&self, timing: Timing) -> bool {
        self.due_for(timing, self.now) <= self.now
    }
}
