use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use loam_scene::input::Input;
use loam_scene::{AssetSource, Key, ScriptError};
use mlua::{Function, IntoLuaMulti, Value as LuaValue};

use super::GameOptions;
use super::cast::Cast;
use super::clicks::Clicks;
use super::interface::Controls;
use super::messages::Router;
use super::network::Network;
use super::poses::Poses;
use super::proxies::Proxies;
use super::schedule::Schedule;
use super::services::Served;
use super::sounds::Sounds;
use super::worlds::Worlds;
use crate::api::{ComponentHandle, EntityHandle};
use crate::profile::Profiler;
use crate::vm::{Stop, Vm};
use crate::{Output, Speaker, System};

/// The state of a game, which its API shares. No part stays borrowed while Lua runs.
pub(crate) struct Play {
    pub assets: Arc<dyn AssetSource>,
    pub input: RefCell<Input>,
    pub schedule: RefCell<Schedule>,
    pub is_pointer_locked: Cell<bool>,
    pub has_quit: Cell<bool>,
    pub served: Served,
    pub network: Network,
    pub profiler: Profiler,
    /// While profiling, the class whose turns at `OnUpdate` are being counted.
    pub(super) updating_class: Cell<Option<Key>>,
    pub(super) worlds: Rc<RefCell<Worlds>>,
    pub(super) cast: RefCell<Cast>,
    pub(super) proxies: Proxies,
    pub(super) poses: Poses,
    pub(super) router: Router,
    pub(super) clicks: Cell<Clicks>,
    pub(super) sounds: RefCell<Sounds>,
    pub(super) controls: RefCell<Controls>,
    /// How many more particles may be born before the next step counts the living.
    pub(super) particle_allowance: Cell<usize>,
    /// Whose callback is running; `None` between callbacks and during the loop over `OnUpdate`.
    running: Cell<Option<Agent>>,
    /// The first of the callbacks that are running inside each other.
    outermost: Cell<Option<Agent>>,
    /// How many callbacks are running inside each other.
    depth: Cell<usize>,
    /// Entities that are destroyed once both sides of a contact have heard of it.
    pub(super) reprieved: RefCell<Option<Vec<EntityHandle>>>,
}

/// On whose behalf code runs. It takes the blame for errors, and what the code schedules ends with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Agent {
    Component(ComponentHandle),
    /// The target of a message.
    Entity(EntityHandle),
    /// A script's top level.
    Module(Key),
    /// What was typed at the console.
    Prompt,
}

/// The processor time for one callback, or for all of a step's `OnUpdate`s together.
pub(super) const CALL_TIME: Duration = Duration::from_secs(2);
/// Each takes room on the native stack.
const DEEPEST_CALLBACK: usize = 24;

impl Play {
    pub(super) fn new(assets: Arc<dyn AssetSource>, options: GameOptions) -> mlua::Result<(Vm, Rc<Self>)> {
        let worlds = Rc::new(RefCell::new(Worlds::new(assets, options.mirror)));
        worlds.borrow_mut().spare_camera = options.spare_camera;
        let assets: Arc<dyn AssetSource> = worlds.borrow().assets.clone();
        let vm = Vm::sandbox(worlds.clone())?;
        vm.prepare_reloading()?;
        Self::offer_profiling(&vm)?;
        // The same inputs must give the same game.
        vm.helper("randomseed")?.call::<()>(0)?;
        let play = Rc::new(Self {
            input: RefCell::new(Input::new(&assets.settings())),
            served: Served::new(&assets.settings()),
            router: Router::new(&vm, &assets.settings(), options.mirror)?,
            clicks: Cell::default(),
            network: Network::new(&assets.settings()),
            assets,
            schedule: RefCell::default(),
            is_pointer_locked: Cell::new(false),
            has_quit: Cell::new(false),
            profiler: Profiler::default(),
            updating_class: Cell::new(None),
            worlds,
            cast: RefCell::default(),
            proxies: Proxies::new(&vm)?,
            poses: Poses::new(&vm)?,
            sounds: RefCell::default(),
            controls: RefCell::default(),
            particle_allowance: Cell::new(loam_scene::billboards::MOST_PARTICLES),
            running: Cell::new(None),
            outermost: Cell::new(None),
            depth: Cell::new(0),
            reprieved: RefCell::default(),
        });
        vm.state.play.get_or_init(|| play.clone());
        Ok((vm, play))
    }

    pub(crate) fn agent(&self, vm: &Vm) -> Option<Agent> {
        let updating = || self.proxies.updating().map(Agent::Component);
        vm.loading_script().map(Agent::Module).or(self.running.get()).or_else(updating)
    }

    /// Whom the engine called into, whatever that has set off since.
    pub(crate) fn outermost_agent(&self) -> Option<Agent> {
        self.proxies.updating().map(Agent::Component).or(self.running.get().and(self.outermost.get()))
    }

    pub(crate) fn print(&self, vm: &Vm, line: &str, speaker: Speaker) {
        let entity = self.agent(vm).and_then(Agent::entity).map(|entity| entity.key);
        self.worlds.borrow_mut().write(Output::Print { text: line.to_owned(), entity, speaker });
    }

    /// Starts what is new, delivers what is due, closes the worlds that were destroyed and shows new clips.
    pub(super) fn catch_up(&self, vm: &Vm) {
        self.settle(vm);
        self.seat_players(vm);
        self.start_scripts(vm);
        self.announce_joins(vm);
        self.profiler.in_system(System::TimersAndMessages, || self.run_due_tasks(vm));
        self.close_doomed_worlds(vm);
        self.profiler.in_system(System::Animation, || self.show_animators(vm));
    }

    /// Calls a function of `script` within the budget. A failure is reported, and disables a component.
    pub(super) fn call(
        &self,
        vm: &Vm,
        agent: Agent,
        script: Option<Key>,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Option<LuaValue> {
        let result = self.on_behalf(vm, agent, script, || vm.call(&vm.chunk_of(script), function, arguments));
        result.map_err(|stop| self.fail(vm, agent, stop)).ok()
    }

    /// Calls a script's function of this name, if it has one. Tells whether nothing went wrong.
    pub(super) fn call_method(
        &self,
        vm: &Vm,
        agent: Agent,
        script: Key,
        name: &str,
        arguments: impl IntoLuaMulti,
    ) -> bool {
        let result = self.on_behalf(vm, agent, Some(script), || match vm.method_of(script, name)? {
            Some(method) => vm.call(&vm.chunk_of(Some(script)), &method, arguments).map(drop),
            None => Ok(()),
        });
        result.map_err(|stop| self.fail(vm, agent, stop)).is_ok()
    }

    /// `class` is the one that the profiler charges with a call.
    pub(super) fn on_behalf<T>(
        &self,
        vm: &Vm,
        agent: Agent,
        class: Option<Key>,
        run: impl FnOnce() -> Result<T, ScriptError>,
    ) -> Result<T, Stop> {
        let depth = self.depth.get();
        if depth >= DEEPEST_CALLBACK {
            let error = vm.error_here(format!("Callbacks set each other off more than {DEEPEST_CALLBACK} deep"));
            return Err(Stop { error, is_over_budget: false });
        }
        self.depth.set(depth + 1);
        let result = self.acting_as(agent, || vm.budgeted(CALL_TIME, || self.profiler.in_class(class, run)));
        self.depth.set(depth);
        result
    }

    pub(super) fn acting_as<T>(&self, agent: Agent, run: impl FnOnce() -> T) -> T {
        let outer = self.running.replace(Some(agent));
        if outer.is_none() {
            self.outermost.set(Some(agent));
        }
        let result = run();
        self.running.set(outer);
        result
    }
}

impl Agent {
    pub(crate) fn entity(self) -> Option<EntityHandle> {
        match self {
            Self::Component(ComponentHandle { entity, .. }) | Self::Entity(entity) => Some(entity),
            Self::Module(_) | Self::Prompt => None,
        }
    }
}
