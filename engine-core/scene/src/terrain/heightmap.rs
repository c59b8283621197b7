//! Heights from an image. What is sculpted on them afterwards is known, so a newer image can go in beneath it.

use super::tiles::Sheet;
use super::{Point, Terrain};
use crate::bulk::{BULK, Data};
use crate::{ContentHash, EditError, Key, Record, Value, WorldEditor};

/// The greys of an image, row by row from the top, which lies towards -Z.
pub struct Heightmap {
    /// Of the image's file.
    pub image: ContentHash,
    pub size: Point,
    pub levels: Vec<u16>,
}

/// The piece that holds the hash of the image that was applied last.
const SOURCE: &str = "source";

impl Terrain {
    /// The image that a `Terrain` component's heights came from, if any did.
    pub fn applied_image(values: &Record) -> Option<ContentHash> {
        let Value::Data(Data(hash)) = values.get(BULK)?.as_record()?.get(SOURCE)? else { return None };
        hash[..].try_into().ok().map(ContentHash)
    }

    /// Whether its heights have changed since a heightmap gave them, or else since it was flat.
    pub fn is_sculpted(&self) -> bool {
        self.tiles.has_any(if self.tiles.keeps_base { Sheet::Base } else { Sheet::Heights })
    }

    /// By how much, before `heightScale`.
    fn sculpted(&self, point: Point) -> f32 {
        let height = f32::from_le_bytes(self.tiles.get(Sheet::Heights, point));
        match self.tiles.keeps_base {
            true => self.tiles.find(Sheet::Base, point).map_or(0.0, |base| height - f32::from_le_bytes(base)),
            false => height,
        }
    }
}

impl WorldEditor<'_> {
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
        let ([width, depth], most) = (map.size, Terrain::MOST_CELLS + 1);
        if map.size.iter().any(|side| !(2..=most).contains(side)) || map.levels.len() != width * depth {
            return Err(EditError(format!("A heightmap must be 2 to {most} pixels each way, not {width} by {depth}")));
        }
        let before = self.terrain(entity, component)?;
        let across = (width.max(depth) - 1) as f64 * f64::from(before.cell_size);
        let height = height.or((!before.tiles.keeps_base).then(|| (across / 8.0).ceil().min(10_000.0)));
        let fields = [
            ("cellsX", Value::from(width as f64 - 1.0)),
            ("cellsZ", Value::from(depth as f64 - 1.0)),
            ("heightmap", Value::Asset(texture)),
        ];
        for (name, value) in height.map(|height| ("heightScale", height.into())).into_iter().chain(fields) {
            self.set_field(entity, component, &[name], Some(value))?;
        }

        let resized = self.terrain(entity, component)?;
        let mut terrain = resized.clone();
        terrain.tiles.clear(Sheet::Base);
        terrain.tiles.keeps_base = false;
        terrain.set_heights(|[x, z]| f32::from(map.levels[z * width + x]) / f32::from(u16::MAX) * resized.height_scale);
        terrain.tiles.keeps_base = true;
        if keeps_sculpting && resized.is_sculpted() {
            let sculpt = |point, plain| plain + resized.sculpted(point) * before.height_scale;
            terrain.rewrite_heights([0, 0], terrain.cells, sculpt);
        }
        self.store_terrain(entity, component, &terrain)?;

        let stored = self.world().row(entity).and_then(|row| row.values(component)).cloned().unwrap_or_default();
        let bulk = stored.get(BULK).and_then(Value::as_record).cloned().unwrap_or_default();
        let source = Value::Data(Data(map.image.0.to_vec().into()));
        self.set_values(entity, component, stored.with(BULK, bulk.with(SOURCE, source)))
    }
}
