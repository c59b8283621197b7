//! The running game.
//!
//! It plays on copies of the project's worlds, which share their entities until one changes. Scripts reach them through
//! the same API as an edit script does. After each call, [`lifecycle`] compares the entities that were edited with the
//! scripts that it knows, and runs the callbacks that follow. [`proxies`] and [`poses`] make common accesses cheap.
//!
//! A step goes: input and clicks, animation and its events, `OnUpdate`, timers and messages, agents, physics and its callbacks, the messages that those sent.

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
mod states;
mod storms;
mod tasks;
mod testing;
mod triggers;
mod tweens;
mod worlds;

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use animator::{Animator, PlayOptions};
pub(crate) use expiry::add_state;
use glam::Affine3A;
pub(crate) use graphs::{choices, compose, compose_with};
use loam_scene::animation::Posture;
use loam_scene::draw::{DrawChange, Lens};
use loam_scene::input::InputEvent;
use loam_scene::sound::SoundChange;
use loam_scene::{AssetSource, Entity, Key, RowChange, Tweak, World};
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
pub(crate) use testing::Bench;
pub use testing::TestSubject;
pub(crate) use tweens::{EASINGS, Tween};

use crate::api::{ComponentHandle, EntityHandle};
use crate::debug::{Breakpoints, Debugging};
use crate::vm::{Alarm, Vm};
use crate::{Output, Screen, System};

/// How much time one step covers, before the time scale.
pub const STEP_SECONDS: f64 = 1.0 / 60.0;

/// A game in progress. It stays on the thread that started it.
pub struct Game {
    vm: Vm,
    play: Rc<Play>,
    _alarm: Option<Alarm>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GameOptions {
    /// Takes the place of the first world's camera.
    pub camera: Option<(Affine3A, Lens)>,
    /// Whether anyone will call [`Game::take_mirror`].
    pub mirror: bool,
}

/// What keeps a copy of the game's worlds up to date, for an editor to show.
#[derive(Clone, Debug)]
pub enum Mirrored {
    /// `world` is a key of its own, since one asset can be played more than once.
    Opened {
        world: Key,
        asset: Key,
        entities: Arc<World>,
    },
    Rows {
        world: Key,
        rows: Vec<(Key, Option<Arc<Entity>>)>,
    },
    /// How watched entities are animated. An empty posture takes the last one away.
    Postures {
        world: Key,
        postures: Vec<(Key, Posture)>,
    },
    Closed(Key),
}

impl Game {
    /// Runs `OnInit` and `OnStart`. If the world has problems nothing runs, and the error gives one a line.
    pub fn start(
        assets: Arc<dyn AssetSource>,
        world: Key,
        entities: Arc<World>,
        options: GameOptions,
    ) -> Result<Self, String> {
        Self::start_with(assets, world, entities, options, Services::default())
    }

    /// As [`Game::start`].
    pub fn start_with(
        assets: Arc<dyn AssetSource>,
        world: Key,
        entities: Arc<World>,
        options: GameOptions,
        services: Services,
    ) -> Result<Self, String> {
        let game = Self::served(assets, options, services)?;
        game.play.open_world(world, entities, options.camera)?;
        game.play.catch_up(&game.vm);
        Ok(game)
    }

    fn served(assets: Arc<dyn AssetSource>, options: GameOptions, services: Services) -> Result<Self, String> {
        let game = Self::without_worlds(assets, options)?;
        if let Some((debugger, breakpoints)) = game.play.served.accept(services) {
            Debugging::attach(&game.vm, debugger, breakpoints).map_err(|error| format!("Lua cannot start: {error}"))?;
        }
        Ok(game)
    }

    fn without_worlds(assets: Arc<dyn AssetSource>, options: GameOptions) -> Result<Self, String> {
        let (vm, play) = Play::new(assets, options).map_err(|error| format!("Lua cannot start: {error}"))?;
        Ok(Self { _alarm: Some(vm.start_alarm()), vm, play })
    }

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

    pub fn step(&mut self) {
        self.play.profiler.record_step(|| {
            self.run_systems();
            self.vm.lua.used_memory()
        });
    }

    fn run_systems(&self) {
        let (vm, play) = (&self.vm, &self.play);
        vm.debugging().inspect(|debugging| debugging.begin_step(vm));
        play.input.borrow_mut().begin_step();
        let seconds = play.schedule.borrow_mut().advance();
        play.router.begin_step();
        play.age_states(seconds);
        play.cast.borrow_mut().offspring = 0;
        play.worlds.borrow_mut().debug_shapes.iter_mut().for_each(|shapes| shapes.age(seconds));
        play.begin_network_step(vm, seconds);
        play.profiler.in_system(System::Scripts, || play.update_interface(vm));
        play.fire_click(vm);
        play.profiler.in_system(System::Animation, || play.animate(vm, seconds));
        play.update_scripts(vm, seconds);
        play.catch_up(vm);
        play.profiler.in_system(System::Navigation, || play.navigate(vm, seconds as f32));
        play.profiler.in_system(System::TimersAndMessages, || play.expire_states(vm));
        play.before_physics(vm);
        play.profiler.in_system(System::Physics, || play.simulate(vm, seconds as f32));
        play.after_physics();
        play.catch_up(vm);
        play.profiler.in_system(System::Particles, || play.update_effects(vm, seconds));
        play.profiler.in_system(System::Sound, || play.update_sounds(vm));
        play.end_network_step();
        play.worlds.borrow_mut().sweep();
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

    pub fn take_mirror(&mut self) -> Vec<Mirrored> {
        self.play.store_writes();
        self.play.worlds.borrow_mut().take_mirror()
    }

    /// The mirror hears of mere movement only for these entities.
    pub fn watch(&mut self, entities: Vec<Key>) {
        self.play.worlds.borrow_mut().watch(entities);
    }

    /// Does to a live world what these changes did to its mirror.
    pub fn tweak(&mut self, world: Key, changes: &[RowChange]) {
        let (vm, play) = (&self.vm, &self.play);
        for tweak in changes.iter().flat_map(Tweak::between) {
            if tweak.removal().is_some() {
                play.settle(vm);
            }
            match tweak.removal().map(|(key, component)| (EntityHandle { world, key }, component)) {
                Some((entity, Some(key))) => play.end_component(vm, ComponentHandle { entity, key }),
                Some((entity, None)) => play.end_branch(vm, entity),
                None => {}
            }
            // What the game has destroyed meanwhile is past tuning.
            vm.edit(world, |editor| editor.apply_tweak(&tweak)).ok();
        }
        play.catch_up(vm);
    }

    /// Calls a method of each component, given as its entity and its own key, as the game calls a callback.
    pub fn press_button(&mut self, world: Key, components: &[(Key, Key)], method: &str) {
        for &(entity, key) in components {
            let component = ComponentHandle { entity: EntityHandle { world, key: entity }, key };
            self.play.callback(&self.vm, component, method, ());
        }
        self.play.catch_up(&self.vm);
    }

    /// Takes in the new versions of these assets. Scripts get their new code and keep their state.
    pub fn reload(&mut self, assets: &[Key]) {
        self.play.reload(&self.vm, assets);
        self.play.reload_network(assets);
        self.play.catch_up(&self.vm);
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
