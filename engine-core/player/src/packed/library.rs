use std::cell::Cell;
use std::sync::Arc;

use loam_scene::animation::{ClipData, clip_sources};
use loam_scene::codec::Codec;
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{
    AssetInfo, AssetKind, AssetSource, ContentHash, Key, Library, LoadedScript, Name, Record, Script, ScriptError,
    World,
};

use super::PackedAssets;

/// Far more than a project allows. It ends a cycle of types in a pack that no build made.
const DEEPEST_TYPE: usize = 80;

thread_local! {
    static TYPE_DEPTH: Cell<usize> = const { Cell::new(0) };
}

impl Library for PackedAssets {
    fn info(&self, asset: Key) -> Option<AssetInfo> {
        self.assets.get(&asset).map(|asset| AssetInfo { name: asset.entry.name.clone(), kind: asset.entry.kind })
    }

    /// A pack has no folders.
    fn path(&self, asset: Key) -> String {
        self.info(asset).map_or_else(|| format!("missing asset {asset}"), |info| info.name.into())
    }

    fn values(&self, asset: Key) -> Record {
        self.assets.get(&asset).map(|asset| asset.entry.values.clone()).unwrap_or_default()
    }

    fn content(&self, asset: Key) -> Option<ContentHash> {
        self.assets.get(&asset)?.entry.content
    }

    fn type_world(&self, asset: Key) -> Option<Arc<World>> {
        let kept = &self.of_kind(asset, AssetKind::Type)?.type_world;
        let depth = TYPE_DEPTH.get();
        // It is read outside the cell, since reading one type asks for others.
        if kept.get().is_none() && depth < DEEPEST_TYPE {
            TYPE_DEPTH.set(depth + 1);
            let world = self.read_world(asset);
            TYPE_DEPTH.set(depth);
            kept.set(world.ok()?).ok();
        }
        kept.get().cloned()
    }

    fn script(&self, asset: Key) -> Option<Arc<Script>> {
        let packed = self.of_kind(asset, AssetKind::Script)?;
        let read = || {
            let script = Script { bindings: packed.entry.bindings.clone(), ..Script::default() };
            Arc::new(match self.bytes(asset) {
                Ok(bytecode) => {
                    let loaded = bytecode.zip(packed.entry.class.clone());
                    let compiled = |(code, class): (Vec<u8>, _)| LoadedScript {
                        text: Arc::default(),
                        class,
                        bytecode: Some(code.into()),
                    };
                    Script { loaded: loaded.map(compiled), ..script }
                }
                Err(message) => {
                    let error = ScriptError { script: Some(asset), name: self.path(asset), line: None, message };
                    Script { error: Some(error), ..script }
                }
            })
        };
        Some(packed.script.get_or_init(read).clone())
    }

    fn clip(&self, asset: Key) -> Option<Arc<ClipData>> {
        self.clip_data(asset).ok().flatten()
    }

    fn clip_damage(&self, asset: Key) -> Option<String> {
        self.clip_data(asset).err()
    }

    fn font(&self, asset: Key) -> Result<Vec<u8>, String> {
        self.file(asset, AssetKind::Font)
    }

    fn script_names(&self) -> Arc<[(Name, Key)]> {
        self.script_names.clone()
    }

    fn graph_names(&self) -> Arc<[(Name, Key)]> {
        self.graph_names.clone()
    }
}

impl AssetSource for PackedAssets {
    fn settings(&self) -> Record {
        self.settings.clone()
    }

    fn load_world(&self, asset: Key) -> Result<Arc<World>, String> {
        match self.info(asset).map(|info| info.kind).filter(|kind| kind.has_entities()) {
            Some(_) => self.read_world(asset),
            None => Err(format!("'{}' is not a world of this game", self.path(asset))),
        }
    }

    fn load_resource(&self, id: ResourceId) -> Result<Resource, String> {
        Ok(self.resource(id)?.unwrap_or(Resource::Missing(id)))
    }

    fn load_sound(&self, asset: Key) -> Result<Vec<u8>, String> {
        self.file(asset, AssetKind::Sound)
    }
}

impl PackedAssets {
    fn file(&self, asset: Key, kind: AssetKind) -> Result<Vec<u8>, String> {
        let bytes = self.of_kind(asset, kind).map_or(Ok(None), |_| self.bytes(asset))?;
        bytes.ok_or_else(|| format!("The {} is not in the game's pack", kind.name().to_lowercase()))
    }

    /// The keys that a clip plays: its own, or those of the clip that it was cut from.
    fn clip_data(&self, asset: Key) -> Result<Option<Arc<ClipData>>, String> {
        let keyed = clip_sources(self, asset).find(|key| self.pack.contains(*key));
        let Some((key, source)) = keyed.and_then(|key| Some((key, self.assets.get(&key)?))) else { return Ok(None) };
        source.clip.get_or_init(|| self.decoded(key, Arc::<ClipData>::from_bytes)).clone()
    }
}
