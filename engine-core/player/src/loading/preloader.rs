//! Which worlds are loaded ahead: those that scripts ask for, and those that live worlds refer to.

use std::cell::RefCell;
use std::sync::Arc;

use loam_runtime::WorldLoader;
use loam_scene::{AssetSource, Key, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Stock;
use super::load::{Entities, Load};

/// Dropping it cancels what is under way.
pub(crate) struct Preloader {
    assets: Arc<dyn AssetSource>,
    stock: Stock,
    /// An editor may change a world at any time, so for one the entities are read anew when they are needed.
    keeps_entities: bool,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    loads: FxHashMap<Key, Arc<Load>>,
    /// What scripts have asked for and not yet activated.
    asked: FxHashSet<Key>,
    /// The live worlds for which the loads were last chosen; `None` if they must be chosen again.
    followed: Option<Vec<Key>>,
}

/// A world that refers to more, such as a choice of levels, would fill the memory with what is never played.
const MOST_GUESSES: usize = 8;

impl Preloader {
    pub(crate) fn new(assets: Arc<dyn AssetSource>, stock: Stock, keeps_entities: bool) -> Self {
        Self { assets, stock, keeps_entities, state: RefCell::default() }
    }

    /// Loads what the first world shows while its scripts start.
    pub(crate) fn begin(&self, world: Key, entities: &World) {
        let load = Load::new(world, Entities::Live(entities.used_assets().collect()), &self.assets, &self.stock);
        load.hurry();
        self.state.borrow_mut().loads.insert(world, load);
    }

    /// Call it after each step. Gives the sounds that may soon be played, when there is news of them.
    pub(crate) fn follow(&self, live: Vec<Key>) -> Vec<Key> {
        let State { loads, asked, followed } = &mut *self.state.borrow_mut();
        if followed.as_ref() == Some(&live) {
            return Vec::new();
        }
        let needs_of = |world: &Key| loads.get(world).map(|load| load.needs());
        if live.iter().chain(&*asked).any(|world| matches!(needs_of(world), Some(None))) {
            return Vec::new();
        }
        let certain = live.iter().chain(&*asked).filter_map(|world| needs_of(world).flatten());
        let sounds = Vec::from_iter(certain.flat_map(|needs| needs.sounds.iter().copied()));
        let referred = live.iter().rev().filter_map(|world| needs_of(world).flatten()).map(|needs| &needs.worlds);
        let guesses = referred.filter(|worlds| worlds.len() <= MOST_GUESSES).flatten().copied();
        let guesses = Vec::from_iter(guesses.filter(|world| !live.contains(world)).take(MOST_GUESSES));

        let is_wanted = |world: &Key| live.contains(world) || asked.contains(world) || guesses.contains(world);
        loads.extract_if(|world, _| !is_wanted(world)).for_each(|(_, load)| load.cancel());
        let guessed = guesses.iter().map(|world| self.load_in(loads, *world));
        let unfinished = Vec::from_iter(guessed.filter(|load| load.progress() < 1.0));
        if !unfinished.is_empty() {
            let work = move || unfinished.into_iter().for_each(|load| load.work());
            std::thread::Builder::new().name("loading".to_owned()).spawn(work).ok();
        }
        *followed = Some(live);
        sounds
    }

    /// Assets have changed, so what a world needs may have too.
    pub(crate) fn forget(&self) {
        self.state.borrow_mut().loads.drain().for_each(|(_, load)| load.cancel());
    }

    fn load_in(&self, loads: &mut FxHashMap<Key, Arc<Load>>, world: Key) -> Arc<Load> {
        let new = || Load::new(world, Entities::Unread { keep: self.keeps_entities }, &self.assets, &self.stock);
        loads.entry(world).or_insert_with(new).clone()
    }
}

impl WorldLoader for Preloader {
    fn preload(&self, world: Key) -> f64 {
        let state = &mut *self.state.borrow_mut();
        if state.asked.insert(world) {
            state.followed = None;
        }
        let load = self.load_in(&mut state.loads, world);
        load.hurry();
        load.progress()
    }

    fn load(&self, world: Key) -> Result<Arc<World>, String> {
        let state = &mut *self.state.borrow_mut();
        state.asked.remove(&world);
        state.followed = None;
        let load = self.load_in(&mut state.loads, world);
        load.hurry();
        load.finish()
    }
}

impl Drop for Preloader {
    fn drop(&mut self) {
        self.forget();
    }
}
