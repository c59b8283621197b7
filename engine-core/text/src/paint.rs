//! From a layout to marks.

use glam::Vec2;
use loam_scene::Color;
use loam_scene::draw::{Glyph, Mark, Rect};

use crate::Layout;
use crate::stencils::{Cut, Stamp, Stencils};

/// How a layout is placed and coloured. Lengths are in the layout's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub color: Color,
    pub align: Align,
    /// 0 puts the text at the top of its rectangle, and 1 at the bottom.
    pub vertical: f32,
    /// The width of a band around each glyph, up to half an em.
    pub outline: Option<(f32, Color)>,
    /// The offset of a copy beneath.
    pub shadow: Option<(Vec2, Color)>,
    pub drawing: Drawing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// The side on which each paragraph's writing starts.
    #[default]
    Start,
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drawing {
    /// From the atlas, made to fit the pixels of a screen that has so many to a unit. Huge text is drawn as outlines.
    Pixels(f32),
    /// From the atlas at any scale, and soft from close by.
    Atlas,
    /// As meshes, sharp at any scale.
    Outlines,
}

/// Pixels to an em.
const LARGEST_FITTED: f32 = 160.0;
const LARGEST_HINTED: f32 = 36.0;
const LARGEST_SHIFTED: f32 = 48.0;
/// Texels to an em.
const ATLAS_EM: f32 = 64.0;
const OUTLINES_EM: f32 = 48.0;

/// How the glyphs of one text meet texels.
struct Grid {
    texels_per_unit: f32,
    /// Whether texels are the screen's pixels.
    is_fitted: bool,
    cut: Cut,
}

impl Paint {
    pub(crate) fn marks(&self, layout: &Layout, rect: Rect, stencils: &mut Stencils) -> Vec<Mark> {
        let grid = Grid::new(layout, self.drawing);
        let shows = |color: Color| color.0[3] > 0.0;
        let outline = self.outline.filter(|(width, color)| *width > 0.0 && shows(*color));
        let mut glyphs = |widening: f32| self.glyphs(layout, rect, &grid.widened(widening), stencils);
        let fill = (self.color, glyphs(0.0));
        let outline = outline.map(|(width, color)| (color, glyphs(width.min(layout.style.size / 2.0))));
        let shadow = self.shadow.filter(|(_, color)| shows(*color)).map(|(offset, color)| {
            let (offset, (_, widest)) = (grid.snap(offset), outline.as_ref().unwrap_or(&fill));
            (color, widest.iter().map(|glyph| Glyph { corner: glyph.corner + offset, ..glyph.clone() }).collect())
        });
        let layers = [shadow, outline, Some(fill)].into_iter().flatten();
        layers.filter(|(_, glyphs)| !glyphs.is_empty()).map(|(color, glyphs)| Mark::Glyphs(color, glyphs)).collect()
    }

    fn glyphs(&self, layout: &Layout, rect: Rect, grid: &Grid, stencils: &mut Stencils) -> Vec<Glyph> {
        let top = rect.min.y + (rect.size().y - layout.size().y) * self.vertical;
        let mut glyphs = Vec::new();
        for (number, line) in layout.lines.iter().enumerate() {
            let share = match self.align {
                Align::Start => f32::from(line.is_right_to_left),
                Align::Left => 0.0,
                Align::Center => 0.5,
                Align::Right => 1.0,
            };
            let left = rect.min.x + (rect.size().x - line.width) * share;
            let start = grid.snap(Vec2::new(left, top + layout.line_height * number as f32 + layout.baseline));
            glyphs.extend(line.glyphs.iter().filter_map(|placed| {
                let (origin, cut) = grid.place(start + placed.offset);
                let Stamp { stencil, offset } = stencils.get(layout.faces.get(placed.face)?, placed.id, cut)?;
                let scale = grid.texels_per_unit.recip();
                Some(Glyph { corner: (origin + offset) * scale, scale, stencil })
            }));
        }
        glyphs
    }
}

impl Grid {
    fn new(Layout { style, .. }: &Layout, drawing: Drawing) -> Self {
        let (em, is_fitted) = match drawing {
            Drawing::Pixels(scale) if (1.0..=LARGEST_FITTED).contains(&(scale * style.size)) => {
                (scale * style.size, true)
            }
            Drawing::Atlas => (ATLAS_EM, false),
            _ => (OUTLINES_EM, false),
        };
        let cut = Cut {
            em: (em * 4.0).round() as u16,
            weight: style.weight,
            italic: style.italic,
            widening: 0,
            shift: 0,
            hinted: is_fitted && em <= LARGEST_HINTED,
            with_mesh: !is_fitted && drawing != Drawing::Atlas,
        };
        Self { texels_per_unit: em / style.size, is_fitted, cut }
    }

    fn widened(&self, by: f32) -> Self {
        Self { cut: Cut { widening: (by * self.texels_per_unit * 4.0 - 1e-3).ceil() as u16, ..self.cut }, ..*self }
    }

    fn snap(&self, at: Vec2) -> Vec2 {
        if self.is_fitted { (at * self.texels_per_unit).round() / self.texels_per_unit } else { at }
    }

    /// A glyph's origin in texels. Small glyphs keep their spacing to a quarter of a pixel, which goes into the cut.
    fn place(&self, at: Vec2) -> (Vec2, Cut) {
        let at = at * self.texels_per_unit;
        if !self.is_fitted {
            (at, self.cut)
        } else if f32::from(self.cut.em) > LARGEST_SHIFTED * 4.0 {
            (at.round(), self.cut)
        } else {
            let x = (at.x * 4.0).round() / 4.0;
            (Vec2::new(x.floor(), at.y.round()), Cut { shift: ((x - x.floor()) * 4.0) as u8, ..self.cut })
        }
    }
}

impl Default for Paint {
    fn default() -> Self {
        let (align, drawing) = (Align::Start, Drawing::Pixels(1.0));
        Self { color: Color::WHITE, align, vertical: 0.0, outline: None, shadow: None, drawing }
    }
}
