//! Shaping and breaking lines, with cosmic-text.
//!
//! Each chain of faces gets a font system of its own, in which they all pass for the same weight and slant. The library
//! then falls back in exactly the chain's order, and a text never borrows from a font that another text happened to load.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cosmic_text::{Attrs, AttrsList, Family, FontSystem, Hinting, LayoutLine, ShapeLine, Shaping, Wrap};
use glam::Vec2;

use crate::face::{Face, LineMetrics, lacking};
use crate::layout::{Line, Placed};
use crate::recent::Recent;
use crate::{Layout, Style, system};

#[derive(Default)]
pub(crate) struct Shaper {
    /// By faces and weight.
    systems: Recent<(Vec<u64>, u16), FontSystem, 16>,
    /// The budget counts bytes of text.
    layouts: Recent<Request, Option<Arc<Layout>>, { 1 << 17 }>,
}

#[derive(PartialEq, Eq, Hash)]
struct Request {
    text: String,
    chain: Vec<u64>,
    weight: u16,
    italic: bool,
    numbers: [Option<u32>; 4],
}

const SPACES_IN_TAB: u16 = 4;

impl Shaper {
    /// `None` if a damaged font made the shaper panic.
    pub(crate) fn lay_out(
        &mut self,
        mut faces: Vec<Arc<Face>>,
        text: &str,
        style: &Style,
        wrap_width: Option<f32>,
    ) -> Option<Arc<Layout>> {
        let numbers = [Some(style.size), Some(style.line_spacing), Some(style.letter_spacing), wrap_width];
        let request = Request {
            text: text.to_owned(),
            chain: ids(&faces),
            weight: style.weight,
            italic: style.italic,
            numbers: numbers.map(|number| number.map(f32::to_bits)),
        };
        let systems = &mut self.systems;
        let layout = self.layouts.get(request, |_| {
            let layout = catch_unwind(AssertUnwindSafe(|| {
                faces.extend(system::faces_for(&lacking(&faces, text), text, style));
                let fonts = systems.get((ids(&faces), style.weight), |_| (font_system(&faces, style.weight), 1));
                shape(fonts, faces, text, style, wrap_width)
            }));
            (layout.inspect_err(|_| *systems = Recent::default()).ok().flatten().map(Arc::new), text.len() + 16)
        });
        layout.clone()
    }
}

fn ids(faces: &[Arc<Face>]) -> Vec<u64> {
    faces.iter().map(|face| face.id).collect()
}

/// A face's family is its place in the chain.
fn font_system(faces: &[Arc<Face>], weight: u16) -> FontSystem {
    let mut database = fontdb::Database::new();
    for (place, face) in faces.iter().enumerate() {
        database.push_face_info(fontdb::FaceInfo {
            id: fontdb::ID::dummy(),
            source: fontdb::Source::Binary(face.file.clone()),
            index: face.index,
            families: vec![(place.to_string(), fontdb::Language::English_UnitedStates)],
            post_script_name: String::new(),
            style: fontdb::Style::Normal,
            weight: fontdb::Weight(weight),
            stretch: fontdb::Stretch::Normal,
            monospaced: false,
        });
    }
    FontSystem::new_with_locale_and_db("en-US".into(), database)
}

fn shape(
    fonts: &mut FontSystem,
    faces: Vec<Arc<Face>>,
    text: &str,
    style: &Style,
    wrap_width: Option<f32>,
) -> Option<Layout> {
    let attributes = Attrs::new().family(Family::Name("0")).weight(fontdb::Weight(style.weight));
    let attributes = AttrsList::new(&attributes.letter_spacing(style.letter_spacing));
    let order = Vec::from_iter(fonts.db().faces().map(|face| face.id));
    // A width that was measured, and then went through the caller's sums, must still hold its line.
    let wrap_width = wrap_width.map(|width| width + style.size * 1e-3);
    let mut lines = Vec::new();
    for (start, paragraph) in paragraphs(text) {
        let shaped = ShapeLine::new(fonts, &without_controls(paragraph), &attributes, Shaping::Advanced, SPACES_IN_TAB);
        let mut broken = shaped.layout(style.size, wrap_width, Wrap::WordOrGlyph, None, None, Hinting::Disabled);
        broken.iter_mut().rev().skip(1).for_each(|line| trim_end(line, paragraph));
        lines.extend(broken.iter().map(|line| place(line, &order, start, shaped.rtl)));
    }
    // Fallbacks have no say, so that a line does not jump when one foreign character is typed.
    let LineMetrics { ascent, descent, gap } = faces.first()?.line_metrics(style.weight);
    let line_height = (ascent + descent + gap) * style.size * style.line_spacing;
    let baseline = (line_height + (ascent - descent) * style.size) / 2.0;
    Some(Layout { style: *style, faces, lines, line_height, baseline })
}

/// The library leaves the space at a break in the line when the direction changes there.
fn trim_end(line: &mut LayoutLine, paragraph: &str) {
    let is_blank = |bytes| paragraph.get(bytes).is_some_and(|text: &str| text.trim().is_empty());
    let end = line.glyphs.iter().filter(|glyph| !is_blank(glyph.start..glyph.end)).map(|glyph| glyph.end).max();
    line.glyphs.retain(|glyph| Some(glyph.end) <= end);
}

fn place(line: &LayoutLine, order: &[fontdb::ID], start: usize, is_right_to_left: bool) -> Line {
    let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::MAX, f32::min);
    let glyphs = line.glyphs.iter().map(|glyph| Placed {
        face: order.iter().position(|id| *id == glyph.font_id).unwrap_or(0),
        id: glyph.glyph_id,
        offset: Vec2::new(glyph.x - left, glyph.y) + Vec2::new(glyph.x_offset, -glyph.y_offset) * glyph.font_size,
    });
    let first = line.glyphs.iter().map(|glyph| glyph.start).min().unwrap_or(0);
    let end = line.glyphs.iter().map(|glyph| glyph.end).max().unwrap_or(0);
    let width = line.glyphs.iter().map(|glyph| glyph.w).sum::<f32>().max(0.0);
    Line { glyphs: glyphs.collect(), width, is_right_to_left, bytes: start + first..start + end }
}

/// Each with the byte that it starts at.
fn paragraphs(text: &str) -> Vec<(usize, &str)> {
    let (mut paragraphs, mut start) = (Vec::new(), 0);
    for (at, ending) in text.match_indices(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        if !(ending == "\n" && text[..at].ends_with('\r')) {
            paragraphs.push((start, &text[start..at]));
        }
        start = at + ending.len();
    }
    paragraphs.push((start, &text[start..]));
    paragraphs
}

/// Control characters would show as boxes. Spaces of the same length take their place, so that offsets hold.
fn without_controls(text: &str) -> String {
    let replace = |character: char| match character {
        _ if character == '\t' || !character.is_control() => character,
        _ if character.is_ascii() => ' ',
        _ => '\u{A0}',
    };
    text.chars().map(replace).collect()
}
