//! One face of a font's file.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use skrifa::instance::{Location, Size};
use skrifa::outline::GlyphStyles;
use skrifa::string::StringId;
use skrifa::{FontRef, GlyphId, MetadataProvider, Tag, attribute};

use crate::Style;

pub(crate) type FontFile = Arc<dyn AsRef<[u8]> + Send + Sync>;

pub(crate) struct Face {
    /// No other face of this process has it.
    pub(crate) id: u64,
    pub(crate) file: FontFile,
    pub(crate) index: u32,
    pub(crate) family: String,
    /// The lightest and the heaviest, which differ in a variable font.
    pub(crate) weights: [f32; 2],
    is_italic: bool,
    /// Working these out visits every glyph.
    hint_styles: OnceLock<GlyphStyles>,
}

/// In ems.
pub(crate) struct LineMetrics {
    pub(crate) ascent: f32,
    pub(crate) descent: f32,
    pub(crate) gap: f32,
}

const WEIGHT: Tag = Tag::new(b"wght");

impl Face {
    /// `None` unless it has outlines and maps characters to them.
    pub(crate) fn new(file: &FontFile, index: u32) -> Option<Arc<Self>> {
        static FACES: AtomicU64 = AtomicU64::new(0);
        let font = FontRef::from_index((**file).as_ref(), index).ok()?;
        let has_scale = font.metrics(Size::unscaled(), &Location::default()).units_per_em > 0;
        if !(has_scale && font.charmap().has_map() && font.outline_glyphs().format().is_some()) {
            return None;
        }
        let name = |id| font.localized_strings(id).english_or_first().map(|name| name.to_string());
        let (attributes, axis) = (font.attributes(), font.axes().get_by_tag(WEIGHT));
        Some(Arc::new(Self {
            id: FACES.fetch_add(1, Ordering::Relaxed),
            file: file.clone(),
            index,
            family: name(StringId::TYPOGRAPHIC_FAMILY_NAME).or_else(|| name(StringId::FAMILY_NAME)).unwrap_or_default(),
            weights: axis.map_or([attributes.weight.value(); 2], |axis| [axis.min_value(), axis.max_value()]),
            is_italic: attributes.style != attribute::Style::Normal,
            hint_styles: OnceLock::new(),
        }))
    }

    pub(crate) fn font(&self) -> Option<FontRef<'_>> {
        FontRef::from_index((*self.file).as_ref(), self.index).ok()
    }

    pub(crate) fn location(&self, weight: u16) -> Location {
        self.font().map(|font| font.axes().location([(WEIGHT, f32::from(weight))])).unwrap_or_default()
    }

    pub(crate) fn hint_styles(&self, font: &FontRef<'_>) -> GlyphStyles {
        self.hint_styles.get_or_init(|| GlyphStyles::new(&font.outline_glyphs())).clone()
    }

    /// Less is better.
    pub(crate) fn misfit(&self, style: &Style) -> (bool, u32) {
        let weight = f32::from(style.weight);
        (self.is_italic != style.italic, (self.weights[0] - weight).max(weight - self.weights[1]).max(0.0) as u32)
    }

    pub(crate) fn needs_thickening(&self, weight: u16) -> bool {
        weight >= 600 && self.weights[1] <= 500.0
    }

    pub(crate) fn needs_slanting(&self, italic: bool) -> bool {
        italic && !self.is_italic
    }

    pub(crate) fn line_metrics(&self, weight: u16) -> LineMetrics {
        let metrics = self.font().map(|font| font.metrics(Size::unscaled(), &self.location(weight)));
        let metrics = metrics.unwrap_or_default();
        let ems = |units: f32| units / f32::from(metrics.units_per_em);
        let (ascent, descent) = (ems(metrics.ascent), ems(metrics.descent).abs());
        match (0.5..4.0).contains(&(ascent + descent)) {
            true => LineMetrics { ascent, descent, gap: ems(metrics.leading).clamp(0.0, 1.0) },
            false => LineMetrics { ascent: 0.95, descent: 0.25, gap: 0.0 },
        }
    }
}

/// The characters of a text that take a glyph which none of these faces has, each once and in order.
pub(crate) fn lacking(faces: &[Arc<Face>], text: &str) -> Vec<char> {
    let mut characters = Vec::from_iter(text.chars().filter(|&character| is_visible(character)));
    characters.sort_unstable();
    characters.dedup();
    for font in faces.iter().filter_map(|face| face.font()) {
        remove_covered(&mut characters, &font);
    }
    characters
}

/// Says whether there were any.
pub(crate) fn remove_covered(characters: &mut Vec<char>, font: &FontRef<'_>) -> bool {
    let before = characters.len();
    if before > 0 {
        let map = font.charmap();
        characters.retain(|&character| map.map(character).is_none_or(|glyph| glyph == GlyphId::NOTDEF));
    }
    characters.len() < before
}

/// The shaper makes spaces, joiners, direction marks and variation selectors without the font's help.
pub(crate) fn is_visible(character: char) -> bool {
    let is_ignorable = matches!(
        u32::from(character),
        0xAD | 0x34F | 0x61C | 0x180B..=0x180F | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F
            | 0xFE00..=0xFE0F | 0xFEFF | 0xE0000..=0xE0FFF
    );
    !(is_ignorable || character.is_control() || character.is_whitespace())
}
