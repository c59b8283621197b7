//! Lua values as rows of a tree. Only the rows that are open are looked into, so cycles and size do no harm.
//!
//! Tables are read raw, so looking runs none of a script's metamethods.

use std::collections::BTreeMap;

use loam_scene::Key;
use mlua::{Function, ObjectLike, Table, Value as LuaValue};

use super::scope::within_budget;
use super::{Variable, VariableKind};
use crate::api::{Argument, ComponentHandle, EntityHandle, TransformHandle};
use crate::vm::{Outcome, Vm};

pub(super) struct Tree<'a> {
    pub vm: &'a Vm,
    pub open: &'a BTreeMap<Vec<String>, usize>,
    pub rows: Vec<Variable>,
}

/// A value, or why it could not be read.
pub(super) type Reading = Result<LuaValue, String>;

const LONGEST_VALUE: usize = 200;
const MEMBERS_IN_SUMMARY: usize = 4;
/// A table with more keys than this is shown in order only as far as they go.
const MOST_SORTED: usize = 5000;
const MOST_MEMBERS: usize = 100_000;

impl Tree<'_> {
    /// Adds a row, and what is open beneath it.
    pub(super) fn add(&mut self, path: Vec<String>, name: String, reading: Reading, is_upvalue: bool) {
        let vm = self.vm;
        let row = |kind, value| Variable { path: path.clone(), name, value, kind, entity: None, is_upvalue };
        let value = match reading {
            Ok(value) => value,
            Err(message) => return self.rows.push(row(VariableKind::Error, message)),
        };
        let kind = kind_of(&value);
        self.rows.push(Variable { entity: entity_of(&value), ..row(kind, summary(vm, &value)) });
        let Some(&wanted) = self.open.get(&path).filter(|_| kind == VariableKind::Branch) else { return };
        let wanted = wanted.min(MOST_MEMBERS);
        let members = within_budget(vm, || members_of(vm, &value, wanted + 1));
        let members = members.unwrap_or_else(|message| vec![(String::new(), Err(message))]);
        let (has_more, beneath) = (members.len() > wanted, |name: &str| [&path[..], &[name.to_owned()]].concat());
        for (name, reading) in members.into_iter().take(wanted) {
            self.add(beneath(&name), name, reading, false);
        }
        if has_more {
            let (name, value, kind) = (String::new(), String::new(), VariableKind::More);
            self.rows.push(Variable { path: beneath(""), name, value, kind, entity: None, is_upvalue: false });
        }
    }
}

/// A value on one line, with a table's first few members.
pub(super) fn summary(vm: &Vm, value: &LuaValue) -> String {
    let Some(table) = plain_table(value) else { return brief(vm, value) };
    let length = table.raw_len();
    let mut members = table_members(vm, table, MEMBERS_IN_SUMMARY + 1, 4 * MEMBERS_IN_SUMMARY).into_iter().enumerate();
    let describe = |(index, (name, value)): (usize, (String, LuaValue))| match index < length {
        true => brief(vm, &value),
        false => format!("{name} = {}", brief(vm, &value)),
    };
    let mut parts = Vec::from_iter(members.by_ref().take(MEMBERS_IN_SUMMARY).map(describe));
    parts.extend(members.next().map(|_| "…".to_owned()));
    let count = if length > MEMBERS_IN_SUMMARY { format!("({length}) ") } else { String::new() };
    shortened(&format!("{count}{{{}}}", parts.join(", ")))
}

fn brief(vm: &Vm, value: &LuaValue) -> String {
    match value {
        LuaValue::String(text) => {
            let bytes = text.as_bytes();
            shortened(&format!("{:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(4 * LONGEST_VALUE)])))
        }
        LuaValue::Vector(vector) => format!("({}, {}, {})", vector.x(), vector.y(), vector.z()),
        LuaValue::Function(function) => format!("function {}", function.info().name.unwrap_or_default()).trim().into(),
        LuaValue::Thread(_) => "coroutine".to_owned(),
        LuaValue::Buffer(buffer) => format!("buffer of {} bytes", buffer.len()),
        _ if plain_table(value).is_some() => "{…}".to_owned(),
        _ if is_view(value) => within_budget(vm, || Ok(summary(vm, &copy_of(vm, value)?))).unwrap_or_else(|why| why),
        LuaValue::Table(_) | LuaValue::UserData(_) => {
            shortened(&within_budget(vm, || Ok(value.to_string()?)).unwrap_or_else(|why| why))
        }
        _ => value.to_string().unwrap_or_default(),
    }
}

fn shortened(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LONGEST_VALUE)];
    kept.replace('\n', " ") + if kept.len() < text.len() { "…" } else { "" }
}

fn kind_of(value: &LuaValue) -> VariableKind {
    match value {
        LuaValue::Nil | LuaValue::Boolean(_) => VariableKind::Constant,
        LuaValue::Integer(_) | LuaValue::Number(_) | LuaValue::Vector(_) => VariableKind::Number,
        LuaValue::String(_) => VariableKind::String,
        _ if plain_table(value).is_some_and(Table::is_empty) => VariableKind::Other,
        _ if value.is_table() || is_view(value) || entity_of(value).is_some() => VariableKind::Branch,
        _ => VariableKind::Other,
    }
}

fn entity_of(value: &LuaValue) -> Option<Key> {
    let of_component = || ComponentHandle::from_argument(value).map(|component| component.entity);
    let of_transform = || TransformHandle::from_argument(value).map(|transform| transform.0);
    EntityHandle::from_argument(value).or_else(of_component).or_else(of_transform).map(|entity| entity.key)
}

/// A table that does not stand for a component.
fn plain_table(value: &LuaValue) -> Option<&Table> {
    value.as_table().filter(|_| ComponentHandle::from_argument(value).is_none())
}

fn is_view(value: &LuaValue) -> bool {
    value.as_userdata().and_then(|it| it.type_name().ok()).is_some_and(|name| name == "View")
}

fn copy_of(vm: &Vm, view: &LuaValue) -> mlua::Result<LuaValue> {
    vm.lua.globals().get::<Table>("table")?.get::<Function>("clone")?.call(view)
}

fn members_of(vm: &Vm, value: &LuaValue, most: usize) -> Outcome<Vec<(String, Reading)>> {
    let read = |name: &str| {
        let member = match value {
            LuaValue::Table(proxy) => proxy.get(name),
            other => other.as_userdata().map_or(Ok(LuaValue::Nil), |handle| handle.get(name)),
        };
        (name.to_owned(), member.map_err(|error| vm.blame(error.into()).message))
    };
    let own = |table: &Table| {
        table_members(vm, table, most, most.max(MOST_SORTED)).into_iter().map(|(name, value)| (name, Ok(value)))
    };
    let mut members = Vec::new();
    if let Some(component) = ComponentHandle::from_argument(value) {
        if let Some(class) = vm.library().class(&component.resolve(vm)?.class) {
            members.extend(class.fields.iter().map(|field| read(&field.name)));
            members.extend(class.injections.iter().map(|injection| read(&injection.name)));
        }
        // Private state lies in the proxy itself.
        members.extend(value.as_table().into_iter().flat_map(own));
        members.extend(["enabled", "entity", "transform"].map(read));
    } else if TransformHandle::from_argument(value).is_some() {
        members.extend(["position", "eulerAngles", "scale", "worldPosition"].map(read));
    } else if let Some(entity) = value.as_userdata().filter(|_| EntityHandle::from_argument(value).is_some()) {
        for (name, method) in [("name", "GetName"), ("active", "IsActive"), ("parent", "GetParent")] {
            members.push((name.to_owned(), Ok(entity.call_method(method, ())?)));
        }
        members.push(("children".to_owned(), Ok(entity.call_method("GetChildren", ())?)));
        members.push(read("transform"));
        for component in entity.call_method::<Vec<LuaValue>>("GetComponents", ())? {
            let Some(handle) = ComponentHandle::from_argument(&component) else { continue };
            members.push((vm.library().class_name(&handle.resolve(vm)?.class).to_string(), Ok(component)));
        }
    } else {
        let table = if is_view(value) { copy_of(vm, value)? } else { value.clone() };
        members.extend(table.as_table().into_iter().flat_map(own));
    }
    Ok(members)
}

/// Up to `most` members: the items of the list, then those of its first `sorted` other keys, in order.
fn table_members(vm: &Vm, table: &Table, most: usize, sorted: usize) -> Vec<(String, LuaValue)> {
    let length = table.raw_len();
    let item = |index: usize| (format!("[{index}]"), table.raw_get(index).unwrap_or_default());
    let mut members = Vec::from_iter((1..=length.min(most)).map(item));
    if length < most {
        let is_item = |key: &LuaValue| key.as_usize().is_some_and(|index| (1..=length).contains(&index));
        let others = table.pairs::<LuaValue, LuaValue>().flatten().filter(|(key, _)| !is_item(key)).take(sorted);
        let named = |(key, value)| (f64::from_argument(&key).unwrap_or(f64::INFINITY), key_name(vm, &key), value);
        let mut others = Vec::from_iter(others.map(named));
        let is_private = |name: &str| name.starts_with('_');
        others
            .sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| (is_private(&a.1), &a.1).cmp(&(is_private(&b.1), &b.1))));
        members.extend(others.into_iter().take(most - length).map(|(_, name, value)| (name, value)));
    }
    members
}

fn key_name(vm: &Vm, key: &LuaValue) -> String {
    let text = brief(vm, key);
    let is_word = |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let word = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(is_word);
    word.map_or_else(|| format!("[{text}]"), str::to_owned)
}
