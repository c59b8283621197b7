//! Making triangles as plump as their points allow.
//!
//! A tessellator leaves long slivers. Those fold over when a renderer moves the rim to smooth it, which shows as specks
//! in see-through text, and they cost a software adapter many more pixels than they cover.

use loam_scene::draw::FlatMesh;
use rustc_hash::{FxHashMap, FxHashSet};

/// Texels.
const CORNER_CLEARANCE: f32 = 0.7;

pub(crate) fn remove_slivers(mesh: &mut FlatMesh) {
    flip_edges(mesh);
    if clear_corners(mesh) {
        flip_edges(mesh);
    }
}

fn edges([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

/// Where contours cross, a point of a curve may lie right beside the new corner. It is merged into that corner.
fn clear_corners(FlatMesh { points, triangles }: &mut FlatMesh) -> bool {
    let all = FxHashSet::from_iter(triangles.iter().copied().flat_map(edges));
    let mut neighbours = vec![[None; 2]; points.len()];
    for (from, to) in triangles.iter().copied().flat_map(edges).filter(|&(from, to)| !all.contains(&(to, from))) {
        (neighbours[to as usize][0], neighbours[from as usize][1]) = (Some(from as usize), Some(to as usize));
    }
    let is_corner = |index: usize| {
        let [Some(last), Some(next)] = neighbours[index] else { return false };
        (points[index] - points[last]).angle_to(points[next] - points[index]).abs() > 0.6
    };
    let mut merged = FxHashMap::default();
    for corner in (0..points.len()).filter(|&index| is_corner(index)) {
        let is_in_the_way =
            |&index: &usize| !is_corner(index) && points[index].distance(points[corner]) < CORNER_CLEARANCE;
        let beside = neighbours[corner].into_iter().flatten().filter(is_in_the_way);
        merged.extend(beside.map(|index| (index as u32, corner as u32)));
    }
    triangles.as_flattened_mut().iter_mut().for_each(|index| *index = *merged.get(index).unwrap_or(index));
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    !merged.is_empty()
}

/// Flips inner edges until the triangulation is Delaunay's. The rim stays as it is.
fn flip_edges(FlatMesh { points, triangles }: &mut FlatMesh) {
    // The triangle that each edge belongs to, and the corner opposite.
    let sides = |index: usize, [a, b, c]: [u32; 3]| [((a, b), (index, c)), ((b, c), (index, a)), ((c, a), (index, b))];
    let mut owners = FxHashMap::from_iter(triangles.iter().enumerate().flat_map(|(index, it)| sides(index, *it)));
    let mut waiting = Vec::from_iter(triangles.iter().copied().flat_map(edges).filter(|(from, to)| from < to));
    // Rounding could flip the same edges for ever.
    let mut flips_left = 50 * triangles.len();
    while let Some((a, b)) = waiting.pop().filter(|_| flips_left > 0) {
        let Some((&(first, c), &(second, d))) = owners.get(&(a, b)).zip(owners.get(&(b, a))) else { continue };
        let angle = |at: u32| {
            let [from, to] = [a, b].map(|end| points[end as usize] - points[at as usize]);
            from.perp_dot(to).abs().atan2(from.dot(to))
        };
        if angle(c) + angle(d) > std::f32::consts::PI + 1e-3 && c != d && !owners.contains_key(&(c, d)) {
            (triangles[first], triangles[second]) = ([c, a, d], [d, b, c]);
            owners.remove(&(a, b));
            owners.remove(&(b, a));
            owners.extend([first, second].into_iter().flat_map(|index| sides(index, triangles[index])));
            waiting.extend([(c, a), (a, d), (d, b), (b, c)]);
            flips_left -= 1;
        }
    }
}
