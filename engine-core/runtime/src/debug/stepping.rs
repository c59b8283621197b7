//! Where a step ends. It stays with the entity, or the coroutine, that it began in.

use loam_scene::Key;
use mlua::thread::ThreadStatus;
use mlua::{Lua, Thread};

use super::luau::Call;
use super::traps::Reach;
use super::{Resume, stack};

pub(super) struct Step {
    kind: Resume,
    /// Where it can end.
    pub reach: Reach,
    thread: Thread,
    /// Of scripts' calls on that thread.
    depth: usize,
    /// Whom the engine had called into.
    entity: Option<Key>,
    /// Whether another script's call resumed the coroutine, and so goes on when that yields.
    has_resumer: bool,
    steps_waited: u32,
}

/// Past the end of a callback, the entity's next line comes within this many steps of the game, or is not waited for.
const MOST_STEPS_WAITED: u32 = 2;

impl Step {
    /// `calls` are those of scripts that are under way.
    pub(super) fn new(lua: &Lua, kind: Resume, calls: &[Call], entity: Option<Key>) -> Self {
        let thread = lua.current_thread();
        let has_resumer = calls.last().is_some_and(|outermost| outermost.thread != thread);
        let mut functions = Vec::from_iter(calls.iter().filter_map(|call| call.function(lua)));
        functions.dedup();
        let reach = if kind == Resume::StepInto { Reach::Everywhere } else { Reach::Within(functions) };
        Self { kind, reach, depth: stack::depth(&thread, usize::MAX), thread, entity, has_resumer, steps_waited: 0 }
    }

    /// Whether it ends at the line that `thread` has reached for `entity`.
    pub(super) fn ends_at(&self, thread: &Thread, is_main: bool, entity: Option<Key>) -> bool {
        if *thread == self.thread {
            let depth = || stack::depth(thread, self.depth + 1);
            return (!is_main || entity == self.entity)
                && match self.kind {
                    Resume::StepOver => depth() <= self.depth,
                    Resume::StepOut => depth() < self.depth,
                    _ => true,
                };
        }
        entity == self.entity
            && match self.thread.status() {
                ThreadStatus::Finished | ThreadStatus::Error => self.has_resumer || self.kind != Resume::StepOut,
                ThreadStatus::Resumable => self.has_resumer && self.steps_waited == 0 && self.kind != Resume::StepOver,
                _ => self.kind == Resume::StepInto,
            }
    }

    /// Counts a step of the game, and tells whether to go on waiting. A coroutine is waited for while `is_due` holds.
    pub(super) fn waits_on(&mut self, is_due: impl FnOnce(&Thread) -> bool) -> bool {
        self.steps_waited += 1;
        self.steps_waited <= MOST_STEPS_WAITED || is_due(&self.thread)
    }
}
