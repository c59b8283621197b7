//! The tiles of a terrain, and their names and bytes among its component's bulk data.

use super::{Point, Terrain};
use crate::value::{Data, pieces_in, with_bulk};
use crate::{Record, Value};

/// What a tile holds. Either takes four bytes for a point, and a tile of zeros is not kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sheet {
    /// Floats, and after them the least and the greatest.
    Heights,
    /// The shares of the second, third and fourth layer, and a spare byte.
    Paint,
    /// The heights as a heightmap left them. Only a tile that was sculpted since has one, and then zeros are kept too.
    Base,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tiles {
    /// The number of the tile that holds the first point, and that point's place in it.
    first: [i32; 2],
    shift: Point,
    across: usize,
    /// For each [`Sheet`], row by row.
    sheets: [Vec<Option<Data>>; 3],
    /// Whether a heightmap was applied, so that sculpting must set [`Sheet::Base`] aside.
    pub(super) keeps_base: bool,
}

const SIDE: usize = 64;
const POINT_BYTES: usize = SIDE * SIDE * 4;
const BLANK: &[u8] = &[0; POINT_BYTES];
const SHEETS: [(Sheet, char, usize); 3] =
    [(Sheet::Heights, 'h', POINT_BYTES + 8), (Sheet::Paint, 'p', POINT_BYTES), (Sheet::Base, 'b', POINT_BYTES + 8)];

impl Sheet {
    /// The points along each side of a tile.
    pub const SIDE: usize = SIDE;

    /// The sheet of the piece with this name, and the number of its tile along X and Z.
    pub fn of_piece(name: &str) -> Option<(Self, [i32; 2])> {
        let (sheet, place) = SHEETS.iter().find_map(|(sheet, mark, _)| Some((*sheet, name.strip_prefix(*mark)?)))?;
        let (x, z) = place.split_once(',')?;
        Some((sheet, [x.parse::<i16>().ok()?.into(), z.parse::<i16>().ok()?.into()]))
    }

    /// Row by row along X. A tile of the wrong length counts as zeros.
    pub fn points(self, tile: &Data) -> &[[u8; 4]] {
        let is_whole = tile.0.len() == SHEETS[self as usize].2;
        if is_whole { tile.0[..POINT_BYTES].as_chunks().0 } else { BLANK.as_chunks().0 }
    }

    pub fn tile(self, points: &[[u8; 4]]) -> Data {
        finished(self, points.as_flattened().to_vec())
    }
}

impl Tiles {
    /// Those that lie outside the grid, or have the wrong length, are left out.
    pub(super) fn read(values: &Record, cells: Point) -> Self {
        let corner = cells.map(|cells| -(cells as i32 / 2));
        let (first, shift) =
            (corner.map(|at| at.div_euclid(SIDE as i32)), corner.map(|at| at.rem_euclid(SIDE as i32) as usize));
        let counts = [0, 1].map(|axis| (cells[axis] + shift[axis]) / SIDE + 1);
        let mut sheets = [(); 3].map(|()| vec![None; counts[0] * counts[1]]);
        let along = |tile: [i32; 2], axis: usize| {
            usize::try_from(tile[axis] - first[axis]).ok().filter(|at| *at < counts[axis])
        };
        let slot = |name: &str, data: &Data| {
            let (sheet, tile) = Sheet::of_piece(name).filter(|(sheet, _)| data.0.len() == SHEETS[*sheet as usize].2)?;
            Some((sheet as usize, along(tile, 1)? * counts[0] + along(tile, 0)?))
        };
        for (name, data) in pieces_in(values) {
            slot(name, data).into_iter().for_each(|(sheet, index)| sheets[sheet][index] = Some(data.clone()));
        }
        Self { first, shift, across: counts[0], sheets, keeps_base: Terrain::applied_image(values).is_some() }
    }

    /// `stored` with the tiles that differ from `present`. Over inherited ones, a blank tile is kept as no bytes.
    pub(super) fn write(&self, present: &Self, stored: &Record, inherits: bool) -> Record {
        let mut changed = Vec::new();
        for (sheet, mark, _) in SHEETS {
            let pairs = self.sheets[sheet as usize].iter().zip(&present.sheets[sheet as usize]).enumerate();
            for (index, (tile, _)) in pairs.filter(|(_, (new, old))| !is_shared(new, old)) {
                let [x, z] = [index % self.across, index / self.across].map(|at| at as i32);
                let name = smol_str::format_smolstr!("{mark}{},{}", x + self.first[0], z + self.first[1]);
                changed.push((name, tile.clone().or_else(|| inherits.then(Data::default))));
            }
        }
        changed.extend(pieces_in(stored).map(|(name, data)| (name.clone(), Some(data.clone()))));
        changed.sort_by(|a, b| a.0.cmp(&b.0));
        changed.dedup_by(|old, new| old.0 == new.0);
        let filled = Vec::from_iter(changed.into_iter().filter_map(|(name, tile)| Some((name, Value::Data(tile?)))));
        with_bulk(stored, Record::from_sorted(filled.into_iter()))
    }

    pub(super) fn get(&self, sheet: Sheet, point: Point) -> [u8; 4] {
        self.find(sheet, point).unwrap_or_default()
    }

    /// `None` where no tile is kept.
    pub(super) fn find(&self, sheet: Sheet, [x, z]: Point) -> Option<[u8; 4]> {
        let (x, z) = (x + self.shift[0], z + self.shift[1]);
        let tile = self.sheets[sheet as usize][z / SIDE * self.across + x / SIDE].as_ref()?;
        Some(tile.0.as_chunks().0[z % SIDE * SIDE + x % SIDE])
    }

    pub(super) fn has_any(&self, sheet: Sheet) -> bool {
        self.sheets[sheet as usize].iter().any(Option::is_some)
    }

    pub(super) fn clear(&mut self, sheet: Sheet) {
        self.sheets[sheet as usize].fill(None);
    }

    /// The least and greatest stored height of the tiles between two corners.
    pub(super) fn height_range(&self, first: Point, last: Point) -> [f32; 2] {
        let range = |index: usize| match &self.sheets[Sheet::Heights as usize][index] {
            Some(tile) => [0, 1].map(|end| f32::from_le_bytes(tile.0[POINT_BYTES..].as_chunks().0[end])),
            None => [0.0; 2],
        };
        self.between(first, last).map(range).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }

    /// The two must be of one size.
    pub(super) fn shares(&self, other: &Self, first: Point, last: Point) -> bool {
        let is_same = |index| self.sheets.iter().zip(&other.sheets).all(|(a, b)| is_shared(&a[index], &b[index]));
        self.between(first, last).all(is_same)
    }

    /// Changes the points between two corners. A tile in which none changes stays shared.
    pub(super) fn rewrite(
        &mut self,
        sheet: Sheet,
        first: Point,
        last: Point,
        change: impl Fn(Point, [u8; 4]) -> [u8; 4],
    ) {
        for index in self.between(first, last) {
            let corner = [index % self.across * SIDE, index / self.across * SIDE];
            let [columns, rows] = [0, 1].map(|axis| {
                let (from, to) = (first[axis] + self.shift[axis], last[axis] + self.shift[axis] + 1);
                from.max(corner[axis])..to.min(corner[axis] + SIDE)
            });
            let tile = &mut self.sheets[sheet as usize][index];
            let old = tile.as_ref().map_or(BLANK, |tile| &tile.0[..POINT_BYTES]);
            let mut bytes = Vec::with_capacity(SHEETS[sheet as usize].2);
            bytes.extend_from_slice(old);
            let points = bytes.as_chunks_mut().0;
            for (x, z) in rows.flat_map(|z| columns.clone().map(move |x| (x, z))) {
                let point = &mut points[z % SIDE * SIDE + x % SIDE];
                *point = change([x - self.shift[0], z - self.shift[1]], *point);
            }
            if bytes != old {
                let replaced = std::mem::replace(tile, (bytes != BLANK).then(|| finished(sheet, bytes)));
                if sheet == Sheet::Heights && self.keeps_base {
                    let base = || replaced.unwrap_or_else(|| finished(sheet, BLANK.to_vec()));
                    self.sheets[Sheet::Base as usize][index].get_or_insert_with(base);
                }
            }
        }
    }

    fn between(&self, first: Point, last: Point) -> impl Iterator<Item = usize> + use<> {
        let [columns, rows] =
            [0, 1].map(|axis| (first[axis] + self.shift[axis]) / SIDE..=(last[axis] + self.shift[axis]) / SIDE);
        let across = self.across;
        rows.flat_map(move |row| columns.clone().map(move |column| row * across + column))
    }
}

fn finished(sheet: Sheet, mut bytes: Vec<u8>) -> Data {
    if sheet == Sheet::Heights {
        let heights = bytes.as_chunks().0.iter().map(|height| f32::from_le_bytes(*height));
        let range = heights.fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(height), high.max(height)]);
        bytes.extend(range.into_iter().flat_map(f32::to_le_bytes));
    }
    Data(bytes.into())
}

/// Comparing bytes would make a long stroke slow, and a tile is replaced only when it changes.
fn is_shared(a: &Option<Data>, b: &Option<Data>) -> bool {
    a.as_ref().map(|tile| tile.0.as_ptr()) == b.as_ref().map(|tile| tile.0.as_ptr())
}
