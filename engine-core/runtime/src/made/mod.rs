//! Meshes and materials that scripts make in a preview or a game.
//!
//! They pass for assets, so fields, colliders and the renderer need nothing special. Each lives for as long as an entity
//! refers to it, and equal ones are one.

mod library;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use loam_scene::codec::Codec;
use loam_scene::draw::{DrawChange, Material, Resource, ResourceId};
use loam_scene::{AssetInfo, AssetKind, ContentHash, EditError, Key, Library, MeshData, Name, Record, Script, Vertex};
use rustc_hash::FxHashMap;

/// What a script made.
#[derive(Clone, Debug)]
pub enum Made {
    Mesh(Arc<MeshData>),
    /// The values of a `Material`.
    Material(Record),
}

/// A library, with what scripts have made besides.
pub(crate) struct WithMade<L: ?Sized> {
    shelf: Arc<Mutex<Shelf>>,
    base: Arc<L>,
}

#[derive(Default)]
struct Shelf {
    items: FxHashMap<Key, Item>,
    by_content: FxHashMap<ContentHash, Key>,
    /// The values that scripts have given real assets for now.
    overridden: FxHashMap<Key, Record>,
    /// What a client has from its server, in place of its own version or besides what it has.
    borrowed: FxHashMap<Key, Borrowed>,
    bytes: usize,
    /// What the renderer has yet to get, and to let go of.
    unsent: FxHashMap<Key, Made>,
    freed: Vec<ResourceId>,
}

/// A script or graph that came from a server.
pub(crate) struct Borrowed {
    pub info: AssetInfo,
    pub values: Record,
    pub script: Option<Arc<Script>>,
}

struct Item {
    name: Name,
    made: Made,
    content: ContentHash,
    /// Whether the renderer has some version of it.
    was_sent: bool,
}

const MOST_MEGABYTES: usize = 1024;
const MOST_BORROWED: usize = 10_000;

impl Made {
    pub fn kind(&self) -> AssetKind {
        match self {
            Self::Mesh(_) => AssetKind::Mesh,
            Self::Material(_) => AssetKind::Material,
        }
    }

    pub fn content(&self) -> ContentHash {
        ContentHash::of(&match self {
            Self::Mesh(mesh) => mesh.to_bytes(),
            Self::Material(values) => values.to_bytes(),
        })
    }

    /// About how much memory it takes, here and in the renderer.
    fn bytes(&self) -> usize {
        let Self::Mesh(mesh) = self else { return 1024 };
        1024 + mesh.vertices.len() * size_of::<Vertex>() + mesh.indices.len() * size_of::<u32>()
    }

    fn id(&self, key: Key) -> ResourceId {
        match self {
            Self::Mesh(_) => ResourceId::Mesh(key),
            Self::Material(_) => ResourceId::Material(key),
        }
    }
}

impl Shelf {
    fn put(&mut self, key: Key, name: &str, made: Made, content: ContentHash) {
        self.bytes += made.bytes();
        self.by_content.insert(content, key);
        self.unsent.insert(key, made.clone());
        self.items.insert(key, Item { name: name.into(), made, content, was_sent: false });
    }
}

impl<L: Library + ?Sized> WithMade<L> {
    pub(crate) fn new(base: Arc<L>) -> Arc<Self> {
        Arc::new(Self { shelf: Arc::default(), base })
    }

    /// The same things, in front of another library.
    pub(crate) fn over<B: ?Sized>(&self, base: Arc<B>) -> WithMade<B> {
        WithMade { shelf: self.shelf.clone(), base }
    }

    pub(crate) fn add(&self, name: &str, made: Made) -> Result<Key, EditError> {
        let (content, shelf) = (made.content(), &mut *self.shelf());
        if let Some(known) = shelf.by_content.get(&content) {
            return Ok(*known);
        } else if shelf.bytes + made.bytes() > MOST_MEGABYTES << 20 {
            return Err(EditError(format!(
                "Scripts' meshes and materials may take at most {MOST_MEGABYTES} MB together"
            )));
        }
        let key = Key::generate();
        shelf.put(key, name, made, content);
        Ok(key)
    }

    /// Adds what a server's script made, under the key that it has there.
    pub(crate) fn adopt(&self, key: Key, name: &str, made: &Made) {
        if self.info(key).is_none() && self.shelf().bytes + made.bytes() <= MOST_MEGABYTES << 20 {
            self.shelf().put(key, name, made.clone(), made.content());
        }
    }

    pub(crate) fn has_made(&self) -> bool {
        !self.shelf().items.is_empty()
    }

    pub(crate) fn named(&self, key: Key) -> Option<(Name, Made)> {
        self.shelf().items.get(&key).map(|item| (item.name.clone(), item.made.clone()))
    }

    pub(crate) fn borrow_asset(&self, key: Key, borrowed: Borrowed) {
        let all = &mut self.shelf().borrowed;
        if all.len() < MOST_BORROWED || all.contains_key(&key) {
            all.insert(key, borrowed);
        }
    }

    /// Gives an asset other values, or with `None` its own again.
    pub(crate) fn override_values(&self, asset: Key, values: Option<Record>) {
        let overridden = &mut self.shelf().overridden;
        overridden.remove(&asset);
        overridden.extend(values.map(|values| (asset, values)));
    }

    /// Lets go of what is no longer used, and gives its keys.
    pub(crate) fn sweep(&self, is_used: impl Fn(Key) -> bool) -> Vec<Key> {
        let Shelf { items, by_content, bytes, unsent, freed, .. } = &mut *self.shelf();
        let free = |(key, item): (Key, Item)| {
            *bytes -= item.made.bytes();
            by_content.remove(&item.content);
            unsent.remove(&key);
            freed.extend(item.was_sent.then(|| item.made.id(key)));
            key
        };
        items.extract_if(|key, _| !is_used(*key)).map(free).collect()
    }

    /// Has the materials that use any of these assets sent again.
    pub(crate) fn follow_assets(&self, assets: &[Key]) {
        let Shelf { items, unsent, .. } = &mut *self.shelf();
        for (key, item) in items.iter().filter(|_| !assets.is_empty()) {
            let Made::Material(values) = &item.made else { continue };
            if values.iter().any(|(_, value)| value.as_asset().is_some_and(|texture| assets.contains(&texture))) {
                unsent.insert(*key, item.made.clone());
            }
        }
    }

    /// Hands the renderer what is new, lets `draw_entities` use it, and then takes back what has gone.
    pub(crate) fn around(
        &self,
        draw: &mut dyn FnMut(DrawChange),
        draw_entities: impl FnOnce(&mut dyn FnMut(DrawChange)),
    ) {
        let mut shelf = self.shelf();
        let (unsent, freed) = (std::mem::take(&mut shelf.unsent), std::mem::take(&mut shelf.freed));
        unsent.keys().for_each(|key| shelf.items.get_mut(key).into_iter().for_each(|item| item.was_sent = true));
        drop(shelf);
        unsent.into_iter().for_each(|(key, made)| draw(DrawChange::Provide(self.resource(key, made))));
        draw_entities(draw);
        freed.into_iter().for_each(|id| draw(DrawChange::Provide(Resource::Missing(id))));
    }

    fn resource(&self, key: Key, made: Made) -> Resource {
        match made {
            Made::Mesh(mesh) => Resource::Mesh(key, mesh, vec![None]),
            Made::Material(values) => Resource::Material(
                key,
                Box::new(Material::from_values(&values, |map| Some((self.content(map)?, self.values(map))))),
            ),
        }
    }

    fn made(&self, key: Key) -> Option<Made> {
        self.shelf().items.get(&key).map(|item| item.made.clone())
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
