//! The move, rotate and scale handles. The gizmo library moves one stand-in at the selection's pivot, without snapping,
//! and a [`Drag`] makes a motion for the entities of what happens to that.

mod drag;
mod grip;
mod typing;

use drag::Drag;
use egui::epaint::Vertex;
use egui::{Color32, CursorIcon, Mesh, Pos2, Response, Rgba, Ui, vec2};
use glam::{DQuat, DVec3};
use grip::Grip;
use loam_edit::Selection;
use loam_render::Among;
use loam_ui_assets::Tokens;
use transform_gizmo_egui::math::Transform;
use transform_gizmo_egui::{Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals};

use super::pointing::{Aim, paint_dot, press};
use super::view::View;
use crate::actions::arrange::Subject;
use crate::preferences::{GizmoKind, Tools};
use crate::session::{Context, DraggedAssets, Latest, MOST_WITHIN_A_FRAME, OpenWorld};

#[derive(Default)]
pub(super) struct Handles {
    gizmo: Gizmo,
    subject: Option<Subject>,
    /// The selection that `subject` is a part of.
    selection: Selection,
    /// For the revisions of the session and of the picture, and the settings.
    search: Latest<([u64; 2], Tools), Option<Subject>>,
    drag: Option<Drag>,
}

/// Points from the pivot within which a press slides the selection over surfaces.
const MIDDLE: f32 = 18.0;

impl Handles {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Draws the handles and follows the pointer. Tells whether the pointer is theirs. A drag stays in the view where
    /// it began.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>, open: &OpenWorld, view: View, area: &Response) -> bool {
        let tools = cx.session.tools;
        if self.drag.is_none() {
            self.follow_selection(cx);
        }
        let is_dropping = egui::DragAndDrop::has_payload_of_type::<DraggedAssets>(ui.ctx());
        let Some(subject) = self.subject.as_ref().filter(|_| !is_dropping) else { return false };
        let view = self.drag.as_ref().map(|drag| drag.view).filter(|own| own.rect != view.rect).unwrap_or(view);
        let aim = Aim::new(ui, cx, view);
        let frame = if tools.local_space { subject.axes } else { DQuat::IDENTITY };
        let at_rest = [Transform::from_scale_rotation_translation(DVec3::ONE, frame, subject.pivot)];
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        self.gizmo.update_config(configuration(ui, view, tools));
        let mut update = |at: Pos2, [hovered, drag_started, dragging]: [bool; 3]| {
            let interaction = GizmoInteraction { cursor_pos: at.into(), hovered, drag_started, dragging };
            self.gizmo.update(interaction, &at_rest).map(|(result, _)| result)
        };

        if let Some(press) = press(ui, area).filter(|press| self.drag.is_none() && view.rect.contains(*press)) {
            let grip = aim.vertex(press, Among::Outlined).map(Grip::Vertex).or_else(|| {
                // The library does not say which handle it holds, but a trial move shows it.
                update(press, [true; 3]);
                update(press + vec2(7.3, 4.1), [true, false, true]).and_then(|result| Grip::of(result, frame))
            });
            let grip = grip.or_else(|| grips_body(cx, subject, view, press).then(|| Grip::body(cx)));
            self.drag = grip.map(|grip| Drag::new(grip, view, modifiers.shift));
        }

        let at = pointer.latest_pos().unwrap_or_default();
        let (mut has_pointer, mut shift) = (false, Some(egui::Vec2::ZERO));
        if let Some(drag) = &mut self.drag {
            let result = update(at, [false, false, !drag.is_cancelled]);
            drag.follow(ui, cx, open, subject, &aim, area, result);
            (has_pointer, shift) = (drag.has_pointer(), drag.shift_of_handles(subject, view));
        }
        if !pointer.primary_down() {
            self.drag.take().into_iter().for_each(|drag| drag.finish(cx));
        }
        if self.drag.is_none() {
            let hover = area.hover_pos().filter(|at| view.rect.contains(*at) && !pointer.any_down() && !modifiers.alt);
            let vertex = hover.and_then(|at| aim.vertex(at, Among::Outlined));
            update(at, [hover.is_some(), false, false]);
            if let Some(vertex) = vertex {
                paint_dot(&ui.painter_at(view.rect), view, vertex, Color32::WHITE);
                ui.ctx().set_cursor_icon(CursorIcon::Grab);
            }
            shift = vertex.is_none().then_some(egui::Vec2::ZERO);
        }
        shift.inspect(|shift| self.paint(ui, view, *shift));
        has_pointer
    }

    fn follow_selection(&mut self, cx: &Context<'_>) {
        let (selection, tools, count) = (cx.selection(), cx.session.tools, cx.selection().entities().len());
        if self.selection != *selection {
            (self.selection, self.subject, self.search) = (selection.clone(), None, Latest::default());
        }
        // An animation changes the picture in every frame, which would keep a thread at work on a large selection.
        let picture = if count > MOST_WITHIN_A_FRAME { 0 } else { cx.session.stage.scene.revision() };
        let question = ([cx.session.revision, picture], tools);
        if let Some((_, subject)) = self.search.ask_about(cx, count, question, |_| Subject::finder(cx)) {
            let turns_on_grid = tools.snapping && tools.gizmo == GizmoKind::Rotate;
            self.subject = subject.map(|it| if turns_on_grid { Subject { pivot: it.hinge, ..it } } else { it });
        }
    }

    fn paint(&self, ui: &Ui, view: View, shift: egui::Vec2) {
        let shapes = self.gizmo.draw();
        let vertex = |(position, [r, g, b, a]): ([f32; 2], [f32; 4])| Vertex {
            pos: Pos2::from(position) + shift,
            uv: Pos2::ZERO,
            color: Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        };
        let vertices = shapes.vertices.into_iter().zip(shapes.colors).map(vertex).collect();
        let (painter, mesh) = (ui.painter_at(view.rect), Mesh { indices: shapes.indices, vertices, ..Mesh::default() });
        // A dark rim keeps green handles in sight on grass, and blue ones on the sky. See-through parts get none.
        for offset in [egui::Vec2::UP, egui::Vec2::DOWN, egui::Vec2::LEFT, egui::Vec2::RIGHT] {
            let mut rim = mesh.clone();
            rim.translate(offset);
            for vertex in &mut rim.vertices {
                vertex.color = egui::Color32::from_black_alpha(vertex.color.a().saturating_sub(160));
            }
            painter.add(rim);
        }
        painter.add(mesh);
    }
}

/// Whether a press that misses the handles takes hold of the selection itself.
fn grips_body(cx: &Context<'_>, subject: &Subject, view: View, press: Pos2) -> bool {
    let (scene, ray, tools) = (&cx.session.stage.scene, view.ray(press), cx.session.tools);
    let is_in_middle = view.project(subject.pivot.as_vec3()).is_some_and(|pivot| pivot.distance(press) < MIDDLE);
    let slides = tools.placing.to_surfaces && tools.gizmo == GizmoKind::Move;
    slides && (is_in_middle || scene.surface(ray, false) != scene.surface(ray, true))
}

fn configuration(ui: &Ui, view: View, tools: Tools) -> GizmoConfig {
    use GizmoMode::{ScaleUniform, ScaleX, ScaleY, ScaleZ, TranslateView};
    let tokens = Tokens::DARK;
    GizmoConfig {
        view_matrix: view.camera.view_matrix().as_dmat4().into(),
        projection_matrix: view.camera.projection_matrix(view.aspect()).as_dmat4().into(),
        viewport: view.rect,
        modes: match tools.gizmo {
            // Sliding across the view would leave the grid, or the surface.
            GizmoKind::Move if tools.snapping || tools.placing.to_surfaces => {
                GizmoMode::all_translate() - TranslateView
            }
            GizmoKind::Move => GizmoMode::all_translate(),
            GizmoKind::Rotate => GizmoMode::all_rotate(),
            GizmoKind::Scale => ScaleX | ScaleY | ScaleZ | ScaleUniform,
        },
        // World space is a stand-in that is not turned.
        orientation: GizmoOrientation::Local,
        visuals: GizmoVisuals {
            x_color: tokens.axis_x,
            y_color: tokens.axis_y,
            z_color: tokens.axis_z,
            s_color: egui::Color32::WHITE,
            inactive_alpha: 0.9,
            highlight_alpha: 1.0,
            highlight_color: Some(egui::Color32::from_rgb(255, 226, 120)),
            stroke_width: 3.5,
            gizmo_size: 85.0,
        },
        pixels_per_point: ui.pixels_per_point(),
        ..GizmoConfig::default()
    }
}
