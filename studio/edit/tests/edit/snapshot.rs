//! Everything that can be read from a project, for comparing two states of it.

use std::collections::BTreeMap;

use loam_edit::{Asset, Project};
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{AssetKind, AssetSource, Key, Library};

/// A description of each asset, row and entity, under a name for its place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snapshot(BTreeMap<String, String>);

impl Snapshot {
    pub(crate) fn of(project: &Project) -> Self {
        Self::describing(project, |asset| format!("{asset:?}"))
    }

    /// Without what each clone has for itself: links to source files, and what a script was before its present text.
    pub(crate) fn shared(project: &Project) -> Self {
        Self::describing(project, |asset| {
            let script = asset.script.as_ref().map(|script| (&script.text, script.error.is_some()));
            let Asset { kind, always_include, values, blob, .. } = asset;
            format!("{kind} {always_include} {values:?} {:?} {blob:?} {script:?}", asset.overrides())
        })
    }

    fn describing(project: &Project, describe: impl Fn(&Asset) -> String) -> Self {
        let assets = project.assets();
        let mut parts = BTreeMap::new();
        // Zero and minus zero are equal values, so replacing one by the other is no change.
        let mut note =
            |place: String, text: String| parts.insert(place, text.replace("-0.0,", "0.0,").replace("-0.0)", "0.0)"));
        let sorted = |mut keys: Vec<Key>| {
            keys.sort();
            keys
        };
        for key in assets.descendants(None).into_iter().chain([Asset::SETTINGS]) {
            let (asset, path) = (assets.get(key).unwrap(), assets.path(key));
            let (uses, used_by) = (sorted(assets.uses(key)), sorted(assets.used_by(key)));
            note(path.clone(), format!("{key} {}, uses {uses:?}, used by {used_by:?}", describe(&asset)));
            if asset.kind == AssetKind::Clip {
                assert!(asset.blob.is_none() || assets.clip(key).is_some(), "{path} has no keys");
            } else if asset.kind == AssetKind::Font {
                assert!(asset.blob.is_none() || assets.font(key).is_ok(), "{path} has no data");
            } else if asset.kind == AssetKind::Sound {
                assert!(assets.load_sound(key).is_ok(), "{path} has no data");
            } else if let Some(hash) = asset.blob.filter(|_| asset.kind != AssetKind::Source) {
                let id = if asset.kind == AssetKind::Mesh { ResourceId::Mesh(key) } else { ResourceId::Texture(hash) };
                assert!(!matches!(assets.resource(id).unwrap(), Resource::Missing(_)), "{path} has no data");
            }
            if asset.kind.has_entities() {
                let world = assets.world(key).unwrap();
                note(format!("{path}, tree"), format!("{} {:?}", world.len(), Vec::from_iter(world.walk(None))));
                for (what, (key, entity)) in
                    (world.rows().map(|r| ("row", r))).chain(world.entities().map(|e| ("entity", e)))
                {
                    note(format!("{path}, {what} {key}"), format!("{entity:?}"));
                }
            }
        }
        note(
            "kinds".to_owned(),
            format!("{:?}", Vec::from_iter(AssetKind::ALL.iter().map(|kind| assets.of_kind(*kind)))),
        );
        note("classes".to_owned(), format!("{:?}", assets.script_names()));
        assets.take_failure().unwrap();
        Self(parts)
    }

    /// Shows only the first difference.
    #[track_caller]
    pub(crate) fn assert_same(&self, expected: &Self) {
        for place in self.0.keys().chain(expected.0.keys()) {
            assert_eq!(self.0.get(place), expected.0.get(place), "at {place}");
        }
    }
}
