use std::fmt::Display;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = DecodeError> = std::result::Result<T, E>;

/// Why a file could not be read. It displays as one line: the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {reason}", one_line(&path.to_string_lossy()))]
pub struct ReadError {
    pub path: PathBuf,
    pub reason: DecodeError,
}

/// What is wrong with some bytes, wherever they came from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default())]
pub struct DecodeError {
    /// A line and column, a byte offset, or a path such as `meshes[2].primitives[0]`.
    pub place: Option<String>,
    pub cause: String,
}

impl DecodeError {
    pub fn in_file(self, path: &Path) -> ReadError {
        ReadError { path: path.to_owned(), reason: self }
    }

    pub(crate) fn new(cause: impl Display) -> Self {
        Self { place: None, cause: one_line(&cause.to_string()) }
    }

    pub(crate) fn at(place: impl Display, cause: impl Display) -> Self {
        Self::new(cause).within(place)
    }

    /// This error as met from `outer`, which leads the place.
    pub(crate) fn within(self, outer: impl Display) -> Self {
        let place = self.place.map_or_else(|| outer.to_string(), |inner| format!("{outer}: {inner}"));
        Self { place: Some(one_line(&place)), cause: self.cause }
    }
}

/// Makes text that quotes a file fit for a message: no control characters, and the middle of a long one cut out.
pub(crate) fn one_line(text: &str) -> String {
    const KEPT_AT_EACH_END: usize = 300;
    let head = text.char_indices().nth(KEPT_AT_EACH_END).map(|(offset, _)| offset);
    let tail = text.char_indices().nth_back(KEPT_AT_EACH_END).map(|(offset, _)| offset);
    match head.zip(tail).filter(|(head, tail)| head < tail) {
        Some((head, tail)) => format!("{}…{}", &text[..head], &text[tail..]).replace(char::is_control, " "),
        None => text.replace(char::is_control, " "),
    }
}
