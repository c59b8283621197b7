//! The assets of a server that takes in new scripts and graphs as it runs.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use loam_scene::animation::ClipData;
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{AssetInfo, AssetKind, AssetSource, ContentHash, Key, Library, Name, Record, Script, World};

use crate::lock;

/// Scripts, graphs and whatever is new come from the latest version. The rest stays as it was at the start, which is
/// how the clients have it.
pub(crate) struct Renewable {
    first: Arc<dyn AssetSource>,
    latest: Mutex<Arc<dyn AssetSource>>,
    code: Mutex<Code>,
}

type Code = BTreeMap<Key, (Name, Record, Option<Arc<Script>>)>;

impl Renewable {
    pub(crate) fn new(first: Arc<dyn AssetSource>) -> Self {
        Self { code: Mutex::new(code_of(&*first)), latest: Mutex::new(first.clone()), first }
    }

    /// Gives the scripts and graphs that changed, came or went, with their names.
    pub(crate) fn renew(&self, latest: Arc<dyn AssetSource>) -> Vec<(Key, Name)> {
        let (new, old) = (code_of(&*latest), &mut *lock(&self.code));
        let gone = old.iter().filter(|(key, _)| !new.contains_key(key));
        let changed = new.iter().filter(|(key, code)| old.get(key) != Some(code)).chain(gone);
        let changed = Vec::from_iter(changed.map(|(key, (name, ..))| (*key, name.clone())));
        let _outdated = std::mem::replace(&mut *lock(&self.latest), latest);
        *old = new;
        changed
    }

    fn latest(&self) -> Arc<dyn AssetSource> {
        lock(&self.latest).clone()
    }

    fn source_of(&self, asset: Key) -> Arc<dyn AssetSource> {
        match self.first.info(asset).map(|info| info.kind) {
            None | Some(AssetKind::Script | AssetKind::Graph) => self.latest(),
            Some(_) => self.first.clone(),
        }
    }
}

fn code_of(assets: &dyn AssetSource) -> Code {
    let (scripts, graphs) = (assets.script_names(), assets.graph_names());
    let code = |(name, key): &(Name, Key)| (*key, (name.clone(), assets.values(*key), assets.script(*key)));
    scripts.iter().chain(&*graphs).map(code).collect()
}

impl Library for Renewable {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.source_of(asset).info(asset)
    }

    fn path(&self, asset: Key) -> String {
        self.source_of(asset).path(asset)
    }

    fn values(&self, asset: Key) -> Record {
        self.source_of(asset).values(asset)
    }

    fn content(&self, asset: Key) -> Option<ContentHash> {
        self.source_of(asset).content(asset)
    }

    fn texture_size(&self, asset: Key) -> Option<[u32; 2]> {
        self.source_of(asset).texture_size(asset)
    }

    fn type_world(&self, asset: Key) -> Option<Arc<World>> {
        self.source_of(asset).type_world(asset)
    }

    fn script(&self, asset: Key) -> Option<Arc<Script>> {
        self.latest().script(asset)
    }

    fn clip(&self, asset: Key) -> Option<Arc<ClipData>> {
        self.source_of(asset).clip(asset)
    }

    fn clip_damage(&self, asset: Key) -> Option<String> {
        self.source_of(asset).clip_damage(asset)
    }

    fn font(&self, asset: Key) -> Result<Vec<u8>, String> {
        self.source_of(asset).font(asset)
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        self.latest().script_names()
    }

    fn graph_names(&self) -> Arc<[(Name, Key)]> {
        self.latest().graph_names()
    }
}

impl AssetSource for Renewable {
    fn settings(&self) -> Record {
        self.first.settings()
    }

    fn load_world(&self, asset: Key) -> Result<Arc<World>, String> {
        self.source_of(asset).load_world(asset)
    }

    fn load_resource(&self, id: ResourceId) -> Result<Resource, String> {
        match id {
            ResourceId::Mesh(asset) => self.source_of(asset).load_resource(id),
            _ => self.first.load_resource(id),
        }
    }

    fn load_sound(&self, asset: Key) -> Result<Vec<u8>, String> {
        self.source_of(asset).load_sound(asset)
    }
}
