//! Lets the watchdog look in now and then, instead of at every call and loop.
//!
//! Luau calls its interrupt function at each of those, which costs more than a small `OnUpdate` itself. So the function
//! is taken out, and a thread puts it back a moment later; Luau documents that any thread may do so. The thread sleeps
//! for as long as the function is in, so a paused game uses no processor.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::Thread;
use std::time::Duration;

use mlua::{Lua, ffi};

use super::Vm;

/// While this lives, the machine's interrupt runs only every few milliseconds.
pub(crate) struct Alarm {
    snooze: Snooze,
    /// Keeps the callbacks that the thread writes to alive.
    _lua: Lua,
}

#[derive(Clone)]
pub(super) struct Snooze {
    /// `None` once the alarm has gone.
    switch: Arc<Mutex<Option<Switch>>>,
    thread: Thread,
}

struct Switch {
    callbacks: *mut ffi::lua_Callbacks,
    interrupt: Option<unsafe extern "C-unwind" fn(*mut ffi::lua_State, c_int)>,
}

// SAFETY: the pointer is used only to set the interrupt, which Luau allows from any thread.
unsafe impl Send for Switch {}

const INTERVAL: Duration = Duration::from_millis(20);

impl Vm {
    /// The watchdog must have been set, and must not be set again.
    pub(crate) fn start_alarm(&self) -> Alarm {
        // SAFETY: the state is this machine's, and its callbacks lie in its global state, which never moves.
        let switch = unsafe {
            let callbacks = ffi::lua_callbacks(self.lua.current_thread().state());
            Switch { callbacks, interrupt: (*callbacks).interrupt }
        };
        let switch = Arc::new(Mutex::new(Some(switch)));
        let shared = switch.clone();
        let ring = move || {
            while flip(&shared, true) {
                std::thread::park();
                std::thread::sleep(INTERVAL);
            }
        };
        let snooze = Snooze { switch, thread: std::thread::spawn(ring).thread().clone() };
        self.state.watchdog.snooze.replace(Some(snooze.clone()));
        Alarm { snooze, _lua: self.lua.clone() }
    }
}

impl Snooze {
    pub(super) fn until_next_look(&self) {
        flip(&self.switch, false);
        self.thread.unpark();
    }

    /// Has the interrupt run at once, and from then on.
    pub(super) fn ring(&self) {
        flip(&self.switch, true);
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.snooze.ring();
        self.snooze.switch.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.snooze.thread.unpark();
    }
}

/// Tells whether the alarm still exists.
fn flip(switch: &Mutex<Option<Switch>>, on: bool) -> bool {
    let switch = switch.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(Switch { callbacks, interrupt }) = &*switch {
        // SAFETY: the switch is removed, under this lock, before the alarm lets go of the machine.
        unsafe { (&raw mut (**callbacks).interrupt).write_volatile(interrupt.filter(|_| on)) };
    }
    switch.is_some()
}
