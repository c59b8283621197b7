//! The interface of the world that is previewed.

use loam_scene::Key;
use loam_scene::draw::DrawChange;

use super::Preview;
use crate::ui::{Press, Screen, UiFrame, Viewing};

impl Preview {
    /// Lays the interface out for this screen. With `None`, as at first, only what lies in the world is drawn.
    pub fn set_screen(&mut self, screen: Option<Screen>, draw: &mut dyn FnMut(DrawChange)) {
        let screen = screen.map(Screen::usable);
        if std::mem::replace(&mut self.screen, screen) != screen {
            self.interface.repaint();
            self.draw_interface(draw);
        }
    }

    /// The elements that are shown, from back to front.
    pub fn ui_frames(&self) -> Vec<UiFrame> {
        self.interface.in_order().into_iter().filter_map(|key| self.ui_frame(key)).collect()
    }

    pub fn ui_frame(&self, key: Key) -> Option<UiFrame> {
        let mut frame = self.interface.frame(key).filter(|frame| frame.place.is_some() || self.screen.is_some())?;
        let stored = self.drawing.stand_in(&self.stage.borrow().world, key)?;
        (frame.entity, frame.pickable) = (stored.unwrap_or(key), frame.pickable && stored.is_some());
        Some(frame)
    }

    /// Whether any element lies on the screen, be that drawn or not.
    pub fn has_screen_ui(&self) -> bool {
        self.interface.has_canvas_on_screen()
    }

    pub(super) fn draw_interface(&mut self, draw: &mut dyn FnMut(DrawChange)) {
        let stage = &mut *self.stage.borrow_mut();
        let press = &mut Press { typesetter: &mut self.typesetter, library: &*self.library };
        self.interface.set_screen(self.screen.unwrap_or_default());
        let viewing = Viewing { drawing: &self.drawing, has_screen: self.screen.is_some() };
        self.interface.draw(&stage.world, viewing, press, draw);
        press.take_errors().for_each(|error| stage.console.push(error));
    }
}
