//! Writing an asset out as a file. It only reads the project, so it can run on any thread.

mod brushes;
mod clips;
mod files;
mod gather;
mod looks;
mod terrain;
mod xml;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use loam_formats::export::{Scene, material_library, write_glb, write_obj};
use loam_formats::extension_of;
use loam_formats::{decode_image, encode_png, font_extension, probe_image};
use loam_scene::{AssetKind, Key, Library};

use crate::error::refuse;
use crate::{Asset, Assets, Result};
pub use clips::numbered_clips;
use files::Files;

/// What to export.
#[derive(Clone, Debug)]
pub struct Export {
    /// [`Asset::SETTINGS`] stands for the whole game.
    pub asset: Key,
    /// Only these entities of it, with what is beneath them.
    pub selection: Option<Vec<Key>>,
    /// The place of a clip in its animator's list, and seconds on the time axis of the clip's source file.
    pub pose: Option<(usize, f32)>,
    /// Once this is set, the export ends with an error and writes nothing.
    pub cancelled: Arc<AtomicBool>,
}

impl Export {
    pub fn of(asset: Key) -> Self {
        Self { asset, selection: None, pose: None, cancelled: Arc::default() }
    }

    /// The extensions that the asset can be written with, the usual one first.
    pub fn extensions(assets: &Assets, key: Key) -> Vec<String> {
        let Some(asset) = assets.get(key) else { return Vec::new() };
        let content = || asset.blob.and_then(|hash| assets.blob(hash).ok()).unwrap_or_default();
        let mut extensions = match asset.kind {
            AssetKind::World | AssetKind::Type => vec!["glb".into(), "obj".into(), "xml".into()],
            AssetKind::Model | AssetKind::Mesh => vec!["glb".into(), "obj".into()],
            AssetKind::Material | AssetKind::Graph | AssetKind::Settings => vec!["xml".into()],
            AssetKind::Script => vec!["lua".into()],
            AssetKind::Texture => {
                probe_image(&content()).iter().flat_map(|image| [image.extension.into(), "png".into()]).collect()
            }
            AssetKind::Sound => vec![sound_extension(&content()).into()],
            AssetKind::Font => vec![font_extension(&content()).into()],
            AssetKind::Source => {
                Vec::from_iter(asset.source.as_ref().map(|link| extension_of(&link.file(assets.directory()))))
            }
            _ => Vec::new(),
        };
        extensions.dedup();
        extensions
    }

    /// Writes `out`, in the format that its extension names, and gives what went wrong without stopping it.
    ///
    /// A file that is there already is replaced only once the new one is whole.
    pub fn write(&self, assets: &Arc<Assets>, out: &Path) -> Result<Vec<String>> {
        let Some(asset) = assets.get(self.asset) else { refuse!("The asset to export no longer exists") };
        let extension = extension_of(out).replace("jpeg", "jpg");
        self.check(assets, &asset, &extension)?;
        let (mut files, mut problems) = (Files::default(), Vec::new());
        match (&asset.script, asset.kind) {
            (_, kind) if extension == "xml" && kind != AssetKind::Source => self.write_xml(assets, out, &mut files)?,
            (Some(script), _) => files.write(out, |file| file.write_all(script.text.as_bytes()))?,
            (_, AssetKind::World | AssetKind::Type | AssetKind::Model | AssetKind::Mesh) => {
                let scene = gather::scene(assets, self, extension == "glb", &mut problems)?;
                self.go_on()?;
                write_scene(&scene, &extension, out, &mut files)?;
            }
            (_, AssetKind::Source) if let Some(hash) = asset.blob => {
                files.write(out, |file| assets.write_blob(hash, file))?;
            }
            _ => {
                let mut bytes = asset.blob.map(|hash| assets.blob(hash)).transpose()?.unwrap_or_default();
                if asset.kind == AssetKind::Texture
                    && probe_image(&bytes).is_ok_and(|image| image.extension != extension)
                {
                    bytes = encode_png(&decode_image(&bytes).map_err(|error| error.in_file(out))?);
                }
                files.write(out, |file| file.write_all(&bytes))?;
            }
        }
        self.go_on()?;
        files.finish().map(|()| problems)
    }

    fn go_on(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            refuse!("The export was stopped; nothing was written");
        }
        Ok(())
    }

    fn check(&self, assets: &Assets, asset: &Asset, extension: &str) -> Result<()> {
        let (path, kind) = (assets.path(self.asset), asset.kind.name().to_lowercase());
        let known = Self::extensions(assets, self.asset);
        if known.is_empty() {
            refuse!(
                "'{path}' is a {kind} with no file of its own; export a world, model, script, texture, sound or font"
            );
        } else if self.asset == Asset::SETTINGS && extension != "xml" {
            refuse!("A whole game is exported as XML, so the file's name must end in .xml");
        } else if extension == "xml" && (self.pose.is_some() || self.selection.is_some()) {
            refuse!("XML holds all of '{path}' as it is stored, so it takes no selection or clip");
        } else if !known.iter().any(|known| known == extension) {
            refuse!("'{path}' is a {kind}, so the file's name must end in .{}", known.join(" or ."));
        } else if self.pose.is_some() && !asset.kind.has_entities() {
            refuse!("'{path}' is a {kind}, and has no clips");
        }
        Ok(())
    }
}

fn write_scene(scene: &Scene, extension: &str, out: &Path, files: &mut Files) -> Result<()> {
    if extension == "glb" {
        let bytes = write_glb(scene).map_err(|error| error.in_file(out))?;
        return files.write(out, |file| file.write_all(&bytes));
    }
    let stem = out.file_stem().unwrap_or_default().to_string_lossy();
    files.write(out, |file| write_obj(scene, &stem, file))?;
    let beside = material_library(scene, &stem).map_err(|error| error.in_file(out))?;
    beside.iter().try_for_each(|(name, bytes)| files.write(&out.with_file_name(name), |file| file.write_all(bytes)))
}

fn sound_extension(file: &[u8]) -> &'static str {
    match file.first_chunk() {
        Some(b"RIFF") => "wav",
        Some(b"OggS") => "ogg",
        Some(b"fLaC") => "flac",
        _ => "mp3",
    }
}
