//! Textures whose images a model could not give. A relinked one has a source file of its own, like any other texture.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use loam_formats::FileKind;
use loam_mud::fold_name;
use loam_scene::Key;
use rustc_hash::FxHashMap;

use super::{ImportProgress, files};
use crate::Assets;

impl Assets {
    /// Looks through a folder and its subfolders for the images that these textures lack, by name and in any letter case.
    /// The best match has the same extension, then the most folders in common, and then lies least deep.
    pub fn find_images(&self, textures: &[Key], folder: &Path, progress: &ImportProgress) -> Vec<(Key, PathBuf)> {
        let mut images: FxHashMap<String, Vec<(Vec<String>, PathBuf)>> = FxHashMap::default();
        for (file, _) in files::walk(folder, progress) {
            if FileKind::of(&file.path) == Ok(FileKind::Texture) {
                let names = names_from_the_end(&file.path.to_string_lossy());
                images.entry(stem(&names[0]).to_owned()).or_default().push((names, file.path));
            }
        }
        let best_for = |reference: &str| {
            let wanted = names_from_the_end(reference);
            let rank = |(names, _): &&(Vec<String>, PathBuf)| {
                let folders_in_common = names.iter().zip(&wanted).skip(1).take_while(|(a, b)| a == b).count();
                (names[0] != wanted[0], Reverse(folders_in_common), names.len())
            };
            Some(images.get(stem(&wanted[0]))?.iter().min_by_key(rank)?.1.clone())
        };
        let find = |&key: &Key| {
            let texture = self.get(key)?;
            let part = texture.part.as_ref()?;
            let reference = part.missing.as_deref()?;
            let decoded = percent_encoding::percent_decode_str(reference).decode_utf8_lossy();
            Some((key, [reference, &decoded, &part.name].into_iter().find_map(best_for)?))
        };
        textures.iter().filter_map(find).collect()
    }

    /// Leaves a warning for each image that a model still lacks, and none for those that were relinked.
    pub(super) fn word_missing_images(&self, model: Key, warnings: &mut Vec<String>) {
        let parts = self.children(Some(model)).into_iter().filter_map(|key| self.get(key));
        let mut textures = Vec::from_iter(parts.filter(|texture| texture.is_imported_part()));
        // The relinked ones first, since one reference may be part of another.
        textures.sort_by_key(|texture| texture.source.is_none());
        for texture in textures {
            let Some(reference) = texture.part.as_ref().and_then(|part| part.missing.as_deref()) else { continue };
            if texture.source.is_some() {
                warnings.retain(|warning| !warning.contains(reference));
            } else if texture.blob.is_some() {
                warnings.push(format!("for '{reference}', the image from an earlier import was kept"));
            } else if !warnings.iter().any(|warning| warning.contains(reference)) {
                warnings.push(format!("the image '{reference}' is missing"));
            }
        }
    }

    pub(crate) fn is_missing_texture(&self, key: Key) -> bool {
        self.get(key).is_some_and(|asset| asset.missing_image().is_some())
    }
}

/// The file's name, and then its folders'. There is always one.
fn names_from_the_end(path: &str) -> Vec<String> {
    path.rsplit(['/', '\\']).map(fold_name).collect()
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
