use std::io;

use crate::FORMAT_VERSION;

/// Why a pack cannot be read, in words for the person who wants to play.
#[derive(Debug, thiserror::Error)]
#[error("'{file}' {fault}")]
pub struct PackError {
    pub file: String,
    pub fault: PackFault,
}

#[derive(Debug, thiserror::Error)]
pub enum PackFault {
    #[error("is missing. It holds the game, and belongs in the same folder as this program.")]
    Missing,
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is not a Loam pack, or its start is damaged. Download or build the game again.")]
    NotAPack,
    #[error(
        "is damaged, or from a newer Loam: it has format {0}, and this program reads format {FORMAT_VERSION}. \
         Use the program that came with it."
    )]
    OtherFormat(u32),
    #[error("is damaged: it is cut short, at {0} bytes. Download or build the game again.")]
    CutShort(u64),
    #[error("is damaged: {0}. Download or build the game again.")]
    Damaged(String),
    #[error("is encrypted, and this program does not have its key. Use the program that came with it.")]
    WrongKey,
    #[error("is not the encrypted pack that this program was built for. Use the pack that came with it.")]
    NotEncrypted,
}

impl PackFault {
    pub(crate) fn damaged(what: &str) -> Self {
        Self::Damaged(what.to_owned())
    }
}
