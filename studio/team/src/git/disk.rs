//! File operations that follow no links and survive a crash.

use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Error, Result};

const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Failed(format!("{}: {cause}", path.display()))
}

pub(super) fn is_plain(kind: FileType) -> bool {
    kind.is_file() || kind.is_dir()
}

/// Readers make temporary files without the lock, so only age shows that one of theirs was left behind.
pub(super) fn is_abandoned(path: &Path) -> bool {
    let is_temporary = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".tmp"));
    let age = || fs::symlink_metadata(path).ok()?.modified().ok()?.elapsed().ok();
    is_temporary && age().is_some_and(|age| age > ABANDONED_AFTER)
}

pub(super) fn holds(path: &Path, text: &str) -> bool {
    fs::metadata(path).is_ok_and(|found| found.len() == text.len() as u64)
        && fs::read(path).is_ok_and(|found| found == text.as_bytes())
}

/// Goes into the folders for which `visit` says so. What another process removes meanwhile is passed over.
pub(super) fn walk(root: &Path, visit: &mut dyn FnMut(&Path, FileType) -> Result<bool>) -> Result<()> {
    let mut folders = vec![PathBuf::from(root)];
    while let Some(folder) = folders.pop() {
        let entries = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
            entries => entries.map_err(at(&folder))?,
        };
        for entry in entries {
            let entry = entry.map_err(at(&folder))?;
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            if visit(&path, kind)? {
                folders.push(path);
            }
        }
    }
    Ok(())
}

/// Removes whatever is there, if anything is.
pub(super) fn remove(path: &Path) -> Result<()> {
    let removed = match fs::symlink_metadata(path) {
        Err(_) => return Ok(()),
        Ok(found) if found.is_dir() || found.is_symlink() && path.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
    };
    removed.or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(at(path)(cause)) })
}

/// The file is either as it was or whole, and is on the disk when this returns.
pub(super) fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    // Made as any file is, since a temporary one would be closed to the rest of the team.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(at(folder))?;
    draft.write_all(content).and_then(|()| draft.as_file().sync_all()).map_err(at(path))?;
    draft.persist(path).map_err(|failure| at(path)(failure.error))?;
    flush_folder(folder);
    Ok(())
}

/// Git flushes files but not their names. Some systems cannot flush a folder, and do not need to.
pub(super) fn flush_folder(folder: &Path) {
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}
