//! The editor of a curve or a gradient: a picture on the field's row, and beneath it the keys and the chosen one's rows.

mod canvas;
mod picture;
mod presets;

use canvas::Canvas;
use egui::{Align, Align2, FontId, Id, Layout, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};
use loam_scene::{Graph, Value};
use loam_ui_assets::{Tokens, icon_button, icons, property_row};
use picture::{Keys, Plot};

use super::binding::Binding;
use super::rows::show_field;
use super::sheet::Row;

/// The value's side of the field's row. Tells whether its picture was clicked.
pub(super) fn show_summary(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, graph: Graph) -> bool {
    let (tokens, width) = (Tokens::of(ui.ctx()), ui.available_width() - Tokens::ROW_HEIGHT - Tokens::SPACE_SMALL);
    let (rect, summary) = ui.allocate_exact_size(vec2(width.max(0.0), Tokens::ROW_HEIGHT), Sense::click());
    summary.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), format!("Edit {label}")));
    match row.shared_value() {
        Some(value) => Keys::new(graph, value).paint_small(ui, rect, &row.field),
        None => {
            ui.painter().rect_filled(rect, Tokens::RADIUS, tokens.field);
            let (place, font) = (rect.left_center() + vec2(6.0, 0.0), FontId::proportional(Tokens::TEXT_BODY));
            ui.painter().text(place, Align2::LEFT_CENTER, "Mixed", font, tokens.text_faint);
        }
    }
    let button = icon_button(ui, icons::CARET_DOWN, &format!("Presets for {label}"), None);
    egui::Popup::menu(&button).show(|ui| presets::show(ui, binding, row, graph));
    summary.clicked()
}

/// What lies beneath the row while it is open.
pub(super) fn show_keys(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, graph: Graph, depth: usize) {
    let indent = Tokens::INDENT * (depth + 1) as f32;
    let Some(value) = row.shared_value() else {
        ui.horizontal(|ui| {
            ui.add_space(indent);
            if ui.button("Make alike").on_hover_text("Give all of them the last selected one's keys").clicked() {
                binding.set(row.value.clone());
            }
        });
        return;
    };
    let (keys, id) = (Keys::new(graph, value), ui.id().with(("keys", binding.salt())));
    let count = keys.all().len();
    let mut chosen = ui.data(|data| data.get_temp::<usize>(id)).unwrap_or(0).min(count.saturating_sub(1));
    ui.horizontal(|ui| {
        ui.add_space(indent);
        let size = vec2((ui.available_width() - Tokens::SPACE_SMALL).max(40.0), keys.height());
        let rect = ui.allocate_space(size).1;
        Canvas { binding, field: &row.field, label, id: Id::new((id, "canvas")), rect }.show(ui, &keys, &mut chosen);
    });
    property_row("Key").id_salt(binding.salt()).depth(depth + 1).show(ui, |ui| {
        let note = if count == 0 { "None".to_owned() } else { format!("{} of {count}", chosen + 1) };
        ui.label(RichText::new(note).color(Tokens::of(ui.ctx()).text_faint));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let mut button = |icon, name: String, is_enabled| {
                ui.add_enabled_ui(is_enabled, |ui| icon_button(ui, icon, &name, None)).inner.clicked()
            };
            if button(icons::MINUS, format!("Remove the key from {label}"), count > 1) {
                binding.set(keys.without(chosen));
            }
            if button(icons::PLUS, format!("Add a key to {label}"), count < Graph::MOST_KEYS) {
                let (value, index) = keys.with(None, keys.key_at(keys.widest_gap()));
                binding.set(value);
                chosen = index;
            }
        });
    });
    ui.data_mut(|data| data.insert_temp(id, chosen));
    for member in row.members.get(chosen).map_or(&[][..], |key| &key.members) {
        show_field(ui, &binding.item(chosen), member, depth + 1);
    }
}

fn time_of(key: &Value) -> f64 {
    key.as_record().and_then(|key| key.get("time")?.as_number()).unwrap_or_default()
}
