//! Loading scripts, once each.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use loam_scene::{ClassId, Key, Name, ScriptError, did_you_mean};
use mlua::chunk::ChunkMode;
use mlua::{Function, IntoLuaMulti, Table, Value as LuaValue};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Outcome, Topic, Vm};
use crate::api::Argument;
use crate::source::compile;

/// A script as the virtual machine knows it.
#[derive(Clone, Default)]
pub(crate) struct Chunk {
    /// `None` for a file outside the project.
    pub script: Option<Key>,
    pub name: Name,
    pub bindings: Rc<[(Name, Key)]>,
}

/// A script that has run.
pub(crate) struct Module {
    pub chunk: Chunk,
    pub value: LuaValue,
    pub(super) text: Arc<str>,
    pub(super) bytecode: Option<Arc<[u8]>>,
    /// What it looked at while loading, and the scripts that it names at any remove.
    pub(super) reads: Vec<Topic>,
}

#[derive(Default)]
pub(super) struct Modules {
    /// The script that the engine called into.
    pub running: RefCell<Option<Chunk>>,
    pub loaded: RefCell<FxHashMap<Key, Rc<Module>>>,
    loading: RefCell<Vec<Chunk>>,
    pub chunks: RefCell<FxHashMap<Name, Chunk>>,
    /// Every name that some chunk has bound, with its key while they all agree. Only for these does it matter who asks.
    pub bound_names: RefCell<FxHashMap<Name, Option<Key>>>,
}

const DEEPEST_REQUIRE: usize = 32;
/// Lua shortens longer names in its messages.
const LONGEST_CHUNK_NAME: usize = 200;

impl Chunk {
    pub(crate) fn error(&self, line: Option<u32>, message: String) -> ScriptError {
        ScriptError { script: self.script, name: self.name.to_string(), line, message }
    }

    pub(super) fn short_name(&self) -> &str {
        &self.name[..self.name.floor_char_boundary(LONGEST_CHUNK_NAME)]
    }
}

impl Modules {
    pub(super) fn chunk_named(&self, name: &str) -> Option<Chunk> {
        self.chunks.borrow().get(name).cloned()
    }
}

impl Vm {
    /// Runs a script in an environment of its own. Gives what it returned, or else the class that it left in a global.
    pub(crate) fn run(&self, chunk: &Chunk, text: &str, arguments: impl IntoLuaMulti) -> Result<LuaValue, ScriptError> {
        let bytecode = self.unclocked(|| compile(chunk.script, &chunk.name, text))?;
        self.run_compiled(chunk, text, &bytecode, arguments)
    }

    fn run_compiled(
        &self,
        chunk: &Chunk,
        text: &str,
        bytecode: &[u8],
        arguments: impl IntoLuaMulti,
    ) -> Result<LuaValue, ScriptError> {
        let modules = &self.state.modules;
        let broken = |error: mlua::Error| chunk.error(None, error.to_string());
        let (function, environment) = self.instantiate(chunk, bytecode).map_err(broken)?;
        if let Some((debugging, script)) = self.debugging().zip(chunk.script) {
            debugging.note_script(self, script, text, &function).map_err(broken)?;
        }
        modules.chunks.borrow_mut().insert(chunk.short_name().into(), chunk.clone());
        for (name, key) in chunk.bindings.iter() {
            modules.bound_names.borrow_mut().entry(name.clone()).or_insert(Some(*key)).take_if(|bound| bound != key);
        }
        self.state.objects.lookups.forget_all();
        chunk.script.inspect(|script| self.state.objects.kinds.forget(*script));
        modules.loading.borrow_mut().push(chunk.clone());
        let result = self.call(chunk, &function, arguments);
        let result = result.and_then(|value| match value {
            LuaValue::Nil => global_class(&environment, &chunk.name).map_err(broken),
            value => Ok(value),
        });
        let result = result.and_then(|value| self.link_to_base(chunk, text, &value).map(|()| value));
        modules.loading.borrow_mut().pop();
        result
    }

    /// The version in force of a script, which is run if it has not been.
    pub(crate) fn module(&self, script: Key) -> Result<Rc<Module>, ScriptError> {
        let known = self.state.modules.loaded.borrow().get(&script).cloned();
        let module = known.map_or_else(|| self.load_module(script), Ok)?;
        module.reads.iter().for_each(|topic| self.note(*topic));
        Ok(module)
    }

    pub(crate) fn require(&self, name: &str) -> Outcome<LuaValue> {
        self.require_found(name, self.find_class(name))
    }

    /// A script's function of this name, its own or inherited.
    pub(crate) fn method_of(&self, script: Key, name: &str) -> Result<Option<Function>, ScriptError> {
        Ok(self.module(script)?.value.as_table().and_then(|class| class.get(name).ok()))
    }

    /// The chunk to blame for a script's errors, or for the engine's.
    pub(crate) fn chunk_of(&self, script: Option<Key>) -> Chunk {
        let loaded = script.and_then(|key| Some(self.state.modules.loaded.borrow().get(&key)?.chunk.clone()));
        let name = || script.map_or("Game".into(), |key| self.library().class_name(&ClassId::Script(key)));
        loaded.unwrap_or_else(|| Chunk { script, name: name(), ..Chunk::default() })
    }

    /// The script whose top level is running.
    pub(crate) fn loading_script(&self) -> Option<Key> {
        self.state.modules.loading.borrow().last()?.script
    }

    pub(crate) fn running_script(&self) -> Option<Key> {
        self.state.modules.running.borrow().as_ref()?.script
    }

    /// Lets a class that names a base in `Extends` fall back on that one's members.
    fn link_to_base(&self, chunk: &Chunk, text: &str, class: &LuaValue) -> Result<(), ScriptError> {
        let base = class.as_table().and_then(|class| Some((class, class.raw_get::<LuaValue>("Extends").ok()?)));
        let Some((class, name)) = base.filter(|(_, name)| !name.is_nil()) else { return Ok(()) };
        let link = || -> Outcome<()> {
            let name = Name::from_argument(&name).ok_or("Extends must be the name of a class, such as \"Enemy\"")?;
            let bound = chunk.bindings.iter().find(|(bound, _)| *bound == name).map(|(_, key)| ClassId::Script(*key));
            let base = self.require_found(&name, bound.or_else(|| self.find_class(&name)))?;
            Ok(class.set_metatable(Some(self.lua.create_table_from([("__index", base)])?))?)
        };
        let line = || text.lines().position(|line| line.contains("Extends")).map(|index| index as u32 + 1);
        link().map_err(|fault| chunk.error(line(), fault.to_string()))
    }

    fn require_found(&self, name: &str, found: Option<ClassId>) -> Outcome<LuaValue> {
        let Some(ClassId::Script(script)) = found else {
            let names = self.library().script_names();
            let hint = did_you_mean(name, names.iter().map(|(name, _)| name.as_str()));
            return Err(format!("There is no script named '{name}' in the project{hint}").into());
        };
        let loading = self.state.modules.loading.borrow().clone();
        if let Some(start) = loading.iter().position(|chunk| chunk.script == Some(script)) {
            let circle: Vec<_> = loading[start..].iter().chain([&loading[start]]).map(|chunk| &*chunk.name).collect();
            return Err(format!("Scripts require each other in a cycle: {}", circle.join(" -> ")).into());
        }
        Ok(self.module(script).map_err(|error| error.to_string())?.value.clone())
    }

    /// Has the scripts that depend on `changed` run again when they are next needed.
    pub(crate) fn forget_modules(&self, changed: &[Topic]) {
        let is_current = |module: &Module| !module.reads.iter().any(|topic| changed.contains(topic));
        self.state.modules.loaded.borrow_mut().retain(|_, module| is_current(module));
    }

    pub(crate) fn is_module(&self, table: &Table) -> bool {
        self.state.helpers.raw_get::<Table>("modules").and_then(|modules| modules.raw_get(table)).unwrap_or(false)
    }

    /// The innermost script on the stack, and its line.
    pub(super) fn caller(&self) -> Option<(Chunk, Option<u32>)> {
        let frames = (0..).map_while(|level| {
            self.lua.inspect_stack(level, |frame| {
                let chunk = self.state.modules.chunk_named(frame.source().source?.strip_prefix('=')?)?;
                Some((chunk, frame.current_line().map(|line| line as u32)))
            })
        });
        frames.flatten().next()
    }

    pub(super) fn load_module(&self, key: Key) -> Result<Rc<Module>, ScriptError> {
        let library = self.library();
        let script = library.script(key).unwrap_or_default();
        let name = library.class_name(&ClassId::Script(key));
        let chunk = Chunk { script: Some(key), name, bindings: script.bindings.as_slice().into() };
        let (value, reads) = self.noting_apart(|| {
            self.note_sources(key);
            let Some(loaded) = &script.loaded else {
                return Err(script.error.clone().unwrap_or_else(|| chunk.error(None, "It has not loaded".to_owned())));
            };
            if self.state.modules.loading.borrow().len() > DEEPEST_REQUIRE {
                return Err(chunk.error(None, format!("Scripts may require each other at most {DEEPEST_REQUIRE} deep")));
            }
            self.allow_loading();
            match &loaded.bytecode {
                Some(bytecode) => self.run_compiled(&chunk, &loaded.text, bytecode, ()),
                None => self.run(&chunk, &loaded.text, ()),
            }
        });
        let (value, text) = (value?, script.loaded.as_ref().map(|loaded| loaded.text.clone()).unwrap_or_default());
        if value.is_table() {
            let listed = self.state.helpers.raw_get::<Table>("modules").and_then(|all| all.raw_set(&value, true));
            listed
                .and_then(|()| self.remember_as_loaded(&chunk, &value))
                .map_err(|error| chunk.error(None, error.to_string()))?;
        }
        let bytecode = script.loaded.as_ref().and_then(|loaded| loaded.bytecode.clone());
        let module = Rc::new(Module { chunk, value, text, bytecode, reads });
        self.state.modules.loaded.borrow_mut().insert(key, module.clone());
        Ok(module)
    }

    /// A script may keep what it requires later in a variable, so it depends on all that it names.
    fn note_sources(&self, script: Key) {
        let library = self.library();
        let (mut unread, mut seen) = (vec![script], FxHashSet::default());
        while let Some(source) = unread.pop() {
            if seen.insert(source) {
                self.note(Topic::asset(source));
                unread.extend(library.script(source).iter().flat_map(|script| &script.bindings).map(|(_, key)| *key));
            }
        }
    }

    fn instantiate(&self, chunk: &Chunk, bytecode: &[u8]) -> mlua::Result<(Function, Table)> {
        let environment = self.lua.create_table()?;
        let fallback = [("__index", LuaValue::Table(self.lua.globals())), ("__metatable", LuaValue::Boolean(false))];
        environment.set_metatable(Some(self.lua.create_table_from(fallback)?))?;
        environment.raw_set("_G", &environment)?;
        environment.set_safeenv(true);
        let source = self.lua.load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={}", chunk.short_name()));
        Ok((source.set_environment(environment.clone()).into_function()?, environment))
    }
}

/// The global table that is named after the script, or else the only one.
fn global_class(environment: &Table, name: &str) -> mlua::Result<LuaValue> {
    if let named @ LuaValue::Table(_) = environment.raw_get(name)? {
        return Ok(named);
    }
    let values = environment.pairs::<LuaValue, LuaValue>().flatten().map(|(_, value)| value);
    let mut tables = values.filter(|value| value.as_table().is_some_and(|table| table != environment));
    let first = tables.next();
    Ok(first.filter(|_| tables.next().is_none()).unwrap_or_default())
}
