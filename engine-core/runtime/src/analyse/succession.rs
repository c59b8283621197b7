//! Guessing which new field took the place of one that went, so that a migration can suggest it later.

use std::mem::discriminant;

use loam_scene::{Field, FieldKind};

const MOST_PREDECESSORS: usize = 8;
/// More fields than this coming at once is a new class, not a renaming.
const MOST_NEWCOMERS: usize = 64;

/// Pairs each of the `previous` fields that has gone with the newcomer that is most like it in kind and place.
pub(super) fn note_predecessors(fields: &mut [Field], previous: &[Field]) {
    let mut newcomers = Vec::new();
    for (index, field) in fields.iter_mut().enumerate() {
        match previous.iter().find(|old| old.name == field.name) {
            Some(old) => inherit(field, old),
            None => newcomers.push(index),
        }
    }
    if newcomers.len() > MOST_NEWCOMERS {
        return;
    }
    let gone = previous.iter().enumerate().filter(|(_, old)| fields.iter().all(|field| field.name != old.name));
    let mut pairs = Vec::new();
    for (place, old) in gone {
        for &index in &newcomers {
            let new = &fields[index];
            let differs = (discriminant(&new.kind) != discriminant(&old.kind), new.default != old.default);
            pairs.push((!new.answers_to(&old.name), differs, index.abs_diff(place), place, index));
        }
    }
    pairs.sort_unstable();
    while let Some(&(.., place, index)) = pairs.first() {
        pairs.retain(|pair| pair.3 != place && pair.4 != index);
        let (field, old) = (&mut fields[index], &previous[place]);
        inherit(field, old);
        field.predecessors.retain(|name| *name != field.name);
        field.predecessors.insert(0, old.name.clone());
        field.predecessors.truncate(MOST_PREDECESSORS);
    }
}

fn inherit(field: &mut Field, old: &Field) {
    field.predecessors.clone_from(&old.predecessors);
    match (&mut field.kind, &old.kind) {
        (FieldKind::List(item), FieldKind::List(old)) => inherit(item, old),
        (FieldKind::Record(members), FieldKind::Record(old)) => note_predecessors(members, old),
        _ => {}
    }
}
