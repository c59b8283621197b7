//! Identifies a file and connects to it.
//!
//! Only SQLite ever opens the file: on POSIX, closing any other descriptor for it would drop SQLite's locks.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::error::{Fault, in_file};
use crate::format::{APPLICATION_ID, FORMAT_VERSION};
use crate::{Error, Result, volume};

/// How long to wait for another connection that is recovering the log, merging it as it closes, or using a journal.
pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

const SMALLEST_DATABASE_BYTES: u64 = 512;

/// A file whose header says that it is a MUD of a format that can be read.
pub(crate) struct MudFile<'a> {
    /// As the caller wrote it, for messages.
    path: &'a Path,
    /// Absolute, so SQLite cannot mistake it for a URI, and the same whichever link led to the file.
    pub(crate) canonical: PathBuf,
    pub(crate) is_read_only: bool,
}

impl<'a> MudFile<'a> {
    /// Looks at the header without changing the file or making another beside it.
    pub(crate) fn identify(path: &'a Path) -> Result<Self> {
        let io_error = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => Error::NotFound { path: path.into() },
            _ => Error::io(path, cause),
        };
        let canonical = fs::canonicalize(path).map_err(io_error)?;
        let metadata = fs::metadata(&canonical).map_err(io_error)?;
        if metadata.is_dir() {
            return Err(Error::IsDirectory { path: path.into() });
        } else if metadata.is_file() && metadata.len() == 0 {
            return Err(Error::EmptyFile { path: path.into() });
        } else if !metadata.is_file() || metadata.len() < SMALLEST_DATABASE_BYTES {
            return Err(Error::NotADatabase { path: path.into() });
        }
        let file = Self { path, canonical, is_read_only: metadata.permissions().readonly() };
        in_file(path, || file.check_header(&probe(&file.canonical)?))?;
        Ok(file)
    }

    /// With a write-ahead log where that works, and otherwise with a rollback journal.
    pub(crate) fn connect_writer(&self) -> Result<Connection> {
        in_file(self.path, || {
            // This comes before any read, which would make log files that could not be removed again.
            if open_for_writing(&self.canonical)?.is_readonly("main")? {
                return Err(Error::ReadOnly { path: self.path.into() }.into());
            }
            let logged = if volume::is_shared(&self.canonical)? { Ok(None) } else { self.connect_with_log() };
            let connection = match logged {
                Ok(Some(connection)) => connection,
                Err(fault) if !is_log_refused(&fault) => return Err(fault),
                _ => {
                    self.leave_log()?;
                    self.connect()?
                }
            };
            // A journal commits by being deleted, which only EXTRA makes durable. With a log it is the same as FULL.
            connection.execute_batch(
                "PRAGMA synchronous = EXTRA;
                 PRAGMA journal_size_limit = 16777216;
                 PRAGMA cache_size = -16384;",
            )?;
            Ok(connection)
        })
    }

    /// Also tells whether a read keeps the writer from committing.
    pub(crate) fn connect_reader(&self) -> Result<(Connection, bool)> {
        in_file(self.path, || {
            let has = |suffix| sidecar(&self.canonical, suffix).exists();
            let is_whole = !has("-wal") && !has("-journal");
            let unlocked = || Ok((self.connect_unlocked()?, false));
            // A reader asks for write access because the last connection to close merges and removes the log. Without
            // it, the log files either could not be made or could not be removed again.
            let may_write = !self.is_read_only && !open_for_writing(&self.canonical)?.is_readonly("main")?;
            if !may_write && is_whole && !has("-lock") {
                return unlocked();
            }
            let without_log = || self.leave_log().and_then(|()| self.connect());
            let connected = match may_write && volume::is_shared(&self.canonical)? {
                true => without_log(),
                false => {
                    self.connect().or_else(|fault| if is_log_refused(&fault) { without_log() } else { Err(fault) })
                }
            };
            let connection = match connected {
                Err(fault) if is_whole && is_log_refused(&fault) => return unlocked(),
                connected => connected?,
            };
            connection.execute_batch("PRAGMA query_only = ON")?;
            let has_log = is_logging(&connection, "PRAGMA journal_mode")?;
            Ok((connection, !has_log))
        })
    }

    /// For a file that nobody writes to.
    pub(crate) fn connect_unlocked(&self) -> Result<Connection> {
        in_file(self.path, || self.prepare(open_immutable(&self.canonical)?, BUSY_TIMEOUT))
    }

    fn connect(&self) -> Result<Connection, Fault> {
        self.prepare(open_for_writing(&self.canonical)?, BUSY_TIMEOUT)
    }

    fn connect_with_log(&self) -> Result<Option<Connection>, Fault> {
        let connection = self.connect()?;
        if !is_logging(&connection, "PRAGMA journal_mode = WAL")? {
            return Ok(None);
        }
        // Only a write shows whether the log's index can be shared.
        connection.execute_batch("BEGIN IMMEDIATE; ROLLBACK")?;
        Ok(Some(connection))
    }

    /// Merges any log, and changes the file over to a rollback journal.
    fn leave_log(&self) -> Result<(), Fault> {
        let attempt = || -> Result<(), Fault> {
            let connection = open_for_writing(&self.canonical)?;
            // A connection that has the file to itself reads a log without shared memory.
            connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
            // It never lets go of a lock, so two that waited would wait for each other.
            let connection = self.prepare(connection, Duration::ZERO)?;
            connection.execute_batch("PRAGMA journal_mode = DELETE")?;
            let _ = fs::remove_file(sidecar(&self.canonical, "-shm"));
            Ok(())
        };
        let start = Instant::now();
        loop {
            match attempt() {
                Err(fault) if code(&fault) == Some(ErrorCode::DatabaseBusy) && start.elapsed() < BUSY_TIMEOUT => {
                    thread::sleep(Duration::from_micros(u64::from(start.elapsed().subsec_nanos() % 10_000)));
                }
                outcome => return outcome,
            }
        }
    }

    fn prepare(&self, connection: Connection, patience: Duration) -> Result<Connection, Fault> {
        connection.busy_timeout(patience)?;
        connection.set_prepared_statement_cache_capacity(64);
        // A MUD has no triggers or views, so none that is found in a file may run.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        // The log may hold a newer header than the file. If that is refused, closing must not merge the log.
        let has_log = sidecar(&self.canonical, "-wal").exists();
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
        self.check_header(&connection).map_err(|fault| match code(&fault) {
            // The probe has read the same header, and forgives only this.
            Some(ErrorCode::DatabaseCorrupt) => Fault::Damaged("it is shorter than its header says".to_owned()),
            _ => fault,
        })?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        connection.execute_batch("PRAGMA cell_size_check = ON")?;
        Ok(connection)
    }

    fn check_header(&self, connection: &Connection) -> Result<(), Fault> {
        let field = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
        if field("application_id")? != APPLICATION_ID {
            return Err(Error::ForeignDatabase { path: self.path.into() }.into());
        }
        match field("user_version")? {
            FORMAT_VERSION => Ok(()),
            version @ ..FORMAT_VERSION => Err(Fault::Damaged(format!("there is no format {version}"))),
            version => Err(Error::NewerFormat { path: self.path.into(), version }.into()),
        }
    }
}

/// Opens the file alone, with no locks and no log. SQLite offers this only through a URI.
fn open_immutable(absolute: &Path) -> rusqlite::Result<Connection> {
    let escaped: String = absolute.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
}

/// As [`open_immutable`], for a glance at a file that may be in use.
pub(crate) fn probe(absolute: &Path) -> rusqlite::Result<Connection> {
    let probe = open_immutable(absolute)?;
    // While the log is being merged, the header can count pages that the file lacks. This setting allows that.
    probe.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
    Ok(probe)
}

/// Opens an existing file. SQLite settles for reading if it may not write.
pub(crate) fn open_for_writing(absolute: &Path) -> rusqlite::Result<Connection> {
    Connection::open_with_flags(absolute, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)
}

/// The path of a file that accompanies the one at `path`.
pub(crate) fn sidecar(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn is_logging(connection: &Connection, pragma: &str) -> rusqlite::Result<bool> {
    connection.query_row(pragma, [], |row| Ok(row.get::<_, String>(0)? == "wal"))
}

/// Whether it is what SQLite says when the files of a log cannot be made, mapped or locked.
fn is_log_refused(fault: &Fault) -> bool {
    use ErrorCode::{CannotOpen, DiskFull, FileLockingProtocolFailed, ReadOnly, SystemIoFailure};
    matches!(code(fault), Some(ReadOnly | CannotOpen | SystemIoFailure | FileLockingProtocolFailed | DiskFull))
}

fn code(fault: &Fault) -> Option<ErrorCode> {
    if let Fault::Sql(error) = fault { error.sqlite_error_code() } else { None }
}
