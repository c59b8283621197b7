//! The icons of lights, cameras and other things that have no mesh to see or click.

use egui::{Align2, Color32, FontId, Painter, Pos2};
use loam_runtime::{Marker, MarkerKind};
use loam_scene::Key;
use loam_ui_assets::Tokens;

use super::canvas::Element;
use super::reach::Reach;
use super::view::View;
use crate::session::Context;

pub(super) const RADIUS: f32 = 12.0;

/// More icons than this would hide the world; the nearest are shown.
const MOST_ICONS: usize = 300;

/// Draws the icons, and returns where those that can be picked are, nearest first. One that would overlap a nearer one
/// is a dot, as is an emitter inside an instance, and the game's screen covers them.
pub(super) fn show(painter: &Painter, cx: &Context<'_>, view: View, elements: &[Element]) -> Vec<(Key, Pos2)> {
    let markers = cx.session.markers();
    super::tools::paint_paths(painter, cx, view, &markers);
    let on_screen = |marker: Marker| {
        let at = view.project(marker.matrix.translation.into()).filter(|at| view.rect.expand(RADIUS).contains(*at))?;
        Some((view.camera.position.distance(marker.matrix.translation.into()), at, marker))
    };
    let mut markers = Vec::from_iter(markers.into_iter().filter_map(on_screen));
    markers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    markers.truncate(MOST_ICONS);
    markers.retain(|(_, at, _)| !elements.iter().any(|element| element.is_in_front() && element.contains(*at)));
    let mut shown: Vec<Pos2> = Vec::new();
    let mut is_crowded = |at: Pos2| {
        let is_crowded = shown.iter().any(|nearer| nearer.distance(at) < 2.0 * RADIUS);
        shown.extend((!is_crowded).then_some(at));
        is_crowded
    };
    let dots = Vec::from_iter(markers.iter().map(|(_, at, marker)| is_trimming(cx, marker) || is_crowded(*at)));
    for ((_, at, marker), is_dot) in markers.iter().zip(dots).rev() {
        let is_selected = cx.selection().contains(marker.entity);
        let color = match (is_selected, marker.enabled) {
            (true, _) => Tokens::DARK.accent,
            (false, true) => Color32::WHITE,
            (false, false) => Color32::GRAY,
        };
        if is_dot && !is_selected {
            painter.circle(*at, 2.5, color, (1.0, Color32::from_black_alpha(130)));
            continue;
        }
        let reach = Reach::of(marker);
        let lines = if is_selected { reach.lines() } else { Vec::new() };
        for line in lines.into_iter().filter_map(|(from, to)| view.project_line(from, to)) {
            painter.line_segment(line, (1.0, color));
        }
        painter.circle_filled(*at, RADIUS, Color32::from_black_alpha(130));
        painter.text(*at, Align2::CENTER_CENTER, reach.icon(), FontId::proportional(16.0), color);
    }
    markers.into_iter().filter(|(_, _, marker)| marker.pickable).map(|(_, at, marker)| (marker.entity, at)).collect()
}

/// An emitter that comes with a type, like a tree's petals, would put an icon on every instance.
fn is_trimming(cx: &Context<'_>, marker: &Marker) -> bool {
    let is_inner_part = |world: &loam_scene::World| {
        world.base(marker.entity).is_some() && world.parent(marker.entity).is_some_and(|it| world.base(it).is_some())
    };
    marker.kind == MarkerKind::Particles && cx.open.as_ref().is_some_and(|open| is_inner_part(&open.world))
}
