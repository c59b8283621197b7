//! The sandboxed Luau virtual machine that every script runs in.
//!
//! Scripts share frozen globals, and each has an environment of its own on top of them. They reach the outside only
//! through the [`Host`]. No borrow of the host, and no world, is held while Lua code runs.

mod alarm;
mod budget;
mod clock;
mod entries;
mod failure;
mod introspection;
mod modules;
mod names;
mod observe;
mod reloading;
mod stack;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub(crate) use alarm::Alarm;
pub(crate) use budget::{INIT_TIME, LOAD_TIME, Stop, Truce};
pub(crate) use clock::processor_time;
pub(crate) use failure::{Fault, Outcome};
use loam_scene::{EditError, Key, Library, World, WorldEditor};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value as LuaValue};
pub(crate) use modules::Chunk;
pub(crate) use observe::{Observed, Topic};

use crate::api::{self, Objects};
use crate::debug::Debugging;
use crate::game::Play;
use crate::{EditorHost, Host, Made, Speaker};

/// A virtual machine and what it acts on. A clone is the same machine.
#[derive(Clone)]
pub(crate) struct Vm {
    pub lua: Lua,
    pub state: Rc<State>,
}

/// What the API's functions share. It must not hold the `Lua`, which owns those functions.
pub(crate) struct State {
    host: Rc<RefCell<dyn Host>>,
    editor: Option<Rc<RefCell<dyn EditorHost>>>,
    /// What the prelude and Rust offer each other.
    helpers: Table,
    watchdog: budget::Watchdog,
    modules: modules::Modules,
    failures: failure::Failures,
    stacks: stack::Stacks,
    observed: RefCell<Option<Observed>>,
    pub objects: Objects,
    /// Set in a running game.
    pub play: OnceCell<Rc<Play>>,
    /// Set in a game that has a debugger.
    pub debugging: OnceCell<Debugging>,
}

/// The name of the prelude's chunk, which no message shows.
const PRELUDE_NAME: &str = "[prelude]";

static PRELUDE: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("prelude.lua")));

pub(crate) type Bytecode = Result<Vec<u8>, String>;

/// Compiles the engine's own Lua. It has no line numbers, so that an error is blamed on the script that called in.
pub(crate) fn compile_prelude(text: &str) -> Bytecode {
    Compiler::new().set_debug_level(0).set_optimization_level(2).compile(text).map_err(|error| error.to_string())
}

impl Vm {
    /// A machine for classes and modules, whose time and memory are budgeted.
    pub(crate) fn sandbox(host: Rc<RefCell<dyn Host>>) -> mlua::Result<Self> {
        let vm = Self::new(host, None)?;
        vm.watch()?;
        Ok(vm)
    }

    /// A machine for an edit script, with the `Editor` table and no budget.
    pub(crate) fn for_editing(host: Rc<RefCell<dyn EditorHost>>) -> mlua::Result<Self> {
        Self::new(host.clone(), Some(host))
    }

    pub(crate) fn library(&self) -> Arc<dyn Library> {
        self.state.host.borrow().library()
    }

    pub(crate) fn play(&self) -> Option<&Play> {
        self.state.play.get().map(|play| &**play)
    }

    pub(crate) fn debugging(&self) -> Option<&Debugging> {
        self.state.debugging.get()
    }

    pub(crate) fn asset_of(&self, world: Key) -> Key {
        self.state.host.borrow().asset_of(world)
    }

    /// Runs the engine's own Lua, with the table of helpers and then `arguments`.
    pub(crate) fn run_prelude<T: FromLuaMulti>(
        &self,
        bytecode: &Bytecode,
        arguments: impl IntoLuaMulti,
    ) -> mlua::Result<T> {
        let chunk = self.lua.load(bytecode.as_deref().map_err(mlua::Error::runtime)?).set_mode(ChunkMode::Binary);
        chunk.set_name(format!("={PRELUDE_NAME}")).call((&self.state.helpers, arguments))
    }

    /// Looks at a world. `read` must not call into Lua.
    pub(crate) fn read<T>(&self, world: Key, read: impl FnOnce(&World) -> T) -> Outcome<T> {
        self.play().inspect(|play| play.store_writes());
        let world = self.state.host.borrow().world(world)?;
        Ok(read(&world))
    }

    /// Changes a world, wholly or not at all.
    pub(crate) fn edit<T>(
        &self,
        world: Key,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>,
    ) -> Outcome<T> {
        self.play().inspect(|play| play.store_writes());
        let (mut edit, mut result) = (Some(edit), None);
        self.state.host.borrow_mut().edit(world, &mut |editor| {
            result = edit.take().map(|edit| edit(editor)).transpose()?;
            Ok(())
        })?;
        result.ok_or_else(|| "The world cannot be edited".into())
    }

    pub(crate) fn make(&self, name: &str, made: Made) -> Outcome<Key> {
        Ok(self.state.host.borrow_mut().make(name, made)?)
    }

    pub(crate) fn editor<T>(&self, act: impl FnOnce(&mut dyn EditorHost) -> Result<T, EditError>) -> Outcome<T> {
        let editor = self.state.editor.as_ref().ok_or("Only an edit script can change an asset")?;
        Ok(act(&mut *editor.borrow_mut())?)
    }

    pub(crate) fn set_asset_field(&self, asset: Key, path: &[&str], value: Option<loam_scene::Value>) -> Outcome<()> {
        let is_world = self.library().info(asset).is_some_and(|info| info.kind == loam_scene::AssetKind::World);
        if is_world && self.state.editor.is_none() {
            return Ok(self.state.host.borrow_mut().set_setting(asset, path, value)?);
        }
        self.editor(|host| host.set_asset_field(asset, path, value))
    }

    pub(crate) fn print(&self, line: &str) {
        let place = self.caller().and_then(|(chunk, line)| chunk.script.zip(line));
        let speaker = place.map_or(Speaker::Other, |(script, line)| Speaker::Script(script, line));
        match self.play() {
            Some(play) => play.print(self, line, speaker),
            None => self.state.host.borrow_mut().print(line, speaker),
        }
    }

    pub(crate) fn draw_debug(&self, shape: crate::DebugShape, seconds: f64) {
        self.state.host.borrow_mut().draw_debug(shape, seconds);
    }

    /// Gives the engine's own Lua a function, among its helpers.
    pub(crate) fn offer<A: FromLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Vm, A) -> Outcome<LuaValue> + 'static,
    ) -> mlua::Result<()> {
        self.state.helpers.raw_set(name, self.function(body)?)
    }

    /// A function that the prelude offers.
    pub(crate) fn helper(&self, name: &str) -> mlua::Result<Function> {
        self.state.helpers.raw_get(name)
    }

    /// Makes a Lua function whose errors name the line of the script that called it.
    pub(crate) fn function<A: FromLuaMulti>(
        &self,
        body: impl Fn(&Vm, A) -> Outcome<LuaValue> + 'static,
    ) -> mlua::Result<Function> {
        let state = self.state.clone();
        self.lua.create_function(move |lua, arguments| {
            let vm = Vm { lua: lua.clone(), state: state.clone() };
            // A panic would reach the script's error handler, and come out as "error in error handling".
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| body(&vm, arguments)));
            let outcome = outcome.unwrap_or_else(|_| Err("This call was stopped by a bug in Loam".into()));
            let result = outcome.map_err(|fault| vm.raise(fault));
            vm.play().inspect(|play| play.settle(&vm));
            result
        })
    }

    fn new(host: Rc<RefCell<dyn Host>>, editor: Option<Rc<RefCell<dyn EditorHost>>>) -> mlua::Result<Self> {
        let lua = Lua::new();
        let is_editing = editor.is_some();
        let state = Rc::new(State {
            host,
            editor,
            helpers: lua.create_table()?,
            watchdog: budget::Watchdog::default(),
            modules: modules::Modules::default(),
            failures: failure::Failures::default(),
            stacks: stack::Stacks::default(),
            observed: RefCell::default(),
            objects: Objects::new(&lua)?,
            play: OnceCell::new(),
            debugging: OnceCell::new(),
        });
        let vm = Self { lua, state };
        api::bind(&vm, is_editing)?;
        vm.offer_error_handling()?;
        vm.offer_stack_keeping()?;
        vm.run_prelude::<()>(&PRELUDE, (api::view_functions(&vm)?, !is_editing))?;
        vm.lua.sandbox(true)?;
        Ok(vm)
    }
}
