//! Records: fields as elements, or as a Lua table.

use std::collections::BTreeMap;
use std::fmt::Display;

use loam_scene::bulk::BULK;
use loam_scene::{Class, Color, Field, FieldKind, Name, Record, Value, did_you_mean};

use super::values::{Slot, unresolved};
use super::{Reader, by_name};
use crate::xml::Problem;
use crate::xml::tree::Element;

/// What some fields belong to.
#[derive(Clone, Copy)]
pub(super) struct Owner<'o> {
    pub(super) name: &'o str,
    /// `None` if they are to be taken as written.
    pub(super) class: Option<&'o Class>,
    pub(super) inherited: Option<&'o Record>,
}

impl<'a> Reader<'a> {
    /// Adds fields to `values`, going on past those that are wrong.
    pub(super) fn fields(
        &mut self,
        elements: impl Iterator<Item = Element<'a>>,
        owner: Owner<'_>,
        values: Record,
    ) -> Record {
        let mut all = BTreeMap::from_iter(values.iter().map(|(name, value)| (name.clone(), value.clone())));
        for element in elements {
            let result = self.field(element, owner).and_then(|(name, value)| match all.insert(name.clone(), value) {
                Some(_) => Err(element.problem(format_args!("{} field '{name}' is given twice", owner.name))),
                None => Ok(()),
            });
            self.problems.note(result);
        }
        all.into_iter().collect()
    }

    pub(super) fn members(&mut self, element: Element<'a>, slot: Slot<'_>) -> Result<Record, Problem> {
        let mut members = BTreeMap::new();
        for child in element.children() {
            let failed = |why: String| child.problem(format_args!("{} {why}", slot.title));
            let field =
                slot.field.map(|field| find_field(field.members(), name_of(child))).transpose().map_err(failed)?;
            let name = field.map_or(name_of(child), |field| &field.name);
            let inherited = slot.inherited.and_then(|inherited| inherited.as_record()?.get(name));
            let value = self.value(child, Slot { field, inherited, depth: slot.depth + 1, ..slot })?;
            if members.insert(Name::new(name), value).is_some() {
                return Err(failed(format!("has '{name}' twice")));
            }
        }
        Ok(members.into_iter().collect())
    }

    /// The fields that the text of a component gives.
    pub(super) fn table(&mut self, element: Element<'a>, owner: Owner<'_>) -> Result<Record, Problem> {
        if element.text().trim().is_empty() {
            return Ok(Record::EMPTY);
        }
        let (Some((scope, _)), Some(class)) = (&mut self.scope, owner.class) else {
            return Err(element.problem("a component that is kept cannot give its fields in Lua"));
        };
        let table = scope.evaluate(element.text(), class);
        let table = table.map_err(|error| {
            element.problem_in_text(error.line.unwrap_or(1), format_args!("in Lua: {}", error.message))
        })?;
        let mut values = Vec::new();
        for (name, value) in table.iter() {
            let accepted = find_field(&class.fields, name).and_then(|field| {
                let value = self
                    .with_references(element, value, field)
                    .map_err(|why| format!("field '{name}' {}", unresolved(why)))?;
                self.accepted(class, &field.name, value)
            });
            values.extend(self.problems.note(accepted.map_err(|why| {
                let line = element.text().lines().position(|line| line.contains(name.as_str())).unwrap_or(0);
                element.problem_in_text(line as u32 + 1, format_args!("{} {why}", owner.name))
            })));
        }
        Ok(values.into_iter().collect())
    }

    fn field(&mut self, element: Element<'a>, owner: Owner<'_>) -> Result<(Name, Value), Problem> {
        let failed = |why: String| element.problem(format_args!("{} {why}", owner.name));
        let (name, is_kept) = (name_of(element), self.is_kept(element)?);
        let class = owner.class.filter(|_| !is_kept && name != BULK);
        let field = class.map(|class| find_field(&class.fields, name)).transpose().map_err(failed)?;
        let name = field.map_or(name, |field| &field.name);
        let inherited = owner.inherited.and_then(|inherited| inherited.get(name));
        let title: &dyn Display = &std::fmt::from_fn(|f| write!(f, "{} field '{name}'", owner.name));
        let value = self.value(element, Slot { title, field, inherited, depth: 0 })?;
        let mut has_bytes = false;
        value.for_each_leaf(&mut |leaf| has_bytes |= leaf.as_color().is_some_and(seems_in_bytes));
        if has_bytes && class.is_some() {
            let advice = "a colour's parts go from 0 to 1, not to 255, or write it like '#ff8000'";
            self.warn(failed(format!("field '{name}' is far brighter than white; {advice}")));
        }
        let is_data = |(_, piece): (_, &Value)| matches!(piece, Value::Data(_));
        match class {
            Some(class) => self.accepted(class, name, value).map_err(failed),
            None if name == BULK && !value.as_record().is_some_and(|it| !it.is_empty() && it.iter().all(is_data)) => {
                Err(failed(format!("field '{BULK}' must hold pieces of data, and nothing else")))
            }
            None => Ok((name.into(), value)),
        }
    }

    fn accepted(&self, class: &Class, name: &str, value: Value) -> Result<(Name, Value), String> {
        let Some((_, library)) = &self.scope else { return Ok((name.into(), value)) };
        let values = class.assign(&Record::EMPTY, &[name], Some(value), &**library)?;
        Ok((name.into(), values.get(name).cloned().unwrap_or(Value::Nil)))
    }

    /// Lua can only name an asset or an entity.
    pub(super) fn with_references(&mut self, at: Element<'a>, value: &Value, field: &Field) -> Result<Value, String> {
        match (&field.kind, value) {
            (FieldKind::Asset(wanted), Value::String(name)) => self.asset(at, name, *wanted).map(Value::Asset),
            (FieldKind::Entity, Value::String(name)) => self.entity(at, name, false).map(Value::Entity),
            (FieldKind::Message, _) => self.message_from_table(at, value),
            (FieldKind::List(item), Value::List(items)) => {
                items.iter().map(|it| self.with_references(at, it, item)).collect()
            }
            (FieldKind::Record(fields), Value::Record(record)) => {
                let member = |(name, value): (&Name, &Value)| match fields.iter().find(|field| field.name == *name) {
                    Some(field) => Ok((name.clone(), self.with_references(at, value, field)?)),
                    None => Ok((name.clone(), value.clone())),
                };
                record.iter().map(member).collect::<Result<Record, String>>().map(Value::Record)
            }
            _ => Ok(value.clone()),
        }
    }
}

/// As [`Element::allow`], but tells where one of `fields` belongs.
pub(super) fn allow_attributes(element: Element<'_>, lists: &[&[&str]], fields: &[Field]) -> Result<(), Problem> {
    element.allow(lists).map_err(|problem| {
        let is_allowed = |name: &str| lists.concat().iter().any(|known| known.eq_ignore_ascii_case(name));
        match element.attributes().find(|(name, _)| !is_allowed(name) && find_field(fields, name).is_ok()) {
            Some((name, text)) => element.problem(format_args!(
                "'{name}' is a field; write <{name} value=\"{text}\"/> inside the <{}>",
                element.tag()
            )),
            None => problem,
        }
    })
}

/// A colour may be brighter than white, but seldom by this much and in whole numbers.
fn seems_in_bytes(Color(parts): Color) -> bool {
    parts.iter().any(|part| *part >= 32.0) && parts[..3].iter().all(|part| part.fract() == 0.0 && *part <= 255.0)
}

pub(super) fn name_of(element: Element<'_>) -> &str {
    element.is(&["field"]).then(|| element.get("name")).flatten().unwrap_or(element.tag())
}

fn find_field<'f>(fields: &'f [Field], name: &str) -> Result<&'f Field, String> {
    let found =
        by_name(name, fields.iter(), |field| &field.name).or_else(|| fields.iter().find(|it| it.answers_to(name)));
    found
        .ok_or_else(|| format!("has no field '{name}'{}", did_you_mean(name, fields.iter().map(|it| it.name.as_str()))))
}
