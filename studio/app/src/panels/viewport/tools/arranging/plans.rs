//! Mirroring, lining up and varying.

use egui::{Painter, Ui};
use glam::{DVec3, Vec3};
use loam_scene::arrange::{self, Measured, Side, Variation};
use loam_scene::{Key, WorldEditor};
use loam_ui_assets::{Axis, Tokens};

use super::controls::{AXES, caption, choice, number, parts, switch};
use super::{Applied, Before, Plan, View};
use crate::panels::viewport::pointing::paint_line;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Mirror {
    axis: usize,
    /// A point of the plane.
    through: DVec3,
    as_copy: bool,
}

impl Plan for Mirror {
    fn new(before: &Before) -> Self {
        Self { axis: 0, through: before.bounds.max.as_dvec3(), as_copy: true }
    }

    fn show_options(&mut self, ui: &mut Ui, before: &Before) {
        choice(ui, &mut self.axis, &AXES);
        ui.separator();
        parts(ui, "At", &mut self.through, &[self.axis]);
        let places = [
            ("Min", before.bounds.min.as_dvec3()),
            ("Pivot", before.subject.pivot),
            ("Max", before.bounds.max.as_dvec3()),
            ("World origin", DVec3::ZERO),
        ];
        choice(ui, &mut self.through, &places);
        ui.separator();
        switch(ui, "As a copy", &mut self.as_copy);
    }

    fn hint(&self) -> &'static str {
        "Drag to move the mirror"
    }

    fn point_at(&mut self, spot: Vec3, _: Option<f64>, _: &Before) {
        self.through = spot.as_dvec3();
    }

    fn paint(&self, painter: &Painter, view: View, before: &Before) {
        let (mut middle, half) = (before.bounds.center(), before.bounds.size() * 0.6 + 0.5);
        middle[self.axis] = self.through[self.axis] as f32;
        let [u, v] = [1, 2].map(|next| Vec3::AXES[(self.axis + next) % 3] * half);
        for edge in [u + v, u - v, -u - v, v - u, u + v].map(|corner| middle + corner).array_windows() {
            paint_line(painter, view, *edge, (2.0, Tokens::DARK.axis(Axis::ALL[self.axis])));
        }
    }

    fn verb(&self) -> &'static str {
        "Mirror"
    }

    fn apply(self, editor: &mut WorldEditor<'_>, keys: &[Key], _: &[Measured]) -> Applied {
        arrange::mirror(editor, keys, self.axis, self.through[self.axis], self.as_copy).map(Some)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Align {
    distributes: bool,
    axis: usize,
    /// `None` is by gaps.
    side: Option<Side>,
}

impl Plan for Align {
    /// It starts on the level axis along which the entities are nearest to being in line.
    fn new(before: &Before) -> Self {
        let size = before.bounds.size();
        Self { distributes: false, axis: if size.x < size.z { 0 } else { 2 }, side: Some(Side::Center) }
    }

    fn show_options(&mut self, ui: &mut Ui, before: &Before) {
        if choice(ui, &mut self.distributes, &[("Align", false), ("Distribute", true)]) {
            let start = Self::new(before);
            *self = if self.distributes { Self { distributes: true, axis: 2 - start.axis, side: None } } else { start };
        }
        ui.separator();
        choice(ui, &mut self.axis, &AXES);
        ui.separator();
        let sides = [
            ("Gaps", None),
            ("Min", Some(Side::Min)),
            ("Centres", Some(Side::Center)),
            ("Max", Some(Side::Max)),
            ("Pivots", Some(Side::Origin)),
        ];
        choice(ui, &mut self.side, &sides[usize::from(!self.distributes)..]);
    }

    fn hint(&self) -> &'static str {
        if self.distributes {
            "The outermost two stay where they are"
        } else {
            "The others line up with the one selected last"
        }
    }

    fn verb(&self) -> &'static str {
        if self.distributes { "Distribute" } else { "Align" }
    }

    fn apply(self, editor: &mut WorldEditor<'_>, _: &[Key], measured: &[Measured]) -> Applied {
        let offsets = match self.side.filter(|_| !self.distributes) {
            Some(side) => arrange::alignment(measured, self.axis, side),
            None => arrange::distribution(measured, self.axis, self.side),
        };
        arrange::shift(editor, &offsets).map(|()| None)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Vary(Variation);

impl Plan for Vary {
    fn new(_: &Before) -> Self {
        Self(Variation { yaw: 180.0, scale: [0.9, 1.1], seed: Key::generate().bits() })
    }

    fn show_options(&mut self, ui: &mut Ui, _: &Before) {
        let Variation { yaw, scale: [least, most], seed } = &mut self.0;
        caption(ui, "Yaw ±");
        number(ui, "Random yaw", yaw, 0.0..=180.0, "°");
        caption(ui, "Scale from");
        number(ui, "Least scale", least, 0.01..=f64::INFINITY, "×");
        caption(ui, "to");
        number(ui, "Greatest scale", most, 0.01..=f64::INFINITY, "×");
        ui.add_space(Tokens::SPACE_SMALL);
        *seed += u64::from(ui.button("Shuffle").clicked());
    }

    fn verb(&self) -> &'static str {
        "Vary"
    }

    fn apply(self, editor: &mut WorldEditor<'_>, keys: &[Key], _: &[Measured]) -> Applied {
        arrange::vary(editor, keys, self.0).map(|()| None)
    }
}
