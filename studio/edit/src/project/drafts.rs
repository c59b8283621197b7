//! What was typed in a script's tab and not saved. It is kept outside the history.

use std::sync::Arc;

use loam_scene::{ContentHash, Key};

use super::Project;

impl Project {
    /// The hash of the text that the draft began from, and the draft.
    pub fn draft(&self, script: Key) -> Option<(ContentHash, Arc<str>)> {
        let stored = self.local(&local_name(script))?;
        let (base, text) = stored.split_first_chunk()?;
        Some((ContentHash(*base), String::from_utf8_lossy(text).into()))
    }

    pub fn set_draft(&mut self, script: Key, draft: Option<(ContentHash, &str)>) {
        let stored = draft.map(|(base, text)| [&base.0, text.as_bytes()].concat());
        self.set_local(&local_name(script), stored.as_deref());
    }
}

fn local_name(script: Key) -> String {
    format!("draft/{script}")
}
