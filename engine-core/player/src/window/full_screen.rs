//! Full screen. A script, the person playing and the system can each switch it, and scripts hear of the last two.

use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Fullscreen, Window};

pub(super) struct FullScreen {
    /// What scripts believe.
    is_on: bool,
    is_alt_held: bool,
}

impl FullScreen {
    pub(super) fn new(is_on: bool) -> Self {
        Self { is_on, is_alt_held: false }
    }

    /// Borderless, so that the monitor keeps its mode and other windows their places.
    pub(super) fn switch(&mut self, window: &Window, is_on: bool) {
        self.is_on = is_on;
        window.set_fullscreen(is_on.then_some(Fullscreen::Borderless(None)));
    }

    /// Whether the event is a press of F11 or Alt+Enter, which the game must not take for one of its own keys.
    pub(super) fn takes(&mut self, event: &WindowEvent, window: &Window) -> bool {
        if let WindowEvent::ModifiersChanged(modifiers) = event {
            self.is_alt_held = modifiers.state().alt_key();
        }
        let WindowEvent::KeyboardInput { event, is_synthetic, .. } = event else { return false };
        let KeyEvent { physical_key: PhysicalKey::Code(code), state: ElementState::Pressed, repeat, .. } = event else {
            return false;
        };
        let is_it =
            *code == KeyCode::F11 || (self.is_alt_held && matches!(code, KeyCode::Enter | KeyCode::NumpadEnter));
        // A window that regains the focus, as it may on switching, is told anew of the keys that are still held.
        if is_it && !repeat && !is_synthetic {
            window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
        is_it
    }

    /// How the window stands, if scripts do not know that yet.
    pub(super) fn take_news(&mut self, window: &Window) -> Option<bool> {
        let is_on = window.fullscreen().is_some();
        (std::mem::replace(&mut self.is_on, is_on) != is_on).then_some(is_on)
    }
}
