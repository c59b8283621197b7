//! The editors for plain values.

use egui::{EventFilter, Key, Ui};
use glam::{Quat, Vec3};
use loam_scene::{Field, FieldKind, Name, Value, euler_degrees, rotation_from_degrees};
use loam_ui_assets::{
    Axis, NumberEvent, NumberField, TextEvent, TextField, Tokens, checkbox, drop_down, slider, text_area,
};

use super::binding::Binding;
use super::sheet::Row;
use super::units;
use crate::session::Edit;

pub(super) fn flag(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    if let Some(checked) = checkbox(ui, row.shared_value().and_then(Value::as_bool), label) {
        binding.set(checked.into());
    }
}

pub(super) fn text(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let field = TextField::new(label, row.shared_value().and_then(Value::as_str)).show(ui);
    if binding.wants_keyboard(ui) {
        field.response.request_focus();
    }
    if let Some(text) = field.committed {
        binding.set(text.as_str().into());
    }
}

/// A text of several lines, which shows in the viewport as it is typed.
pub(super) fn lines(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let shown = ui.vertical(|ui| text_area(ui, label, row.shared_value().and_then(Value::as_str)));
    let Some(event) = shown.inner.1 else { return };
    if binding.cx.session.is_trying() && !matches!(event, TextEvent::Typed(_)) {
        binding.cx.request(Edit::CancelDrag);
    }
    match event {
        TextEvent::Typed(text) => binding.cx.request(Edit::Try(binding.setter()(text.as_str().into()))),
        TextEvent::Committed(text) => binding.set(text.as_str().into()),
        TextEvent::Cancelled => {}
    }
}

pub(super) fn choice(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str, members: &[Name]) {
    let chosen = row.shared_value().and_then(Value::as_str);
    let list = drop_down(label).width(ui.available_width()).selected_text(chosen.unwrap_or("Mixed"));
    let shown = list.show_ui(ui, |ui| {
        for member in members {
            if ui.selectable_label(chosen == Some(member), member.as_str()).clicked() {
                binding.set(Value::String(member.clone()));
                ui.close();
            }
        }
    });
    ui.ctx().accesskit_node_builder(shown.response.id, |node| node.set_label(label));
    // While the list is open, Up and Down choose.
    if shown.inner.is_some() && shown.response.has_focus() {
        let arrows = EventFilter { vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(shown.response.id, arrows));
        let step =
            ui.input(|it| isize::from(it.key_pressed(Key::ArrowDown)) - isize::from(it.key_pressed(Key::ArrowUp)));
        let now = members.iter().position(|member| chosen == Some(member));
        let next = now.map_or(Some(0), |now| now.checked_add_signed(step)).filter(|_| step != 0);
        if let Some(member) = next.and_then(|next| members.get(next)) {
            binding.set(Value::String(member.clone()));
        }
    } else {
        ui.memory_mut(|memory| memory.set_focus_lock_filter(shown.response.id, EventFilter::default()));
    }
}

pub(super) fn number(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    const BESIDE_SLIDER: f32 = 52.0;
    let (value, is_whole) = (row.shared_value().and_then(Value::as_number), row.field.kind == FieldKind::Integer);
    let rounded = move |number: f64| if is_whole { number.round() } else { number };
    let mut field = bounded(label, value, &row.field).integer(is_whole).suffix(units::of(&row.field));
    let mut slid = None;
    if let (true, Some(min), Some(max)) = (row.field.is_slider, row.field.min, row.field.max) {
        let range = if is_whole { min.ceil()..=max.floor() } else { min..=max };
        let width = ui.available_width() - BESIDE_SLIDER - Tokens::SPACE_SMALL;
        slid = slider(ui, label, value, range, row.field.step.or(is_whole.then_some(1.0)), width);
        field = field.unfilled();
    }
    if let Some(step) = row.field.step {
        field = field.step(step);
    }
    let event = field.show(ui).event.or(slid);
    binding.follow(event, move |edit, old| rounded(edit.apply(old.as_number().unwrap_or_default())).into());
}

pub(super) fn vector(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    for (axis, event) in show_axes(ui, row, label, row.value.as_vector().unwrap_or_default(), |field| field.speed(0.02))
    {
        binding.follow(event, move |edit, old| {
            let mut vector = old.as_vector().unwrap_or_default();
            vector[axis] = edit.apply(vector[axis].into()) as f32;
            vector.into()
        });
    }
}

/// Many sets of angles make one rotation. Remembering the set that the user typed keeps X = 100 from turning into
/// X = 80, Y = 180, Z = 180 under their hands.
pub(super) fn rotation(ui: &mut Ui, binding: &Binding<'_>, row: &Row, label: &str) {
    let angles_of = |rotation: &Value, typed: Vec3| match rotation.as_rotation().unwrap_or(Quat::IDENTITY) {
        rotation if rotation == rotation_from_degrees(typed) => typed,
        rotation => euler_degrees(rotation),
    };
    let id = ui.id().with("angles");
    let (mut before_drag, mut typed) = ui.data(|data| data.get_temp::<(Vec3, Vec3)>(id)).unwrap_or_default();
    let shown = angles_of(&row.value, typed);
    if binding.cx.session.project.gesture().is_none() {
        before_drag = shown;
    }
    for (axis, event) in show_axes(ui, row, label, shown, |field| field.speed(0.5).suffix("°")) {
        let edited = move |edit: loam_ui_assets::NumberEdit, mut angles: Vec3| {
            angles[axis] = edit.apply(angles[axis].into()) as f32;
            angles
        };
        if let Some(NumberEvent::Scrub(edit) | NumberEvent::Commit(edit)) = event {
            typed = edited(edit, before_drag);
        }
        binding.follow(event, move |edit, old| rotation_from_degrees(edited(edit, angles_of(old, before_drag))).into());
    }
    ui.data_mut(|data| data.insert_temp(id, (before_drag, typed)));
}

fn show_axes(
    ui: &mut Ui,
    row: &Row,
    label: &str,
    parts: Vec3,
    adjust: impl for<'f> Fn(NumberField<'f>) -> NumberField<'f>,
) -> [(usize, Option<NumberEvent>); 3] {
    let width = ((ui.available_width() - 2.0 * Tokens::SPACE_SMALL) / 3.0).floor();
    [0, 1, 2].map(|index| {
        let axis = Axis::ALL[index];
        let (label, part) =
            (format!("{label} {}", axis.letter()), (!row.mixed.test(index)).then_some(parts[index].into()));
        (index, adjust(bounded(&label, part, &row.field)).axis(axis).width(width).show(ui).event)
    })
}

fn bounded<'a>(label: &'a str, value: Option<f64>, field: &Field) -> NumberField<'a> {
    NumberField::new(label, value).range(field.min.unwrap_or(f64::NEG_INFINITY)..=field.max.unwrap_or(f64::INFINITY))
}
