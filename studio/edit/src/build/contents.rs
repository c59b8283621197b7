//! Choosing what goes into a pack, and in what order.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use loam_scene::{AssetKind, ContentHash, Key, ScriptRole};

use super::reach::{Reach, Usage};
use super::textures::Treatment;
use super::{Result, Workshop};
use crate::Asset;

pub(super) struct Contents {
    pub start_world: Key,
    /// A world and what it is the first to need; last, the rest of what is always included.
    pub groups: Vec<Vec<(Key, Arc<Asset>)>>,
    /// Textures with the same image share one form, which must suit them all.
    pub images: BTreeMap<ContentHash, Treatment>,
}

/// The assets met so far.
#[derive(Default)]
struct Walk {
    reached: Reach,
    worlds: VecDeque<Key>,
    unvisited: Vec<Key>,
}

impl Contents {
    /// `all` is every asset of the project.
    pub(super) fn gather(shop: &Workshop<'_>, start_world: Key, all: &[Key]) -> Result<Self> {
        let (assets, mut walk, mut groups) = (shop.assets, Walk::default(), Vec::new());
        walk.meet(shop, start_world, Usage::default());
        let mut of_settings = Reach::default();
        assets.get(Asset::SETTINGS).inspect(|settings| of_settings.add_asset(settings));
        of_settings.0.into_iter().for_each(|(key, usage)| walk.meet(shop, key, usage));
        walk.follow_worlds(shop, &mut groups)?;

        // In order of key, so that renaming one moves nothing.
        let mut included = Vec::from_iter(all.iter().copied().filter(|key| assets.always_included_by(*key).is_some()));
        included.sort();
        let (worlds, others): (Vec<_>, Vec<_>) =
            included.into_iter().partition(|key| assets.kind(*key) == Some(AssetKind::World));
        worlds.into_iter().for_each(|key| walk.meet(shop, key, Usage::default()));
        walk.follow_worlds(shop, &mut groups)?;
        others.into_iter().for_each(|key| walk.meet(shop, key, Usage::default()));
        groups.push(walk.group(shop)?);
        walk.follow_worlds(shop, &mut groups)?;

        let mut images = BTreeMap::<ContentHash, Treatment>::new();
        for (key, texture) in groups.iter().flatten().filter(|(_, asset)| asset.kind == AssetKind::Texture) {
            let usage = walk.reached.0.get(key).copied().filter(|usage| *usage != Usage::default());
            if let Some(content) = texture.blob {
                images.entry(content).or_default().add(&texture.values, usage.unwrap_or(Usage::COLOR));
            }
        }
        Ok(Self { start_world, groups, images })
    }

    pub(super) fn assets(&self) -> impl Iterator<Item = &(Key, Arc<Asset>)> {
        self.groups.iter().flatten()
    }

    pub(super) fn lacks_an_image(&self) -> bool {
        self.assets().any(|(_, asset)| asset.missing_image().is_some())
    }
}

impl Walk {
    fn meet(&mut self, shop: &Workshop<'_>, key: Key, usage: Usage) {
        let Some(asset) = shop.assets.get(key).filter(|asset| is_for_games(asset)) else { return };
        match asset.kind {
            _ if self.reached.0.contains_key(&key) => {}
            AssetKind::World => self.worlds.push_back(key),
            _ => self.unvisited.push(key),
        }
        self.reached.add(key, usage);
    }

    fn follow_worlds(&mut self, shop: &Workshop<'_>, groups: &mut Vec<Vec<(Key, Arc<Asset>)>>) -> Result<()> {
        while let Some(world) = self.worlds.pop_front() {
            self.unvisited.push(world);
            groups.push(self.group(shop)?);
        }
        Ok(())
    }

    /// What the unvisited assets reach without entering another world, in the order in which a game asks for it.
    fn group(&mut self, shop: &Workshop<'_>) -> Result<Vec<(Key, Arc<Asset>)>> {
        let mut group = Vec::new();
        while let Some(key) = self.unvisited.pop() {
            shop.progress.go_on()?;
            let Some(asset) = shop.assets.get(key) else { continue };
            let mut reach = if asset.kind.has_entities() { shop.reach_of_rows(key)? } else { Reach::default() };
            reach.add_asset(&asset);
            reach.0.into_iter().for_each(|(used, usage)| self.meet(shop, used, usage));
            group.push((key, asset));
        }
        group.sort_by_key(|(key, asset)| (urgency(asset.kind), *key));
        Ok(group)
    }
}

fn is_for_games(asset: &Asset) -> bool {
    match asset.kind {
        AssetKind::Folder | AssetKind::Source | AssetKind::Settings => false,
        AssetKind::Script => ScriptRole::of(&asset.name) == ScriptRole::Class,
        _ => true,
    }
}

fn urgency(kind: AssetKind) -> u8 {
    match kind {
        AssetKind::World => 0,
        AssetKind::Type | AssetKind::Model | AssetKind::Script => 1,
        AssetKind::Texture => 3,
        AssetKind::Sound => 4,
        _ => 2,
    }
}
