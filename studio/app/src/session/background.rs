//! The work that must not hold up a frame: above all, reading a large world.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use loam_edit::{Bug, Selection, Waker, contain};
use loam_scene::{Key, Library};

use super::{Play, Session};

pub(super) struct Loading {
    world: Key,
    rows_read: Arc<AtomicUsize>,
    outcome: Receiver<loam_edit::Result<()>>,
}

/// A world that loads within this time shows without a page that says it is loading.
pub(super) const UNNOTICED_WAIT: Duration = Duration::from_millis(100);

/// An edit script may nest calls as deeply here as on the command line.
const STACK_BYTES: usize = 16 << 20;

thread_local! {
    /// What has stopped the jobs that this thread started.
    static BUGS: (Sender<Bug>, Receiver<Bug>) = mpsc::channel();
}

impl Session {
    pub(super) fn report_failed_jobs(&mut self) {
        BUGS.with(|(_, bugs)| {
            bugs.try_iter().for_each(|bug| self.log.error(format_args!("A background job was stopped by {bug}")));
        });
    }

    /// The path of the world that is being read. Nothing may be edited meanwhile.
    pub(crate) fn loading_world(&self) -> Option<String> {
        self.loading.as_ref().map(|loading| self.project.assets().path(loading.world))
    }

    /// Of the world that is being read.
    pub(crate) fn rows_read(&self) -> usize {
        self.loading.as_ref().map_or(0, |loading| loading.rows_read.load(Ordering::Relaxed))
    }

    pub(crate) fn is_busy(&self) -> bool {
        let is_starting = self.play.as_ref().is_some_and(Play::is_starting);
        self.loading.is_some()
            || self.imports.is_running()
            || self.stage.is_loading()
            || is_starting
            || !self.farewells.is_empty()
            || self.problems.stranded.is_running()
            || self.next_tool.is_some()
            || self.has_long_edit()
            || self.running_tool.is_some()
            || !self.exports.is_empty()
            || self.building.running.is_some()
            || self.tests.is_some()
            || (self.navigation.bake.is_some() && self.play.is_none())
            || self.team.is_busy()
            || self.safety.is_busy()
    }

    /// Begins or goes on reading a world, and tells whether it is ready to show.
    pub(super) fn load_world(&mut self, world: Option<Key>) -> bool {
        let assets = self.project.assets().clone();
        let Some(world) = world.filter(|world| self.loading.is_some() || !assets.is_loaded(*world)) else {
            return true;
        };
        let patience = if self.loading.is_some() { Duration::ZERO } else { UNNOTICED_WAIT };
        let start = || {
            let rows_read = Arc::<AtomicUsize>::default();
            let count = rows_read.clone();
            let outcome = in_background(self.waker.clone(), move || assets.world_counting(world, &count).map(drop));
            Loading { world, rows_read, outcome }
        };
        let loading = self.loading.take().unwrap_or_else(start);
        match loading.outcome.recv_timeout(patience) {
            Ok(Ok(())) => return true,
            Err(RecvTimeoutError::Timeout) => self.loading = Some(loading),
            failure => {
                self.report(failure.unwrap_or(Ok(())));
                self.project.select(self.shown.world().map(|world| Selection::new(world, [])).unwrap_or_default());
            }
        }
        false
    }
}

/// If the work panics, or no thread can be had, the receiver is disconnected.
pub(crate) fn in_background<T: Send + 'static>(waker: Waker, work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    let bugs = BUGS.with(|(sender, _)| sender.clone());
    let job = move || {
        let is_awaited = match contain(work) {
            Ok(outcome) => sender.send(outcome).is_ok(),
            Err(bug) => bugs.send(bug).is_ok(),
        };
        drop(sender);
        is_awaited.then(|| waker())
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(job).ok();
    receiver
}
