//! What the program around a game does for it: saves, loading ahead, the window and the volume.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use loam_scene::{Key, Record, World, builtin};

use super::Game;
use super::saves::{SaveChanges, SavedValues, Saves};
use crate::debug::{Breakpoints, Debugger};

/// With the default, nothing was saved before, and a world is read when it is activated.
#[derive(Default)]
pub struct Services {
    /// The breakpoints hold from the first line that runs.
    pub debugger: Option<(Box<dyn Debugger>, Breakpoints)>,
    pub saves: SavedValues,
    pub loader: Option<Rc<dyn WorldLoader>>,
    /// Errors name an entity by its path, for a reader who has no tree to click in.
    pub names_by_path: bool,
}

/// Loads worlds, with all that they show, on other threads.
pub trait WorldLoader {
    /// Begins to load the world unless that has begun, and tells how far it is, from 0 to 1.
    fn preload(&self, world: Key) -> f64;

    /// Waits until the world is ready.
    fn load(&self, world: Key) -> Result<Arc<World>, String>;
}

/// The side of the services that scripts reach.
pub(crate) struct Served {
    pub saves: RefCell<Saves>,
    pub volume: Cell<f64>,
    is_full_screen: Cell<bool>,
    /// Whether a script has switched it since the window was last told.
    has_switched: Cell<bool>,
    pub(super) loader: OnceCell<Rc<dyn WorldLoader>>,
    pub(super) names_by_path: Cell<bool>,
}

impl Served {
    pub(super) fn new(settings: &Record) -> Self {
        Self {
            saves: RefCell::default(),
            volume: Cell::new(1.0),
            is_full_screen: Cell::new(builtin::starts_full_screen(settings)),
            has_switched: Cell::new(false),
            loader: OnceCell::new(),
            names_by_path: Cell::new(false),
        }
    }

    /// Gives back the debugger, which is the machine's affair.
    pub(super) fn accept(&self, services: Services) -> Option<(Box<dyn Debugger>, Breakpoints)> {
        self.saves.replace(Saves::new(services.saves));
        self.names_by_path.set(services.names_by_path);
        services.loader.map(|loader| self.loader.set(loader));
        services.debugger
    }

    pub(crate) fn is_full_screen(&self) -> bool {
        self.is_full_screen.get()
    }

    pub(crate) fn switch_full_screen(&self, is_on: bool) {
        self.is_full_screen.set(is_on);
        self.has_switched.set(true);
    }
}

impl Game {
    /// What scripts have saved or deleted since the last call. Take it between steps, and write it as one.
    pub fn take_save_changes(&mut self) -> SaveChanges {
        self.play.served.saves.borrow_mut().take_changes()
    }

    /// From 0 to 1, for every sound.
    pub fn volume(&self) -> f32 {
        self.play.served.volume.get() as f32
    }

    /// Whether the window should be full screen, if a script has said so since the last call.
    pub fn take_full_screen(&mut self) -> Option<bool> {
        self.play.served.has_switched.take().then(|| self.play.served.is_full_screen())
    }

    /// Tells scripts how the window stands.
    pub fn note_full_screen(&mut self, is_on: bool) {
        self.play.served.is_full_screen.set(is_on);
    }

    /// The assets that the live worlds were opened from, oldest first.
    pub fn live_assets(&self) -> Vec<Key> {
        self.play.worlds.borrow().live.iter().map(|live| live.asset).collect()
    }
}
