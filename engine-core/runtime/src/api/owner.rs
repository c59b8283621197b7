//! Reading and writing fields by their schema, whether a component or an asset holds them.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use loam_scene::{Class, Field, Key, Name, Record, Value, did_you_mean};
use mlua::Value as LuaValue;

use super::asset::AssetHandle;
use super::convert::stored_value;
use super::graphs::with_whole_messages;
use super::place::Step;
use super::view::View;
use super::{ComponentHandle, EntityHandle, ToScript};
use crate::vm::{Outcome, Topic, Vm};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Component(ComponentHandle),
    Asset(AssetHandle),
}

/// A schema, and the values that were set.
pub(super) struct Fields {
    pub class: Arc<Class>,
    pub values: Record,
}

/// The lists that were read last. Without it, a loop over `self.list[i]` would check the whole list at each step.
#[derive(Default)]
pub(super) struct ListCache(RefCell<VecDeque<(Fields, Name, Value)>>);

impl Owner {
    pub(super) fn entity(self) -> Option<EntityHandle> {
        if let Self::Component(component) = self { Some(component.entity) } else { None }
    }

    pub(super) fn world(self) -> Option<Key> {
        self.entity().map(|entity| entity.world)
    }

    /// `None` if it has no schema: an asset without fields, or a script that has never loaded.
    pub(super) fn fields(self, vm: &Vm) -> Outcome<Option<Fields>> {
        match self {
            Self::Component(component) => component.fields(vm),
            Self::Asset(asset) => asset.fields(vm),
        }
    }

    pub(super) fn title(self, vm: &Vm) -> Outcome<Name> {
        match self {
            Self::Component(component) => Ok(vm.library().class_name(&component.resolve(vm)?.class)),
            Self::Asset(asset) => Ok(asset.info(vm)?.kind.name().into()),
        }
    }

    pub(super) fn get(self, vm: &Vm, fields: &Fields, field: &Field) -> Outcome<LuaValue> {
        self.expose(vm, fields.value(vm, field), || vec![Step::Member(field.name.clone())])
    }

    pub(super) fn set(self, vm: &Vm, field: &Field, value: &LuaValue) -> Outcome<()> {
        let value = self.convert(vm, &field.name, Some(field), value)?;
        let is_compound = matches!(value, Value::List(_) | Value::Record(_)) || field.has_message();
        self.store(vm, &[&field.name], Some(value))?;
        if is_compound {
            vm.state.objects.replacements.replace(self, &[Step::Member(field.name.clone())]);
        }
        Ok(())
    }

    /// Clears what was set for a field, or for a member such as `stats.hp`.
    pub(super) fn reset(self, vm: &Vm, path: &str) -> Outcome<()> {
        let is_whole = self.fields(vm)?.is_some_and(|fields| fields.class.field(path).is_some());
        let path: Vec<&str> = if is_whole { vec![path] } else { path.split('.').take(Value::MAX_DEPTH).collect() };
        self.store(vm, &path, None)
    }

    pub(super) fn store(self, vm: &Vm, path: &[&str], value: Option<Value>) -> Outcome<()> {
        match self {
            Self::Component(ComponentHandle { entity, key }) => {
                self.validate(vm, path, value.as_ref())?;
                vm.edit(entity.world, |editor| editor.set_field(entity.key, key, path, value))
            }
            Self::Asset(asset) => vm.set_asset_field(asset.0, path, value),
        }
    }

    /// Has the project's own kinds look at a value. One that the schema refuses is left for that to word.
    fn validate(self, vm: &Vm, path: &[&str], value: Option<&Value>) -> Outcome<()> {
        let (Some(Fields { class, values }), [name, within @ ..], Some(_)) = (self.fields(vm)?, path, value) else {
            return Ok(());
        };
        let Some(field) = class.field(name).filter(|field| field.has_custom_kind()) else { return Ok(()) };
        let Ok(values) = class.assign(&values, path, value.cloned(), &*vm.library()) else { return Ok(()) };
        vm.validate_kinds(field, &field.value_in(&values), within)
            .or_else(|why| Err(format!("{} field '{name}' {why}", self.title(vm)?).into()))
    }

    pub(super) fn convert(self, vm: &Vm, name: &str, field: Option<&Field>, value: &LuaValue) -> Outcome<Value> {
        stored_value(vm, value, field, self.world())
            .or_else(|why| Err(format!("{} field '{name}' {why}", self.title(vm)?).into()))
    }

    /// A value as a script sees it. A list or record becomes a view of the place at `path`.
    pub(super) fn expose(self, vm: &Vm, value: Value, path: impl FnOnce() -> Vec<Step>) -> Outcome<LuaValue> {
        match value {
            Value::List(_) | Value::Record(_) => View::new(vm, self, path(), value).to_script(vm),
            leaf => self.copy(vm, &leaf),
        }
    }

    pub(super) fn copy(self, vm: &Vm, value: &Value) -> Outcome<LuaValue> {
        plain_copy(vm, self.world(), value)
    }
}

/// A value of something in `world`, in plain tables. A reference to something that has gone is nil.
pub(crate) fn plain_copy(vm: &Vm, world: Option<Key>, value: &Value) -> Outcome<LuaValue> {
    match value {
        Value::Nil | Value::Data(_) => Ok(LuaValue::Nil),
        Value::Bool(flag) => Ok(LuaValue::Boolean(*flag)),
        Value::Integer(integer) => Ok(LuaValue::Number(*integer as f64)),
        Value::Number(number) => Ok(LuaValue::Number(*number)),
        Value::String(text) => text.as_str().to_script(vm),
        Value::Vector(vector) => vector.to_script(vm),
        Value::Color(color) => color.to_script(vm),
        Value::Rotation(rotation) => rotation.to_script(vm),
        Value::Asset(key) => {
            vm.note(Topic::asset(*key));
            vm.library().info(*key).map(|_| AssetHandle(*key)).to_script(vm)
        }
        Value::Entity(key) => {
            let entity = world.map(|world| EntityHandle { world, key: *key });
            entity.filter(|entity| entity.is_valid(vm)).to_script(vm)
        }
        Value::List(items) => {
            let list = vm.lua.create_table_with_capacity(items.len(), 0)?;
            for (item, number) in items.iter().zip(1..) {
                list.raw_seti(number, plain_copy(vm, world, item)?)?;
            }
            Ok(LuaValue::Table(list))
        }
        Value::Record(record) => {
            let table = vm.lua.create_table()?;
            for (name, member) in record.iter() {
                table.raw_set(name.as_str(), plain_copy(vm, world, member)?)?;
            }
            Ok(LuaValue::Table(table))
        }
    }
}

impl Fields {
    /// The value in force.
    pub(super) fn value(&self, vm: &Vm, field: &Field) -> Value {
        let value = self.converted(vm, field);
        if field.has_message() { with_whole_messages(field, value, &*vm.library()) } else { value }
    }

    fn converted(&self, vm: &Vm, field: &Field) -> Value {
        const REMEMBERED: usize = 8;
        if !matches!(field.stored(&self.values), Some(Value::List(_) | Value::Record(_))) {
            return field.value_in(&self.values);
        }
        let mut recent = vm.state.objects.lists.0.borrow_mut();
        let is_same = |(fields, name, _): &&(Fields, Name, Value)| {
            *name == field.name
                && Arc::ptr_eq(&fields.class, &self.class)
                && match (field.stored(&fields.values), field.stored(&self.values)) {
                    (Some(Value::List(old)), Some(Value::List(new))) => Arc::ptr_eq(old, new),
                    (old, new) => old == new,
                }
        };
        if let Some((.., value)) = recent.iter().find(is_same) {
            return value.clone();
        }
        let value = field.value_in(&self.values);
        recent.truncate(REMEMBERED - 1);
        let fields = Self { class: self.class.clone(), values: self.values.clone() };
        recent.push_front((fields, field.name.clone(), value.clone()));
        value
    }

    pub(super) fn names(&self) -> impl Iterator<Item = Name> {
        self.class.fields.iter().map(|field| field.name.clone())
    }
}

/// The end of a message about a member that a record lacks.
pub(super) fn no_such_member(fields: &[Field], name: &str) -> String {
    format!("has no member '{name}'{}", did_you_mean(name, fields.iter().map(|field| field.name.as_str())))
}
