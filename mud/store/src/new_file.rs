//! Makes a database under a temporary name and then moves it into place, so that it appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::{TempDir, TempPath};

use crate::connection::{open_for_writing, sidecar};
use crate::error::{Fault, in_file};
use crate::lock::WriterLock;
use crate::{Error, Result};

/// A MUD that takes several steps to make. Until it is finished it is only a draft, which goes when this is dropped.
pub struct NewFile {
    directory: TempDir,
    claim: Claim,
}

/// The right to put a file at a path where there is none.
struct Claim {
    path: PathBuf,
    directory: PathBuf,
    canonical: PathBuf,
    lock: WriterLock,
}

pub(crate) const TEMPORARY_PREFIX: &str = ".new-mud-";

impl NewFile {
    /// Never overwrites, and makes missing directories.
    pub fn begin(path: impl AsRef<Path>) -> Result<Self> {
        let claim = Claim::new(path.as_ref())?;
        // What is recovered or restored under a project's old name must not be taken for all that there was.
        if let Some(log) = claim.logs().next() {
            return Err(Error::LogInTheWay { log });
        }
        let directory = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(&claim.directory);
        Ok(Self { directory: directory.map_err(|cause| Error::io(&claim.path, cause))?, claim })
    }

    /// Where to make it.
    pub fn draft(&self) -> PathBuf {
        self.directory.path().join(self.claim.canonical.file_name().unwrap_or_default())
    }

    /// The draft must be closed, with its log merged.
    pub fn finish(self) -> Result<()> {
        let draft = TempPath::try_from_path(self.draft()).map_err(|cause| Error::io(&self.claim.path, cause))?;
        self.claim.fill(draft).map(drop)
    }
}

/// Makes a database at `path`, where nothing may exist yet, and gives back the right to write to it.
pub(crate) fn create(path: &Path, fill: impl FnOnce(&mut Connection) -> Result<(), Fault>) -> Result<WriterLock> {
    let claim = Claim::new(path)?;
    let temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(&claim.directory, |path| File::create_new(path))
        .map_err(|cause| Error::io(path, cause))?
        .into_temp_path();
    in_file(path, || {
        let mut connection = open_for_writing(&temporary)?;
        // With the file to itself it needs no shared memory, which a network share may lack.
        connection
            .execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL;")?;
        fill(&mut connection)?;
        connection.close().map_err(|(_, error)| error.into())
    })?;
    claim.fill(temporary)
}

impl Claim {
    fn new(path: &Path) -> Result<Self> {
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
        Ok(Self { path: path.to_owned(), directory, canonical, lock })
    }

    /// Those that a namesake has left, and that hold anything.
    fn logs(&self) -> impl Iterator<Item = PathBuf> {
        let logs = ["-wal", "-journal"].map(|suffix| sidecar(&self.canonical, suffix));
        logs.into_iter().filter(|log| fs::symlink_metadata(log).is_ok_and(|it| it.is_file() && it.len() > 0))
    }

    fn fill(self, file: TempPath) -> Result<WriterLock> {
        let io_error = |cause| Error::io(&self.path, cause);
        refuse_existing(&self.path)?;
        // SQLite would apply the log of a deleted namesake to the new file.
        self.logs().try_for_each(|log| fs::rename(&log, sidecar(&log, "-old"))).map_err(io_error)?;
        for suffix in ["-wal", "-shm", "-journal"] {
            match fs::remove_file(sidecar(&self.canonical, suffix)) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(io_error(cause)),
                _ => {}
            }
        }
        file.persist_noclobber(&self.canonical).map_err(|failure| match failure.error.kind() {
            io::ErrorKind::AlreadyExists => Error::AlreadyExists { path: self.path.clone() },
            _ => io_error(failure.error),
        })?;
        // This makes the name durable. Not every system can sync a directory.
        let _ = File::open(&self.directory).and_then(|directory| directory.sync_all());
        Ok(self.lock)
    }
}

fn refuse_existing(path: &Path) -> Result<()> {
    if fs::symlink_metadata(path).is_ok() { Err(Error::AlreadyExists { path: path.into() }) } else { Ok(()) }
}
