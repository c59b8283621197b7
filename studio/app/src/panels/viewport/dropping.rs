//! Putting things into the world where the pointer is.

use egui::{Pos2, Response, Ui};
use glam::Vec3;
use loam_scene::Place;
use loam_ui_assets::Tokens;

use super::picking::Picker;
use super::view::View;
use crate::actions::assets;
use crate::session::{Context, DraggedAssets};

/// The surface or ground under a point, or failing those a spot `distance` ahead. It is on the grid when snapping is on.
pub(super) fn spot_under(cx: &Context<'_>, view: View, point: Pos2, distance: f32) -> Vec3 {
    const FARTHEST_GROUND: f32 = 10.0;
    let ray = view.ray(point);
    let to_ground =
        Some(-ray.origin.y / ray.direction.y).filter(|length| (0.0..distance * FARTHEST_GROUND).contains(length));
    let surface = cx.session.stage.scene.surface(ray, false).map(|surface| surface.point);
    let spot = surface.or(to_ground.map(|length| ray.at(length).with_y(0.0))).unwrap_or(ray.at(distance));
    let rounded = |step: f32| (spot / step).round() * step + 0.0;
    let tools = cx.session.tools;
    if tools.snapping { rounded(tools.snap_metres).with_y(rounded(0.001).y) } else { rounded(0.001) }
}

/// Models become instances. Scripts and materials go to the entity under the pointer.
pub(super) fn accept_assets(ui: &Ui, area: &Response, picker: &Picker<'_>, distance: f32) {
    let Picker { cx, view, .. } = *picker;
    let Some((dragged, point)) = area.dnd_hover_payload::<DraggedAssets>().zip(ui.ctx().pointer_latest_pos()) else {
        return;
    };
    let is_released = area.dnd_release_payload::<DraggedAssets>().is_some();
    let target = picker.part_at(point).filter(|_| dragged.0.iter().all(|key| assets::is_applicable(cx, *key)));
    if let Some(entity) = target.map(|part| picker.whole(part)) {
        ui.painter().circle_stroke(point, 14.0, (2.0, Tokens::DARK.accent));
        if is_released {
            dragged.0.iter().for_each(|asset| assets::apply_to(cx, *asset, &[entity]));
            cx.select([entity]);
        }
    } else if dragged.0.iter().any(|key| assets::is_placeable(cx, *key)) {
        let spot = spot_under(cx, view, point, distance);
        let corner = |index: usize| spot + [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z][index % 4] * distance * 0.04;
        let edges = (0..4).flat_map(|index| [(corner(index), corner(index + 1)), (spot, corner(index))]);
        for line in edges.filter_map(|(from, to)| view.project_line(from, to)) {
            ui.painter_at(view.rect).line_segment(line, (1.5, Tokens::DARK.accent));
        }
        if is_released {
            assets::place(cx, &dragged.0, Place::LastIn(None), Some(spot));
        }
    } else {
        ui.ctx().set_cursor_icon(egui::CursorIcon::NotAllowed);
    }
}
