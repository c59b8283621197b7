//! The assets of a built game, read from its pack.

mod library;
mod resources;

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use loam_pack::{KeySlot, Pack, PackError};
use loam_scene::animation::ClipData;
use loam_scene::codec::{Codec, DecodeError, decode_rows};
use loam_scene::shipped::{Catalogue, Entry, path_key};
use loam_scene::{AssetKind, ContentHash, Key, Library, Name, Record, Script, World, did_you_mean};
use rustc_hash::FxHashMap;

use crate::lock;

/// An `AssetSource` over a pack. Types, scripts and clips are kept once read; worlds and resources are not.
///
/// Look-ups treat what cannot be read as absent, and keep the error for [`PackedAssets::take_failure`].
pub struct PackedAssets {
    pack: Pack,
    start_world: Key,
    settings: Record,
    world_paths: Vec<(Key, Key)>,
    placeholder: Option<ContentHash>,
    assets: FxHashMap<Key, Packed>,
    script_names: Arc<[(Name, Key)]>,
    graph_names: Arc<[(Name, Key)]>,
    failure: Mutex<Option<String>>,
}

struct Packed {
    entry: Entry,
    type_world: OnceLock<Arc<World>>,
    script: OnceLock<Arc<Script>>,
    clip: OnceLock<Result<Option<Arc<ClipData>>, String>>,
}

/// Checking this much takes a few milliseconds, and shows damage at the start rather than in the last level.
const MOST_VERIFIED_BYTES: u64 = 32 << 20;

impl PackedAssets {
    /// Opens a pack with the key that the running program holds, if it holds one.
    pub fn open(path: &Path) -> Result<Self, PackError> {
        let key = KeySlot::own().key();
        let pack = Pack::open(path, key).or_else(|error| {
            // A build that was killed between replacing this program and its pack left that here.
            let staged = path.with_file_name(loam_scene::shipped::STAGING_FOLDER).join("game.pack");
            Pack::open(&staged, key).map_err(|_| error)
        })?;
        if pack.size() <= MOST_VERIFIED_BYTES {
            pack.verify()?;
        }
        Self::new(pack)
    }

    pub fn new(pack: Pack) -> Result<Self, PackError> {
        let bytes = pack.read(Catalogue::KEY)?.unwrap_or_default();
        let Catalogue { start_world, settings, assets, world_paths, placeholder } = Catalogue::from_bytes(&bytes)
            .map_err(|DecodeError(why)| pack.damage(format!("its catalogue cannot be read, since {why}")))?;
        let [script_names, graph_names] = [AssetKind::Script, AssetKind::Graph].map(|kind| {
            let of_kind = assets.iter().filter(|(_, entry)| entry.kind == kind);
            let mut names = Vec::from_iter(of_kind.map(|(key, entry)| (entry.name.clone(), *key)));
            names.sort();
            names.into()
        });
        let unread = |(key, entry)| {
            let (type_world, script, clip) = Default::default();
            (key, Packed { entry, type_world, script, clip })
        };
        let assets = assets.into_iter().map(unread).collect();
        Ok(Self {
            pack,
            start_world,
            settings,
            world_paths,
            placeholder,
            assets,
            script_names,
            graph_names,
            failure: Mutex::default(),
        })
    }

    pub fn start_world(&self) -> Key {
        self.start_world
    }

    /// The world that had this path in the project, or else the only one of this name.
    pub fn find_world(&self, path: &str) -> Result<Key, String> {
        let wanted = path_key(path);
        if let Some((_, world)) = self.world_paths.iter().find(|(path, _)| *path == wanted) {
            return Ok(*world);
        }
        let worlds = Vec::from_iter(self.world_paths.iter().map(|(_, world)| (self.path(*world), *world)));
        match Vec::from_iter(worlds.iter().filter(|(name, _)| path_key(name) == wanted))[..] {
            [(_, world)] => Ok(*world),
            [] => {
                let name = path.rsplit('/').next().unwrap_or(path);
                let hint = did_you_mean(name, worlds.iter().map(|(name, _)| name.as_str()));
                Err(format!("There is no world '{path}' in this game{hint}"))
            }
            _ => Err(format!("Several worlds are named '{path}'; give its whole path, such as Worlds/{path}")),
        }
    }

    /// The first damage that any call has met since the last call of this one.
    pub fn take_failure(&self) -> Option<String> {
        lock(&self.failure).take()
    }

    fn of_kind(&self, key: Key, kind: AssetKind) -> Option<&Packed> {
        self.assets.get(&key).filter(|asset| kind.accepts(asset.entry.kind))
    }

    fn read_world(&self, key: Key) -> Result<Arc<World>, String> {
        let rows = self.decoded(key, decode_rows)?.ok_or("The world is not in the game's pack")?;
        Ok(Arc::new(World::from_rows(rows, self)))
    }

    fn bytes(&self, key: Key) -> Result<Option<Vec<u8>>, String> {
        self.pack.read(key).map_err(|error| self.noted(&error))
    }

    fn decoded<T>(&self, key: Key, decode: impl FnOnce(&[u8]) -> Result<T, DecodeError>) -> Result<Option<T>, String> {
        let decoded = self.bytes(key)?.map(|bytes| decode(&bytes)).transpose();
        decoded.map_err(|DecodeError(why)| self.noted(&self.pack.damage(format!("a part cannot be read, since {why}"))))
    }

    fn noted(&self, error: &PackError) -> String {
        lock(&self.failure).get_or_insert_with(|| error.to_string());
        error.to_string()
    }
}
