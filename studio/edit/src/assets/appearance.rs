//! Telling whether an asset still looks the same, without drawing it.

use loam_scene::codec::{Codec, Encoder};
use loam_scene::{AssetKind, ClassId, ContentHash, Key, Record, Value, World};
use rustc_hash::FxHashMap;

use super::{Assets, MAX_TYPE_DEPTH};

pub struct Appearance {
    /// Of the content of the asset and of all that it uses. Keys and paths are not in it, so a copy has the same.
    pub hash: ContentHash,
    /// The assets that went into the hash.
    pub ingredients: Vec<Key>,
}

impl Assets {
    /// This reads the entities of types and models, but no bulk data.
    pub fn appearance(&self, key: Key) -> Appearance {
        let mut hasher = Hasher { assets: self, known: FxHashMap::default(), depth: 0 };
        Appearance { hash: hasher.asset(key), ingredients: hasher.known.into_keys().collect() }
    }
}

struct Hasher<'a> {
    assets: &'a Assets,
    /// An asset that is being hashed is here already, which ends a cycle of references.
    known: FxHashMap<Key, ContentHash>,
    depth: usize,
}

impl Hasher<'_> {
    fn asset(&mut self, key: Key) -> ContentHash {
        let nothing = ContentHash([0; 32]);
        if let Some(hash) = self.known.get(&key) {
            return *hash;
        }
        let shows = |kind| !matches!(kind, AssetKind::World | AssetKind::Sound) && self.depth < MAX_TYPE_DEPTH;
        let Some(asset) = self.assets.get(key).filter(|asset| shows(asset.kind)) else { return nothing };
        self.known.insert(key, nothing);
        self.depth += 1;
        let mut out = Encoder::default();
        asset.kind.encode(&mut out);
        asset.blob.encode(&mut out);
        self.record(&asset.values, &FxHashMap::default(), &mut out);
        if let Some(script) = &asset.script {
            script.loaded.as_ref().map(|loaded| ContentHash::of(loaded.text.as_bytes())).encode(&mut out);
            script.bindings.iter().for_each(|(_, bound)| self.asset(*bound).encode(&mut out));
        }
        if let Some(world) = asset.kind.has_entities().then(|| self.assets.world(key).ok()).flatten() {
            self.entities(&world, &mut out);
        }
        self.depth -= 1;
        let hash = ContentHash::of(&out.into_bytes());
        self.known.insert(key, hash);
        hash
    }

    fn entities(&mut self, world: &World, out: &mut Encoder) {
        let places: FxHashMap<Key, i64> = world.walk(None).zip(0..).collect();
        for entity in world.walk(None).filter_map(|key| world.entity(key)) {
            Value::Integer(entity.parent.and_then(|parent| places.get(&parent).copied()).unwrap_or(-1)).encode(out);
            entity.properties.encode(out);
            entity.transform.encode(out);
            for component in entity.components.iter().filter(|component| component.is_enabled()) {
                match &component.class {
                    ClassId::BuiltIn(name) => name.encode(out),
                    ClassId::Script(script) => self.asset(*script).encode(out),
                }
                self.record(&component.values, &places, out);
            }
        }
    }

    /// An asset stands for its content, and an entity for its place in the tree.
    fn record(&mut self, record: &Record, places: &FxHashMap<Key, i64>, out: &mut Encoder) {
        record.for_each_leaf(&mut |leaf| leaf.as_asset().into_iter().for_each(|key| self.asset(key).encode(out)));
        let keyless = record.replace_leaves(&|leaf| match leaf {
            Value::Asset(_) => Some(Value::Bool(true)),
            Value::Entity(key) => Some(places.get(key).map_or(Value::Nil, |place| Value::Integer(*place))),
            _ => None,
        });
        keyless.as_ref().unwrap_or(record).encode(out);
    }
}
