//! Turning each asset into its blocks, and writing those in order.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufWriter;
use std::sync::Arc;

use loam_pack::{Block, PackKey, PackWriter};
use loam_scene::codec::Codec;
use loam_scene::shipped::{Catalogue, Picture};
use loam_scene::{AssetKind, ContentHash, Key, Library};
use rayon::prelude::*;

use super::cache::Product;
use super::contents::Contents;
use super::folder::Staging;
use super::{AssetSize, BuildReport, BuildStage, Result, Workshop, refused, unwritable};
use crate::assets::PLACEHOLDER;
use crate::{Asset, Error};

/// The blocks of one asset, by their keys in the pack.
type Parts = Vec<(Key, Product)>;

impl Workshop<'_> {
    pub(super) fn write_pack(
        &self,
        contents: &Contents,
        key: Option<PackKey>,
        staging: &Staging,
    ) -> Result<BuildReport> {
        self.progress.begin(BuildStage::Packing, contents.assets().count())?;
        let failed = unwritable(staging.pack());
        let file = File::create(staging.unfinished_pack()).map_err(&failed)?;
        let mut writer = PackWriter::new(BufWriter::new(&file), key).map_err(&failed)?;
        let mut sizes = Vec::new();
        let mut owners = BTreeMap::new();
        for (key, asset) in contents.assets() {
            owners.entry(asset.blob.filter(|_| asset.kind == AssetKind::Texture)).or_insert(*key);
        }
        // One batch is written while the next is made, and no more than those two are in memory.
        let batch_length = 4 * rayon::current_num_threads();
        for group in &contents.groups {
            writer.start_group();
            let mut ready: Vec<(Key, Parts)> = Vec::new();
            for batch in group.chunks(batch_length).chain([&[][..]]) {
                let make = |(key, asset): &(Key, Arc<Asset>)| Ok((*key, self.parts(*key, asset, contents, &owners)?));
                let write = |(key, parts)| self.write_parts(key, parts, &mut writer).map(|size| sizes.push(size));
                let (written, next) = rayon::join(
                    || ready.into_iter().try_for_each(write),
                    || batch.par_iter().map(make).collect::<Result<Vec<_>>>(),
                );
                written.map_err(&failed)?;
                ready = next?;
            }
        }

        writer.start_group();
        let mut last = vec![(Catalogue::KEY, self.catalogue(contents)?.to_bytes())];
        if contents.lacks_an_image() && !contents.images.contains_key(&PLACEHOLDER.hash()) {
            let image = loam_formats::decode_image(&self.assets.blob(PLACEHOLDER.hash())?).map_err(refused)?;
            last.push((Picture::key(PLACEHOLDER.hash()), Picture::Exact(image).to_bytes()));
        }
        last.iter().try_for_each(|(key, bytes)| writer.add(*key, &Block::new(bytes)?).map(drop)).map_err(&failed)?;
        let pack_bytes = writer.finish().map_err(&failed)?;
        // Otherwise its new name could reach the disk before its bytes, and a power cut would leave neither build.
        file.sync_all().map_err(&failed)?;
        sizes.sort_by(|a: &AssetSize, b| (b.bytes, &a.path).cmp(&(a.bytes, &b.path)));
        Ok(BuildReport { pack_bytes, is_encrypted: key.is_some(), assets: sizes, ..BuildReport::default() })
    }

    /// `owners` has the first texture with each image.
    fn parts(
        &self,
        key: Key,
        asset: &Asset,
        contents: &Contents,
        owners: &BTreeMap<Option<ContentHash>, Key>,
    ) -> Result<Parts> {
        self.progress.go_on()?;
        let parts = match (&asset.script, asset.blob) {
            _ if asset.kind.has_entities() => vec![(key, self.packed_rows(key)?)],
            (Some(script), _) => {
                let recipe = self.cache.recipe("script", &script.text);
                let compile = || Ok(loam_runtime::compile_for_pack(&asset.name, &script.text).map_err(Error::from)?);
                vec![(key, self.cache.product(recipe, || compile().map(|code| (code, String::new())))?)]
            }
            (_, Some(content)) if asset.kind == AssetKind::Texture => match owners[&asset.blob] == key {
                true => self.texture_parts(key, content, contents.images[&content])?,
                false => Vec::new(),
            },
            // A mesh or clip is stored as the GPU or the game takes it, and a sound or font as its file.
            (_, Some(content)) => {
                let copy = || Ok((self.blob_of(key, content)?, String::new()));
                vec![(key, self.cache.product(self.cache.recipe("blob", &content), copy)?)]
            }
            _ => Vec::new(),
        };
        self.progress.advance().map(|()| parts)
    }

    pub(super) fn blob_of(&self, asset: Key, content: ContentHash) -> Result<Vec<u8>> {
        let unreadable = |error| refused(format!("'{}' cannot be read: {error}", self.assets.path(asset)));
        self.assets.blob(content).map_err(unreadable)
    }

    fn write_parts(
        &self,
        key: Key,
        parts: Parts,
        writer: &mut PackWriter<BufWriter<&File>>,
    ) -> std::io::Result<AssetSize> {
        let bytes = parts.iter().map(|(key, part)| writer.add(*key, &part.block)).sum::<std::io::Result<u64>>()?;
        let forms = Vec::from_iter(parts.iter().map(|(_, part)| part.form.as_str()));
        let is_shared = bytes == 0 && (!parts.is_empty() || self.assets.content(key).is_some());
        Ok(AssetSize {
            key,
            path: self.assets.path(key),
            kind: self.assets.kind(key).unwrap_or(AssetKind::Folder),
            bytes,
            loaded_bytes: parts.iter().map(|(_, part)| part.block.plain_length()).sum(),
            form: if is_shared { "the same as another".to_owned() } else { forms.join("; ") },
            was_converted: parts.iter().any(|(_, part)| part.is_new),
        })
    }
}
