//! A row for each field, and beneath it the rows of its members or items.

use egui::{RichText, Ui};
use loam_scene::{Field, FieldKind, Value};
use loam_ui_assets::{Tokens, icon_button, icons, property_row};

use super::binding::Binding;
use super::sheet::{MOST_ITEMS, Row};
use super::{color, editors, references};
use crate::actions::menu_button;
use crate::looks::{counted, field_label};

pub(super) fn show_field(ui: &mut Ui, parent: &Binding<'_>, row: &Row, depth: usize) {
    show_row(ui, &parent.member(&row.field.name), row, &field_label(&row.field.name), depth, None);
}

/// `item` is the list that holds the row, and the row's place in it.
fn show_row(
    ui: &mut Ui,
    binding: &Binding<'_>,
    row: &Row,
    label: &str,
    depth: usize,
    item: Option<(&Binding<'_>, usize)>,
) {
    let open_id = ui.id().with(("open", binding.salt()));
    let is_open = (!row.members.is_empty()).then(|| ui.data(|data| data.get_temp(open_id)).unwrap_or(true));
    let problem = row.problem.as_ref().map(|problem| format!("{label} {problem}"));
    let shown = property_row(label)
        .id_salt(binding.salt())
        .tooltip(&row.field.tip)
        .depth(depth)
        .expander(is_open)
        .is_set(row.is_set)
        .problem(problem.as_deref())
        .show(ui, |ui| match item {
            None => show_value(ui, binding, row, label),
            Some((list, index)) => {
                let width = ui.available_width() - Tokens::ROW_HEIGHT - Tokens::SPACE_SMALL;
                ui.allocate_ui(egui::vec2(width.max(0.0), Tokens::ROW_HEIGHT), |ui| {
                    ui.set_min_width(width.max(0.0));
                    show_value(ui, binding, row, label);
                });
                if icon_button(ui, icons::MINUS, &format!("Remove {label}"), None).clicked() {
                    change_list(list, move |items| drop(items.drain(index..(index + 1).min(items.len()))));
                }
            }
        });
    if shown.reset_clicked {
        binding.reset();
    }
    if shown.expander_clicked {
        ui.data_mut(|data| data.insert_temp(open_id, is_open == Some(false)));
    }
    if let Some((list, index)) = item {
        shown.label.context_menu(|ui| show_item_menu(ui, list, index));
    }
    for (index, member) in row.members.iter().enumerate().filter(|_| is_open == Some(true)) {
        match row.field.kind {
            FieldKind::List(_) => {
                show_row(
                    ui,
                    &binding.item(index),
                    member,
                    &format!("Item {}", index + 1),
                    depth + 1,
                    Some((binding, index)),
                );
            }
            _ => show_field(ui, binding, member, depth + 1),
        }
    }
}

fn show_value(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    match &row.field.kind {
        FieldKind::Bool => editors::flag(ui, binding, row, label),
        FieldKind::Integer | FieldKind::Number => editors::number(ui, binding, row, label),
        FieldKind::String | FieldKind::Control => editors::text(ui, binding, row, label),
        FieldKind::Enum(members) => editors::choice(ui, binding, row, label, members),
        FieldKind::Vector => editors::vector(ui, binding, row, label),
        FieldKind::Rotation => editors::rotation(ui, binding, row, label),
        FieldKind::Color => color::show(ui, binding, row, label),
        FieldKind::Asset(kind) => references::asset(ui, binding, row, label, *kind),
        FieldKind::Entity => references::entity(ui, binding, row, label),
        FieldKind::List(item) => show_list_header(ui, binding, row, label, item),
        FieldKind::Record(_) => {}
    }
}

fn show_list_header(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, item: &Field) {
    let length = row.shared_value().and_then(Value::as_list).map(<[Value]>::len);
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let has_room = row.field.max_length.zip(length).is_none_or(|(most, length)| length < most);
        if ui
            .add_enabled_ui(has_room, |ui| icon_button(ui, icons::PLUS, &format!("Add to {label}"), None))
            .inner
            .clicked()
        {
            binding.item(length.unwrap_or_default()).ask_for_keyboard(ui);
            let blank = item.default.clone();
            change_list(binding, move |items| items.push(blank.clone()));
        }
        if length.is_none()
            && ui.button("Make alike").on_hover_text("Give all of them the last selected one's list").clicked()
        {
            binding.set(row.value.clone());
        }
        let summary = match length {
            None => "Mixed".to_owned(),
            Some(0) => "None".to_owned(),
            Some(length) if length > MOST_ITEMS => format!("First {MOST_ITEMS} of {length}"),
            Some(length) => counted(length, "item", "items"),
        };
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(summary).color(Tokens::of(ui.ctx()).text_faint)).truncate());
        });
    });
}

fn show_item_menu(ui: &mut Ui, list: &Binding<'_>, index: usize) {
    for (icon, name, other) in
        [(icons::ARROW_UP, "Move up", index.saturating_sub(1)), (icons::ARROW_DOWN, "Move down", index + 1)]
    {
        if menu_button(ui, icon, name, "") {
            change_list(list, move |items| {
                if index.max(other) < items.len() {
                    items.swap(index, other);
                }
            });
        }
    }
}

fn change_list(list: &Binding<'_>, change: impl Fn(&mut Vec<Value>) + Send + 'static) {
    list.change(move |old| {
        let mut items = old.as_list().unwrap_or_default().to_vec();
        change(&mut items);
        Value::List(items.into())
    });
}
