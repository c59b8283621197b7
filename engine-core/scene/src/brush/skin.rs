//! The outside of a brush: its faces, less what lies against another of its solids.
//!
//! Faces of solids that overlap, rather than touch, are kept whole.

use glam::DVec3;

use super::solid::{bounds, distinct, meet};
use super::{Brush, Face};

/// Metres within which a corner counts as on a plane or a line.
const ON: f64 = 1e-5;
/// A face that would fall into more pieces than this is kept whole.
const MOST_PIECES: usize = 64;

impl Brush {
    /// Convex pieces of faces. Each has a corner wherever another has one on its edge, so no crack opens between them.
    pub(super) fn skin(&self) -> Vec<Face> {
        if self.solids.len() == 1 {
            return self.faces().cloned().collect();
        }
        // Faces that lie against each other have opposite marks, so sorting finds them.
        let mark = |face: &Face| face.normal().dot(face.corners()[0] + DVec3::new(1.37, 3.11, 7.73));
        let mut marked = Vec::from_iter(self.faces().map(|face| (mark(face), bounds([face]), face)));
        marked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let bare = |face: &Face| {
            let (around, opposite) = (bounds([face]), near(&marked, |it| it.0, [-mark(face); 2], 1e-3));
            let covers = opposite.iter().filter(|(_, other, cover)| {
                meet(around, *other, ON)
                    && cover.normal().dot(face.normal()) < 0.0
                    && cover.corners().iter().all(|corner| face.height_of(*corner).abs() < ON)
            });
            let pieces = covers.map(|(.., cover)| cover).try_fold(vec![face.clone()], |pieces, cover| {
                Some(Vec::from_iter(pieces.iter().flat_map(|piece| beside(piece, cover))))
                    .filter(|pieces| pieces.len() <= MOST_PIECES)
            });
            pieces.unwrap_or_else(|| vec![face.clone()])
        };
        stitched(&Vec::from_iter(self.faces().flat_map(bare)))
    }
}

impl Face {
    /// Triangles of its corners' indices. Where corners lie in a line, all are used and no triangle is flat.
    pub(super) fn triangles(&self) -> Vec<[usize; 3]> {
        let (corners, mut triangles) = (self.corners(), Vec::new());
        let mut left = Vec::from_iter(0..corners.len());
        while left.len() >= 3 {
            let ear = |at: usize| [left.len() - 1, 0, 1].map(|step| left[(at + step) % left.len()]);
            let is_sound = |at: &usize| {
                let [before, here, after] = ear(*at);
                let is_aside =
                    |index: usize| distance_from_line(corners[index], [corners[before], corners[after]]) > ON;
                is_aside(here) && left.iter().any(|other| *other != here && is_aside(*other))
            };
            let at = (1..left.len()).chain([0]).find(is_sound).unwrap_or(1);
            triangles.push(ear(at));
            left.remove(at);
        }
        triangles
    }
}

/// The pieces of a face that `cover`, which looks the other way, leaves bare.
fn beside(face: &Face, cover: &Face) -> Vec<Face> {
    let (mut rest, mut pieces) = (face.clone(), Vec::new());
    for [from, to] in cover.edges() {
        let outwards = (to - from).cross(cover.normal()).normalize_or_zero();
        let Some(within) = behind(&rest, from, outwards) else { return vec![face.clone()] };
        pieces.extend(behind(&rest, from, -outwards));
        rest = within;
    }
    pieces
}

/// The part of a face behind a plane.
fn behind(face: &Face, point: DVec3, normal: DVec3) -> Option<Face> {
    let mut corners = Vec::new();
    for [from, to] in face.edges() {
        let [start, end] = [from, to].map(|corner| normal.dot(corner - point));
        corners.extend((start <= ON).then_some(from));
        corners.extend((start.min(end) < -ON && start.max(end) > ON).then(|| from.lerp(to, start / (start - end))));
    }
    let has_area = corners.len() >= 3 && corners.iter().any(|corner| normal.dot(corner - point) < -ON);
    has_area.then(|| face.with_corners(corners))
}

fn stitched(faces: &[Face]) -> Vec<Face> {
    let by_axis = [0, 1, 2].map(|axis| {
        let mut points = distinct(faces);
        points.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        points
    });
    let along = |[from, to]: [DVec3; 2]| {
        let span = |axis: usize| near(&by_axis[axis], |it| it[axis], [from.min(to)[axis], from.max(to)[axis]], ON);
        let (way, length) = (to - from).normalize_and_length();
        let nearby = (0..3).map(span).min_by_key(|points| points.len()).unwrap_or_default();
        let placed = nearby.iter().map(|point| (way.dot(point - from), *point));
        let is_between = |(at, point): &(f64, DVec3)| {
            (ON..length - ON).contains(at) && point.distance_squared(from + way * *at) < ON * ON / 100.0
        };
        let mut between = Vec::from_iter(placed.filter(is_between));
        between.sort_by(|a, b| a.0.total_cmp(&b.0));
        between.dedup_by(|a, b| a.0 - b.0 < ON);
        [from].into_iter().chain(between.into_iter().map(|(_, point)| point))
    };
    faces.iter().map(|face| face.with_corners(face.edges().flat_map(along).collect())).collect()
}

/// The items, which are sorted by `number`, that are within `margin` of a span.
fn near<T>(sorted: &[T], number: impl Fn(&T) -> f64, [low, high]: [f64; 2], margin: f64) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| number(item) < low - margin)..];
    &rest[..rest.partition_point(|item| number(item) <= high + margin)]
}

fn distance_from_line(point: DVec3, [from, to]: [DVec3; 2]) -> f64 {
    (point - from).cross((to - from).normalize_or_zero()).length()
}
