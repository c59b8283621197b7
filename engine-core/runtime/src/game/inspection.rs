//! What an editor asks of a game besides its picture: the prompt, debug shapes and the profile.

use std::time::Duration;

use loam_scene::ScriptError;
use mlua::Value as LuaValue;

use super::play::Agent;
use super::{Game, Play};
use crate::vm::{Vm, processor_time};
use crate::{DebugShape, FrameProfile, Speaker};

/// Where in the proxies' `progress` the calls of `OnUpdate` are counted.
const CALLS: i64 = 3;

impl Game {
    /// Runs code for the console, within a callback's budget. The text that it gives, or its error, comes as output.
    pub(crate) fn answer(&mut self, run: impl FnOnce(&Vm) -> Result<Option<String>, ScriptError>) {
        let (vm, play) = (&self.vm, &self.play);
        match play.on_behalf(vm, Agent::Prompt, None, || run(vm)) {
            Ok(answer) => answer.iter().for_each(|text| play.print(vm, text, Speaker::Prompt)),
            Err(stop) => play.fail(vm, Agent::Prompt, stop),
        }
        play.catch_up(vm);
    }

    /// All that scripts have drawn with `Debug`, if that has changed. Only a game with a mirror keeps any.
    pub fn take_debug_shapes(&mut self) -> Option<Vec<DebugShape>> {
        self.play.worlds.borrow_mut().debug_shapes.as_mut()?.take_if_changed()
    }

    /// Starts or stops profiling, by the time that this thread has run. Stopping drops the frames that wait.
    pub fn set_profiling(&mut self, is_on: bool) {
        if is_on { self.profile_by(processor_time) } else { self.play.profiler.set_clock(None) }
    }

    /// Starts profiling by another clock.
    pub fn profile_by(&mut self, clock: impl Fn() -> Duration + 'static) {
        self.play.profiler.set_clock(Some(Box::new(clock)));
    }

    /// The steps since the last call. Call it after [`Game::draw`], whose time goes to the last of them.
    pub fn take_profile(&mut self) -> Vec<FrameProfile> {
        self.play.profiler.take_frames()
    }
}

impl Play {
    /// Offers `turnToClass()`, which the profiled loop over `OnUpdate` calls before the first turn of a class.
    pub(super) fn offer_profiling(vm: &Vm) -> mlua::Result<()> {
        vm.offer("turnToClass", |vm, ()| {
            if let Some(play) = vm.play() {
                play.end_turns();
                let class = play.proxies.updating().and_then(|it| play.with_instance(it, |it| it.script));
                play.profiler.turn_to_class(class);
                play.updating_class.set(class);
            }
            Ok(LuaValue::Nil)
        })
    }

    /// Tells the profiler how many turns the class had.
    pub(super) fn end_turns(&self) {
        if let Some(class) = self.updating_class.take() {
            self.profiler.count_calls(Some(class), self.proxies.progress.raw_get(CALLS).unwrap_or(0));
            self.proxies.progress.raw_set(CALLS, 0).ok();
        }
    }
}
