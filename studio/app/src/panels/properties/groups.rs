//! A script's fields and buttons, under the headings that it gives them.

use egui::{Ui, vec2};
use loam_edit::commands::FieldOwner;
use loam_scene::{Button, Group};
use loam_ui_assets::{Tokens, property_heading, property_row};

use super::binding::Binding;
use super::rows::show_field;
use super::sheet::Section;
use crate::looks::field_label;
use crate::session::{Edit, Press};

pub(super) fn show(ui: &mut Ui, binding: &Binding<'_>, section: &Section, subject: &str) {
    let Some(class) = &section.class else { return };
    for group in &class.groups {
        if !(group.title.is_empty() || show_heading(ui, section, group)) {
            continue;
        }
        for name in &group.members {
            if let Some(row) = section.row(name) {
                show_field(ui, binding, row, 0);
            } else if let Some(button) = class.buttons.iter().find(|button| button.name == *name) {
                show_button(ui, binding, section, button, subject);
            }
        }
    }
}

/// Tells whether it is open, which holds for every component of the class.
fn show_heading(ui: &mut Ui, section: &Section, group: &Group) -> bool {
    let id = egui::Id::new(("heading", &section.class_id, &group.title));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(!group.starts_collapsed);
    let hides_problem =
        !is_open && group.members.iter().any(|name| section.row(name).is_some_and(|it| it.problem.is_some()));
    let mut heading = property_heading(ui, &group.title, is_open, hides_problem);
    if !group.tip.is_empty() {
        heading = heading.on_hover_text(&group.tip);
    }
    if heading.clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_open));
    }
    is_open != heading.clicked()
}

fn show_button(ui: &mut Ui, binding: &Binding<'_>, section: &Section, button: &Button, subject: &str) {
    let label = field_label(&button.name);
    let add_button = |ui: &mut Ui| {
        ui.add_sized(vec2(ui.available_width(), Tokens::ROW_HEIGHT), egui::Button::new(&label).truncate())
    };
    let mut response = property_row("").id_salt(&button.name).show(ui, add_button).inner;
    if !button.tip.is_empty() {
        response = response.on_hover_text(&button.tip);
    }
    if let (true, FieldOwner::Components(_, components)) = (response.clicked(), &section.owner) {
        let (label, method) = (format!("{label} on {subject}"), button.method.clone());
        binding.cx.request(Edit::Press(Press { label, components: components.clone(), method }));
    }
}
