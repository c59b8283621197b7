//! What an OBJ file lists.

use glam::{Vec2, Vec3, Vec4};

#[derive(Default)]
pub(super) struct Contents {
    pub(super) positions: Vec<Vec3>,
    /// Those of the first so many positions.
    pub(super) colors: Vec<Vec4>,
    pub(super) uvs: Vec<Vec2>,
    pub(super) normals: Vec<Vec3>,
    /// In the order of their first use, like the materials.
    pub(super) pieces: Vec<Piece>,
    pub(super) materials: Vec<String>,
    pub(super) libraries: Vec<String>,
}

/// What has the same object and group.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) object: Option<String>,
    pub(super) group: Option<String>,
    pub(super) shapes: Vec<Shape>,
    /// Those of each shape in turn.
    pub(super) corners: Vec<Indices>,
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) kind: Kind,
    pub(super) line: usize,
    pub(super) corner_count: usize,
    pub(super) material: Option<usize>,
    /// 0 is flat.
    pub(super) smoothing_group: i32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Face,
    Line,
    Points,
}

/// From 0. They are checked later, since a face may come before its vertices.
#[derive(Clone, Copy)]
pub(super) struct Indices {
    pub(super) position: u32,
    pub(super) uv: Option<u32>,
    pub(super) normal: Option<u32>,
}
