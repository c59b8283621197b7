//! Terrains as a quadtree of chunks. Each chunk has the same number of quads, so a wider one is coarser.
//!
//! The camera chooses the chunks, and the shadow maps draw the same ones, since ground of another level would shade it in
//! patches. A skirt hangs from each inner edge, to close the cracks between levels.

use std::sync::Arc;

use glam::Affine3A;
use loam_scene::draw::MeshId;
use loam_scene::terrain::{Point, Terrain};
use loam_scene::{Bounds, Key, MeshData, Vertex};
use rustc_hash::FxHashMap;

use super::culling::View;
use super::meshes::GpuMesh;
use super::{Quality, Renderer};
use crate::DrawScene;
use crate::frustum::{Frustum, Overlap};

#[derive(Default)]
pub(super) struct Terrains(FxHashMap<Key, Landscape>);

struct Landscape {
    terrain: Arc<Terrain>,
    /// With their boxes in the world.
    chosen: FxHashMap<Node, Bounds>,
    built: FxHashMap<Node, Chunk>,
    /// An orthographic view has one level of detail, so no cracks; from the side, skirts would only wall it off.
    needs_skirts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    first: Point,
    stride: usize,
}

pub(super) struct Chunk {
    /// Its first part is the ground. The indices after that are the skirt's.
    pub(super) data: MeshData,
    pub(super) buffers: Option<GpuMesh>,
    pub(super) shows_skirt: bool,
}

const QUADS: usize = 32;
/// Chunks that are no longer chosen are let go when there are more than this.
const MOST_SPARE: usize = 256;

impl Terrains {
    /// Chooses the chunks for a view, and gives the boxes of those that were not chosen before.
    pub(super) fn choose(&mut self, scene: &DrawScene, view: &View, quality: Quality) -> Vec<Bounds> {
        let widest_quad_pixels = if quality == Quality::Software { 10.0 } else { 5.0 };
        self.0.retain(|key, _| scene.resources.terrains.contains_key(key));
        let mut changed = Vec::new();
        for (key, terrain) in &scene.resources.terrains {
            let Some(matrix) = scene.instances.matrix_of(MeshId::Asset(*key)) else { continue };
            let (chosen, built, needs_skirts) = Default::default();
            let land = self.0.entry(*key).or_insert_with(|| Landscape {
                terrain: terrain.clone(),
                chosen,
                built,
                needs_skirts,
            });
            land.needs_skirts = view.camera.is_perspective();
            let old = std::mem::replace(&mut land.terrain, terrain.clone());
            if !Arc::ptr_eq(&old, terrain) {
                land.built.retain(|node, _| terrain.is_alike(&old, node.first, node.last(terrain)));
            }
            let chosen = choose(terrain, matrix, view, widest_quad_pixels);
            changed.extend(chosen.iter().filter(|(node, _)| !land.chosen.contains_key(node)).map(|(_, it)| *it));
            if land.built.len() > chosen.len() + MOST_SPARE {
                land.built.retain(|node, _| chosen.contains_key(node));
            }
            land.chosen = chosen;
        }
        changed
    }

    /// The chosen chunks of a mesh that reach into a frustum. They are built when they first do.
    pub(super) fn chunks(&mut self, renderer: &Renderer, mesh: MeshId, frustum: &Frustum) -> Vec<&mut Chunk> {
        let MeshId::Asset(key) = mesh else { return Vec::new() };
        let Some(Landscape { terrain, chosen, built, needs_skirts }) = self.0.get_mut(&key) else { return Vec::new() };
        let is_seen = |node: &Node| chosen.get(node).is_some_and(|bounds| frustum.overlap(bounds) != Overlap::Outside);
        for node in chosen.keys().filter(|node| is_seen(node)) {
            let chunk = built.entry(*node).or_insert_with(|| {
                let data = node.mesh(terrain);
                Chunk { buffers: GpuMesh::new(renderer, &data), data, shows_skirt: false }
            });
            chunk.shows_skirt = *needs_skirts;
        }
        built.iter_mut().filter(|(node, _)| is_seen(node)).map(|(_, chunk)| chunk).collect()
    }
}

fn choose(terrain: &Terrain, matrix: Affine3A, view: &View, widest_quad_pixels: f32) -> FxHashMap<Node, Bounds> {
    let cells = terrain.cells();
    let cell_metres = terrain.cell_size() * matrix.matrix3.x_axis.length().max(matrix.matrix3.z_axis.length());
    let root = Node { first: [0, 0], stride: cells[0].max(cells[1]).div_ceil(QUADS).next_power_of_two() };
    let (mut chosen, mut unvisited) = (FxHashMap::default(), vec![root]);
    while let Some(node @ Node { first: [x, z], stride }) = unvisited.pop() {
        let bounds = node.bounds(terrain).transformed(&matrix);
        let pixels = stride as f32 * cell_metres * view.pixels_per_metre();
        let shrinking = if view.camera.is_perspective() {
            view.distance_to(&bounds)
        } else if view.frustum().overlap(&bounds) == Overlap::Outside {
            f32::INFINITY
        } else {
            1.0
        };
        if stride > 1 && pixels > widest_quad_pixels * shrinking {
            let half = QUADS * stride / 2;
            let corners = [[x, z], [x + half, z], [x, z + half], [x + half, z + half]].into_iter();
            let inside = corners.filter(|[x, z]| *x < cells[0] && *z < cells[1]);
            unvisited.extend(inside.map(|first| Node { first, stride: stride / 2 }));
        } else {
            chosen.insert(node, bounds);
        }
    }
    chosen
}

impl Node {
    fn last(self, terrain: &Terrain) -> Point {
        terrain.within(self.first.map(|at| at + QUADS * self.stride))
    }

    /// It reaches down to the hem of the skirt, which is lower than a neighbour's edge can be.
    fn bounds(self, terrain: &Terrain) -> Bounds {
        let mut bounds = terrain.bounds(self.first, self.last(terrain));
        bounds.min.y -= terrain.cell_size() * self.stride as f32 * 0.1;
        bounds
    }

    fn mesh(self, terrain: &Terrain) -> MeshData {
        let (last, hem) = (self.last(terrain), self.bounds(terrain).min.y);
        let mut mesh = terrain.mesh(self.first, last, self.stride);
        let across = (last[0] - self.first[0]).div_ceil(self.stride) as u32 + 1;
        let count = mesh.vertices.len() as u32;
        let column = |start| (start..count).step_by(across as usize);
        // Each runs from left to right as seen from outside.
        let edges: [(bool, Vec<u32>); 4] = [
            (self.first[0] > 0, column(0).collect()),
            (last[1] < terrain.cells()[1], (count - across..count).collect()),
            (last[0] < terrain.cells()[0], column(across - 1).rev().collect()),
            (self.first[1] > 0, (0..across).rev().collect()),
        ];
        let ground = mesh.indices.len() as u32;
        for (_, edge) in edges.iter().filter(|(is_inner, _)| *is_inner) {
            for (pair, below) in edge.windows(2).zip(mesh.vertices.len() as u32..) {
                mesh.indices.extend([pair[0], below, pair[1], pair[1], below, below + 1]);
            }
            for top in edge {
                let top @ Vertex { position: [x, _, z], .. } = mesh.vertices[*top as usize];
                mesh.vertices.push(Vertex { position: [x, hem, z], ..top });
            }
        }
        mesh.parts.push(ground..mesh.indices.len() as u32);
        mesh
    }
}
