//! The calls that led to an error, noted while they still stand.

use std::cell::RefCell;

use loam_scene::{Name, ScriptError};
use mlua::{Function, Table, Thread, Value as LuaValue};

use super::Vm;
use crate::StackLine;

#[derive(Default)]
pub(super) struct Stacks {
    last: RefCell<Option<(ScriptError, Vec<StackLine>)>>,
    /// Of a coroutine that has failed, until its error is raised again in whoever resumed it.
    of_coroutine: RefCell<Option<(ScriptError, Vec<StackLine>)>>,
}

const MOST_LINES: usize = 24;
/// The engine's own calls lie between those of scripts.
const MOST_LEVELS: usize = 4 * MOST_LINES;

impl Vm {
    /// The stack of the error that was raised last, if that is this one.
    pub(crate) fn stack_of(&self, error: &ScriptError) -> Vec<StackLine> {
        let last = self.state.stacks.last.take().filter(|(raised, _)| raised == error);
        last.map(|(_, stack)| stack).unwrap_or_default()
    }

    /// Lengthens an error's message, so that it keeps its stack.
    pub(crate) fn add_to_error(&self, error: &mut ScriptError, words: &str) {
        let last = &mut *self.state.stacks.last.borrow_mut();
        last.iter_mut().filter(|(raised, _)| raised == error).for_each(|(raised, _)| raised.message += words);
        error.message += words;
    }

    pub(super) fn keep_stack(&self, error: &ScriptError) {
        let inner = self.state.stacks.of_coroutine.take().filter(|(raised, _)| raised == error);
        let outer = (0..MOST_LEVELS).map_while(|level| {
            self.lua.inspect_stack(level, |frame| {
                let source = frame.source().source?;
                self.stack_line(source.strip_prefix('=')?, frame.current_line()?, frame.names().name.map(Name::new))
            })
        });
        let stack = inner.into_iter().flat_map(|(_, stack)| stack).chain(outer.flatten()).take(MOST_LINES).collect();
        self.state.stacks.last.replace(Some((error.clone(), stack)));
    }

    /// Offers `keepStackOf(thread, problem)`, for a coroutine that has failed.
    pub(super) fn offer_stack_keeping(&self) -> mlua::Result<()> {
        self.offer("keepStackOf", |vm, (thread, problem): (Thread, LuaValue)| {
            let info: Function = vm.lua.globals().get::<Table>("debug")?.get("info")?;
            let frames = (0..MOST_LEVELS).map_while(|level| {
                let (source, line, name): (String, i64, String) = info.call((&thread, level, "sln")).ok()?;
                let function = (!name.is_empty()).then(|| name.into());
                Some(usize::try_from(line).ok().and_then(|line| vm.stack_line(&source, line, function)))
            });
            let stack = frames.flatten().take(MOST_LINES).collect();
            vm.state.stacks.of_coroutine.replace(Some((vm.describe(&problem), stack)));
            Ok(LuaValue::Nil)
        })
    }

    fn stack_line(&self, source: &str, line: usize, function: Option<Name>) -> Option<StackLine> {
        let chunk = self.state.modules.chunk_named(source)?;
        Some(StackLine { script: chunk.script, script_name: chunk.name, line: line as u32, function })
    }
}
