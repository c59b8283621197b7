//! The path that is being edited, and the curves of all paths.

use egui::{Color32, Painter, Pos2};
use glam::{Affine3A, Vec3};
use loam_edit::Command;
use loam_edit::commands::{self, FieldOwner};
use loam_runtime::{Marker, MarkerKind};
use loam_scene::builtin::PATH;
use loam_scene::{Key, Record, Spline, Value};
use loam_ui_assets::Tokens;

use crate::panels::viewport::View;
use crate::panels::viewport::pointing::paint_line;
use crate::session::Context;

/// The `Path` of the entity that was selected last.
#[derive(Clone)]
pub(super) struct Course {
    world: Key,
    /// The entity and its component.
    owner: (Key, Key),
    name: String,
    matrix: Affine3A,
    pub(super) values: Record,
    /// Relative to the entity.
    pub(super) points: Vec<Vec3>,
}

const GRAB_RADIUS: f32 = 9.0;
const MOST_PIECES_DRAWN: usize = 40_000;

impl Course {
    pub(super) fn selected(cx: &Context<'_>) -> Option<Self> {
        let (open, key) = (cx.open.as_ref()?, cx.selection().active()?);
        let entity = open.world.entity(key).filter(|entity| !entity.is_locked())?;
        let component = entity.component_of(&PATH.id)?;
        Some(Self {
            world: open.key,
            owner: (key, component.key),
            name: entity.name().to_owned(),
            matrix: open.world.world_matrix(Some(key)).as_affine3a(),
            values: component.values.clone(),
            points: Spline::points_of(&component.values),
        })
    }

    pub(super) fn entity(&self) -> Key {
        self.owner.0
    }

    pub(super) fn places(&self) -> impl Iterator<Item = Vec3> {
        self.points.iter().map(|point| self.matrix.transform_point3(*point))
    }

    pub(super) fn point_at(&self, place: Vec3) -> Vec3 {
        self.matrix.inverse().transform_point3(place)
    }

    pub(super) fn spline(&self) -> Spline {
        Spline::from_values(&self.values, self.matrix)
    }

    /// The index and place of the point under the pointer.
    pub(super) fn point_under(&self, view: View, pointer: Pos2) -> Option<(usize, Vec3)> {
        nearest(view, pointer, self.places().enumerate())
    }

    /// The index that a new point would have on the curve under the pointer, and its place.
    pub(super) fn curve_under(&self, view: View, pointer: Pos2) -> Option<(usize, Vec3)> {
        let ray = view.ray(pointer);
        let across = |point: Vec3| (point - ray.origin).reject_from_normalized(ray.direction);
        let on_piece = |(span, [from, to]): (usize, [Vec3; 2])| {
            let (start, run) = (across(from), across(to) - across(from));
            (span + 1, from.lerp(to, (-start.dot(run) / run.length_squared().max(1e-12)).clamp(0.0, 1.0)))
        };
        nearest(view, pointer, self.spline().pieces().map(on_piece))
    }

    /// `verb` leads up to the path's name.
    pub(super) fn set(&self, verb: &str, field: &str, value: Value) -> Command {
        let owner = FieldOwner::Components(self.world, [self.owner].into());
        commands::set_field(format!("{verb} {}", self.name), owner, vec![field.into()], move |_| Some(value.clone()))
    }

    pub(super) fn store(&self, verb: &str) -> Command {
        self.set(verb, "points", self.points.iter().copied().map(Value::from).collect())
    }
}

pub(in crate::panels::viewport) fn paint_paths(painter: &Painter, cx: &Context<'_>, view: View, markers: &[Marker]) {
    let paths = markers.iter().filter(|marker| marker.kind == MarkerKind::Path);
    let mut paths = Vec::from_iter(paths.map(|marker| (cx.selection().contains(marker.entity), marker)));
    paths.sort_by_key(|(is_selected, _)| !is_selected);
    let mut drawn = 0;
    for (is_selected, marker) in paths {
        if drawn > MOST_PIECES_DRAWN {
            break;
        }
        let spline = Spline::from_values(&marker.values, marker.matrix);
        let stroke = if is_selected { (2.5, Tokens::DARK.accent) } else { (1.5, Color32::from_gray(225)) };
        drawn += spline.pieces().map(|(_, piece)| paint_line(painter, view, piece, stroke)).count();
        let middle = f64::from(spline.length()) / 2.0;
        let (point, way) = (spline.point_at(middle), spline.direction_at(middle));
        if let Some([from, to]) = view.project_line(point, point + way * 0.1).filter(|_| middle > 0.0) {
            let back = (from - to).normalized() * 8.0;
            let barbs = vec![from + back + back.rot90() * 0.7, from, from + back - back.rot90() * 0.7];
            painter.line(barbs, egui::Stroke::from(stroke));
        }
    }
}

fn nearest(view: View, pointer: Pos2, places: impl Iterator<Item = (usize, Vec3)>) -> Option<(usize, Vec3)> {
    let misses = places.filter_map(|found| Some((view.project(found.1)?.distance(pointer), found)));
    misses.filter(|(miss, _)| *miss <= GRAB_RADIUS).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}
