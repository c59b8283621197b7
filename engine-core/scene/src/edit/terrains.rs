//! Storing a sculpted or painted terrain.

use crate::builtin::{MOST_CELLS, TERRAIN};
use crate::terrain::{Heightmap, Terrain};
use crate::{EditError, Key, Value, WorldEditor};

impl WorldEditor<'_> {
    pub fn terrain(&self, entity: Key, component: Key) -> Result<Terrain, EditError> {
        let found = self.entity(entity)?.component(component).filter(|found| found.class == TERRAIN.id);
        found.map(|found| Terrain::from_values(&found.values)).ok_or(EditError("The terrain was removed".to_owned()))
    }

    /// Stores the tiles of `changed` that the component does not hold already. It must have come from that component.
    pub fn store_terrain(&mut self, entity: Key, component: Key, changed: &Terrain) -> Result<(), EditError> {
        let present = self.terrain(entity, component)?;
        if present.cells() != changed.cells() {
            return Err(EditError("The terrain was resized meanwhile".to_owned()));
        }
        let stored = self.world().row(entity).and_then(|row| row.values(component)).cloned().unwrap_or_default();
        let inherits = self.world().base(entity).is_some_and(|base| base.component(component).is_some());
        self.set_values(entity, component, changed.stored_over(&present, &stored, inherits))
    }

    /// Gives the terrain a point for each pixel of `map`, which is the image of `texture`.
    ///
    /// White is `height` metres above black. By default that stays as it is after an earlier heightmap, and else is an
    /// eighth of the width.
    pub fn import_heightmap(
        &mut self,
        (entity, component): (Key, Key),
        (texture, map): (Key, &Heightmap),
        height: Option<f64>,
        keeps_sculpting: bool,
    ) -> Result<(), EditError> {
        let ([width, depth], most) = (map.size, MOST_CELLS + 1);
        if map.size.iter().any(|side| !(2..=most).contains(side)) || map.levels.len() != width * depth {
            return Err(EditError(format!("A heightmap must be 2 to {most} pixels each way, not {width} by {depth}")));
        }
        let before = self.terrain(entity, component)?;
        let across = (width.max(depth) - 1) as f64 * f64::from(before.cell_size());
        let height = height.or((!before.is_from_image()).then(|| (across / 8.0).ceil().min(10_000.0)));
        let fields = [
            ("cellsX", Value::from(width as f64 - 1.0)),
            ("cellsZ", Value::from(depth as f64 - 1.0)),
            ("heightmap", Value::Asset(texture)),
        ];
        for (name, value) in height.map(|height| ("heightScale", height.into())).into_iter().chain(fields) {
            self.set_field(entity, component, &[name], Some(value))?;
        }

        let terrain = self.terrain(entity, component)?.reshaped(map, keeps_sculpting.then_some(&before));
        self.store_terrain(entity, component, &terrain)?;

        let stored = self.world().row(entity).and_then(|row| row.values(component)).cloned().unwrap_or_default();
        self.set_values(entity, component, map.noted_in(&stored))
    }
}
