//! Identifies a file and connects to it.
//!
//! Only SQLite ever opens the file: on POSIX, closing any other descriptor for it would drop SQLite's locks.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::error::{Fault, in_file};
use crate::{Error, Result};

/// The version of the file format that this library reads and writes.
pub const FORMAT_VERSION: i32 = 1;

pub(crate) const APPLICATION_ID: i32 = i32::from_be_bytes(*b"LMUD");

/// How long to wait for another connection that is recovering the log, or merging it as it closes.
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
        in_file(path, || {
            let probe = file.open_immutable()?;
            // While the log is being merged, the header can count pages that the file lacks. This setting allows that.
            probe.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
            file.check_header(&probe)
        })?;
        Ok(file)
    }

    pub(crate) fn connect_writer(&self) -> Result<Connection> {
        in_file(self.path, || {
            let connection = open_for_writing(&self.canonical)?;
            // This comes before any read, which would make log files that could not be removed again.
            if connection.is_readonly("main")? {
                return Err(Error::ReadOnly { path: self.path.into() }.into());
            }
            let connection = self.prepare(connection)?;
            connection.execute_batch(
                "PRAGMA journal_mode = WAL;
                 PRAGMA synchronous = FULL;
                 PRAGMA journal_size_limit = 16777216;
                 PRAGMA cache_size = -16384;",
            )?;
            Ok(connection)
        })
    }

    pub(crate) fn connect_reader(&self) -> Result<Connection> {
        in_file(self.path, || {
            // A reader asks for write access because the last connection to close merges and removes the log.
            let connection = open_for_writing(&self.canonical)?;
            let has_log = sidecar(&self.canonical, "-wal").exists();
            // Without write access, the log files either could not be made or could not be removed again.
            if !has_log && (self.is_read_only || connection.is_readonly("main")?) {
                return self.prepare(self.open_immutable()?);
            }
            let connection = match self.prepare(connection) {
                Err(Fault::Sql(error)) if !has_log && is_unwritable_directory(&error) => {
                    self.prepare(self.open_immutable()?)?
                }
                prepared => prepared?,
            };
            connection.execute_batch("PRAGMA query_only = ON")?;
            Ok(connection)
        })
    }

    fn prepare(&self, connection: Connection) -> Result<Connection, Fault> {
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(64);
        // A MUD has no triggers or views, so none that is found in a file may run.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        // The log may hold a newer header than the file. If that is refused, closing must not merge the log.
        let has_log = sidecar(&self.canonical, "-wal").exists();
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
        self.check_header(&connection)?;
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

    /// Opens the file alone, with no locks and no log. SQLite offers this only through a URI.
    fn open_immutable(&self) -> rusqlite::Result<Connection> {
        let escaped: String =
            self.canonical.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
    }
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

fn is_unwritable_directory(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
}
