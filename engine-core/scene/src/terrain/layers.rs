//! What a terrain is painted with, and where.

use glam::Vec3;

use super::tiles::Sheet;
use super::{Point, Terrain};
use crate::builtin::{LAYERS, TERRAIN};
use crate::{Color, ContentHash, Library, Record, Value};

const CLIFF_LAYER: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// Its own colour, or its texture's tint.
    pub color: Color,
    pub texture: Option<ContentHash>,
    pub(crate) tile_size: f32,
}

impl Layer {
    /// From a `Terrain` component.
    pub fn all(values: &Record, library: &dyn Library) -> [Self; 4] {
        LAYERS.map(|name| {
            let members = TERRAIN.value(values, name);
            let get = |name| members.as_record()?.get(name);
            let texture = get("texture").and_then(Value::as_asset).and_then(|key| library.content(key));
            let color = get(if texture.is_some() { "tint" } else { "color" }).and_then(Value::as_color);
            let tile_size = get("tileSize").and_then(Value::as_number).unwrap_or(1.0).max(0.01) as f32;
            Self { color: color.unwrap_or(Color::WHITE), texture, tile_size }
        })
    }
}

impl Terrain {
    /// Lays a layer over the ground between two corners. `cover` tells how much of what is there it hides, from 0 to 1.
    pub fn paint(&mut self, layer: usize, first: Point, last: Point, cover: impl Fn(Point) -> f32) {
        self.tiles.rewrite(Sheet::Paint, first, last, |point, mut shares| {
            let cover = cover(point).clamp(0.0, 1.0);
            for (own, share) in (1..LAYERS.len()).zip(&mut shares).filter(|_| cover > 0.002) {
                // Rounding away from the old share lets a light touch get all the way in the end.
                let old = f32::from(*share);
                *share = if own == layer { (old + (255.0 - old) * cover).ceil() } else { old * (1.0 - cover) } as u8;
            }
            shares
        });
    }

    /// How much of each layer shows at a point with this normal, out of 255.
    pub fn shares(&self, point: Point, normal: Vec3) -> [u8; 4] {
        const FADE_DEGREES: f32 = 12.0;
        let [second, third, fourth, _] = self.tiles.get(Sheet::Paint, point);
        let mut shares =
            [255u8.saturating_sub(second).saturating_sub(third).saturating_sub(fourth), second, third, fourth];
        let steepness = (normal.y.min(1.0).acos().to_degrees() - self.cliff_degrees) / FADE_DEGREES;
        let bared = (f32::from(shares[0]) * steepness.clamp(0.0, 1.0)) as u8;
        shares[0] -= bared;
        shares[CLIFF_LAYER] = third.saturating_add(bared);
        shares
    }
}
