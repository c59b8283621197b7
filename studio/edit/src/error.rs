use loam_scene::codec::DecodeError;
use loam_scene::{EditError, ScriptError};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The edit is not allowed, for this reason.
    #[error("{0}")]
    Refused(String),
    #[error("'{asset}' is used by {}", users.iter().map(|user| format!("'{user}'")).collect::<Vec<_>>().join(", "))]
    InUse { asset: String, users: Vec<String> },
    /// A file's path in the project is that of another file's asset.
    #[error("{what}; import into another folder, or use --replace")]
    PathTaken { what: String, by: loam_scene::Key },
    #[error("the branch {0} has commits that are nowhere else; merge or sync it, or force the deletion")]
    BranchUnmerged(String),
    #[error("'{place}' cannot be read: {cause}")]
    Damaged { place: String, cause: DecodeError },
    #[error("the edit is not saved: {0}")]
    NotSaved(String),
    #[error("the work was stopped by {0}")]
    Bug(#[from] crate::Bug),
    #[error(transparent)]
    Store(#[from] loam_mud::Error),
    #[error(transparent)]
    Read(#[from] loam_formats::ReadError),
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(transparent)]
    Team(#[from] loam_team::Error),
    #[error(transparent)]
    Xml(#[from] loam_formats::xml::Problems),
}

impl Error {
    /// Whether recovery or a backup might help.
    pub fn may_be_damage(&self) -> bool {
        matches!(self, Self::Damaged { .. }) || matches!(self, Self::Store(error) if error.may_be_damage())
    }

    /// Whether a copy elsewhere could be edited.
    pub fn is_unwritable(&self) -> bool {
        use loam_mud::Error::{DiskFull, ReadOnly, WriteFailed};
        matches!(self, Self::Store(ReadOnly { .. } | DiskFull { .. } | WriteFailed { .. }))
    }

    /// Has a failure to write the draft of a new file name that file.
    pub(crate) fn in_draft_of(mut self, file: &std::path::Path) -> Self {
        use loam_mud::Error::{Cancelled, DiskFull, WriteFailed};
        if let Self::Store(DiskFull { path } | WriteFailed { path } | Cancelled { path }) = &mut self {
            file.clone_into(path);
        }
        self
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Store(loam_mud::Error::Cancelled { .. }) | Self::Team(loam_team::Error::Cancelled))
    }

    pub fn is_open_elsewhere(&self) -> bool {
        matches!(self, Self::Store(loam_mud::Error::AlreadyOpen { .. }))
    }
}

impl From<EditError> for Error {
    fn from(error: EditError) -> Self {
        Self::Refused(error.0)
    }
}

impl From<Error> for EditError {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

/// Returns early with [`Error::Refused`].
macro_rules! refuse {
    ($($reason:tt)*) => { return Err($crate::Error::Refused(format!($($reason)*))) };
}
pub(crate) use refuse;
