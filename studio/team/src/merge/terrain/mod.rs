//! Merging a terrain point by point, where both sides changed one tile. What is settled here is put on both sides, so
//! that the merge of the component's values finds nothing more to ask.

mod overlaps;

use std::collections::{BTreeMap, BTreeSet};

use loam_scene::builtin::TERRAIN;
use loam_scene::bulk::{BULK, Data, pieces_in};
use loam_scene::terrain::Sheet;
use loam_scene::{Name, Record, Value};
use overlaps::{Ground, Overlap, Point, TILE_POINTS, Tile};

use super::judge::Judge;
use super::values::{Merger, agreed};
use super::{ConflictKind, ConflictSide, Side};
use crate::describe::measure;
use crate::hash_in;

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
        let mut ground = Ground::new(self.sheet, tiles);
        for overlap in ground.overlaps() {
            let winner = self.ask(&ground, &overlap);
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

    fn ask(&self, ground: &Ground<'_>, overlap: &Overlap) -> Side {
        let number = |values: &Record, field| TERRAIN.value(values, field).as_number().unwrap_or(1.0);
        let cell = number(self.base, "cellSize");
        let [(x, width), (z, depth)] = [0, 1].map(|axis| {
            let along = ground.disputed(overlap).map(|(place, ..)| f64::from(place[axis]));
            let (low, high) = along.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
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
                Sheet::Paint => painting(changes),
                _ => sculpting(changes, number(self.sides[side], "heightScale")),
            };
            ConflictSide::saying(format!("{summary}, over {width} by {depth} m"))
        })
    }
}

fn sculpting(changes: impl Iterator<Item = [Point; 2]>, scale: f64) -> String {
    let rises = changes.map(|[old, new]| f64::from(f32::from_le_bytes(new) - f32::from_le_bytes(old)) * scale);
    let (down, up) = rises.fold((0.0_f64, 0.0_f64), |(down, up), rise| (down.max(-rise), up.max(rise)));
    match (up > 0.0, down > 0.0) {
        (true, true) => format!("raised by up to {} m and lowered by up to {} m", measure(up), measure(down)),
        (true, false) => format!("raised by up to {} m", measure(up)),
        _ => format!("lowered by up to {} m", measure(down)),
    }
}

/// Names the layer that gained most. The first has what the others leave.
fn painting(changes: impl Iterator<Item = [Point; 2]>) -> String {
    let mut gains = [0_i64; 4];
    for [old, new] in changes {
        for layer in 0..3 {
            let gain = i64::from(new[layer]) - i64::from(old[layer]);
            gains[layer + 1] += gain;
            gains[0] -= gain;
        }
    }
    format!("painted with layer {}", gains.iter().zip(1..).max().map_or(1, |(_, layer)| layer))
}
