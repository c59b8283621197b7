//! The triangles that pieces are drawn with: one square, and the meshes of large glyphs.
//!
//! A mesh gets smooth edges without multisampling. The shader moves its rim half a pixel inwards, and a fringe that
//! fades to nothing reaches from there to half a pixel outside.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use loam_scene::draw::{FlatMesh, Rect, Stencil};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Stream;
use crate::renderer::Renderer;

/// `Corner` in `graphic.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Corner {
    /// From -1 to 1 across the piece.
    at: Vec2,
    /// Pixels by which its edges move outwards.
    growth: f32,
    coverage: f32,
    /// The way out, halfway between the normals of its edges.
    outwards: Vec2,
    /// The cosine and sine of the angle from there to either normal.
    spread: Vec2,
}

pub(super) struct Shapes {
    pub(super) corners: Stream<Corner>,
    pub(super) indices: Stream<u32>,
    meshes: FxHashMap<u64, Range<u32>>,
}

pub(super) const SQUARE: Range<u32> = 0..6;
const MAX_CORNERS: usize = 1 << 20;

impl Shapes {
    /// Its range of indices, if it has a mesh and there is room.
    pub(super) fn place(&mut self, stencil: &Stencil) -> Option<Range<u32>> {
        if !self.meshes.contains_key(&stencil.id()) {
            let (mesh, start) = (stencil.mesh().filter(|_| !self.is_full())?, self.indices.items.len() as u32);
            self.add(mesh, Vec2::from(stencil.size().map(|side| side as f32)));
            self.meshes.insert(stencil.id(), start..self.indices.items.len() as u32);
        }
        self.meshes.get(&stencil.id()).cloned()
    }

    pub(super) fn is_full(&self) -> bool {
        self.corners.items.len() > MAX_CORNERS
    }

    pub(super) fn upload(&mut self, renderer: &Renderer) {
        self.corners.upload(renderer, wgpu::BufferUsages::VERTEX);
        self.indices.upload(renderer, wgpu::BufferUsages::INDEX);
    }

    fn add(&mut self, FlatMesh { points, triangles }: &FlatMesh, size: Vec2) {
        let point = |index: u32| points[index as usize];
        let area: f32 = triangles.iter().map(|&[a, b, c]| (point(b) - point(a)).perp_dot(point(c) - point(a))).sum();
        let edges = || triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let all = FxHashSet::from_iter(edges());
        let rim = Vec::from_iter(edges().filter(|&(from, to)| !all.contains(&(to, from))));
        let mut normals = vec![[Vec2::ZERO; 2]; points.len()];
        for &(from, to) in &rim {
            let normal = (point(from) - point(to)).normalize_or_zero().perp() * area.signum();
            (normals[to as usize][0], normals[from as usize][1]) = (normal, normal);
        }
        let first = self.corners.items.len() as u32;
        self.corners.items.extend(points.iter().zip(normals).flat_map(|(point, [before, after])| {
            let outwards = (before + after).normalize_or_zero();
            let spread = Vec2::new(outwards.dot(before), outwards.perp_dot(before));
            let inner = Corner { at: *point / size * 2.0 - 1.0, growth: -0.5, coverage: 1.0, outwards, spread };
            [inner, Corner { growth: 0.5, coverage: 0.0, ..inner }]
        }));
        let (inner, outer) = (|index: u32| first + 2 * index, |index: u32| first + 2 * index + 1);
        self.indices.items.extend(triangles.as_flattened().iter().copied().map(inner));
        let fringe = rim.iter().flat_map(|&(a, b)| [inner(a), outer(a), outer(b), inner(a), outer(b), inner(b)]);
        self.indices.items.extend(fringe);
    }
}

impl Default for Shapes {
    fn default() -> Self {
        let (mut corners, mut indices) = (Stream::default(), Stream::default());
        corners.items.extend(Rect { min: Vec2::NEG_ONE, max: Vec2::ONE }.corners().map(|at| Corner {
            at,
            growth: 1.0,
            coverage: 1.0,
            outwards: at * FRAC_1_SQRT_2,
            spread: Vec2::splat(FRAC_1_SQRT_2),
        }));
        indices.items.extend([0, 1, 2, 0, 2, 3]);
        Self { corners, indices, meshes: FxHashMap::default() }
    }
}
