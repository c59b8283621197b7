//! The move, rotate and scale handles. The gizmo library moves one stand-in at the selection's centre, and what happens
//! to that becomes a [`Motion`] for the entities.

use egui::epaint::Vertex;
use egui::{Mesh, Pos2, Response, Rgba, Ui};
use glam::{DQuat, DVec3};
use loam_edit::commands::{self, Motion};
use loam_scene::Key;
use loam_ui_assets::Tokens;
use transform_gizmo_egui::math::Transform;
use transform_gizmo_egui::{
    Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoResult, GizmoVisuals,
};

use super::view::View;
use crate::preferences::{GizmoKind, Tools};
use crate::session::{Context, Edit, OpenWorld};

#[derive(Default)]
pub(super) struct Handles {
    gizmo: Gizmo,
    subject: Option<Subject>,
    /// The revisions of the session and of the picture that `subject` was found for.
    found_for: Option<[u64; 2]>,
    drag: Option<Drag>,
}

/// What the handles move.
struct Subject {
    entities: Vec<Key>,
    center: DVec3,
    /// The axes of the entity selected last.
    axes: DQuat,
}

struct Drag {
    stand_in: Transform,
    motion: Option<Motion>,
    is_cancelled: bool,
}

impl Handles {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Draws the handles and follows the pointer. Tells whether the pointer is theirs.
    pub(super) fn show(&mut self, ui: &Ui, cx: &Context<'_>, open: &OpenWorld, view: View, area: &Response) -> bool {
        let revisions = [cx.session.revision, cx.session.stage.scene.revision()];
        if self.drag.is_none() && self.found_for.replace(revisions) != self.found_for {
            self.subject = Subject::find(cx, open);
        }
        let Some(subject) = &self.subject else { return false };
        let tools = cx.session.tools;
        let frame = if tools.local_space { subject.axes } else { DQuat::IDENTITY };
        let at_rest = Transform::from_scale_rotation_translation(DVec3::ONE, frame, subject.center);
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        self.gizmo.update_config(configuration(ui, view, tools, tools.snapping != modifiers.command));
        let interaction = |at: Pos2, hovered, drag_started, dragging| GizmoInteraction {
            cursor_pos: at.into(),
            hovered,
            drag_started,
            dragging,
        };

        // In a slow frame the pointer may have moved on since the press, so the press is replayed where it happened.
        let press = pointer
            .press_origin()
            .filter(|_| pointer.primary_pressed() && area.is_pointer_button_down_on() && !modifiers.alt);
        if let Some(press) = press.filter(|_| self.drag.is_none()) {
            self.gizmo.update(interaction(press, true, true, true), &[at_rest]);
            self.drag =
                self.gizmo.is_focused().then_some(Drag { stand_in: at_rest, motion: None, is_cancelled: false });
        }
        let at = pointer.latest_pos().unwrap_or_default();
        let was_dragging = self.drag.is_some();
        if let Some(drag) = &mut self.drag {
            drag.is_cancelled |= drag.motion.is_some() && cx.session.project.gesture().is_none();
            let result = self.gizmo.update(interaction(at, true, false, !drag.is_cancelled), &[drag.stand_in]);
            if let Some((result, moved)) =
                result.filter(|_| area.dragged() || area.drag_stopped() || drag.motion.is_some())
            {
                drag.stand_in = moved[0];
                let motion = subject.motion(result, frame, drag.stand_in);
                if drag.motion.replace(motion) != Some(motion) {
                    subject.request(cx, open, motion);
                }
            }
            if drag.is_cancelled {
                drag.stand_in = at_rest;
            }
        }
        if !was_dragging || !pointer.primary_down() {
            let resting = self.drag.take().map_or(at_rest, |drag| drag.stand_in);
            self.gizmo.update(
                interaction(at, area.hovered() && !pointer.any_down() && !modifiers.alt, false, false),
                &[resting],
            );
        }
        self.paint(ui, view);
        was_dragging
    }

    fn paint(&self, ui: &Ui, view: View) {
        let shapes = self.gizmo.draw();
        let vertex = |(position, [r, g, b, a]): ([f32; 2], [f32; 4])| Vertex {
            pos: position.into(),
            uv: Pos2::ZERO,
            color: Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        };
        let vertices = shapes.vertices.into_iter().zip(shapes.colors).map(vertex).collect();
        ui.painter_at(view.rect).add(Mesh { indices: shapes.indices, vertices, ..Mesh::default() });
    }
}

impl Subject {
    fn find(cx: &Context<'_>, open: &OpenWorld) -> Option<Self> {
        let (world, posed) = (&open.world, cx.session.shown_world(open));
        let matrix_of = |key: &Key| world.world_matrix_posed_as(&posed, Some(*key));
        let mut entities = world.topmost(cx.selection().entities());
        entities
            .retain(|key| !world.lineage(*key).any(|key| world.entity(key).is_some_and(|entity| entity.is_locked())));
        let (pose, _) = loam_scene::Transform::IDENTITY.refitted(matrix_of(entities.last()?));
        let center = entities.iter().map(|key| matrix_of(key).translation).sum::<DVec3>() / entities.len() as f64;
        center.is_finite().then(|| Self { entities, center, axes: pose.rotation.as_dquat().normalize() })
    }

    /// A drag that asks for nothing is cancelled, so its warning comes once.
    fn request(&self, cx: &Context<'_>, open: &OpenWorld, motion: Motion) {
        let posed = cx.session.shown_world(open);
        let is_held = |key: &&Key| posed.posture(**key).is_some_and(|posture| motion.is_overruled_by(posture));
        match self.entities.iter().find(is_held).and_then(|key| open.world.entity(*key)) {
            Some(held) => {
                cx.warn(format!("A clip holds '{}' in place; clear the Animator's clip to move it", held.name()))
            }
            None => {
                cx.request(Edit::Drag(commands::transform_posed(open.key, &open.world, &posed, &self.entities, motion)))
            }
        }
    }

    fn motion(&self, result: GizmoResult, frame: DQuat, stand_in: Transform) -> Motion {
        const SMALLEST_FACTOR: f64 = 0.001;
        let pivot = self.center;
        match result {
            GizmoResult::Translation { total, .. } => Motion::Translate(frame * DVec3::from(total)),
            GizmoResult::Scale { total } => {
                Motion::Scale { pivot, frame, factors: DVec3::from(total).max(DVec3::splat(SMALLEST_FACTOR)) }
            }
            GizmoResult::Rotation { .. } | GizmoResult::Arcball { .. } => {
                Motion::Rotate { pivot, rotation: (DQuat::from(stand_in.rotation) * frame.inverse()).normalize() }
            }
        }
    }
}

fn configuration(ui: &Ui, view: View, tools: Tools, snapping: bool) -> GizmoConfig {
    use GizmoMode::{ScaleUniform, ScaleX, ScaleY, ScaleZ, TranslateView};
    let tokens = Tokens::DARK;
    GizmoConfig {
        view_matrix: view.camera.view_matrix().as_dmat4().into(),
        projection_matrix: view.camera.projection_matrix(view.aspect()).as_dmat4().into(),
        viewport: view.rect,
        modes: match tools.gizmo {
            // Sliding across the view would leave the grid.
            GizmoKind::Move if tools.snapping => GizmoMode::all_translate() - TranslateView,
            GizmoKind::Move => GizmoMode::all_translate(),
            GizmoKind::Rotate => GizmoMode::all_rotate(),
            GizmoKind::Scale => ScaleX | ScaleY | ScaleZ | ScaleUniform,
        },
        // World space is a stand-in that is not turned.
        orientation: GizmoOrientation::Local,
        snapping,
        snap_distance: tools.snap_metres,
        snap_angle: tools.snap_degrees.to_radians(),
        snap_scale: tools.snap_scale,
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
