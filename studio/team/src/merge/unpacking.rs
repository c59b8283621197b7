//! Taking back a change to what an instance inherits, where the other side was chosen: an unpacking, or a new type.

use std::sync::Arc;

use loam_scene::{Entity, Key};

use super::Side;
use super::losses::{Fate, Losses};
use super::references::{Content, Thing};
use super::table::{Cell, Merged};

/// The copies that the unpacking made would lie on top of what is inherited again, so they go.
pub(super) fn drop_copies(losses: &mut [Losses<'_>; 2]) {
    for side in Side::BOTH {
        let unpacked = losses[side].kept.iter().filter(|group| matches!(group, Thing::Inside(..)));
        let instances = Vec::from_iter(unpacked.filter_map(|it| Some(Thing::Entity(it.asset(), it.entity()?))));
        if !instances.is_empty() {
            losses[side.other()].give_up_additions(&instances);
        }
    }
}

/// Where both sides gave an instance a new type, what it inherited from the one that lost is gone.
pub(super) fn drop_losing_types(merged: &Merged<'_>, losses: &mut [Losses<'_>; 2]) {
    for &asset in merged.rows.keys() {
        for (key, cell) in merged.table.cells(asset) {
            let type_of = |row: &Option<Arc<Entity>>| row.as_ref().and_then(|row| row.instance_of());
            let has_lost = |side: &Side| {
                let own = type_of(&cell.sides[*side]);
                own.is_some()
                    && own != type_of(&cell.base)
                    && merged.row(asset, key).is_some_and(|it| it.instance_of() != own)
            };
            Side::BOTH.into_iter().filter(has_lost).for_each(|side| losses[side.other()].give_up(asset, key));
        }
    }
}

/// The cell without what such an unpacking did to it, if that is anything.
pub(super) fn repacked(asset: Key, key: Key, cell: &Cell<Entity>, losses: &[Losses<'_>; 2]) -> Option<Cell<Entity>> {
    let base = cell.base.as_deref()?;
    let of_side = |side: Side| {
        // These sort last.
        losses[side].kept.last().filter(|group| matches!(group, Thing::Inside(..)))?;
        let row = cell.sides[side].as_deref()?;
        if losses[side].kept.contains(&Thing::Inside(asset, key)) {
            return Some(Entity { origin: base.origin.clone(), components: base.components.clone(), ..row.clone() });
        }
        let mut restored = row.clone();
        let is_copy = |target| losses[side.other()].fate(target) == Fate::Gone;
        for reference in row.references(asset).into_iter().filter(|reference| is_copy(reference.target)) {
            let old = reference.component.and_then(|key| base.values(key)?.get(reference.field));
            let component = restored.components.iter_mut().find(|it| Some(it.key) == reference.component);
            if let Some((component, old)) = component.zip(old) {
                component.values = component.values.with(reference.field, old.clone());
            }
        }
        Some(restored)
    };
    let rows = Side::BOTH.map(|side| of_side(side).map(Arc::new));
    let sides = || Side::BOTH.map(|side| rows[side].clone().or(cell.sides[side].clone()));
    rows.iter().any(Option::is_some).then(|| Cell { base: cell.base.clone(), sides: sides() })
}
