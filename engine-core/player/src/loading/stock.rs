use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use loam_scene::AssetSource;
use loam_scene::draw::{Resource, ResourceId};
use rustc_hash::FxHashMap;

use crate::lock;

/// The resources that a game has loaded ahead for one scene. A clone is the same stock.
#[derive(Clone, Debug, Default)]
pub struct Stock(Arc<Mutex<FxHashMap<ResourceId, Place>>>);

#[derive(Debug)]
enum Place {
    /// It lasts as long as a world that needs it is alive or expected.
    Ahead(Weak<Shelf>),
    InScene,
}

/// One resource, loaded by whichever thread comes to it first. Any other waits for that one.
#[derive(Debug)]
pub(super) struct Shelf {
    id: ResourceId,
    resource: OnceLock<Result<Resource, String>>,
}

impl Stock {
    /// `None` if the scene has it already.
    pub(super) fn reserve(&self, id: ResourceId) -> Option<Arc<Shelf>> {
        let mut places = lock(&self.0);
        let known = match places.get(&id) {
            Some(Place::InScene) => return None,
            Some(Place::Ahead(shelf)) => shelf.upgrade(),
            None => None,
        };
        let shelf = known.unwrap_or_else(|| Shelf::empty(id));
        places.insert(id, Place::Ahead(Arc::downgrade(&shelf)));
        Some(shelf)
    }

    /// For the scene, which keeps all that it gets but a sky.
    pub(super) fn claim(&self, id: ResourceId) -> Arc<Shelf> {
        let mut places = lock(&self.0);
        let known = if let Some(Place::Ahead(shelf)) = places.get(&id) { shelf.upgrade() } else { None };
        if !matches!(id, ResourceId::Sky(_)) {
            places.insert(id, Place::InScene);
        }
        known.unwrap_or_else(|| Shelf::empty(id))
    }

    /// What was loaded ahead under this id is out of date.
    pub(super) fn discard(&self, id: ResourceId) {
        let mut places = lock(&self.0);
        if matches!(places.get(&id), Some(Place::Ahead(_))) {
            places.remove(&id);
        }
    }
}

impl Shelf {
    pub(super) fn empty(id: ResourceId) -> Arc<Self> {
        Arc::new(Self { id, resource: OnceLock::new() })
    }

    pub(super) fn id(&self) -> ResourceId {
        self.id
    }

    pub(super) fn get(&self) -> Option<&Result<Resource, String>> {
        self.resource.get()
    }

    pub(super) fn fill(&self, assets: &dyn AssetSource) -> &Result<Resource, String> {
        // A loading thread that died would leave the scene waiting for ever.
        let load = || catch_unwind(AssertUnwindSafe(|| assets.load_resource(self.id)));
        let bug = |_| Err("A mesh or texture did not load, because of a bug in Loam".to_owned());
        self.resource.get_or_init(|| load().unwrap_or_else(bug))
    }
}
