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
    #[error("'{place}' cannot be read: {cause}")]
    Damaged { place: String, cause: DecodeError },
    #[error("the edit is not saved: {0}")]
    NotSaved(String),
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
