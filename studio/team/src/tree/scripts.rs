//! A script's text in its `.lua` file.

use std::sync::Arc;

use loam_formats::decode_text;

use super::source::{Source, conflict_marker};
use crate::Result;
use crate::git::File;

/// Whether reading the text as if someone had saved it by hand would change it, or refuse it.
pub(super) fn needs_to_be_verbatim(text: &str) -> bool {
    text.starts_with('\u{feff}')
        || text.contains(|character: char| character < ' ' && !matches!(character, '\t' | '\n'))
        || conflict_marker(text).is_some()
}

pub(super) fn read(source: &Source, file: &File, is_verbatim: bool) -> Result<Arc<str>> {
    let bytes = source.bytes(file)?;
    if let Some(text) = str::from_utf8(&bytes).ok().filter(|_| is_verbatim) {
        return Ok(text.into());
    }
    let text = decode_text(&bytes).map_err(|why| source.fault(file, why))?;
    source.check_for_conflict(file, &text)?;
    Ok(text.into())
}
