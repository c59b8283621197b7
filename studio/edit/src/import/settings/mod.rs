//! Import settings. They are applied to what was imported, which the project keeps beside the result. So they need no
//! source file, and setting one back gives exactly what there was before.

mod colliders;
mod fitting;
mod groundwork;
mod placement;

use std::sync::Arc;

use loam_mud::Blob;
use loam_scene::codec::Codec;
use loam_scene::{AssetKind, ContentHash, Entity, Key, Library, Record, Value, builtin};

pub(super) use colliders::named_collider;
pub use groundwork::Groundwork;

use super::model::{ROOT, Rows, component};
use crate::asset::Fitted;
use crate::asset::Part;
use crate::error::refuse;
use crate::{Asset, Assets, Result, Transaction};
use fitting::Fitting;
use placement::Placement;

const ANIMATOR: Key = Key::reserved(16);

impl Transaction<'_> {
    /// Makes a model or a texture follow its import settings. Other assets have none.
    pub(crate) fn apply_import_settings(&mut self, key: Key) -> Result<()> {
        let asset = self.asset(key)?;
        match asset.kind {
            AssetKind::Model => {
                let rows = self.assets().original_rows(key)?;
                self.fit_model(key, rows).map(|warning| warning.into_iter().for_each(|warning| self.warn(warning)))
            }
            AssetKind::Texture => self.fit(fittings(self.assets(), key, &asset)),
            _ => Ok(()),
        }
    }

    /// Stores what a model's settings make of its parts and of these rows. It may give a warning.
    pub(crate) fn fit_model(&mut self, key: Key, original: Rows) -> Result<Option<String>> {
        let (assets, model) = (self.assets().clone(), self.asset(key)?);
        self.fit(fittings(&assets, key, &model))?;

        let (placement, choice) = (Placement::of(&model), builtin::MODEL_IMPORT.value(&model.values, "colliders"));
        let is_named = choice.as_str() == Some("Named");
        let has_named = original.iter().any(|(_, row)| colliders::stand_in_for(row).is_some());
        let mut rows = vec![(ROOT, Arc::new(root(&assets, key, &choice)))];
        let mut fitted = None;
        if placement == Placement::IDENTITY && !(is_named && has_named) {
            rows.extend(original);
        } else {
            for (node, row) in &original {
                let Some(row) = placement.entity(row) else {
                    refuse!("At that scale, '{}' would be too far away", row.name());
                };
                rows.push((*node, Arc::new(colliders::stand_in_for(&row).filter(|_| is_named).unwrap_or(row))));
            }
            let original = self.put_blob(&Arc::new(Blob::new(&original.to_bytes())));
            fitted = Some(Fitted { original, job: original });
        }
        self.put_asset(key, Some(Asset { fitted, ..Asset::clone(&model) }))?;
        self.replace_rows(key, rows)?;
        let advice = "has no colliders, since no mesh in it is named like UCX_Wall, Wall-col or Wall_collider";
        Ok((is_named && !has_named).then(|| format!("'{}' {advice}", assets.path(key))))
    }

    fn fit(&mut self, fittings: Vec<(Key, Asset, Option<Fitting>)>) -> Result<()> {
        for (key, asset, fitting) in fittings {
            let (blob, fitted) = match asset.original().zip(fitting) {
                None => (asset.original(), None),
                Some((original, fitting)) if asset.has_had(fitting.job(original)) => (asset.blob, asset.fitted),
                Some((original, fitting)) => {
                    let job = fitting.job(original);
                    let result = self.assets().fitting(job);
                    let blob = match fitting.perform(self.assets(), original, &result) {
                        Ok(blob) => blob.as_ref().map_or(original, |blob| self.put_blob(blob)),
                        Err(why) => {
                            refuse!("The import settings cannot be applied to '{}': {why}", self.assets().path(key))
                        }
                    };
                    self.hold(result);
                    (Some(blob), Some(Fitted { original, job }))
                }
            };
            self.put_asset(key, Some(Asset { blob, fitted, ..asset }))?;
        }
        Ok(())
    }
}

impl Asset {
    fn has_had(&self, job: ContentHash) -> bool {
        self.fitted.is_some_and(|fitted| fitted.job == job)
    }
}

/// Those of a model's settings that its textures take on.
pub(super) fn texture_settings(model: &Record) -> Record {
    let fields = builtin::TEXTURE_IMPORT.fields.iter();
    fields.filter_map(|field| Some((field.name.clone(), field.stored(model)?.clone()))).collect()
}

/// The assets that the settings of this one bear on, with their new values and what is to be done to their blobs.
fn fittings(assets: &Assets, key: Key, asset: &Asset) -> Vec<(Key, Asset, Option<Fitting>)> {
    let placement = Placement::of(asset);
    let with_fitting = |key, fitted: Asset| {
        let settings = if fitted.kind == AssetKind::Texture { &fitted.values } else { &asset.values };
        let fitting = Fitting::of(fitted.kind, settings, placement);
        (key, fitted, fitting)
    };
    let of_part = |key| {
        let child = Asset::clone(&*assets.get(key)?);
        let part = child.part.clone()?;
        let imported = if child.kind == AssetKind::Texture { texture_settings(&asset.values) } else { part.imported };
        Some(with_fitting(key, child.with_part(Part { imported, ..part })))
    };
    match asset.kind {
        AssetKind::Model => assets.children(Some(key)).into_iter().filter_map(of_part).collect(),
        AssetKind::Texture => vec![with_fitting(key, asset.clone())],
        _ => Vec::new(),
    }
}

/// Its `Animator` lists the imported clips in the order of the file, and then those that were cut from them.
fn root(assets: &Assets, model: Key, colliders: &Value) -> Entity {
    let rank = |key: Key| {
        let clip = assets.get(key).filter(|asset| asset.kind == AssetKind::Clip)?;
        Some((clip.part.as_ref().map_or(Some(usize::MAX), |part| part.place)?, key))
    };
    let mut clips = Vec::from_iter(assets.children(Some(model)).into_iter().filter_map(rank));
    clips.sort();
    let list = || Record::EMPTY.with("clips", Value::from_iter(clips.iter().map(|(_, key)| Value::Asset(*key))));
    let animator = component(ANIMATOR, &builtin::ANIMATOR, (!clips.is_empty()).then(list));
    Entity {
        components: animator.into_iter().chain(colliders::around_whole(colliders)).collect(),
        ..Entity::named("Model")
    }
}
