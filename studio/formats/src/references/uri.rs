//! What a reference says: the paths that it may mean, or the data that it holds.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::DecodeError;

/// The name of the file at `uri`, less its extension.
pub(crate) fn file_stem(uri: &str) -> Option<String> {
    (!is_data(uri)).then_some(())?;
    let path = percent_decode_str(uri).decode_utf8().unwrap_or(uri.into()).replace('\\', "/");
    Some(Path::new(&path).file_stem()?.to_string_lossy().into_owned())
}

/// Where a reference may point. An absolute path is often from the author's disk, so its file may be beside the model.
pub(super) fn local_paths(reference: &str) -> Result<Vec<PathBuf>, DecodeError> {
    const LONGEST: usize = 4096;
    if reference.is_empty() || reference.len() > LONGEST {
        return Err(DecodeError::new("this is not the name of a file"));
    }
    let reference = reference.replace('\\', "/");
    // Exporters put the scheme before relative paths too, where a host's name belongs.
    let is_local = |path: &&str| path.starts_with(['/', '.']) || has_drive(path) || !path.contains('/');
    let path = without_prefix(&reference, "file://")
        .map(|path| without_prefix(path, "localhost").filter(|rest| rest.starts_with('/')).unwrap_or(path));
    let path = path.filter(is_local).or_else(|| without_prefix(&reference, "file:")).unwrap_or(&reference);
    // Windows also reaches shares through its device paths.
    if path.starts_with("//") || path.starts_with("/??/") || (path.contains("://") && !has_drive(path)) {
        return Err(DecodeError::new("nothing is fetched from a network; save the file beside the model and name it"));
    }
    let path = path.strip_prefix('/').filter(|rest| has_drive(rest)).unwrap_or(path);
    let file_name = Path::new(path).file_name().filter(|_| path.starts_with('/') || has_drive(path));
    Ok([Some(PathBuf::from(path)), file_name.map(PathBuf::from)].into_iter().flatten().collect())
}

pub(super) fn is_data(uri: &str) -> bool {
    without_prefix(uri.trim_start(), "data:").is_some()
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

pub(super) fn without_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

pub(super) fn decode_data(data: &str) -> Result<Vec<u8>, DecodeError> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    const BASE64: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT);

    let (header, payload) = data.split_once(',').ok_or_else(|| DecodeError::new("the data URI has no comma"))?;
    if !header.to_ascii_lowercase().ends_with("base64") {
        return Ok(percent_decode_str(payload).collect());
    }
    let mended = || -> Vec<u8> {
        let standard = |byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        };
        percent_decode_str(payload).filter(|byte| !byte.is_ascii_whitespace()).map(standard).collect()
    };
    let decoded = BASE64.decode(payload).or_else(|_| BASE64.decode(mended()));
    decoded.map_err(|error| DecodeError::new(format!("the data URI is not valid base64: {error}")))
}
