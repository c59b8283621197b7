//! Finding all that a world may show or play, by following references between assets.

use loam_scene::draw::ResourceId;
use loam_scene::{AssetKind, AssetSource, Key, Record, Value};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Needs {
    pub(super) resources: Vec<ResourceId>,
    pub(super) sounds: Vec<Key>,
    /// The other worlds that it refers to. What they need is their own affair.
    pub(super) worlds: Vec<Key>,
}

/// The settings of a world that are read as panoramas.
const PANORAMAS: [[&str; 2]; 2] = [["sky", "image"], ["grading", "lookUp"]];

impl Needs {
    /// `used` is what the world's rows refer to. Types and clips are read on the way, and their source keeps them.
    pub(super) fn of(world: Key, mut used: Vec<Key>, assets: &dyn AssetSource) -> Self {
        let (mut needs, mut seen, settings) = (Self::default(), FxHashSet::from_iter([world]), assets.values(world));
        let panorama = |[record, field]: [&str; 2]| settings.get(record)?.as_record()?.get(field)?.as_asset();
        needs.resources.extend(PANORAMAS.into_iter().filter_map(panorama).map(ResourceId::Sky));
        while let Some(asset) = used.pop() {
            let Some(info) = seen.insert(asset).then(|| assets.info(asset)).flatten() else { continue };
            match info.kind {
                AssetKind::World => needs.worlds.push(asset),
                AssetKind::Sound => needs.sounds.push(asset),
                AssetKind::Clip => drop(assets.clip(asset)),
                AssetKind::Texture => needs.resources.extend(assets.content(asset).map(ResourceId::Texture)),
                AssetKind::Type | AssetKind::Model => {
                    used.extend(assets.type_world(asset).iter().flat_map(|entities| entities.used_assets()));
                }
                AssetKind::Mesh => {
                    needs.resources.push(ResourceId::Mesh(asset));
                    add_references(&assets.values(asset), &mut used);
                }
                AssetKind::Material => {
                    needs.resources.push(ResourceId::Material(asset));
                    add_references(&assets.values(asset), &mut used);
                }
                _ => {}
            }
        }
        needs.worlds.sort_unstable();
        needs
    }
}

fn add_references(values: &Record, used: &mut Vec<Key>) {
    values.for_each_leaf(&mut |leaf: &Value| used.extend(leaf.as_asset()));
}
