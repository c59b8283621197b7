//! Telling a field's kind from its default.

use std::ffi::c_void;

use loam_scene::{Field, FieldKind, Value};
use mlua::{Table, Value as LuaValue};

use super::Argument;
use super::convert::{Contents, DEEPEST_TABLE, contents, kind_name, plain_value, weight};
use super::field::Descriptor;
use crate::vm::Vm;

/// Describes one default. Its errors are worded to follow "it".
pub(crate) struct Shaper<'a> {
    vm: &'a Vm,
    limit: usize,
    used: usize,
    deepest: usize,
    /// The tables that are being read.
    open: Vec<*const c_void>,
}

const MOST_VALUES: usize = 10_000;

impl<'a> Shaper<'a> {
    /// The default may hold `limit` values, or as many as any field may if that is fewer.
    pub(crate) fn new(vm: &'a Vm, limit: usize) -> Self {
        Self { vm, limit: limit.min(MOST_VALUES), used: 0, deepest: 0, open: Vec::new() }
    }

    /// How many values were read.
    pub(crate) fn used(&self) -> usize {
        self.used
    }

    /// A nameless field with this default.
    pub(crate) fn field(&mut self, default: &LuaValue) -> Result<Field, String> {
        if let Some(descriptor) = Descriptor::from_argument(default) {
            self.spend(descriptor.weight, descriptor.depth)?;
            return Ok(Field::clone(&descriptor.field));
        }
        self.spend(weight(default), 0)?;
        if let LuaValue::Table(table) = default {
            return self.table(table);
        }
        let value = plain_value(default).ok_or_else(|| format!("holds {}", kind_name(default)))?;
        let kind = match value {
            Value::Bool(_) => FieldKind::Bool,
            Value::String(_) => FieldKind::String,
            Value::Vector(_) => FieldKind::Vector,
            Value::Color(_) => FieldKind::Color,
            Value::Rotation(_) => FieldKind::Rotation,
            _ => FieldKind::Number,
        };
        let field = Field::new("", kind, Value::Nil);
        Ok(Field { default: field.accept(value, &*self.vm.library())?, ..field })
    }

    /// Wraps a field that was built around what this read.
    pub(super) fn descriptor(&self, field: Field, extra_weight: usize) -> Descriptor {
        let weight = self.used + extra_weight + 1;
        self.vm.charge(weight * size_of::<Field>());
        Descriptor { field: field.into(), weight, depth: self.deepest + 1 }
    }

    fn spend(&mut self, weight: usize, depth: usize) -> Result<(), String> {
        self.used += weight;
        self.deepest = self.deepest.max(self.open.len() + depth);
        if self.deepest > DEEPEST_TABLE {
            Err(format!("is nested more than {DEEPEST_TABLE} deep"))
        } else if self.used > self.limit {
            Err("is too large".to_owned())
        } else {
            Ok(())
        }
    }

    fn table(&mut self, table: &Table) -> Result<Field, String> {
        if self.open.contains(&table.to_pointer()) {
            return Err("contains itself".to_owned());
        } else if table.metatable().is_some() || self.vm.is_module(table) {
            return Err("holds a module or an object with a metatable".to_owned());
        }
        self.open.push(table.to_pointer());
        let field = match contents(table, self.limit - self.used)? {
            Contents::Empty => {
                let advice = "use Field.List for a list, or start its name with '_' for private state";
                return Err(format!("holds an empty table, which does not tell what goes in it; {advice}"));
            }
            Contents::List(items) => self.list(&items)?,
            Contents::Record(members) => {
                let public = members.into_iter().filter(|(name, _)| !name.starts_with('_'));
                let fields = public.map(|(name, default)| Ok(Field { name, ..self.field(&default)? }));
                Field::record("", fields.collect::<Result<_, String>>()?)
            }
        };
        self.open.pop();
        Ok(field)
    }

    fn list(&mut self, items: &[LuaValue]) -> Result<Field, String> {
        let items: Vec<Field> = items.iter().map(|item| self.field(item)).collect::<Result<_, _>>()?;
        let first = items.first().filter(|first| items.iter().all(|item| is_alike(first, item)));
        let first = first.ok_or("holds items of different kinds")?.clone();
        Ok(Field { default: items.into_iter().map(|item| item.default).collect(), ..Field::list("", first) })
    }
}

fn is_alike(a: &Field, b: &Field) -> bool {
    match (&a.kind, &b.kind) {
        (FieldKind::List(a), FieldKind::List(b)) => is_alike(a, b),
        (FieldKind::Record(a), FieldKind::Record(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.name == b.name && is_alike(a, b))
        }
        (a, b) => a == b,
    }
}
