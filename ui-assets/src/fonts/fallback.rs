//! Watches painted text for characters that no loaded font has, and fetches a system font for them on a thread.
//!
//! Until that happens no system font is even listed, so a window that shows none of them pays nothing.

use std::thread::JoinHandle;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId, Shape};

use super::system;

/// Blocks until the fonts that earlier frames asked for have arrived, as a screenshot needs. They show a frame later.
pub fn wait_for_fallback_fonts(ctx: &Context) {
    let search = ctx.with_plugin(|plugin: &mut FallbackFonts| plugin.search.take()).flatten();
    if let Some(search) = search {
        // A search that failed leaves boxes in place of its characters, and there is nothing more to do about it.
        let _ = search.join();
    }
}

#[derive(Default)]
pub(super) struct FallbackFonts {
    checked: egui::ahash::HashSet<char>,
    search: Option<JoinHandle<()>>,
}

impl egui::Plugin for FallbackFonts {
    fn debug_name(&self) -> &'static str {
        "fallback fonts"
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        let ctx = ui.ctx();
        let layers: Vec<_> = ctx.memory(|memory| memory.layer_ids().chain([ui.layer_id()]).collect());
        let mut missing = Vec::new();
        ctx.graphics(|graphics| {
            for entry in layers.iter().filter_map(|&layer| graphics.get(layer)).flat_map(|list| list.all_entries()) {
                self.collect_new_characters(&entry.shape, &mut missing);
            }
        });
        let font = FontId::default();
        missing.retain(|&character| !ctx.fonts_mut(|fonts| fonts.has_glyph(&font, character)));
        if missing.is_empty() {
            return;
        }
        let (ctx, earlier) = (ctx.clone(), self.search.take());
        let search = move || {
            let _ = earlier.map(JoinHandle::join);
            add_fonts_for(&ctx, missing);
        };
        self.search = std::thread::Builder::new().name("fallback fonts".into()).spawn(search).ok();
    }
}

impl FallbackFonts {
    fn collect_new_characters(&mut self, shape: &Shape, found: &mut Vec<char>) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.collect_new_characters(shape, found)),
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                let shown = text.galley.rows.iter().flat_map(|row| &row.glyphs).map(|glyph| glyph.chr);
                found.extend(shown.filter(|&c| !c.is_ascii() && !c.is_control() && self.checked.insert(c)));
            }
            _ => {}
        }
    }
}

fn add_fonts_for(ctx: &Context, characters: Vec<char>) {
    for font in system::fonts_covering(characters) {
        let families = [FontFamily::Proportional, FontFamily::Monospace, super::heading_family()]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        let data = FontData { index: font.index, ..FontData::from_static(font.bytes) };
        ctx.add_font(FontInsert::new(&font.name, data, families.into()));
        ctx.request_repaint();
    }
}
