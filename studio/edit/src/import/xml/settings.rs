//! The project's settings, and the empty world that a new project starts with.

use loam_scene::{AssetKind, Key, Library, Record};

use super::Importer;
use crate::import::Outcome;
use crate::{Asset, Assets, Result, Transaction};

pub(super) fn starter_world(assets: &Assets) -> Option<Key> {
    let key = assets.find("Worlds/Main")?;
    let asset = assets.get(key)?;
    let is_untouched =
        *asset == Asset::new(asset.parent, "Main", AssetKind::World) && assets.used_by(key) == [Asset::SETTINGS];
    (is_untouched && assets.world(key).is_ok_and(|world| world.is_empty())).then_some(key)
}

impl Importer<'_> {
    pub(super) fn store_settings(&mut self, transaction: &mut Transaction<'_>) -> Result<()> {
        let (assets, all) = (transaction.assets().clone(), &self.xml.bundle.settings);
        let old = assets.values(Asset::SETTINGS);
        let replaces = all.iter().any(|settings| settings.replaces && !settings.is_dependency);
        let mut values = if replaces { Record::EMPTY } else { old.clone() };
        for settings in all {
            let read = self.read(transaction, settings, |reader, it| reader.settings(it));
            let laid = values.overlay(&self.problems.note(read).unwrap_or_default());
            if !settings.is_dependency || self.starter.is_some() || self.options.replace {
                values = laid;
            } else if laid != values {
                let cause = "the project's settings differ from these, and stay; --replace takes the file's";
                self.warn(&settings.spot.problem(cause));
            }
        }
        if values != old {
            let blank = || Asset::new(None, "Project settings", AssetKind::Settings);
            let asset = assets.get(Asset::SETTINGS).map_or_else(blank, |asset| Asset::clone(&asset));
            transaction.put_asset(Asset::SETTINGS, Some(Asset { values, ..asset }))?;
            self.outcomes.push((Asset::SETTINGS, Outcome::Updated));
        }
        // A whole game that arrives in a new project should be all that the project has.
        let is_spare = |key: &Key| replaces && !self.claimed.contains(key) && assets.used_by(*key).is_empty();
        if let Some((starter, asset)) = self.starter.filter(is_spare).and_then(|key| Some((key, assets.get(key)?))) {
            transaction.put_asset(starter, None)?;
            if let Some(folder) =
                asset.parent.filter(is_spare).filter(|folder| assets.children(Some(*folder)).is_empty())
            {
                transaction.put_asset(folder, None)?;
            }
        }
        Ok(())
    }
}
