//! The controls of the options bar, which change a value in place.

use std::ops::RangeInclusive;

use egui::{RichText, Ui};
use glam::DVec3;
use loam_ui_assets::{Axis, NumberField, Tokens, checkbox};

const WIDTH: f32 = 58.0;
const FARTHEST: f64 = 1e6;

pub(super) const AXES: [(&str, usize); 3] = [("X", 0), ("Y", 1), ("Z", 2)];

pub(super) fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(Tokens::SPACE_SMALL);
    ui.label(RichText::new(text).color(Tokens::of(ui.ctx()).text_dim));
}

/// Tells whether one was clicked.
pub(super) fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(&str, T)]) -> bool {
    let clicks = choices.iter().filter(|(name, choice)| ui.selectable_value(value, *choice, *name).clicked()).count();
    clicks > 0
}

pub(super) fn switch(ui: &mut Ui, label: &str, value: &mut bool) {
    ui.add_space(Tokens::SPACE_SMALL);
    *value = checkbox(ui, Some(*value), label).unwrap_or(*value);
    ui.label(RichText::new(format!("{label} ")).color(Tokens::of(ui.ctx()).text_dim));
}

pub(super) fn number(ui: &mut Ui, label: &str, value: &mut f64, range: RangeInclusive<f64>, suffix: &str) {
    edit(ui, NumberField::new(label, Some(*value)).range(range).suffix(suffix).width(WIDTH), value);
}

pub(super) fn count(ui: &mut Ui, label: &str, value: &mut usize, axis: Option<usize>) {
    const MOST: f64 = 1000.0;
    let mut number = *value as f64;
    let field = NumberField::new(label, Some(number)).range(1.0..=f64::INFINITY).integer(true).width(44.0);
    edit(ui, axis.into_iter().fold(field, |field, axis| field.axis(Axis::ALL[axis])), &mut number);
    *value = number.min(MOST) as usize;
}

/// These parts of a place or offset, each labelled by `name` and its axis.
pub(super) fn parts(ui: &mut Ui, name: &str, vector: &mut DVec3, axes: &[usize]) {
    caption(ui, name);
    for &axis in axes {
        let label = format!("{name} {}", Axis::ALL[axis].letter());
        let field = NumberField::new(&label, Some(vector[axis])).axis(Axis::ALL[axis]).speed(0.02).width(WIDTH);
        edit(ui, field, &mut vector[axis]);
    }
}

fn edit(ui: &mut Ui, field: NumberField<'_>, value: &mut f64) {
    *value = field.show(ui).edited(ui, *value).unwrap_or(*value);
    *value = value.clamp(-FARTHEST, FARTHEST);
}
