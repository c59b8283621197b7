//! Sharing draw calls among see-through instances. Only those that cover the same pixels must keep their order.

use rustc_hash::FxHashMap;

use super::culling::{Area, View};
use super::draw_list::Kind;

/// Of the grid over the picture in which overlaps are looked for.
const CELLS: usize = 64;

/// Given instances from back to front, gives runs of one kind that make the same picture when drawn in turn.
pub(super) fn runs(view: &View, instances: impl Iterator<Item = (Kind, u32, Area)>) -> Vec<(Kind, Vec<u32>)> {
    let mut runs: Vec<(Kind, Vec<u32>)> = Vec::new();
    let mut runs_of_kind: FxHashMap<Kind, Vec<u16>> = FxHashMap::default();
    // The last run that draws into each cell.
    let mut grid = vec![[0_u16; CELLS]; CELLS];
    let cells_per_pixel = CELLS as f32 / view.whole().max;
    for (kind, id, area) in instances {
        let [first, end] = [(area.min * cells_per_pixel).floor(), (area.max * cells_per_pixel).ceil()]
            .map(|corner| corner.to_array().map(|cell| (cell as usize).min(CELLS)));
        let (rows, columns) = (&mut grid[first[1]..end[1].max(first[1])], first[0]..end[0].max(first[0]));
        let behind = rows.iter().flat_map(|row| &row[columns.clone()]).copied().max().unwrap_or(0);
        let own = runs_of_kind.entry(kind).or_default();
        let run = own.get(own.partition_point(|run| *run < behind)).copied().unwrap_or_else(|| {
            own.push(runs.len() as u16);
            runs.push((kind, Vec::new()));
            runs.len() as u16 - 1
        });
        runs[usize::from(run)].1.push(id);
        rows.iter_mut().for_each(|row| row[columns.clone()].fill(run));
    }
    runs
}
