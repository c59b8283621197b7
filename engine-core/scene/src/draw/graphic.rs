//! Flat things, on the screen or on a plane in the world: the rectangles and glyphs of a game's interface.
//!
//! X runs to the right and Y down. Unlike the rest of the draw data, colours here are sRGB, since the screen shows them
//! exactly as they are given.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine2, Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3A};

use crate::{Color, ContentHash, Key};

#[derive(Clone, Debug, PartialEq)]
pub struct Graphic {
    /// What a click on it selects; `None` lets clicks through.
    pub entity: Option<Key>,
    pub surface: Surface,
    /// From its own units to the surface's.
    pub matrix: Affine2,
    /// What is clicked and outlined, in its own units. Marks may reach beyond it.
    pub area: Rect,
    /// Nothing shows outside this, in the surface's units.
    pub clip: Option<Rect>,
    /// On one surface, a greater order covers a lesser one.
    pub order: u64,
    /// Multiplies every colour, so that a fade needs no new marks.
    pub tint: Color,
    /// Each covers those before it.
    pub marks: Arc<[Mark]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    /// Pixels from the top left corner of a screen of this size. A picture of another size shows it stretched.
    Screen(Vec2),
    World(Plane),
}

/// A surface in the world, seen from both sides. Its point (x, y) lies at (x, -y, 0) before `matrix`, so it reads
/// the right way round from +Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub matrix: Affine3A,
    pub turning: Turning,
    /// Shows through whatever stands in front of it.
    pub on_top: bool,
}

/// How a plane turns about its origin to face the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Turning {
    #[default]
    Fixed,
    Freely,
    AboutY,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Quad(Quad),
    Glyphs(Color, Vec<Glyph>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quad {
    pub rect: Rect,
    /// Multiplies the picture, if there is one.
    pub color: Color,
    pub picture: Option<Picture>,
    pub corner_radius: f32,
    /// The border lies inside the rectangle.
    pub border_width: f32,
    pub border_color: Color,
}

/// A texture on a quad. The quad is not drawn until the texture is at hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub texture: ContentHash,
    /// The part of it that shows, from 0 to 1.
    pub uv: Rect,
    pub pixelated: bool,
    /// Keeps the texture's proportions, in the middle of the quad.
    pub keep_aspect: bool,
    /// Texels at the left, top, right and bottom that do not stretch: nine-slice scaling.
    pub slices: [f32; 4],
    /// The size of one of those texels, in the graphic's units.
    pub slice_scale: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Glyph {
    /// Where the stencil's top left corner lies.
    pub corner: Vec2,
    /// The size of one of the stencil's texels.
    pub scale: f32,
    pub stencil: Arc<Stencil>,
}

/// A shape to fill with a colour. A renderer gathers those in view into its atlas, so the sender has none to keep in step.
#[derive(Debug)]
pub struct Stencil {
    id: u64,
    size: [u32; 2],
    coverage: Vec<u8>,
    mesh: Option<FlatMesh>,
}

/// A stencil as triangles, in its texels, for when they would look larger than pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlatMesh {
    pub points: Vec<Vec2>,
    /// They do not overlap, and are all wound the same way.
    pub triangles: Vec<[u32; 3]>,
}

impl Graphic {
    /// Unclipped, untinted and with no entity, at the surface's origin.
    pub fn new(surface: Surface, area: Rect, marks: impl Into<Arc<[Mark]>>) -> Self {
        let (matrix, tint) = (Affine2::IDENTITY, Color::WHITE);
        Self { entity: None, surface, matrix, area, clip: None, order: 0, tint, marks: marks.into() }
    }
}

impl Plane {
    /// From (x, y, 0) on the plane to the world, for a camera with this rotation.
    pub fn seen_by(&self, camera: Quat) -> Affine3A {
        let axes = self.matrix.matrix3;
        let scale = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let turned = |rotation| Mat3A::from_quat(rotation) * Mat3A::from_diagonal(scale);
        let axes = match self.turning {
            Turning::Fixed => axes,
            Turning::Freely => turned(camera),
            Turning::AboutY => {
                let right = camera * Vec3A::X;
                turned(Quat::from_rotation_y((-right.z).atan2(right.x)))
            }
        };
        Affine3A { matrix3: Mat3A::from_cols(axes.x_axis, -axes.y_axis, axes.z_axis), ..self.matrix }
    }

    /// Where a ray meets it: the place on the plane, in its units, and how many lengths of `direction` away that is.
    pub fn met_by(&self, camera: Quat, origin: Vec3, direction: Vec3) -> Option<(Vec2, f32)> {
        let matrix = self.seen_by(camera);
        let [across, down, corner] = [matrix.x_axis, matrix.y_axis, matrix.translation].map(Vec3::from);
        let front = across.cross(down);
        let distance = (corner - origin).dot(front) / direction.dot(front);
        let offset = origin + direction * distance - corner;
        let at = Vec2::new(offset.cross(down).dot(front), across.cross(offset).dot(front)) / front.length_squared();
        (distance >= 0.0 && at.is_finite()).then_some((at, distance))
    }
}

impl Rect {
    pub const UNIT: Self = Self { min: Vec2::ZERO, max: Vec2::ONE };

    pub fn from_size(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        Self { min, max: self.max.min(other.max).max(min) }
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }
}

impl Quad {
    pub fn plain(rect: Rect, color: Color) -> Self {
        Self { rect, color, picture: None, corner_radius: 0.0, border_width: 0.0, border_color: Color::BLACK }
    }
}

impl Picture {
    /// The whole texture, stretched.
    pub fn new(texture: ContentHash) -> Self {
        Self { texture, uv: Rect::UNIT, pixelated: false, keep_aspect: false, slices: [0.0; 4], slice_scale: 1.0 }
    }
}

impl Stencil {
    /// `coverage` is in rows from the top, and is cut or padded to fit `size`. Triangles with a missing corner are dropped.
    pub fn new(size: [u32; 2], mut coverage: Vec<u8>, mut mesh: Option<FlatMesh>) -> Self {
        static STENCILS: AtomicU64 = AtomicU64::new(0);
        coverage.resize(size[0] as usize * size[1] as usize, 0);
        if let Some(FlatMesh { points, triangles }) = &mut mesh {
            triangles.retain(|corners| corners.iter().all(|&corner| (corner as usize) < points.len()));
        }
        Self { id: STENCILS.fetch_add(1, Ordering::Relaxed), size, coverage, mesh }
    }

    /// No other stencil of this process has it.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn coverage(&self) -> &[u8] {
        &self.coverage
    }

    pub fn mesh(&self) -> Option<&FlatMesh> {
        self.mesh.as_ref()
    }
}

impl PartialEq for Stencil {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
