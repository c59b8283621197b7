pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What went wrong, where, and what to do about it.
    #[error("{0}")]
    Failed(String),
    /// As [`Error::Failed`], where doing without Git LFS may help.
    #[error("{0}")]
    LargeFilesRefused(String),
    #[error("cancelled; nothing was changed")]
    Cancelled,
}

impl Error {
    pub(crate) fn blaming_large_files(self) -> Self {
        if let Self::Failed(what) = self { Self::LargeFilesRefused(what) } else { self }
    }
}

/// Returns early with [`Error::Failed`].
macro_rules! fail {
    ($($reason:tt)*) => { return Err($crate::Error::Failed(format!($($reason)*))) };
}
pub(crate) use fail;
