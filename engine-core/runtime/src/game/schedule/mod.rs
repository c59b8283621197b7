//! The game's clock, and everything that waits for it.

mod deliveries;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use loam_scene::{Key, KeyMap};
use mlua::{Function, Thread};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graphs::GraphRun;
use super::messages::{Link, Motion};
use super::play::Agent;
use super::{Message, STEP_SECONDS, Tween};
use crate::vm::Outcome;

/// Time is counted in whole ticks, of a length that divides both a step and a millisecond, so it never drifts.
pub(super) const TICKS_A_SECOND: f64 = 705_600_000.0;
const MOST_TASKS: usize = 250_000;

pub(crate) struct Schedule {
    now: u64,
    /// A step at a time scale of 0 still takes one tick, so that what waits for a step goes on. Scripts do not see these.
    frozen_steps: u64,
    pub time_scale: f64,
    /// How much time the present step covers.
    pub(super) seconds_in_step: f64,
    pub(super) entries: KeyMap<Entry, TaskId>,
    /// By time, then by when they were made.
    queue: BTreeSet<(u64, TaskId)>,
    /// The worlds that are paused, and since when.
    paused: FxHashMap<Key, u64>,
    next_id: u64,
    /// How many tasks have run in this step.
    pub(super) spent: usize,
    /// How many are due, but wait for a budget.
    pub(super) held: usize,
    /// The graphs and moves that each message has begun. Its timer stands for them too.
    offshoots: FxHashMap<TaskId, FxHashSet<TaskId>>,
    /// How many entries there were when those of dead owners were last swept out.
    pub(super) swept_size: usize,
    /// The tween that each field of each thing last had.
    pub(super) tweens: FxHashMap<(usize, loam_scene::Name), TaskId>,
    /// The coroutines that wait for each task to end.
    pub(super) waiters: FxHashMap<TaskId, Vec<TaskId>>,
    /// The task whose coroutine is running.
    pub(super) resumed: Option<(TaskId, Thread)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TaskId(u64);

pub(super) struct Entry {
    pub owner: Agent,
    /// The script that is blamed for it.
    pub script: Option<Key>,
    pub task: Task,
    /// The delivery that set it off with no delay.
    pub cause: Option<Rc<Link>>,
    /// The message that it is an offshoot of.
    pub stem: Option<TaskId>,
    is_held: bool,
    due: u64,
    /// It is due at a time that was asked for, which a pause does not put off.
    is_absolute: bool,
    repeat: Option<Repeat>,
}

#[derive(Clone)]
pub(crate) enum Task {
    Call(Function),
    Deliver(Rc<Message>),
    Graph(Rc<RefCell<GraphRun>>),
    Move(Rc<Motion>),
    Resume(Thread),
    /// Looks each step whether the function gives true, and then resumes.
    ResumeWhen(Thread, Function),
    /// Resumes when the other task ends. It also looks each step, in case that one's owner has gone.
    ResumeAfter(Thread, TaskId),
    Tween(Box<Tween>),
}

#[derive(Clone, Copy)]
pub(crate) enum Timing {
    After(f64),
    At(f64),
    NextStep,
}

#[derive(Clone, Copy)]
pub(crate) struct Repeat {
    pub every: f64,
    /// How often it runs in all; `None` for ever.
    pub times: Option<u64>,
}

impl Default for Schedule {
    fn default() -> Self {
        let (entries, queue, paused, tweens, waiters, offshoots) = Default::default();
        let (now, frozen_steps, next_id, spent, swept_size) = (0, 0, 1, 0, 0);
        Self {
            now,
            frozen_steps,
            time_scale: 1.0,
            seconds_in_step: 0.0,
            entries,
            queue,
            paused,
            next_id,
            spent,
            held: 0,
            offshoots,
            swept_size,
            tweens,
            waiters,
            resumed: None,
        }
    }
}

impl TaskId {
    /// Stands for a task that was never scheduled, as outside a game.
    pub(crate) const NONE: Self = Self(0);
}

impl Entry {
    pub(super) fn repeats(&self) -> bool {
        self.repeat.is_some()
    }

    /// Whether it repeats, at most once in an ordinary step.
    pub(super) fn is_steady(&self) -> bool {
        self.repeat.is_some_and(|repeat| repeat.every >= STEP_SECONDS)
    }
}

impl Schedule {
    pub(crate) fn now(&self) -> f64 {
        (self.now - self.frozen_steps) as f64 / TICKS_A_SECOND
    }

    pub(crate) fn cancel(&mut self, id: TaskId) {
        self.offshoots.remove(&id).into_iter().flatten().for_each(|offshoot| self.remove(offshoot));
        self.remove(id);
    }

    fn due_for(&self, timing: Timing, now: u64) -> u64 {
        match timing {
            Timing::After(seconds) => now.saturating_add(ticks(seconds)),
            Timing::At(seconds) => ticks(seconds).saturating_add(self.frozen_steps).max(now),
            Timing::NextStep => now + 1,
        }
    }

    fn unlist(&mut self, id: TaskId, entry: &Entry) {
        self.queue.remove(&(entry.due, id));
        self.held -= usize::from(entry.is_held);
        if let Some((stem, offshoots)) = entry.stem.and_then(|stem| Some((stem, self.offshoots.get_mut(&stem)?)))
            && offshoots.remove(&id)
            && offshoots.is_empty()
        {
            self.offshoots.remove(&stem);
        }
    }

    /// Ends a task, but not its offshoots.
    pub(super) fn remove(&mut self, id: TaskId) {
        if let Some(entry) = self.entries.remove(&id) {
            self.unlist(id, &entry);
        }
        for waiter in self.waiters.remove(&id).unwrap_or_default() {
            if matches!(self.entries.get(&waiter), Some(Entry { task: Task::ResumeAfter(_, other), .. }) if *other == id)
            {
                self.enqueue(waiter, Timing::After(0.0));
            }
        }
    }

    /// Moves the clock on by a step, and gives the seconds that this covers.
    pub(super) fn advance(&mut self) -> f64 {
        (self.seconds_in_step, self.spent) = (STEP_SECONDS * self.time_scale, 0);
        let passed = ticks(self.seconds_in_step);
        self.now += passed.max(1);
        self.frozen_steps += u64::from(passed == 0);
        self.seconds_in_step
    }

    /// Makes a task that waits for nothing yet.
    pub(super) fn add(
        &mut self,
        owner: Agent,
        script: Option<Key>,
        task: Task,
        repeat: Option<Repeat>,
    ) -> Outcome<TaskId> {
        if self.entries.len() >= MOST_TASKS {
            return Err(format!("At most {MOST_TASKS} timers, tweens and messages can be waiting").into());
        }
        let id = TaskId(self.next_id);
        self.next_id += 1;
        let (cause, stem, is_held, is_absolute) = Default::default();
        self.entries
            .insert(id, Entry { owner, script, task, cause, stem, is_held, due: u64::MAX, is_absolute, repeat });
        Ok(id)
    }

    pub(super) fn enqueue(&mut self, id: TaskId, timing: Timing) {
        let owner = self.entries.get(&id).and_then(|entry| entry.owner.entity());
        let paused_since = owner.and_then(|entity| self.paused.get(&entity.world));
        let due = self.due_for(timing, paused_since.copied().unwrap_or(self.now));
        let Some(entry) = self.entries.get_mut(&id) else { return };
        self.queue.remove(&(entry.due, id));
        (entry.due, entry.is_absolute) = (due, matches!(timing, Timing::At(_)));
        self.queue.extend(paused_since.is_none().then_some((entry.due, id)));
    }

    /// The next task that is due. It stays known while it runs, until [`Schedule::finish`].
    pub(super) fn pop_due(&mut self) -> Option<TaskId> {
        self.queue.first().filter(|(due, _)| *due <= self.now)?;
        self.queue.pop_first().map(|(_, id)| id)
    }

    /// The id of the next task to be made. Later tasks have greater ones.
    pub(super) fn next_id(&self) -> TaskId {
        TaskId(self.next_id)
    }

    pub(super) fn made_since(&self, first: TaskId) -> usize {
        (self.next_id - first.0) as usize
    }

    pub(super) fn cancel_since(&mut self, first: TaskId, is_over: impl Fn(&Entry) -> bool) {
        for id in (first.0..self.next_id).map(TaskId) {
            if self.entries.get(&id).is_some_and(&is_over) {
                self.cancel(id);
            }
        }
    }

    pub(super) fn cancel_due(&mut self, is_over: impl Fn(&Entry) -> bool) {
        let due = self.queue.iter().take_while(|(due, _)| *due <= self.now).map(|(_, id)| *id);
        let due = due.chain(self.entries.iter().filter(|(_, entry)| entry.is_held).map(|(id, _)| *id));
        let over = Vec::from_iter(due.filter(|id| self.entries.get(id).is_some_and(&is_over)));
        over.into_iter().for_each(|id| self.cancel(id));
    }

    /// Lets a task that has run repeat, or forgets it.
    pub(super) fn finish(&mut self, id: TaskId) {
        let Some(entry) = self.entries.get_mut(&id) else { return };
        match &mut entry.repeat {
            Some(Repeat { every, times }) if times.is_none_or(|times| times > 1) => {
                *times = times.map(|times| times - 1);
                self.queue.remove(&(entry.due, id));
                (entry.is_absolute, entry.cause) = (false, None);
                // Counted from when it was due, so that lateness does not add up.
                entry.due = entry.due.saturating_add(ticks(*every).max(1));
                let is_paused = entry.owner.entity().is_some_and(|entity| self.paused.contains_key(&entity.world));
                self.queue.extend((!is_paused).then_some((entry.due, id)));
            }
            _ => self.remove(id),
        }
    }

    /// Whether a task that has run has asked to run again.
    pub(super) fn is_waiting(&self, id: TaskId) -> bool {
        let is_held =
            |entry: &Entry| entry.owner.entity().is_some_and(|entity| self.paused.contains_key(&entity.world));
        self.entries.get(&id).is_some_and(|entry| self.queue.contains(&(entry.due, id)) || is_held(entry))
    }

    /// Stops or restarts time for the tasks of one world.
    pub(super) fn set_paused(&mut self, world: Key, is_paused: bool) {
        let since = if is_paused { self.paused.insert(world, self.now) } else { self.paused.remove(&world) };
        let is_in_world = |entry: &Entry| entry.owner.entity().is_some_and(|entity| entity.world == world);
        for (id, entry) in self.entries.iter_mut().filter(|(_, entry)| is_in_world(entry)) {
            self.queue.remove(&(entry.due, *id));
            self.held -= usize::from(std::mem::take(&mut entry.is_held));
            if let Some(since) = since.filter(|_| !is_paused) {
                entry.due = if entry.is_absolute {
                    entry.due.max(self.now)
                } else {
                    entry.due.saturating_add(self.now - since)
                };
                self.queue.insert((entry.due, *id));
            }
        }
    }

    pub(super) fn cancel_where(&mut self, is_over: impl Fn(TaskId, &Entry) -> bool) {
        for (id, entry) in Vec::from_iter(self.entries.extract_if(|id, entry| is_over(*id, entry))) {
            self.unlist(id, &entry);
        }
        self.tweens.retain(|_, id| self.entries.contains_key(id));
        self.waiters.retain(|id, _| self.entries.contains_key(id));
        self.swept_size = self.entries.len();
    }
}

pub(super) fn ticks(seconds: f64) -> u64 {
    (seconds * TICKS_A_SECOND).round() as u64
}
