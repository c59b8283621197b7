//! Putting things into the world where the pointer is.

use egui::{Pos2, Response, Ui};
use glam::Vec3;
use loam_edit::Command;
use loam_scene::{AssetKind, Key, Place, builtin};
use loam_ui_assets::Tokens;

use super::picking::Picker;
use super::view::View;
use crate::actions::assets;
use crate::session::{Context, DraggedAssets, Edit};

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

/// Models become instances. A script or clip goes to the entity under the pointer, a material or texture to the
/// surface, and a panorama to the sky.
pub(super) fn accept_assets(ui: &Ui, area: &Response, picker: &Picker<'_>, distance: f32) {
    let Picker { cx, view, .. } = *picker;
    let hovering = area.dnd_hover_payload::<DraggedAssets>().zip(ui.ctx().pointer_latest_pos());
    let paint = hovering.as_ref().and_then(|(dragged, point)| Some((*dragged.0.first()?, *point)));
    let panorama = paint.map(|(asset, _)| asset).filter(|asset| assets::is_panorama(cx, *asset));
    if try_paint(ui, area, picker, paint.filter(|(asset, _)| panorama.is_none() && assets::is_paint(cx, *asset))) {
        return;
    }
    let Some((dragged, point)) = hovering else { return };
    let is_released = area.dnd_release_payload::<DraggedAssets>().is_some();
    let is_behaviour = |key: &Key| matches!(cx.assets().kind(*key), Some(AssetKind::Script | AssetKind::Clip));
    let target = picker.part_at(point).filter(|_| dragged.0.iter().all(is_behaviour));
    if let Some(panorama) = panorama {
        ui.painter().rect_stroke(view.rect, 0, (2.0, Tokens::DARK.accent), egui::StrokeKind::Inside);
        if is_released {
            assets::use_as_sky(cx, panorama);
        }
    } else if let Some(part) = target {
        let entity = picker.whole(part);
        ui.painter().circle_stroke(point, 14.0, (2.0, Tokens::DARK.accent));
        if is_released {
            // A type's animator may lie between the part and its root.
            let taker = |asset: Key| if cx.assets().kind(asset) == Some(AssetKind::Clip) { part } else { entity };
            dragged.0.iter().for_each(|asset| assets::apply_to(cx, *asset, &[taker(*asset)]));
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

/// Shows a material or texture on the surface under the pointer, or with Shift on its whole instance, as a drag that
/// letting go makes a step of. Tells whether there is such a mesh.
fn try_paint(ui: &Ui, area: &Response, picker: &Picker<'_>, hovering: Option<(Key, Pos2)>) -> bool {
    let Picker { cx, open, .. } = *picker;
    let has_mesh = |key: &Key| open.world.entity(*key).is_some_and(|e| e.component_of(&builtin::MESH.id).is_some());
    let target = hovering.and_then(|(paint, point)| {
        let part = picker.part_at(point)?;
        let face = face_at(picker, part, point);
        let part = Some(part).filter(|part| face.is_some() || has_mesh(part))?;
        ui.painter().circle_stroke(point, 14.0, (2.0, Tokens::DARK.accent));
        let surface = face.or_else(|| cx.session.stage.scene.pick(picker.view.ray(point))?.part);
        Some((paint, part, surface, ui.input(|input| input.modifiers.shift)))
    });
    let id = area.id.with("painted");
    let shown = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), target));
    let is_under_way = cx.session.project.gesture().is_some();
    match target {
        Some((paint, part, surface, is_whole)) if target != shown || !is_under_way => {
            let entities = if is_whole { open.world.subtree(picker.whole(part)).collect() } else { vec![part] };
            cx.request(Edit::Drag(assets::paint(cx, open.key, entities, surface.filter(|_| !is_whole), paint)));
        }
        None if shown.is_some() && is_under_way => cx.request(Edit::Drag(Command::new("", |_| Ok(())))),
        _ => {}
    }
    target.is_some()
}

/// The face under a point, if the entity has a brush.
fn face_at(picker: &Picker<'_>, entity: Key, point: Pos2) -> Option<usize> {
    let ray = picker.view.ray(point);
    Some(picker.open.world.placed_brush(entity)?.1.cast(ray.origin.as_dvec3(), ray.direction.as_dvec3())?.0)
}
