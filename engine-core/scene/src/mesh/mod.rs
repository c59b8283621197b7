mod bounds;
mod deform;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

pub use bounds::Bounds;
pub use deform::{Influence, MorphTarget, Pose, Skin};

/// Triangles, wound counter-clockwise as seen from the front, and perhaps lines and points.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// As they are before any skin or morph target moves them.
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// The ranges of `indices` that each take one material.
    pub parts: Vec<Range<u32>>,
    /// Each takes one material, after those of the parts.
    pub strokes: Vec<Stroke>,
    /// None, or one for each vertex, as glTF has them: the way that u grows, and the sign of the bitangent.
    pub tangents: Vec<[f32; 4]>,
    /// None, or one for each vertex.
    pub second_uvs: Vec<[f32; 2]>,
    pub skin: Option<Skin>,
    pub morphs: Vec<MorphTarget>,
    /// The finest first. They are only drawn.
    pub levels: Vec<Level>,
}

/// A level of detail: fewer triangles among the same vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    /// About how far it strays from the full mesh, as a share of the longest side of the mesh's box.
    pub error: f32,
    pub indices: Vec<u32>,
    /// One for each of the mesh's.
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

/// Lines or points. They are drawn, but are not solid.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub kind: StrokeKind,
    pub indices: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StrokeKind {
    Points,
    /// Two indices a line.
    Lines,
}

impl MeshData {
    pub const MAX_LEVELS: usize = 8;

    /// At rest.
    pub fn bounds(&self) -> Option<Bounds> {
        self.at_rest().vertices.iter().map(|vertex| Bounds::point(vertex.position.into())).reduce(Bounds::union)
    }

    /// Whether every index names a vertex or a joint, and every list has the length that the others call for.
    pub fn is_consistent(&self) -> bool {
        let count = self.vertices.len();
        let in_range = |indices: &[u32]| indices.iter().all(|&index| (index as usize) < count);
        let triangles_fit = |indices: &[u32], parts: &[Range<u32>]| {
            let part_fits = |part: &Range<u32>| {
                part.start <= part.end && part.end as usize <= indices.len() && part.len().is_multiple_of(3)
            };
            parts.iter().all(part_fits) && in_range(indices)
        };
        let level_fits = |Level { error, indices, parts }: &Level| {
            *error > 0.0 && parts.len() == self.parts.len() && triangles_fit(indices, parts)
        };
        let stroke_fits = |Stroke { kind, indices }: &Stroke| {
            in_range(indices) && (*kind == StrokeKind::Points || indices.len().is_multiple_of(2))
        };
        let morph_fits = |morph: &MorphTarget| {
            in_range(&morph.vertices)
                && morph.positions.len() == morph.vertices.len()
                && [0, morph.vertices.len()].contains(&morph.normals.len())
        };
        triangles_fit(&self.indices, &self.parts)
            && self.levels.len() <= Self::MAX_LEVELS
            && self.levels.iter().all(level_fits)
            && self.levels.is_sorted_by(|finer, coarser| finer.error <= coarser.error)
            && self.strokes.iter().all(stroke_fits)
            && [self.tangents.len(), self.second_uvs.len()].iter().all(|length| [0, count].contains(length))
            && self.skin.as_ref().is_none_or(|skin| skin.fits(count))
            && self.morphs.iter().all(morph_fits)
    }
}
