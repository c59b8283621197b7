//! Handing on what steps have made: sounds, saves, output and frames.

use loam_runtime::FrameProfile;
use loam_scene::Key;

use super::GameLoop;
use crate::frame::announce;
use crate::lock;

impl GameLoop<'_> {
    pub(super) fn prepare_sounds(&self, sounds: Vec<Key>) {
        if self.gamepads.is_some() {
            self.speakers.borrow_mut().prepare(sounds);
        }
    }

    pub(super) fn pass_on_output(&mut self) {
        let sounds = self.game.take_sounds();
        if self.gamepads.is_some() {
            self.speakers.borrow_mut().set_volume(if self.is_hidden { 0.0 } else { self.game.volume() });
            self.speakers.borrow_mut().apply(sounds);
        }
        self.saves.write(self.game.take_save_changes());
        let output = Vec::from_iter(self.game.take_output().into_iter().chain(self.saves.take_output()));
        let mut mailbox = lock(self.mailbox);
        self.session.iter_mut().for_each(|session| mailbox.note_network(session));
        output.into_iter().chain(self.speakers.borrow().take_errors()).for_each(|output| mailbox.add_output(output));
    }

    pub(super) fn publish(&mut self) {
        // A window opens at the first frame, and a client that cannot join should show none.
        if self.is_joining() || !std::mem::take(&mut self.has_news) {
            return;
        }
        self.pass_on_output();
        let mut mailbox = lock(self.mailbox);
        mailbox.is_holding_back = mailbox.is_full();
        let has_room = !mailbox.is_holding_back;
        // The viewer must not wait for the drawing.
        drop(mailbox);
        if has_room {
            self.draw();
        }
        announce(self.mailbox, self.waker);
    }

    pub(super) fn draw(&mut self) {
        let mut draw = Vec::new();
        if self.preloader.is_some() && !self.is_hidden {
            self.game.draw(&mut |change| draw.push(change));
        }
        let (mirror, camera) = (self.game.take_mirror(), self.game.camera());
        let (shapes, profile) = (self.game.take_debug_shapes(), self.game.take_profile());
        let active_nodes = self.game.take_active_nodes();
        let frame = &mut lock(self.mailbox).frame;
        frame.draw.extend(draw);
        frame.add_active_nodes(active_nodes);
        frame.debug_shapes = shapes.or(frame.debug_shapes.take());
        frame.full_screen = self.game.take_full_screen().or(frame.full_screen);
        frame.profile.extend(profile);
        frame.profile.drain(..frame.profile.len().saturating_sub(FrameProfile::MOST_WAITING));
        frame.mirror.extend(mirror);
        (frame.camera, frame.pointer_locked, frame.steps) = (camera, self.game.is_pointer_locked(), self.steps);
    }
}
