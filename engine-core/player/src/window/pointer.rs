//! The pointer's place and motion, and its lock. The game asks for the lock, but the player has the last word: Escape
//! or leaving the window frees the mouse, and a click gives it back.

use glam::Vec2;
use loam_scene::input::InputEvent;
use winit::event::{DeviceEvent, ElementState, KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window};

#[derive(Default)]
pub(super) struct Pointer {
    is_lock_wanted: bool,
    is_freed: bool,
    is_away: bool,
    is_locked: bool,
    /// In pixels, from the top left.
    last_place: Option<Vec2>,
}

const Y_UP: Vec2 = Vec2::new(1.0, -1.0);

impl Pointer {
    pub(super) fn set_lock_wanted(&mut self, is_wanted: bool) {
        self.is_lock_wanted = is_wanted;
        // Escape may have opened a menu, and the game gets the mouse back when that closes.
        self.is_freed &= is_wanted || self.is_away;
    }

    pub(super) fn update_lock(&mut self, window: &Window) {
        let should_lock = self.is_lock_wanted && !self.is_freed;
        if should_lock == self.is_locked {
            return;
        }
        // Each system has only one of the two ways to hold it. A refusal, as for a window not yet shown, is tried again.
        let grab = |mode| window.set_cursor_grab(mode).is_ok();
        if should_lock {
            self.is_locked = grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined);
        } else {
            grab(CursorGrabMode::None);
            self.is_locked = false;
        }
        self.last_place = None;
        window.set_cursor_visible(!self.is_locked);
    }

    pub(super) fn follow(&mut self, event: &WindowEvent, window: &Window) -> Vec<InputEvent> {
        match event {
            WindowEvent::Focused(is_focused) => (self.is_freed, self.is_away) = (!is_focused, !is_focused),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(KeyCode::Escape), state: ElementState::Pressed, .. },
                ..
            } => self.is_freed = self.is_lock_wanted,
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => self.is_freed = false,
            WindowEvent::CursorLeft { .. } => {
                self.last_place = None;
                return vec![InputEvent::PointerLeft];
            }
            WindowEvent::CursorMoved { .. } if self.is_locked => return vec![InputEvent::PointerAt(Vec2::ZERO)],
            WindowEvent::CursorMoved { position, .. } => {
                let (place, size) = (Vec2::new(position.x as f32, position.y as f32), window.inner_size());
                let at = (place / Vec2::new(size.width as f32, size.height as f32) * 2.0 - 1.0) * Y_UP;
                // A mouse that was freed must not go on turning the view.
                let last = self.last_place.replace(place).filter(|_| !self.is_lock_wanted);
                let moved = last.map(|last| (place - last) * Y_UP / window.scale_factor() as f32);
                return [InputEvent::PointerAt(at)].into_iter().chain(moved.map(InputEvent::PointerMoved)).collect();
            }
            _ => {}
        }
        Vec::new()
    }

    /// A locked pointer stays in place, so its motion comes from the mouse itself.
    pub(super) fn follow_device(&self, event: &DeviceEvent) -> Option<InputEvent> {
        let DeviceEvent::MouseMotion { delta: (x, y) } = *event else { return None };
        self.is_locked.then(|| InputEvent::PointerMoved(Vec2::new(x as f32, y as f32) * Y_UP))
    }
}
