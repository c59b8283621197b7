//! The quads of an `Image`.

use glam::Vec2;
use loam_scene::draw::{Mark, Picture, Quad, Rect};
use loam_scene::{Color, Key, Library};

use super::fields::Fields;

#[derive(Clone, PartialEq)]
pub(super) struct Image {
    pub texture: Option<Key>,
    pub corner_radius: f32,
    /// With the size of the part that shows, in points.
    picture: Option<(Picture, Vec2)>,
    color: Color,
    fit: Fit,
    border: (f32, Color),
    /// The filled part and the empty one, from 0 to 1.
    parts: [Rect; 2],
    empty_color: Color,
}

#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Stretch,
    Contain,
    Cover,
    Slice,
}

impl Image {
    pub(super) fn read(fields: Fields<'_>, library: &dyn Library) -> Self {
        let fit = fields.choice("fit", |name| match name {
            "Contain" => Fit::Contain,
            "Cover" => Fit::Cover,
            "Slice" => Fit::Slice,
            _ => Fit::Stretch,
        });
        let (texture, fill) = (fields.get("texture").as_asset(), fields.number("fill"));
        let parts = fields.choice("fillFrom", |side| {
            let (axis, is_from_start) =
                (usize::from(matches!(side, "Top" | "Bottom")), !matches!(side, "Right" | "Bottom"));
            let [mut start, mut end] = [Rect::UNIT; 2];
            start.max[axis] = if is_from_start { fill } else { 1.0 - fill };
            end.min[axis] = start.max[axis];
            if is_from_start { [start, end] } else { [end, start] }
        });
        Self {
            texture,
            corner_radius: fields.number("cornerRadius"),
            picture: texture.and_then(|texture| picture(fields, texture, fit, library)),
            color: fields.color("color"),
            fit,
            border: (fields.number("border"), fields.color("borderColor")),
            parts,
            empty_color: fields.color("emptyColor"),
        }
    }

    /// The size of a picture that has proportions to keep.
    pub(super) fn own_size(&self) -> Option<Vec2> {
        self.picture.as_ref().filter(|_| self.fit != Fit::Slice).map(|(_, size)| *size)
    }

    /// What it takes up when it has nothing else to go by.
    pub(super) fn bare_size(&self) -> Vec2 {
        self.picture.as_ref().map_or(Vec2::splat(100.0), |(_, size)| *size)
    }

    pub(super) fn paint(&self, area: Rect, marks: &mut Vec<Mark>) {
        let (mut rect, mut picture) = (area, self.picture.clone());
        match (&mut picture, self.fit) {
            (Some((_, size)), Fit::Contain) => {
                let size = *size * (area.size() / *size).min_element();
                rect = Rect::from_size(area.center() - size / 2.0, size);
            }
            (Some((picture, size)), Fit::Cover) => {
                let share = area.size() / (*size * (area.size() / *size).max_element());
                picture.uv = part_of(picture.uv, Rect::from_size((1.0 - share) / 2.0, share));
            }
            _ => {}
        }
        // A picture is cut where the fill ends. A plain or sliced bar gets shorter instead, and keeps its ends.
        let is_cut = self.own_size().is_some();
        let quad = |part: Rect, color: Color| {
            let cut = |(picture, _): &(Picture, Vec2)| Picture {
                uv: if is_cut { part_of(picture.uv, part) } else { picture.uv },
                ..picture.clone()
            };
            let quad = Quad::plain(part_of(rect, part), color);
            Quad { picture: picture.as_ref().map(cut), corner_radius: self.corner_radius, ..quad }
        };
        let ([filled, empty], (border_width, border_color)) = (self.parts, self.border);
        let track = (!empty.is_empty()).then(|| quad(if is_cut { empty } else { Rect::UNIT }, self.empty_color));
        let border = (border_width > 0.0).then(|| ring(rect, self.corner_radius, border_width, border_color));
        let quads = [track, Some(quad(filled, self.color))].into_iter().flatten();
        marks.extend(quads.filter(|quad| !quad.rect.is_empty() && quad.color.0[3] > 0.0).chain(border).map(Mark::Quad));
    }
}

/// A border around nothing.
pub(super) fn ring(rect: Rect, corner_radius: f32, border_width: f32, border_color: Color) -> Quad {
    let [red, green, blue, _] = border_color.0;
    Quad { corner_radius, border_width, border_color, ..Quad::plain(rect, Color([red, green, blue, 0.0])) }
}

fn picture(fields: Fields<'_>, texture: Key, fit: Fit, library: &dyn Library) -> Option<(Picture, Vec2)> {
    let whole = Vec2::from_array(library.texture_size(texture)?.map(|side| side.max(1) as f32));
    let [x, y, width, height] = fields.members("region", ["x", "y", "width", "height"]);
    let (corner, size) = (Vec2::new(x, y).min(whole - 1.0), Vec2::new(width, height));
    let size = Vec2::select(size.cmpgt(Vec2::ZERO), size, whole).min(whole - corner);
    let third = (size / 3.0).floor();
    let slices = match fields.members("slice", ["left", "top", "right", "bottom"]) {
        _ if fit != Fit::Slice => [0.0; 4],
        slices if slices == [0.0; 4] => [third.x, third.y, third.x, third.y],
        slices => slices,
    };
    let (uv, slice_scale) = (Rect::from_size(corner / whole, size / whole), fields.number("textureScale"));
    let plain = Picture::new(library.content(texture)?);
    Some((Picture { uv, pixelated: fields.flag("pixelated"), slices, slice_scale, ..plain }, size * slice_scale))
}

fn part_of(whole: Rect, part: Rect) -> Rect {
    Rect::from_size(whole.min + whole.size() * part.min, whole.size() * part.size())
}
