//! Telling whose field a stranded value was, and where it probably belongs.

use std::collections::{BTreeMap, BTreeSet};

use loam_runtime::{StrandedBy, Stranding};
use loam_scene::codec::Codec;
use loam_scene::{Class, ClassId, Field, FieldKind, Key, Library, Name, Value};

use super::recasting::recast;
use super::scan::Classes;
use super::strays::{Stray, misfit};

/// What has been found of one field of one class.
#[derive(Default)]
pub(super) struct Tally {
    cause: Option<StrandedBy>,
    count: usize,
    assets: BTreeSet<Key>,
    values: BTreeMap<Vec<u8>, Value>,
}

type Tallies = BTreeMap<(Key, Vec<Name>), Tally>;

/// How well a field suits values from elsewhere, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Itself,
    Successor,
    SameName,
    SimilarName,
    Unrelated,
}

impl Tally {
    pub(super) fn add(&mut self, asset: Key, class: &Class, stray: &Stray) {
        self.cause = self.cause.min(Some(stray.cause)).or(Some(stray.cause));
        self.count += 1;
        self.assets.insert(asset);
        self.note(field_at(&class.fields, &stray.path), &stray.value);
    }

    fn note(&mut self, field: Option<&Field>, value: &Value) {
        match (field.map(|field| &field.kind), value) {
            _ if field.is_some_and(|field| misfit(field, value).is_none()) => {}
            (Some(FieldKind::List(item)), Value::List(items)) => {
                items.iter().for_each(|value| self.note(Some(item), value))
            }
            (_, Value::List(items)) => items.iter().for_each(|value| self.note(None, value)),
            (_, Value::Nil) => {}
            _ => drop(self.values.insert(value.to_bytes(), value.clone())),
        }
    }

    fn absorb(&mut self, other: Self) {
        self.cause = self.cause.or(other.cause);
        self.count += other.count;
        self.assets.extend(other.assets);
        self.values.extend(other.values);
    }
}

/// What a class shares with one that it extends is put down to that one, so that one migration serves the family.
pub(super) fn group(library: &dyn Library, classes: &Classes, mut tallies: Tallies) -> Vec<Stranding> {
    let lineage = |script: Key| {
        Vec::from_iter(classes.get(&script).into_iter().flat_map(|class| &class.ancestors).rev().copied())
    };
    let likely = |script: Key, path: &[Name]| {
        let ranked = ranked_targets(&classes.get(&script)?.fields, path, None);
        ranked.into_iter().next().filter(|(likeness, _)| *likeness != Likeness::Unrelated)
    };
    let shares_target = |base: Key, script: Key, path: &[Name]| likely(base, path) == likely(script, path);
    for (script, path) in Vec::from_iter(tallies.keys().cloned()) {
        let is_owner = |base: &Key| {
            shares_target(*base, script, &path)
                && (likely(script, &path).is_some() || tallies.contains_key(&(*base, path.clone())))
        };
        if let Some(base) = lineage(script).into_iter().find(is_owner)
            && let Some(tally) = tallies.remove(&(script, path.clone()))
        {
            tallies.entry((base, path)).or_default().absorb(tally);
        }
    }
    let stranding = |((script, path), tally): ((Key, Vec<Name>), Tally)| {
        let mut values = Vec::from_iter(tally.values.into_values());
        values.sort_by(|a, b| {
            a.as_str().cmp(&b.as_str()).then(a.as_number().unwrap_or(0.0).total_cmp(&b.as_number().unwrap_or(0.0)))
        });
        let ranked = ranked_targets(&classes.get(&script)?.fields, &path, values.first());
        let mut assets = Vec::from_iter(tally.assets);
        assets.sort_by_cached_key(|asset| library.path(*asset));
        Some(Stranding {
            has_likely_target: ranked.first().is_some_and(|(likeness, _)| *likeness != Likeness::Unrelated),
            targets: ranked.into_iter().map(|(_, target)| target).collect(),
            cause: tally.cause?,
            count: tally.count,
            script,
            path,
            assets,
            values,
        })
    };
    let mut strandings = Vec::from_iter(tallies.into_iter().filter_map(stranding));
    strandings.sort_by_cached_key(|it| (library.class_name(&ClassId::Script(it.script)), it.path.clone()));
    strandings
}

/// The field at the end of a path through records and lists.
pub fn field_at<'a>(fields: &'a [Field], path: &[Name]) -> Option<&'a Field> {
    let (name, rest) = path.split_first()?;
    let field = fields.iter().find(|field| field.name == *name)?;
    if rest.is_empty() { Some(field) } else { field_at(item_of(field).members(), rest) }
}

/// Where the values at a path can go: anywhere that is not across the border of a list.
pub(super) fn targets(fields: &[Field], from: &[Name]) -> Vec<Vec<Name>> {
    let is_list =
        |length: &usize| field_at(fields, &from[..*length]).is_some_and(|it| matches!(it.kind, FieldKind::List(_)));
    let scope = &from[..(1..from.len()).rfind(is_list).unwrap_or(0)];
    let mut found = Vec::new();
    gather(field_at(fields, scope).map_or(fields, |list| item_of(list).members()), scope, &mut found);
    found
}

fn gather(fields: &[Field], path: &[Name], found: &mut Vec<Vec<Name>>) {
    for field in fields {
        let path = [path, std::slice::from_ref(&field.name)].concat();
        found.push(path.clone());
        gather(field.members(), &path, found);
    }
}

fn ranked_targets(fields: &[Field], from: &[Name], sample: Option<&Value>) -> Vec<(Likeness, Vec<Name>)> {
    let Some((old, parent)) = from.split_last() else { return Vec::new() };
    let rank = |target: Vec<Name>| {
        let field = field_at(fields, &target)?;
        let (folded, new) = (old.to_lowercase(), field.name.to_lowercase());
        let is_sibling = target.len() == from.len() && target.starts_with(parent);
        let overlaps = folded.len().min(new.len()) >= 4 && (new.contains(&folded) || folded.contains(&new));
        let likeness = match () {
            () if target == from => Likeness::Itself,
            () if is_sibling && field.answers_to(old) => Likeness::Successor,
            // A field that moves into a new record takes that record for its successor.
            () if is_sibling
                && field.predecessors.contains(old)
                && field.members().iter().all(|it| it.name != *old) =>
            {
                Likeness::Successor
            }
            () if new == folded => Likeness::SameName,
            () if overlaps => Likeness::SimilarName,
            () => Likeness::Unrelated,
        };
        let resists =
            sample.is_some_and(|sample| !recast(item_of(field), sample).is_some_and(|(_, is_exact)| is_exact));
        Some((likeness, resists, target))
    };
    let mut ranked = Vec::from_iter(targets(fields, from).into_iter().filter_map(rank));
    ranked.sort_by_key(|(likeness, resists, _)| (*likeness, *resists));
    ranked.into_iter().map(|(likeness, _, target)| (likeness, target)).collect()
}

fn item_of(field: &Field) -> &Field {
    if let FieldKind::List(item) = &field.kind { item_of(item) } else { field }
}
