use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::{env, fmt, fs, io, mem};

use rusqlite::Connection;
use rusqlite::backup::{Backup, Progress, StepResult};
use tempfile::TempDir;

use crate::connection::MudFile;
use crate::error::{Fault, in_file};
use crate::pending_counts::PendingCounts;
use crate::sql::Statements;
use crate::{Error, Problem, Result, new_file};

/// A connection that reads a MUD, beside a writer and other readers. Each call sees one committed state.
pub struct Reader {
    path: PathBuf,
    pub(crate) connection: Connection,
    /// Empty except while a transaction reads through this connection.
    pub(crate) pending_counts: PendingCounts,
    /// With a rollback journal, nothing can be committed during a read.
    pub(crate) blocks_writer: bool,
    /// What holds the file that is read, if that is a snapshot's copy.
    copy: Option<Arc<TempDir>>,
    pub(crate) damage: Arc<OnceLock<Problem>>,
}

impl Reader {
    /// Opens a MUD for reading. The file may be read-only. A file that is refused is not changed.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (connection, blocks_writer) = MudFile::identify(path)?.connect_reader()?;
        let mut reader = Self::new(path, connection);
        reader.blocks_writer = blocks_writer;
        Ok(reader)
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
        Self::hold_snapshots(&mut [self])
    }

    /// As [`Reader::hold_snapshot`], for several readers of one file. Where there is no log, they would keep the writer
    /// waiting, so they go over to a temporary copy, which they share.
    pub fn hold_snapshots(readers: &mut [&mut Self]) -> Result<()> {
        let Some(first) = readers.first().filter(|first| first.blocks_writer) else {
            return readers.iter().try_for_each(|reader| in_file(&reader.path, || reader.pin()));
        };
        let temporary = env::temp_dir();
        let directory = tempfile::tempdir_in(&temporary).map_err(|cause| Error::io(&temporary, cause))?;
        let (copy, directory) = (directory.path().join("snapshot.mud"), Arc::new(directory));
        first.copy_to(&copy)?;
        for reader in readers {
            reader.connection = MudFile::identify(&copy)?.connect_unlocked()?;
            (reader.blocks_writer, reader.copy) = (false, Some(directory.clone()));
        }
        // Where the system lets an open file go, a kill then leaves nothing behind.
        let _ = fs::remove_dir_all(directory.path());
        Ok(())
    }

    /// Comes to hold the first record or row that fails its checksum. Reads give those out all the same, to be salvaged.
    pub fn damage_seen(&self) -> Arc<OnceLock<Problem>> {
        self.damage.clone()
    }

    /// Writes a complete, single-file copy, history included. Never overwrites, and makes missing directories.
    pub fn copy_to(&self, path: impl AsRef<Path>) -> Result<()> {
        const ALL_PAGES: i32 = -1;
        self.copy_in_steps(path.as_ref(), ALL_PAGES, |_| true)
    }

    /// As [`Reader::copy_to`], for as long as `goes_on` says so. That is told the share which is done.
    pub fn copy_while(&self, path: impl AsRef<Path>, goes_on: impl Fn(f32) -> bool) -> Result<()> {
        const PAGES_AT_A_TIME: i32 = 1024;
        let copy = || self.copy_in_steps(path.as_ref(), PAGES_AT_A_TIME, &goes_on);
        if self.blocks_writer {
            return copy();
        }
        self.read(|database| {
            // It fixes the view. What cannot be read so can still be copied.
            let _ = database.any("SELECT 1 FROM sqlite_schema", []);
            Ok(copy()?)
        })
    }

    /// Unless a snapshot is held, it lets the writer in between steps, and starts again if that commits.
    fn copy_in_steps(&self, path: &Path, pages: i32, goes_on: impl Fn(f32) -> bool) -> Result<()> {
        let lock = new_file::create(path, |copy| {
            let backup = Backup::new(&self.connection, copy)?;
            loop {
                match backup.step(pages)? {
                    StepResult::Done => return Ok(()),
                    StepResult::More => {
                        let Progress { remaining, pagecount } = backup.progress();
                        if !goes_on(1.0 - remaining as f32 / pagecount as f32) {
                            return Err(Error::Cancelled { path: path.into() }.into());
                        }
                    }
                    _ => {
                        let cause = io::Error::other("the original is in the middle of a transaction");
                        return Err(Error::io(path, cause).into());
                    }
                }
            }
        });
        lock.map(drop)
    }

    pub(crate) fn new(path: &Path, connection: Connection) -> Self {
        let (pending_counts, blocks_writer, copy, damage) = Default::default();
        Self { path: path.to_owned(), connection, pending_counts, blocks_writer, copy, damage }
    }

    fn pin(&self) -> Result<(), Fault> {
        if self.connection.is_autocommit() {
            self.connection.run("BEGIN", [])?;
        }
        // The first read is what fixes the view.
        self.connection.any("SELECT 1 FROM sqlite_schema", []).map(drop)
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
