//! One rectangle or glyph, as the shader takes it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Affine3A, Mat2, Mat4, Vec2, Vec3, Vec4};
use loam_scene::Color;
use loam_scene::draw::{Graphic, Picture, Quad, Rect};

use super::atlas::GAP;

/// `Piece` in `graphic.wgsl`, which explains the fields. Its own units are the graphic's, from its centre.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Piece {
    origin: Vec4,
    across: Vec4,
    down: Vec4,
    form: Vec4,
    mapping: Vec4,
    middle: Vec4,
    limits: Vec4,
    color: Vec4,
    border_color: Vec4,
    clip: [Vec4; 3],
}

/// As `graphic.wgsl` numbers them.
#[derive(Clone, Copy)]
enum Kind {
    Plain,
    Picture,
    Pixelated,
    Stencil,
    Mesh,
}

/// Where a graphic lies in a frame.
pub(super) struct Placing {
    /// From its own units to pixels of the picture, or to an offset from the eye.
    matrix: Affine3A,
    /// For one in the world: from an offset to pixels, before the division by w.
    projection: Option<Mat4>,
    /// From its own units to those of its clip.
    to_surface: Affine2,
    clip: Option<Rect>,
    tint: Vec4,
}

impl Placing {
    /// On a screen of `size` that fills `frame`.
    pub(super) fn on_screen(graphic: &Graphic, size: Vec2, frame: Rect) -> Self {
        let scale = (frame.size() / size).extend(1.0);
        let stretch = Affine3A::from_translation(frame.min.extend(0.0)) * Affine3A::from_scale(scale);
        Self::new(graphic, stretch, None)
    }

    pub(super) fn new(graphic: &Graphic, surface: Affine3A, projection: Option<Mat4>) -> Self {
        let Affine2 { matrix2, translation } = graphic.matrix;
        let [x, y, origin] = [matrix2.x_axis, matrix2.y_axis, translation].map(|column| column.extend(0.0).into());
        let matrix = surface * Affine3A::from_cols(x, y, Vec3::Z.into(), origin);
        Self { matrix, projection, to_surface: graphic.matrix, clip: graphic.clip, tint: graphic.tint.0.into() }
    }

    pub(super) fn untinted(&self) -> Self {
        Self { tint: Vec4::ONE, ..*self }
    }

    /// The fewest and the most pixels that a unit spans at a place, whichever way it points. `None` behind the eye.
    pub(super) fn magnification(&self, at: Vec2) -> Option<[f32; 2]> {
        let matrix = self.projection.unwrap_or(Mat4::IDENTITY) * Mat4::from(self.matrix);
        let point = matrix * at.extend(0.0).extend(1.0);
        let step = |axis: Vec4| ((axis * point.w - point * axis.w) / (point.w * point.w)).truncate().truncate();
        let steps = Mat2::from_cols(step(matrix.x_axis), step(matrix.y_axis));
        let (area, squares) = (steps.determinant().abs(), Vec4::from(steps.to_cols_array()).length_squared());
        let (sum, difference) = ((squares + 2.0 * area).sqrt(), (squares - 2.0 * area).max(0.0).sqrt());
        (point.w > 0.0).then_some([(sum - difference) / 2.0, (sum + difference) / 2.0])
    }

    /// Pixels to a unit, if it lies on the screen and is not turned.
    pub(super) fn upright_scale(&self) -> Option<Vec2> {
        let (x, y) = (self.matrix.x_axis, self.matrix.y_axis);
        (self.projection.is_none() && x.y == 0.0 && y.x == 0.0).then_some(Vec2::new(x.x, y.y))
    }

    /// The nearest place that lies between pixels, if it is upright.
    pub(super) fn snap(&self, at: Vec2) -> Vec2 {
        let origin = Vec2::new(self.matrix.translation.x, self.matrix.translation.y);
        // The bias keeps the glyphs of a text together when it lies just halfway.
        self.upright_scale().map_or(at, |scale| ((at * scale + origin + 0.51).floor() - origin) / scale)
    }

    /// `texels` is the size of its picture's texture.
    pub(super) fn quad(&self, quad: &Quad, texels: Vec2) -> Piece {
        let picture = quad.picture.as_ref();
        let rect = picture.filter(|it| it.keep_aspect).map_or(quad.rect, |it| fitted(quad.rect, it.uv.size() * texels));
        let snapped = Rect { min: self.snap(rect.min), max: self.snap(rect.max) };
        let rect = if snapped.is_empty() { rect } else { snapped };
        let kind = picture.map_or(Kind::Plain, |it| if it.pixelated { Kind::Pixelated } else { Kind::Picture });
        let mut piece = self.piece(kind, rect, quad.color);
        let border = match self.upright_scale().map(|scale| scale.abs().min_element()) {
            Some(scale) if quad.border_width > 0.0 => (quad.border_width * scale).round().max(1.0) / scale,
            _ => quad.border_width,
        };
        [piece.form.z, piece.form.w] =
            [quad.corner_radius, border].map(|it| it.max(0.0).min(rect.size().min_element() / 2.0));
        piece.border_color = self.premultiplied(quad.border_color);
        if let Some(picture) = picture {
            piece.map(picture, texels, rect.size());
        }
        piece
    }

    /// `cell` is in texels of the atlas.
    pub(super) fn stencil(&self, rect: Rect, color: Color, cell: Rect) -> Piece {
        let margin = GAP as f32 / 2.0;
        Piece {
            mapping: pair(cell.center(), cell.size() / rect.size()),
            limits: pair(cell.min - margin, cell.max + margin),
            ..self.piece(Kind::Stencil, rect, color)
        }
    }

    pub(super) fn mesh(&self, rect: Rect, color: Color) -> Piece {
        self.piece(Kind::Mesh, rect, color)
    }

    fn piece(&self, kind: Kind, rect: Rect, color: Color) -> Piece {
        let (center, axes) = (self.to_surface.transform_point2(rect.center()), self.to_surface.matrix2);
        let clip = self.clip.map_or([Vec4::ONE, Vec4::ZERO, Vec4::ZERO], |clip| {
            [
                pair(center - clip.min, clip.max - center),
                pair(axes.x_axis, -axes.x_axis),
                pair(axes.y_axis, -axes.y_axis),
            ]
        });
        Piece {
            origin: self.matrix.transform_point3(rect.center().extend(0.0)).extend(f32::from(kind as u8)),
            across: self.matrix.x_axis.extend(0.0),
            down: self.matrix.y_axis.extend(0.0),
            form: pair(rect.size() / 2.0, Vec2::ZERO),
            color: self.premultiplied(color),
            clip,
            ..Piece::default()
        }
    }

    fn premultiplied(&self, color: Color) -> Vec4 {
        let color = (Vec4::from(color.0) * self.tint).map(|part| if part > 0.0 { part.min(1.0) } else { 0.0 });
        (color.truncate() * color.w).extend(color.w)
    }
}

impl Piece {
    pub(super) fn shows(&self) -> bool {
        let has_color = self.color.w > 0.0 || (self.border_color.w > 0.0 && self.form.w > 0.0);
        has_color && self.form.x > 0.0 && self.form.y > 0.0 && (self.origin + self.form + self.mapping).is_finite()
    }

    pub(super) fn for_texture_scaled(mut self, scale: Vec2) -> Self {
        self.mapping *= pair(scale, scale);
        self.limits *= pair(scale, scale);
        self.across.w *= scale.x;
        self.down.w *= scale.y;
        self
    }

    /// Texels pass at one rate through the slices at the edges, and at another through the middle.
    fn map(&mut self, picture: &Picture, texels: Vec2, size: Vec2) {
        let (first, last) = (picture.uv.min * texels, picture.uv.max * texels);
        let (span, sense) = ((last - first).abs(), (last - first).signum());
        let [left, top, right, bottom] = picture.slices.map(|slice| slice.max(0.0));
        let (before, after) = (Vec2::new(left, top), Vec2::new(right, bottom));
        let within = (span / (before + after).max(Vec2::splat(1e-6))).min(Vec2::ONE);
        let (before, after) = (before * within, after * within);
        // Where the slices do not fit, they all shrink alike, so that corners keep their shape.
        let rate = ((before + after) / size).max_element().max(picture.slice_scale.max(1e-6).recip());
        let (start, end) = (before / rate - size / 2.0, size / 2.0 - after / rate);
        let least = size * 1e-4;
        let end = end.max(start + least);
        let middle_rate = (span - before - after) / (end - start);
        let (rate, change) = (sense * rate, sense * (middle_rate - rate));
        self.mapping = pair(first + size / 2.0 * rate - start * change, rate);
        self.middle = pair(start, end);
        (self.across.w, self.down.w) = (change.x, change.y);
        let inset = (span / 2.0).min(Vec2::splat(0.5));
        self.limits = pair(first.min(last) + inset, first.max(last) - inset);
    }
}

/// The largest rectangle of these proportions in the middle of `rect`.
fn fitted(rect: Rect, shape: Vec2) -> Rect {
    let size = shape.abs() * (rect.size() / shape.abs()).min_element();
    Rect::from_size(rect.center() - size / 2.0, size)
}

fn pair(first: Vec2, second: Vec2) -> Vec4 {
    Vec4::new(first.x, first.y, second.x, second.y)
}
