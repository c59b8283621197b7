//! The anchor and pivot of a `Rect`, which are changed without moving the element.

use egui::{Rect, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use loam_edit::commands::{self, FieldOwner};
use loam_scene::builtin::ANCHORS;
use loam_scene::{Key, Record, Value};
use loam_ui_assets::{Tokens, property_row};

use super::binding::Binding;
use super::sheet::{Row, Section};
use crate::interface::{Placement, set_rects, spot_of};
use crate::looks::field_label;

const CELL: egui::Vec2 = vec2(22.0, 16.0);

pub(super) fn is_spot(row: &Row) -> bool {
    matches!(row.field.name.as_str(), "anchor" | "pivot")
}

pub(super) fn show(ui: &mut Ui, binding: &Binding<'_>, section: &Section, row: &Row) {
    let (field, chosen) = (row.field.name.as_str(), row.shared_value().and_then(Value::as_str));
    let label = field_label(field);
    let shown = property_row(&label).tooltip(&row.field.tip).is_set(row.is_set).problem(row.problem.as_deref()).show(
        ui,
        |ui| {
            let picked = show_grid(ui, &label, chosen);
            ui.add_space(Tokens::SPACE_SMALL);
            let note = match chosen {
                Some("Anchor") => "As the anchor".to_owned(),
                Some(name) => field_label(name),
                None => "Mixed".to_owned(),
            };
            ui.add(egui::Label::new(egui::RichText::new(note).color(Tokens::of(ui.ctx()).text_dim)).truncate());
            picked
        },
    );
    if row.is_set {
        binding.member(&row.field.name).offer_overrides(&shown.label);
    }
    if shown.reset_clicked {
        binding.member(&row.field.name).reset();
    }
    let (Some(name), FieldOwner::Components(world, components), Some(open)) =
        (shown.inner, &section.owner, &binding.cx.open)
    else {
        return;
    };
    let (session, moves) = (binding.cx.session, ui.input(|input| input.modifiers.shift));
    let values = |key: Key| {
        let frame = session.stage.preview.ui_frame(key).filter(|_| session.play.is_none());
        match frame.and_then(|frame| Placement::new(open.world.entity(key)?, &frame)) {
            _ if moves => Placement::offset_values(glam::Vec2::ZERO).with(field, name),
            Some(placement) => placement.rehung(field, name),
            None => Record::EMPTY.with(field, name),
        }
    };
    let keys = Vec::from_iter(components.iter().map(|(entity, _)| *entity));
    let step = format!("Set {field} of {}", commands::subject(&open.world, &keys));
    binding.cx.request(set_rects(step, *world, keys.into_iter().map(|key| (key, values(key))).collect()));
}

/// Gives the place that was clicked.
fn show_grid(ui: &mut Ui, label: &str, chosen: Option<&str>) -> Option<&'static str> {
    let (tokens, (id, room)) = (Tokens::of(ui.ctx()), ui.allocate_space(CELL * 3.0 + vec2(0.0, 2.0)));
    let whole = Rect::from_center_size(room.center(), CELL * 3.0);
    ui.painter().rect(whole, Tokens::RADIUS, tokens.field, (1.0, tokens.border), StrokeKind::Inside);
    let mut picked = None;
    for name in ANCHORS {
        let (spot, is_chosen, words) = (spot_of(name), chosen == Some(name), field_label(name));
        let cell = Rect::from_min_size(whole.min + CELL * 2.0 * vec2(spot.x, spot.y), CELL);
        let button = ui.interact(cell, id.with(name), Sense::click());
        button.widget_info(|| {
            WidgetInfo::selected(WidgetType::RadioButton, true, is_chosen, format!("{label}: {words}"))
        });
        let (size, color) = match (is_chosen, button.hovered() || button.has_focus()) {
            (true, _) => (CELL - vec2(7.0, 7.0), tokens.accent),
            (false, true) => (CELL - vec2(7.0, 7.0), tokens.text_dim),
            (false, false) => (vec2(4.0, 4.0), tokens.text_faint),
        };
        ui.painter().rect_filled(Rect::from_center_size(cell.center(), size), 2, color);
        if button.on_hover_text(format!("{words}. The element stays where it is; with Shift it moves there")).clicked()
        {
            picked = Some(name);
        }
    }
    picked
}
