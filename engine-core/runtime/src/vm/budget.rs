//! Stopping a script that takes too long or too much.
//!
//! Time is the thread's processor time, so a busy machine does not stop an honest script. Once the budget is spent,
//! every interrupt fails, so `pcall` cannot carry on.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use loam_scene::ScriptError;
use mlua::VmState;

use super::Vm;
use super::alarm::Snooze;

pub(crate) const LOAD_TIME: Duration = Duration::from_secs(1);
pub(crate) const INIT_TIME: Duration = Duration::from_millis(250);
const MEMORY: usize = 256 << 20;
/// Allocation itself fails only this far past the budget, which leaves room to find the line at fault.
const MEMORY_MARGIN: usize = 64 << 20;

/// Why a budgeted call failed.
pub(crate) struct Stop {
    pub error: ScriptError,
    pub is_over_budget: bool,
}

#[derive(Default)]
pub(super) struct Watchdog {
    allowance: Cell<Option<Allowance>>,
    /// Bytes that the running call had the engine allocate.
    charged: Cell<usize>,
    /// Bytes in use after the last full collection.
    settled: Cell<usize>,
    tripped: RefCell<Option<ScriptError>>,
    /// Set if the interrupt need not run all the time.
    pub snooze: RefCell<Option<Snooze>>,
}

#[derive(Clone, Copy)]
struct Allowance {
    limit: Duration,
    started: Duration,
    /// The processor's clock is slow to read, and cannot run out before this.
    next_look: Instant,
}

/// How long this thread has run, or the time that has passed where the system does not tell.
pub(crate) fn processor_time() -> Duration {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if let Ok(time) = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into() {
        return time;
    }
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}

impl Vm {
    pub(crate) fn budgeted<T>(&self, limit: Duration, run: impl FnOnce() -> Result<T, ScriptError>) -> Result<T, Stop> {
        let watchdog = &self.state.watchdog;
        // A call inside another shares its budget.
        if watchdog.allowance.get().is_some() {
            return run().map_err(|error| Stop { error, is_over_budget: watchdog.tripped.borrow().is_some() });
        }
        // One script must not pay for the garbage of those before it.
        if self.lua.used_memory() > watchdog.settled.get() + MEMORY / 4 {
            self.collect_garbage();
        }
        watchdog.charged.set(0);
        watchdog.allowance.set(Some(Allowance { limit, started: processor_time(), next_look: Instant::now() + limit }));
        let result = run();
        watchdog.allowance.set(None);
        match watchdog.tripped.take() {
            Some(error) => Err(Stop { error, is_over_budget: true }),
            None => result.map_err(|error| Stop { error, is_over_budget: false }),
        }
    }

    /// Counts memory outside Lua's heap against the running call.
    pub(crate) fn charge(&self, bytes: usize) {
        self.state.watchdog.charged.update(|charged| charged.saturating_add(bytes));
    }

    pub(crate) fn collect_garbage(&self) {
        if self.lua.gc_collect().is_ok() {
            self.state.watchdog.settled.set(self.lua.used_memory());
        }
    }

    pub(super) fn watch(&self) -> mlua::Result<()> {
        self.lua.set_memory_limit(MEMORY + MEMORY_MARGIN)?;
        let state = self.state.clone();
        self.lua.set_interrupt(move |lua| {
            if state.watchdog.tripped.borrow().is_none()
                && let Some(message) = state.watchdog.overrun(lua.used_memory())
            {
                Vm { lua: lua.clone(), state: state.clone() }.trip(message);
            }
            match &*state.watchdog.tripped.borrow() {
                Some(error) => Err(mlua::Error::external(error.clone())),
                None => {
                    state.watchdog.snooze.borrow().iter().for_each(Snooze::until_next_look);
                    Ok(VmState::Continue)
                }
            }
        });
        Ok(())
    }

    /// Gives the running call as long as loading a script may take.
    pub(super) fn allow_loading(&self) {
        let longer = |allowance: Allowance| Allowance { limit: allowance.limit.max(LOAD_TIME), ..allowance };
        self.state.watchdog.allowance.update(|allowance| allowance.map(longer));
    }

    /// Does work that is the engine's own, without counting its time against the running call.
    pub(crate) fn unclocked<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = processor_time();
        let result = work();
        let spent = processor_time().saturating_sub(before);
        let later = |allowance: Allowance| Allowance { started: allowance.started + spent, ..allowance };
        // A script that keeps requiring a broken module must still run out of time.
        if self.state.modules.running.borrow().is_none() {
            self.state.watchdog.allowance.update(|allowance| allowance.map(later));
        }
        result
    }

    /// Stops the running call, if it is budgeted, since an allocation was refused.
    pub(super) fn run_out_of_memory(&self) {
        if self.state.watchdog.allowance.get().is_some() {
            self.trip(too_much_memory());
        }
    }

    fn trip(&self, message: String) {
        let error = self.error_here(message);
        self.state.watchdog.snooze.borrow().iter().for_each(Snooze::ring);
        self.state.watchdog.tripped.borrow_mut().get_or_insert(error);
    }
}

impl Watchdog {
    fn overrun(&self, used_memory: usize) -> Option<String> {
        let allowance = self.allowance.get()?;
        if used_memory.saturating_add(self.charged.get()) > MEMORY {
            return Some(too_much_memory());
        }
        let now = Instant::now();
        if now < allowance.next_look {
            return None;
        }
        let Some(left) = allowance.limit.checked_sub(processor_time().saturating_sub(allowance.started)) else {
            let seconds = allowance.limit.as_secs_f32();
            return Some(format!("The script was stopped at its time limit of {seconds} s; does it loop forever?"));
        };
        self.allowance.set(Some(Allowance { next_look: now + left, ..allowance }));
        None
    }
}

fn too_much_memory() -> String {
    format!("The script was stopped for using more than {} MB of memory", MEMORY >> 20)
}
