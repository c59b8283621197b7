//! Finding the files that an import is asked for.

use std::io;
use std::path::{Path, PathBuf};

use loam_formats::FileKind;
use rustc_hash::FxHashSet;

use super::ImportProgress;
use crate::{Error, Result};

pub(super) struct Found {
    pub(super) path: PathBuf,
    /// The folders between the one that was asked for and the file, joined by `/`.
    pub(super) subfolder: String,
    /// Nobody asked for it by name, and it is of no kind that can be imported.
    pub(super) is_optional: bool,
}

/// Each file, with the reason if it is plain already that it cannot be imported.
pub(super) fn find(paths: &[PathBuf], progress: &ImportProgress) -> Vec<(Found, Result<()>)> {
    let mut found = Vec::new();
    for path in paths {
        let asked_for = Found { path: path.clone(), subfolder: String::new(), is_optional: false };
        if !path.is_dir() {
            found.push((asked_for, Ok(())));
            continue;
        }
        let inside = walk(path, progress);
        if inside.iter().all(|(file, _)| file.is_optional) {
            let reason = "the folder holds no glTF model, Lua script, image or sound";
            found.push((asked_for, Err(Error::Refused(reason.to_owned()))));
        }
        found.extend(inside);
    }
    found
}

fn walk(root: &Path, progress: &ImportProgress) -> Vec<(Found, Result<()>)> {
    let mut found = Vec::new();
    // Links can lead in circles.
    let mut visited = FxHashSet::default();
    let mut unvisited = vec![(root.to_owned(), String::new())];
    while let Some((directory, subfolder)) = unvisited.pop().filter(|_| !progress.is_cancelled()) {
        if !visited.insert(directory.canonicalize().unwrap_or_else(|_| directory.clone())) {
            continue;
        }
        let entries = visible_entries(&directory).unwrap_or_else(|cause| {
            let unreadable = Found { path: directory.clone(), subfolder: subfolder.clone(), is_optional: false };
            found.push((unreadable, Err(Error::Refused(cause.to_string()))));
            Vec::new()
        });
        let first_inner = unvisited.len();
        for path in entries {
            if path.is_dir() {
                let inner = format!("{subfolder}/{}", path.file_name().unwrap_or_default().display());
                unvisited.push((path, inner));
            } else {
                let kind = FileKind::of(&path).map(drop).map_err(Error::from);
                found.push((Found { path, subfolder: subfolder.clone(), is_optional: kind.is_err() }, kind));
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
    entries.sort();
    Ok(entries)
}
