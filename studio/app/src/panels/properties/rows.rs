//! A row for each field, and beneath it the rows of its members or items.

use egui::Ui;
use loam_scene::{AssetKind, FieldKind, builtin};
use loam_ui_assets::{LabelRoom, NumberField, property_row};

use super::binding::Binding;
use super::lists::{self, Folds, Item};
use super::sheet::Row;
use super::{color, control, editors, graph, kinds, message, references};
use crate::looks::field_label;

pub(super) fn show_field(ui: &mut Ui, parent: &Binding<'_>, row: &Row, depth: usize) {
    show_row(ui, &parent.member(&row.field.name), row, &label_of(row), depth, None);
}

fn label_of(row: &Row) -> String {
    row.label.clone().unwrap_or_else(|| field_label(&row.field.name))
}

/// A `Morph`'s targets, each as a slider under its name. The mesh decides which there are.
pub(super) fn show_weights(ui: &mut Ui, parent: &Binding<'_>, targets: &Row) {
    let list = parent.member(&targets.field.name);
    for (index, target) in targets.members.iter().enumerate() {
        let label = lists::name_of(target).map_or_else(|| format!("Target {}", index + 1), str::to_owned);
        let weight = target.value.as_record().and_then(|target| target.get("weight")?.as_number()).unwrap_or_default();
        let slider = NumberField::new(&label, Some(weight)).range(weight.min(0.0)..=weight.max(1.0));
        let shown =
            property_row(&label).id_salt(index).is_set(targets.is_set && weight != 0.0).show(ui, |ui| slider.show(ui));
        let binding = list.item(index).member(&"weight".into());
        binding.follow(shown.inner.event, |edit, old| edit.apply(old.as_number().unwrap_or_default()).into());
        if shown.reset_clicked {
            binding.set(0.0.into());
        }
    }
}

/// A mesh's materials. There is one for each of its parts, so none can be added or removed.
pub(super) fn show_slots(ui: &mut Ui, parent: &Binding<'_>, slots: &Row) {
    let list = parent.member(&slots.field.name);
    for (index, slot) in slots.members.iter().enumerate() {
        let label = format!("Material {}", index + 1);
        let editor = |ui: &mut Ui| references::asset(ui, &list.item(index), slot, &label, Some(AssetKind::Material));
        if property_row(&label).is_set(slots.is_set && index == 0).show(ui, editor).reset_clicked {
            list.reset();
        }
    }
}

fn show_row(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, depth: usize, item: Option<Item<'_>>) {
    let folds = Folds(ui.id().with("open"));
    // An item that begins with a control is known by it, so that is edited on the item's own row.
    let lead = row
        .members
        .first()
        .filter(|first| item.is_some() && !row.field.members().is_empty() && first.field.kind == FieldKind::Control);
    let keyed = row.field.graph.filter(|_| row.text.is_none());
    let members = if keyed.is_some() { &[] } else { &row.members[usize::from(lead.is_some())..] };
    let is_open = (keyed.is_some() || !members.is_empty()).then(|| folds.is_open(ui, binding, row, depth, item));
    let problem = row.problem.as_ref().or(lead.and_then(|lead| lead.problem.as_ref()));
    let problem = problem.map(|problem| format!("{label} {problem}"));
    let is_record = keyed.is_none() && row.text.is_none() && !row.field.members().is_empty();
    let summary = (is_record && is_open == Some(false)).then(|| lists::bound_controls(row)).filter(|it| !it.is_empty());
    let room = match item {
        _ if is_record && lead.is_none() && summary.is_none() && row.socket.is_none() => {
            LabelRoom::AllBut(item.map_or(0.0, |_| lists::BUTTONS_WIDTH))
        }
        Some(item) if !item.is_named && (is_open.is_none() || lead.is_some()) => LabelRoom::Number(item.index + 1),
        _ => LabelRoom::Column,
    };
    let show_value = |ui: &mut Ui| match lead {
        Some(lead) => control::show(ui, &binding.member(&lead.field.name), lead, label),
        None if let Some(graph) = keyed => {
            if graph::show_summary(ui, binding, row, label, graph) {
                folds.set_open(ui, binding, is_open == Some(false));
            }
        }
        None if let Some(summary) = &summary => lists::show_names(ui, summary),
        None => show_editor(ui, folds, binding, row, label),
    };
    let shown = property_row(label)
        .id_salt(binding.salt())
        .room(room)
        .tooltip(&row.field.tip)
        .depth(depth)
        .expander(is_open)
        .is_set(row.is_set)
        .problem(problem.as_deref())
        .show(ui, |ui| match item {
            None if let Some(socket) = &row.socket => socket.show(ui, binding.cx, label, show_value),
            None => show_value(ui),
            Some(item) => item.show(ui, folds, label, show_value),
        });
    if shown.reset_clicked {
        binding.reset();
    }
    if row.is_set {
        binding.offer_overrides(&shown.label);
    }
    if shown.expander_clicked {
        folds.set_open(ui, binding, is_open == Some(false));
    }
    if let Some(graph) = keyed.filter(|_| is_open == Some(true)) {
        graph::show_keys(ui, binding, row, label, graph, depth);
    }
    for (index, member) in members.iter().enumerate().filter(|_| is_open == Some(true)) {
        match row.value.as_list() {
            Some(items) => {
                let class = lists::class_of(binding.cx, member);
                let name = lists::name_of(member).or(class.as_deref()).or(member.label.as_deref());
                let label = name.map_or_else(|| format!("Item {}", index + 1), str::to_owned);
                let item = Item { list: binding, index, length: items.len(), is_named: name.is_some() };
                show_row(ui, &binding.item(index), member, &label, depth + 1, Some(item));
            }
            None if row.field.kind == FieldKind::Message => {
                show_row(ui, &binding.in_message(&member.field), member, &label_of(member), depth + 1, None);
            }
            None => show_field(ui, binding, member, depth + 1),
        }
    }
}

fn show_editor(ui: &mut Ui, folds: Folds, binding: &Binding<'_>, row: &Row, label: &str) {
    if let Some(text) = &row.text {
        return kinds::show_text(ui, binding, row, label, text);
    }
    match &row.field.kind {
        FieldKind::Bool => editors::flag(ui, binding, row, label),
        FieldKind::Integer | FieldKind::Number => editors::number(ui, binding, row, label),
        FieldKind::String if let Some(choices) = &row.choices => message::name(ui, binding, row, label, choices),
        FieldKind::String if builtin::is_shown_text(&row.field) => editors::lines(ui, binding, row, label),
        FieldKind::String => editors::text(ui, binding, row, label),
        FieldKind::Control => control::show(ui, binding, row, label),
        FieldKind::Enum(members) => editors::choice(ui, binding, row, label, members),
        FieldKind::Vector => editors::vector(ui, binding, row, label),
        FieldKind::Rotation => editors::rotation(ui, binding, row, label),
        FieldKind::Color => color::show(ui, binding, row, label),
        FieldKind::Asset(kind) => references::asset(ui, binding, row, label, *kind),
        FieldKind::Entity => references::entity(ui, binding, row, label),
        FieldKind::List(item) => lists::show_header(ui, folds, binding, row, label, item),
        FieldKind::Message => message::show(ui, binding, row, label),
        FieldKind::Record(_) => {}
    }
}
