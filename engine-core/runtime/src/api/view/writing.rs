//! Changing a list or a record through its view.

use std::sync::Arc;

use loam_scene::Value;
use mlua::Value as LuaValue;

use super::View;
use crate::api::place::{Step, replaced};
use crate::vm::{Outcome, Vm};

impl View {
    pub(super) fn assign(&self, vm: &Vm, key: &LuaValue, new: &LuaValue) -> Outcome<()> {
        let (step, value, length) = self.inspect(vm, |field, old| {
            let step = self.step(vm, field, key)?;
            let value = self.0.owner.convert(vm, &self.label(), step.field_in(field), new)?;
            Ok((step, value, old.as_list().map_or(0, <[Value]>::len)))
        })?;
        let path = self.path_to(step.clone());
        match step {
            Step::Item(index) if index > length => Err(self.out_of_range(index, length).into()),
            Step::Item(index) if new.is_nil() && index + 1 >= length => {
                self.edit_items(vm, |items| items.truncate(index))
            }
            Step::Item(index) if index == length => self.edit_items(vm, |items| items.push(value)),
            _ => self.store(vm, &path, value),
        }?;
        vm.state.objects.replacements.replace(self.0.owner, &path);
        Ok(())
    }

    pub(super) fn insert(&self, vm: &Vm, arguments: &[LuaValue]) -> Outcome<()> {
        let length = self.items(vm)?.len();
        let (position, new) = match arguments {
            [new] => (LuaValue::Integer(length as i64 + 1), new),
            [position, new] => (position.clone(), new),
            _ => return Err("table.insert takes a list, a position if need be, and an item".into()),
        };
        let (step, value) = self.inspect(vm, |field, _| {
            let step = self.step(vm, field, &position)?;
            Ok((step.clone(), self.0.owner.convert(vm, &self.label(), step.field_in(field), new)?))
        })?;
        let index = step.index().unwrap_or_default();
        if index > length {
            return Err(self.out_of_range(index, length).into());
        }
        self.edit_items(vm, |items| items.insert(index, value))?;
        if index < length {
            self.shuffle(vm);
        }
        Ok(())
    }

    pub(super) fn remove(&self, vm: &Vm, position: &LuaValue) -> Outcome<LuaValue> {
        let items = self.items(vm)?;
        let index = if position.is_nil() {
            items.len().checked_sub(1)
        } else {
            Step::of_number(position).and_then(|step| step.index())
        };
        let Some(index) = index.filter(|index| *index < items.len()) else { return Ok(LuaValue::Nil) };
        self.edit_items(vm, |items| drop(items.remove(index)))?;
        self.shuffle(vm);
        self.0.owner.copy(vm, &items[index])
    }

    pub(super) fn refill(&self, vm: &Vm, items: &LuaValue) -> Outcome<()> {
        let value = self.inspect(vm, |field, _| self.0.owner.convert(vm, &self.label(), Some(field), items))?;
        self.items(vm)?;
        self.store(vm, &self.0.path, value)?;
        self.shuffle(vm);
        Ok(())
    }

    fn items(&self, vm: &Vm) -> Outcome<Arc<[Value]>> {
        match self.value(vm)? {
            Value::List(items) => Ok(items),
            _ => Err(format!("'{}' is a record, not a list", self.label()).into()),
        }
    }

    fn edit_items(&self, vm: &Vm, edit: impl FnOnce(&mut Vec<Value>)) -> Outcome<()> {
        let mut items = self.items(vm)?.to_vec();
        edit(&mut items);
        self.store(vm, &self.0.path, Value::List(items.into()))
    }

    fn shuffle(&self, vm: &Vm) {
        vm.state.objects.replacements.shuffle(self.0.owner, &self.0.path);
    }

    /// Stores a value at `path`. The members of records are stored one by one, but a list only whole.
    fn store(&self, vm: &Vm, path: &[Step], value: Value) -> Outcome<()> {
        if self.is_detached(vm) {
            let label = self.label();
            return Err(
                format!("'{label}' was replaced after this was read from it; read it again to change it").into()
            );
        }
        let names: Vec<&str> = path.iter().map_while(Step::name).collect();
        let (outer, inner) = path.split_at(names.len());
        let value = match inner {
            [] => value,
            _ => replaced(&Self::new(vm, self.0.owner, outer.to_vec(), Value::Nil).value(vm)?, inner, value),
        };
        self.0.owner.store(vm, &names, Some(value))?;
        self.value(vm).map(drop)
    }

    fn out_of_range(&self, index: usize, length: usize) -> String {
        format!("'{}' has {length} items, so there can be no item {}", self.label(), index + 1)
    }
}
