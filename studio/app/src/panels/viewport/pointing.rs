//! Turning the pointer into a place in the world, with snapping, and saying where that is.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Response, Ui, vec2};
use glam::Vec3;
use loam_render::Among;
use loam_scene::draw::Projection;
use loam_ui_assets::{Tokens, format_number, icon_button, icons};

use super::view::View;
use crate::actions::{self, arrange};
use crate::session::Context;

/// Points on the screen within which a vertex draws the pointer.
const VERTEX_REACH: f32 = 24.0;

pub(super) struct Aim<'a> {
    cx: &'a Context<'a>,
    pub(super) view: View,
    /// The grid's step, while snapping to it.
    pub(super) step: Option<f32>,
    pub(super) to_vertices: bool,
}

/// A place to put something.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Footing {
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
}

impl<'a> Aim<'a> {
    /// As the toolbar says, and the keys that are held.
    pub(super) fn new(ui: &Ui, cx: &'a Context<'a>, view: View) -> Self {
        let (tools, is_typing) = (cx.session.tools, ui.ctx().egui_wants_keyboard_input());
        let (held, is_ending) = ui.input(|input| {
            let is_ending = input.pointer.primary_released() && !input.pointer.primary_pressed();
            ((input.modifiers.command, input.key_down(egui::Key::V)), is_ending)
        });
        // A key that is let go together with the button must not undo the snap that was shown.
        let (ctrl, v) = ui.data_mut(|data| {
            let known = data.get_temp_mut_or(egui::Id::new("snapping keys"), held);
            *known = if is_ending { *known } else { held };
            *known
        });
        let step = (tools.snapping != ctrl).then_some(tools.snap_metres);
        Self { cx, view, step, to_vertices: tools.placing.to_vertices || (v && !ctrl && !is_typing) }
    }

    pub(super) fn by_toolbar(cx: &'a Context<'a>, view: View) -> Self {
        Self { cx, view, step: cx.session.tools.snapping.then_some(cx.session.tools.snap_metres), to_vertices: false }
    }

    /// `None` unless snapping to vertices.
    pub(super) fn vertex(&self, pointer: Pos2, among: Among) -> Option<Vec3> {
        self.to_vertices.then(|| self.nearest_vertex(pointer, among))?
    }

    pub(super) fn nearest_vertex(&self, pointer: Pos2, among: Among) -> Option<Vec3> {
        let (view, reach) = (self.view, 2.0 * VERTEX_REACH / self.view.rect.height().max(1.0));
        let (scene, ndc) = (&self.cx.session.stage.scene, view.device_coordinates(pointer));
        scene.nearest_vertex(&view.camera, view.aspect(), ndc, reach, among)
    }

    /// The vertex under the pointer, or else the footing.
    pub(super) fn spot(&self, pointer: Pos2) -> Vec3 {
        self.vertex(pointer, Among::All).unwrap_or_else(|| self.footing(pointer, false, None).point)
    }

    /// In an orthographic view, where depth cannot be seen, a spot is brought to the depth of another.
    pub(super) fn at_depth_of(&self, spot: Vec3, other: Vec3) -> Vec3 {
        let (forward, projection) = (self.view.camera.forward(), self.view.camera.lens.projection);
        let is_unseen = matches!(projection, Projection::Orthographic { .. });
        if is_unseen { Vec3::select(forward.abs().cmpgt(Vec3::splat(0.999)), other, spot) } else { spot }
    }

    /// The surface or ground under the pointer, or failing those a spot `distance` ahead.
    pub(super) fn footing(&self, pointer: Pos2, skip_selected: bool, distance: Option<f32>) -> Footing {
        const FARTHEST_GROUND: f32 = 10.0;
        let (ray, camera) = (self.view.ray(pointer), self.view.camera);
        if let Some(surface) = self.cx.session.stage.scene.surface(ray, skip_selected) {
            return Footing { point: self.snapped_on(surface.point, surface.normal), normal: surface.normal };
        }
        let distance = distance.unwrap_or(camera.position.length().max(10.0));
        let to_ground = -ray.origin.y / ray.direction.y;
        let point = match camera.lens.projection {
            Projection::Orthographic { .. } => self.level_with(pointer, Vec3::ZERO),
            _ if (0.0..distance * FARTHEST_GROUND).contains(&to_ground) => {
                Some(self.snapped_on(ray.at(to_ground).with_y(0.0), Vec3::Y))
            }
            _ => None,
        };
        Footing { point: point.unwrap_or_else(|| self.snapped_on(ray.at(distance), Vec3::Y)), normal: Vec3::Y }
    }

    /// At the height of a point, or at its depth in a view that is nearly level.
    pub(super) fn level_with(&self, pointer: Pos2, point: Vec3) -> Option<Vec3> {
        let forward = self.view.camera.forward();
        self.on_plane(pointer, point, if forward.y.abs() > 0.15 { Vec3::Y } else { forward })
    }

    /// Straight above or below a point.
    pub(super) fn plumb_with(&self, pointer: Pos2, point: Vec3) -> Option<Vec3> {
        let facing = self.view.camera.forward().with_y(0.0).try_normalize()?;
        Some(point.with_y(self.on_plane(pointer, point, facing)?.y))
    }

    fn on_plane(&self, pointer: Pos2, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.view.ray(pointer);
        let length = (point - ray.origin).dot(normal) / ray.direction.dot(normal);
        let is_ahead = length >= 0.0 || matches!(self.view.camera.lens.projection, Projection::Orthographic { .. });
        (is_ahead && length.is_finite()).then(|| self.snapped_on(ray.at(length), normal))
    }

    /// On the grid along the two axes that the plane runs along most, and still in the plane. Without a grid, it is
    /// rounded to millimetres.
    fn snapped_on(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let rounded = |point: Vec3, step: f32| (point / step).round() * step + 0.0;
        let mut snapped = self.step.map_or(point, |step| rounded(point, step));
        let across = normal.abs().max_position();
        snapped[across] += (point - snapped).dot(normal) / normal[across];
        (snapped.as_dvec3() * 1000.0).round().map(|millimetres| millimetres / 1000.0 + 0.0).as_vec3()
    }
}

/// Where the left button went down in this frame, unless that is to orbit. In a slow frame the pointer may have moved
/// on since, or the button be up again.
pub(super) fn press(ui: &Ui, area: &Response) -> Option<Pos2> {
    let (is_pressed, origin) =
        ui.input(|input| (input.pointer.primary_pressed() && !input.modifiers.alt, input.pointer.press_origin()));
    origin
        .or(area.interact_pointer_pos())
        .filter(|_| is_pressed && (area.is_pointer_button_down_on() || area.clicked()))
}

/// For the toolbar.
pub(super) fn show_options(ui: &mut Ui, cx: &Context<'_>) {
    arrange::TO_VERTICES.tool_button(ui, cx);
    let button = icon_button(ui, icons::CARET_DOWN, "Snapping and pivot", None);
    egui::Popup::menu(&button).show(|ui| actions::show_menu(ui, arrange::OPTIONS_MENU, cx));
}

/// To the millimetre.
pub(super) fn metres(length: impl Into<f64>) -> String {
    format!("{} m", format_number((length.into() * 1000.0).round() / 1000.0))
}

/// Text on a dark plate above a point, kept within the picture.
pub(super) fn paint_readout(painter: &Painter, at: Pos2, text: String, color: Color32) {
    let galley = painter.layout_no_wrap(text, FontId::proportional(Tokens::TEXT_BODY), color);
    let plate = Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 12.0), galley.size() + vec2(12.0, 6.0));
    let room = painter.clip_rect();
    let plate = Rect::from_min_size(plate.min.min(room.max - plate.size()).max(room.min), plate.size());
    painter.rect_filled(plate, Tokens::RADIUS, Color32::from_black_alpha(190));
    painter.galley(plate.min + vec2(6.0, 3.0), galley, color);
}

pub(super) fn paint_dot(painter: &Painter, view: View, point: Vec3, color: Color32) {
    view.project(point).inspect(|at| _ = painter.circle(*at, 4.5, color, (1.5, Color32::from_black_alpha(200))));
}

pub(super) fn paint_line(painter: &Painter, view: View, [from, to]: [Vec3; 2], stroke: impl Into<egui::Stroke>) {
    if let Some(line) = view.project_line(from, to) {
        painter.line_segment(line, stroke);
    }
}

/// Takes the handle nearest to the pointer out of the list, if it is within `reach` points.
pub(super) fn take_nearest<T>(handles: &mut Vec<T>, reach: f32, distance: impl Fn(&T) -> f32) -> Option<T> {
    let (nearest, distance) = handles.iter().map(distance).enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (distance <= reach).then(|| handles.swap_remove(nearest))
}
