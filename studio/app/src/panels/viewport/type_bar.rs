//! The bar that says that a type is open, and leads back.

use egui::{Button, Frame, Label, Layout, RichText, Ui};
use loam_scene::Library;
use loam_ui_assets::{Tokens, icons, strong};

use crate::actions::{assets, types};
use crate::panels::toolbar;
use crate::session::{Context, Edit, OpenWorld};

pub(super) fn show(ui: &mut Ui, cx: &Context<'_>, open: &OpenWorld) {
    const MOST_CRUMBS: usize = 4;
    if !cx.session.is_type(open.key) {
        return;
    }
    let (tokens, trail) = (Tokens::of(ui.ctx()), &cx.session.visits.trail);
    let add_controls = |ui: &mut Ui| {
        ui.set_min_width(ui.available_width());
        types::CLOSE.tool_button(ui, cx);
        for visit in &trail[trail.len().saturating_sub(MOST_CRUMBS)..] {
            let name = assets::subject(cx, visit.from.world().as_slice());
            if ui.add(Button::new(name).frame(false).truncate()).on_hover_text("Go back there").clicked() {
                cx.request(Edit::Select(visit.from.clone()));
            }
            ui.label(RichText::new(icons::CARET_RIGHT).color(tokens.text_dim));
        }
        ui.label(RichText::new(icons::PACKAGE).size(Tokens::ICON_SIZE).color(tokens.axis_z));
        ui.add(Label::new(strong(cx.assets().path(open.key))).truncate());
        ui.add_space(Tokens::SPACE);
        let note = match cx.session.stage.surroundings() {
            Some(_) => "Editing the type in place, without this instance's overrides. Every instance follows.",
            None => "Editing the type. Every instance follows.",
        };
        ui.add(Label::new(RichText::new(note).color(tokens.text_dim)).truncate());
    };
    let tinted = Frame::new().fill(tokens.panel.lerp_to_gamma(tokens.axis_z, 0.25));
    ui.push_id("type bar", |ui| tinted.show(ui, |ui| toolbar(ui, Layout::left_to_right, add_controls)));
    ui.add_space(-ui.spacing().item_spacing.y);
}
