//! The variables of a stopped call, and running code among them.

use std::cell::RefCell;
use std::sync::LazyLock;
use std::time::Duration;

use mlua::chunk::ChunkMode;
use mlua::{Function, MultiValue, Table, Value as LuaValue};
use rustc_hash::FxHashMap;

use super::luau::{self, Call};
use crate::api::{Argument, ComponentHandle, EntityHandle, ToScript};
use crate::parsing::Locals;
use crate::source::{compile, split_line};
use crate::vm::{Bytecode, Outcome, Vm, compile_prelude};

pub(super) struct Scope {
    call: Call,
    function: Function,
    /// Upvalues and then locals, less those that another of the same name hides.
    pub bindings: Vec<Binding>,
}

pub(super) struct Binding {
    pub name: String,
    pub value: LuaValue,
    pub is_upvalue: bool,
    index: i32,
}

/// Its index, name and value.
type Local = (i32, (String, LuaValue));

pub(super) struct Evaluator {
    enclose: Function,
    /// A condition is tried far more often than it changes.
    compiled: RefCell<FxHashMap<String, Bytecode>>,
}

/// The processor time for one condition, watch or typed line.
pub(super) const EVALUATION_TIME: Duration = Duration::from_millis(250);
const CHUNK_NAME: &str = "[expression]";

static BYTECODE: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("scope.lua")));

impl Scope {
    pub(super) fn of(vm: &Vm, call: Call, function: Function) -> Self {
        let upvalues = (1..).map_while(|index| Some((true, index, luau::upvalue(&vm.lua, &function, index)?)));
        let locals = visible_locals(vm, &call, &function).into_iter().map(|(index, local)| (false, index, local));
        let mut bindings = Vec::<Binding>::new();
        for (is_upvalue, index, (name, value)) in upvalues.chain(locals) {
            bindings.retain(|hidden| hidden.name != name);
            bindings.push(Binding { name, value, is_upvalue, index });
        }
        Self { call, function, bindings }
    }

    /// The entity of `self`, or else the one that the engine called for.
    pub(super) fn entity(&self, vm: &Vm) -> Option<EntityHandle> {
        let this = self.bindings.iter().find(|binding| binding.name == "self");
        let own = this.and_then(|this| ComponentHandle::from_argument(&this.value));
        own.map(|component| component.entity).or_else(|| vm.play()?.agent(vm)?.entity())
    }

    /// Gives the call what code has assigned to its variables.
    fn take_back(&self, vm: &Vm, environment: &Table) -> Outcome<()> {
        for Binding { name, value: before, is_upvalue, index } in &self.bindings {
            let value: LuaValue = environment.raw_get(name.as_str())?;
            match is_upvalue {
                _ if value == *before => {}
                true => luau::set_upvalue(&vm.lua, &self.function, *index, &value)?,
                false => self.set_local(vm, *index, before, &value)?,
            }
        }
        Ok(())
    }

    /// A local that only copies a loop's counter may share its register, so the counters are looked at afterwards.
    fn set_local(&self, vm: &Vm, index: i32, before: &LuaValue, value: &LuaValue) -> Outcome<()> {
        let locals_before = locals_of(vm, &self.call);
        self.call.set_local(&vm.lua, index, value)?;
        let is_spoilt = |(index, (name, old)): &&Local| {
            is_number(old)
                && self.call.local(&vm.lua, *index).is_some_and(|(_, new)| !is_number(&new))
                && ask_text(vm, &self.function, |locals| locals.counts_loop(name)).unwrap_or(true)
        };
        let Some((_, (counter, _))) = locals_before.iter().find(is_spoilt) else { return Ok(()) };
        self.call.set_local(&vm.lua, index, before)?;
        Err(format!("'{counter}' counts a loop, so it must stay a number").into())
    }
}

impl Evaluator {
    pub(super) fn new(vm: &Vm) -> mlua::Result<Self> {
        Ok(Self { enclose: vm.run_prelude(&BYTECODE, ())?, compiled: RefCell::default() })
    }

    pub(super) fn forget(&self) {
        self.compiled.borrow_mut().clear();
    }

    pub(super) fn value_of(&self, vm: &Vm, scope: &Scope, expression: &str) -> Result<LuaValue, String> {
        let known = self.compiled.borrow().get(expression).cloned();
        let bytecode = known.unwrap_or_else(|| {
            let bytecode = compile_text(&format!("return {expression}"));
            self.compiled.borrow_mut().entry(expression.to_owned()).or_insert(bytecode).clone()
        });
        Ok(self.run(vm, scope, bytecode?)?.pop_front().unwrap_or_default())
    }

    /// Runs an expression, or else statements.
    pub(super) fn execute(&self, vm: &Vm, scope: &Scope, text: &str) -> Result<MultiValue, String> {
        self.run(vm, scope, compile_text(&format!("return {text}")).or_else(|_| compile_text(text))?)
    }

    fn run(&self, vm: &Vm, scope: &Scope, bytecode: Vec<u8>) -> Result<MultiValue, String> {
        within_budget(vm, || {
            let environment = self.environment(vm, scope)?;
            let chunk = vm.lua.load(bytecode).set_mode(ChunkMode::Binary).set_name(format!("={CHUNK_NAME}"));
            let values = chunk.set_environment(environment.clone()).call(());
            scope.take_back(vm, &environment)?;
            Ok(values?)
        })
    }

    fn environment(&self, vm: &Vm, scope: &Scope) -> Outcome<Table> {
        let bindings = || scope.bindings.iter();
        let variables = vm.lua.create_table_from(bindings().map(|it| (it.name.as_str(), &it.value)))?;
        let declared = vm.lua.create_table_from(bindings().map(|it| (it.name.as_str(), true)))?;
        let offered = vm.lua.create_table()?;
        if let LuaValue::UserData(entity) = scope.entity(vm).to_script(vm)? {
            offered.raw_set("world", mlua::ObjectLike::get::<LuaValue>(&entity, "world").unwrap_or_default())?;
            offered.raw_set("entity", entity)?;
        }
        self.enclose.call::<()>((&variables, declared, scope.function.environment(), offered))?;
        Ok(variables)
    }
}

/// Runs what may call a script's code. An error is given without a place, since the stopped line is not to blame.
pub(super) fn within_budget<T>(vm: &Vm, run: impl FnOnce() -> Outcome<T>) -> Result<T, String> {
    let result = vm.budgeted(EVALUATION_TIME, || run().map_err(|fault| vm.blame(fault)));
    result.map_err(|stop| {
        let message = stop.error.message;
        let placed = message.strip_prefix(CHUNK_NAME).and_then(|rest| split_line(rest.strip_prefix(':')?));
        placed.map_or(message.as_str(), |(_, message)| message).to_owned()
    })
}

fn locals_of(vm: &Vm, call: &Call) -> Vec<Local> {
    (1..).map_while(|index| Some((index, call.local(&vm.lua, index)?))).collect()
}

/// Luau lists the innermost block first, but the locals of each block in the order of their declarations.
fn visible_locals(vm: &Vm, call: &Call, function: &Function) -> Vec<Local> {
    let all = locals_of(vm, call);
    let is_visible = |(index, (name, _)): &&Local| {
        let namesakes = Vec::from_iter(all.iter().filter(|(_, (other, _))| other == name).map(|(index, _)| index));
        let count = || ask_text(vm, function, |locals| Some(locals.count_in_innermost_block(name, call.line()?)))?;
        namesakes.len() == 1 || namesakes[count().unwrap_or(1).clamp(1, namesakes.len()) - 1] == index
    };
    all.iter().filter(is_visible).cloned().collect()
}

fn ask_text<T>(vm: &Vm, function: &Function, ask: impl FnOnce(&Locals) -> T) -> Option<T> {
    Some(ask(vm.debugging()?.traps.borrow().version_of(function)?.locals()))
}

fn is_number(value: &LuaValue) -> bool {
    f64::from_argument(value).is_some()
}

fn compile_text(text: &str) -> Bytecode {
    compile(None, CHUNK_NAME, text).map_err(|error| error.message)
}
