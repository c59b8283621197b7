//! The loading of one world. Any number of threads can work on it together.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use loam_scene::{AssetSource, Key, World};

use super::Stock;
use super::needs::Needs;
use super::stock::Shelf;
use crate::lock;

pub(super) struct Load {
    world: Key,
    assets: Arc<dyn AssetSource>,
    stock: Stock,
    entities: Mutex<Entities>,
    contents: OnceLock<Contents>,
    /// The first shelf that no thread has begun to fill, and how many are full.
    next: AtomicUsize,
    done: AtomicUsize,
    is_hurried: AtomicBool,
    is_cancelled: AtomicBool,
}

pub(super) enum Entities {
    /// With `keep`, they are held until the world is activated.
    Unread {
        keep: bool,
    },
    /// The game has them, and they refer to these assets.
    Live(Vec<Key>),
    Kept(Arc<World>),
    Gone,
}

pub(super) struct Contents {
    pub(super) needs: Needs,
    shelves: Vec<Arc<Shelf>>,
}

/// The share of the progress that reading the entities stands for.
const ENTITIES_SHARE: f64 = 0.1;
const MOST_THREADS: usize = 4;

impl Load {
    pub(super) fn new(world: Key, entities: Entities, assets: &Arc<dyn AssetSource>, stock: &Stock) -> Arc<Self> {
        let (contents, next, done, is_hurried, is_cancelled) = Default::default();
        let (assets, stock, entities) = (assets.clone(), stock.clone(), Mutex::new(entities));
        Arc::new(Self { world, assets, stock, entities, contents, next, done, is_hurried, is_cancelled })
    }

    /// `None` until the entities have been read.
    pub(super) fn needs(&self) -> Option<&Needs> {
        self.contents.get().map(|contents| &contents.needs)
    }

    /// It is exactly 1 at the end, also for a world that cannot be read: activating that one tells why.
    pub(super) fn progress(&self) -> f64 {
        let Some(contents) = self.contents.get() else { return 0.0 };
        let left = contents.shelves.len() - self.done.load(Ordering::Acquire);
        1.0 - (1.0 - ENTITIES_SHARE) * left as f64 / contents.shelves.len().max(1) as f64
    }

    /// Sets threads to work on it, once.
    pub(super) fn hurry(self: &Arc<Self>) {
        if self.progress() == 1.0 || self.is_hurried.swap(true, Ordering::Relaxed) {
            return;
        }
        // One core is left to the game and its window.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..(cores - 1).clamp(1, MOST_THREADS) {
            let load = self.clone();
            if std::thread::Builder::new().name("loading".to_owned()).spawn(move || load.work()).is_err() {
                self.work();
            }
        }
    }

    /// Returns when nothing is left to begin.
    pub(super) fn work(&self) {
        let is_wanted = || !self.is_cancelled.load(Ordering::Relaxed);
        while is_wanted()
            && let Some(shelf) = self.contents().shelves.get(self.next.fetch_add(1, Ordering::Relaxed))
        {
            shelf.fill(&*self.assets);
            self.done.fetch_add(1, Ordering::Release);
        }
    }

    /// Helps with the work, and waits for the rest of it.
    pub(super) fn finish(&self) -> Result<Arc<World>, String> {
        self.work();
        for shelf in &self.contents().shelves {
            shelf.fill(&*self.assets);
        }
        let entities = std::mem::replace(&mut *lock(&self.entities), Entities::Gone);
        if let Entities::Kept(entities) = entities { Ok(entities) } else { self.assets.load_world(self.world) }
    }

    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    fn contents(&self) -> &Contents {
        self.contents.get_or_init(|| {
            let needs = Needs::of(self.world, self.read_entities(), &*self.assets);
            Contents { shelves: needs.resources.iter().filter_map(|id| self.stock.reserve(*id)).collect(), needs }
        })
    }

    /// Gives the assets that they refer to.
    fn read_entities(&self) -> Vec<Key> {
        let state = std::mem::replace(&mut *lock(&self.entities), Entities::Gone);
        if let Entities::Live(used) = state {
            return used;
        }
        let Ok(entities) = self.assets.load_world(self.world) else { return Vec::new() };
        let used = entities.used_assets().collect();
        if matches!(state, Entities::Unread { keep: true }) {
            *lock(&self.entities) = Entities::Kept(entities);
        }
        used
    }
}
