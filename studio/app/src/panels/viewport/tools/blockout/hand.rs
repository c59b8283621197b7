//! The pointer in one frame, and the brushes that it can reach.

use egui::{Painter, Pos2, Response, Ui};
use glam::DVec3;
use loam_edit::{Command, commands};
use loam_scene::brush::{Brush, Face, rounded};
use loam_scene::draw::Projection;
use loam_scene::{EditError, Key};

use crate::panels::viewport::picking::Picker;
use crate::panels::viewport::view::View;
use crate::session::{Context, Edit, OpenWorld};

pub(super) struct Hand<'a> {
    pub(super) cx: &'a Context<'a>,
    pub(super) open: &'a OpenWorld,
    pub(super) view: View,
    pub(super) painter: Painter,
    /// Where the button went down in this frame, unless that was to move the camera.
    pub(super) press: Option<Pos2>,
    pub(super) is_down: bool,
    pub(super) shift: bool,
    /// Metres between the lines of the grid.
    pub(super) step: f64,
}

/// A brush as it was before the gesture, in the world's space.
#[derive(Clone)]
pub(super) struct Target {
    pub(super) entity: Key,
    component: Key,
    pub(super) brush: Brush,
}

/// Shows an edit as it is dragged. While one is refused, the last that was not stays.
pub(super) struct Live<T> {
    pub(super) target: Target,
    pub(super) shown: Brush,
    asked: Option<T>,
    refusal: Option<EditError>,
}

/// The grid while Ctrl is held.
const FINE_STEP: f64 = 0.01;
/// Of a larger selection, only the brush under the pointer has handles.
const MOST_TARGETS: usize = 16;

impl<'a> Hand<'a> {
    pub(super) fn new(ui: &Ui, picker: &Picker<'a>, area: &Response) -> Self {
        let Picker { cx, open, view, .. } = *picker;
        let (pointer, modifiers) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let is_pressed = pointer.primary_pressed() && area.hovered() && !modifiers.alt;
        let step = rounded(DVec3::splat(cx.session.tools.snap_metres.into())).x.max(0.001);
        Self {
            cx,
            open,
            view,
            painter: ui.painter_at(view.rect),
            press: pointer.press_origin().or(pointer.latest_pos()).filter(|_| is_pressed),
            is_down: pointer.primary_down(),
            shift: modifiers.shift,
            step: if modifiers.command { FINE_STEP.min(step) } else { step },
        }
    }

    pub(super) fn snap(&self, metres: f64) -> f64 {
        (metres / self.step).round() * self.step
    }

    /// Its origin and direction.
    pub(super) fn ray(&self, point: Pos2) -> (DVec3, DVec3) {
        let ray = self.view.ray(point);
        (ray.origin.as_dvec3(), ray.direction.as_dvec3())
    }

    /// The way that the camera looks, if it is orthographic.
    pub(super) fn flat_view(&self) -> Option<DVec3> {
        let camera = &self.view.camera;
        matches!(camera.lens.projection, Projection::Orthographic { .. }).then(|| camera.forward().as_dvec3())
    }

    pub(super) fn sees(&self, face: &Face) -> bool {
        let sight = self.flat_view().unwrap_or_else(|| face.center() - self.view.camera.position.as_dvec3());
        face.normal().dot(sight) < -1e-4
    }

    /// How far along a line the pointer is. There is no telling on one that points at the camera.
    pub(super) fn along(&self, point: Pos2, start: DVec3, direction: DVec3) -> Option<f64> {
        let (origin, sight) = self.ray(point);
        let across = direction.reject_from_normalized(sight);
        (across.length() > 0.1).then(|| (origin - start).dot(across) / across.length_squared())
    }

    /// A distance from `start`, changed so as to end on the grid. Off the axes it is a multiple of the step.
    pub(super) fn snap_along(&self, start: DVec3, direction: DVec3, distance: f64) -> f64 {
        let from = if direction.abs().max_element() > 0.9999 { start.dot(direction.round()) } else { 0.0 };
        self.snap(from + distance) - from
    }

    /// The brush under a point, with the face and the spot on it.
    pub(super) fn face_at(&self, point: Pos2) -> Option<(Target, usize, DVec3)> {
        let target = self.target(self.cx.session.stage.scene.pick(self.view.ray(point))?.entity)?;
        let (origin, direction) = self.ray(point);
        let (face, distance) = target.brush.cast(origin, direction)?;
        Some((target, face, origin + direction * distance))
    }

    pub(super) fn selected(&self) -> impl Iterator<Item = Target> {
        self.cx.selection().entities().iter().rev().take(MOST_TARGETS).filter_map(|entity| self.target(*entity))
    }

    pub(super) fn target(&self, entity: Key) -> Option<Target> {
        let world = &self.open.world;
        let is_free =
            world.lineage(entity).filter_map(|key| world.entity(key)).all(|it| !it.is_locked() && !it.is_hidden());
        world.placed_brush(entity).filter(|_| is_free).map(|(component, brush)| Target { entity, component, brush })
    }
}

impl Target {
    pub(super) fn label(&self, hand: &Hand<'_>, verb: &str) -> String {
        format!("{verb} {}", commands::subject(&hand.open.world, &[self.entity]))
    }
}

impl<T: PartialEq> Live<T> {
    pub(super) fn new(target: Target) -> Self {
        Self { shown: target.brush.clone(), target, asked: None, refusal: None }
    }

    /// Shows what `edit` makes of the brush, if `asked` has changed.
    pub(super) fn show(
        &mut self,
        hand: &Hand<'_>,
        verb: &str,
        asked: T,
        edit: impl FnOnce(&Brush) -> Result<Brush, EditError>,
    ) {
        if self.asked.as_ref() != Some(&asked) {
            self.asked = Some(asked);
            self.refusal = edit(&self.target.brush).map(|brush| self.preview(hand, verb, brush)).err();
        }
    }

    /// Writes by the pointer why the edit is refused, if it is. Tells whether it is.
    pub(super) fn explain(&self, hand: &Hand<'_>, point: Pos2) -> bool {
        self.refusal.as_ref().inspect(|EditError(why)| hand.warn(point, why)).is_some()
    }

    fn preview(&mut self, hand: &Hand<'_>, verb: &str, brush: Brush) {
        let (world, Target { entity, component, .. }) = (hand.open.key, &self.target);
        let (entity, component, is_changed) = (*entity, *component, brush != self.target.brush);
        self.shown = brush.clone();
        hand.cx.request(Edit::Drag(Command::new(self.target.label(hand, verb), move |transaction| {
            if is_changed {
                transaction.edit_world(world, |editor| editor.set_placed_brush(entity, component, &brush))?;
                if !transaction.selection().contains(entity) {
                    transaction.select(loam_edit::Selection::new(world, [entity]));
                }
            }
            Ok(())
        })));
    }
}
