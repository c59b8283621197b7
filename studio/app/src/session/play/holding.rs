//! Which games stand still. While the debugger holds one, the others wait, so that none finds its peers gone silent.

use loam_player::{Control, DebugControl};
use loam_runtime::debug::{Halt, Reason, Resume};

use crate::session::Session;

impl Session {
    /// Call it whenever a game has stopped in a script or gone on, and when the pause changes.
    pub(in crate::session) fn follow_halts(&mut self) {
        let is_debugging = self.debugging.stop.as_ref().is_some_and(|stop| !stop.has_continued());
        let Some(play) = &mut self.play else { return };
        let waiting = play.hidden.iter().filter(|game| game.halt.is_some()).map(|game| game.who).min();
        let is_held = is_debugging || waiting.is_some();
        play.is_at_stop = play.shown.halt.is_some() || waiting.is_some();
        play.shown.set_paused(play.is_paused || (is_held && !is_debugging));
        play.hidden.iter_mut().for_each(|game| game.set_paused(play.is_paused || is_held));
        if !is_debugging
            && std::mem::take(&mut play.wants_halt_shown)
            && let Some(who) = waiting
        {
            self.show_game(who);
        }
    }

    /// Lets go of the games that wait their turn at a breakpoint, in a script that no longer has any.
    pub(in crate::session) fn release_unmarked_games(&mut self) {
        let Some(play) = &mut self.play else { return };
        let is_marked = |script| self.debugging.marks(script).is_some_and(|it| it.lines.values().any(|it| !it.is_off));
        let is_in_vain = |halt: &mut Halt| {
            halt.reason == Reason::Breakpoint && !halt.frames.first().is_some_and(|it| is_marked(it.script))
        };
        for game in &mut play.hidden {
            if game.halt.take_if(&is_in_vain).is_some() {
                game.send(Control::Debug(DebugControl::Resume(Resume::Continue)));
            }
        }
        self.follow_halts();
    }

    /// Ends a pause. From the tab of a game that only waits, it also continues those that it waits for.
    pub(super) fn resume_games(&mut self) {
        let Some(play) = &mut self.play else { return };
        play.is_paused = false;
        for game in play.hidden.iter_mut().filter(|_| play.shown.halt.is_none()) {
            if game.halt.take().is_some() {
                game.send(Control::Debug(DebugControl::Resume(Resume::Continue)));
            }
        }
        self.follow_halts();
    }
}
