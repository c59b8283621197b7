//! The icons of lights and cameras, which have no mesh to see or click.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2};
use glam::{Affine3A, Vec2, Vec3};
use loam_runtime::{Marker, MarkerKind};
use loam_scene::Key;
use loam_scene::draw::{Lens, Light, LightKind, Projection};
use loam_ui_assets::{Tokens, icons};

use super::view::View;
use crate::session::Context;

pub(super) const RADIUS: f32 = 12.0;

/// More icons than this would hide the world; the nearest are shown.
const MOST_ICONS: usize = 300;

/// Draws the icons, and returns where those that can be picked are, nearest first.
pub(super) fn show(painter: &Painter, cx: &Context<'_>, view: View) -> Vec<(Key, Pos2)> {
    let on_screen = |marker: Marker| {
        let at = view.project(marker.matrix.translation.into()).filter(|at| view.rect.expand(RADIUS).contains(*at))?;
        Some((view.camera.position.distance(marker.matrix.translation.into()), at, marker))
    };
    let mut markers = Vec::from_iter(cx.session.stage.preview.markers().filter_map(on_screen));
    markers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    markers.truncate(MOST_ICONS);
    for (_, at, marker) in markers.iter().rev() {
        let is_selected = cx.selection().contains(marker.entity);
        let (icon, lines) = describe(marker);
        let color = match (is_selected, marker.enabled) {
            (true, _) => Tokens::DARK.accent,
            (false, true) => Color32::WHITE,
            (false, false) => Color32::GRAY,
        };
        for line in lines.into_iter().filter(|_| is_selected).filter_map(|(from, to)| view.project_line(from, to)) {
            painter.line_segment(line, (1.0, color));
        }
        painter.circle_filled(*at, RADIUS, Color32::from_black_alpha(130));
        painter.text(*at, Align2::CENTER_CENTER, icon, FontId::proportional(16.0), color);
    }
    markers.into_iter().filter(|(_, _, marker)| marker.pickable).map(|(_, at, marker)| (marker.entity, at)).collect()
}

/// Its icon, and the lines that show its reach.
fn describe(marker: &Marker) -> (&'static str, Box<dyn Iterator<Item = (Vec3, Vec3)>>) {
    let (_, rotation, apex) = marker.matrix.to_scale_rotation_translation();
    let pose = Affine3A::from_rotation_translation(rotation, apex);
    let ahead = move |corner: Vec2, depth: f32| pose.transform_point3(corner.extend(-depth));
    let circle = |place: Box<dyn Fn(Vec2) -> Vec3>| {
        const SEGMENTS: u32 = 48;
        let point = move |step: u32| place(Vec2::from_angle(step as f32 / SEGMENTS as f32 * TAU));
        (0..SEGMENTS).map(move |step| (point(step), point(step + 1)))
    };
    let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    if marker.kind == MarkerKind::Camera {
        let (near, far) = match Lens::from_values(&marker.values).projection {
            Projection::Perspective { degrees_high } => (0.0, 2.0 * (degrees_high.to_radians() / 2.0).tan()),
            Projection::Orthographic { metres_high } => (metres_high / 2.0, metres_high / 2.0),
        };
        let corner = move |index: usize| (sides[index % 4] + sides[(index + 1) % 4]) * Vec2::new(16.0 / 9.0, 1.0);
        let edges = move |i| {
            [
                (ahead(corner(i) * near, 0.0), ahead(corner(i) * far, 2.0)),
                (ahead(corner(i) * far, 2.0), ahead(corner(i + 1) * far, 2.0)),
            ]
        };
        return (icons::VIDEO_CAMERA, Box::new((0..4).flat_map(edges)));
    }
    let Light { kind, range, .. } = Light::from_values(&marker.values, marker.matrix);
    match kind {
        LightKind::Point => {
            (icons::LIGHTBULB, Box::new(circle(Box::new(move |p| apex + Vec3::new(p.x, 0.0, p.y) * range))))
        }
        LightKind::Directional => {
            (icons::SUN, Box::new(sides.into_iter().map(move |side| (ahead(side * 0.2, 0.0), ahead(side * 0.2, 2.0)))))
        }
        LightKind::Spot { degrees_across } => {
            let Vec2 { x: depth, y: radius } = Vec2::from_angle(degrees_across.to_radians() / 2.0) * range;
            let rim = move |direction: Vec2| ahead(direction * radius, depth);
            (icons::FLASHLIGHT, Box::new(circle(Box::new(rim)).chain(sides.map(|side| (apex, rim(side))))))
        }
    }
}
