//! Opening an asset's source file in its own program.
//!
//! A project may come from anyone, and it names the file. A desktop "opens" a program by running it, so only files that
//! look like artwork, by name and by content, are ever handed over.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use loam_formats::FileKind;
use loam_formats::extension_of;
use loam_scene::{AssetKind, Key, Library, Value};
use rustc_hash::FxHashSet;

use crate::error::refuse;
use crate::seal::{SEALED, link_seal};
use crate::{Asset, Assets, Command, Error, Project, Result, SourceLink};

/// The value of a source that tells what kind of file it is.
pub(super) const EXTENSION: &str = "extension";

const ARTWORK: &[&str] = &[
    "3dm", "3ds", "abc", "afdesign", "afphoto", "ai", "aif", "aiff", "ase", "aseprite", "aup3", "avif", "bbmodel",
    "blend", "c4d", "clip", "dds", "exr", "fbx", "gif", "hip", "kra", "ktx", "ktx2", "lwo", "lxo", "m4a", "ma", "max",
    "mb", "opus", "ora", "pdn", "ply", "psb", "psd", "ptex", "sbs", "skp", "spp", "stl", "tif", "tiff", "usd", "usda",
    "usdc", "usdz", "vox", "xcf", "zpr", "ztl",
];

/// Whether its extension is that of a model, an image or a sound, or of a program for making them.
pub(crate) fn is_artwork(path: &Path) -> bool {
    FileKind::of(path).map_or_else(
        |_| ARTWORK.contains(&extension_of(path).as_str()),
        |kind| !matches!(kind, FileKind::Script | FileKind::Xml),
    )
}

impl Assets {
    /// Where the file that an asset was imported from is now, or else where it was.
    pub fn source_file(&self, key: Key) -> Option<PathBuf> {
        Some(self.get(key)?.source.as_ref()?.file(self.directory()))
    }

    /// That file, and then the others that were read with it, such as a model's images.
    pub(crate) fn source_files(&self, key: Key) -> Vec<PathBuf> {
        self.get(key).and_then(|asset| Some(asset.source.as_ref()?.files(self.directory()))).unwrap_or_default()
    }

    /// These assets, with each folder replaced by all that it holds. A model stands for its parts.
    pub fn expand_folders(&self, keys: &[Key]) -> Vec<Key> {
        let inside = |key: &Key| {
            let mut all =
                if self.kind(*key) == Some(AssetKind::Folder) { self.descendants(Some(*key)) } else { Vec::new() };
            all.retain(|key| self.owning_model(*key).is_none());
            std::iter::once(*key).chain(all)
        };
        let mut seen = FxHashSet::default();
        keys.iter()
            .flat_map(inside)
            .filter(|key| self.kind(*key) != Some(AssetKind::Folder) && seen.insert(*key))
            .collect()
    }

    /// Where the files that reading an asset's source would take in really are: itself, and those outside its folder.
    pub fn files_to_review(&self, key: Key) -> Vec<PathBuf> {
        let mut files = self.source_files(key).into_iter().map(|file| file.canonicalize().unwrap_or(file));
        let Some(main) = files.next() else { return Vec::new() };
        let others = files.filter(|file| !file.starts_with(main.parent().unwrap_or(&main)) && file.exists());
        std::iter::once(main.clone()).chain(others).collect()
    }
}

impl Project {
    /// The file to hand to the desktop for editing an asset. If it is gone but the project holds it as a source, it is
    /// written out beside the project, and its assets are linked to it there in one step.
    pub fn file_to_open(&mut self, key: Key) -> Result<PathBuf> {
        let assets = self.assets().clone();
        let old = assets.source_file(key);
        if let Some(file) = old.as_ref().and_then(|file| file.canonicalize().ok()) {
            let mut start = Vec::new();
            if file.is_file() {
                File::open(&file).and_then(|open| open.take(4096).read_to_end(&mut start)).map_err(failure(&file))?;
            }
            return check_is_artwork(&file, &start).map(|()| file);
        }
        let linked = old.as_ref().map_or_else(|| vec![key], |file| assets.imported_from(file));
        let stored = |key: &Key| assets.get(*key).filter(|asset| asset.kind == AssetKind::Source);
        let Some((source, blob)) =
            linked.iter().filter_map(stored).find_map(|asset| Some((asset.clone(), asset.blob?)))
        else {
            refuse!("The source file of '{}' is gone, and the project holds no copy of it", assets.path(key));
        };
        let plain = |text: &str| text.replace(|c: char| !c.is_alphanumeric() && !" -_()".contains(c), "_");
        let name = plain(source.name.trim_end_matches(" (source)"));
        let extension = plain(source.values.get(EXTENSION).and_then(Value::as_str).unwrap_or_default());
        let mut start = Vec::new();
        assets.for_each_piece(blob, |piece| {
            start.extend(piece.iter().take(4096 - start.len()));
            Ok(start.len() < 4096)
        })?;
        check_is_artwork(Path::new(&format!("{name}.{extension}")), &start)?;

        let folder =
            assets.directory().join(format!("{} sources", self.path().file_stem().unwrap_or_default().display()));
        let file =
            write_new(&folder, &name, &extension, |file| assets.write_blob(blob, file)).map_err(failure(&folder))?;
        let link = SourceLink::new(&file, &[], assets.directory());
        // A model can name the user's other files, so it is read only once they allow it.
        let is_sealed = FileKind::of(&file) != Ok(FileKind::Model);
        self.run(Command::new(format!("Write out {name}.{extension}"), move |transaction| {
            linked.into_iter().try_for_each(|key| {
                if let Some(name) = link.as_ref().filter(|_| is_sealed).and_then(|link| link_seal(key, link)) {
                    transaction.put_local(name, SEALED.to_vec());
                }
                let asset = Asset { source: link.clone(), ..Asset::clone(&*transaction.asset(key)?) };
                transaction.put_asset(key, Some(asset))
            })
        }))?;
        Ok(file)
    }
}

/// Desktops also go by a file's first bytes.
fn check_is_artwork(file: &Path, start: &[u8]) -> Result<()> {
    const PROGRAMS: [&[u8]; 7] = [
        b"#!",
        b"\x7fELF",
        b"MZ",
        b"\xca\xfe\xba\xbe",
        b"\xcf\xfa\xed\xfe",
        b"\xce\xfa\xed\xfe",
        b"L\0\0\0\x01\x14\x02",
    ];
    let is_launcher = String::from_utf8_lossy(start).contains("Desktop Entry]");
    if !is_artwork(file) || start.is_empty() || is_launcher || PROGRAMS.iter().any(|mark| start.starts_with(mark)) {
        refuse!(
            "Loam opens only models, images and sounds, since other files can run as programs. If you trust {}, open it yourself",
            file.display()
        );
    }
    Ok(())
}

/// Never writes over a file.
fn write_new(
    folder: &Path,
    name: &str,
    extension: &str,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<PathBuf> {
    if folder.is_symlink() {
        return Err(io::Error::other("it is a symbolic link, which is not followed"));
    }
    fs::create_dir_all(folder)?;
    let names = std::iter::once(name.to_owned()).chain((2..u32::MAX).map(|number| format!("{name} {number}")));
    let mut files = names.map(|name| folder.join(format!("{name}.{extension}")));
    let file = files.find(|file| file.symlink_metadata().is_err()).ok_or(io::ErrorKind::AlreadyExists)?;
    fill(&mut File::create_new(&file)?).inspect_err(|_| drop(fs::remove_file(&file)))?;
    Ok(file)
}

fn failure(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Refused(format!("{}: {cause}", path.display()))
}
