//! Reading a step back from the file, which has only the pieces of bulk data that changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_scene::bulk::Piece;
use loam_scene::{Entity, Key, RowChange};

use crate::change::Change;
use crate::{Assets, Error, Result};

/// The changes of a stored step, with whole entities. The project must stand on one side of the step or the other, since
/// it supplies what the step left alone.
pub(super) fn whole_changes(stored: Vec<loam_mud::Change>, assets: &Assets, place: &str) -> Result<Vec<Change>> {
    let damaged = |cause| Error::Damaged { place: place.to_owned(), cause };
    let (mut changes, mut changed_pieces) = (Vec::new(), BTreeMap::<(Key, Key), Vec<[Option<Piece>; 2]>>::new());
    for change in stored {
        if let loam_mud::Change::Row { asset, before, after, .. } = &change {
            let [before, after] = [before, after].map(|side| Piece::from_row(&side.as_ref()?.data));
            let sides = [before.transpose().map_err(damaged)?, after.transpose().map_err(damaged)?];
            if let Some(entity) = sides.iter().flatten().map(|piece| piece.entity).next() {
                changed_pieces.entry((*asset, entity)).or_default().push(sides);
                continue;
            }
        }
        changes.push(Change::from_stored(change).map_err(damaged)?);
    }
    let present = |world, key| assets.world(world).map(|world| world.row(key).cloned());
    for change in &mut changes {
        let Change::Row { world, change } = change else { continue };
        let (present, changed) = (present(*world, change.key)?, changed_pieces.remove(&(*world, change.key)));
        if changed.is_some() || present.as_deref().is_some_and(Entity::has_bulk) {
            fill(change, present.as_deref(), &changed.unwrap_or_default());
        }
    }
    for ((world, key), changed) in changed_pieces {
        let present = present(world, key)?;
        let mut change = RowChange { key, before: present.clone(), after: present.clone() };
        fill(&mut change, present.as_deref(), &changed);
        changes.push(Change::Row { world, change });
    }
    Ok(changes)
}

fn fill(change: &mut RowChange, present: Option<&Entity>, changed: &[[Option<Piece>; 2]]) {
    let mut untouched = present.map(Entity::pieces).unwrap_or_default();
    let place = |piece: &Piece| (piece.component, piece.name.clone());
    changed.iter().flatten().flatten().for_each(|piece| drop(untouched.remove(&place(piece))));
    for (side, row) in [&mut change.before, &mut change.after].into_iter().enumerate() {
        let own = changed.iter().flat_map(|sides| &sides[side]).map(|piece| (place(piece), piece.data.clone()));
        let pieces = untouched.clone().into_iter().chain(own).collect();
        row.iter_mut().for_each(|row| *row = Arc::new(row.with_pieces(&pieces)));
    }
}
