//! Replacing a script's code while its table is in use.

use std::rc::Rc;
use std::sync::LazyLock;

use loam_scene::{Key, ScriptError};
use mlua::{Function, Value as LuaValue};

use super::modules::Module;
use super::{Bytecode, Chunk, Vm, compile_prelude};

static PATCH: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("patch.lua")));

impl Vm {
    /// Lets scripts be reloaded. Call it before any has run.
    pub(crate) fn prepare_reloading(&self) -> mlua::Result<()> {
        self.run_prelude(&PATCH, self.upvalue_functions()?)
    }

    /// Whether a script has run, and another version of it is now in force.
    pub(crate) fn is_outdated(&self, script: Key) -> bool {
        let running = self.state.modules.loaded.borrow().get(&script).cloned();
        let current = self.library().script(script).and_then(|script| script.loaded.clone());
        // A built game has no text.
        running.zip(current).is_some_and(|(old, new)| old.text != new.text || old.bytecode != new.bytecode)
    }

    /// Whether a script is sound, but has not run here or failed when it did.
    pub(crate) fn is_yet_to_load(&self, script: Key) -> bool {
        let is_sound = self.library().script(script).is_some_and(|script| script.error.is_none());
        is_sound && !self.state.modules.loaded.borrow().contains_key(&script)
    }

    /// Runs the new text, then patches the old table. If the new text fails, the old code stays.
    ///
    /// `actions` gives the functions that the new text scheduled, which share its locals.
    pub(crate) fn reload_module(
        &self,
        script: Key,
        actions: impl FnOnce() -> Vec<Function>,
    ) -> Result<(), ScriptError> {
        let Some(old) = self.state.modules.loaded.borrow().get(&script).cloned() else { return Ok(()) };
        let new = self.load_module(script)?;
        let patch = self.helper("patch").map_err(|error| new.chunk.error(None, error.to_string()))?;
        let value = self.call(&new.chunk, &patch, (&old.value, &new.value, new.chunk.short_name(), actions()))?;
        let (text, bytecode) = (new.text.clone(), new.bytecode.clone());
        let patched = Module { chunk: new.chunk.clone(), value, text, bytecode, reads: new.reads.clone() };
        self.state.modules.loaded.borrow_mut().insert(script, Rc::new(patched));
        Ok(())
    }

    /// Keeps what a script declared, to tell later which of its data a new text changes.
    pub(super) fn remember_as_loaded(&self, chunk: &Chunk, module: &LuaValue) -> mlua::Result<()> {
        self.helper("rememberAsLoaded").map_or(Ok(()), |remember| remember.call((module, chunk.short_name())))
    }
}
