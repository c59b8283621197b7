//! Gathering an asset with all that it reaches, or the whole project, as XML.

use std::collections::BTreeSet;
use std::path::Path;

use loam_formats::xml::{AssetForm, DATA_FOLDER, write_asset, write_game};
use loam_scene::{AssetKind, ContentHash, Key, Library, Record};

use super::{Export, Files};
use crate::error::refuse;
use crate::xml_form::{imported_record, script_form};
use crate::{Asset, Assets, Result};

/// The project's settings that bear on how a world plays.
const PLAY_SETTINGS: [&str; 2] = ["actions", "window"];

impl Export {
    pub(super) fn write_xml(&self, assets: &Assets, out: &Path, files: &mut Files) -> Result<()> {
        let settings = assets.values(Asset::SETTINGS);
        let (forms, written) = if self.asset == Asset::SETTINGS {
            let is_implied = |key: &Key| {
                assets.get(*key).is_some_and(|it| it.kind == AssetKind::Folder && !it.always_include)
                    && !assets.children(Some(*key)).is_empty()
            };
            let forms = self.forms(assets, assets.descendants(None).into_iter().filter(|key| !is_implied(key)))?;
            let written = write_game(&forms, &settings, assets);
            (forms, written)
        } else {
            let is_world = assets.kind(self.asset) == Some(AssetKind::World);
            let needed = PLAY_SETTINGS.into_iter().filter(|_| is_world);
            let settings: Record = needed.filter_map(|name| Some((name, settings.get(name)?.clone()))).collect();
            let mut forms =
                self.forms(assets, reach(assets, self.asset).into_iter().filter(|key| *key != self.asset))?;
            let main = match assets.owning_model(self.asset) {
                // The file must not change the model's own, so it holds a material like it.
                Some(model) => AssetForm {
                    key: model.derive(self.asset),
                    values: assets.values(self.asset),
                    imported: Record::EMPTY,
                    ..form(assets, self.asset)?
                },
                None => form(assets, self.asset)?,
            };
            let written = write_asset(&main, &forms, &settings, assets);
            forms.push(main);
            (forms, written)
        };
        let blobs = forms.iter().flat_map(|form| form.parts.iter().chain([form])).filter_map(|form| form.data);
        for hash in BTreeSet::from_iter(blobs.chain(written.pieces.keys().copied())) {
            self.go_on()?;
            let path = out.with_file_name(DATA_FOLDER).join(hash.to_string());
            if !loam_formats::read_file(&path, loam_formats::MAX_MODEL_BYTES)
                .is_ok_and(|it| ContentHash::of(&it) == hash)
            {
                files.write(&path, |file| match written.pieces.get(&hash) {
                    Some(piece) => file.write_all(&piece.0),
                    None => assets.write_blob(hash, file),
                })?;
            }
        }
        files.write(out, |file| file.write_all(written.text.as_bytes()))
    }

    /// In an order that no move or renaming changes. Parts go with their models.
    fn forms(&self, assets: &Assets, keys: impl Iterator<Item = Key>) -> Result<Vec<AssetForm>> {
        let whole = keys.filter(|key| assets.owning_model(*key).is_none());
        let mut forms = whole.map(|key| self.go_on().and_then(|()| form(assets, key))).collect::<Result<Vec<_>>>()?;
        // A folder's key is not written.
        forms.sort_by_cached_key(|it| (it.kind, (it.kind == AssetKind::Folder).then(|| assets.path(it.key)), it.key));
        Ok(forms)
    }
}

fn reach(assets: &Assets, start: Key) -> BTreeSet<Key> {
    let (mut reached, mut unvisited) = (BTreeSet::new(), assets.uses(start));
    while let Some(key) = unvisited.pop() {
        let Some(kind) = assets.kind(key).filter(|kind| *kind != AssetKind::Settings) else { continue };
        if reached.insert(key) {
            unvisited.extend(assets.uses(key).into_iter().chain(assets.owning_model(key)));
            unvisited.extend(if kind == AssetKind::Model { assets.children(Some(key)) } else { Vec::new() });
        }
    }
    reached
}

fn form(assets: &Assets, key: Key) -> Result<AssetForm> {
    let Some(asset) = assets.get(key) else { refuse!("An asset was deleted during the export") };
    let world = asset.kind.has_entities().then(|| assets.world(key)).transpose()?;
    let (rows, mut parts) = match &world {
        Some(_) if asset.kind == AssetKind::Model => (assets.original_rows(key)?, assets.children(Some(key))),
        Some(world) => (world.rows().map(|(key, row)| (key, row.clone())).collect(), Vec::new()),
        None => Default::default(),
    };
    parts.sort_by_key(|part| (assets.kind(*part), *part));
    let folder = || asset.parent.map(|parent| assets.path(parent)).unwrap_or_default();
    Ok(AssetForm {
        kind: asset.kind,
        key,
        name: asset.name.clone(),
        folder: assets.owning_model(key).is_none().then(folder),
        always_include: asset.always_include,
        values: asset.overrides().clone(),
        data: asset.original().filter(|_| asset.kind != AssetKind::Model),
        imported: imported_record(&asset),
        script: asset.script.as_ref().map(|script| script_form(script, assets)),
        rows,
        world,
        parts: parts.into_iter().map(|part| form(assets, part)).collect::<Result<_>>()?,
    })
}
