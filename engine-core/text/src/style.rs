use loam_scene::Key;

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
