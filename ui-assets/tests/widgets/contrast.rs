use egui::{Color32, Rgba};
use loam_ui_assets::Tokens;

/// What WCAG asks of small text.
const LEAST: f32 = 4.5;

fn contrast(one: Color32, other: Color32) -> f32 {
    let [one, other] =
        [one, other].map(Rgba::from).map(|it| 0.2126 * it.r() + 0.7152 * it.g() + 0.0722 * it.b() + 0.05);
    one.max(other) / one.min(other)
}

#[test]
fn a_button_shows_on_every_ground() {
    for it in [Tokens::DARK, Tokens::LIGHT] {
        for ground in [it.window, it.panel, it.raised] {
            assert!(contrast(it.control, ground) > 1.08, "{:?} on {ground:?}", it.control);
        }
    }
}

#[test]
fn a_menu_has_an_outline_that_shows_on_a_card() {
    let ctx = egui::Context::default();
    loam_ui_assets::install(&ctx);
    for theme in [egui::Theme::Dark, egui::Theme::Light] {
        let outline = ctx.style_of(theme).visuals.window_stroke.color;
        assert!(contrast(outline, Tokens::for_theme(theme).raised) > 1.5, "{theme:?}");
    }
}

#[test]
fn every_colour_of_text_stands_out_from_what_it_is_written_on() {
    for it in [Tokens::DARK, Tokens::LIGHT] {
        let code = &it.syntax;
        let prose = [it.text, it.text_dim, it.text_faint, it.accent, it.warning, it.error, it.success];
        let versions = [it.added, it.changed, it.deleted, it.mine, it.theirs];
        let syntax = [code.keyword, code.string, code.constant, code.comment, code.function, code.global];
        let uses: [(&[Color32], &[Color32]); 5] = [
            (&prose, &[it.panel, it.raised, it.field]),
            (&versions, &[it.panel]),
            (&syntax, &[it.field]),
            (&[it.text, it.text_dim], &[it.window, it.control]),
            (&[it.text], &[it.selection]),
        ];
        for (inks, grounds) in uses {
            for (ink, ground) in inks.iter().flat_map(|ink| grounds.iter().map(move |ground| (*ink, *ground))) {
                assert!(contrast(ink, ground) >= LEAST, "{ink:?} on {ground:?}: {}", contrast(ink, ground));
            }
        }
    }
}
