use std::ops::Deref;
use std::path::Path;
use std::time::Duration;
use std::{fmt, fs};

use crate::connection::{APPLICATION_ID, BUSY_TIMEOUT, MudFile, sidecar};
use crate::error::in_file;
use crate::lock::WriterLock;
use crate::sql::Statements;
use crate::{Error, FORMAT_VERSION, Reader, Result, Transaction, new_file};

/// The one connection that may write to a MUD. It reads as a [`Reader`] does.
pub struct Mud {
    // Fields drop in order: the connection is closed before the next writer is let in.
    pub(crate) reader: Reader,
    _lock: WriterLock,
}

const PAGE_BYTES: u64 = 4096;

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
                 {}
                 COMMIT;
                 PRAGMA journal_mode = WAL;",
                include_str!("schema.sql")
            ))?)
        })?;
        let connection = MudFile::identify(path).and_then(|file| file.connect_writer()).inspect_err(|_| {
            for suffix in ["", "-wal", "-shm"] {
                let _ = fs::remove_file(sidecar(path, suffix));
            }
        })?;
        Ok(Self { reader: Reader::new(path, connection), _lock: lock })
    }

    /// Opens a MUD for writing, unless another writer has it open. A file that is refused is not changed.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = MudFile::identify(path)?;
        if file.is_read_only {
            return Err(Error::ReadOnly { path: path.into() });
        }
        let lock = WriterLock::acquire(&file.canonical, path)?;
        Ok(Self { reader: Reader::new(path, file.connect_writer()?), _lock: lock })
    }

    pub fn transaction(&mut self) -> Result<Transaction<'_>> {
        Transaction::begin(&mut self.reader)
    }

    /// Copies recent commits from the write-ahead log into the `.mud` file itself, without waiting for readers.
    ///
    /// Gives whether the file now holds everything; a reader of an older snapshot holds back what came after it.
    pub fn merge_log(&self) -> Result<bool> {
        in_file(self.file_path(), || {
            let merged = self.connection.first("PRAGMA wal_checkpoint(PASSIVE)", [], |row| {
                let (is_busy, logged_pages, merged_pages): (bool, i64, i64) = row.try_into()?;
                Ok(!is_busy && logged_pages == merged_pages)
            })?;
            Ok(merged == Some(true))
        })
    }

    /// Rewrites the file without its unused space, keeping history. Gives its size in bytes before and after.
    pub fn compact(&mut self) -> Result<(u64, u64)> {
        let before = self.file_size()?;
        in_file(self.file_path(), || {
            self.connection.execute_batch("VACUUM")?;
            // The log now holds the whole database. Empty it, unless that means waiting for a reader.
            self.connection.busy_timeout(Duration::ZERO)?;
            let emptied = self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
            self.connection.busy_timeout(BUSY_TIMEOUT)?;
            Ok(emptied?)
        })?;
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
        let _ = self.merge_log();
    }
}

impl fmt::Debug for Mud {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mud").field(&self.file_path()).finish()
    }
}
