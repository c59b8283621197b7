//! The game's thread. It sleeps on its message queue until a step is due, and for good while paused.

mod obeying;
mod publishing;
mod start;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use loam_runtime::Game;
pub use start::PlayOptions;
pub(crate) use start::{Plan, run};

use crate::frame::Mailbox;
use crate::loading::Preloader;
use crate::network::Session;
use crate::saves::SaveWriter;
use crate::sound::Speakers;
use crate::{Gamepads, NetworkState, StepClock, Waker, lock};

struct GameLoop<'a> {
    game: Game,
    speakers: Rc<RefCell<Speakers>>,
    /// A game without them makes no sound either.
    gamepads: Option<Gamepads>,
    /// `None` if nothing is shown.
    preloader: Option<Rc<Preloader>>,
    session: Option<Session>,
    saves: SaveWriter,
    mailbox: &'a Mutex<Mailbox>,
    waker: &'a Waker,
    /// `None` while paused.
    clock: Option<StepClock>,
    steps: u64,
    /// The game has had all the window's input from before this step.
    input_heard_until: u64,
    most_steps: Option<u64>,
    has_news: bool,
    is_stopped: bool,
    is_hidden: bool,
    /// Whether the debugger has held a script since the clock was last set.
    was_held: Rc<Cell<bool>>,
}

/// Catching up stops after this long, so that slow steps do not keep messages waiting.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(50);

impl GameLoop<'_> {
    fn is_over(&self) -> bool {
        self.is_finished() || self.session.as_ref().is_some_and(|session| session.ending().is_some())
    }

    fn is_finished(&self) -> bool {
        let has_run_out = self.most_steps.is_some_and(|most| self.steps >= most) && !self.is_joining();
        self.is_stopped || self.game.has_quit() || has_run_out
    }

    fn is_joining(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.state() == NetworkState::Joining)
    }

    /// The time at a breakpoint is not made up for.
    fn let_held_time_go(&mut self) {
        if self.was_held.take() {
            let is_paused = self.clock.take().is_none();
            self.set_paused(is_paused);
        }
    }

    fn run_due_steps(&mut self) {
        self.let_held_time_go();
        let (now, was_held) = (Instant::now(), self.was_held.clone());
        let due = self.clock.as_mut().map_or(0, |clock| clock.take_due(now));
        (0..due).take_while(|_| now.elapsed() < LONGEST_CATCH_UP && !was_held.get()).for_each(|_| self.step());
    }

    fn step(&mut self) {
        if self.is_over() {
            return;
        }
        let gamepads = self.gamepads.iter_mut().filter(|_| !self.is_hidden);
        gamepads.flat_map(Gamepads::take_events).for_each(|event| self.game.input(event));
        self.game.set_input_lag(self.steps.saturating_sub(self.input_heard_until));
        match &mut self.session {
            Some(session) => session.step(&mut self.game),
            None => self.game.step(),
        }
        self.steps += u64::from(!self.is_joining());
        self.has_news = true;
        self.pass_on_output();
        if let Some(preloader) = &self.preloader {
            self.prepare_sounds(preloader.follow(self.game.live_assets()));
        }
    }

    /// The error is why a client was cut off.
    fn end(mut self) -> Result<(), String> {
        let cut_off = self.session.as_ref().and_then(Session::ending).filter(|_| !self.is_finished());
        self.draw();
        self.game.end();
        self.session.iter_mut().for_each(|session| session.send(&mut self.game));
        self.saves.write(self.game.take_save_changes());
        self.saves.finish();
        let output = Vec::from_iter(self.game.take_output().into_iter().chain(self.saves.take_output()));
        let mut mailbox = lock(self.mailbox);
        output.into_iter().for_each(|output| mailbox.add_output(output));
        cut_off.map_or(Ok(()), Err)
    }
}
