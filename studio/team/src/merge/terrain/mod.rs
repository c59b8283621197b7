//! Merging a terrain point by point, where both sides changed one tile. What is settled here is put on both sides, so
//! that the merge of the component's values finds nothing more to ask.

mod overlaps;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use loam_scene::builtin::TERRAIN;
use loam_scene::bulk::{BULK, Data, pieces_in};
use loam_scene::terrain::{Sheet, Terrain};
use loam_scene::{Component, Key, MeshData, Name, Record, Value};
use overlaps::{Ground, Overlap, Point, TILE_POINTS, Tile};

use super::judge::Judge;
use super::values::{Merger, agreed};
use super::{ConflictKind, ConflictSide, Side};
use crate::describe::measure;
use crate::hash_in;

/// The place where two people's strokes on a terrain overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct DisputedGround {
    /// The key of the `Terrain` component.
    pub component: Key,
    /// In points from the terrain's middle.
    corners: [[i32; 2]; 2],
    their_tiles: Arc<[(Name, Data)]>,
}

impl DisputedGround {
    /// The ground there, mine and theirs, in the terrain's space. `mine` are the component's values with real data.
    pub fn meshes(&self, mine: &Record) -> [MeshData; 2] {
        const BORDER: i32 = 4;
        const MOST_CELLS: usize = 128;
        [mine, &with_pieces(mine, |_| false, self.their_tiles.iter().cloned())].map(|values| {
            let terrain = Terrain::from_values(values);
            let [first, last] = [(self.corners[0], -BORDER), (self.corners[1], BORDER)].map(|(corner, border)| {
                let along =
                    |axis: usize| (terrain.cells()[axis] / 2).saturating_add_signed((corner[axis] + border) as isize);
                terrain.within([along(0), along(1)])
            });
            terrain.mesh(first, last, (last[0] - first[0]).max(last[1] - first[1]).div_ceil(MOST_CELLS).max(1))
        })
    }
}

/// The stand-in for a tile in the base, and on each side.
type Versions<'a> = (Option<&'a Data>, [Option<&'a Data>; 2]);

/// The piece that names the heightmap which was applied last.
const SOURCE: &str = "source";
const SET_BY_HEIGHTMAP: [&str; 4] = ["cellsX", "cellsZ", "heightScale", "heightmap"];

/// With `inherits`, a tile that is absent is the type's, and so unknown here.
pub(super) fn settle(merger: Merger<'_>, base: &Record, sides: [&Record; 2], inherits: bool) -> [Record; 2] {
    let mut settled = sides.map(Record::clone);
    let Some(judge) = merger.judge else { return settled };
    settle_heightmap(merger, base, &mut settled);
    for sheet in [Sheet::Heights, Sheet::Paint] {
        let tiles = Strokes { merger, sheet, base, sides: settled.each_ref() }.merge(judge, inherits);
        let kept = || tiles.iter().filter_map(|(name, tile)| Some((name.clone(), tile.clone()?)));
        settled = settled.map(|values| with_pieces(&values, |name| tiles.contains_key(name), kept()));
    }
    settled
}

/// A heightmap replaces all heights and their scale, so it cannot be mixed with the other side's.
fn settle_heightmap(merger: Merger<'_>, base: &Record, sides: &mut [Record; 2]) {
    let is_relief = |name: &str| !matches!(Sheet::of_piece(name), Some((Sheet::Paint, _)));
    let relief = |values: &Record| {
        Vec::from_iter(
            pieces_in(values).filter(|(name, _)| is_relief(name)).map(|(name, data)| (name.clone(), data.clone())),
        )
    };
    let source = |values: &Record| pieces_in(values).find(|(name, _)| *name == SOURCE).map(|(_, data)| data.clone());
    let (sources, reliefs) = (sides.each_ref().map(source), sides.each_ref().map(relief));
    if sources[0] == sources[1] || agreed(Some(&relief(base)), &reliefs).is_some() {
        return;
    }
    let chosen = merger.ask(ConflictKind::Data, "height", &reliefs, |words, side| {
        ConflictSide::saying(match sides[side].get("heightmap").filter(|_| sources[side] != source(base)) {
            Some(image) => format!("from the heightmap {}", words.value(merger.about.asset(), image)),
            None => "sculpted, without the other side's heightmap".to_owned(),
        })
    });
    let mut loser = with_pieces(&sides[chosen.other()], is_relief, reliefs[chosen].iter().cloned());
    for field in SET_BY_HEIGHTMAP {
        loser = sides[chosen].get(field).map_or_else(|| loser.without(field), |value| loser.with(field, value.clone()));
    }
    sides[chosen.other()] = loser;
}

fn with_pieces(values: &Record, is_dropped: impl Fn(&str) -> bool, new: impl Iterator<Item = (Name, Data)>) -> Record {
    let old = values.get(BULK).and_then(Value::as_record).into_iter().flat_map(Record::iter);
    let kept = old.filter(|(name, _)| !is_dropped(name)).map(|(name, value)| (name.clone(), value.clone()));
    let mut all = BTreeMap::from_iter(kept);
    all.extend(new.map(|(name, data)| (name, Value::Data(data))));
    if all.is_empty() { values.without(BULK) } else { values.with(BULK, Record::from_iter(all)) }
}

struct Strokes<'a> {
    merger: Merger<'a>,
    sheet: Sheet,
    base: &'a Record,
    sides: [&'a Record; 2],
}

impl<'a> Strokes<'a> {
    /// Gives the merged tiles, with `None` for a blank one. One whose points cannot be had is left to be chosen whole.
    fn merge(&self, judge: &Judge<'_>, inherits: bool) -> BTreeMap<Name, Option<Data>> {
        let mut changed = self.changed_tiles();
        changed.retain(|_, (_, (base, sides))| !inherits || (base.is_some() && !sides.contains(&None)));
        if changed.values().all(|(_, (base, sides))| agreed(Some(base), sides).is_some()) {
            return BTreeMap::new();
        }
        let stand_ins = changed.values().flat_map(|(_, (base, sides))| base.iter().chain(sides.iter().flatten()));
        let (read, blank) =
            (judge.read_pieces(&BTreeSet::from_iter(stand_ins.filter_map(|it| hash_in(it)))), Data::default());
        let points = |stand_in: Option<&Data>| {
            let tile = stand_in.map_or(Some(&blank), |it| read.get(&hash_in(it)?));
            tile.map(|tile| self.sheet.points(tile))
        };
        let (mut names, mut tiles) = (Vec::new(), Vec::new());
        for (place, (name, (base, sides))) in changed {
            if let (Some(base), [Some(mine), Some(theirs)]) = (points(base), sides.map(points)) {
                names.push(name);
                tiles.push(Tile { place, base, sides: [mine, theirs] });
            }
        }
        let theirs = BTreeMap::from_iter(pieces_in(self.sides[Side::Theirs]));
        let real = |name: &Name| theirs.get(name).and_then(|it| read.get(&hash_in(it)?)).cloned().unwrap_or_default();
        let their_tiles = Arc::<[_]>::from_iter(names.iter().map(|name| (Name::clone(name), real(name))));
        let mut ground = Ground::new(self.sheet, tiles);
        for overlap in ground.overlaps() {
            let corners = ground.corners(&overlap);
            let winner = self.ask(&ground, &overlap, corners);
            let shown = |component: &Component| DisputedGround {
                component: component.key,
                corners,
                their_tiles: their_tiles.clone(),
            };
            judge.show_last_on(self.merger.component.map(shown));
            ground.settle(&overlap, winner);
        }
        let merged = names.into_iter().zip(ground.merged.chunks(TILE_POINTS));
        let is_kept = |points: &[Point]| inherits || points.iter().any(|point| *point != [0; 4]);
        merged
            .map(|(name, points)| (name.clone(), is_kept(points).then(|| judge.keep_piece(self.sheet.tile(points)))))
            .collect()
    }

    fn changed_tiles(&self) -> BTreeMap<[i32; 2], (&'a Name, Versions<'a>)> {
        let mut tiles = BTreeMap::<[i32; 2], (&'a Name, Versions<'a>)>::new();
        for (side, values) in
            [(None, self.base), (Some(Side::Mine), self.sides[0]), (Some(Side::Theirs), self.sides[1])]
        {
            for (name, data) in pieces_in(values) {
                let Some((_, place)) = Sheet::of_piece(name).filter(|(sheet, _)| *sheet == self.sheet) else {
                    continue;
                };
                let (_, (base, sides)) = tiles.entry(place).or_insert((name, (None, [None; 2])));
                match side {
                    None => *base = Some(data),
                    Some(side) => sides[side] = Some(data),
                }
            }
        }
        tiles.retain(|_, (_, (_, [mine, theirs]))| mine != theirs);
        tiles
    }

    fn ask(&self, ground: &Ground<'_>, overlap: &Overlap, corners: [[i32; 2]; 2]) -> Side {
        let number = |values: &Record, field| TERRAIN.value(values, field).as_number().unwrap_or(1.0);
        let cell = number(self.base, "cellSize");
        let [(x, width), (z, depth)] = [0, 1].map(|axis| {
            let [low, high] = corners.map(|corner| f64::from(corner[axis]));
            (measure((low + high) / 2.0 * cell), measure((high - low + 1.0) * cell))
        });
        let fingerprints = Side::BOTH.map(|side| {
            let values = ground.disputed(overlap).map(|(.., sides)| u64::from(u32::from_le_bytes(sides[side])));
            values.fold(0_u64, |sum, value| (sum ^ value).wrapping_mul(0x0100_0000_01b3).rotate_left(23))
        });
        let what = if self.sheet == Sheet::Paint { "paint" } else { "height" };
        self.merger.ask(ConflictKind::Data, &format!("{what} around X {x}, Z {z}"), &fingerprints, |_, side| {
            let changes = ground.disputed(overlap).map(|(_, base, sides)| [base, sides[side]]);
            let summary = match self.sheet {
                Sheet::Paint => words::painting(changes),
                _ => words::sculpting(changes, number(self.sides[side], "heightScale")),
            };
            ConflictSide::saying(format!("{summary}, over {width} by {depth} m"))
        })
    }
}
