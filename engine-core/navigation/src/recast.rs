//! Baking one tile with rerecast: triangles to voxels, voxels to regions, and regions to polygons.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh,
    RegionVertexId,
};

use crate::settings::{Settings, TILE_CELLS, TileId, tiles_between};
use crate::solid::Placed;
use crate::tile::{Corner, MOST_POLYGONS, Polygon, point_at};

const MOST_TRIANGLES: usize = 2_000_000;
/// Heights are counted in 16 bits.
const MOST_LEVELS: f32 = 60_000.0;
/// Cells by which an outline may stray from the voxels. One that then crosses itself is tried again with the next.
const OUTLINE_ERRORS: [f32; 3] = [1.1, 0.75, 0.1];

pub(crate) fn bake(settings: &Settings, tile: TileId, solids: &[&Placed]) -> Result<Vec<Polygon>, String> {
    let corner = IVec2::from(tile).as_vec2() * settings.tile_size();
    let origin = Vec3::new(corner.x, 0.0, corner.y);
    let Some(mut field) = guarded(|| voxels(settings, settings.window(tile), origin, solids))? else {
        return Ok(Vec::new());
    };
    solids.iter().filter(|solid| solid.is_convex()).for_each(|solid| fill(&mut field, settings, origin, solid));
    field.erode_walkable_area(settings.radius_cells());
    crate::regions::part(&mut field, settings.border_cells())?;
    let [first, others @ ..] = OUTLINE_ERRORS.map(|error| {
        let field = &field;
        move || guarded(|| outlines(field, error))
    });
    others.into_iter().fold(first(), |outcome, attempt| outcome.or_else(|_| attempt()))
}

/// Rerecast panics where its C++ original would log. One odd tile must not end a game or the editor.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err("its shape defeated the baker. Try another cellSize".into()))
}

fn outlines(field: &CompactHeightfield, error: f32) -> Result<Vec<Polygon>, String> {
    let mut contours = field.build_contours(error, 0, BuildContoursFlags::default());
    // Seams are sewn by overlap, so corners on them need not be removed, which would join polygons across regions.
    for (_, flags) in contours.contours.iter_mut().flat_map(|contour| &mut contour.vertices) {
        *flags &= !RegionVertexId::BORDER_VERTEX.bits();
    }
    let mesh = contours.into_polygon_mesh(6).map_err(words)?;
    if mesh.polygon_count() > MOST_POLYGONS {
        return Err(format!("it needs more than {MOST_POLYGONS} polygons"));
    }
    let detail = DetailNavmesh::new(&mesh, field, field.cell_size * 5.0, field.cell_size / 3.0).map_err(words)?;
    Ok(polygons(&mesh, &detail))
}

fn words(error: impl ToString) -> String {
    error.to_string()
}

/// With X and Z counted from `origin`, so that far tiles are as exact as near ones. `None` if nothing is walkable.
fn voxels(
    settings: &Settings,
    window: [Vec2; 2],
    origin: Vec3,
    solids: &[&Placed],
) -> Result<Option<CompactHeightfield>, String> {
    let (least_upright, level) = (settings.slope.cos() - 1e-4, settings.cell_height());
    let (mut triangles, mut low, mut high) = (Vec::new(), f32::MAX, f32::MIN);
    for solid in solids {
        solid.triangles_within(window, settings.cell, |[a, b, c]| {
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
            if min.xz().cmple(window[1]).all() && max.xz().cmpge(window[0]).all() {
                let is_walkable = if solid.is_convex() { normal.y } else { normal.y.abs() } >= least_upright;
                if is_walkable {
                    (low, high) = (low.min(min.y), high.max(max.y));
                }
                triangles.push(([a, b, c].map(|corner| off_the_lines(corner - origin, settings.cell)), is_walkable));
            }
        });
        if triangles.len() > MOST_TRIANGLES {
            return Err(format!("it has more than {MOST_TRIANGLES} triangles. Give it simpler colliders"));
        }
    }
    if low > high {
        return Ok(None);
    }
    // Heights are rounded up. Raising the grid by a hair keeps a floor at a round height where it is.
    let (bottom, top) = (((low / level).floor() - 1.98) * level, high + settings.height + settings.climb());
    if top - bottom > MOST_LEVELS * level {
        return Err(format!("its floors lie more than {:.0} m apart in height", MOST_LEVELS * level));
    }
    let (near, far) = (-settings.border(), f32::from(TILE_CELLS + settings.border_cells()) * settings.cell);
    let aabb = Aabb3d { min: Vec3::new(near, bottom, near), max: Vec3::new(far, top, far) };
    let mut field = HeightfieldBuilder { aabb, cell_size: settings.cell, cell_height: level }.build().map_err(words)?;
    let (climb, headroom) = (settings.climb_cells(), (settings.height / level - 1e-3).ceil() as u16);
    for (corners, is_walkable) in triangles {
        let area = if is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        field.rasterize_triangle(corners, area, climb).map_err(words)?;
    }
    // The usual filter of ledges is left out: it takes slopes for ledges, and erosion keeps agents from drops anyway.
    field.filter_low_hanging_walkable_obstacles(climb);
    field.filter_walkable_low_height_spans(headroom);
    field.into_compact(headroom, climb).map(Some).map_err(words)
}

/// Rerecast's clipping overruns its buffers for a corner that lies on a line between cells, as round numbers do.
fn off_the_lines(corner: Vec3, cell: f32) -> Vec3A {
    let grain = cell / 128.0;
    (((corner / grain).round() + 0.5) * grain).with_y(corner.y).into()
}

/// Triangles are hollow, so the floor inside a large block would pass for walkable.
fn fill(field: &mut CompactHeightfield, settings: &Settings, origin: Vec3, solid: &Placed) {
    if solid.bounds.size().y < settings.height {
        return;
    }
    let (planes, corner, size) = (solid.planes(), field.aabb.min + origin, IVec2::splat(field.width.into()));
    let [first, last] = [solid.bounds.min, solid.bounds.max]
        .map(|it| ((it - corner).xz() / settings.cell).as_ivec2().clamp(IVec2::ZERO, size - 1));
    for [x, z] in tiles_between([first, last]) {
        for span in field.cells[(x + z * size.x) as usize].index_range() {
            let waist = f32::from(field.spans[span].y) * field.cell_height + settings.height / 2.0;
            let point = corner + Vec3::new((x as f32 + 0.5) * settings.cell, waist, (z as f32 + 0.5) * settings.cell);
            if point.y < solid.bounds.max.y && planes.iter().all(|plane| plane.dot(point.extend(1.0)) < 0.0) {
                field.areas[span] = AreaType::NOT_WALKABLE;
            }
        }
    }
}

fn polygons(mesh: &PolygonNavmesh, detail: &DetailNavmesh) -> Vec<Polygon> {
    // The detail is lifted by a cell, on top of the hair.
    let drop = Vec3::Y * mesh.cell_height * 1.02;
    let polygon = |(indices, part): (Vec<u16>, &rerecast::SubMesh)| {
        let corner = |index: u16| {
            let vertex = mesh.vertices[usize::from(index)];
            Corner { place: [vertex.x, vertex.z].map(|at| at.min(TILE_CELLS) as u8), storey: vertex.y }
        };
        let corners = Vec::from_iter(indices.into_iter().rev().map(corner));
        let points = &detail.vertices[part.base_vertex_index as usize..][..part.vertex_count as usize];
        let mut triangles =
            detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize].to_vec();
        if triangles.is_empty() {
            triangles.extend((2..corners.len() as u8).map(|last| [0, last - 1, last]));
        }
        Polygon { corners, points: points.iter().map(|point| point_at(point - drop)).collect(), triangles }
    };
    mesh.polygons().map(Vec::from_iter).zip(&detail.meshes).map(polygon).filter(|it| it.corners.len() >= 3).collect()
}
