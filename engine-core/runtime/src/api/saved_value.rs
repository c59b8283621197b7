//! Lua values as a save holds them. Unlike a field, a save takes tables with any keys and strings of any bytes.

use std::ffi::c_void;

use loam_scene::bulk::Data;
use loam_scene::codec::Codec;
use loam_scene::{Name, Record, Value};
use mlua::{Table, Value as LuaValue};

use super::convert::{DEEPEST_TABLE, kind_name};
use super::view::View;
use super::world::WorldHandle;
use super::{Argument, AssetHandle, plain_copy, plain_value, stored_value};
use crate::game::Saves;
use crate::vm::{Outcome, Vm};

/// A table that is neither a list nor a record is a record with this one name, which lists keys and values in turn.
const PAIRS: &str = "";
/// The least that a value takes when stored. Counting it ends the walk of a table that holds another many times over.
const LEAST_BYTES: usize = 2;
const MOST_VALUES: usize = 1_000_000;

pub(super) struct Refusal {
    /// The way into the table, such as `.items[3]`.
    pub place: String,
    pub reason: String,
}

pub(super) fn from_lua(vm: &Vm, value: &LuaValue) -> Result<Value, Refusal> {
    let mut converter = Converter { vm, bytes: 0, values: 0, open: Vec::new() };
    let value = converter.value(value);
    vm.charge(converter.bytes + converter.values * size_of::<Value>());
    value
}

/// An asset that the game no longer has is nil.
pub(super) fn to_lua(vm: &Vm, value: &Value) -> Outcome<LuaValue> {
    let table = match value {
        Value::List(items) => {
            let list = vm.lua.create_table_with_capacity(items.len(), 0)?;
            for (item, number) in items.iter().zip(1..) {
                list.raw_seti(number, to_lua(vm, item)?)?;
            }
            list
        }
        Value::Record(record) => {
            let table = vm.lua.create_table()?;
            for (name, member) in record.iter().filter(|(name, _)| *name != PAIRS) {
                table.raw_set(name.as_str(), to_lua(vm, member)?)?;
            }
            for [key, member] in record.get(PAIRS).and_then(Value::as_list).unwrap_or_default().as_chunks().0 {
                let key = to_lua(vm, key)?;
                if !key.is_nil() {
                    table.raw_set(key, to_lua(vm, member)?)?;
                }
            }
            table
        }
        Value::Data(bytes) => return Ok(LuaValue::String(vm.lua.create_string(&**bytes.0)?)),
        plain => return plain_copy(vm, None, plain),
    };
    Ok(LuaValue::Table(table))
}

struct Converter<'a> {
    vm: &'a Vm,
    bytes: usize,
    values: usize,
    /// The tables that are being converted.
    open: Vec<*const c_void>,
}

impl Converter<'_> {
    fn value(&mut self, value: &LuaValue) -> Result<Value, Refusal> {
        self.bytes += LEAST_BYTES + value.as_string().map_or(0, |text| text.as_bytes().len());
        self.values += 1;
        if self.bytes > Saves::MOST_BYTES {
            return refuse(Saves::too_large());
        } else if self.values > MOST_VALUES {
            return refuse(format!("does not fit: one key can hold {MOST_VALUES} values"));
        }
        let is_handle = AssetHandle::from_argument(value).is_some()
            || WorldHandle::from_argument(value).is_some()
            || View::from_argument(value).is_some();
        match (plain_value(value), value) {
            (Some(plain), _) if plain.is_finite() => Ok(plain),
            (Some(_), _) => refuse("cannot be saved: it is not finite".to_owned()),
            (_, LuaValue::Nil) => Ok(Value::Nil),
            (_, LuaValue::String(text)) => Ok(Value::Data(Data(text.as_bytes().to_vec().into()))),
            (_, LuaValue::Table(table)) if crate::game::handle_behind(table).is_none() => self.table(table),
            _ if is_handle => stored_value(self.vm, value, None, None)
                .or_else(|_| refuse("cannot be saved: it refers to entities, which end with their world".to_owned())),
            _ => refuse(format!("cannot be saved: it is {}", kind_name(value))),
        }
    }

    fn table(&mut self, table: &Table) -> Result<Value, Refusal> {
        if self.open.contains(&table.to_pointer()) {
            return refuse("cannot be saved: it is a table that contains itself".to_owned());
        } else if self.open.len() >= DEEPEST_TABLE {
            return refuse(format!("cannot be saved: tables nest more than {DEEPEST_TABLE} deep"));
        }
        self.open.push(table.to_pointer());
        let mut pairs = Vec::new();
        for (key, member) in table.pairs::<LuaValue, LuaValue>().flatten() {
            let key = match key {
                LuaValue::Integer(_) if key.as_integer() == (pairs.len() + 1).try_into().ok() => {
                    Value::Number(pairs.len() as f64 + 1.0)
                }
                LuaValue::Table(_) => return refuse(format!("cannot be saved: it has {} as a key", kind_name(&key))),
                _ => self.value(&key).or_else(|why| refuse(why.reason.replace("it is", "one of its keys is")))?,
            };
            let member = self.value(&member).map_err(|why| why.within(&key))?;
            pairs.push((key, member));
        }
        self.open.pop();
        Ok(arranged(pairs))
    }
}

/// Equal tables give equal values, whatever order Lua walks them in.
fn arranged(mut pairs: Vec<(Value, Value)>) -> Value {
    let count = pairs.len() as f64;
    let index = |key: &Value| key.as_number().filter(|it| it.fract() == 0.0 && (1.0..=count).contains(it));
    let name = |key: &Value| key.as_str().filter(|name| *name != PAIRS).map(Name::new);
    if pairs.iter().all(|(key, _)| index(key).is_some()) {
        pairs.sort_by_key(|(key, _)| index(key).map(|index| index as usize));
        pairs.into_iter().map(|(_, member)| member).collect()
    } else if pairs.iter().all(|(key, _)| name(key).is_some()) {
        Record::from_iter(pairs.into_iter().filter_map(|(key, member)| Some((name(&key)?, member)))).into()
    } else {
        pairs.sort_by_cached_key(|(key, _)| key.to_bytes());
        Record::EMPTY.with(PAIRS, Value::from_iter(pairs.into_iter().flat_map(|(key, member)| [key, member]))).into()
    }
}

fn refuse<T>(reason: String) -> Result<T, Refusal> {
    Err(Refusal { place: String::new(), reason })
}

impl Refusal {
    /// What is too large is so as a whole, so no place is to blame.
    fn within(mut self, key: &Value) -> Self {
        if !self.reason.starts_with("does not fit") {
            let step = key.as_str().map_or_else(|| format!("[{key}]"), |name| format!(".{name}"));
            self.place.insert_str(0, &step);
        }
        self
    }
}
