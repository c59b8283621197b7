//! Moving the camera with the mouse and keys.

use egui::{Key, PointerButton, Response, Ui};
use glam::{Vec2, Vec3};

use super::orbit::Orbit;

pub(super) struct Navigation {
    /// The right button is held, so W, A, S, D, Q and E fly.
    pub(super) is_flying: bool,
    /// A key was used since the right button went down, so releasing it opens no menu.
    pub(super) has_flown: bool,
    metres_a_second: f32,
}

impl Default for Navigation {
    fn default() -> Self {
        Self { is_flying: false, has_flown: false, metres_a_second: 8.0 }
    }
}

impl Navigation {
    /// `left_is_free` is false while the left button drags a gizmo or a box.
    pub(super) fn update(&mut self, ui: &Ui, area: &Response, orbit: &mut Orbit, left_is_free: bool) {
        let (modifiers, right_is_down) = ui.input(|input| (input.modifiers, input.pointer.secondary_down()));
        let drag = Vec2::new(area.drag_delta().x, area.drag_delta().y);
        let wheel = if area.hovered() {
            ui.input(|input| input.smooth_scroll_delta.y * 0.004 + input.zoom_delta().ln())
        } else {
            0.0
        };

        let was_flying = std::mem::replace(&mut self.is_flying, right_is_down && area.is_pointer_button_down_on());
        if self.is_flying {
            self.has_flown &= was_flying;
            self.metres_a_second = (self.metres_a_second * wheel.exp()).clamp(0.2, 2000.0);
            orbit.look(drag);
            return self.fly(ui, orbit, if modifiers.shift { 4.0 } else { 1.0 });
        }
        orbit.zoom(wheel);
        let (middle, left) =
            (area.dragged_by(PointerButton::Middle), area.dragged_by(PointerButton::Primary) && left_is_free);
        match (middle, left, modifiers.alt) {
            (true, _, true) if modifiers.ctrl => orbit.zoom(-drag.y * 0.01),
            (false, true, true) if modifiers.shift => orbit.pan(drag, area.rect.height()),
            (true, _, true) | (_, true, true) => orbit.orbit(drag),
            (true, _, false) => orbit.pan(drag, area.rect.height()),
            _ => {}
        }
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
