use egui::{Context, FontId};
use loam_ui_assets::{icons, wait_for_fallback_fonts};

use crate::support::harness;

fn can_draw(ctx: &Context, text: &str) -> bool {
    [FontId::proportional(13.0), FontId::monospace(13.0)]
        .iter()
        .all(|font| ctx.fonts_mut(|fonts| fonts.has_glyphs(font, text)))
}

#[test]
fn a_system_font_is_loaded_only_once_shown_text_needs_it() {
    let mut harness =
        harness("Πόρτα Дверь é → “…”", |ui, text| drop(ui.label(format!("{} {text}", icons::CUBE))));
    let font_count = |ctx: &Context| ctx.fonts(|fonts| fonts.definitions().font_data.len());
    let built_in = font_count(&harness.ctx);
    wait_for_fallback_fonts(&harness.ctx);
    harness.run();
    assert!(can_draw(&harness.ctx, "Πόρτα Дверь"));
    assert!(!can_draw(&harness.ctx, "门"));
    assert_eq!(font_count(&harness.ctx), built_in);
    assert!(harness.ctx.fonts(|fonts| fonts.definitions().font_data.keys().all(|name| !name.starts_with("system"))));

    *harness.state_mut() = "门 ドア \u{10fffd}";
    harness.step();
    wait_for_fallback_fonts(&harness.ctx);
    harness.run();
    assert!(can_draw(&harness.ctx, "门ドア"), "no Chinese font is installed: run ./dev setup");
}

#[test]
fn icons_are_not_hidden_by_the_text_font() {
    let harness = harness((), |_, ()| {});
    // Every Phosphor icon is one em wide, and the glyphs that Inter has at these code points are not.
    for icon in [icons::AIRPLANE, icons::ARROW_LEFT, icons::CARET_DOWN, icons::CUBE, icons::EYE] {
        let character = icon.chars().next().unwrap();
        assert_eq!(harness.ctx.fonts_mut(|fonts| fonts.glyph_width(&FontId::proportional(16.0), character)), 16.0);
    }
}
