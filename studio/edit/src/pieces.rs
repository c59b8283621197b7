//! Keeping the bulk data of entities in rows of its own, so that the file and a step hold only the pieces that changed.
//!
//! In memory an entity is always whole. It is split on its way to the file, and joined on its way back.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_mud::Row;
use loam_scene::bulk::{Piece, Pieces};
use loam_scene::{Entity, Key, RowChange};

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
