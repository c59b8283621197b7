//! The engine's side of `scripts.lua`: applying a message that is a Lua class.

use std::cell::OnceCell;
use std::sync::{Arc, LazyLock};

use loam_scene::{Class, ClassId, Key, MessageKind, Name, ScriptError};
use mlua::{Function, Table, Value as LuaValue};

use super::{Delivery, Message};
use crate::api::{Argument, ToScript, message_named, plain_copy};
use crate::game::Play;
use crate::game::graphs::GraphRun;
use crate::game::play::Agent;
use crate::vm::{Bytecode, Chunk, Outcome, Vm, compile_prelude};

pub(super) struct Scripts {
    prepare: Function,
    applied: Table,
}

pub(in crate::game) struct Script {
    key: Key,
    /// Set by the first delivery, within whose budget the script loads.
    applier: OnceCell<(Chunk, Function)>,
}

/// How many fields an applier takes one by one.
const FEW_FIELDS: usize = 4;

static BYTECODE: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("scripts.lua")));

impl Scripts {
    pub(super) fn new(vm: &Vm) -> mlua::Result<Self> {
        let (prepare, applied) = vm.run_prelude(&BYTECODE, &vm.state.objects.handles)?;
        Ok(Self { prepare, applied })
    }
}

impl Script {
    pub(super) fn new(key: Key) -> Self {
        Self { key, applier: OnceCell::new() }
    }
}

impl Play {
    pub(super) fn apply_script(
        &self,
        vm: &Vm,
        message: &Message,
        class: &Arc<Class>,
        script: &Script,
        run: Option<&GraphRun>,
    ) -> Delivery {
        let agent = Agent::Entity(message.to);
        if self.cast.borrow().stopped.contains(&script.key) {
            return Delivery::Failed;
        }
        match self.on_behalf(vm, agent, Some(script.key), || self.call_apply(vm, message, class, script)) {
            Ok(answer) => {
                self.tell_of(vm, message, Some(&|| Ok(self.router.scripts.applied.raw_get(1)?)));
                // Only a graph has a use for the answer.
                let exit = if run.is_some() { exit_of(class, &answer) } else { Ok(0) };
                exit.map_or_else(|why| self.fail_message(vm, message, run, why), Delivery::Applied)
            }
            Err(mut stop) => {
                if let Some((graph, node)) = run.and_then(|run| run.place(&*self.assets)) {
                    let graph = self.assets.message_name(graph);
                    vm.add_to_error(&mut stop.error, &format!(", at node {node} of the graph '{graph}'"));
                }
                self.cast.borrow_mut().stopped.extend(stop.is_over_budget.then_some(script.key));
                self.fail(vm, agent, stop);
                Delivery::Failed
            }
        }
    }

    /// A message as scripts see it: a table of its fields, with its class's methods.
    pub(crate) fn message_table(&self, vm: &Vm, message: &Message) -> Outcome<Table> {
        let class = self.message_class(&message.kind)?;
        let table = vm.lua.create_table_with_capacity(0, class.fields.len())?;
        for field in &class.fields {
            let value = plain_copy(vm, Some(message.from.world), &field.value_in(&message.values))?;
            table.raw_set(field.name.as_str(), value)?;
        }
        table.set_metatable(Some(self.message_metatable(vm, &message.kind, &class)?))?;
        Ok(table)
    }

    fn call_apply(&self, vm: &Vm, message: &Message, class: &Class, script: &Script) -> Result<LuaValue, ScriptError> {
        let placed = |fault| vm.placed(fault, script.key);
        let (chunk, applier) = match script.applier.get() {
            Some(known) => known,
            None => {
                self.applier(vm, script.key, class).map(|new| script.applier.get_or_init(|| new)).map_err(placed)?
            }
        };
        let is_large = class.fields.len() > FEW_FIELDS;
        let call = || {
            let table = is_large.then(|| self.message_table(vm, message)).transpose().map_err(placed)?;
            let value = |index: usize| match class.fields.get(index) {
                Some(field) if !is_large => {
                    plain_copy(vm, Some(message.from.world), &field.value_in(&message.values)).map_err(placed)
                }
                _ => Ok(LuaValue::Nil),
            };
            let (from, to) = (message.from.slot(), message.to.slot());
            vm.call(chunk, applier, (from, to, table, value(0)?, value(1)?, value(2)?, value(3)?))
        };
        match call()? {
            // No script held a handle to one of the two.
            LuaValue::LightUserData(_) => {
                let _held = (message.from.to_script(vm).map_err(placed)?, message.to.to_script(vm).map_err(placed)?);
                call()
            }
            answer => Ok(answer),
        }
    }

    fn applier(&self, vm: &Vm, script: Key, class: &Class) -> Outcome<(Chunk, Function)> {
        let metatable = self.message_metatable(vm, &MessageKind::Asset(script), class)?;
        let members: Table = self.proxies.rules(vm, script, class)?.raw_get("class")?;
        let names = class.fields.iter().map(|field| field.name.as_str()).filter(|_| class.fields.len() <= FEW_FIELDS);
        let applier = self.router.scripts.prepare.call((members, metatable, vm.lua.create_sequence_from(names)?))?;
        Ok((vm.chunk_of(Some(script)), applier))
    }

    fn message_metatable(&self, vm: &Vm, kind: &MessageKind, class: &Class) -> Outcome<Table> {
        let rules = match kind.asset().filter(|key| self.assets.script(*key).is_some()) {
            Some(script) => self.proxies.rules(vm, script, class)?,
            None => {
                vm.lua.create_table_from([("cached", vm.lua.create_table()?), ("class", vm.lua.create_table()?)])?
            }
        };
        if let Some(metatable) = rules.raw_get("messageMetatable")? {
            return Ok(metatable);
        }
        let (name, kind) = (self.assets.message_name(kind), kind.clone());
        let is = vm.function(move |vm, (_, name): (LuaValue, LuaValue)| is_of_kind(vm, &kind, &name)?.to_script(vm))?;
        Ok(self.proxies.function("makeMessageMetatable")?.call((rules, name.as_str(), is))?)
    }
}

/// `message:Is`.
fn is_of_kind(vm: &Vm, kind: &MessageKind, name: &LuaValue) -> Outcome<bool> {
    let name = Name::from_argument(name).ok_or("Call Is on a message with a colon, as in message:Is(\"Damage\")")?;
    let Some(named) = message_named(vm, &name) else {
        let warning =
            || format!("message:Is is always false for '{name}': {}", MessageKind::unknown(&name, &*vm.library()));
        vm.play().inspect(|play| play.warn_once(&MessageKind::built_in("Is"), &name, warning));
        return Ok(false);
    };
    let is_heir = |(own, base)| vm.library().is_a(&ClassId::Script(own), &ClassId::Script(base));
    Ok(named == *kind || kind.asset().zip(named.asset()).is_some_and(is_heir))
}

/// Which of the class's exits `Apply` has chosen. A class with only one has no choice to make.
fn exit_of(class: &Class, answer: &LuaValue) -> Result<usize, String> {
    let exits = &class.traits.exits;
    let found = match answer {
        _ if exits.len() < 2 => Some(0),
        LuaValue::Nil | LuaValue::Boolean(true) => Some(0),
        LuaValue::Boolean(false) => Some(1),
        LuaValue::String(name) => exits.iter().position(|exit| *name == exit.as_str()),
        _ => None,
    };
    let given = || answer.as_string().map_or(format!("a {}", answer.type_name()), |it| format!("'{}'", it.display()));
    found.ok_or_else(|| format!("Apply must return one of its exits ({}), not {}", exits.join(", "), given()))
}
