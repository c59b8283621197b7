use std::path::PathBuf;

use loam_scene::codec::Codec;
use loam_scene::{ContentHash, Key, struct_codec};

/// An asset's source files as they were last read. It is kept outside the history: were it undone with a reload, the
/// files would look changed and the reload would happen again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// Of their sizes and times, which tell cheaply that nothing changed.
    pub(crate) stamp: ContentHash,
    /// Of what was read from them, so that a file that was merely touched does not replace edits made in the editor.
    pub(crate) content: ContentHash,
}

struct_codec!(Fingerprint { stamp, content });

impl Fingerprint {
    pub(crate) fn stamp(files: &[PathBuf]) -> ContentHash {
        let stamp = |file: &PathBuf| {
            let metadata = file.metadata().ok()?;
            Some((
                metadata.len(),
                metadata.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos() as u64,
            ))
        };
        ContentHash::of(&Vec::from_iter(files.iter().map(stamp)).to_bytes())
    }

    /// The name of the local value that holds an asset's fingerprint.
    pub(crate) fn local_name(asset: Key) -> String {
        format!("source/{asset}")
    }
}
