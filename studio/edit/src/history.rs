//! The list of undo steps. Their contents stay in the file, except for those that are still on their way there.

use std::sync::Weak;

use crate::StepOrigin;
use crate::writer::NewStep;

#[derive(Debug, Default)]
pub struct History {
    steps: Vec<Step>,
    /// How many of the first steps are forgotten. They are removed in bulk, or each edit would move all the rest.
    forgotten: usize,
    /// The id of the last applied step.
    cursor: u64,
    /// The sum of the steps' sizes.
    bytes: u64,
}

#[derive(Debug)]
pub struct Step {
    pub id: u64,
    pub label: String,
    /// Seconds since the Unix epoch.
    pub time: i64,
    pub origin: StepOrigin,
    /// What it takes up in the file; 0 until it is written.
    bytes: u64,
    /// Alive until the step is in the file.
    pub(crate) unwritten: Weak<NewStep>,
}

impl History {
    /// Oldest first: those that can be undone, then those that can be redone.
    pub fn steps(&self) -> &[Step] {
        &self.steps[self.forgotten..]
    }

    /// How many of the steps are applied.
    pub fn applied(&self) -> usize {
        self.steps().partition_point(|step| step.id <= self.cursor)
    }

    pub fn next_undo(&self) -> Option<&Step> {
        self.steps()[..self.applied()].last()
    }

    pub fn next_redo(&self) -> Option<&Step> {
        self.steps().get(self.applied())
    }

    pub(crate) fn from_stored(stored: loam_mud::History) -> Self {
        let step = |stored: loam_mud::StepSummary| {
            let known = [StepOrigin::Reload, StepOrigin::Team].into_iter().find(|it| *it as u8 == stored.origin);
            let origin = known.unwrap_or(StepOrigin::User);
            let loam_mud::StepSummary { id, label, time, bytes, .. } = stored;
            Step { id, label, time, origin, bytes, unwritten: Weak::new() }
        };
        let steps = Vec::from_iter(stored.steps.into_iter().map(step));
        Self { bytes: size_of_all(&steps), steps, forgotten: 0, cursor: stored.cursor }
    }

    pub(crate) fn push(&mut self, label: String, time: i64, origin: StepOrigin, unwritten: Weak<NewStep>) {
        self.bytes = self.bytes.saturating_sub(size_of_all(&self.steps()[self.applied()..]));
        self.steps.truncate(self.forgotten + self.applied());
        self.cursor += 1;
        self.steps.push(Step { id: self.cursor, label, time, origin, bytes: 0, unwritten });
    }

    pub(crate) fn set_cursor(&mut self, cursor: u64) {
        self.cursor = cursor;
    }

    /// The step may have been undone and replaced by another of the same id, whose size this is not.
    pub(crate) fn note_size(&mut self, written: &Weak<NewStep>, id: u64, bytes: u64) {
        if let Ok(index) = self.steps.binary_search_by_key(&id, |step| step.id)
            && index >= self.forgotten
            && self.steps[index].unwritten.ptr_eq(written)
        {
            (self.steps[index].bytes, self.steps[index].unwritten) = (bytes, Weak::new());
            self.bytes = self.bytes.saturating_add(bytes);
        }
    }

    /// Forgets the oldest applied steps until the rest fit in `limit` bytes, sparing the last `spared`. Gives the id of
    /// the oldest step left, if any were forgotten.
    pub(crate) fn trim(&mut self, limit: u64, spared: usize) -> Option<u64> {
        let mut total = self.bytes;
        let over_limit = |step: &&Step| {
            let is_over = total >= limit;
            total = total.saturating_sub(step.bytes);
            is_over
        };
        let count = self.steps()[..self.applied().saturating_sub(spared)].iter().take_while(over_limit).count();
        let oldest_left = self.steps()[..count].last()?.id + 1;
        self.bytes = self.bytes.saturating_sub(size_of_all(&self.steps()[..count]));
        self.forgotten += count;
        if self.forgotten > self.steps.len() / 2 {
            self.steps.drain(..std::mem::take(&mut self.forgotten));
        }
        Some(oldest_left)
    }
}

fn size_of_all(steps: &[Step]) -> u64 {
    steps.iter().fold(0, |sum, step| sum.saturating_add(step.bytes))
}
