//! Making the levels of detail of a dense mesh.
//!
//! A level only chooses among the mesh's own vertices, so its skin and morph targets serve every level. Each is made to a
//! bound on its error, not to a count of triangles, so that a small part is not destroyed for the sake of a large one.

use std::ops::Range;

use glam::Vec3;
use loam_scene::{Bounds, Level, MeshData, Vertex};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

/// A mesh with fewer triangles gets no levels.
const DENSE_TRIANGLES: usize = 2000;

/// How far each round of simplifying may move the surface, as a share of the mesh's size.
const ROUND_ERRORS: [f32; 6] = [1.0 / 4096.0, 3.0 / 4096.0, 9.0 / 4096.0, 27.0 / 4096.0, 81.0 / 4096.0, 243.0 / 4096.0];

/// A level costs memory and a draw call, so it must be at most this share of the one before.
const WORTHWHILE: f32 = 0.6;

/// The finest first. There are none for a mesh that is not dense, or cannot be simplified.
pub fn levels_of_detail(mesh: &MeshData) -> Vec<Level> {
    let mut kept_length = mesh.parts.iter().map(Range::len).sum::<usize>();
    let is_dense = kept_length / 3 >= DENSE_TRIANGLES && mesh.is_consistent();
    let Some(simplifier) = is_dense.then(|| Simplifier::new(mesh)).flatten() else { return Vec::new() };
    let mut level = Level { error: 0.0, indices: mesh.indices.clone(), parts: mesh.parts.clone() };
    let mut levels = Vec::new();
    for error in ROUND_ERRORS {
        level = simplifier.coarsen(&level, error);
        if level.indices.is_empty() {
            break;
        } else if level.indices.len() as f32 <= kept_length as f32 * WORTHWHILE {
            kept_length = level.indices.len();
            levels.push(level.clone());
        }
    }
    levels
}

struct Simplifier<'a> {
    positions: VertexDataAdapter<'a>,
    /// The longest side of the mesh's box.
    size: f32,
    /// For each vertex, as many as there are `weights`.
    attributes: Vec<f32>,
    weights: Vec<f32>,
    locks: Vec<SimplifyVertex>,
    options: SimplifyOptions,
}

impl<'a> Simplifier<'a> {
    fn new(mesh: &'a MeshData) -> Option<Self> {
        let points = || mesh.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let size = points().map(Bounds::point).reduce(Bounds::union)?.size().max_element();
        if !(size * size).is_normal() || !points().all(Vec3::is_finite) {
            return None;
        }
        let positions = VertexDataAdapter::new(bytemuck::cast_slice(&mesh.vertices), size_of::<Vertex>(), 0).ok()?;
        let (attributes, weights) = attributes(mesh, size);
        let locks = locks(mesh, &meshopt::generate_position_remap(&positions));
        // Without `Permissive`, a flat-shaded mesh is all seams. Even triangles are what bends well.
        let mut options = SimplifyOptions::Sparse | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
        options.set(SimplifyOptions::Regularize, mesh.is_deformable());
        Some(Self { positions, size, attributes, weights, locks, options })
    }

    fn coarsen(&self, finer: &Level, error: f32) -> Level {
        let mut level = Level { error: finer.error + error, ..Level::default() };
        for part in finer.parts.iter().map(|part| &finer.indices[part.start as usize..part.end as usize]) {
            let start = level.indices.len() as u32;
            if !part.is_empty() {
                level.indices.extend(meshopt::simplify_with_attributes_and_locks(
                    part,
                    &self.positions,
                    &self.attributes,
                    &self.weights,
                    size_of_val(self.weights.as_slice()),
                    &self.locks,
                    0,
                    error * self.size,
                    self.options,
                    None,
                ));
            }
            level.parts.push(start..level.indices.len() as u32);
        }
        level
    }
}

/// What else than its position tells a vertex from its neighbours, with how much each number counts.
fn attributes(mesh: &MeshData, size: f32) -> (Vec<f32>, Vec<f32>) {
    let of_each = |read: fn(&Vertex) -> Vec3| Vec::from_iter(mesh.vertices.iter().map(read));
    let uvs = of_each(|vertex| Vec3::new(vertex.uv[0], vertex.uv[1], 0.0));
    let tiling = uvs.iter().map(|uv| uv.abs().max_element()).fold(1.0, f32::max);
    let color = |vertex: &Vertex| Vec3::from([0, 1, 2].map(|part| f32::from(vertex.color[part]))) / 255.0;
    let mut sets = vec![
        (0.5, of_each(|vertex| vertex.normal.into())),
        (5.0 / tiling, uvs),
        (1.0, of_each(color)),
        (4.0, joint_marks(mesh)),
        (30.0, morph_marks(mesh, size)),
    ];
    sets.retain(|(_, values)| values.iter().any(|value| *value != values[0]));
    let mut attributes = Vec::with_capacity(mesh.vertices.len() * sets.len() * 3);
    for vertex in 0..mesh.vertices.len() {
        for (_, values) in &sets {
            attributes.extend(Some(values[vertex]).filter(|value| value.is_finite()).unwrap_or_default().to_array());
        }
    }
    (attributes, sets.iter().flat_map(|(weight, _)| [*weight; 3]).collect())
}

/// They change wherever the joints do, so a limb that is straight at rest keeps the rings that it bends by.
fn joint_marks(mesh: &MeshData) -> Vec<Vec3> {
    let vertices = mesh.skin.iter().flat_map(|skin| skin.influences.chunks(skin.influences_per_vertex));
    // Squared, since even a steady change of weights makes a curve.
    vertices.map(|pulls| pulls.iter().map(|pull| scattered(pull.joint) * pull.weight * pull.weight).sum()).collect()
}

/// They change wherever any target moves one vertex more than the next.
fn morph_marks(mesh: &MeshData, size: f32) -> Vec<Vec3> {
    let mut marks = vec![Vec3::ZERO; if mesh.morphs.is_empty() { 0 } else { mesh.vertices.len() }];
    for (number, morph) in (0..).zip(&mesh.morphs) {
        for (&vertex, &offset) in morph.vertices.iter().zip(&morph.positions) {
            marks[vertex as usize] += scattered(number) * Vec3::from(offset).length() / size;
        }
    }
    marks
}

/// A direction that is far from those of the numbers near it.
fn scattered(number: u32) -> Vec3 {
    let (turn, height) = (number as f32 * 2.4, (number as f32 * 0.618).fract() - 0.5);
    Vec3::new(turn.cos(), turn.sin(), height).normalize()
}

/// Where two parts meet, nothing moves, or they would crack apart. A seam of texture coordinates stays a seam.
fn locks(mesh: &MeshData, first_at_place: &[u32]) -> Vec<SimplifyVertex> {
    let mut by_place = vec![SimplifyVertex::None; mesh.vertices.len()];
    let mut owners = vec![None; mesh.vertices.len()];
    for (number, part) in mesh.parts.iter().enumerate() {
        for &index in &mesh.indices[part.start as usize..part.end as usize] {
            let place = first_at_place[index as usize] as usize;
            if *owners[place].get_or_insert(number) != number {
                by_place[place] |= SimplifyVertex::Lock;
            }
        }
    }
    let coordinates = |vertex: usize| (mesh.vertices[vertex].uv, mesh.second_uvs.get(vertex));
    for (vertex, &place) in first_at_place.iter().enumerate() {
        if coordinates(vertex) != coordinates(place as usize) {
            by_place[place as usize] |= SimplifyVertex::Protect;
        }
    }
    first_at_place.iter().map(|&place| by_place[place as usize]).collect()
}
