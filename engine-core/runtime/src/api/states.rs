//! State machines, and components that expire.

use std::sync::LazyLock;

use loam_scene::{ClassId, Name, did_you_mean};
use mlua::{Table, Value as LuaValue};

use super::call::Call;
use super::classes::{class_to_make, field_values};
use super::declaration::lua_method;
use super::{ApiMember, ApiSection, Argument, ComponentHandle, EntityHandle, ToScript, constant, entry, method};
use crate::game::add_state;
use crate::vm::{Bytecode, Outcome, Vm, compile_prelude};

static MACHINE: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("machine.lua")));

pub(super) static STATE_MACHINE: ApiSection = ApiSection {
    title: "StateMachine",
    doc: "Is in one state at a time. A state such as `Chase` is made of its owner's methods `EnterChase(...)`, \
          `UpdateChase(dt)` and `ExitChase()`, of which it needs at least one. `Enter` and `Update` may return the name \
          of the state to switch to.",
    members: &[
        constant(
            "StateMachine(owner: any, state: string): StateMachine",
            "Makes one for a component or a table, and enters its first state.",
            |call| Ok(call.vm.run_prelude(&MACHINE, (call.vm.function(class_of)?, call.vm.function(hint)?))?),
        ),
        entry("machine.state: string", "The state that it is in. Change it with `Switch`."),
        entry("machine.previous: string?", "The state that it was in before."),
        entry("machine.time: number", "The seconds that `Update` has counted since it entered its state."),
        lua_method("machine:Update(dt: number)", "Adds to `time`, and runs the state's `Update` method."),
        lua_method(
            "machine:Switch(state: string, ...)",
            "Leaves its state and enters another, whose `Enter` method gets the further values. Switching to the same \
             state starts it again.",
        ),
    ],
};

pub(super) const ADD_STATE: ApiMember = method(
    "entity:AddState(class: ClassName, seconds: number, fields?: table): Component",
    "Adds a component that is removed after that time. If it has one of that class, that one takes the fields, and \
     lasts at least that long from now.",
    add,
);

pub(super) const GET_TIME_LEFT: ApiMember = method(
    "component:GetTimeLeft(): number?",
    "The seconds until it expires, or nil if `AddState` did not add it.",
    |call| {
        let state = call.this::<ComponentHandle>()?;
        state.resolve(call.vm)?;
        call.give(call.vm.play().and_then(|play| play.time_left(state)))
    },
);

fn add(call: &Call<'_>) -> Outcome<LuaValue> {
    let (vm, entity, name) = (call.vm, call.this::<EntityHandle>()?, call.arg::<Name>(1)?);
    let (id, seconds) = (class_to_make(vm, &name)?, call.arg::<f64>(2)?);
    if seconds.is_nan() || seconds < 0.0 {
        return Err(format!("The time given to entity:AddState must be 0 or more, not {seconds}").into());
    }
    let class = vm.library().class(&id);
    let fields = class.as_ref().map_or(&[][..], |class| &class.fields);
    let values = field_values(vm, || name.clone(), fields, call.arg(3)?, Some(entity.world))?;
    add_state(vm, entity, &id, seconds, &values)?.expose(vm)
}

/// The table that holds an owner's methods. A reload patches a class's table in place.
fn class_of(vm: &Vm, owner: LuaValue) -> Outcome<LuaValue> {
    match ComponentHandle::from_argument(&owner).map(|component| component.resolve(vm)).transpose()?.map(|it| it.class)
    {
        Some(ClassId::Script(script)) => Ok(vm.module(script).map_err(mlua::Error::external)?.value.clone()),
        None if owner.is_table() => Ok(owner),
        _ => Err("StateMachine: 'owner' must be a component of a Lua class, such as self, or a table".into()),
    }
}

fn hint(vm: &Vm, (state, class): (LuaValue, Table)) -> Outcome<LuaValue> {
    let methods = Vec::from_iter(class.pairs::<String, mlua::Function>().flatten().map(|(name, _)| name));
    let states =
        methods.iter().filter_map(|it| ["Enter", "Update", "Exit"].iter().find_map(|part| it.strip_prefix(part)));
    did_you_mean(&Name::from_argument(&state).unwrap_or_default(), states).to_script(vm)
}
