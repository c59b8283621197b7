//! The files and data that a model names by URI.
//!
//! Exporters disagree on escaping, slashes and letter case, so each plausible reading is tried. A model may come from
//! anyone, so nothing is fetched from a network, and it cannot draw an arbitrary file into a project.

mod uri;

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::file::{read_start, read_whole, refuse_git_placeholder, regular_file_size};
use crate::images::{SIGNATURE_BYTES, format_of};
use crate::{DecodeError, MAX_IMAGE_BYTES, MAX_TEXT_BYTES};
pub(crate) use uri::file_stem;
use uri::{decode_data, is_data, local_paths, without_prefix};

pub(crate) struct References {
    folder: PathBuf,
    files: BTreeSet<PathBuf>,
    /// The entries of each folder that was searched, by folded name.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl References {
    pub(crate) fn beside(model: &Path) -> Self {
        let folder = model.parent().unwrap_or(model).to_owned();
        Self { folder, files: BTreeSet::new(), listings: HashMap::new() }
    }

    /// The first `length` bytes at `uri`, or all of them if there are fewer.
    pub(crate) fn read_buffer(&mut self, uri: &str, length: u64) -> Result<Vec<u8>, DecodeError> {
        self.read(uri, |references, path| {
            let size = regular_file_size(path)?;
            if size != length && !references.is_in_folder(path) {
                return Err(DecodeError::new(format!(
                    "a buffer outside the model's folder is read only if it has the declared length, {length} bytes"
                )));
            }
            let bytes = read_start(path, length)?;
            refuse_git_placeholder(&bytes).map(|()| bytes)
        })
    }

    /// The bytes at `uri`, or else in a file of that name near the model. It is read only if it starts like an image.
    pub(crate) fn read_image(&mut self, uri: &str) -> Result<Vec<u8>, DecodeError> {
        let read_file = |path: &Path| {
            format_of(&read_start(path, SIGNATURE_BYTES)?)?;
            read_whole(path, MAX_IMAGE_BYTES)
        };
        let mut is_there = is_data(uri);
        let read = self.read(uri, |_, path| {
            is_there = true;
            read_file(path)
        });
        match (!is_there).then(|| self.find_namesake(uri)).flatten() {
            Some(path) => read_file(&path).or(read),
            None => read,
        }
    }

    /// The bytes of an OBJ file's materials, and their folder as the start of a reference.
    pub(crate) fn read_material_library(&mut self, uri: &str) -> Result<(Vec<u8>, String), DecodeError> {
        let mut folder = String::new();
        let bytes = self.read(uri, |references, path| {
            let is_mtl =
                |real: PathBuf| real.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mtl"));
            if !references.is_in_folder(path) && !path.canonicalize().is_ok_and(is_mtl) {
                return Err(DecodeError::new("a file outside the model's folder is read only if it ends in .mtl"));
            }
            let parent = path.parent().map(|parent| parent.strip_prefix(&references.folder).unwrap_or(parent));
            folder.extend(
                parent.filter(|parent| *parent != Path::new("")).map(|parent| format!("{}/", parent.display())),
            );
            read_whole(path, MAX_TEXT_BYTES)
        })?;
        Ok((bytes, folder))
    }

    /// The files that were read or looked for.
    pub(crate) fn into_files(self) -> Vec<PathBuf> {
        self.files.into_iter().collect()
    }

    fn read(
        &mut self,
        uri: &str,
        read_file: impl FnOnce(&Self, &Path) -> Result<Vec<u8>, DecodeError>,
    ) -> Result<Vec<u8>, DecodeError> {
        match without_prefix(uri.trim_start(), "data:") {
            Some(data) => decode_data(data),
            None => self.find(uri).and_then(|path| read_file(self, &path)).map_err(|e| e.within(format!("'{uri}'"))),
        }
    }

    pub(crate) fn find(&mut self, uri: &str) -> Result<PathBuf, DecodeError> {
        let decoded = percent_decode_str(uri).decode_utf8().ok();
        let mut candidates = Vec::new();
        for reading in decoded.as_deref().into_iter().chain([uri]) {
            candidates.extend(local_paths(reading)?);
        }
        let found = candidates.iter().find_map(|candidate| self.on_disk(candidate));
        match &found {
            Some(path) => self.files.extend([path.clone()]),
            None => self.files.extend(candidates.iter().map(|path| self.folder.join(path).components().collect())),
        }
        found.ok_or_else(|| DecodeError::new("there is no such file; copy it there"))
    }

    /// Models are often handed on with their images gathered beside them, and the author's paths left as they were.
    fn find_namesake(&mut self, uri: &str) -> Option<PathBuf> {
        let raw = uri.rsplit(['/', '\\']).next()?;
        let decoded = percent_decode_str(raw).decode_utf8_lossy();
        let names = [decoded.rsplit(['/', '\\']).next()?, raw];
        let mut paths =
            ["", "textures", "images"].iter().flat_map(|folder| names.map(|name| Path::new(folder).join(name)));
        let found = paths.find_map(|path| self.on_disk(&path).filter(|path| path.is_file()))?;
        self.files.insert(found.clone());
        Some(found)
    }

    /// Follows `path` from the model's folder, as a file system that ignores case and Unicode form would.
    fn on_disk(&mut self, path: &Path) -> Option<PathBuf> {
        let mut found = self.folder.clone();
        for component in path.components().filter(|component| *component != Component::CurDir) {
            let exact = found.join(component);
            found =
                if exact.exists() { exact } else { found.join(self.listing(&found).get(&fold(component.as_ref()))?) };
        }
        Some(found)
    }

    fn listing(&mut self, folder: &Path) -> &HashMap<String, OsString> {
        self.listings.entry(folder.to_owned()).or_insert_with(|| {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let sorted: BTreeSet<_> = entries.map(|entry| entry.file_name()).collect();
            sorted.into_iter().map(|name| (fold(&name), name)).collect()
        })
    }

    fn is_in_folder(&self, path: &Path) -> bool {
        let real = |path| Path::new(".").join(path).canonicalize().ok();
        real(path).zip(real(&self.folder)).is_some_and(|(path, folder)| path.starts_with(folder))
    }
}

pub(crate) fn fold(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase().nfc().collect()
}
