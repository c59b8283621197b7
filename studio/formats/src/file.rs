use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::{DecodeError, ReadError};

/// Reads a regular file of at most `limit` bytes. A pipe or a device is refused unopened, since it might never end.
pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    read_whole(path, limit).map_err(|error| error.in_file(path))
}

/// As [`read_file`], for a caller that takes the bytes in as they come.
pub fn stream_file<T>(
    path: &Path,
    limit: u64,
    consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
) -> Result<T, ReadError> {
    let stream = || {
        if regular_file_size(path)? > limit {
            return Err(too_large(limit));
        }
        let mut file = File::open(path).map_err(explain)?.take(limit.saturating_add(1));
        let result = consume(&mut file).map_err(explain)?;
        if file.limit() == 0 { Err(too_large(limit)) } else { Ok(result) }
    };
    stream().map_err(|error| error.in_file(path))
}

/// In lower case, without the dot.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Git leaves a few lines of text in the place of a large file that it has not fetched.
pub(crate) fn refuse_git_placeholder(bytes: &[u8]) -> Result<(), DecodeError> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(DecodeError::new("this is a Git LFS placeholder; run 'git lfs pull' to fetch the real file"));
    }
    Ok(())
}

pub(crate) fn read_whole(path: &Path, limit: u64) -> Result<Vec<u8>, DecodeError> {
    if regular_file_size(path)? > limit {
        return Err(too_large(limit));
    }
    // The file may be growing.
    let bytes = read_start(path, limit.saturating_add(1))?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

/// Reads the first `count` bytes, or as many as there are.
pub(crate) fn read_start(path: &Path, count: u64) -> Result<Vec<u8>, DecodeError> {
    let mut bytes = Vec::with_capacity(regular_file_size(path)?.min(count) as usize);
    File::open(path).and_then(|file| file.take(count).read_to_end(&mut bytes)).map_err(explain)?;
    Ok(bytes)
}

pub(crate) fn regular_file_size(path: &Path) -> Result<u64, DecodeError> {
    match fs::metadata(path).map_err(explain)? {
        metadata if metadata.is_file() => Ok(metadata.len()),
        metadata if metadata.is_dir() => Err(DecodeError::new("this is a folder, not a file")),
        _ => Err(DecodeError::new("this is a pipe or a device, not a regular file")),
    }
}

pub(crate) fn size_in_words(bytes: u64) -> String {
    let unit = [(30, "GB"), (20, "MB")].into_iter().find(|(shift, _)| bytes > 0 && bytes.is_multiple_of(1 << shift));
    unit.map_or_else(|| format!("{bytes} bytes"), |(shift, name)| format!("{} {name}", bytes >> shift))
}

fn too_large(limit: u64) -> DecodeError {
    DecodeError::new(format!("the file is larger than the limit of {}", size_in_words(limit)))
}

fn explain(error: io::Error) -> DecodeError {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => DecodeError::new("there is no such file"),
        ErrorKind::PermissionDenied => DecodeError::new("you have no permission to read this file"),
        _ => DecodeError::new(format!("the file cannot be read: {error}")),
    }
}
