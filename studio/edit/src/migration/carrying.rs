//! Migrating the values of one component.

use loam_runtime::{Kinds, Migration};
use loam_scene::{Field, FieldKind, Key, Library, Name, Record, Value};

use super::members::{entry, lookup, put, take, with_member};
use super::recasting::recast;
use super::strays::misfit;

/// What a migration does to one value.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueChange {
    /// The key of the row that stores it.
    pub entity: Key,
    pub before: Value,
    /// `None` if nothing is left of it, or if it stays stranded.
    pub after: Option<Value>,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Kept,
    /// Some or all of it is lost, in this way.
    Loses(&'static str),
    /// It is left as it is, for this reason.
    Stays(String),
}

pub(super) struct Carrier<'a> {
    pub migration: &'a Migration,
    pub kinds: &'a Kinds,
    pub library: &'a dyn Library,
    pub entity: Key,
    pub changes: &'a mut Vec<ValueChange>,
}

/// The new value, or none, or why there can be none.
type Carried = Result<Option<Value>, String>;

const DISCARDED: Effect = Effect::Loses("discarded");

impl Carrier<'_> {
    pub(super) fn migrate(&mut self, fields: &[Field], stored: &Record, in_force: &Record) -> Record {
        let migration = self.migration;
        self.in_record(fields, stored, in_force, &migration.from, migration.to.as_deref())
    }

    /// Goes down as far as the two paths agree.
    fn in_record(
        &mut self,
        fields: &[Field],
        stored: &Record,
        in_force: &Record,
        from: &[Name],
        to: Option<&[Name]>,
    ) -> Record {
        let goes_on = from.len() > 1 && to.is_none_or(|to| to.len() > 1 && to[0] == from[0]);
        if !goes_on {
            return self.here(fields, stored, in_force, from, to).unwrap_or_else(|| stored.clone());
        }
        let Some((name, Some(field), value)) = entry(fields, stored, in_force, &from[0]) else { return stored.clone() };
        let migrated = self.within(field, value, in_force.get(name), &from[1..], to.map(|to| &to[1..]));
        if migrated == *value { stored.clone() } else { with_member(stored, name, migrated) }
    }

    fn within(
        &mut self,
        field: &Field,
        value: &Value,
        in_force: Option<&Value>,
        from: &[Name],
        to: Option<&[Name]>,
    ) -> Value {
        match (&field.kind, value) {
            (FieldKind::Record(members), Value::Record(record)) => {
                self.in_record(members, record, in_force.and_then(Value::as_record).unwrap_or(record), from, to).into()
            }
            (FieldKind::List(item), Value::List(items)) => {
                items.iter().map(|value| self.within(item, value, None, from, to)).collect()
            }
            _ => value.clone(),
        }
    }

    /// From here on, both paths lead through records only. `None` leaves the record as it is.
    fn here(
        &mut self,
        fields: &[Field],
        stored: &Record,
        in_force: &Record,
        from: &[Name],
        to: Option<&[Name]>,
    ) -> Option<Record> {
        let (rest, own_field, before) = take(fields, stored, in_force, from)?;
        let mut effect = Effect::Kept;
        let target = to.unwrap_or(from);
        let after = match (to, own_field) {
            (_, Some(field)) if target == from => Ok(self.mend(field, before, &mut effect)),
            (None, _) => {
                effect = DISCARDED;
                Ok(None)
            }
            (Some(to), _) => match lookup(fields, &rest, to) {
                None => Err(format!("its class has no field '{}'", to.join("."))),
                // That is no newer, and its field cannot read it.
                Some((field, Some(held))) if misfit(field, held).is_some() => {
                    Err(format!("'{}' holds a stranded value too; migrate that first", to.join(".")))
                }
                // It was set after the field was renamed, so it is the newer.
                Some((field, Some(held))) if self.carry(field, before, &mut Effect::Kept) != Ok(Some(held.clone())) => {
                    effect = Effect::Loses("a newer value is there");
                    Ok(Some(held.clone()))
                }
                Some((field, _)) => self.carry(field, before, &mut effect),
            },
        };
        let after = match after {
            Ok(after) if target != from || after.as_ref() != Some(before) => Some(after),
            Ok(_) => None,
            Err(why) => {
                effect = Effect::Stays(why);
                None
            }
        };
        // Some items of a list may have changed while others stay.
        if after.is_some() && matches!(effect, Effect::Stays(_)) {
            effect = Effect::Kept;
        }
        self.changes.push(ValueChange {
            entity: self.entity,
            before: before.clone(),
            after: after.clone().flatten(),
            effect,
        });
        Some(after?.map_or(rest.clone(), |after| put(fields, &rest, target, after)))
    }

    /// Changes only the items that do not fit, each by itself.
    fn mend(&self, field: &Field, value: &Value, effect: &mut Effect) -> Option<Value> {
        match (&field.kind, value) {
            _ if misfit(field, value).is_none() => Some(value.clone()),
            (FieldKind::List(item), Value::List(items)) => {
                Some(items.iter().filter_map(|value| self.mend(item, value, effect)).collect())
            }
            _ if self.migration.to.is_none() => {
                *effect = DISCARDED;
                None
            }
            _ => self.carry(field, value, effect).unwrap_or_else(|why| {
                if *effect == Effect::Kept {
                    *effect = Effect::Stays(why);
                }
                Some(value.clone())
            }),
        }
    }

    /// A value past the field's limits is carried as it is, to be flagged there like any other.
    fn carry(&self, field: &Field, value: &Value, effect: &mut Effect) -> Carried {
        match (&field.kind, value, self.migration.map.get(value)) {
            (.., Some(None)) => {
                *effect = DISCARDED;
                Ok(None)
            }
            (_, _, Some(Some(new))) if new.as_list().is_some() || !matches!(field.kind, FieldKind::List(_)) => {
                let new = field.accept(new.clone(), self.library).map_err(|why| format!("the new value {why}"))?;
                let in_force = field.convert(&new).unwrap_or_else(|| new.clone());
                self.kinds.validate(field, &in_force, &[]).map_err(|why| format!("the new value {why}"))?;
                Ok(Some(new))
            }
            (FieldKind::Entity | FieldKind::Asset(_), Value::Nil, _) => Ok(Some(Value::Nil)),
            (_, Value::Nil, _) => Ok(None),
            (FieldKind::List(item), Value::List(items), _) => {
                let items: Vec<_> =
                    items.iter().map(|value| self.carry(item, value, effect)).collect::<Result<_, _>>()?;
                Ok(Some(items.into_iter().flatten().collect()))
            }
            (FieldKind::List(item), ..) => {
                Ok(self.carry(item, value, effect)?.map(|only| [only].into_iter().collect()))
            }
            (_, Value::List(items), _) => {
                if items.len() > 1 {
                    *effect = Effect::Loses("only the first item is kept");
                }
                items.first().map_or(Ok(None), |first| self.carry(field, first, effect))
            }
            // A member that does not fit goes along, to be migrated by itself.
            (FieldKind::Record(_), Value::Record(_), _) => Ok(Some(value.clone())),
            (FieldKind::Asset(_), Value::Asset(_), _) => {
                field.accept(value.clone(), self.library).map(Some).map_err(|why| format!("the field {why}"))
            }
            (_, Value::String(text), _)
                if field.custom.as_ref().is_some_and(|kind| kind.is_text) && field.convert(value).is_none() =>
            {
                self.kinds.parse(field, text).map(Some).map_err(|why| format!("it {why}"))
            }
            (kind, ..) => {
                let (new, is_exact) = recast(field, value).ok_or_else(|| match kind {
                    FieldKind::Enum(_) => format!("{value} is not a member"),
                    _ => format!("it cannot be made {}", kind.description()),
                })?;
                if !is_exact {
                    *effect = Effect::Loses("it is rounded");
                }
                Ok(Some(new))
            }
        }
    }
}
