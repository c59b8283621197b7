//! The calls of scripts that are under way, through every coroutine that takes part.

use mlua::thread::ThreadStatus;
use mlua::{Lua, Thread, Value as LuaValue};

use super::luau::{self, Call};

/// Each coroutine takes room on the native stack, so there are never this many inside each other.
const MOST_THREADS: usize = 256;

/// The calls from the running thread down to `main`, the engine's among them.
pub(super) fn running_calls(lua: &Lua, main: &Thread) -> impl Iterator<Item = Call> + use<> {
    let running = lua.current_thread();
    let resumed = |thread: &Thread| (*thread != running).then(|| resumed_by(lua, luau::calls(thread)))?;
    let mut threads = Vec::from_iter(std::iter::successors(Some(main.clone()), resumed).take(MOST_THREADS));
    if !threads.contains(&running) {
        threads.push(running);
    }
    threads.into_iter().rev().flat_map(|thread| luau::calls(&thread))
}

/// In an error handler, the calls of the coroutines that the error has come out of. A coroutine that fails keeps them.
pub(super) fn failed_calls(lua: &Lua, scheduled: Option<Thread>) -> Vec<Call> {
    let has_failed = |thread: &Thread| thread.status() == ThreadStatus::Error;
    let wrapped = |call: Call| wrapped_thread(lua, &call).filter(has_failed);
    let outermost = luau::calls(&lua.current_thread()).nth(1).and_then(wrapped).or(scheduled);
    let threads = std::iter::successors(outermost, |thread| luau::calls(thread).next().and_then(wrapped));
    Vec::from_iter(threads.take(MOST_THREADS)).iter().rev().flat_map(luau::calls).collect()
}

/// How many of a thread's calls are a script's, counting no further than `most`.
pub(super) fn depth(thread: &Thread, most: usize) -> usize {
    luau::calls(thread).filter_map(|call| call.line()).take(most).count()
}

/// The coroutine that a thread waits for: it is in `coroutine.wrap`'s function, or the engine's Lua was handed it.
fn resumed_by(lua: &Lua, mut calls: impl Iterator<Item = Call>) -> Option<Thread> {
    wrapped_thread(lua, &calls.next()?).or_else(|| as_thread(calls.next()?.first_argument(lua)?))
}

fn wrapped_thread(lua: &Lua, call: &Call) -> Option<Thread> {
    let function = call.function(lua).filter(|_| call.line().is_none())?;
    as_thread(luau::upvalue(lua, &function, 1)?.1)
}

fn as_thread(value: LuaValue) -> Option<Thread> {
    value.as_thread().cloned()
}
