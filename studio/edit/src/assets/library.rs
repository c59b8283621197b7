use std::sync::Arc;

use loam_scene::animation::ClipData;
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::graph::MessageGraph;
use loam_scene::{AssetInfo, AssetKind, AssetSource, Key, Library, Name, Record, Script, World};

use super::{Assets, Cache};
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

    fn runs_scripts(&self) -> bool {
        self.runs_scripts.load(std::sync::atomic::Ordering::Relaxed)
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        self.names(AssetKind::Script, |cache| &mut cache.script_names)
    }

    fn find_script(&self, name: &str) -> Option<Key> {
        find_name(&self.script_names(), name)
    }

    fn graph(&self, asset: Key) -> Option<Arc<MessageGraph>> {
        let values = self.get(asset).filter(|asset| asset.kind == AssetKind::Graph)?.values.clone();
        let known = lock(&self.cache).graphs.get(&asset).cloned().filter(|(read, _)| *read == values);
        let graph = known.map_or_else(|| Arc::new(MessageGraph::from_values(&values)), |(_, graph)| graph);
        lock(&self.cache).graphs.insert(asset, (values, graph.clone()));
        Some(graph)
    }

    fn graph_names(&self) -> Arc<[(Name, Key)]> {
        self.names(AssetKind::Graph, |cache| &mut cache.graph_names)
    }

    fn find_graph(&self, name: &str) -> Option<Key> {
        find_name(&self.graph_names(), name)
    }
}

impl Assets {
    /// Of the classes or the graphs, in order. `kept` is their place in the cache.
    fn names(&self, kind: AssetKind, kept: fn(&mut Cache) -> &mut Option<Names>) -> Names {
        if let Some(names) = kept(&mut lock(&self.cache)) {
            return names.clone();
        }
        self.of_kind(kind);
        // Under one lock, so that one that another thread puts meanwhile cannot be missed.
        let mut cache = lock(&self.cache);
        let Some(keys) = cache.kinds.get(&kind) else { return Arc::default() };
        let named = keys.iter().filter_map(|key| Some((cache.assets.get(key)?.as_ref()?.name.clone(), *key)));
        let mut names = Vec::from_iter(named.filter(|(name, _)| kind.has_class_name(name)));
        names.sort();
        kept(&mut cache).insert(names.into()).clone()
    }
}

type Names = Arc<[(Name, Key)]>;

fn find_name(sorted: &[(Name, Key)], name: &str) -> Option<Key> {
    let first = sorted.get(sorted.partition_point(|(other, _)| other.as_str() < name))?;
    (first.0 == name).then_some(first.1)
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
