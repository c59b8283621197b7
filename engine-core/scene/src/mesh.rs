use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec3, Vec3A};

/// Triangles, wound counter-clockwise as seen from the front.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The ranges of `indices` that each take one material.
    pub parts: Vec<Range<u32>>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// From the top left of the texture.
    pub uv: [f32; 2],
    /// sRGB, and opacity.
    pub color: [u8; 4],
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl MeshData {
    pub fn bounds(&self) -> Option<Bounds> {
        self.vertices.iter().map(|vertex| Bounds::point(vertex.position.into())).reduce(Bounds::union)
    }

    /// Whether every index names a vertex and every part holds whole triangles.
    pub fn is_consistent(&self) -> bool {
        let fits = |part: &Range<u32>| {
            part.start <= part.end && part.end as usize <= self.indices.len() && part.len().is_multiple_of(3)
        };
        self.parts.iter().all(fits) && self.indices.iter().all(|&index| (index as usize) < self.vertices.len())
    }
}

impl Bounds {
    pub fn point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The smallest box that holds this one after `matrix`.
    #[must_use]
    pub fn transformed(&self, matrix: &Affine3A) -> Self {
        let center = matrix.transform_point3(self.center());
        let half = Vec3::from(Mat3A::abs(&matrix.matrix3) * Vec3A::from(self.size() * 0.5));
        Self { min: center - half, max: center + half }
    }
}
