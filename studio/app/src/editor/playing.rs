//! Play, where it needs the viewport as well as the session.

use loam_edit::Selection;
use loam_runtime::debug::Resume;
use loam_scene::Key;

use super::Editor;
use crate::session::{DebugRequest, Edit, Outlook, PlayRequest};
use crate::tab::Tab;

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
            let camera = self.panels.viewport.point_of_view(&self.session);
            self.session.start_playing(Outlook { camera, is_from_here: from_here });
        }
        self.dock.show_tab(Tab::VIEWPORT);
        self.panels.viewport.give_game_attention();
    }

    /// An instance that the game spawned has gone with it, and its type opens by itself.
    pub(super) fn stop_and_open_type(&mut self, selection: Selection, place: Option<Key>) {
        self.session.stop_playing();
        let is_left = |key: &Key| self.session.open_world().is_some_and(|open| open.world.entity(*key).is_some());
        let place = place.filter(is_left);
        self.session.apply(Edit::OpenType(selection, place));
    }

    /// Changes what the viewport shows of the game, and hands that the keyboard.
    pub(super) fn turn_to_game(&mut self, request: PlayRequest) {
        self.session.apply(Edit::Play(request));
        self.dock.show_tab(Tab::VIEWPORT);
        self.panels.viewport.give_game_attention();
    }
}
