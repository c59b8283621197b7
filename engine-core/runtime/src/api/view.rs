//! Lists and records as scripts see them: views of a place in a field, through which writes are checked and stored.
//!
//! A Lua table keeps its contents when the variable that held it is assigned another, and swapping two items relies on
//! that. So a view whose place is overwritten goes on showing what it last saw, and refuses writes.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use loam_scene::{Field, FieldKind, Key, Name, Value};
use mlua::{Table, Value as LuaValue};

use super::convert::kind_name;
use super::graphs::message_as_record;
use super::objects::{Object, userdata};
use super::owner::{Owner, no_such_member};
use super::place::{Step, replaced};
use super::{ApiSection, Argument, ToScript, operator};
use crate::vm::{Outcome, Vm};

#[derive(Clone)]
pub(super) struct View(Rc<Viewed>);

struct Viewed {
    owner: Owner,
    path: Vec<Step>,
    born: u64,
    seen: RefCell<Value>,
}

userdata!(View, "a list or record of a field");

pub(super) static VIEW: ApiSection = ApiSection {
    title: "Lists and records",
    doc: "A list or record that is read from a field is a view of it: writing to it checks and stores the change. \
          `pairs`, `ipairs`, `next`, `unpack`, and `table.insert`, `remove`, `sort`, `find`, `concat` and `clear` take \
          views. `table.clone` gives a plain copy, at every depth.",
    members: &[
        operator("__index", "view[key]: any", "An item or a member.", |call| {
            call.this::<View>()?.index(call.vm, &call.raw(1))
        }),
        operator(
            "__newindex",
            "view[key] = value",
            "Sets an item or a member. Setting the place after the last item adds one; setting the last to nil removes it.",
            |call| call.give(call.this::<View>()?.assign(call.vm, &call.raw(1), &call.raw(2))?),
        ),
        operator("__len", "#view: number", "How many items a list has, empty references included.", |call| {
            call.give(call.this::<View>()?.value(call.vm)?.as_list().map_or(0, <[Value]>::len))
        }),
        operator("__iter", "for key, value in view", "Visits them in order, skipping empty references.", |call| {
            Ok(call.vm.helper("iterate")?.call(call.raw(0))?)
        }),
        operator("__eq", "view == other: boolean", "Whether both show the same place.", |call| {
            let (View(a), View(b)) = (call.this()?, call.arg(1)?);
            call.give(a.owner == b.owner && a.path == b.path)
        }),
    ],
};

/// What the prelude needs to make the table library take views.
pub(crate) fn view_functions(vm: &Vm) -> mlua::Result<Table> {
    let wrap = |body: fn(&Vm, &View, &[LuaValue]) -> Outcome<LuaValue>| {
        vm.function(move |vm, (view, rest): (LuaValue, mlua::Variadic<LuaValue>)| {
            body(vm, &View::from_argument(&view).ok_or(View::WANTED)?, &rest)
        })
    };
    vm.lua.create_table_from([
        ("following", wrap(|vm, view, key| view.following(vm, key.first().unwrap_or(&LuaValue::Nil)))?),
        ("copy", wrap(|vm, view, _| view.0.owner.copy(vm, &view.value(vm)?))?),
        ("insert", wrap(|vm, view, arguments| view.insert(vm, arguments)?.to_script(vm))?),
        ("remove", wrap(|vm, view, position| view.remove(vm, position.first().unwrap_or(&LuaValue::Nil)))?),
        ("replace", wrap(|vm, view, items| view.refill(vm, items.first().unwrap_or(&LuaValue::Nil))?.to_script(vm))?),
    ])
}

/// The same number for all views of one place. `None` if it is no view.
pub(crate) fn viewed_place(value: &LuaValue) -> Option<usize> {
    use std::hash::BuildHasher;
    View::from_argument(value).map(|View(it)| rustc_hash::FxBuildHasher.hash_one((it.owner, &it.path)) as usize)
}

/// The schema of a member of the record that a view shows.
pub(crate) fn viewed_field(vm: &Vm, value: &LuaValue, member: &loam_scene::Name) -> Option<Field> {
    View::from_argument(value)?
        .inspect(vm, |field, _| Ok(Step::Member(member.clone()).field_in(field).cloned()))
        .ok()?
}

impl View {
    pub(super) fn new(vm: &Vm, owner: Owner, path: Vec<Step>, value: Value) -> Self {
        Self(Rc::new(Viewed { owner, path, born: vm.state.objects.replacements.tick(), seen: RefCell::new(value) }))
    }

    pub(super) fn world(&self) -> Option<Key> {
        self.0.owner.world()
    }

    pub(super) fn value(&self, vm: &Vm) -> Outcome<Value> {
        self.inspect(vm, |_, value| Ok(value.clone()))
    }

    /// Its value, if it is a field of that kind.
    pub(super) fn keys_of(&self, vm: &Vm, graph: Option<loam_scene::Graph>) -> Outcome<Option<Value>> {
        self.inspect(vm, |field, value| Ok((field.graph == graph).then(|| value.clone())))
    }

    /// Calls `look` with the view's field and value.
    fn inspect<T>(&self, vm: &Vm, look: impl FnOnce(&Field, &Value) -> Outcome<T>) -> Outcome<T> {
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

    fn index(&self, vm: &Vm, key: &LuaValue) -> Outcome<LuaValue> {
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

    fn assign(&self, vm: &Vm, key: &LuaValue, new: &LuaValue) -> Outcome<()> {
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

    fn insert(&self, vm: &Vm, arguments: &[LuaValue]) -> Outcome<()> {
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

    fn remove(&self, vm: &Vm, position: &LuaValue) -> Outcome<LuaValue> {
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

    fn refill(&self, vm: &Vm, items: &LuaValue) -> Outcome<()> {
        let value = self.inspect(vm, |field, _| self.0.owner.convert(vm, &self.label(), Some(field), items))?;
        self.items(vm)?;
        self.store(vm, &self.0.path, value)?;
        self.shuffle(vm);
        Ok(())
    }

    /// The key after `key` whose value is not nil.
    fn following(&self, vm: &Vm, key: &LuaValue) -> Outcome<LuaValue> {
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

    fn is_detached(&self, vm: &Vm) -> bool {
        vm.state.objects.replacements.is_replaced_since(self.0.born, self.0.owner, &self.0.path)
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

    fn step(&self, vm: &Vm, field: &Field, key: &LuaValue) -> Outcome<Step> {
        let why = match (&field.kind, Name::from_argument(key), Step::of_number(key)) {
            (FieldKind::List(_), _, Some(step)) => return Ok(step),
            (FieldKind::List(_), ..) => {
                format!("is a list, which goes by whole numbers from 1, not by {}", kind_name(key))
            }
            (_, Some(name), _) if field.members().iter().any(|member| member.name == name) => {
                return Ok(Step::Member(name));
            }
            (_, Some(name), _) => no_such_member(field.members(), &name),
            _ => format!("is a record, which goes by name, not by {}", kind_name(key)),
        };
        Err(format!("{} field '{}' {why}", self.0.owner.title(vm)?, self.label()).into())
    }

    fn path_to(&self, step: Step) -> Vec<Step> {
        self.0.path.iter().cloned().chain([step]).collect()
    }

    fn out_of_range(&self, index: usize, length: usize) -> String {
        format!("'{}' has {length} items, so there can be no item {}", self.label(), index + 1)
    }

    fn label(&self) -> String {
        let parts = self.0.path.iter().map(|step| match step {
            Step::Member(name) => format!(".{name}"),
            Step::Item(index) => format!("[{}]", index + 1),
        });
        parts.collect::<String>().split_off(1)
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

impl Object for View {
    const TYPE: &'static str = "View";

    fn section() -> &'static ApiSection {
        &VIEW
    }

    fn text(&self, vm: &Vm) -> String {
        self.value(vm).map_or_else(|_| self.label(), |value| value.to_string())
    }
}
