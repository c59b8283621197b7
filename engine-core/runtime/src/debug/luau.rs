//! Luau's debug interface, as safe functions.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};

use mlua::{Function, Lua, MultiValue, Thread, Value as LuaValue, ffi};

/// A call on a thread's stack. It is counted from the bottom, so it stays put while the debugger calls Lua on top.
#[derive(Clone)]
pub(super) struct Call {
    pub thread: Thread,
    height: c_int,
}

const HANDLER: &CStr = c"loam.onBreakpoint";

/// Has `handler` called at each breakpoint, on the thread that reached it.
pub(super) fn on_breakpoint(lua: &Lua, handler: Function) -> mlua::Result<()> {
    // SAFETY: the one argument is on top of the stack, and the callbacks lie in the machine's own global state.
    unsafe {
        lua.exec_raw(handler, |state| {
            ffi::lua_setfield(state, ffi::LUA_REGISTRYINDEX, HANDLER.as_ptr());
            (*ffi::lua_callbacks(state)).debugbreak = Some(call_handler);
        })
    }
}

/// Sets or clears the first line with code from `line` on, in a function and those inside it. Gives that line.
pub(super) fn set_breakpoint(lua: &Lua, function: &Function, line: u32, is_on: bool) -> Option<u32> {
    let (line, mut found) = (c_int::try_from(line).ok()?, -1);
    // SAFETY: the function is the one argument, and is checked to be Lua's own.
    let result = unsafe {
        lua.exec_raw::<()>(function, |state| {
            if ffi::lua_isLfunction(state, 1) != 0 {
                found = ffi::lua_breakpoint(state, 1, line, c_int::from(is_on));
            }
        })
    };
    result.ok().and(found.try_into().ok())
}

/// The name and value of an upvalue, counted from 1.
pub(super) fn upvalue(lua: &Lua, function: &Function, index: c_int) -> Option<(String, LuaValue)> {
    // SAFETY: Luau checks the index, and pushes the value only if it gives a name. A C function has room for both.
    let pushed = unsafe {
        lua.exec_raw(function, |state| {
            let name = ffi::lua_getupvalue(state, 1, index);
            ffi::lua_remove(state, 1);
            if !name.is_null() {
                ffi::lua_pushstring(state, name);
            }
        })
    };
    named(pushed.ok()?)
}

pub(super) fn set_upvalue(lua: &Lua, function: &Function, index: c_int, value: &LuaValue) -> mlua::Result<()> {
    // SAFETY: Luau checks the index. The value is on top, and a Lua function takes any value in an upvalue.
    unsafe {
        lua.exec_raw::<()>((function, value), |state| {
            if ffi::lua_isLfunction(state, 1) != 0 {
                ffi::lua_setupvalue(state, 1, index);
            }
        })?;
    }
    // Luau tells its collector of a write to the closure, but an upvalue that closures share is an object of its own. If
    // that was marked already, the value would be freed while in use. A full collection marks everything anew.
    if value.to_pointer().is_null() { Ok(()) } else { lua.gc_collect() }
}

/// A thread's calls, the innermost first.
pub(super) fn calls(thread: &Thread) -> impl Iterator<Item = Call> + use<> {
    // SAFETY: the handle keeps the thread alive.
    let (depth, thread) = (unsafe { ffi::lua_stackdepth(thread.state()) }, thread.clone());
    (1..=depth).rev().map(move |height| Call { thread: thread.clone(), height })
}

impl Call {
    /// `None` for the engine's functions, whether in Lua or not.
    pub(super) fn line(&self) -> Option<u32> {
        // Luau would take a negative level for a place on the stack.
        let level = Some(self.level()).filter(|level| *level >= 0)?;
        // SAFETY: all zeroes is a valid record, Luau checks the level, and nothing is pushed.
        unsafe {
            let mut record: ffi::lua_Debug = std::mem::zeroed();
            ffi::lua_getinfo(self.thread.state(), level, c"l".as_ptr(), &mut record);
            record.currentline.try_into().ok().filter(|line| *line > 0)
        }
    }

    pub(super) fn function(&self, lua: &Lua) -> Option<Function> {
        // SAFETY: all zeroes is a valid record, and `f` pushes the function if the level exists.
        let value = self.fetch(lua, |thread, level| unsafe {
            ffi::lua_getinfo(thread, level, c"f".as_ptr(), &mut std::mem::zeroed()) != 0
        });
        value?.as_function().cloned()
    }

    /// It needs no names, so it works for the engine's Lua too.
    pub(super) fn first_argument(&self, lua: &Lua) -> Option<LuaValue> {
        // SAFETY: Luau checks the level, and tells whether it pushed the argument.
        self.fetch(lua, |thread, level| unsafe { ffi::lua_getargument(thread, level, 1) != 0 })
    }

    /// The name and value of a local that is in scope, counted from 1.
    pub(super) fn local(&self, lua: &Lua, index: c_int) -> Option<(String, LuaValue)> {
        let mut name = None;
        // SAFETY: Luau checks level and index, and pushes the value only if it gives a name, which ends in a zero.
        let value = self.fetch(lua, |thread, level| unsafe {
            let found = ffi::lua_getlocal(thread, level, index);
            name = (!found.is_null()).then(|| CStr::from_ptr(found).to_string_lossy().into_owned());
            name.is_some()
        });
        name.zip(value)
    }

    /// The counter of a numeric `for` must stay a number: Luau reads it as one without looking.
    pub(super) fn set_local(&self, lua: &Lua, index: c_int, value: &LuaValue) -> mlua::Result<()> {
        let thread = self.thread.state();
        // SAFETY: room is made first, Luau checks level and index, and any bits are a harmless number.
        unsafe {
            lua.exec_raw(value, |state| {
                if self.level() >= 0 && ffi::lua_checkstack(thread, 1) != 0 {
                    ffi::lua_xmove(state, thread, 1);
                    ffi::lua_setlocal(thread, self.level(), index);
                }
            })
        }
    }

    /// Negative once the call has returned.
    fn level(&self) -> c_int {
        // SAFETY: the handle keeps the thread alive.
        unsafe { ffi::lua_stackdepth(self.thread.state()) - self.height }
    }

    /// `push` tells whether it has pushed one value onto this call's thread.
    fn fetch(&self, lua: &Lua, push: impl FnOnce(*mut ffi::lua_State, c_int) -> bool) -> Option<LuaValue> {
        let thread = self.thread.state();
        // SAFETY: room is made first, and the value leaves the thread at once, which may be the running one itself.
        let pushed = unsafe {
            lua.exec_raw::<MultiValue>((), |state| {
                if self.level() >= 0 && ffi::lua_checkstack(thread, 1) != 0 && push(thread, self.level()) {
                    ffi::lua_xmove(thread, state, 1);
                }
            })
        };
        pushed.ok()?.pop_front()
    }
}

fn named(mut pushed: MultiValue) -> Option<(String, LuaValue)> {
    Some((pushed.pop_back()?.as_string()?.to_string_lossy(), pushed.pop_back()?))
}

unsafe extern "C-unwind" fn call_handler(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Luau gives a hook room on the stack and puts the top back afterwards. The call is protected.
    unsafe {
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, HANDLER.as_ptr());
        ffi::lua_pcall(state, 0, 0, 0);
    }
}
