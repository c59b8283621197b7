//! A baked tile, and its stored form. `docs/navigation.md` specifies that.

use glam::{IVec2, Vec3};
use loam_scene::ContentHash;
use loam_scene::codec::{Codec, DecodeError, Decoder, Encoder};

use crate::settings::{TILE_CELLS, TileId};

#[derive(Clone)]
pub(crate) struct Tile {
    pub fingerprint: ContentHash,
    /// Metres.
    pub cell: f32,
    pub polygons: Vec<Polygon>,
}

/// It is convex, seen from above.
#[derive(Clone)]
pub(crate) struct Polygon {
    /// Turning from X towards Z. Neighbours within a tile share two.
    pub corners: Vec<Corner>,
    /// The corners of `triangles`, in millimetres from the tile's least X and Z, and from a height of 0.
    pub points: Vec<[i32; 3]>,
    /// They cover the polygon, and follow the ground's height.
    pub triangles: Vec<[u8; 3]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Corner {
    /// Cells along X and Z.
    pub place: [u8; 2],
    /// Tells corners on different floors apart.
    pub storey: u16,
}

const CHECKSUM_BYTES: usize = 8;
const MOST_CORNERS: usize = 12;
pub(crate) const MOST_POLYGONS: usize = 8192;

impl Tile {
    pub(crate) fn level(fingerprint: ContentHash, cell: f32, height: f32) -> Self {
        let side = TILE_CELLS as u8;
        let places = [[0, 0], [side, 0], [side, side], [0, side]];
        let point = |[x, z]: [u8; 2]| point_at(Vec3::new(f32::from(x) * cell, height, f32::from(z) * cell));
        let corners = places.map(|place| Corner { place, storey: 0 }).into();
        let polygon = Polygon { corners, points: places.map(point).into(), triangles: vec![[0, 1, 2], [0, 2, 3]] };
        Self { fingerprint, cell, polygons: vec![polygon] }
    }

    /// A polygon's triangles, in the world.
    pub(crate) fn surface(&self, id: TileId, polygon: &Polygon) -> Vec<[Vec3; 3]> {
        let corner = IVec2::from(id).as_vec2() * self.cell * f32::from(TILE_CELLS);
        let offset = Vec3::new(corner.x, 0.0, corner.y);
        let point = |index: u8| Vec3::from(polygon.points[usize::from(index)].map(|at| at as f32 / 1e3)) + offset;
        polygon.triangles.iter().map(|triangle| triangle.map(point)).collect()
    }

    pub(crate) fn to_stored(&self) -> Vec<u8> {
        let mut bytes = self.to_bytes();
        bytes.extend_from_slice(&ContentHash::of(&bytes).0[..CHECKSUM_BYTES]);
        bytes
    }

    /// `None` if it is damaged.
    pub(crate) fn from_stored(bytes: &[u8]) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk::<CHECKSUM_BYTES>()?;
        ContentHash::of(body).0.starts_with(checksum).then(|| Self::from_bytes(body).ok())?
    }
}

pub(crate) fn point_at(metres: Vec3) -> [i32; 3] {
    (metres * 1e3).round().as_ivec3().into()
}

impl Codec for Tile {
    fn encode(&self, out: &mut Encoder) {
        self.fingerprint.encode(out);
        f64::from(self.cell).encode(out);
        self.polygons.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let tile = Self { fingerprint: input.read()?, cell: input.read::<f64>()? as f32, polygons: input.read()? };
        let is_sound = (0.01..=10.0).contains(&tile.cell) && tile.polygons.len() <= MOST_POLYGONS;
        is_sound.then_some(tile).ok_or(DecodeError("a tile is out of range"))
    }
}

impl Codec for Polygon {
    fn encode(&self, out: &mut Encoder) {
        let corners = self.corners.iter().flat_map(|it| [it.place[0].into(), it.place[1].into(), it.storey.into()]);
        Vec::<i64>::from_iter(corners).encode(out);
        Vec::from_iter(self.points.as_flattened().iter().map(|at| i64::from(*at))).encode(out);
        Vec::from_iter(self.triangles.as_flattened().iter().map(|index| i64::from(*index))).encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (corners, points, triangles) = (triples::<u16>(input)?, triples(input)?, triples::<u8>(input)?);
        let is_sound = (3..=MOST_CORNERS).contains(&corners.len())
            && corners.iter().all(|[x, z, _]| *x.max(z) <= TILE_CELLS)
            && !triangles.is_empty()
            && triangles.as_flattened().iter().all(|index| usize::from(*index) < points.len());
        let corners = corners.into_iter().map(|[x, z, storey]| Corner { place: [x as u8, z as u8], storey }).collect();
        is_sound.then_some(Self { corners, points, triangles }).ok_or(DecodeError("a polygon is malformed"))
    }
}

fn triples<T: TryFrom<i64> + Copy>(input: &mut Decoder<'_>) -> Result<Vec<[T; 3]>, DecodeError> {
    let numbers: Option<Vec<T>> = input.read::<Vec<i64>>()?.into_iter().map(|it| it.try_into().ok()).collect();
    let numbers = numbers.filter(|numbers| numbers.len() % 3 == 0).ok_or(DecodeError("a number is out of range"))?;
    Ok(numbers.as_chunks().0.to_vec())
}
