pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What went wrong, where, and what to do about it.
    #[error("{0}")]
    Failed(String),
    #[error("cancelled; nothing was changed")]
    Cancelled,
}

/// Returns early with [`Error::Failed`].
macro_rules! fail {
    ($($reason:tt)*) => { return Err($crate::Error::Failed(format!($($reason)*))) };
}
pub(crate) use fail;
