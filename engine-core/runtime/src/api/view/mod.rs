//! Lists and records as scripts see them: views of a place in a field, through which writes are checked and stored.
//!
//! A Lua table keeps its contents when the variable that held it is assigned another, and swapping two items relies on
//! that. So a view whose place is overwritten goes on showing what it last saw, and refuses writes.

mod reading;
mod writing;

use std::cell::RefCell;
use std::rc::Rc;

use loam_scene::{Field, FieldKind, Key, Name, Value};
use mlua::{Table, Value as LuaValue};

use super::convert::kind_name;
use super::objects::{Object, userdata};
use super::owner::{Owner, no_such_member};
use super::place::Step;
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
          views. `table.clone` gives a plain copy, at every depth. The engine's functions take a view where they take a \
          table.",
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
        ("copy", wrap(|vm, view, _| view.copy(vm))?),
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

    /// Plain tables, at every depth.
    pub(super) fn copy(&self, vm: &Vm) -> Outcome<LuaValue> {
        self.0.owner.copy(vm, &self.value(vm)?)
    }

    /// Its value, if it is a field of that kind.
    pub(super) fn keys_of(&self, vm: &Vm, graph: Option<loam_scene::Graph>) -> Outcome<Option<Value>> {
        self.inspect(vm, |field, value| Ok((field.graph == graph).then(|| value.clone())))
    }

    fn is_detached(&self, vm: &Vm) -> bool {
        vm.state.objects.replacements.is_replaced_since(self.0.born, self.0.owner, &self.0.path)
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

    fn label(&self) -> String {
        let parts = self.0.path.iter().map(|step| match step {
            Step::Member(name) => format!(".{name}"),
            Step::Item(index) => format!("[{}]", index + 1),
        });
        parts.collect::<String>().split_off(1)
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
