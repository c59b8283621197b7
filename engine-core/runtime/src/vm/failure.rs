//! Turning whatever goes wrong into a [`ScriptError`] that names a script and a line.

use std::cell::{OnceCell, RefCell};

use loam_scene::{EditError, Key, ScriptError};
use mlua::{Function, IntoLuaMulti, Thread, Value as LuaValue};

use super::{Chunk, PRELUDE_NAME, Vm};
use crate::source::split_line;

/// Why a function of the API failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    /// Worded for the user; the place is added when it is raised.
    #[error("{0}")]
    Message(String),
    #[error(transparent)]
    Lua(#[from] mlua::Error),
}

pub(crate) type Outcome<T> = Result<T, Fault>;

#[derive(Default)]
pub(super) struct Failures {
    /// What the error handler saw while the stack still stood.
    caught: RefCell<Option<ScriptError>>,
    /// `xpcall` and that handler.
    guard: OnceCell<(Function, Function)>,
}

const LONGEST_MESSAGE: usize = 4000;
const OUT_OF_MEMORY: &str = "not enough memory";

impl Vm {
    /// Calls a function of `chunk`, which takes the blame for an error that has no place of its own.
    pub(crate) fn call(
        &self,
        chunk: &Chunk,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<LuaValue, ScriptError> {
        let outer = self.state.modules.running.replace(Some(chunk.clone()));
        let result = match self.guard().and_then(|(xpcall, catch)| xpcall.call((function, catch, arguments))) {
            Ok((true, value)) => Ok(value),
            Ok((false, problem)) => Err(self.state.failures.caught.take().unwrap_or_else(|| self.describe(&problem))),
            Err(error) => Err(self.describe_error(&error)),
        };
        self.state.modules.running.replace(outer);
        result
    }

    /// An error at the innermost line of a script on the stack.
    pub(crate) fn error_here(&self, mut message: String) -> ScriptError {
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        match self.caller() {
            Some((chunk, line)) => chunk.error(line, message),
            None => self.state.modules.running.borrow().clone().unwrap_or_default().error(None, message),
        }
    }

    /// A fault that arose outside any call, blamed on a script.
    pub(crate) fn placed(&self, fault: Fault, script: Key) -> ScriptError {
        match fault {
            Fault::Message(message) => self.chunk_of(Some(script)).error(None, message),
            Fault::Lua(error) => self.describe_error(&error),
        }
    }

    /// A fault that arose inside a call, blamed on the running line unless it has a place of its own.
    pub(crate) fn blame(&self, fault: Fault) -> ScriptError {
        match fault {
            Fault::Message(message) => self.error_here(message),
            Fault::Lua(error) => self.describe_error(&error),
        }
    }

    /// The scheduled coroutine that failed last.
    pub(crate) fn take_failed_coroutine(&self) -> Option<Thread> {
        let thread = self.state.helpers.raw_get("failedCoroutine").ok();
        self.state.helpers.raw_set("failedCoroutine", LuaValue::Nil).ok().and(thread)
    }

    pub(super) fn raise(&self, fault: Fault) -> mlua::Error {
        mlua::Error::external(self.blame(fault))
    }

    pub(super) fn offer_error_handling(&self) -> mlua::Result<()> {
        let catch = self.function(|vm, problem: LuaValue| {
            let error = vm.describe(&problem);
            vm.debugging().inspect(|debugging| debugging.note_error(vm, &error));
            vm.keep_stack(&error);
            vm.state.failures.caught.replace(Some(error));
            Ok(LuaValue::Nil)
        })?;
        let error_text = self.function(|vm, problem: LuaValue| match problem {
            LuaValue::Error(error) => Ok(vm.lua.pack(vm.describe_error(&error).to_string())?),
            other => Ok(other),
        })?;
        self.state.helpers.raw_set("catch", catch)?;
        self.state.helpers.raw_set("errorText", error_text)
    }

    pub(super) fn describe(&self, problem: &LuaValue) -> ScriptError {
        match problem {
            LuaValue::Error(error) => self.describe_error(error),
            LuaValue::String(text) => self.describe_text(&text.to_string_lossy()),
            LuaValue::Table(table) if table.metatable().is_none() => {
                let message = table.raw_get::<String>("message");
                self.error_here(message.unwrap_or_else(|_| "A table was raised as an error".to_owned()))
            }
            other => self.error_here(other.to_string().unwrap_or_else(|_| "An error was raised".to_owned())),
        }
    }

    fn guard(&self) -> mlua::Result<&(Function, Function)> {
        let guard = &self.state.failures.guard;
        if let Some(functions) = guard.get() {
            return Ok(functions);
        }
        let functions = (self.helper("xpcall")?, self.helper("catch")?);
        Ok(guard.get_or_init(|| functions))
    }

    fn describe_error(&self, error: &mlua::Error) -> ScriptError {
        match error {
            mlua::Error::CallbackError { cause, .. } => self.describe_error(cause),
            mlua::Error::MemoryError(_) => self.describe_text(OUT_OF_MEMORY),
            mlua::Error::RuntimeError(text) => {
                self.describe_text(text.split_once("\nstack traceback:").map_or(text, |(message, _)| message))
            }
            other => other.downcast_ref().cloned().unwrap_or_else(|| self.error_here(other.to_string())),
        }
    }

    /// Lua writes the place in front of its messages.
    fn describe_text(&self, text: &str) -> ScriptError {
        if text == OUT_OF_MEMORY {
            self.run_out_of_memory();
        }
        let text = &text[..text.floor_char_boundary(LONGEST_MESSAGE)];
        let placed = text.match_indices(':').find_map(|(at, _)| {
            let (line, message) = split_line(&text[at + 1..])?;
            match &text[..at] {
                PRELUDE_NAME => Some(self.error_here(message.to_owned())),
                name => Some(self.state.modules.chunk_named(name)?.error(Some(line), message.to_owned())),
            }
        });
        placed.unwrap_or_else(|| self.error_here(text.to_owned()))
    }
}

impl From<EditError> for Fault {
    fn from(error: EditError) -> Self {
        Self::Message(error.0)
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::Message(message)
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        Self::Message(message.to_owned())
    }
}
