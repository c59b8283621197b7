//! Merging one entity's row.

use std::sync::Arc;

use loam_scene::{Component, Entity, Key, Origin, OverrideState, Record, Role, builtin};

use super::judge::{MOST_DETAILS, Question};
use super::values::{Merger, agreed, agreed_or_greater};
use super::{ConflictKind, ConflictSide, Side, brushes, terrain};
use crate::Mark;
use crate::describe::{Words, row_fields};

pub(super) fn is_removal(row: &Entity) -> bool {
    matches!(row.origin, Origin::Inherited { state: OverrideState::Removed, .. })
}

/// Whether a deleted entity stays was settled before, so here a deletion wins.
pub(super) fn merge_row(merger: Merger<'_>, base: Option<&Entity>, sides: [Option<&Entity>; 2]) -> Option<Entity> {
    let Origin::Inherited { instance, source, .. } = sides.iter().flatten().next()?.origin else {
        return Some(merge_placed(merger, base, [sides[0]?, sides[1]?]));
    };
    if let Some(removal) = sides.into_iter().flatten().find(|row| is_removal(row)) {
        return Some(removal.clone());
    }
    let origin = |state| Origin::Inherited { instance, source, state };
    let empty = Entity { origin: origin(OverrideState::Present), ..Entity::default() };
    let (base, sides) = (base.unwrap_or(&empty), sides.map(|row| row.unwrap_or(&empty)));
    let transform = merge_transform(merger, base, sides);
    let mut row = Entity { origin: empty.origin.clone(), transform, ..merge_content(merger, base, sides) };

    let last_name = |row: &Entity| match &row.origin {
        Origin::Inherited { state: OverrideState::Extended(name), .. } => Some(Arc::clone(name)),
        _ => None,
    };
    let has_additions = row.components.iter().any(|component| component.role == Role::Own);
    let names = sides.map(last_name);
    let name = if has_additions && names.contains(&None) { None } else { Some(last_name(base)) };
    if let Some(name) = agreed_or_greater(name.as_ref(), names) {
        row.origin = origin(OverrideState::Extended(name));
    }
    (row != empty).then_some(row)
}

/// What changed in a row, as lines of a conflict's details.
pub(super) fn changes(words: [&Words<'_>; 2], asset: Key, rows: [Option<&Entity>; 2]) -> Vec<String> {
    row_fields(words, asset, rows).iter().take(MOST_DETAILS).map(|field| field.line(Mark::Changed)).collect()
}

/// An entity's parent and transform, as a side of a conflict.
pub(super) fn placement(words: &Words<'_>, asset: Key, row: &Entity) -> ConflictSide {
    let summary = row.parent.map_or("at the top level".into(), |parent| format!("in {}", words.entity(asset, parent)));
    let transform = row.transform.iter().map(|(name, value)| (format!("Transform.{name}"), words.value(asset, value)));
    ConflictSide { details: transform.collect(), ..ConflictSide::saying(summary) }
}

fn merge_placed(merger: Merger<'_>, base: Option<&Entity>, sides: [&Entity; 2]) -> Entity {
    let asset = merger.about.asset();
    let places = sides.map(|row| (row.parent, &row.order));
    let undisputed = agreed(base.map(|row| (row.parent, &row.order)).as_ref(), &places);
    // A transform means something only under its own parent, so it goes with the choice of that.
    let is_parent_disputed = undisputed.is_none() && sides[0].parent != sides[1].parent;
    let placing = undisputed.unwrap_or_else(|| match is_parent_disputed {
        true => {
            let values = sides.map(|row| (row.parent, &row.order, &row.transform));
            let show = |words: &Words<'_>, side: Side| placement(words, asset, sides[side]);
            merger.placing(|| merger.ask(ConflictKind::Field, "parent", &values, show))
        }
        false => merger.ask(ConflictKind::Field, "order", &places, |_, side| {
            let is_earlier = sides[side].order < sides[side.other()].order;
            ConflictSide::saying(format!("{} among its siblings", if is_earlier { "earlier" } else { "later" }))
        }),
    });
    let origins = sides.map(|row| row.instance_of());
    let instance_of = merger.pick("type", base.map(Entity::instance_of), origins, |words, type_key| {
        type_key.map_or("none".into(), |key| words.asset(key))
    });
    let empty = Entity::default();
    let base = base.unwrap_or(&empty);
    let transform = match is_parent_disputed {
        true => sides[placing].transform.clone(),
        false => merge_transform(merger, base, sides),
    };
    let (parent, order) = (sides[placing].parent, sides[placing].order.clone());
    let origin = instance_of.map_or(Origin::Own, Origin::Instance);
    let mut row = Entity { parent, order, origin, transform, ..merge_content(merger, base, sides) };
    if instance_of.is_none() && origins != [None; 2] {
        row.edit_components(|components| components.retain(|component| component.role == Role::Own));
    }
    row
}

fn merge_transform(merger: Merger<'_>, base: &Entity, sides: [&Entity; 2]) -> Record {
    merger.placing(|| merger.record("Transform.", &base.transform, sides.map(|row| &row.transform)))
}

/// Its properties and components.
fn merge_content(merger: Merger<'_>, base: &Entity, sides: [&Entity; 2]) -> Entity {
    let properties = merger.record("", &base.properties, sides.map(|row| &row.properties));
    let merged = |key| merge_component(merger, base.component(key), sides.map(|row| row.component(key)));
    let components = component_order(merger, base, sides).into_iter().filter_map(merged).collect();
    Entity { properties, components, ..Entity::default() }
}

fn component_order(merger: Merger<'_>, base: &Entity, sides: [&Entity; 2]) -> Vec<Key> {
    let keys = |row: &Entity| Vec::from_iter(row.components.iter().map(|component| component.key));
    let is_shared = |key: &Key| [base, sides[0], sides[1]].iter().all(|row| row.component(*key).is_some());
    let shared = |row: &Entity| Vec::from_iter(keys(row).into_iter().filter(is_shared));
    let orders = sides.map(shared);
    let leading = if orders[0] == orders[1] {
        if keys(sides[0]) < keys(sides[1]) { Side::Mine } else { Side::Theirs }
    } else {
        agreed(Some(&shared(base)), &orders).unwrap_or_else(|| {
            merger.ask(ConflictKind::Field, "order of components", &orders, |words, side| {
                let names = sides[side].components.iter().map(|component| words.component(component));
                ConflictSide::saying(Vec::from_iter(names).join(", "))
            })
        })
    };
    let (mut order, mut next) = (keys(sides[leading]), 0);
    for key in keys(sides[leading.other()]) {
        let known = order.iter().position(|other| *other == key);
        let index = known.unwrap_or(if base.component(key).is_some() { next } else { order.len() });
        if known.is_none() {
            order.insert(index, key);
        }
        next = index + 1;
    }
    order
}

fn merge_component(merger: Merger<'_>, base: Option<&Component>, sides: [Option<&Component>; 2]) -> Option<Component> {
    if let Some(side) = agreed(Some(&base), &sides) {
        return sides[side].cloned();
    }
    let is_own = base.is_some_and(|base| base.role == Role::Own);
    let removes = |side: &Side| sides[*side].map_or(is_own, |component| component.role == Role::Removal);
    if let Some(remover) = Side::BOTH.into_iter().find(removes) {
        let edited = sides[remover.other()].filter(|_| !removes(&remover.other()));
        let Some(edited) = edited else { return sides[0].or(sides[1]).cloned() };
        return sides[ask_about_removal(merger, base, remover, edited)].cloned();
    }
    let known = sides[0].or(sides[1])?;
    let empty = Component { role: Role::Override, label: None, enabled: None, values: Record::EMPTY, ..known.clone() };
    let (base, sides) = (base.unwrap_or(&empty), sides.map(|component| component.unwrap_or(&empty)));
    let merger = Merger { component: Some(known), ..merger };
    let classes = sides.map(|component| &component.class);
    let class = agreed(base.ne(&empty).then_some(&&base.class), &classes).unwrap_or_else(|| {
        merger.ask(ConflictKind::Field, "class", &classes, |words, side| {
            ConflictSide::saying(words.component(sides[side]))
        })
    });
    let is_own = agreed_or_greater(Some(&is_own), sides.map(|component| component.role == Role::Own));
    let component = Component {
        key: known.key,
        class: classes[class].clone(),
        role: if is_own { Role::Own } else { Role::Override },
        label: merger.pick("label", Some(base.label.clone()), sides.map(|it| it.label.clone()), |words, label| {
            label.as_ref().map_or("none".into(), |label| words.value(merger.about.asset(), &label.as_str().into()))
        }),
        enabled: merger.pick("enabled", Some(base.enabled), sides.map(|it| it.enabled), |_, flag| {
            flag.map_or("default".into(), |flag| flag.to_string())
        }),
        values: merge_values(merger, base, sides),
    };
    (component != empty).then_some(component)
}

fn merge_values(merger: Merger<'_>, base: &Component, sides: [&Component; 2]) -> Record {
    let values = sides.map(|component| &component.values);
    let settled = if base.class == builtin::TERRAIN.id {
        terrain::settle(merger, &base.values, values, sides.iter().any(|it| it.role == Role::Override))
    } else if base.class == builtin::BRUSH.id {
        brushes::settle(&base.values, values)
    } else {
        values.map(Record::clone)
    };
    merger.record("", &base.values, settled.each_ref())
}

fn ask_about_removal(merger: Merger<'_>, base: Option<&Component>, remover: Side, edited: &Component) -> Side {
    let Some(judge) = merger.judge else { return Side::Theirs };
    let words = &judge.words[remover.other()];
    let alone = |component: Option<&Component>| Entity {
        components: component.into_iter().cloned().collect(),
        ..Entity::default()
    };
    let rows = [alone(base), alone(Some(edited))];
    let fields = row_fields([&judge.base_words, words], merger.about.asset(), rows.each_ref().map(Some));
    let details = fields.into_iter().take(MOST_DETAILS).map(|it| (it.label, it.after.unwrap_or("default".into())));
    let (deed, result) = match judge.has_made_type_of(merger.about, remover) {
        true => ("moved into a type", "the type's, without the changes"),
        false => ("removed", "removed"),
    };
    let mut sides = [ConflictSide::saying(result), ConflictSide::saying(result)];
    sides[remover.other()] =
        ConflictSide { details: details.collect(), ..ConflictSide::saying("kept, with its changes") };
    judge.ask(Question {
        kind: ConflictKind::DeleteAgainstEdit,
        about: merger.about,
        place: &edited.key,
        values: [&(), edited],
        what: format!("{} was {deed} on one side and changed on the other", words.component(edited)),
        sides,
    })
}
