//! Makes a database under a temporary name and then moves it into place, so that it appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use rusqlite::Connection;

use crate::connection::{open_for_writing, sidecar};
use crate::error::{Fault, in_file};
use crate::lock::WriterLock;
use crate::{Error, Result};

/// Makes a database at `path`, where nothing may exist yet, and gives back the right to write to it.
pub(crate) fn create(path: &Path, fill: impl FnOnce(&mut Connection) -> Result<(), Fault>) -> Result<WriterLock> {
    let io_error = |cause| Error::io(path, cause);
    refuse_existing(path)?;
    let absolute = std::path::absolute(path).map_err(io_error)?;
    let (Some(directory), Some(name)) = (absolute.parent(), absolute.file_name()) else {
        return Err(io_error(io::Error::other("the path does not end in a file name")));
    };
    fs::create_dir_all(directory).map_err(io_error)?;
    let directory = fs::canonicalize(directory).map_err(io_error)?;
    let canonical = directory.join(name);

    let lock = WriterLock::acquire(&canonical, path)?;
    refuse_existing(path)?;
    let temporary = tempfile::Builder::new()
        .prefix(".new-mud-")
        .make_in(&directory, |path| File::create_new(path))
        .map_err(io_error)?
        .into_temp_path();
    in_file(path, || {
        let mut connection = open_for_writing(&temporary)?;
        connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL;")?;
        fill(&mut connection)?;
        connection.close().map_err(|(_, error)| error.into())
    })?;

    // SQLite would apply the log of a deleted namesake to the new file.
    for suffix in ["-wal", "-shm", "-journal"] {
        match fs::remove_file(sidecar(&canonical, suffix)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(io_error(cause)),
            _ => {}
        }
    }
    temporary.persist_noclobber(&canonical).map_err(|failure| match failure.error.kind() {
        io::ErrorKind::AlreadyExists => Error::AlreadyExists { path: path.into() },
        _ => io_error(failure.error),
    })?;
    // This makes the name durable. Not every system can sync a directory.
    let _ = File::open(&directory).and_then(|directory| directory.sync_all());
    Ok(lock)
}

fn refuse_existing(path: &Path) -> Result<()> {
    if fs::symlink_metadata(path).is_ok() { Err(Error::AlreadyExists { path: path.into() }) } else { Ok(()) }
}
