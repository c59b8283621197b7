//! Keeping the bulk data of entities in rows of its own, so that the file and a step hold only the pieces that changed.
//!
//! In memory an entity is always whole. It is split on its way to the file, and joined on its way back.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_mud::Row;
use loam_scene::bulk::{Piece, Pieces};
use loam_scene::{Entity, Key, RowChange};

use crate::change::Change;
use crate::{Assets, Error, Result};

/// Writes and deletes the pieces in which the two sides differ.
pub(crate) fn write(world: Key, change: &RowChange, file: &mut loam_mud::Transaction<'_>) -> loam_mud::Result<()> {
    let [before, after] = [&change.before, &change.after].map(|side| side.as_deref().map(Entity::pieces));
    let (before, after, entity) = (before.unwrap_or_default(), after.unwrap_or_default(), change.key);
    for (component, name) in before.keys().filter(|place| !after.contains_key(*place)) {
        file.put_row(world, Piece::row_key(entity, *component, name), None)?;
    }
    for ((component, name), data) in after.into_iter().filter(|(place, data)| before.get(place) != Some(data)) {
        let key = Piece::row_key(entity, component, &name);
        let data = Piece { entity, component, name, data }.to_row();
        file.put_row(world, key, Some(&Row { data, uses: Vec::new() }))?;
    }
    Ok(())
}

/// Gives the entities of a world that was just read their pieces.
pub(crate) fn join(rows: &mut [(Key, Arc<Entity>)], pieces: Vec<Piece>) {
    let mut by_entity = BTreeMap::<Key, Pieces>::new();
    for Piece { entity, component, name, data } in pieces {
        by_entity.entry(entity).or_default().insert((component, name), data);
    }
    for (key, row) in rows {
        by_entity.remove(key).into_iter().for_each(|pieces| *row = Arc::new(row.with_pieces(&pieces)));
    }
}

/// The changes of a stored step, with whole entities. The project must stand on one side of the step or the other, since
/// it supplies what the step left alone.
pub(crate) fn whole_changes(stored: Vec<loam_mud::Change>, assets: &Assets, place: &str) -> Result<Vec<Change>> {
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
