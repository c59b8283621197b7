//! Moving the camera with the mouse and keys.

use egui::{Key, PointerButton, Pos2, Response, Ui};
use glam::{Vec2, Vec3};

use super::buttons::Gesture;
use super::orbit::Orbit;
use super::view::View;
use crate::session::Session;

pub(super) struct Navigation {
    /// The right button is held, so W, A, S, D, Q and E fly.
    pub(super) is_flying: bool,
    /// A key was used since the right button went down, so releasing it opens no menu.
    pub(super) has_flown: bool,
    metres_a_second: f32,
    grip: Option<Grip>,
}

/// The pane that the pointer is in, and what it shows.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    pub(super) area: &'a Response,
    pub(super) view: View,
    pub(super) session: &'a Session,
}

/// What was under the pointer as a gesture began.
#[derive(Clone, Copy)]
struct Grip {
    at: Pos2,
    /// Over the sky, it is level with the pivot.
    point: Vec3,
    is_on_surface: bool,
}

impl Default for Navigation {
    fn default() -> Self {
        Self { is_flying: false, has_flown: false, metres_a_second: 8.0, grip: None }
    }
}

impl Navigation {
    /// `left_is_free` is false while the left button drags a gizmo or a box. Tells whether a gesture is under way.
    pub(super) fn update(&mut self, ui: &Ui, seen: Seen<'_>, orbit: &mut Orbit, left_is_free: bool) -> bool {
        let (Seen { area, session, .. }, preset) = (seen, seen.session.tools.navigation);
        let (modifiers, right_is_down) = ui.input(|input| (input.modifiers, input.pointer.secondary_down()));
        let drag = Vec2::new(area.drag_delta().x, area.drag_delta().y);
        let wheel = if area.hovered() {
            ui.input(|input| input.smooth_scroll_delta.y * 0.004 + input.zoom_delta().ln())
        } else {
            0.0
        };

        let flies = orbit.side.is_none() && preset.gesture(PointerButton::Secondary, modifiers).is_none();
        let was_flying = self.is_flying;
        self.is_flying = right_is_down && area.is_pointer_button_down_on() && (flies || was_flying);
        self.has_flown &= was_flying || !right_is_down;
        if self.is_flying {
            self.metres_a_second = (self.metres_a_second * wheel.exp()).clamp(0.2, 2000.0);
            orbit.look(drag);
            self.fly(ui, orbit, if modifiers.shift { 4.0 } else { 1.0 });
            return true;
        }
        let buttons = [PointerButton::Middle, PointerButton::Secondary].into_iter();
        let button = buttons.chain(left_is_free.then_some(PointerButton::Primary)).find(|it| area.dragged_by(*it));
        // Where there is no flying, the right button pans.
        let gesture = button.and_then(|button| {
            preset.gesture(button, modifiers).or((button == PointerButton::Secondary).then_some(Gesture::Pan))
        });
        let at = if gesture.is_some() { ui.input(|input| input.pointer.press_origin()) } else { area.hover_pos() };
        let kept = self.grip.take();
        let Some(at) = at.filter(|_| gesture.is_some() || wheel != 0.0) else { return false };
        let grip = *self.grip.insert(kept.filter(|grip| grip.at == at).unwrap_or_else(|| {
            let ray = seen.view.ray(at);
            let surface = session.stage.scene.surface(ray, false).map(|surface| surface.point);
            let forward = seen.view.camera.forward();
            let level = ray.at((orbit.pivot() - ray.origin).dot(forward) / ray.direction.dot(forward));
            Grip { at, point: surface.unwrap_or(level), is_on_surface: surface.is_some() }
        }));
        if drag != Vec2::ZERO || wheel != 0.0 {
            grip.apply(orbit, gesture.map(|gesture| (gesture, drag)), wheel, area.rect.height());
        }
        true
    }

    fn fly(&mut self, ui: &Ui, orbit: &mut Orbit, haste: f32) {
        let axis = |less, more| ui.input(|input| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
        let direction = Vec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::W, Key::S)).normalize_or_zero();
        if direction != Vec3::ZERO {
            let step = direction * self.metres_a_second * haste * ui.input(|input| input.stable_dt.min(0.1));
            orbit.fly(step.with_y(0.0));
            orbit.shift(Vec3::Y * step.y);
            self.has_flown = true;
            ui.ctx().request_repaint();
        }
    }
}

impl Grip {
    fn apply(self, orbit: &mut Orbit, drag: Option<(Gesture, Vec2)>, wheel: f32, height: f32) {
        // New things are put at the depth of a side view's pivot, so only leaving that view may change it.
        if self.is_on_surface && (orbit.side.is_none() || matches!(drag, Some((Gesture::Orbit, _)))) {
            orbit.focus_on(self.point);
        }
        let forward = orbit.camera().forward();
        let depth = if orbit.side.is_some() { (self.point - orbit.pivot()).dot(forward) } else { 0.0 };
        let point = self.point - forward * depth;
        orbit.zoom_about(point, wheel);
        match drag {
            Some((Gesture::Pan, drag)) => orbit.pan(drag, height),
            Some((Gesture::Orbit, drag)) if self.is_on_surface => orbit.orbit_about(point, drag),
            Some((Gesture::Orbit, drag)) => orbit.orbit(drag),
            Some((Gesture::Zoom, drag)) => orbit.zoom_about(point, (drag.x - drag.y) * 0.005),
            None => {}
        }
    }
}
