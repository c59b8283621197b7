use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use loam_scene::Key;

use crate::face::Face;

/// What decides the places of glyphs. Lengths are in whatever unit the caller lays out in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// `None` is the built-in font.
    pub font: Option<Key>,
    /// The height of an em.
    pub size: f32,
    /// 400 is regular and 700 bold.
    pub weight: u16,
    pub italic: bool,
    /// Multiplies the font's own distance between lines.
    pub line_spacing: f32,
    /// Ems added after each character.
    pub letter_spacing: f32,
}

/// Shaped glyphs, in lines.
#[derive(Default)]
pub struct Layout {
    pub(crate) style: Style,
    pub(crate) faces: Vec<Arc<Face>>,
    pub(crate) lines: Vec<Line>,
    pub(crate) line_height: f32,
    /// From the top of a line.
    pub(crate) baseline: f32,
}

pub(crate) struct Line {
    pub(crate) glyphs: Vec<Placed>,
    pub(crate) width: f32,
    pub(crate) is_right_to_left: bool,
    pub(crate) bytes: Range<usize>,
}

pub(crate) struct Placed {
    /// Among the layout's.
    pub(crate) face: usize,
    pub(crate) id: u16,
    /// From the left end of the line's baseline.
    pub(crate) offset: Vec2,
}

impl Layout {
    /// The widest line by all the lines. Empty text has one line.
    pub fn size(&self) -> Vec2 {
        let width = self.lines.iter().map(|line| line.width).fold(0.0, f32::max);
        Vec2::new(width, self.line_height * self.lines.len() as f32)
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The bytes of the text that each line shows.
    pub fn line_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.lines.iter().map(|line| line.bytes.clone())
    }
}

impl std::fmt::Debug for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layout").field("size", &self.size()).field("lines", &self.lines.len()).finish_non_exhaustive()
    }
}

impl Style {
    pub(crate) fn usable(&self) -> Self {
        let within = |number: f32, least, most| if number.is_nan() { least } else { number.clamp(least, most) };
        Self {
            size: within(self.size, 1e-6, 1e6),
            weight: self.weight.clamp(1, 1000),
            line_spacing: within(self.line_spacing, 0.0, 100.0),
            letter_spacing: within(self.letter_spacing, -1.0, 100.0),
            ..*self
        }
    }
}

impl Default for Style {
    fn default() -> Self {
        Self { font: None, size: 16.0, weight: 400, italic: false, line_spacing: 1.0, letter_spacing: 0.0 }
    }
}
