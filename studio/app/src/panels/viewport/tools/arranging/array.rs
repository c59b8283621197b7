use egui::{Color32, Painter, Ui};
use glam::{DVec3, Vec3};
use loam_scene::arrange::{self, Measured, Pattern};
use loam_scene::{Key, WorldEditor};

use super::controls::{AXES, caption, choice, count, number, parts, switch};
use super::{Applied, Before, Plan, View};
use crate::panels::viewport::pointing::paint_dot;

/// It holds the options of every shape, so that trying another loses nothing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Array {
    shape: Shape,
    count: usize,
    step: DVec3,
    counts: [usize; 3],
    spacing: DVec3,
    center: DVec3,
    degrees: f64,
    turns: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Line,
    Grid,
    Circle,
}

impl Plan for Array {
    /// Copies start out touching.
    fn new(before: &Before) -> Self {
        let size = before.bounds.size().as_dvec3();
        let spacing = size.map(|side| if side < 0.001 { 1.0 } else { (side * 1000.0).round() / 1000.0 });
        let center = before.subject.pivot - DVec3::Z * (2.0 * spacing.x.max(spacing.z)).ceil();
        let step = DVec3::X * spacing.x;
        Self { shape: Shape::Line, count: 4, step, counts: [3, 1, 3], spacing, center, degrees: 360.0, turns: true }
    }

    fn show_options(&mut self, ui: &mut Ui, _: &Before) {
        choice(ui, &mut self.shape, &[("Line", Shape::Line), ("Grid", Shape::Grid), ("Circle", Shape::Circle)]);
        ui.separator();
        caption(ui, "Count");
        match self.shape {
            Shape::Line => {
                count(ui, "Copies", &mut self.count, None);
                parts(ui, "Step", &mut self.step, &[0, 1, 2]);
            }
            Shape::Grid => {
                for (letter, axis) in AXES {
                    count(ui, &format!("Copies along {letter}"), &mut self.counts[axis], Some(axis));
                }
                parts(ui, "Spacing", &mut self.spacing, &[0, 1, 2]);
            }
            Shape::Circle => {
                count(ui, "Copies", &mut self.count, None);
                parts(ui, "Centre", &mut self.center, &[0, 2]);
                caption(ui, "Arc");
                number(ui, "Degrees of arc", &mut self.degrees, -360.0..=360.0, "°");
                switch(ui, "Turn copies", &mut self.turns);
            }
        }
    }

    fn hint(&self) -> &'static str {
        match self.shape {
            Shape::Line | Shape::Grid => "Drag to where the last one goes",
            Shape::Circle => "Drag to move the centre",
        }
    }

    fn point_at(&mut self, spot: Vec3, grid: Option<f64>, before: &Before) {
        let reach = spot.as_dvec3() - before.subject.anchor;
        let share = |count: usize| count.saturating_sub(1).max(1) as f64;
        // Every copy lands on the grid, and not only the last.
        let snapped = |step: DVec3| grid.map_or(step, |grid| (step / grid).round() * grid + 0.0);
        match self.shape {
            Shape::Line => self.step = snapped(reach / share(self.count)),
            Shape::Grid => {
                let spacing = snapped(reach / DVec3::from_array(self.counts.map(share)));
                // The view's depth, which is the height unless it looks from the side, cannot be dragged.
                self.spacing = DVec3::select(reach.abs().cmpgt(DVec3::splat(1e-3)), spacing, self.spacing);
            }
            Shape::Circle => self.center = spot.as_dvec3(),
        }
    }

    fn paint(&self, painter: &Painter, view: View, _: &Before) {
        if self.shape == Shape::Circle {
            paint_dot(painter, view, self.center.as_vec3(), Color32::WHITE);
        }
    }

    fn verb(&self) -> &'static str {
        "Make an array of"
    }

    fn apply(self, editor: &mut WorldEditor<'_>, keys: &[Key], _: &[Measured]) -> Applied {
        let Self { shape, count, step, counts, spacing, center, degrees, turns } = self;
        let pattern = match shape {
            Shape::Line => Pattern::Line { count, step },
            Shape::Grid => Pattern::Grid { counts, spacing },
            Shape::Circle => Pattern::Circle { count, center, degrees, turns },
        };
        Ok(Some([keys, &arrange::array(editor, keys, pattern)?].concat()))
    }
}
