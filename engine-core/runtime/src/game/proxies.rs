//! The engine's side of `proxies.lua`.

use std::cell::{Cell, RefCell};
use std::sync::LazyLock;

use glam::Vec3;
use loam_scene::{Class, Field, FieldKind, Key, Name, Value};
use mlua::{AnyUserData, Function, IntoLuaMulti, Table, Value as LuaValue};
use rustc_hash::FxHashMap;

use super::Play;
use crate::api::{Argument, ComponentHandle, EntityHandle, RESERVED_NAMES};
use crate::vm::{Bytecode, Outcome, Truce, Vm, compile_prelude};

pub(super) struct Proxies {
    pub api: Table,
    proxies: Table,
    written: Table,
    pub progress: Table,
    invalidate: Function,
    mark_stored: Function,
    /// What a proxy needs to know of its class, for each script.
    rules: RefCell<FxHashMap<Key, Table>>,
    free: RefCell<Vec<ProxyId>>,
    count: Cell<u32>,
    truce: Truce,
}

/// A place in Lua's list of proxies. Holding the tables themselves would run into the limit on references.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProxyId(u32);

const HANDLE: i64 = 1;
const CACHE: i64 = 2;
const UNSTORED: i64 = 3;

static BYTECODE: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("proxies.lua")));

/// The handle that a proxy stands for. It runs no Lua, since the table may be any script's own.
pub(crate) fn handle_behind(proxy: &Table) -> Option<AnyUserData> {
    let metatable = proxy.metatable()?;
    let holder = match metatable.raw_get("__index").ok()? {
        LuaValue::Table(cache) => cache,
        _ => metatable,
    };
    let is_ours = matches!(holder.raw_get(CACHE), Ok(LuaValue::Table(own)) if own == holder);
    is_ours.then(|| holder.raw_get(HANDLE).ok())?
}

impl Proxies {
    pub(super) fn new(vm: &Vm) -> mlua::Result<Self> {
        let api: Table = vm.run_prelude(&BYTECODE, ())?;
        Ok(Self {
            proxies: api.raw_get("proxies")?,
            written: api.raw_get("written")?,
            progress: api.raw_get("progress")?,
            invalidate: api.raw_get("invalidate")?,
            mark_stored: api.raw_get("markStored")?,
            api,
            rules: RefCell::default(),
            free: RefCell::default(),
            count: Cell::new(0),
            truce: vm.truce(),
        })
    }

    pub(super) fn function(&self, name: &str) -> mlua::Result<Function> {
        self.api.raw_get(name)
    }

    pub(super) fn create(&self, handle: AnyUserData, rules: Table) -> mlua::Result<ProxyId> {
        let id = self.free.borrow_mut().pop().unwrap_or_else(|| ProxyId(self.count.replace(self.count.get() + 1) + 1));
        self.run("create", (id.0, handle, rules)).map(|()| id)
    }

    pub(super) fn get(&self, id: ProxyId) -> mlua::Result<LuaValue> {
        self.proxies.raw_get(id.0)
    }

    /// Has the proxy read its members anew.
    pub(super) fn invalidate(&self, id: ProxyId) -> mlua::Result<()> {
        self.truce.during(|| self.invalidate.call(id.0))
    }

    pub(super) fn retire(&self, id: ProxyId) -> mlua::Result<()> {
        self.run("retire", (id.0, self.proxies.raw_get::<Table>(id.0)?.metatable()))?;
        self.free.borrow_mut().push(id);
        Ok(())
    }

    pub(super) fn set_update(&self, id: ProxyId, update: Option<Function>) -> mlua::Result<()> {
        self.run("setUpdate", (id.0, update))
    }

    pub(super) fn set_rules(&self, id: ProxyId, rules: Table) -> mlua::Result<()> {
        self.run("setRules", (id.0, rules))
    }

    /// The component whose `OnUpdate` is running.
    pub(super) fn updating(&self) -> Option<ComponentHandle> {
        ComponentHandle::from_argument(&self.progress.raw_get(2).ok()?)
    }

    pub(super) fn forget_rules(&self) {
        self.rules.borrow_mut().clear();
    }

    /// Loads the script if need be.
    pub(super) fn rules(&self, vm: &Vm, script: Key, class: &Class) -> Outcome<Table> {
        if let Some(rules) = self.rules.borrow().get(&script) {
            return Ok(rules.clone());
        }
        let module = vm.module(script).map_err(mlua::Error::external)?;
        let (cached, simple) = (vm.lua.create_table()?, vm.lua.create_table()?);
        // A list or record is read as a view, which must be new each time.
        let plain = class
            .fields
            .iter()
            .filter(|field| !matches!(field.kind, FieldKind::List(_) | FieldKind::Record(_) | FieldKind::Message));
        let names = plain.map(|field| &field.name).chain(class.injections.iter().map(|injection| &injection.name));
        names.map(Name::as_str).chain(RESERVED_NAMES).try_for_each(|name| cached.raw_set(name, true))?;
        class.fields.iter().try_for_each(|field| simple.raw_set(field.name.as_str(), simple_rule(vm, field)?))?;
        let rules = vm.lua.create_table_from([("cached", cached), ("simple", simple)])?;
        self.function("completeRules")?.call::<()>((&rules, &module.value))?;
        self.rules.borrow_mut().insert(script, rules.clone());
        Ok(rules)
    }

    /// Book-keeping must be done whole, even while the script that caused it is being stopped.
    fn run(&self, name: &str, arguments: impl IntoLuaMulti) -> mlua::Result<()> {
        self.truce.during(|| self.function(name)?.call(arguments))
    }
}

/// What Lua must check before it takes a value for this field by itself; `None` if only the schema can tell.
fn simple_rule(vm: &Vm, field: &Field) -> mlua::Result<Option<Table>> {
    const LARGEST_INTEGER: f64 = 9e15;
    let (kind, largest) = match field.kind {
        _ if !field.former_names.is_empty() || field.custom.is_some() => return Ok(None),
        FieldKind::Bool => ("boolean", 0.0),
        FieldKind::Integer => ("number", LARGEST_INTEGER),
        FieldKind::Number => ("number", f64::MAX),
        FieldKind::Vector if field.min.or(field.max).is_none() => ("vector", 0.0),
        _ => return Ok(None),
    };
    let rule =
        vm.lua.create_table_from([("min", field.min.unwrap_or(-largest)), ("max", field.max.unwrap_or(largest))])?;
    rule.raw_set("kind", kind)?;
    rule.raw_set("isWhole", field.kind == FieldKind::Integer)?;
    Ok(Some(rule))
}

impl Play {
    /// Stores a checked part of a transform, the quick way.
    pub(crate) fn place(&self, entity: EntityHandle, part: &str, value: Value) -> Outcome<()> {
        self.store_writes();
        self.worlds.borrow_mut().move_for_script(entity, part, value);
        Ok(self.poses.invalidate(entity)?)
    }

    /// Puts into the worlds what scripts have written to their proxies. Whoever looks at a world calls this first.
    pub(crate) fn store_writes(&self) {
        if self.poses.has_moves() {
            let mut worlds = self.worlds.borrow_mut();
            self.poses.take_moves(|entity, position| {
                worlds.move_for_script(entity, "position", position.into());
            });
        }
        let Proxies { written, mark_stored, truce, .. } = &self.proxies;
        if written.raw_len() == 0 {
            return;
        }
        let mut worlds = self.worlds.borrow_mut();
        for cache in written.sequence_values::<Table>().flatten() {
            let handle = ComponentHandle::from_argument(&cache.raw_get(HANDLE).unwrap_or_default());
            let Some((ComponentHandle { entity, key }, fields)) = handle.zip(cache.raw_get::<Table>(UNSTORED).ok())
            else {
                continue;
            };
            let fields = fields.pairs::<LuaValue, LuaValue>().flatten();
            let fields = fields.filter_map(|(name, value)| Some((Name::from_argument(&name)?, simple_value(&value)?)));
            worlds.store(entity, key, |values| {
                fields.fold(values.clone(), |values, (name, value)| values.with(&name, value))
            });
            // The proxy agrees with the world again, so a later edit that takes this write back must count as a change.
            let stored = worlds.get(entity.world).ok().and_then(|it| it.world.entity(entity.key)?.values(key).cloned());
            self.with_instance(ComponentHandle { entity, key }, |it| it.seen.0 = stored.unwrap_or_default());
        }
        drop(worlds);
        // If this fails for lack of memory, the writes are stored again later.
        truce.during(|| mark_stored.call::<()>(())).ok();
    }
}

fn simple_value(value: &LuaValue) -> Option<Value> {
    let number = || f64::from_argument(value).map(Value::Number);
    value.as_boolean().map(Value::Bool).or_else(number).or_else(|| Vec3::from_argument(value).map(Value::Vector))
}
