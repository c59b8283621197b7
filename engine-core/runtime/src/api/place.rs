//! Places inside a field, and when each was last overwritten.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use loam_scene::{Field, FieldKind, Name, Value};
use mlua::Value as LuaValue;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::owner::Owner;
use super::{Argument, EntityHandle};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Member(Name),
    /// Counted from 0.
    Item(usize),
}

/// When each place was last overwritten.
#[derive(Default)]
pub(super) struct Replacements {
    /// It stays at zero until there is a view.
    clock: Cell<u64>,
    /// By the entity that holds them, so that they can go with it.
    places: RefCell<FxHashMap<Option<EntityHandle>, FxHashMap<u64, u64>>>,
}

impl Replacements {
    /// The time at which a new view is born.
    pub(super) fn tick(&self) -> u64 {
        self.clock.update(|time| time + 1);
        self.clock.get()
    }

    pub(super) fn replace(&self, owner: Owner, path: &[Step]) {
        self.mark(owner, identify(owner, path, false));
    }

    /// Notes that the items of a list changed places.
    pub(super) fn shuffle(&self, owner: Owner, path: &[Step]) {
        self.mark(owner, identify(owner, path, true));
    }

    pub(super) fn is_replaced_since(&self, time: u64, owner: Owner, path: &[Step]) -> bool {
        let all = self.places.borrow();
        let Some(places) = all.get(&owner.entity()) else { return false };
        let is_later = |length, items| places.get(&identify(owner, &path[..length], items)) >= Some(&time);
        (1..=path.len()).any(|length| is_later(length, false) || is_later(length - 1, true))
    }

    pub(super) fn forget(&self, entity: EntityHandle) {
        self.places.borrow_mut().remove(&Some(entity));
    }

    fn mark(&self, owner: Owner, place: u64) {
        if self.clock.get() > 0 {
            self.places.borrow_mut().entry(owner.entity()).or_default().insert(place, self.clock.get());
        }
    }
}

/// Stands for a place, or for all the items in it.
fn identify(owner: Owner, path: &[Step], items: bool) -> u64 {
    FxBuildHasher.hash_one((owner, path, items))
}

impl Step {
    pub(super) fn of_number(key: &LuaValue) -> Option<Self> {
        usize::from_argument(key)?.checked_sub(1).map(Self::Item)
    }

    pub(super) fn name(&self) -> Option<&str> {
        if let Self::Member(name) = self { Some(name) } else { None }
    }

    pub(super) fn index(&self) -> Option<usize> {
        if let Self::Item(index) = self { Some(*index) } else { None }
    }

    pub(super) fn field_in<'a>(&self, field: &'a Field) -> Option<&'a Field> {
        match (self, &field.kind) {
            (Self::Item(_), FieldKind::List(item)) => Some(item),
            (Self::Member(name), FieldKind::Record(members)) => members.iter().find(|member| member.name == *name),
            _ => None,
        }
    }

    pub(super) fn value_in<'a>(&self, value: &'a Value) -> Option<&'a Value> {
        match self {
            Self::Member(name) => value.as_record()?.get(name),
            Self::Item(index) => value.as_list()?.get(*index),
        }
    }
}

/// `whole` with `new` at `path`.
pub(super) fn replaced(whole: &Value, path: &[Step], new: Value) -> Value {
    let [step, rest @ ..] = path else { return new };
    let part = replaced(step.value_in(whole).unwrap_or(&Value::Nil), rest, new);
    match (step, whole) {
        (Step::Member(name), Value::Record(record)) => record.with(name, part).into(),
        (Step::Item(index), Value::List(items)) => {
            items.iter().enumerate().map(|(at, item)| if at == *index { part.clone() } else { item.clone() }).collect()
        }
        _ => whole.clone(),
    }
}
