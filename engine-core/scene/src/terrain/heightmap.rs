//! Heights from an image. What is sculpted on them afterwards is known, so a newer image can go in beneath it.

use super::tiles::Sheet;
use super::{Point, Terrain};
use crate::value::{BULK, Data};
use crate::{ContentHash, Record, Value};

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

    pub(crate) fn is_from_image(&self) -> bool {
        self.tiles.keeps_base
    }

    /// With the heights of `map`, which is of its size. What was sculpted stays, at its height in `sculpted_as`, if that is given.
    pub(crate) fn reshaped(&self, map: &Heightmap, sculpted_as: Option<&Self>) -> Self {
        let mut terrain = self.clone();
        terrain.tiles.clear(Sheet::Base);
        terrain.tiles.keeps_base = false;
        let level = |[x, z]: Point| f32::from(map.levels[z * map.size[0] + x]) / f32::from(u16::MAX);
        terrain.set_heights(|point| level(point) * self.height_scale);
        terrain.tiles.keeps_base = true;
        if let Some(before) = sculpted_as.filter(|_| self.is_sculpted()) {
            let sculpt = |point, plain| plain + self.sculpted(point) * before.height_scale;
            terrain.rewrite_heights([0, 0], terrain.cells, sculpt);
        }
        terrain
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

impl Heightmap {
    /// A component's stored values, with this as their [`Terrain::applied_image`].
    pub(crate) fn noted_in(&self, stored: &Record) -> Record {
        let bulk = stored.get(BULK).and_then(Value::as_record).cloned().unwrap_or_default();
        stored.with(BULK, bulk.with(SOURCE, Value::Data(Data(self.image.0.to_vec().into()))))
    }
}
