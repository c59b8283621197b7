use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs};

use rusqlite::config::DbConfig;

use crate::connection::{BUSY_TIMEOUT, MudFile, sidecar};
use crate::error::in_file;
use crate::format::{APPLICATION_ID, PAGE_BYTES, SCHEMA};
use crate::lock::WriterLock;
use crate::sql::Statements;
use crate::watch::Watch;
use crate::{Error, FORMAT_VERSION, Reader, Result, Whereabouts, new_file};

/// The one connection that may write to a MUD. It reads as a [`Reader`] does.
pub struct Mud {
    // Fields drop in order: the connection is closed before the next writer is let in.
    pub(crate) reader: Reader,
    pub(crate) watch: Watch,
    _lock: WriterLock,
}

impl Mud {
    /// Makes an empty MUD, and any directories that are missing above it. Never overwrites.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let lock = new_file::create(path, |connection| {
            Ok(connection.execute_batch(&format!(
                "PRAGMA page_size = {PAGE_BYTES};
                 BEGIN;
                 PRAGMA application_id = {APPLICATION_ID};
                 PRAGMA user_version = {FORMAT_VERSION};
                 {SCHEMA}
                 COMMIT;
                 PRAGMA journal_mode = WAL;"
            ))?)
        })?;
        MudFile::identify(path).and_then(|file| Self::connect(path, &file, lock)).inspect_err(|_| {
            for suffix in ["", "-wal", "-shm"] {
                let _ = fs::remove_file(sidecar(path, suffix));
            }
        })
    }

    /// Opens a MUD for writing, unless another writer has it open. A file that is refused is not changed.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = MudFile::identify(path)?;
        if file.is_read_only {
            return Err(Error::ReadOnly { path: path.into() });
        }
        Self::connect(path, &file, WriterLock::acquire(&file.canonical, path)?)
    }

    pub fn whereabouts(&self) -> Whereabouts {
        self.watch.file.clone()
    }

    /// Whether another file was copied into this one, so that nothing read from it can be trusted.
    pub fn is_overwritten(&self) -> bool {
        self.watch.is_overwritten()
    }

    /// Copies recent commits from the write-ahead log into the `.mud` file itself, without waiting for readers.
    ///
    /// Gives whether the file now holds everything; a reader of an older snapshot holds back what came after it.
    pub fn merge_log(&self) -> Result<bool> {
        if self.watch.is_overwritten() {
            return Err(Error::Moved { path: self.file_path().into() });
        }
        let merged = in_file(self.file_path(), || {
            // An empty log can do no harm to a file that is put in this one's place.
            self.connection.busy_timeout(Duration::ZERO)?;
            let merged = self.connection.first("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| {
                let (is_busy, logged_pages, merged_pages): (bool, i64, i64) = row.try_into()?;
                Ok(logged_pages == merged_pages && !(is_busy && logged_pages < 0))
            });
            self.connection.busy_timeout(BUSY_TIMEOUT)?;
            Ok(merged? == Some(true))
        });
        self.watch.note_own_writes(&self.connection);
        merged
    }

    /// Rewrites the file without its unused space, keeping history. Gives its size in bytes before and after.
    pub fn compact(&mut self) -> Result<(u64, u64)> {
        self.confirm()?;
        let before = self.file_size()?;
        let rewritten = in_file(self.file_path(), || Ok(self.connection.execute_batch("VACUUM")?));
        self.watch.note_own_writes(&self.connection);
        // The log now holds the whole database.
        rewritten.and_then(|()| self.merge_log())?;
        Ok((before, self.file_size()?))
    }

    /// Until this connection closes, fails writes that would grow the file past `bytes` with [`Error::DiskFull`].
    pub fn set_size_limit(&mut self, bytes: Option<u64>) -> Result<()> {
        const MOST_PAGES: u64 = u32::MAX as u64 - 1;
        let pages = bytes.map_or(MOST_PAGES, |bytes| (bytes / PAGE_BYTES).clamp(1, MOST_PAGES));
        in_file(self.file_path(), || Ok(self.connection.execute_batch(&format!("PRAGMA max_page_count = {pages}"))?))
    }

    /// Closes as dropping does, but reports a failure to merge the log. The log then stays, and nothing is lost.
    pub fn close(self) -> Result<()> {
        self.merge_log().map(drop)
    }

    fn connect(path: &Path, file: &MudFile<'_>, lock: WriterLock) -> Result<Self> {
        let connection = file.connect_writer()?;
        let watch = Watch::begin(&file.canonical, &connection);
        Ok(Self { reader: Reader::new(path, connection), watch, _lock: lock })
    }

    pub(crate) fn confirm(&self) -> Result<()> {
        // A file that was renamed has left its log behind.
        self.watch.confirm(self.file_path()).map_err(|error| match self.merge_log() {
            Ok(false) if self.watch.file.has_moved() => {
                Error::MovedWhileRead { path: self.file_path().into(), rescue: self.rescue_path() }
            }
            _ => error,
        })
    }

    fn rescue_path(&self) -> PathBuf {
        let stem = self.file_path().file_stem().unwrap_or_default().display();
        let named = |number| self.file_path().with_file_name(format!("{stem} rescued {number}.mud"));
        (1..u32::MAX).map(named).find(|path| fs::symlink_metadata(path).is_err()).unwrap_or_default()
    }
}

impl Deref for Mud {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}

impl Drop for Mud {
    fn drop(&mut self) {
        // SQLite merges by itself only when no reader is left.
        match self.merge_log() {
            Err(Error::Moved { .. }) => {
                let _ = self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
                self.watch.remove_companions();
            }
            Ok(true) if self.watch.file.has_moved() => self.watch.remove_companions(),
            // SQLite never merges into a file that has moved, so the steps that a reader held back would be lost.
            Ok(false) if self.watch.file.has_moved() && self.copy_to(self.rescue_path()).is_ok() => {
                self.watch.remove_companions();
            }
            _ => {}
        }
    }
}

impl fmt::Debug for Mud {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mud").field(&self.file_path()).finish()
    }
}
