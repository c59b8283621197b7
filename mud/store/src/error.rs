use std::io;
use std::path::{Path, PathBuf};

use rusqlite::{ErrorCode, ffi};

use crate::format::{MAX_WHOLE_BYTES, WRONG_TABLES};
use crate::{ContentHash, FORMAT_VERSION, Holder, Key, MAX_VALUE_BYTES, TreeViolation};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("'{path}' does not exist")]
    NotFound { path: PathBuf },
    #[error("'{path}' already exists: choose another name")]
    AlreadyExists { path: PathBuf },
    #[error("'{path}' is a directory, not a MUD project file")]
    IsDirectory { path: PathBuf },
    #[error("'{path}' is an empty file, not a MUD project")]
    EmptyFile { path: PathBuf },
    #[error("'{path}' is not a MUD project: it is not an SQLite database")]
    NotADatabase { path: PathBuf },
    #[error("'{path}' is not a MUD project: it is another program's SQLite database")]
    ForeignDatabase { path: PathBuf },
    #[error(
        "'{path}' has the newer format {version}, and this program reads format {FORMAT_VERSION}: update the program"
    )]
    NewerFormat { path: PathBuf, version: i32 },
    #[error("'{path}' is already open in {holder}: close it there first")]
    AlreadyOpen { path: PathBuf, holder: Holder },
    #[error("'{path}' cannot be changed: the file or its directory is read-only")]
    ReadOnly { path: PathBuf },
    #[error("cannot write to '{path}': the disk is full")]
    DiskFull { path: PathBuf },
    #[error("cannot write to '{path}': the disk is failing or gone, or a quota or size limit is reached")]
    WriteFailed { path: PathBuf },
    #[error("'{path}' was renamed, replaced or deleted while it was open")]
    Moved { path: PathBuf },
    #[error(
        "'{path}' was renamed, replaced or deleted while a game, build or sync was reading it, so that file lacks the \
         steps since. Unless that ends first, closing leaves them in '{rescue}'"
    )]
    MovedWhileRead { path: PathBuf, rescue: PathBuf },
    #[error(
        "'{log}' may hold the last steps of a project that had this name. Rename it to go with that project, or choose \
         another name"
    )]
    LogInTheWay { log: PathBuf },
    #[error("'{path}' is held by another program, perhaps on another computer")]
    Busy { path: PathBuf },
    #[error("the variable LOAM_JOURNAL is '{0}': set it to 'rollback', or unset it")]
    UnknownJournal(String),
    #[error("'{path}' was not written, since that was cancelled")]
    Cancelled { path: PathBuf },
    #[error("nothing of a project can be read in '{path}'")]
    NothingToRecover { path: PathBuf },
    #[error("'{path}' is damaged: {detail}")]
    Damaged { path: PathBuf, detail: String },
    #[error("cannot use '{path}': {cause}")]
    Io { path: PathBuf, cause: io::Error },
    #[error("cannot use '{path}': {cause}")]
    Database { path: PathBuf, cause: rusqlite::Error },

    #[error("'{name}' cannot be a name: {reason}")]
    InvalidName { name: String, reason: &'static str },
    #[error("{what} of {bytes} bytes is over the limit of {MAX_VALUE_BYTES} bytes")]
    TooLarge { what: &'static str, bytes: usize },
    #[error("stored data of {bytes} bytes is over the limit of {MAX_WHOLE_BYTES} bytes for reading it whole")]
    BlobTooLarge { bytes: usize },
    #[error("there is no asset {0}")]
    NoSuchAsset(Key),
    #[error("'{name}' is a {kind}, not a folder")]
    NotAFolder { name: String, kind: String },
    #[error(transparent)]
    Tree(#[from] TreeViolation),
    #[error("blob {0} is not stored")]
    MissingBlob(ContentHash),
    #[error("blob {0} cannot be decompressed")]
    UnreadableBlob(ContentHash),
    #[error("the transaction cannot go on after a failed write: start it again")]
    TransactionFailed,
}

impl Error {
    /// Whether damage to a project could have caused it. A damaged header makes the file look like something else.
    pub fn may_be_damage(&self) -> bool {
        match self {
            Self::Damaged { .. }
            | Self::EmptyFile { .. }
            | Self::NotADatabase { .. }
            | Self::ForeignDatabase { .. } => true,
            Self::Database { cause, .. } => matches!(cause.sqlite_error_code(), None | Some(ErrorCode::Unknown)),
            _ => false,
        }
    }

    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        let path = path.to_owned();
        match cause.kind() {
            io::ErrorKind::StorageFull => Self::DiskFull { path },
            _ => Self::Io { path, cause },
        }
    }
}

/// An error from code that does not know which file it is working on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Sql(#[from] rusqlite::Error),
    #[error("{0}")]
    Damaged(String),
    #[error(transparent)]
    Other(#[from] Error),
}

impl Fault {
    /// For a message that names the file itself.
    pub(crate) fn in_words(&self) -> String {
        let plain = if let Self::Sql(cause) = self { damage_in(cause) } else { None };
        plain.map_or_else(|| self.to_string(), str::to_owned)
    }

    pub(crate) fn in_file(self, path: &Path) -> Error {
        let path = path.to_owned();
        match self {
            Self::Other(error) => error,
            Self::Damaged(detail) => Error::Damaged { path, detail },
            Self::Sql(cause) if let Some(detail) = damage_in(&cause) => Error::Damaged { path, detail: detail.into() },
            Self::Sql(cause) => match cause.sqlite_error_code() {
                Some(ErrorCode::DiskFull) => Error::DiskFull { path },
                Some(ErrorCode::ReadOnly) => Error::ReadOnly { path },
                Some(ErrorCode::NotADatabase) => Error::NotADatabase { path },
                Some(ErrorCode::DatabaseBusy) => Error::Busy { path },
                _ => match cause.sqlite_extended_error_code() {
                    Some(ffi::SQLITE_IOERR_WRITE | ffi::SQLITE_IOERR_FSYNC | ffi::SQLITE_IOERR_SHMSIZE) => {
                        Error::WriteFailed { path }
                    }
                    _ => Error::Database { path, cause },
                },
            },
        }
    }
}

/// SQLite's own words speak of disk images and queries.
fn damage_in(cause: &rusqlite::Error) -> Option<&'static str> {
    use rusqlite::Error::{FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnType, Utf8Error};
    match cause {
        FromSqlConversionFailure(..) | IntegralValueOutOfRange(..) | InvalidColumnType(..) | Utf8Error(..) => {
            Some("a stored value is unreadable")
        }
        _ if cause.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) => Some("a part of the file is unreadable"),
        _ => cause.to_string().starts_with("no such ").then_some(WRONG_TABLES),
    }
}

/// Runs `work` and names `path` in its error.
pub(crate) fn in_file<T>(path: &Path, work: impl FnOnce() -> Result<T, Fault>) -> Result<T> {
    work().map_err(|fault| fault.in_file(path))
}
