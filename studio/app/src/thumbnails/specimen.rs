//! Samples of a font, drawn as a game would draw them but with no graphics device.

use glam::Vec2;
use loam_edit::Assets;
use loam_scene::Key;
use loam_scene::draw::{Image, Mark, Rect};
use loam_text::{Align, FontFacts, Paint, Style, Typesetter};

pub(crate) struct Specimen<'a> {
    assets: &'a Assets,
    font: Key,
    typesetter: Typesetter,
    pub(crate) facts: FontFacts,
}

/// A font shows those that it has all the characters of.
const SENTENCES: [&str; 10] = [
    "Sphinx of black quartz, judge my vow",
    "0123456789 !?&%",
    "天地玄黄，宇宙洪荒",
    "いろはにほへと チリヌルヲ",
    "가나다라마바사",
    "Съешь же ещё этих булок",
    "Ξεσκεπάζω την ψυχοφθόρα",
    "أبجد هوز حطي كلمن",
    "דג סקרן שט בים",
    "कखगघङ चछजझञ",
];
const PAIRS: [&str; 5] = ["永あ", "永字", "Ag", "AG", "أب"];

impl<'a> Specimen<'a> {
    pub(crate) fn of(assets: &'a Assets, font: Key) -> Option<Self> {
        let mut typesetter = Typesetter::default();
        Some(Self { assets, font, facts: typesetter.facts(assets, font)?, typesetter })
    }

    /// Two characters on a dark square.
    pub(crate) fn thumbnail(&mut self, side: u32) -> Image {
        let text = self.pick(&PAIRS, 2).swap_remove(0);
        let (mut image, room) = (filled([side; 2], [58, 62, 70, 255]), Vec2::splat(side as f32));
        let paint = Paint { align: Align::Center, vertical: 0.5, ..Paint::default() };
        let size = (room.x * 0.8 / self.width(&text)).min(room.x * 0.55);
        self.write(&mut image, &text, size, Rect::from_size(Vec2::ZERO, room), paint);
        image
    }

    /// White on clear: the user's own text, or else sentences, falling in size from `largest` until the page is full.
    pub(crate) fn page(&mut self, size: [u32; 2], largest: f32, own: &str) -> Image {
        let lines = if own.trim().is_empty() { self.pick(&SENTENCES, 30) } else { vec![own.to_owned()] };
        let (mut image, mut room) =
            (filled(size, [255, 255, 255, 0]), Rect::from_size(Vec2::ZERO, size.map(|side| side as f32).into()));
        for (number, line) in lines.iter().cycle().take(lines.len().max(4)).enumerate() {
            let size = largest * [1.0, 0.7, 0.56, 0.46][number.min(if lines.len() > 4 { 2 } else { 3 })];
            if number > 0 && self.height(line, size, room) > room.size().y {
                break;
            }
            room.min.y += self.write(&mut image, line, size, room, Paint::default());
        }
        image
    }

    /// The samples that the font covers, or else so many of its own characters.
    fn pick(&self, samples: &[&str], count: usize) -> Vec<String> {
        let characters = &self.facts.characters;
        let covers = |sample: &&&str| sample.chars().all(|it| it == ' ' || characters.binary_search(&it).is_ok());
        let covered = Vec::from_iter(samples.iter().filter(covers).map(|sample| sample.to_string()));
        if covered.is_empty() { vec![characters.iter().take(count).collect()] } else { covered }
    }

    fn style(&self, size: f32) -> Style {
        Style { font: Some(self.font), size, ..Style::default() }
    }

    /// In ems.
    fn width(&mut self, text: &str) -> f32 {
        self.typesetter.lay_out(self.assets, text, &self.style(1.0), None).size().x
    }

    fn height(&mut self, text: &str, size: f32, room: Rect) -> f32 {
        self.typesetter.lay_out(self.assets, text, &self.style(size), Some(room.size().x)).size().y
    }

    /// Gives the height that it took.
    fn write(&mut self, image: &mut Image, text: &str, size: f32, room: Rect, paint: Paint) -> f32 {
        let layout = self.typesetter.lay_out(self.assets, text, &self.style(size), Some(room.size().x));
        let (width, height) = (image.width as f32, image.height as f32);
        for mark in self.typesetter.marks(&layout, room, &paint) {
            let Mark::Glyphs(_, glyphs) = mark else { continue };
            for glyph in glyphs {
                for (index, &coverage) in (0..).zip(glyph.stencil.coverage()) {
                    let across = glyph.stencil.size()[0];
                    let at = glyph.corner + Vec2::new((index % across) as f32, (index / across) as f32);
                    if Rect::from_size(Vec2::ZERO, Vec2::new(width, height)).contains(at) {
                        let pixel = &mut image.pixels[(at.y as usize * width as usize + at.x as usize) * 4..][..4];
                        pixel
                            .iter_mut()
                            .for_each(|part| *part += (u16::from(255 - *part) * u16::from(coverage) / 255) as u8);
                    }
                }
            }
        }
        layout.size().y
    }
}

fn filled([width, height]: [u32; 2], color: [u8; 4]) -> Image {
    Image { width, height, pixels: color.repeat(width as usize * height as usize) }
}
