use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use crate::Style;
use crate::face::Face;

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
