//! Finding what a view shows now.

use loam_scene::{Field, Name, Value};
use mlua::Value as LuaValue;

use super::{View, Viewed};
use crate::api::graphs::message_as_record;
use crate::api::place::Step;
use crate::api::{Argument, ToScript};
use crate::vm::{Outcome, Vm};

impl View {
    /// Calls `look` with the view's field and value.
    pub(super) fn inspect<T>(&self, vm: &Vm, look: impl FnOnce(&Field, &Value) -> Outcome<T>) -> Outcome<T> {
        let Viewed { owner, path, seen, .. } = &*self.0;
        let gone = || format!("The field '{}' no longer exists", self.label());
        let fields = owner.fields(vm)?.ok_or_else(gone)?;
        let top = path.first().and_then(Step::name).and_then(|name| fields.class.field(name)).ok_or_else(gone)?;
        if top.has_message() {
            return self.inspect_message(vm, top, &fields.value(vm, top), look)?.ok_or_else(|| gone().into());
        }
        let field = path[1..].iter().try_fold(top, |field, step| step.field_in(field)).ok_or_else(gone)?;
        if !self.is_detached(vm) {
            let whole = fields.value(vm, top);
            let value = path[1..].iter().try_fold(&whole, |value, step| step.value_in(value)).ok_or_else(gone)?;
            seen.replace(value.clone());
        }
        let value = seen.borrow().clone();
        look(field, &value)
    }

    /// As [`View::inspect`], where the schema follows from the kinds of the messages on the way.
    fn inspect_message<T>(
        &self,
        vm: &Vm,
        top: &Field,
        whole: &Value,
        look: impl FnOnce(&Field, &Value) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        let Viewed { path, seen, .. } = &*self.0;
        if self.is_detached(vm) {
            let value = seen.borrow().clone();
            return look(&shape_of(&value), &value).map(Some);
        }
        let library = vm.library();
        let opened = |field: &Field, value| message_as_record(field, value, &*library).unwrap_or(field.clone());
        let found = path[1..].iter().try_fold((opened(top, whole), whole), |(field, value), step| {
            let value = step.value_in(value)?;
            Some((opened(step.field_in(&field)?, value), value))
        });
        let Some((field, value)) = found else { return Ok(None) };
        seen.replace(value.clone());
        look(&field, value).map(Some)
    }

    pub(super) fn index(&self, vm: &Vm, key: &LuaValue) -> Outcome<LuaValue> {
        let part = self.inspect(vm, |field, value| {
            let step = if key.is_string() { Some(self.step(vm, field, key)?) } else { Step::of_number(key) };
            Ok(step.and_then(|step| Some((step.value_in(value)?.clone(), step))))
        })?;
        match part {
            None => Ok(LuaValue::Nil),
            Some((value, _)) if self.is_detached(vm) => self.0.owner.copy(vm, &value),
            Some((value, step)) => self.0.owner.expose(vm, value, || self.path_to(step)),
        }
    }

    /// The key after `key` whose value is not nil.
    pub(super) fn following(&self, vm: &Vm, key: &LuaValue) -> Outcome<LuaValue> {
        self.inspect(vm, |field, value| {
            let is_there = |part: &Value| match part {
                Value::Nil | Value::Entity(_) | Value::Asset(_) => {
                    self.0.owner.copy(vm, part).is_ok_and(|v| !v.is_nil())
                }
                _ => true,
            };
            if let Some(items) = value.as_list() {
                let start = usize::from_argument(key).unwrap_or(0);
                return (start..items.len())
                    .find(|index| is_there(&items[*index]))
                    .map(|index| index + 1)
                    .to_script(vm);
            }
            let (names, last) = (field.members().iter().map(|member| &member.name), Name::from_argument(key));
            let start = names.clone().position(|name| Some(name) == last.as_ref()).map_or(0, |index| index + 1);
            let is_filled = |name: &&Name| value.as_record().and_then(|record| record.get(name)).is_some_and(is_there);
            names.skip(start).find(is_filled).cloned().to_script(vm)
        })
    }
}

/// Enough of a schema to read a value whose own has been replaced.
fn shape_of(value: &Value) -> Field {
    match value {
        Value::List(_) => Field::list("", Field::string("", "")),
        Value::Record(record) => Field::record("", record.iter().map(|(name, _)| Field::string(name, "")).collect()),
        _ => Field::string("", ""),
    }
}
