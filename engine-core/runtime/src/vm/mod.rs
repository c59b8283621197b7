//! The sandboxed Luau virtual machine that every script runs in.
//!
//! Scripts share frozen globals, and each has an environment of its own on top of them. They reach the outside only
//! through the [`Host`]. No borrow of the host, and no world, is held while Lua code runs.

mod budget;
mod failure;
mod modules;
mod observe;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub(crate) use budget::{INIT_TIME, LOAD_TIME, Stop, processor_time};
pub(crate) use failure::{Fault, Outcome};
use loam_scene::{EditError, Key, Library, World, WorldEditor};
use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, Table, Value as LuaValue};
pub(crate) use modules::Chunk;
pub(crate) use observe::{Observed, Topic};

use crate::api::{self, Objects};
use crate::{EditorHost, Host};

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
    observed: RefCell<Option<Observed>>,
    pub objects: Objects,
}

/// The name of the prelude's chunk, which no message shows.
const PRELUDE_NAME: &str = "[prelude]";

/// Compiled without line numbers, so that an error is blamed on the script that called in.
static PRELUDE: LazyLock<Result<Vec<u8>, String>> = LazyLock::new(|| {
    Compiler::new().set_debug_level(0).compile(include_str!("prelude.lua")).map_err(|error| error.to_string())
});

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

    /// Looks at a world. `read` must not call into Lua.
    pub(crate) fn read<T>(&self, world: Key, read: impl FnOnce(&World) -> T) -> Outcome<T> {
        let world = self.state.host.borrow().world(world)?;
        Ok(read(&world))
    }

    /// Changes a world, wholly or not at all.
    pub(crate) fn edit<T>(
        &self,
        world: Key,
        edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<T, EditError>,
    ) -> Outcome<T> {
        let (mut edit, mut result) = (Some(edit), None);
        self.state.host.borrow_mut().edit(world, &mut |editor| {
            result = edit.take().map(|edit| edit(editor)).transpose()?;
            Ok(())
        })?;
        result.ok_or_else(|| "The world cannot be edited".into())
    }

    pub(crate) fn editor<T>(&self, act: impl FnOnce(&mut dyn EditorHost) -> Result<T, EditError>) -> Outcome<T> {
        let editor = self.state.editor.as_ref().ok_or("Only an edit script can change an asset")?;
        Ok(act(&mut *editor.borrow_mut())?)
    }

    pub(crate) fn print(&self, line: &str) {
        self.state.host.borrow_mut().print(line);
    }

    /// A function that the prelude offers.
    pub(crate) fn helper(&self, name: &str) -> mlua::Result<Function> {
        self.state.helpers.raw_get(name)
    }

    /// Makes a Lua function whose errors name the line of the script that called it.
    pub(crate) fn function<A: mlua::FromLuaMulti>(
        &self,
        body: impl Fn(&Vm, A) -> Outcome<LuaValue> + 'static,
    ) -> mlua::Result<Function> {
        let state = self.state.clone();
        self.lua.create_function(move |lua, arguments| {
            let vm = Vm { lua: lua.clone(), state: state.clone() };
            body(&vm, arguments).map_err(|fault| vm.raise(fault))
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
            observed: RefCell::default(),
            objects: Objects::new(&lua)?,
        });
        let vm = Self { lua, state };
        api::bind(&vm, is_editing)?;
        vm.offer_error_handling()?;
        let prelude = PRELUDE.clone().map_err(mlua::Error::runtime)?;
        let chunk = vm.lua.load(prelude).set_name(format!("={PRELUDE_NAME}")).set_mode(ChunkMode::Binary);
        chunk.call::<()>((&vm.state.helpers, api::view_functions(&vm)?, !is_editing))?;
        vm.lua.sandbox(true)?;
        Ok(vm)
    }
}
