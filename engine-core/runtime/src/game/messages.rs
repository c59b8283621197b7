//! Messages: classes that apply themselves to the entity that they are sent to.

use std::rc::Rc;

use loam_scene::{ClassId, Key, Record};
use mlua::{Table, Value as LuaValue};

use super::Play;
use super::play::Agent;
use super::schedule::{Repeat, Task, TaskId, Timing};
use crate::api::{EntityHandle, ToScript, plain_copy};
use crate::vm::{Outcome, Vm};

pub(crate) struct Message {
    pub script: Key,
    /// The fields that the sender gave, checked.
    pub values: Record,
    pub from: EntityHandle,
    pub to: EntityHandle,
}

impl Play {
    /// A message belongs to its target: it outlives its sender, and ends with the entity that it is for.
    pub(crate) fn send(&self, message: Message, timing: Timing, repeat: Option<Repeat>) -> Outcome<TaskId> {
        let schedule = &mut *self.schedule.borrow_mut();
        let id =
            schedule.add(Agent::Entity(message.to), Some(message.script), Task::Deliver(Rc::new(message)), repeat)?;
        schedule.enqueue(id, timing);
        Ok(id)
    }

    /// Tells whether it was applied without an error.
    pub(super) fn deliver(&self, vm: &Vm, message: &Message) -> bool {
        let (agent, script) = (Agent::Entity(message.to), message.script);
        if self.cast.borrow().stopped.contains(&script) {
            return false;
        }
        let applied = self.on_behalf(vm, agent, Some(script), || {
            let prepare = || Ok((self.table_of(vm, message)?, message.from.to_script(vm)?, message.to.to_script(vm)?));
            let (table, from, to) = prepare().map_err(|fault| vm.placed(fault, script))?;
            if let Some(apply) = vm.method_of(script, "Apply")? {
                vm.call(&vm.chunk_of(Some(script)), &apply, (&table, &from, to))?;
            }
            Ok([LuaValue::Table(table), from])
        });
        match applied {
            Ok(arguments) => self.broadcast(vm, message.to, "OnMessage", || Ok(arguments.clone())),
            Err(stop) => {
                self.cast.borrow_mut().stopped.extend(stop.is_over_budget.then_some(script));
                self.fail(vm, agent, stop);
                return false;
            }
        }
        true
    }

    /// The message as scripts see it: a table of its fields, with its class's methods.
    fn table_of(&self, vm: &Vm, message: &Message) -> Outcome<Table> {
        let class = self.assets.class(&ClassId::Script(message.script)).ok_or("The message's class was deleted")?;
        let table = vm.lua.create_table_with_capacity(0, class.fields.len())?;
        for field in &class.fields {
            table.raw_set(
                field.name.as_str(),
                plain_copy(vm, Some(message.from.world), &field.value_in(&message.values))?,
            )?;
        }
        let rules = self.proxies.rules(vm, message.script, &class)?;
        let metatable = match rules.raw_get::<Option<Table>>("messageMetatable")? {
            Some(metatable) => metatable,
            None => {
                let name = self.assets.class_name(&class.id);
                self.proxies.function("makeMessageMetatable")?.call((rules, name.as_str()))?
            }
        };
        table.set_metatable(Some(metatable))?;
        Ok(table)
    }
}
