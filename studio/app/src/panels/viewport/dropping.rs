//! Putting things into the world where the pointer is.

use std::f64::consts::FRAC_PI_2;

use egui::{Modifiers, Pos2, Response, Ui};
use glam::{DQuat, DVec3, Vec3};
use loam_edit::Command;
use loam_edit::commands::{self, Motion};
use loam_render::{Among, Ray};
use loam_scene::{AssetKind, Key, Place, builtin};
use loam_ui_assets::Tokens;

use super::picking::Picker;
use super::pointing::{Aim, Footing, paint_dot, paint_readout};
use super::view::View;
use crate::actions::{assets, interface};
use crate::interface::is_element;
use crate::session::{Context, DraggedAssets, Edit};

const PLACING: &str = "asset on the surface";

/// The surface or ground under a point, or failing those a spot `distance` ahead. It is on the grid when snapping is on.
/// For a wall it is the floor in front, since what is made there would be half buried.
pub(super) fn spot_under(cx: &Context<'_>, view: View, point: Pos2, distance: f32) -> Vec3 {
    const STEEPEST_FLOOR: f32 = 0.5;
    let Footing { point, normal } = Aim::by_toolbar(cx, view).footing(point, false, Some(distance));
    if normal.y >= STEEPEST_FLOOR {
        return point;
    }
    let origin = point + normal;
    let floor = cx.session.stage.scene.surface(Ray { origin, direction: Vec3::NEG_Y }, false);
    origin.with_y(floor.map_or(origin.y.min(0.0), |floor| (floor.point.y * 1000.0).round() / 1000.0 + 0.0))
}

/// Models become instances. A script or clip goes to the entity under the pointer, a material or texture to the
/// surface, and a panorama to the sky. Elsewhere a texture becomes a sprite. The interface takes textures and fonts.
pub(super) fn accept_assets(ui: &Ui, area: &Response, picker: &Picker<'_>, distance: f32) {
    let Picker { cx, view, .. } = *picker;
    let hovering = area.dnd_hover_payload::<DraggedAssets>().zip(ui.ctx().pointer_latest_pos());
    let paint = hovering.as_ref().and_then(|(dragged, point)| Some((*dragged.0.first()?, *point)));
    if try_dress(ui, area, picker, paint) {
        return;
    }
    let panorama = paint.map(|(asset, _)| asset).filter(|asset| assets::is_panorama(cx, *asset));
    let sprite = paint.and_then(|(asset, point)| sprite_under(ui, picker, asset, point));
    let paint = paint.filter(|(asset, _)| panorama.is_none() && sprite.is_none() && assets::is_paint(cx, *asset));
    if try_paint(ui, area, picker, paint) {
        ui.data_mut(|data| data.remove::<Option<(Footing, i32)>>(egui::Id::new(PLACING)));
        return;
    }
    let is_behaviour = |key: &Key| matches!(cx.assets().kind(*key), Some(AssetKind::Script | AssetKind::Clip));
    let behaviours = hovering.as_ref().filter(|(dragged, _)| dragged.0.iter().all(is_behaviour));
    // A class that is shown as a new entity must not be taken for that entity's.
    let is_shown = |part: &Key| cx.session.project.gesture().is_some() && cx.selection().contains(*part);
    let target = behaviours.and_then(|(_, point)| picker.part_at(*point)).filter(|part| !is_shown(part)).or(sprite);
    let new = hovering.as_ref().filter(|(dragged, _)| dragged.0.iter().any(|key| assets::is_placeable(cx, *key)));
    let new = new.filter(|_| target.is_none() && panorama.is_none()).map(|(dragged, point)| (&dragged.0[..], *point));
    if try_place(ui, area, picker, new, distance) {
        return;
    }
    let Some((dragged, point)) = hovering else { return };
    let is_released = area.dnd_release_payload::<DraggedAssets>().is_some();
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
            let taker = |asset: Key| if cx.assets().kind(asset) == Some(AssetKind::Script) { entity } else { part };
            dragged.0.iter().for_each(|asset| assets::apply_to(cx, *asset, &[taker(*asset)]));
            cx.select([entity]);
        }
    } else {
        ui.ctx().set_cursor_icon(egui::CursorIcon::NotAllowed);
    }
}

/// Shows assets as entities on the surface under the pointer, as a drag that letting go makes a step of. Tells whether
/// there are any.
fn try_place(ui: &Ui, area: &Response, picker: &Picker<'_>, hovering: Option<(&[Key], Pos2)>, distance: f32) -> bool {
    let (&Picker { cx, open, view, .. }, id) = (picker, egui::Id::new(PLACING));
    let shown = ui.data_mut(|data| data.get_temp_mut_or::<Option<(Footing, i32)>>(id, None).take());
    let shown = shown.filter(|_| cx.session.project.gesture().is_some());
    let Some((dragged, point)) = hovering else {
        shown.inspect(|_| cx.request(Edit::Drag(Command::new("", |_| Ok(())))));
        return false;
    };
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as i32;
    let quarters = shown.map_or(0, |(_, quarters)| quarters) + presses(egui::Key::Q) - presses(egui::Key::E);
    let aim = Aim::new(ui, cx, view);
    let mut footing = aim.footing(point, shown.is_some(), Some(distance));
    let spot = footing.point;
    let lift = shown.filter(|_| footing.normal.y > 0.99).and_then(|(shown, _)| buried_half(cx, shown.point.y));
    let vertex = aim.vertex(point, if shown.is_some() { Among::NotOutlined } else { Among::All });
    footing.point = vertex.unwrap_or(spot + Vec3::Y * lift.unwrap_or_default());
    if shown != Some((footing, quarters)) {
        let up = if cx.session.tools.placing.tilts { footing.normal.as_dvec3().normalize() } else { DVec3::Y };
        let rotation =
            DQuat::from_rotation_arc(DVec3::Y, up) * DQuat::from_rotation_y(f64::from(quarters % 4) * FRAC_PI_2);
        let placement = assets::placement(cx, open.key, dragged, Place::LastIn(None), Some(footing.point));
        let turn = Motion::Rotate { pivot: footing.point.as_dvec3(), rotation };
        cx.request(Edit::Drag(commands::then_move(placement, turn)));
    }
    ui.data_mut(|data| data.insert_temp(id, Some((footing, quarters))));
    let painter = ui.painter_at(view.rect);
    paint_dot(&painter, view, vertex.unwrap_or(spot), Tokens::DARK.accent);
    paint_readout(&painter, view.rect.center_bottom(), "Q and E turn it by quarters".to_owned(), egui::Color32::WHITE);
    if area.dnd_release_payload::<DraggedAssets>().is_some() {
        cx.request(Edit::SelectAssets(Vec::new()));
    }
    true
}

/// How far the selection reaches below its origin at this height, if that is about its middle. Any other origin was put
/// where it is to meet the ground, as with the roots of a tree or the thickness of a tile.
fn buried_half(cx: &Context<'_>, origin: f32) -> Option<f32> {
    let bounds = cx.session.stage.scene.bounds_of(&cx.session.draw_ids(cx.selection().entities()))?;
    let depth = origin - bounds.min.y;
    (0.45..0.55).contains(&(depth / bounds.size().y)).then(|| (depth * 1000.0).round() / 1000.0)
}

/// Shows a material or texture on the surface under the pointer, or with Shift on its whole instance, as a drag that
/// letting go makes a step of. Tells whether there is such a mesh.
fn try_paint(ui: &Ui, area: &Response, picker: &Picker<'_>, hovering: Option<(Key, Pos2)>) -> bool {
    let Picker { cx, open, .. } = *picker;
    let has_mesh = |key: &Key| open.world.entity(*key).is_some_and(|e| e.component_of(&builtin::MESH.id).is_some());
    let target = hovering.and_then(|(paint, point)| {
        // Sprites are passed over, since the texture may be on show as one.
        let part = cx.session.stage.scene.pick(picker.view.ray(point))?.entity;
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

/// Shows a texture or font on the element under the pointer, as a drag that letting go makes a step of. Tells whether
/// there is one.
fn try_dress(ui: &Ui, area: &Response, picker: &Picker<'_>, hovering: Option<(Key, Pos2)>) -> bool {
    let (cx, is_under_way) = (picker.cx, picker.cx.session.project.gesture().is_some());
    let found = hovering.and_then(|(asset, point)| {
        let part =
            picker.part_at(point).filter(|part| picker.open.world.entity(*part).is_some_and(|it| is_element(it)))?;
        Some(((asset, part), point, interface::dress(cx, &[part], asset)?))
    });
    let target = found.as_ref().map(|(target, ..)| *target);
    let shown = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(area.id.with("dressed"), None), target));
    let Some((_, point, command)) = found else {
        shown.filter(|_| is_under_way).inspect(|_| cx.request(Edit::Drag(Command::new("", |_| Ok(())))));
        return false;
    };
    // Whatever the asset was shown as on its way here is taken back.
    try_paint(ui, area, picker, None);
    try_place(ui, area, picker, None, 0.0);
    ui.painter().circle_stroke(point, 14.0, (2.0, Tokens::DARK.accent));
    if target != shown || !is_under_way {
        cx.request(Edit::Drag(command));
    }
    true
}

/// The sprite that a texture would go to, which is never the one that shows it being dragged.
fn sprite_under(ui: &Ui, picker: &Picker<'_>, asset: Key, point: Pos2) -> Option<Key> {
    let Picker { cx, open, view, .. } = *picker;
    let placed = ui.data(|data| data.get_temp::<Option<(Footing, i32)>>(egui::Id::new(PLACING))).flatten();
    let is_placing = placed.is_some() && cx.session.project.gesture().is_some();
    let is_old = |part: Key| !(is_placing && cx.selection().contains(part));
    let is_texture = cx.assets().kind(asset) == Some(AssetKind::Texture);
    let part = is_texture.then(|| cx.session.stage.scene.pick_seen(&view.camera, view.ray(point), is_old))??;
    open.world.entity(part)?.component_of(&builtin::SPRITE.id).map(|_| part)
}

/// The face under a point, if the entity has a brush.
fn face_at(picker: &Picker<'_>, entity: Key, point: Pos2) -> Option<usize> {
    let ray = picker.view.ray(point);
    Some(picker.open.world.placed_brush(entity)?.1.cast(ray.origin.as_dvec3(), ray.direction.as_dvec3())?.0)
}
