//! Turning Lua values into stored ones.

use std::ffi::c_void;

use glam::{Quat, Vec3};
use loam_scene::{Color, Field, FieldKind, Injection, Key, MessageKind, MessageValue, Name, Record, Value, builtin};
use mlua::{Table, Value as LuaValue};

use super::asset::AssetHandle;
use super::field::Descriptor;
use super::graphs::message_named;
use super::transform::TransformHandle;
use super::view::View;
use super::world::WorldHandle;
use super::{Argument, ComponentHandle, EntityHandle};
use crate::vm::{Fault, Vm};

pub(super) const DEEPEST_TABLE: usize = 16;
/// A long string counts as a value for every `BYTES_A_VALUE` bytes.
const MOST_VALUES: usize = 1_000_000;
pub(super) const BYTES_A_VALUE: usize = 32;

/// What is in a table, which is a list or a record but not both.
pub(super) enum Contents {
    Empty,
    List(Vec<LuaValue>),
    /// In order of name.
    Record(Vec<(Name, LuaValue)>),
}

/// The value to store in `field` of something in `world`. An error is worded to follow the field's name.
///
/// The field only tells what an empty table means; whether the value fits is for the schema to say.
pub(crate) fn stored_value(
    vm: &Vm,
    value: &LuaValue,
    field: Option<&Field>,
    world: Option<Key>,
) -> Result<Value, String> {
    let mut converter = Converter { vm, world, values_left: MOST_VALUES, open: Vec::new() };
    let value = converter.value(value, field)?;
    vm.charge((MOST_VALUES - converter.values_left) * BYTES_A_VALUE);
    Ok(value)
}

/// A value that is neither a table nor a reference.
pub(crate) fn plain_value(value: &LuaValue) -> Option<Value> {
    match value {
        LuaValue::Boolean(flag) => Some(Value::Bool(*flag)),
        LuaValue::Integer(_) | LuaValue::Number(_) => f64::from_argument(value).map(Value::Number),
        LuaValue::String(_) => Name::from_argument(value).map(Value::String),
        LuaValue::Vector(_) => Vec3::from_argument(value).map(Value::Vector),
        _ => Color::from_argument(value).map(Value::Color).or_else(|| Quat::from_argument(value).map(Value::Rotation)),
    }
}

/// How much of a limit on values this one uses, leaving aside what is inside it.
pub(super) fn weight(value: &LuaValue) -> usize {
    1 + value.as_string().map_or(0, |text| text.as_bytes().len() / BYTES_A_VALUE)
}

/// Reads a table without calling its metamethods. An error is worded to follow its name.
pub(super) fn contents(table: &Table, most: usize) -> Result<Contents, String> {
    let (mut count, mut last_index, mut has_other_keys) = (0, 0, false);
    let mut members = Vec::new();
    for (key, value) in table.pairs::<LuaValue, LuaValue>().flatten() {
        count += 1;
        if count > most {
            return Err("is too large".to_owned());
        }
        match (usize::from_argument(&key), Name::from_argument(&key)) {
            (Some(index @ 1..), _) => last_index = index.max(last_index),
            (_, Some(name)) if (1..=1000).contains(&name.len()) => members.push((name, value)),
            _ => has_other_keys = true,
        }
    }
    if count == 0 {
        Ok(Contents::Empty)
    } else if members.len() == count {
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Contents::Record(members))
    } else if members.is_empty() && !has_other_keys && last_index == count {
        Ok(Contents::List(table.sequence_values().flatten().collect()))
    } else {
        Err("is neither a list without gaps nor a record with named members".to_owned())
    }
}

/// The kind of a value, as a message names it.
pub(super) fn kind_name(value: &LuaValue) -> &'static str {
    fn named<T: Argument>(value: &LuaValue) -> Option<&'static str> {
        T::from_argument(value).map(|_| T::WANTED)
    }
    let kinds = [
        named::<bool>,
        named::<f64>,
        named::<Name>,
        named::<Vec3>,
        named::<Color>,
        named::<Quat>,
        named::<WorldHandle>,
        named::<EntityHandle>,
        named::<TransformHandle>,
        named::<ComponentHandle>,
        named::<AssetHandle>,
        named::<View>,
        named::<Descriptor>,
        named::<Injection>,
        named::<loam_scene::Group>,
        named::<loam_scene::Button>,
        named::<Table>,
    ];
    kinds.iter().find_map(|kind| kind(value)).unwrap_or(match value {
        LuaValue::Nil => "nil",
        LuaValue::String(_) => "a string that is not UTF-8",
        LuaValue::Function(_) => "a function",
        LuaValue::Thread(_) => "a coroutine",
        LuaValue::Buffer(_) => "a buffer",
        _ => "userdata",
    })
}

/// A number as a player would write it, without the noise in its last digits.
fn readable(number: f64) -> String {
    let rounded = if number.fract() == 0.0 { number } else { format!("{number:.5}").parse().unwrap_or(number) };
    (rounded + 0.0).to_string()
}

struct Converter<'a> {
    vm: &'a Vm,
    world: Option<Key>,
    values_left: usize,
    /// The tables that are being converted.
    open: Vec<*const c_void>,
}

impl Converter<'_> {
    fn value(&mut self, value: &LuaValue, field: Option<&Field>) -> Result<Value, String> {
        self.values_left = self.values_left.checked_sub(weight(value)).ok_or("is too large")?;
        if field.is_some_and(|field| field.kind == FieldKind::Message) {
            return self.message(value);
        }
        if let Some(plain) = plain_value(value) {
            let number = plain.as_number().filter(|_| field.is_some_and(builtin::is_shown_text));
            return Ok(number.map_or(plain, |number| readable(number).as_str().into()));
        }
        match value {
            LuaValue::Nil => Ok(Value::Nil),
            LuaValue::Table(table) if crate::game::handle_behind(table).is_none() => self.table(table, field),
            _ => self.handle(value).unwrap_or_else(|| {
                Err(match field {
                    Some(field) => format!("must be {}, not {}", field.kind.description(), kind_name(value)),
                    None => format!("cannot hold {}", kind_name(value)),
                })
            }),
        }
    }

    /// A name is looked up as the calling script means it. What is no message is left for the schema to refuse.
    fn message(&mut self, value: &LuaValue) -> Result<Value, String> {
        let table = value.as_table().filter(|table| crate::game::handle_behind(table).is_none());
        let kind = table.map_or_else(|| value.clone(), |table| table.raw_get(MessageValue::KIND).unwrap_or_default());
        let named = Name::from_argument(&kind).and_then(|name| message_named(self.vm, &name));
        let Some(kind) = named.or_else(|| AssetHandle::from_argument(&kind).map(|it| MessageKind::Asset(it.0))) else {
            return self.value(value, None);
        };
        let Some(table) = table else { return Ok(MessageValue::new(kind).to_value()) };
        let fields = self.vm.library().message_class(&kind).map(|class| class.fields.clone()).unwrap_or_default();
        let schema = Field::record("", vec![Field::record(MessageValue::FIELDS, fields)]);
        let record = self.table(table, Some(&schema))?.as_record().cloned().unwrap_or_default();
        Ok(record.with(MessageValue::KIND, kind.to_value()).into())
    }

    fn handle(&mut self, value: &LuaValue) -> Option<Result<Value, String>> {
        let elsewhere = || "must refer to an entity of the same world".to_owned();
        if let Some(entity) = EntityHandle::from_argument(value) {
            return Some(match (Some(entity.world) == self.world, entity.is_valid(self.vm)) {
                (true, true) => Ok(Value::Entity(entity.key)),
                (true, false) => Err("cannot refer to an entity that was destroyed".to_owned()),
                (false, _) => Err(elsewhere()),
            });
        }
        if let Some(view) = View::from_argument(value) {
            let Ok(viewed) = view.value(self.vm).map_err(drop::<Fault>) else {
                return Some(Err("cannot be read from something that was destroyed".to_owned()));
            };
            let (mut count, mut refers) = (0, false);
            viewed.for_each_leaf(&mut |leaf| (count, refers) = (count + 1, refers || leaf.as_entity().is_some()));
            self.values_left = self.values_left.saturating_sub(count);
            return Some(if refers && view.world() != self.world { Err(elsewhere()) } else { Ok(viewed) });
        }
        let world = || WorldHandle::from_argument(value).map(|world| self.vm.asset_of(world.0));
        AssetHandle::from_argument(value).map(|asset| asset.0).or_else(world).map(|asset| Ok(Value::Asset(asset)))
    }

    fn table(&mut self, table: &Table, field: Option<&Field>) -> Result<Value, String> {
        if self.open.contains(&table.to_pointer()) {
            return Err("cannot hold a table that contains itself".to_owned());
        } else if self.open.len() >= DEEPEST_TABLE {
            return Err(format!("cannot hold tables nested more than {DEEPEST_TABLE} deep"));
        }
        self.open.push(table.to_pointer());
        let value = match (contents(table, self.values_left)?, field.map(|field| &field.kind)) {
            (Contents::Empty, Some(FieldKind::Record(_))) => Value::Record(Record::EMPTY),
            (Contents::Empty, _) => std::iter::empty().collect(),
            (Contents::List(items), kind) => {
                let item = if let Some(FieldKind::List(item)) = kind { Some(&**item) } else { None };
                items.iter().map(|value| self.value(value, item)).collect::<Result<_, _>>()?
            }
            (Contents::Record(members), _) => {
                let fields = field.map(Field::members).unwrap_or_default();
                let member = |(name, value): (Name, LuaValue)| {
                    let value = self.value(&value, fields.iter().find(|field| field.name == name))?;
                    Ok((name, value))
                };
                Value::Record(members.into_iter().map(member).collect::<Result<_, String>>()?)
            }
        };
        self.open.pop();
        Ok(value)
    }
}
