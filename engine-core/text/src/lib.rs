//! Shaping, wrapping and drawing data for the text of a game.
//!
//! A [`Typesetter`] turns text into a [`Layout`], which can be measured, and a layout into marks for a renderer. It
//! keeps what it has worked out, so the same text, or the same glyph in another text, costs a look-up.

mod contours;
mod face;
mod facts;
mod fonts;
mod layout;
mod mesh;
mod paint;
mod recent;
mod shaping;
mod stencils;
mod style;
mod system;

use std::sync::Arc;

pub use facts::FontFacts;
pub use layout::Layout;
use loam_scene::draw::{Mark, Rect};
use loam_scene::{Key, Library};
pub use paint::{Align, Drawing, Paint};
pub use style::Style;

/// Characters after this many are left out of a text.
pub const MAX_CHARACTERS: usize = 20_000;

/// Making one reads no font.
#[derive(Default)]
pub struct Typesetter {
    fonts: fonts::Fonts,
    shaper: shaping::Shaper,
    stencils: stencils::Stencils,
}

/// The characters of a text that its font, that font's fallbacks and the built-in font all lack, each once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gaps {
    /// A font of this computer has them.
    pub borrowed: Vec<char>,
    /// They show as boxes.
    pub missing: Vec<char>,
}

impl Typesetter {
    /// Lines break at line feeds, and wherever they would be wider than `wrap_width`.
    pub fn lay_out(
        &mut self,
        library: &dyn Library,
        text: &str,
        style: &Style,
        wrap_width: Option<f32>,
    ) -> Arc<Layout> {
        let (text, style) = (within_limit(text), style.usable());
        let wrap_width = wrap_width.filter(|width| width.is_finite()).map(|width| width.max(0.0));
        let chain = self.fonts.chain(library, &style);
        self.shaper.lay_out(chain, text, &style, wrap_width).unwrap_or_else(|| {
            self.fonts.note_damage(library, style.font);
            let plain = self.fonts.chain(library, &Style { font: None, ..style });
            self.shaper.lay_out(plain, text, &style, wrap_width).unwrap_or_default()
        })
    }

    /// The shadow, outline and glyphs of a layout that is placed within `rect`. What does not fit overflows.
    pub fn marks(&mut self, layout: &Layout, rect: Rect, paint: &Paint) -> Vec<Mark> {
        paint.marks(layout, rect, &mut self.stencils)
    }

    /// This looks through the system's fonts only if there is a gap.
    pub fn gaps(&mut self, library: &dyn Library, text: &str, font: Option<Key>) -> Gaps {
        let (text, style) = (within_limit(text), Style { font, ..Style::default() });
        let lacking = face::lacking(&self.fonts.chain(library, &style), text);
        let missing = face::lacking(&system::faces_for(&lacking, text, &style), &String::from_iter(&lacking));
        Gaps { borrowed: lacking.into_iter().filter(|it| missing.binary_search(it).is_err()).collect(), missing }
    }

    /// `None` if the font cannot be read.
    pub fn facts(&mut self, library: &dyn Library, font: Key) -> Option<FontFacts> {
        self.fonts.facts(library, font)
    }

    /// What has gone wrong with fonts since the last call, for the user. Each version of a font is reported once.
    pub fn take_problems(&mut self) -> Vec<String> {
        self.fonts.take_problems()
    }
}

fn within_limit(text: &str) -> &str {
    text.char_indices().nth(MAX_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}
