//! What `entity:GetComponent` has found in a game. Nearly every message asks, and the engine's answer costs more than
//! the rest of a delivery.

use std::cell::RefCell;
use std::sync::LazyLock;

use mlua::{Function, Lua, Table, Value as LuaValue};
use rustc_hash::FxHashSet;

use super::{EntityHandle, ToScript};
use crate::vm::{Bytecode, Outcome, Vm, compile_prelude};

pub(crate) struct Lookups {
    /// By entity, and then by the name that was asked for.
    found: Table,
    entities: RefCell<FxHashSet<EntityHandle>>,
}

static BYTECODE: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("lookups.lua")));

impl Lookups {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        Ok(Self { found: lua.create_table()?, entities: RefCell::default() })
    }

    /// For when the entity's scripts change.
    pub(crate) fn forget(&self, vm: &Vm, entity: EntityHandle) {
        let is_known = self.entities.borrow_mut().remove(&entity);
        if is_known && !entity.to_script(vm).is_ok_and(|handle| self.found.raw_set(handle, LuaValue::Nil).is_ok()) {
            self.forget_all();
        }
    }

    /// For when a name may have come to mean another class.
    pub(crate) fn forget_all(&self) {
        self.entities.borrow_mut().clear();
        self.found.clear().ok();
    }

    pub(super) fn shortcut(&self, vm: &Vm, index: Function, methods: Table) -> mlua::Result<Function> {
        vm.run_prelude(&BYTECODE, (index, methods, &self.found))
    }

    pub(super) fn remember(&self, vm: &Vm, entity: EntityHandle, name: &str, component: &LuaValue) -> Outcome<()> {
        if vm.is_unambiguous(name) {
            let handle = entity.to_script(vm)?;
            let known = self.found.raw_get::<Option<Table>>(&handle)?.map_or_else(|| vm.lua.create_table(), Ok)?;
            known.raw_set(name, component)?;
            self.entities.borrow_mut().insert(entity);
            self.found.raw_set(handle, known)?;
        }
        Ok(())
    }
}
