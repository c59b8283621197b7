use std::sync::Arc;

use loam_mud::Blob;
use loam_scene::{AssetKind, ContentHash, Key, Library};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fitting, Placement, fittings, texture_settings};
use crate::assets::FittedBlob;
use crate::import::model::PackedModel;
use crate::{Asset, Assets, Command, ImportProgress};

/// Slow work that import settings call for. Once it is done, commands find the results for as long as this is held.
#[derive(Default)]
pub struct Groundwork {
    jobs: FxHashMap<ContentHash, (ContentHash, Fitting, Arc<FittedBlob>)>,
    /// Of the originals, counted only as far as it takes to tell that the work is slow.
    bytes: u64,
}

/// This much of meshes and clips is fitted within a few frames.
const QUICK_BYTES: u64 = 4 << 20;

impl<T> Command<T> {
    /// For a command that changes import settings, the work that it would do, such as shrinking images. Done
    /// beforehand on another thread, that leaves the command quick.
    pub fn groundwork(&self, assets: &Assets) -> Option<Groundwork> {
        Groundwork::for_settings(assets, self.forecast.as_ref()?(assets))
    }
}

impl Groundwork {
    /// Whether a window would be seen to wait for it.
    pub fn is_slow(&self) -> bool {
        self.bytes >= QUICK_BYTES
    }

    /// Runs on all cores, and may be called from any thread.
    pub fn perform(&self, assets: &Assets, progress: &ImportProgress) {
        if self.jobs.is_empty() {
            return;
        }
        progress.expect(self.jobs.len());
        self.jobs.par_iter().filter(|_| !progress.is_cancelled()).for_each(|(_, (original, fitting, result))| {
            fitting.perform(assets, *original, result);
            progress.advance();
        });
    }

    /// For assets that are to get these values; `None` if they have no import settings.
    fn for_settings(assets: &Assets, changed: Vec<(Key, Asset)>) -> Option<Self> {
        let mut groundwork = Self::default();
        for (key, asset, fitting) in changed.iter().flat_map(|(key, asset)| fittings(assets, *key, asset)) {
            if let Some((original, fitting)) = asset.original().zip(fitting)
                && !asset.has_had(fitting.job(original))
            {
                groundwork.add(assets, original, fitting);
                if !groundwork.is_slow() {
                    // What is not in the file yet has no size, and may be large.
                    let size = Some(assets.size(key)).filter(|size| *size > 0 && asset.kind != AssetKind::Texture);
                    groundwork.bytes += size.unwrap_or(QUICK_BYTES);
                }
            }
        }
        changed
            .iter()
            .any(|(_, asset)| matches!(asset.kind, AssetKind::Model | AssetKind::Texture))
            .then_some(groundwork)
    }

    /// For an image that is about to be stored in this texture.
    pub(in crate::import) fn add_image(&mut self, assets: &Assets, key: Key, image: &Arc<Blob>) {
        if let Some(fitting) = Fitting::of(AssetKind::Texture, &assets.values(key), Placement::IDENTITY) {
            assets.note_unwritten(image);
            self.add(assets, image.hash(), fitting);
        }
    }

    /// For a file that is about to be stored in this model.
    pub(in crate::import) fn add_model(&mut self, assets: &Assets, key: Key, model: &PackedModel) {
        let (settings, parts) = (assets.values(key), assets.children(Some(key)));
        let parts = Vec::from_iter(parts.into_iter().filter_map(|part| assets.get(part)));
        let done = FxHashSet::from_iter(parts.iter().filter_map(|part| Some(part.fitted?.job)));
        let textures = parts.iter().filter(|asset| asset.kind == AssetKind::Texture);
        let own_settings =
            FxHashMap::from_iter(textures.filter_map(|asset| Some((&asset.part.as_ref()?.name, &asset.values))));
        let (placement, usual) = (Placement::new(&settings, &model.extent), texture_settings(&settings));
        let kinds =
            [(AssetKind::Mesh, &model.meshes), (AssetKind::Clip, &model.clips), (AssetKind::Texture, &model.textures)];
        for (kind, part) in kinds.into_iter().flat_map(|(kind, parts)| parts.iter().map(move |part| (kind, part))) {
            let of_texture = own_settings.get(&part.name).copied().unwrap_or(&usual);
            let fitting = Fitting::of(kind, if kind == AssetKind::Texture { of_texture } else { &settings }, placement);
            if let Some((blob, fitting)) = part.blob.as_ref().zip(fitting)
                && !done.contains(&fitting.job(blob.hash()))
            {
                assets.note_unwritten(blob);
                self.add(assets, blob.hash(), fitting);
            }
        }
    }

    fn add(&mut self, assets: &Assets, original: ContentHash, fitting: Fitting) {
        let job = fitting.job(original);
        self.jobs.insert(job, (original, fitting, assets.fitting(job)));
    }
}
