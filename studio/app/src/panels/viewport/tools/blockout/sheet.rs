//! A plane to draw on. Its grid is the one that a face in that plane shows.

use egui::{Color32, Pos2};
use glam::DVec3;
use loam_scene::brush::face_axes;
use loam_ui_assets::Tokens;

use super::hand::Hand;

#[derive(Clone, Copy)]
pub(super) struct Sheet {
    pub(super) normal: DVec3,
    /// Rightwards and downwards.
    pub(super) axes: [DVec3; 2],
    /// From the world's origin, along the normal.
    offset: f64,
}

/// Metres beyond which a ray that grazes the plane counts as missing it.
const FARTHEST: f64 = 20_000.0;

impl Sheet {
    pub(super) fn new(point: DVec3, normal: DVec3) -> Self {
        let normal = if normal.abs().max_element() > 1.0 - 1e-9 { normal.round() } else { normal };
        Self { normal, axes: face_axes(normal), offset: normal.dot(point) }
    }

    /// The surface under a point, or else the ground. An orthographic view along an axis draws square to itself.
    pub(super) fn under(hand: &Hand<'_>, point: Pos2) -> Self {
        let found = hand.cx.session.stage.scene.surface(hand.view.ray(point), false);
        let (spot, normal) = found.map_or((DVec3::ZERO, DVec3::Y), |it| (it.point.as_dvec3(), it.normal.as_dvec3()));
        let square = hand.flat_view().filter(|forward| forward.abs().max_element() > 0.999).map(|it| -it.round());
        // On a slope, what is drawn still stands upright.
        let level = (normal.y.abs() > 0.5 || normal.abs().max_element() > 0.9999).then(|| nearest_axis(normal));
        match square.or(level) {
            Some(axis) if axis.dot(normal) > 0.9999 => Self::new((spot * 1000.0).round() / 1000.0, axis),
            Some(axis) => Self::new(axis * (spot.dot(axis) / hand.step).floor() * hand.step, axis),
            None => Self::new(spot, normal.normalize_or(DVec3::Y)),
        }
    }

    pub(super) fn hit(&self, hand: &Hand<'_>, point: Pos2) -> Option<DVec3> {
        let (origin, direction) = hand.ray(point);
        let distance = (self.offset - self.normal.dot(origin)) / self.normal.dot(direction);
        let nearest = if hand.flat_view().is_some() { -FARTHEST } else { 0.0 };
        (nearest..FARTHEST).contains(&distance).then(|| origin + direction * distance)
    }

    pub(super) fn snapped(&self, hand: &Hand<'_>, spot: DVec3) -> DVec3 {
        self.axes.iter().map(|axis| axis * hand.snap(axis.dot(spot))).sum::<DVec3>() + self.normal * self.offset
    }

    /// The crossing of the grid that is under a point.
    pub(super) fn crossing(&self, hand: &Hand<'_>, point: Pos2) -> Option<DVec3> {
        Some(self.snapped(hand, self.hit(hand, point)?))
    }

    /// As [`Self::crossing`], and shows it.
    pub(super) fn mark(&self, hand: &Hand<'_>, point: Pos2) -> Option<DVec3> {
        let spot = self.crossing(hand, point)?;
        for arm in self.axes.map(|axis| axis * hand.step) {
            hand.line([spot - arm, spot + arm], 1.5, Tokens::DARK.accent);
        }
        hand.dot(spot, 3.5, Color32::WHITE);
        Some(spot)
    }

    /// The two sides of the rectangle between two spots.
    pub(super) fn sides(&self, from: DVec3, to: DVec3) -> [DVec3; 2] {
        self.axes.map(|axis| axis * axis.dot(to - from))
    }

    /// Shows that rectangle, with its size.
    pub(super) fn show_rectangle(&self, hand: &Hand<'_>, from: DVec3, to: DVec3) {
        let [across, down] = self.sides(from, to);
        hand.light(&[from, from + across, to, from + down]);
        hand.dimensions(to, &[-across, -down]);
    }
}

pub(super) fn nearest_axis(direction: DVec3) -> DVec3 {
    let axis = direction.abs().max_position();
    DVec3::AXES[axis] * direction[axis].signum()
}
