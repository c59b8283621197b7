//! Polygons as triangles.
//!
//! A renderer moves the rim by half a pixel to smooth it. A sliver, or a point just inside the rim, would then fold a
//! triangle over its neighbour, which shows as a speck in see-through text. So the mesh is left with neither.

use glam::Vec2;
use loam_scene::draw::FlatMesh;
use lyon_tessellation::math::point;
use lyon_tessellation::path::Path;
use lyon_tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers};
use rustc_hash::{FxHashMap, FxHashSet};

/// Tessellation can take time in the square of the points.
const MAX_POINTS: usize = 6000;

pub(crate) fn mesh_of(polygons: &[Vec<Vec2>]) -> Option<FlatMesh> {
    let mut mesh = tessellate(polygons)?;
    // Contours that overlap leave their points within the glyph.
    if let Some(rim) = rim_of(&mesh).filter(|rim| rim.iter().map(Vec::len).sum::<usize>() < mesh.points.len()) {
        mesh = tessellate(&rim)?;
    }
    flip_edges(&mut mesh);
    Some(mesh)
}

fn tessellate(polygons: &[Vec<Vec2>]) -> Option<FlatMesh> {
    // The tessellator takes points that are very close for one.
    const ENLARGED: f32 = 32.0;
    if polygons.iter().map(Vec::len).sum::<usize>() > MAX_POINTS {
        return None;
    }
    let mut path = Path::builder();
    for polygon in polygons {
        let mut points = polygon.iter().map(|at| point(at.x * ENLARGED, at.y * ENLARGED));
        path.begin(points.next()?);
        points.for_each(|to| _ = path.line_to(to));
        path.close();
    }
    let mut buffers = VertexBuffers::<Vec2, u32>::new();
    let position = |vertex: FillVertex<'_>| Vec2::from(vertex.position().to_array()) / ENLARGED;
    let options = FillOptions::non_zero().with_tolerance(0.01);
    let mut output = BuffersBuilder::new(&mut buffers, position);
    FillTessellator::new().tessellate_path(&path.build(), &options, &mut output).ok()?;
    Some(FlatMesh { triangles: buffers.indices.as_chunks().0.to_vec(), points: buffers.vertices })
}

fn edges([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

/// The edges that only one triangle has, as polygons. `None` if they do not close.
fn rim_of(FlatMesh { points, triangles }: &FlatMesh) -> Option<Vec<Vec<Vec2>>> {
    let all = FxHashSet::from_iter(triangles.iter().copied().flat_map(edges));
    let mut onwards = vec![Vec::new(); points.len()];
    for (from, to) in triangles.iter().copied().flat_map(edges).filter(|&(from, to)| !all.contains(&(to, from))) {
        onwards[from as usize].push(to as usize);
    }
    let mut polygons = Vec::new();
    for start in 0..points.len() {
        while let Some(mut at) = onwards[start].pop() {
            let mut polygon = vec![points[start]];
            while at != start {
                polygon.push(points[at]);
                at = onwards[at].pop()?;
            }
            polygons.push(polygon);
        }
    }
    Some(polygons)
}

/// Flips inner edges until the triangulation is Delaunay's. The rim stays as it is. Long slivers would
/// also cost a software adapter many more pixels than they cover.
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
