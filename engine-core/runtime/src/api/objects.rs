//! The kinds of object that scripts hold, and what the virtual machine remembers about them.

use std::cell::RefCell;

use loam_scene::{Key, Name};
use mlua::{Function, LightUserData, Lua, Table, Value as LuaValue};
use rustc_hash::FxHashMap;

use super::lookups::Lookups;
use super::owner::ListCache;
use super::place::Replacements;
use super::{ApiSection, Argument, ComponentHandle, EntityHandle};
use crate::vm::{Outcome, Vm};

/// A value with declared members. It may have members of its own too, which hide declared ones.
pub(super) trait Object: Argument + 'static {
    /// What `typeof` gives.
    const TYPE: &'static str;

    fn section() -> &'static ApiSection;

    /// What `tostring` gives.
    fn text(&self, vm: &Vm) -> String;

    fn get(&self, _vm: &Vm, _name: &str) -> Outcome<Option<LuaValue>> {
        Ok(None)
    }

    /// The sections whose members only some objects of this kind have.
    fn own_sections() -> Vec<&'static ApiSection> {
        Vec::new()
    }

    /// Which of those this object has.
    fn own_section(&self, _vm: &Vm) -> Option<&'static ApiSection> {
        None
    }

    /// Lets Lua answer for `index` where it can. `methods` are the declared ones, by name.
    fn shortcut(_vm: &Vm, index: Function, _methods: Table) -> mlua::Result<Function> {
        Ok(index)
    }

    /// Tells whether the name was its own.
    fn set(&self, _vm: &Vm, _name: &str, _value: &LuaValue) -> Outcome<bool> {
        Ok(false)
    }

    /// What a message calls it, and the names of its own members.
    fn own_names(&self, _vm: &Vm) -> Outcome<(Name, Vec<Name>)> {
        Ok((Self::TYPE.into(), Vec::new()))
    }

    /// More to say when a script assigns to a member that it lacks.
    fn advice(&self, _vm: &Vm) -> &'static str {
        ""
    }
}

pub(crate) struct Objects {
    /// The handles that scripts hold, weakly. One thing has one handle, so handles compare equal and work as keys.
    pub(crate) handles: Table,
    pub(crate) lookups: Lookups,
    /// What components keep besides their fields.
    pub(super) states: RefCell<FxHashMap<ComponentHandle, Table>>,
    pub(super) replacements: Replacements,
    pub(super) lists: ListCache,
    pub(super) terrains: super::terrain::TerrainCache,
    pub(super) splines: super::path::SplineCache,
    pub(crate) kinds: super::kind_code::DeclaredKinds,
}

impl Objects {
    pub(crate) fn new(lua: &Lua) -> mlua::Result<Self> {
        let handles = lua.create_table()?;
        handles.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
        Ok(Self {
            handles,
            lookups: Lookups::new(lua)?,
            states: RefCell::default(),
            replacements: Replacements::default(),
            lists: ListCache::default(),
            terrains: Default::default(),
            splines: RefCell::default(),
            kinds: Default::default(),
        })
    }

    pub(crate) fn forget_entity(&self, entity: EntityHandle) {
        self.replacements.forget(entity);
    }

    pub(crate) fn forget_state(&self, component: ComponentHandle) {
        self.states.borrow_mut().remove(&component);
    }
}

/// The one handle of the thing with this identity.
pub(super) fn intern<T: Object>(vm: &Vm, identity: Key, object: T) -> Outcome<LuaValue> {
    let handles = &vm.state.objects.handles;
    let slot = slot_of(identity);
    if let known @ LuaValue::UserData(_) = handles.raw_get(slot)? {
        return Ok(known);
    }
    let handle = vm.lua.create_any_userdata(object)?;
    handles.raw_set(slot, &handle)?;
    Ok(LuaValue::UserData(handle))
}

/// Turns the handle with one identity, if a script holds it, into the handle of `object`, which has another.
pub(super) fn redirect<T: Object>(vm: &Vm, [old, new]: [Key; 2], object: T) -> Outcome<()> {
    let handles = &vm.state.objects.handles;
    if let LuaValue::UserData(handle) = handles.raw_get(slot_of(old))? {
        handle.borrow_mut_scoped(|held: &mut T| *held = object)?;
        handles.raw_set(slot_of(old), LuaValue::Nil)?;
        handles.raw_set(slot_of(new), handle)?;
    }
    Ok(())
}

pub(super) fn slot_of(identity: Key) -> LightUserData {
    LightUserData(std::ptr::without_provenance_mut(identity.bits() as usize))
}

/// Lets a Rust type pass to and from Lua as userdata. With an identity, equal values share one handle. In a
/// game, a proxy may stand in for that.
macro_rules! userdata {
    ($type:ty, $wanted:literal) => {
        userdata!(@argument $type, $wanted);

        impl $crate::api::ToScript for $type {
            fn to_script(self, vm: &$crate::vm::Vm) -> $crate::vm::Outcome<mlua::Value> {
                Ok(mlua::Value::UserData(vm.lua.create_any_userdata(self)?))
            }
        }
    };
    ($type:ty, $wanted:literal, $identity:expr) => {
        userdata!(@argument $type, $wanted);

        impl $crate::api::ToScript for $type {
            fn to_script(self, vm: &$crate::vm::Vm) -> $crate::vm::Outcome<mlua::Value> {
                let identity: fn(Self) -> loam_scene::Key = $identity;
                $crate::api::objects::intern(vm, identity(self), self)
            }
        }
    };
    ($type:ty, $wanted:literal, $identity:expr, $proxy:expr) => {
        userdata!(@argument $type, $wanted);

        impl $crate::api::ToScript for $type {
            fn to_script(self, vm: &$crate::vm::Vm) -> $crate::vm::Outcome<mlua::Value> {
                let identity: fn(Self) -> loam_scene::Key = $identity;
                let proxy = vm.play().map(|play| $proxy(play, vm, self)).transpose()?.flatten();
                proxy.map_or_else(|| $crate::api::objects::intern(vm, identity(self), self), Ok)
            }
        }
    };
    (@argument $type:ty, $wanted:literal) => {
        impl $crate::api::Argument for $type {
            const WANTED: &'static str = $wanted;

            fn from_argument(value: &mlua::Value) -> Option<Self> {
                let read = |handle: &mlua::AnyUserData| handle.borrow_scoped(Self::clone).ok();
                match value {
                    mlua::Value::Table(proxy) => read(&$crate::game::handle_behind(proxy)?),
                    mlua::Value::UserData(it) => read(it).or_else(|| read(&$crate::game::handle_behind_pose(it)?)),
                    _ => None,
                }
            }
        }
    };
}
pub(super) use userdata;
