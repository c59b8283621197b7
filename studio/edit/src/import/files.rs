//! Finding the files that an import is asked for.

use std::io;
use std::path::{Path, PathBuf};

use loam_formats::FileKind;
use loam_formats::xml::{DATA_FOLDER, check_is_loams};
use loam_scene::Key;
use rustc_hash::FxHashSet;

use super::sources::is_artwork;
use super::{ImportOptions, ImportProgress};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Found {
    pub(super) path: PathBuf,
    /// The name of the folder that was asked for, if that is kept.
    pub(super) root: String,
    /// The folders between the one that was asked for and the file, joined by `/`.
    pub(super) subfolder: String,
    /// Nobody asked for it by name, and it is of no kind that can be imported.
    pub(super) is_optional: bool,
    /// It is to be stored as it is, not read.
    pub(super) is_source: bool,
    /// The asset that it is for, unless its name is to tell.
    pub(super) asset: Option<Key>,
}

/// Each file, with the reason if it is plain already that it cannot be imported.
type Files = Vec<(Found, Result<()>)>;

impl Found {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, root: String::new(), subfolder: String::new(), is_optional: false, is_source: false, asset: None }
    }
}

pub(super) fn find(paths: &[PathBuf], options: &ImportOptions, progress: &ImportProgress) -> Files {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            add_file(&mut found, Found::new(path.clone()), true, options);
            continue;
        }
        let mut inside = Vec::new();
        let root = path.file_name().filter(|_| options.keeps_folder_names).unwrap_or_default().to_string_lossy();
        for (file, is_readable) in walk(path, progress) {
            let file = Found { root: root.to_string(), ..file };
            match is_readable {
                Ok(()) => add_file(&mut inside, file, false, options),
                unreadable => inside.push((file, unreadable)),
            }
        }
        if inside.iter().all(|(file, _)| file.is_optional) {
            let reason = "the folder holds no model, Lua script, image or sound";
            found.push((Found::new(path.clone()), Err(Error::Refused(reason.to_owned()))));
        }
        found.extend(inside);
    }
    found
}

/// A file can become two assets: a source, and what a converter makes of it.
fn add_file(files: &mut Files, file: Found, is_named: bool, options: &ImportOptions) {
    // XML that was asked for by name is read in any case, for an error that says more.
    let is_sure = |kind| kind != FileKind::Xml || (is_named && !options.sources);
    let checked =
        FileKind::of(&file.path).and_then(|kind| if is_sure(kind) { Ok(()) } else { check_is_loams(&file.path) });
    let Err(refusal) = checked else { return files.push((file, Ok(()))) };
    let is_converted = options.converters.for_file(&file.path).is_some();
    if is_converted {
        files.push((file.clone(), Ok(())));
    }
    if options.sources && (is_named || is_converted || is_artwork(&file.path)) {
        files.push((Found { is_source: true, ..file }, Ok(())));
    } else if !is_converted {
        files.push((Found { is_optional: !is_named, ..file }, Err(refusal.into())));
    }
}

/// The files beneath a folder, and the folders that cannot be listed.
pub(super) fn walk(root: &Path, progress: &ImportProgress) -> Files {
    let mut found = Vec::new();
    // Links can lead in circles.
    let mut visited = FxHashSet::default();
    let mut unvisited = vec![(root.to_owned(), String::new())];
    while let Some((directory, subfolder)) = unvisited.pop().filter(|_| !progress.is_cancelled()) {
        if !visited.insert(directory.canonicalize().unwrap_or_else(|_| directory.clone())) {
            continue;
        }
        let here = |path| Found { subfolder: subfolder.clone(), ..Found::new(path) };
        let entries = visible_entries(&directory).unwrap_or_else(|cause| {
            found.push((here(directory.clone()), Err(Error::Refused(cause.to_string()))));
            Vec::new()
        });
        let first_inner = unvisited.len();
        for path in entries {
            if path.is_dir() {
                let inner = format!("{subfolder}/{}", path.file_name().unwrap_or_default().display());
                unvisited.push((path, inner));
            } else {
                found.push((here(path), Ok(())));
            }
        }
        // So that they come off the stack in order of name.
        unvisited[first_inner..].reverse();
    }
    found
}

fn visible_entries(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries: Vec<PathBuf> = directory.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    entries.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    entries.retain(|path| !path.ends_with(DATA_FOLDER));
    entries.sort();
    Ok(entries)
}
