//! A glyph as polygons, and what is made of them: a wider glyph, coverage and triangles.

use std::f32::consts::PI;

use glam::Vec2;
use loam_scene::draw::{FlatMesh, Rect};
use lyon_tessellation::geom::{CubicBezierSegment, QuadraticBezierSegment};
use lyon_tessellation::math::{Point, point};
use skrifa::outline::OutlinePen;
use zeno::{Command, Mask, Vector};

use crate::mesh::mesh_of;

/// In texels, with Y down. What any of them winds around is filled.
pub(crate) struct Contours {
    polygons: Vec<Vec<Vec2>>,
    /// How far a polygon may stray from the curve that it stands for.
    tolerance: f32,
    /// Nothing of a sound glyph lies this far from its origin.
    reach: f32,
    /// How many of the pen's units make a texel.
    enlarged: f32,
    points: usize,
    is_sound: bool,
}

const MAX_POINTS: usize = 20_000;

impl Contours {
    pub(crate) fn new(tolerance: f32, reach: f32, enlarged: f32) -> Self {
        Self { polygons: Vec::new(), tolerance, reach, enlarged, points: 0, is_sound: true }
    }

    /// `None` for a blank glyph, or one that only a damaged font would hold.
    pub(crate) fn finish(mut self) -> Option<Self> {
        let least = self.tolerance * 0.1;
        for polygon in &mut self.polygons {
            polygon.dedup_by(|a, b| a.distance(*b) < least);
            if polygon.len() > 1 && polygon[0].distance(polygon[polygon.len() - 1]) < least {
                polygon.pop();
            }
        }
        self.polygons.retain(|polygon| polygon.len() >= 3);
        (self.is_sound && !self.polygons.is_empty()).then_some(self)
    }

    pub(crate) fn transform(&mut self, change: impl Fn(Vec2) -> Vec2) {
        self.polygons.iter_mut().flatten().for_each(|point| *point = change(*point));
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.polygons.iter().flatten().map(|&at| Rect { min: at, max: at }).reduce(Rect::union).unwrap_or_default()
    }

    /// Moves every edge outwards, with round corners. At an inner corner the polygon returns through the corner itself,
    /// so it winds once more around the strip beside each edge, and never the other way, even where a hole closes.
    pub(crate) fn widen(&mut self, by: f32) {
        let area: f32 = self.polygons.iter().flat_map(|it| corners(it)).map(|[_, at, next]| at.perp_dot(next)).sum();
        let (sense, step) = (area.signum(), (8.0 * self.tolerance / by).sqrt().min(1.0));
        for polygon in &mut self.polygons {
            let mut wider = Vec::new();
            for [last, at, next] in corners(polygon) {
                let [before, after] = [at - last, next - at].map(|edge| -edge.normalize_or_zero().perp() * sense * by);
                let turn = before.perp_dot(after).atan2(before.dot(after));
                let room = last.distance(at).min(at.distance(next)) / 2.0;
                let is_outer = turn * sense > 0.0 || turn.abs() > PI - 1e-3;
                if turn.abs() < step && (is_outer || by * (turn / 2.0).tan().abs() < room) {
                    wider.push(at + (before + after) / (1.0 + turn.cos()));
                } else if is_outer {
                    let steps = (turn.abs() / step).ceil();
                    let angles = (0..=steps as u32).map(|index| turn.abs() * sense * index as f32 / steps);
                    wider.extend(angles.map(|angle| at + Vec2::from_angle(angle).rotate(before)));
                } else {
                    wider.extend([at + before, at, at + after]);
                }
            }
            *polygon = wider;
        }
    }

    pub(crate) fn coverage(&self, [width, height]: [u32; 2]) -> Vec<u8> {
        let mut commands = Vec::new();
        for polygon in &self.polygons {
            let mut points = polygon.iter().map(|at| Vector::new(at.x, at.y));
            commands.extend(points.next().map(Command::MoveTo));
            commands.extend(points.map(Command::LineTo).chain([Command::Close]));
        }
        Mask::new(&commands).size(width, height).render().0
    }

    pub(crate) fn mesh(&self) -> Option<FlatMesh> {
        mesh_of(&self.polygons)
    }

    /// Where the pen is, if it may go on through these points.
    fn admit(&mut self, numbers: &[f32]) -> Option<Point> {
        self.is_sound &=
            self.points < MAX_POINTS && numbers.iter().all(|number| number.abs() < self.reach * self.enlarged);
        let at = self.polygons.last()?.last().filter(|_| self.is_sound)?;
        Some(point(at.x, -at.y) * self.enlarged)
    }

    fn add(&mut self, to: Point) {
        self.points += 1;
        if let Some(polygon) = self.polygons.last_mut() {
            polygon.push(Vec2::new(to.x, -to.y) / self.enlarged);
        }
    }
}

/// Each point between its neighbours.
fn corners(polygon: &[Vec2]) -> impl Iterator<Item = [Vec2; 3]> {
    let count = polygon.len();
    (0..count).map(move |index| [polygon[(index + count - 1) % count], polygon[index], polygon[(index + 1) % count]])
}

impl OutlinePen for Contours {
    fn move_to(&mut self, x: f32, y: f32) {
        self.admit(&[x, y]);
        if self.is_sound {
            self.polygons.push(Vec::new());
            self.add(point(x, y));
        }
    }

    fn line_to(&mut self, x: f32, y: f32) {
        if self.admit(&[x, y]).is_some() {
            self.add(point(x, y));
        }
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        if let Some(from) = self.admit(&[cx, cy, x, y]) {
            let curve = QuadraticBezierSegment { from, ctrl: point(cx, cy), to: point(x, y) };
            curve.for_each_flattened(self.tolerance * self.enlarged, &mut |line| self.add(line.to));
        }
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        if let Some(from) = self.admit(&[cx0, cy0, cx1, cy1, x, y]) {
            let curve = CubicBezierSegment { from, ctrl1: point(cx0, cy0), ctrl2: point(cx1, cy1), to: point(x, y) };
            curve.for_each_flattened(self.tolerance * self.enlarged, &mut |line| self.add(line.to));
        }
    }

    fn close(&mut self) {}
}
