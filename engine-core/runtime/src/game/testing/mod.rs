//! Running a project's tests. Each case gets a game of its own, in whose machine the test's top level runs anew, so a
//! case sees the game's own modules and nothing that another case did.

mod bench;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use bench::Bench;
use loam_scene::{AssetSource, Key, ScriptError};
use mlua::{Function, IntoLuaMulti, Table, Value as LuaValue};

use super::play::Agent;
use super::{Game, GameOptions, Play};
use crate::Output;
use crate::api::bind_test;
use crate::vm::Chunk;

/// The project that tests run against.
#[derive(Clone)]
pub struct TestSubject {
    pub assets: Arc<dyn AssetSource>,
    pub start_world: Option<Key>,
    pub find_asset: Arc<FindAsset>,
    /// Once it is set, the running case fails at its next step.
    pub is_cancelled: Arc<AtomicBool>,
}

type FindAsset = dyn Fn(&str) -> Result<Key, String> + Send + Sync;

impl TestSubject {
    /// Runs a test's top level, and gives the names of the cases that it declares. The errors are never empty.
    pub fn cases(&self, script: Key) -> Result<Vec<String>, Vec<ScriptError>> {
        let trial = Trial::load(self, script)?;
        trial.runner.raw_get("cases").map_err(|error| trial.broken(error))
    }

    /// Runs one case, or else only the top level. It has passed if there are no errors. Their causes come first, and
    /// then the line of the test, if that is another.
    pub fn run(&self, script: Key, case: Option<&str>, print: &mut dyn FnMut(Output)) -> Vec<ScriptError> {
        let run = |mut trial: Trial| {
            if let Err(errors) = case.map_or(Ok(()), |case| trial.play(case, &self.is_cancelled, print)) {
                return trial.placed(errors);
            }
            trial.game.end();
            trial.bench.flush(&trial.game.vm, print)
        };
        Trial::load(self, script).map_or_else(|errors| errors, run)
    }
}

/// A game in which a test's top level has run.
struct Trial {
    runner: Table,
    bench: Rc<Bench>,
    chunk: Chunk,
    agent: Agent,
    game: Game,
}

impl Trial {
    fn load(subject: &TestSubject, script: Key) -> Result<Self, Vec<ScriptError>> {
        let name = subject.assets.info(script).map(|info| info.name).unwrap_or_default();
        let chunk = Chunk { script: Some(script), name, ..Chunk::default() };
        let refused = |why: String| vec![chunk.error(None, why)];
        let stored = subject.assets.script(script).ok_or_else(|| refused("The script was deleted".to_owned()))?;
        if stored.text.trim().is_empty() {
            return Err(refused("The test is empty".to_owned()));
        }
        let game = Game::without_worlds(subject.assets.clone(), GameOptions::default()).map_err(refused)?;
        let bench = Bench::install(&game.vm, subject.clone());
        let runner = bind_test(&game.vm, &chunk.name).map_err(|error| refused(error.to_string()))?;
        let (chunk, agent) = (Chunk { bindings: stored.bindings.as_slice().into(), ..chunk }, Agent::Module(script));
        let loaded = game.play.on_behalf(&game.vm, agent, None, || game.vm.run(&chunk, &stored.text, ()));
        loaded.map_err(|stop| vec![stop.error])?;
        Ok(Self { runner, bench, chunk, agent, game })
    }

    fn play(
        &mut self,
        case: &str,
        is_cancelled: &AtomicBool,
        print: &mut dyn FnMut(Output),
    ) -> Result<(), Vec<ScriptError>> {
        self.call("begin", case).map_err(|error| vec![error])?;
        while !is_cancelled.load(Ordering::Relaxed) {
            let wish = self.call("resume", self.bench.has_quit(&self.game.vm));
            let wishes = |word: &str| matches!(&wish, Ok(LuaValue::String(wish)) if *wish == word);
            // What the case has made or sent is dealt with as if a callback had, before the next step begins.
            if wish.is_ok() {
                self.bench.open_wanted_world(&self.game.vm, &self.game.play);
                self.game.play.catch_up(&self.game.vm);
            }
            if wishes("step") {
                self.game.step();
                self.game.take_sounds();
            }
            let mut errors = self.bench.flush(&self.game.vm, print);
            errors.extend(wish.as_ref().err().cloned());
            if !errors.is_empty() {
                return Err(errors);
            } else if wishes("end") {
                return Ok(());
            }
        }
        Err(vec![self.chunk.error(None, "Cancelled".to_owned())])
    }

    fn call(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<LuaValue, ScriptError> {
        let Game { vm, play, .. } = &self.game;
        let function: Function = self.runner.raw_get(name).map_err(|it| self.chunk.error(None, it.to_string()))?;
        play.on_behalf(vm, self.agent, None, || vm.call(&self.chunk, &function, arguments)).map_err(|stop| stop.error)
    }

    /// Sees to it that the errors tell where the case was.
    fn placed(&self, mut errors: Vec<ScriptError>) -> Vec<ScriptError> {
        let [inner, outer] = [false, true].map(|is_outermost| self.call("line", is_outermost).ok()?.as_u32());
        let mut is_told = outer.is_none();
        for own in errors.iter_mut().filter(|error| error.script == self.chunk.script) {
            own.line = own.line.or(inner);
            is_told |= own.line == outer;
        }
        if !is_told {
            errors.push(self.chunk.error(outer, "The test had come this far".to_owned()));
        }
        errors
    }

    fn broken(&self, error: mlua::Error) -> Vec<ScriptError> {
        vec![self.chunk.error(None, error.to_string())]
    }
}
