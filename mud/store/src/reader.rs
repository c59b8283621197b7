use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fmt, io, mem};

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use crate::connection::MudFile;
use crate::dependencies::PendingCounts;
use crate::error::{Fault, in_file};
use crate::sql::Statements;
use crate::{Error, Result, new_file};

/// A connection that reads a MUD, beside a writer and other readers. Each call sees one committed state.
pub struct Reader {
    path: PathBuf,
    pub(crate) connection: Connection,
    /// Empty except while a transaction reads through this connection.
    pub(crate) pending_counts: PendingCounts,
}

impl Reader {
    /// Opens a MUD for reading. The file may be read-only. A file that is refused is not changed.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::new(path, MudFile::identify(path)?.connect_reader()?))
    }

    /// The path that the file was opened by.
    pub fn file_path(&self) -> &Path {
        &self.path
    }

    /// The size of the file in bytes once its log is merged.
    pub fn file_size(&self) -> Result<u64> {
        self.read(|database| Ok(database.number("PRAGMA page_count", [])? * database.number("PRAGMA page_size", [])?))
    }

    /// From now on, sees only what has been committed so far. The writer's log grows until this reader is dropped.
    pub fn hold_snapshot(&mut self) -> Result<()> {
        in_file(&self.path, || {
            if self.connection.is_autocommit() {
                self.connection.run("BEGIN", [])?;
            }
            // The first read is what fixes the view.
            self.connection.any("SELECT 1 FROM state", []).map(drop)
        })
    }

    /// Writes a complete, single-file copy, history included. Never overwrites, and makes missing directories.
    pub fn copy_to(&self, path: impl AsRef<Path>) -> Result<()> {
        const ALL_PAGES: i32 = -1;
        let path = path.as_ref();
        let lock = new_file::create(path, |copy| match Backup::new(&self.connection, copy)?.step(ALL_PAGES)? {
            StepResult::Done => Ok(()),
            _ => Err(Error::io(path, io::Error::other("the original is in the middle of a transaction")).into()),
        });
        lock.map(drop)
    }

    pub(crate) fn new(path: &Path, connection: Connection) -> Self {
        Self { path: path.to_owned(), connection, pending_counts: PendingCounts::default() }
    }

    /// Runs any number of queries on one committed state, and names the file in their errors.
    pub(crate) fn read<T>(&self, queries: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T> {
        in_file(&self.path, || {
            let _view = self.connection.is_autocommit().then(|| View::begin(&self.connection)).transpose()?;
            queries(&self.connection)
        })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        // Two connections that close at once can each see the other, and so both leave the log behind.
        static CLOSING: Mutex<()> = Mutex::new(());
        if let Ok(placeholder) = Connection::open_in_memory() {
            let _turn = CLOSING.lock();
            drop(mem::replace(&mut self.connection, placeholder));
        }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Reader").field(&self.path).finish()
    }
}

/// A read transaction that ends when dropped.
struct View<'a>(&'a Connection);

impl<'a> View<'a> {
    fn begin(connection: &'a Connection) -> Result<Self, Fault> {
        connection.run("BEGIN", [])?;
        Ok(Self(connection))
    }
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        let _ = self.0.run("ROLLBACK", []);
    }
}
