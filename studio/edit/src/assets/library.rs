use std::sync::Arc;

use loam_scene::animation::ClipData;
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::graph::MessageGraph;
use loam_scene::{AssetInfo, AssetKind, AssetSource, Key, Library, Name, Record, Script, ScriptRole, World};

use super::Assets;
use crate::{Asset, lock};

impl Library for Assets {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.get(asset).map(|asset| AssetInfo { name: asset.name.clone(), kind: asset.kind })
    }

    fn path(&self, asset: Key) -> String {
        let name = |key| self.get(key).map_or_else(|| format!("missing asset {key}").into(), |a| a.name.clone());
        let mut names: Vec<Name> = self.lineage(asset).map(name).collect();
        names.reverse();
        names.join("/")
    }

    fn values(&self, asset: Key) -> Record {
        self.get(asset).map(|asset| asset.values.clone()).unwrap_or_default()
    }

    fn content(&self, asset: Key) -> Option<loam_scene::ContentHash> {
        self.get(asset)?.blob
    }

    fn texture_size(&self, asset: Key) -> Option<[u32; 2]> {
        let hash = self.content(asset)?;
        let known = lock(&self.cache).texture_sizes.get(&hash).copied();
        known.unwrap_or_else(|| {
            let size = loam_formats::probe_image(&self.blob(hash).ok()?).ok().map(|info| [info.width, info.height]);
            lock(&self.cache).texture_sizes.insert(hash, size);
            size
        })
    }

    fn type_world(&self, asset: Key) -> Option<Arc<World>> {
        self.kind(asset).filter(|kind| AssetKind::Type.accepts(*kind)).and_then(|_| self.or_note(self.world(asset)))
    }

    fn script(&self, asset: Key) -> Option<Arc<Script>> {
        self.get(asset)?.script.clone()
    }

    fn clip(&self, asset: Key) -> Option<Arc<ClipData>> {
        self.or_note(self.clip_data(asset)).flatten()
    }

    fn clip_damage(&self, asset: Key) -> Option<String> {
        self.clip_data(asset).err().map(|error| error.to_string())
    }

    fn font(&self, asset: Key) -> Result<Vec<u8>, String> {
        let hash = self.content(asset).ok_or("The font was deleted")?;
        self.blob(hash).map_err(|error| error.to_string())
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        if let Some(names) = &lock(&self.cache).script_names {
            return names.clone();
        }
        self.of_kind(AssetKind::Script);
        // Under one lock, so that a script that another thread puts meanwhile cannot be missed.
        let mut cache = lock(&self.cache);
        let Some(scripts) = cache.kinds.get(&AssetKind::Script) else { return Arc::default() };
        let named = scripts.iter().filter_map(|key| Some((cache.assets.get(key)?.as_ref()?.name.clone(), *key)));
        let mut names = Vec::from_iter(named.filter(|(name, _)| ScriptRole::of(name) == ScriptRole::Class));
        names.sort();
        cache.script_names.insert(names.into()).clone()
    }

    fn graph(&self, asset: Key) -> Option<Arc<MessageGraph>> {
        let values = self.get(asset).filter(|asset| asset.kind == AssetKind::Graph)?.values.clone();
        let known = lock(&self.cache).graphs.get(&asset).cloned().filter(|(read, _)| *read == values);
        let graph = known.map_or_else(|| Arc::new(MessageGraph::from_values(&values)), |(_, graph)| graph);
        lock(&self.cache).graphs.insert(asset, (values, graph.clone()));
        Some(graph)
    }

    fn graph_names(&self) -> Arc<[(Name, Key)]> {
        let named =
            self.of_kind(AssetKind::Graph).into_iter().filter_map(|key| Some((self.get(key)?.name.clone(), key)));
        let mut names = Vec::from_iter(named);
        names.sort();
        names.into()
    }
}

impl AssetSource for Assets {
    fn settings(&self) -> Record {
        self.values(Asset::SETTINGS)
    }

    fn load_world(&self, asset: Key) -> Result<Arc<World>, String> {
        self.world(asset).map_err(|error| error.to_string())
    }

    fn load_resource(&self, id: ResourceId) -> Result<Resource, String> {
        self.resource(id).map_err(|error| error.to_string())
    }

    fn load_sound(&self, asset: Key) -> Result<Vec<u8>, String> {
        let hash = self.get(asset).and_then(|asset| asset.blob).ok_or("The sound was deleted")?;
        self.blob(hash).map_err(|error| error.to_string())
    }
}
