//! Loading what is typed at the console. All entries share one environment.

use loam_scene::{Key, ScriptError};
use mlua::chunk::ChunkMode;
use mlua::{Function, Table, Value as LuaValue};

use super::{Chunk, Vm};
use crate::source::compile;

const ENVIRONMENT: &str = "entryEnvironment";

impl Vm {
    /// It is not marked safe, as a script's is, since a later entry may change what an earlier one looks up.
    pub(crate) fn entry_environment(&self) -> mlua::Result<Table> {
        if let Some(environment) = self.state.helpers.raw_get(ENVIRONMENT)? {
            return Ok(environment);
        }
        let environment = self.lua.create_table()?;
        let fallback = [("__index", LuaValue::Table(self.lua.globals())), ("__metatable", LuaValue::Boolean(false))];
        environment.set_metatable(Some(self.lua.create_table_from(fallback)?))?;
        self.state.helpers.raw_set(ENVIRONMENT, &environment).map(|()| environment)
    }

    pub(crate) fn load_entry(&self, chunk: &Chunk, code: &str) -> Result<Function, ScriptError> {
        let bytecode = compile(None, &chunk.name, code)?;
        self.state.modules.chunks.borrow_mut().insert(chunk.name.clone(), chunk.clone());
        let source = self.lua.load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={}", chunk.name));
        let function = self.entry_environment().and_then(|shared| source.set_environment(shared).into_function());
        function.map_err(|error| chunk.error(None, error.to_string()))
    }

    pub(crate) fn script_that_gave(&self, value: &LuaValue) -> Option<Key> {
        self.state.modules.loaded.borrow().iter().find(|(_, module)| module.value == *value).map(|(key, _)| *key)
    }
}
