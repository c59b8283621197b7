//! The debugger, where it needs the dock as well as the session.

use super::Editor;
use crate::session::Scene;
use crate::tab::Tab;

impl Editor {
    /// Brings forward the script that has stopped, and the game once it plays on.
    pub(super) fn follow_debugger(&mut self) {
        match self.session.debugging.wants_shown.take() {
            Some(Scene::Stop(script)) => {
                self.dock.show_tab(Tab::DEBUGGER);
                self.dock.show_tab(Tab::Script(script.bits()));
            }
            Some(Scene::Frame(script)) => self.dock.show_tab(Tab::Script(script.bits())),
            Some(Scene::Game) => {
                self.dock.show_tab(Tab::VIEWPORT);
                self.panels.viewport.give_game_attention();
            }
            None => {}
        }
    }
}
