//! A font, in sample sentences or the user's own words.

use egui::{Rect, Sense, TextEdit, TextureHandle, Ui, Vec2, WidgetInfo, WidgetType};
use loam_edit::Assets;
use loam_scene::Key;
use loam_scene::draw::Image;
use loam_text::FontFacts;
use loam_ui_assets::{Tokens, text_box};

use super::facts::show_row;
use crate::looks::counted;
use crate::session::{Context, Derived};
use crate::thumbnails::pixels;
use crate::thumbnails::specimen::Specimen;

#[derive(Default)]
pub(super) struct FontPreview {
    text: String,
    drawn: Derived<Question, Option<(Image, FontFacts)>>,
    texture: Option<TextureHandle>,
}

#[derive(Clone, PartialEq)]
struct Question {
    font: Key,
    asset_revision: u64,
    text: String,
    pixels: [u32; 2],
    pixels_per_point: f32,
}

const LARGEST_POINTS: f32 = 26.0;

impl FontPreview {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &Context<'_>, font: Key, size: Vec2) {
        let (rect, area) = ui.allocate_exact_size(size, Sense::hover());
        area.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Preview"));
        let (room, pixels_per_point) = (rect.shrink(Tokens::SPACE), ui.pixels_per_point());
        let pixels = [room.width(), room.height()].map(|side| (side * pixels_per_point).max(1.0) as u32);
        let (asset_revision, text) = (cx.session.asset_revision, self.text.clone());
        if self.drawn.ask(cx, Question { font, asset_revision, text, pixels, pixels_per_point }, draw) {
            let drawn = self.drawn.get(|_| true).and_then(Option::as_ref);
            self.texture = drawn.map(|(image, _)| pixels::upload(ui.ctx(), image));
        }
        let tokens = Tokens::of(ui.ctx());
        ui.painter().rect_filled(rect, Tokens::RADIUS_LARGE, tokens.field);
        match (self.drawn.get(|asked| asked.font == font), &self.texture) {
            (Some(_), Some(texture)) => {
                let place = Rect::from_min_size(room.min, texture.size_vec2() / pixels_per_point);
                egui::Image::new(texture).tint(tokens.text).paint_at(ui, place);
            }
            (Some(None), _) => super::turntable::paint_note(ui, rect, "Its file cannot be read"),
            _ => {}
        }
        let field = TextEdit::singleline(&mut self.text).hint_text("Try your own text");
        let field = text_box(ui, field.char_limit(200)).response;
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Sample text"));
    }

    pub(super) fn show_facts(&self, ui: &mut Ui, font: Key) {
        let facts = self.drawn.get(|asked| asked.font == font).and_then(Option::as_ref).map(|(_, facts)| facts);
        show_row(ui, "Typeface", facts.map(|facts| facts.name.clone()));
        let weights = |facts: &FontFacts| match facts.weights {
            [lightest, heaviest] if lightest == heaviest => lightest.to_string(),
            [lightest, heaviest] => format!("{lightest} to {heaviest}"),
        };
        show_row(ui, "Weight", facts.map(weights));
        show_row(ui, "Contents", facts.map(|facts| counted(facts.characters.len(), "character", "characters")));
        if let Some(FontFacts { faces, .. }) = facts.filter(|facts| facts.faces.len() > 1) {
            let numbered = (1..).zip(faces).map(|(number, name)| format!("{number}. {name}"));
            show_row(ui, "Faces", Some(Vec::from_iter(numbered).join("\n")));
        }
    }
}

fn draw(assets: &Assets, question: &Question) -> Option<(Image, FontFacts)> {
    let mut specimen = Specimen::of(assets, question.font)?;
    let page = specimen.page(question.pixels, LARGEST_POINTS * question.pixels_per_point, &question.text);
    Some((page, specimen.facts))
}
