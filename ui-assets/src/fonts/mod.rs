//! Inter for text, Hack for code and Phosphor for icons, with the system's fonts behind them.

mod fallback;
mod system;

use std::sync::LazyLock;

use egui::epaint::text::VariationCoords;
use egui::{FontData, FontDefinitions, FontFamily, FontTweak, RichText};
use egui_phosphor::Variant;

pub use fallback::wait_for_fallback_fonts;

const STRONG_WEIGHT: f32 = 580.0;
const PRIVATE_USE_START: u32 = 0xE000;

/// Text in the heavier weight, for titles. `RichText::strong` changes only the colour.
pub fn strong(text: impl Into<String>) -> RichText {
    // A face of its own: egui hints a face's glyphs at whichever weight last used that size.
    RichText::new(text).family(heading_family()).extra_letter_spacing(0.2)
}

pub(crate) fn heading_family() -> FontFamily {
    FontFamily::Name("heading".into())
}

pub(crate) fn filled_icon_family() -> FontFamily {
    FontFamily::Name("filled icons".into())
}

pub(crate) fn install(ctx: &egui::Context) {
    static INTER: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let mut font = damascene_fonts_inter::INTER_VARIABLE.to_vec();
        unmap_private_use(&mut font);
        font
    });
    let heavy = FontTweak { coords: VariationCoords::new([(b"wght", STRONG_WEIGHT)]), ..FontTweak::default() };
    // Phosphor's icons sit above the middle of Inter's letters.
    let lowered = FontTweak { y_offset_factor: 0.05, ..FontTweak::default() };

    let mut fonts = FontDefinitions::default();
    for (name, data) in [
        ("Inter", FontData::from_static(&INTER)),
        ("Inter heavy", FontData::from_static(&INTER).tweak(heavy)),
        ("Phosphor", Variant::Regular.font_data().tweak(lowered.clone())),
        ("Phosphor filled", Variant::Fill.font_data().tweak(lowered)),
    ] {
        fonts.font_data.insert(name.to_owned(), data.into());
    }
    let built_in = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    for (family, first) in [
        (FontFamily::Proportional, ["Inter", "Phosphor"]),
        (FontFamily::Monospace, ["Hack", "Inter"]),
        (heading_family(), ["Inter heavy", "Phosphor"]),
        (filled_icon_family(), ["Inter", "Phosphor filled"]),
    ] {
        fonts.families.insert(family, first.map(String::from).into_iter().chain(built_in.clone()).collect());
    }
    ctx.set_fonts(fonts);
    ctx.add_plugin(fallback::FallbackFonts::default());
}

/// Ends a font's character map where the private-use area begins.
///
/// Inter keeps alternate glyphs at the code points of Phosphor's icons, and Phosphor maps `a` to `z` to blanks, so
/// neither can simply come first. The map is a sorted list of ranges (`cmap` format 12), whose count is lowered.
fn unmap_private_use(font: &mut [u8]) -> Option<()> {
    let read = |font: &[u8], at: usize| Some(u32::from_be_bytes(*font.get(at..)?.first_chunk()?));
    let table_count = read(font, 4)? as usize >> 16;
    let record = (0..table_count).map(|table| 12 + 16 * table).find(|&at| font.get(at..at + 4) == Some(b"cmap"))?;
    let table = read(font, record + 8)? as usize;
    let map = (0..read(font, table)? as usize)
        .filter_map(|map| Some(table + read(font, table + 8 + 8 * map)? as usize))
        .find(|&map| read(font, map).is_some_and(|header| header >> 16 == 12))?;
    let kept = (0..read(font, map + 12)?)
        .find(|&range| read(font, map + 16 + 12 * range as usize).is_some_and(|first| first >= PRIVATE_USE_START))?;
    font.get_mut(map + 12..map + 16)?.copy_from_slice(&kept.to_be_bytes());
    Some(())
}
