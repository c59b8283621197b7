//! The way that a wire takes. It leaves to the right and arrives from the left.

use egui::epaint::{CubicBezierShape, QuadraticBezierShape};
use egui::{Color32, Pos2, Rect, Stroke, Vec2, pos2};

use super::figure::Figure;

pub(super) struct Route {
    pub(super) points: Vec<Pos2>,
    pub(super) middle: Pos2,
}

/// How far a wire that leads back keeps from the nodes.
const CLEARANCE: f32 = 20.0;
const PIECES: usize = 32;
const PIECES_OF_A_BEND: usize = 6;

impl Route {
    /// Each end is a point and the node that it is on. A wire that leads back goes around, so that nodes do not hide it.
    pub(super) fn between((from, source): (Pos2, Rect), (to, target): (Pos2, Rect), figures: &[Figure]) -> Self {
        if to.x > from.x {
            return Self::direct(from, to);
        }
        let (upper, lower) = if source.top() < target.top() { (source, target) } else { (target, source) };
        let level = if lower.top() - upper.bottom() >= CLEARANCE {
            (lower.top() + upper.bottom()) / 2.0
        } else {
            let span = source.union(target);
            let in_the_way = figures.iter().map(Figure::rect).filter(|rect| rect.intersects(span));
            in_the_way.fold(span, Rect::union).bottom() + CLEARANCE
        };
        let (right, left) = (from.x + CLEARANCE, to.x - CLEARANCE);
        let corners = [from, pos2(right, from.y), pos2(right, level), pos2(left, level), pos2(left, to.y), to];
        let points = [from].into_iter().chain(corners.windows(3).flat_map(bend)).chain([to]).collect();
        Self { points, middle: pos2((left + right) / 2.0, level) }
    }

    pub(super) fn direct(from: Pos2, to: Pos2) -> Self {
        let reach = Vec2::X * ((to.x - from.x).abs() / 2.0).max((to.y - from.y).abs() / 3.0).clamp(20.0, 120.0);
        let handles = [from, from + reach, to - reach, to];
        let curve = CubicBezierShape::from_points_stroke(handles, false, Color32::TRANSPARENT, Stroke::NONE);
        let points = (0..=PIECES).map(|piece| curve.sample(piece as f32 / PIECES as f32)).collect();
        Self { points, middle: from.lerp(to, 0.5) }
    }

    pub(super) fn distance_to(&self, point: Pos2) -> f32 {
        let distance = |ends: &[Pos2]| {
            let along = ends[1] - ends[0];
            let share = ((point - ends[0]).dot(along) / along.length_sq().max(f32::EPSILON)).clamp(0.0, 1.0);
            point.distance(ends[0] + along * share)
        };
        self.points.windows(2).map(distance).fold(f32::INFINITY, f32::min)
    }
}

/// Rounds the middle one of three corners.
fn bend(corners: &[Pos2]) -> impl Iterator<Item = Pos2> + use<> {
    let corner = corners[1];
    let toward =
        |other: Pos2| corner + (other - corner).normalized() * (corner.distance(other) / 2.0).min(CLEARANCE * 0.7);
    let handles = [toward(corners[0]), corner, toward(corners[2])];
    let curve = QuadraticBezierShape::from_points_stroke(handles, false, Color32::TRANSPARENT, Stroke::NONE);
    (0..=PIECES_OF_A_BEND).map(move |piece| curve.sample(piece as f32 / PIECES_OF_A_BEND as f32))
}
