//! Play, where it needs the viewport as well as the session.

use loam_runtime::debug::Resume;

use super::Editor;
use crate::preferences::Tab;
use crate::session::{DebugRequest, Edit, PlayRequest};

impl Editor {
    /// Starts the game or resumes it, and hands it the keyboard.
    pub(super) fn play(&mut self, from_here: bool) {
        if self.session.current_stop().is_some() {
            // The viewport comes forward only if the game does not stop again at once.
            self.session.apply(Edit::Play(PlayRequest::Resume));
            return self.session.apply(Edit::Debug(DebugRequest::Resume(Resume::Continue)));
        } else if self.session.play.is_some() {
            self.session.apply(Edit::Play(PlayRequest::Resume));
        } else {
            self.catch_up();
            let needs_camera = from_here || self.session.stage.preview.camera().is_none();
            let camera = needs_camera.then(|| self.panels.viewport.point_of_view(&self.session));
            self.session.start_playing(camera);
        }
        self.dock.show_tab(Tab::Viewport);
        self.panels.viewport.give_game_attention();
    }

    pub(super) fn inspect(&mut self, is_inspected: bool) {
        self.session.apply(Edit::Play(PlayRequest::Inspect(is_inspected)));
        self.dock.show_tab(Tab::Viewport);
        self.panels.viewport.give_game_attention();
    }
}
