//! The running game.
//!
//! It plays on copies of the project's worlds, which share their entities until one changes. Scripts reach them through
//! the same API as an edit script does. After each call, [`lifecycle`] compares the entities that were edited with the
//! scripts that it knows, and runs the callbacks that follow. [`proxies`] and [`poses`] make common accesses cheap.

mod animation;
mod animator;
mod callbacks;
mod cast;
mod clicks;
mod destruction;
mod effects;
mod expiry;
mod failures;
mod graphs;
mod initialisation;
mod inspection;
mod interface;
mod lifecycle;
mod messages;
mod navigation;
mod network;
mod play;
mod poses;
mod presentation;
mod proxies;
mod reload;
mod rules;
mod saves;
mod schedule;
mod services;
mod settings;
mod simulation;
mod sounds;
mod starting;
mod states;
mod stepping;
mod storms;
mod tasks;
mod testing;
mod triggers;
mod tuning;
mod tweens;
mod worlds;

use std::rc::Rc;

pub(crate) use animator::{Animator, PlayOptions};
pub(crate) use expiry::add_state;
use glam::Affine3A;
pub(crate) use graphs::{choices, compose, compose_with};
use loam_scene::draw::{DrawChange, Lens};
use loam_scene::input::InputEvent;
use loam_scene::sound::SoundChange;
pub(crate) use messages::Message;
pub(crate) use network::{Cue, Role};
pub use network::{
    MOST_CLIENT_PACKET_BYTES, MOST_DATAGRAM_BYTES, MOST_SERVER_PACKET_BYTES, Outgoing, PROTOCOL_VERSION, PeerId,
};
pub(crate) use play::Play;
pub(crate) use poses::handle_behind_pose;
pub(crate) use proxies::handle_behind;
pub(crate) use saves::Saves;
pub use saves::{SaveChanges, SavedValues};
pub(crate) use schedule::{Repeat, Task, TaskId, Timing};
pub use services::{Services, WorldLoader};
pub use starting::GameOptions;
pub use stepping::STEP_SECONDS;
pub(crate) use testing::Bench;
pub use testing::TestSubject;
pub use tuning::Mirrored;
pub(crate) use tweens::{EASINGS, Tween};

use crate::debug::Breakpoints;
use crate::vm::{Alarm, Vm};
use crate::{Output, Screen};

/// A game in progress. It stays on the thread that started it.
pub struct Game {
    vm: Vm,
    play: Rc<Play>,
    _alarm: Option<Alarm>,
}

impl Game {
    /// Another handle to the game that a machine runs.
    pub(crate) fn of(vm: &Vm) -> Option<Self> {
        Some(Self { vm: vm.clone(), play: vm.state.play.get()?.clone(), _alarm: None })
    }

    /// A game without a debugger ignores them.
    pub fn set_breakpoints(&mut self, breakpoints: Breakpoints) {
        if let Some(debugging) = self.vm.debugging() {
            debugging.set_breakpoints(&self.vm, breakpoints);
        }
    }

    /// Scripts see it from the next step.
    pub fn input(&mut self, event: InputEvent) {
        self.play.take_input(event);
    }

    /// Input from this many of the latest steps may still be on its way, so they do not count towards a key's repeat.
    pub fn set_input_lag(&mut self, steps: u64) {
        self.play.set_input_lag(steps);
    }

    /// The picture's size, for the interface and the ray under the mouse. At first it is the project's window size.
    pub fn set_screen(&mut self, screen: Screen) {
        let worlds = &mut *self.play.worlds.borrow_mut();
        worlds.screen = screen.usable();
        worlds.live.iter_mut().for_each(|live| live.interface.set_screen(worlds.screen));
    }

    /// Tells what has changed in the picture since the last call.
    pub fn draw(&mut self, draw: &mut dyn FnMut(DrawChange)) {
        self.play.profiler.record_drawing(|| {
            self.play.store_writes();
            self.play.light_buttons();
            let worlds = &mut *self.play.worlds.borrow_mut();
            worlds.sweep();
            worlds.assets.clone().around(draw, |draw| worlds.draw(draw));
        });
    }

    /// The first camera of the newest world that has one.
    pub fn camera(&self) -> Option<(Affine3A, Lens)> {
        self.play.camera()
    }

    pub fn take_output(&mut self) -> Vec<Output> {
        self.play.worlds.borrow_mut().take_output()
    }

    pub fn take_sounds(&mut self) -> Vec<SoundChange> {
        self.play.sounds.borrow_mut().take_changes()
    }

    pub fn is_pointer_locked(&self) -> bool {
        self.play.holds_pointer()
    }

    /// Whether a script has called `Game.Quit`, or destroyed the last world.
    pub fn has_quit(&self) -> bool {
        self.play.has_quit.get() || (self.has_joined() && self.play.worlds.borrow().live.is_empty())
    }

    /// Destroys every world, which runs `OnDestroy`.
    pub fn end(&mut self) {
        self.play.worlds.borrow_mut().live.iter_mut().for_each(|live| live.is_doomed = true);
        self.play.close_doomed_worlds(&self.vm);
    }
}
