//! Deciding whether to stop, at a breakpoint or an error.

use std::cell::{Cell, RefCell};

use loam_scene::{Key, ScriptError};
use mlua::{Function, Thread, Value as LuaValue};
use rustc_hash::FxHashSet;

use super::luau::{self, Call};
use super::scope::{Evaluator, Scope};
use super::stepping::Step;
use super::traps::{Reach, Traps};
use super::{Breakpoints, Debugger, Reason, Resume, Signal, Stopped, stack};
use crate::vm::Vm;

/// A debugger's part of a virtual machine.
pub(crate) struct Debugging {
    debugger: Box<dyn Debugger>,
    pub(super) traps: RefCell<Traps>,
    pub(super) evaluator: Evaluator,
    main: Thread,
    step: RefCell<Option<Step>>,
    /// Why to stop at whatever line comes next.
    wanted_stop: RefCell<Option<Reason>>,
    has_had_grace: Cell<bool>,
    is_detached: Cell<bool>,
    /// Code that the debugger itself runs never stops.
    is_busy: Cell<bool>,
    /// Fifty entities that fail at one line stop the game once.
    failed_lines: RefCell<FxHashSet<(Option<Key>, Option<u32>)>>,
}

const MOST_FRAMES: usize = 200;

impl Debugging {
    /// Call it before any script has run.
    pub(crate) fn attach(vm: &Vm, debugger: Box<dyn Debugger>, breakpoints: Breakpoints) -> mlua::Result<()> {
        let debugging = Self {
            debugger,
            traps: RefCell::new(Traps::new(&vm.lua, breakpoints)?),
            evaluator: Evaluator::new(vm)?,
            main: vm.lua.current_thread(),
            step: RefCell::default(),
            wanted_stop: RefCell::default(),
            has_had_grace: Cell::new(false),
            is_detached: Cell::new(false),
            is_busy: Cell::new(false),
            failed_lines: RefCell::default(),
        };
        vm.state.debugging.get_or_init(|| debugging);
        let state = vm.state.clone();
        let handler = vm.lua.create_function(move |lua, ()| {
            let vm = Vm { lua: lua.clone(), state: state.clone() };
            vm.debugging().inspect(|debugging| debugging.take_over(&vm, || debugging.reach_line(&vm)));
            Ok(())
        })?;
        luau::on_breakpoint(&vm.lua, handler)
    }

    pub(crate) fn set_breakpoints(&self, vm: &Vm, breakpoints: Breakpoints) {
        if !self.is_detached.get() {
            self.evaluator.forget();
            self.traps.borrow_mut().set_breakpoints(&vm.lua, breakpoints);
        }
    }

    /// A script's top level is about to run.
    pub(crate) fn note_script(&self, vm: &Vm, script: Key, text: &str, top_level: &Function) -> mlua::Result<()> {
        vm.unclocked(|| self.traps.borrow_mut().add(&vm.lua, script, text, top_level))
    }

    /// What failed gets another chance, and so may stop the game again.
    pub(crate) fn note_reload(&self) {
        self.failed_lines.borrow_mut().clear();
    }

    pub(crate) fn begin_step(&self, vm: &Vm) {
        let is_due = |thread: &Thread| vm.play().is_some_and(|play| play.will_resume(thread));
        self.step.borrow_mut().take_if(|step| !step.waits_on(is_due));
        self.end_grace();
        self.heed_signal(vm);
    }

    /// Takes the debugger's signal, and sets the traps that are needed now.
    pub(crate) fn heed_signal(&self, vm: &Vm) {
        if !self.is_busy.get() {
            self.take_signal(vm);
            vm.aside(|| self.set_traps(vm));
        }
    }

    /// Whether a call that is over budget should run until the watchdog's next look, so as to stop at a line first.
    /// The watchdog's own error comes too late for that: raising it overwrites the function's locals.
    pub(crate) fn asks_for_grace(&self, message: &str) -> bool {
        let asks = !self.is_busy.get() && self.traps.borrow().breakpoints.on_error && !self.has_had_grace.replace(true);
        if asks {
            self.wanted_stop.replace(Some(Reason::Error(message.to_owned())));
        }
        asks
    }

    /// An error has reached the engine's handler, and the stack still stands.
    pub(crate) fn note_error(&self, vm: &Vm, error: &ScriptError) {
        let scheduled = vm.take_failed_coroutine();
        if vm.is_stopping() {
            return self.end_grace();
        }
        self.take_over(vm, || {
            let place = (error.script, error.line);
            if !self.traps.borrow().breakpoints.on_error || self.is_caught_by_requirer(vm) {
                return;
            }
            // The last coroutine to fail may have been caught, long ago.
            let is_at_fault =
                |thread: &Thread| luau::calls(thread).any(|it| it.line().is_some() && it.line() == place.1);
            let failed = stack::failed_calls(&vm.lua, scheduled.filter(is_at_fault));
            if self.failed_lines.borrow_mut().insert(place) {
                self.stop(vm, Reason::Error(error.message.clone()), failed);
            }
        });
    }

    fn end_grace(&self) {
        if !self.is_busy.get() && self.has_had_grace.take() {
            self.wanted_stop.borrow_mut().take_if(|reason| matches!(reason, Reason::Error(_)));
        }
    }

    fn take_over(&self, vm: &Vm, work: impl FnOnce()) {
        if !self.is_busy.replace(true) {
            vm.aside(work);
            self.is_busy.set(false);
        }
    }

    fn take_signal(&self, vm: &Vm) {
        match self.debugger.take_signal().filter(|_| !self.is_detached.get()) {
            Some(Signal::Break) => drop(self.wanted_stop.borrow_mut().get_or_insert(Reason::Break)),
            Some(Signal::Detach) => {
                self.set_breakpoints(vm, Breakpoints::default());
                self.is_detached.set(true);
                self.wanted_stop.take();
                self.step.take();
            }
            None => {}
        }
    }

    fn set_traps(&self, vm: &Vm) {
        let wanted = self.wanted_stop.borrow().as_ref().map(|_| Reach::Everywhere);
        let reach = wanted.or_else(|| Some(self.step.borrow().as_ref()?.reach.clone()));
        self.traps.borrow_mut().set_reach(&vm.lua, reach.unwrap_or_default());
    }

    fn reach_line(&self, vm: &Vm) {
        let thread = vm.lua.current_thread();
        let ends_step = |step: &Step| step.ends_at(&thread, thread == self.main, outermost_entity(vm));
        let reason = if let Some(reason) = self.wanted_stop.take() {
            Some(reason)
        } else if self.step.borrow().as_ref().is_some_and(ends_step) {
            Some(Reason::Step)
        } else {
            // The innermost call is the handler's own.
            luau::calls(&thread).nth(1).and_then(|call| self.breakpoint_at(vm, call))
        };
        reason.into_iter().for_each(|reason| self.stop(vm, reason, Vec::new()));
    }

    fn breakpoint_at(&self, vm: &Vm, call: Call) -> Option<Reason> {
        let function = call.function(&vm.lua)?;
        let conditions = self.traps.borrow().version_of(&function)?.conditions.get(&call.line()?)?.clone();
        if conditions.iter().any(String::is_empty) {
            return Some(Reason::Breakpoint);
        }
        let scope = Scope::of(vm, call, function);
        conditions.iter().find_map(|condition| match self.evaluator.value_of(vm, &scope, condition) {
            Ok(LuaValue::Nil | LuaValue::Boolean(false)) => None,
            Ok(_) => Some(Reason::Breakpoint),
            Err(message) => Some(Reason::BrokenCondition(message)),
        })
    }

    /// A module that fails to load fails its `require`, which a script may have called under `pcall`.
    fn is_caught_by_requirer(&self, vm: &Vm) -> bool {
        let catchers = ["pcall", "xpcall"].map(|name| vm.lua.globals().get::<Function>(name).ok());
        vm.loading_script().is_some()
            && stack::running_calls(&vm.lua, &self.main).any(|call| catchers.contains(&call.function(&vm.lua)))
    }

    /// `failed` are the calls of dead coroutines, which lie on top of those that are running.
    fn stop(&self, vm: &Vm, reason: Reason, failed: Vec<Call>) {
        self.take_signal(vm);
        let calls = failed.into_iter().chain(stack::running_calls(&vm.lua, &self.main));
        let calls = Vec::from_iter(calls.filter(|call| call.line().is_some()).take(MOST_FRAMES));
        if let Some(mut stopped) = Stopped::new(vm, self, reason, calls.clone()).filter(|_| !self.is_detached.get()) {
            let kind = self.debugger.stopped(&mut stopped);
            let step = || Step::new(&vm.lua, kind, &calls, outermost_entity(vm));
            self.step.replace((kind != Resume::Continue).then(step));
            self.wanted_stop.take();
            self.take_signal(vm);
        }
        self.set_traps(vm);
    }
}

fn outermost_entity(vm: &Vm) -> Option<Key> {
    Some(vm.play()?.outermost_agent()?.entity()?.key)
}
