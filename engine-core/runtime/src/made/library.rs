//! What was made, overridden or borrowed answers first, and the base library otherwise.

use std::sync::Arc;

use loam_scene::animation::ClipData;
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{AssetInfo, AssetKind, AssetSource, ContentHash, Key, Library, Name, Record, Script, World};

use super::WithMade;
use crate::Made;

impl<L: Library + ?Sized> WithMade<L> {
    /// The names of the base's assets of a kind, with those that were borrowed first.
    fn with_borrowed(&self, kind: AssetKind, names: Arc<[(Name, Key)]>) -> Arc<[(Name, Key)]> {
        let borrowed = &self.shelf().borrowed;
        if borrowed.is_empty() {
            return names;
        }
        let own = names.iter().filter(|(_, key)| !borrowed.contains_key(key)).cloned();
        let borrowed = borrowed.iter().filter(|(_, it)| it.info.kind == kind);
        borrowed.map(|(key, it)| (it.info.name.clone(), *key)).chain(own).collect()
    }
}

impl<L: Library + ?Sized> Library for WithMade<L> {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        let shelf = self.shelf();
        let own = shelf.items.get(&asset).map(|it| AssetInfo { name: it.name.clone(), kind: it.made.kind() });
        let own = own.or_else(|| Some(shelf.borrowed.get(&asset)?.info.clone()));
        drop(shelf);
        own.or_else(|| self.base.info(asset))
    }

    fn path(&self, asset: Key) -> String {
        let own = self.shelf().items.get(&asset).map(|item| item.name.to_string());
        own.unwrap_or_else(|| self.base.path(asset))
    }

    fn values(&self, asset: Key) -> Record {
        match self.made(asset) {
            Some(Made::Material(values)) => values,
            Some(Made::Mesh(_)) => Record::EMPTY,
            None => {
                let shelf = self.shelf();
                let own = shelf.overridden.get(&asset).or_else(|| Some(&shelf.borrowed.get(&asset)?.values)).cloned();
                drop(shelf);
                own.unwrap_or_else(|| self.base.values(asset))
            }
        }
    }

    fn content(&self, asset: Key) -> Option<ContentHash> {
        self.base.content(asset)
    }

    fn texture_size(&self, asset: Key) -> Option<[u32; 2]> {
        self.base.texture_size(asset)
    }

    fn type_world(&self, asset: Key) -> Option<Arc<World>> {
        self.base.type_world(asset)
    }

    fn script(&self, asset: Key) -> Option<Arc<Script>> {
        let borrowed = self.shelf().borrowed.get(&asset).and_then(|it| it.script.clone());
        borrowed.or_else(|| self.base.script(asset))
    }

    fn clip(&self, asset: Key) -> Option<Arc<ClipData>> {
        self.base.clip(asset)
    }

    fn clip_damage(&self, asset: Key) -> Option<String> {
        self.base.clip_damage(asset)
    }

    fn font(&self, asset: Key) -> Result<Vec<u8>, String> {
        self.base.font(asset)
    }

    fn runs_scripts(&self) -> bool {
        self.base.runs_scripts()
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        self.with_borrowed(AssetKind::Script, self.base.script_names())
    }

    fn graph_names(&self) -> Arc<[(Name, Key)]> {
        self.with_borrowed(AssetKind::Graph, self.base.graph_names())
    }
}

impl AssetSource for WithMade<dyn AssetSource> {
    fn settings(&self) -> Record {
        self.base.settings()
    }

    fn load_world(&self, asset: Key) -> Result<Arc<World>, String> {
        self.base.load_world(asset)
    }

    fn load_resource(&self, id: ResourceId) -> Result<Resource, String> {
        let (ResourceId::Mesh(key) | ResourceId::Material(key)) = id else { return self.base.load_resource(id) };
        self.made(key).map_or_else(|| self.base.load_resource(id), |made| Ok(self.resource(key, made)))
    }

    fn load_sound(&self, asset: Key) -> Result<Vec<u8>, String> {
        self.base.load_sound(asset)
    }
}
