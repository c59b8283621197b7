//! Parting the walkable voxels of a tile into regions that have no holes.
//!
//! Rerecast's own watershed can leave a hole in a region, which its outlines then pave over. Here a region is a stack of
//! runs of cells, one from each row, and ends wherever a run forks or two join.

use rerecast::{AreaType, CompactHeightfield, RegionId};
use rustc_hash::FxHashMap;

/// Cells. An island with fewer, such as a table top, is left out.
const LEAST_ISLAND: usize = 12;
/// Rerecast's numbers for the directions.
const LESS_X: u8 = 0;
const LESS_Z: u8 = 3;

/// A span, with its column's X and Z.
type Voxel = (i32, i32, usize);

pub(crate) fn part(field: &mut CompactHeightfield, border: u16) -> Result<(), String> {
    let inner = i32::from(border)..i32::from(field.width - border);
    let is_inner = |(x, z, _): &Voxel| inner.contains(x) && inner.contains(z);
    drop_islands(field, is_inner);
    let (mut run_of, mut count) = (vec![0; field.spans.len()], 0);
    for z in 0..field.height.into() {
        let (row, outer): (Vec<_>, Vec<_>) = row(field, z).partition(is_inner);
        for (x, z, span) in outer {
            // Each side is a region of its own, so that outlines have a corner where the tile does.
            let side = [z < inner.start, z >= inner.end, x < inner.start, true].iter().take_while(|it| !**it).count();
            field.spans[span].region = RegionId::from(side as u16 + 1) | RegionId::BORDER_REGION;
        }
        // For each run, the regions of the row before that it touches; and for each of those, how many runs do.
        let (mut runs, mut takers) = (Vec::<Vec<RegionId>>::new(), FxHashMap::<RegionId, usize>::default());
        for &voxel in &row {
            let beside = |direction| neighbour(field, voxel, direction).filter(is_inner).map(|(.., span)| span);
            let run = beside(LESS_X).map_or(runs.len(), |span| run_of[span]);
            runs.resize_with(runs.len().max(run + 1), Vec::new);
            run_of[voxel.2] = run;
            if let Some(region) =
                beside(LESS_Z).map(|span| field.spans[span].region).filter(|it| !runs[run].contains(it))
            {
                runs[run].push(region);
                *takers.entry(region).or_default() += 1;
            }
        }
        if usize::from(count) + runs.len() >= usize::from(RegionId::BORDER_REGION.bits()) {
            return Err("it is broken into too many pieces".into());
        }
        let regions = Vec::from_iter(runs.iter().map(|touched| match touched[..] {
            [only] if takers[&only] == 1 => only,
            _ => {
                count += 1;
                RegionId::from(count)
            }
        }));
        row.into_iter().for_each(|(.., span)| field.spans[span].region = regions[run_of[span]]);
    }
    (field.border_size, field.max_region) = (border, RegionId::from(count));
    Ok(())
}

/// One that reaches the border may go on in the next tile, and stays.
fn drop_islands(field: &mut CompactHeightfield, is_inner: impl Fn(&Voxel) -> bool) {
    let (mut is_seen, mut doomed) = (vec![false; field.spans.len()], Vec::new());
    for start in (0..field.height.into()).flat_map(|z| row(field, z)) {
        if std::mem::replace(&mut is_seen[start.2], true) {
            continue;
        }
        let (mut island, mut next) = (vec![start], 0);
        while let Some(&voxel) = island.get(next) {
            let around = (0..4).filter_map(|direction| neighbour(field, voxel, direction));
            island.extend(around.filter(|(.., span)| !std::mem::replace(&mut is_seen[*span], true)));
            next += 1;
        }
        if island.len() < LEAST_ISLAND && island.iter().all(&is_inner) {
            doomed.extend(island);
        }
    }
    doomed.into_iter().for_each(|(.., span)| field.areas[span] = AreaType::NOT_WALKABLE);
}

fn row(field: &CompactHeightfield, z: i32) -> impl Iterator<Item = Voxel> {
    let column = move |x: i32| {
        field.cells[(x + z * i32::from(field.width)) as usize].index_range().map(move |span| (x, z, span))
    };
    (0..field.width.into()).flat_map(column).filter(|(.., span)| field.areas[*span].is_walkable())
}

fn neighbour(field: &CompactHeightfield, (x, z, span): Voxel, direction: u8) -> Option<Voxel> {
    let next = field.con_indices(x, z, direction, field.spans[span].con(direction)?);
    field.areas[next.2].is_walkable().then_some(next)
}
