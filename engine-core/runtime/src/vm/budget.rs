//! Stopping a script that takes too long or too much.
//!
//! Time is the thread's processor time, so a busy machine does not stop an honest script. Once the budget is spent,
//! every interrupt fails, so `pcall` cannot carry on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use loam_scene::ScriptError;
use mlua::VmState;

use super::alarm::Snooze;
use super::{Vm, processor_time};

pub(crate) const LOAD_TIME: Duration = Duration::from_secs(1);
pub(crate) const INIT_TIME: Duration = Duration::from_millis(250);
const MEMORY: usize = 256 << 20;
/// Allocation itself fails only this far past the budget, which leaves room to find the line at fault.
const MEMORY_MARGIN: usize = 64 << 20;

/// For an edit script in the window, where an endless one must not take the editor down with it.
const TOOL_MEMORY: usize = 2 << 30;

/// In a game, a call that has taken less than this is not blamed for a full heap.
const GREEDY_GROWTH: usize = 16 << 20;
/// In a game, up to this much of what stopped scripts still hold does not count against the others.
const MOST_WRITTEN_OFF: usize = 768 << 20;

/// Why a budgeted call failed.
pub(crate) struct Stop {
    pub error: ScriptError,
    pub is_over_budget: bool,
}

/// Keeps the watchdog from stopping the engine's own Lua halfway.
#[derive(Clone, Default)]
pub(crate) struct Truce(Rc<Cell<bool>>);

#[derive(Default)]
pub(super) struct Watchdog {
    allowance: Cell<Option<Allowance>>,
    /// Bytes that the running call had the engine allocate.
    charged: Cell<usize>,
    /// Bytes in use after the last full collection.
    settled: Cell<usize>,
    written_off: Cell<usize>,
    truce: Truce,
    tripped: RefCell<Option<ScriptError>>,
    /// Set if the interrupt need not run all the time.
    pub snooze: RefCell<Option<Snooze>>,
}

#[derive(Clone, Copy)]
struct Allowance {
    limit: Duration,
    /// The processor's clock at the watchdog's first look, and the time before which it cannot run out. That clock is
    /// slow to read, and most calls are over before anyone looks.
    clock: Option<(Duration, Instant)>,
    memory_before: usize,
}

impl Allowance {
    fn put_off(self, spent: Duration) -> Self {
        Self { clock: self.clock.map(|(started, next_look)| (started + spent, next_look)), ..self }
    }
}

impl Vm {
    pub(crate) fn budgeted<T>(&self, limit: Duration, run: impl FnOnce() -> Result<T, ScriptError>) -> Result<T, Stop> {
        let watchdog = &self.state.watchdog;
        if watchdog.allowance.get().is_some() {
            return self.share_budget(limit, run);
        }
        // One script must not pay for the garbage of those before it.
        if self.lua.used_memory() > watchdog.settled.get() + MEMORY / 4 {
            self.collect_garbage();
        }
        self.grant(limit);
        let result = run();
        watchdog.allowance.set(None);
        match watchdog.tripped.take() {
            Some(error) => {
                self.write_off_memory();
                Err(Stop { error, is_over_budget: true })
            }
            None => result.map_err(|error| Stop { error, is_over_budget: false }),
        }
    }

    pub(crate) fn truce(&self) -> Truce {
        self.state.watchdog.truce.clone()
    }

    /// Whether the outermost call has run out of budget, and has yet to return.
    pub(crate) fn is_stopping(&self) -> bool {
        self.state.watchdog.tripped.borrow().is_some()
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
            if state.watchdog.truce.0.get() {
                return Ok(VmState::Continue);
            } else if state.watchdog.tripped.borrow().is_none()
                && let Some(message) = state.watchdog.overrun(lua.used_memory())
                && !state.debugging.get().is_some_and(|debugging| debugging.asks_for_grace(&message))
            {
                Vm { lua: lua.clone(), state: state.clone() }.trip(message);
            }
            if let Some(debugging) = state.debugging.get() {
                debugging.heed_signal(&Vm { lua: lua.clone(), state: state.clone() });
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

    /// In place of a budget: fails every interrupt once the flag is set.
    pub(crate) fn heed(&self, is_cancelled: Arc<AtomicBool>) -> mlua::Result<()> {
        self.lua.set_memory_limit(TOOL_MEMORY)?;
        self.lua.set_interrupt(move |_| match is_cancelled.load(Ordering::Relaxed) {
            true => Err(mlua::Error::runtime("Cancelled")),
            false => Ok(VmState::Continue),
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
        // A script that keeps requiring a broken module must still run out of time.
        if self.state.modules.running.borrow().is_none() {
            self.state.watchdog.allowance.update(|allowance| allowance.map(|it| it.put_off(spent)));
        }
        result
    }

    /// Puts the running call's budget aside, with its clock stopped. Calls that `work` makes get budgets of their own.
    pub(crate) fn aside(&self, work: impl FnOnce()) {
        let watchdog = &self.state.watchdog;
        let (allowance, tripped, charged) =
            (watchdog.allowance.take(), watchdog.tripped.take(), watchdog.charged.get());
        let (had_truce, before) = (watchdog.truce.0.replace(false), processor_time());
        match self.play() {
            Some(play) => play.profiler.leaving_out(work),
            None => work(),
        }
        let spent = processor_time().saturating_sub(before);
        watchdog.allowance.set(allowance.map(|it| it.put_off(spent)));
        watchdog.snooze.borrow().iter().filter(|_| tripped.is_some()).for_each(Snooze::ring);
        watchdog.tripped.replace(tripped);
        watchdog.charged.set(charged);
        watchdog.truce.0.set(had_truce);
    }

    /// Stops the running call, if it is budgeted, since an allocation was refused.
    pub(super) fn run_out_of_memory(&self) {
        if self.state.watchdog.allowance.get().is_some() {
            self.trip(too_much_memory());
        }
    }

    fn grant(&self, limit: Duration) {
        let memory_before = self.lua.used_memory();
        self.state.watchdog.charged.set(0);
        self.state.watchdog.allowance.set(Some(Allowance { limit, clock: None, memory_before }));
    }

    /// Runs a call inside another, on the same budget. In a game, one that itself used up most of that is stopped
    /// alone, and its caller starts afresh.
    fn share_budget<T>(&self, limit: Duration, run: impl FnOnce() -> Result<T, ScriptError>) -> Result<T, Stop> {
        let (watchdog, started, memory_before) = (&self.state.watchdog, Instant::now(), self.lua.used_memory());
        let was_stopping = self.is_stopping();
        let result = run();
        if self.play().is_none() || !self.is_stopping() {
            return result.map_err(|error| Stop { error, is_over_budget: self.is_stopping() });
        }
        let is_greedy = started.elapsed() > limit / 2 || self.lua.used_memory() > memory_before + MEMORY / 2;
        let own_overrun = watchdog.tripped.borrow_mut().take_if(|_| is_greedy && !was_stopping);
        match own_overrun {
            None => result.map_err(|error| Stop { error, is_over_budget: false }),
            Some(error) => {
                self.write_off_memory();
                self.grant(limit);
                Err(Stop { error, is_over_budget: true })
            }
        }
    }

    /// What a stopped script still holds would otherwise fail every script after it.
    fn write_off_memory(&self) {
        let watchdog = &self.state.watchdog;
        if self.play().is_some() && self.lua.used_memory() > watchdog.written_off.get() + MEMORY / 2 {
            self.collect_garbage();
            watchdog.written_off.set(self.lua.used_memory().min(MOST_WRITTEN_OFF));
            self.lua.set_memory_limit(watchdog.written_off.get() + MEMORY + MEMORY_MARGIN).ok();
        }
    }

    fn trip(&self, message: String) {
        let error = self.error_here(message);
        self.state.watchdog.snooze.borrow().iter().for_each(Snooze::ring);
        self.state.watchdog.tripped.borrow_mut().get_or_insert(error);
    }
}

impl Truce {
    /// `run` must come to an end by itself.
    pub(crate) fn during<T>(&self, run: impl FnOnce() -> T) -> T {
        let outer = self.0.replace(true);
        let result = run();
        self.0.set(outer);
        result
    }
}

impl Watchdog {
    fn overrun(&self, used_memory: usize) -> Option<String> {
        let allowance = self.allowance.get()?;
        let used_memory = used_memory.saturating_add(self.charged.get());
        // Where the watchdog looks only now and then, a slow leak is left to the allocation that fails.
        let is_greedy = self.snooze.borrow().is_none() || used_memory > allowance.memory_before + GREEDY_GROWTH;
        if used_memory > MEMORY + self.written_off.get() && is_greedy {
            return Some(too_much_memory());
        }
        let now = Instant::now();
        let started = match allowance.clock {
            Some((_, next_look)) if now < next_look => return None,
            clock => clock.map_or_else(processor_time, |(started, _)| started),
        };
        let Some(left) = allowance.limit.checked_sub(processor_time().saturating_sub(started)) else {
            let seconds = allowance.limit.as_secs_f32();
            return Some(format!("The script was stopped at its time limit of {seconds} s; does it loop forever?"));
        };
        self.allowance.set(Some(Allowance { clock: Some((started, now + left)), ..allowance }));
        None
    }
}

fn too_much_memory() -> String {
    format!("The script was stopped for using more than {} MB of memory", MEMORY >> 20)
}
