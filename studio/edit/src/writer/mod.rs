//! The thread that owns the write connection. Jobs are done strictly in order, and a job leaves the queue only once it
//! is durable: after a failure everything waits for a retry, and nothing is lost from memory.

mod job;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::JoinHandle;
use std::time::Duration;

pub(crate) use job::{Job, NewStep};
use loam_mud::{Mud, StepSummary, Whereabouts};

use crate::{Error, Result, Waker, lock};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaveState {
    /// Every edit is durable.
    Saved,
    Saving,
    /// A write failed for this reason. The edits wait for a retry.
    Failed(String),
}

/// What a failure is holding up.
pub(crate) struct Backlog {
    pub(crate) jobs: Vec<Job>,
    /// How many came before them.
    pub(crate) jobs_done: u64,
}

pub(crate) struct Writer {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<Mud>>,
    pub(crate) whereabouts: Whereabouts,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Job>,
    jobs_done: u64,
    failure: Option<String>,
    /// As of the last failure.
    is_overwritten: bool,
    written: Vec<(Weak<NewStep>, StepSummary)>,
    is_closing: bool,
    waker: Option<Waker>,
}

/// After this long with nothing to write, the log is merged, so that a copy of the one file is whole.
const IDLE: Duration = Duration::from_secs(1);

const PANICKED: &str = "writing failed because of a bug in Loam";

impl Writer {
    pub(crate) fn start(mud: Mud) -> Self {
        Self::resume(mud, Arc::default())
    }

    /// Writes what is waiting, then gives unused space back.
    pub(crate) fn compact(&mut self) -> Result<(u64, u64)> {
        self.flush()?;
        self.shared.update(|state| state.is_closing = true);
        let mud = self.thread.take().and_then(|thread| thread.join().ok());
        let mut mud = mud.ok_or_else(|| Error::NotSaved(PANICKED.to_owned()))?;
        let sizes = mud.compact();
        self.shared.update(|state| state.is_closing = false);
        *self = Self::resume(mud, self.shared.clone());
        Ok(sizes?)
    }

    fn resume(mut mud: Mud, shared: Arc<Shared>) -> Self {
        let (theirs, whereabouts) = (shared.clone(), mud.whereabouts());
        let thread = std::thread::spawn(move || {
            theirs.work(&mut mud);
            mud
        });
        Self { shared, thread: Some(thread), whereabouts }
    }

    pub(crate) fn send(&self, job: Job) {
        self.shared.update(|state| {
            // A jump through the history is then one commit. The first job may be under way.
            if state.queue.len() > 1 && matches!((state.queue.back(), &job), (Some(Job::Travel(_)), Job::Travel(_))) {
                state.queue.pop_back();
            }
            state.queue.push_back(job);
        });
    }

    pub(crate) fn set_waker(&self, waker: Waker) {
        lock(&self.shared.state).waker = Some(waker);
    }

    pub(crate) fn state(&self) -> SaveState {
        let state = lock(&self.shared.state);
        let healthy = if state.queue.is_empty() { SaveState::Saved } else { SaveState::Saving };
        state.failure.clone().map_or(healthy, SaveState::Failed)
    }

    /// The steps that have become durable since the last call.
    pub(crate) fn take_written(&self) -> Vec<(Weak<NewStep>, StepSummary)> {
        std::mem::take(&mut lock(&self.shared.state).written)
    }

    pub(crate) fn retry(&self) {
        self.shared.update(|state| state.failure = None);
    }

    /// Waits until everything sent is durable, or a write has failed.
    pub(crate) fn flush(&self) -> Result<()> {
        self.settled().failure.clone().map_or(Ok(()), |failure| Err(Error::NotSaved(failure)))
    }

    /// `None` if the file is no longer the one that the jobs follow on from.
    pub(crate) fn backlog(&self) -> Option<Backlog> {
        self.send(Job::Confirm);
        let state = self.settled();
        let backlog = || Backlog { jobs: state.queue.iter().cloned().collect(), jobs_done: state.jobs_done };
        (state.failure.is_none() || !state.is_overwritten).then(backlog)
    }

    /// Gives a failed write one last try, writes what can be written, and closes the file.
    pub(crate) fn stop(&mut self) -> Result<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        self.shared.update(|state| (state.is_closing, state.failure) = (true, None));
        let mud = thread.join().map_err(|_| Error::NotSaved(PANICKED.to_owned()))?;
        self.flush()?;
        Ok(mud.close()?)
    }

    fn settled(&self) -> MutexGuard<'_, State> {
        let is_busy = |state: &mut State| !state.queue.is_empty() && state.failure.is_none();
        self.shared.changed.wait_while(lock(&self.shared.state), is_busy).unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.stop().ok();
    }
}

impl Shared {
    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        self.changed.notify_all();
    }

    fn work(&self, mud: &mut Mud) {
        let mut patience = Duration::MAX;
        loop {
            let has_work = |state: &State| !state.queue.is_empty() && state.failure.is_none();
            let is_idle = |state: &mut State| !has_work(state) && !state.is_closing;
            let waited = self.changed.wait_timeout_while(lock(&self.state), patience, is_idle);
            let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            let job = state.queue.front().filter(|_| has_work(&state)).cloned();
            let is_closing = state.is_closing;
            drop(state);
            match job {
                Some(job) => {
                    self.perform(job, mud);
                    patience = IDLE;
                }
                None if is_closing => return,
                // The log is durable too, so a merge that fails loses nothing; closing tries again.
                None => patience = if matches!(mud.merge_log(), Ok(false)) { IDLE * 5 } else { Duration::MAX },
            }
        }
    }

    fn perform(&self, job: Job, mud: &mut Mud) {
        // Were this thread to die, the queue would wait for ever while the window said "Saving".
        let result = catch_unwind(AssertUnwindSafe(|| job.perform(mud).map_err(|error| error.to_string())));
        self.update(|state| match result.unwrap_or_else(|_| Err(PANICKED.to_owned())) {
            Ok(summary) => {
                state.queue.pop_front();
                state.jobs_done += 1;
                if let (Job::Step(step), Some(summary)) = (&job, summary) {
                    state.written.push((Arc::downgrade(step), summary));
                }
            }
            Err(failure) => (state.failure, state.is_overwritten) = (Some(failure), mud.is_overwritten()),
        });
        let waker = lock(&self.state).waker.clone();
        waker.iter().for_each(|wake| wake());
    }
}
