//! Closing the holes that lost assets and entities leave in a recovered project.

use std::collections::BTreeSet;
use std::sync::Arc;

use loam_scene::{AssetKind, Entity, Key, WorldEditor};
use rustc_hash::FxHashSet;

use super::Transaction;
use crate::{Asset, Result};

pub(crate) const LOST_ENTITY: &str = "Lost entity";
const LOST_SCRIPT: &str = "-- This script was lost. The values of its components are kept.\nreturn {}\n";

impl Transaction<'_> {
    /// An asset that cannot be mended is left for the check to report. Of the `altered` scripts, only the text is believed.
    pub(crate) fn mend_holes(&mut self, altered: &[Key]) {
        let assets = self.assets().clone();
        let mut keys = Vec::from_iter(assets.descendants(None).into_iter().chain([Asset::SETTINGS]));
        // Instances rest on their types.
        keys.sort_by_key(|key| assets.kind(*key) == Some(AssetKind::World));
        for key in keys {
            self.nested(|transaction| transaction.mend_asset(key)).ok();
        }
        for key in altered {
            self.nested(|transaction| transaction.reload_script(*key)).ok();
        }
        assets.take_failure().ok();
    }

    fn mend_asset(&mut self, key: Key) -> Result<()> {
        let (assets, asset) = (self.assets().clone(), self.asset(key)?);
        let gone = FxHashSet::from_iter(assets.uses(key).into_iter().filter(|used| assets.get(*used).is_none()));
        if asset.kind.has_entities() {
            self.edit_rows(key, |editor| {
                stand_in_for_parents(editor, (asset.kind != AssetKind::World).then_some(asset.name.as_str()));
                editor.forget_assets(&gone)?;
                clear_lost_targets(editor);
                Ok(())
            })?;
        }
        if asset.kind == AssetKind::Script && asset.script.is_none() {
            self.save_script(key, LOST_SCRIPT)?;
        } else if !gone.is_empty() {
            self.put_asset(key, Some(Asset::clone(&asset).without_assets(&|used| gone.contains(&used))))?;
            self.reload_script(key)?;
        }
        Ok(())
    }
}

/// A stand-in has the key of the lost parent, so it holds the same children. `root_name` is given for a type.
fn stand_in_for_parents(editor: &mut WorldEditor<'_>, root_name: Option<&str>) {
    let is_lost = |editor: &WorldEditor<'_>, key: Key| editor.world().entity(key).is_none();
    let overrides =
        editor.world().rows().filter(|(_, row)| row.owning_instance().is_some_and(|it| is_lost(editor, it)));
    Vec::from_iter(overrides.map(|(key, _)| key)).into_iter().for_each(|key| editor.put(key, None));

    let parents = editor.world().entities().filter_map(|(_, entity)| entity.parent);
    let mut lost = BTreeSet::from_iter(parents.filter(|parent| is_lost(editor, *parent)));
    let root = root_name.map(|name| {
        editor.world().children(None).first().copied().unwrap_or_else(|| {
            // Keys count up, so the first is most likely the root's.
            let root = lost.pop_first().unwrap_or_else(Key::generate);
            editor.put(root, Some(Arc::new(Entity::named(name))));
            root
        })
    });
    for key in lost {
        editor.put(key, Some(Arc::new(Entity { parent: root, ..Entity::named(LOST_ENTITY) })));
    }
}

fn clear_lost_targets(editor: &mut WorldEditor<'_>) {
    let world = editor.world();
    let cleared = world.rows().filter_map(|(key, row)| {
        let mut has_lost_target = false;
        row.for_each_target(|target| has_lost_target |= world.entity(target).is_none());
        let mut row = has_lost_target.then(|| Entity::clone(row))?;
        row.clear_references(&|leaf| leaf.as_entity().is_some_and(|target| world.entity(target).is_none()));
        Some((key, Arc::new(row)))
    });
    Vec::from_iter(cleared).into_iter().for_each(|(key, row)| editor.put(key, Some(row)));
}
