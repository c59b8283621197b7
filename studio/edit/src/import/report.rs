use std::path::PathBuf;

use loam_scene::{Key, Library};

use super::files::Found;
use crate::Error;

/// What became of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct FileReport {
    pub file: PathBuf,
    /// Its main asset, unless it was refused.
    pub asset: Option<Key>,
    pub outcome: Outcome,
    /// Why it was refused, or the error of a script that was stored all the same. It names the file.
    pub error: Option<String>,
    /// The asset whose path it was refused for wanting.
    pub would_replace: Option<Key>,
    pub warnings: Vec<String>,
    /// What a reimport changed in a model, as in "Node renamed: Lid to Cover".
    pub changes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Imported,
    Updated,
    Unchanged,
    /// It was found in a folder, and is of a kind that cannot be imported.
    Skipped,
    Refused,
}

impl FileReport {
    pub(crate) fn new(file: PathBuf, asset: Option<Key>, outcome: Outcome) -> Self {
        Self { file, asset, outcome, error: None, would_replace: None, warnings: Vec::new(), changes: Vec::new() }
    }

    pub(crate) fn refused(file: PathBuf, error: &Error) -> Self {
        let names_file = matches!(error, Error::Read(_) | Error::Xml(_));
        let would_replace = if let Error::PathTaken { by, .. } = error { Some(*by) } else { None };
        let error = Some(if names_file { error.to_string() } else { format!("{}: {error}", file.display()) });
        Self { error, would_replace, ..Self::new(file, None, Outcome::Refused) }
    }

    pub(crate) fn note_script_error(&mut self, library: &dyn Library) {
        let Some(script) = self.asset.and_then(|key| library.script(key)) else { return };
        let Some(error) = &script.error else { return };
        let place = match error.line {
            _ if error.script.is_some() && error.script != self.asset => format!(": {error}"),
            Some(line) => format!(":{line}: {}", error.message),
            None => format!(": {}", error.message),
        };
        let fallback = if script.loaded.is_some() { " (its last good version stays in force)" } else { "" };
        self.error = Some(format!("{}{place}{fallback}", self.file.display()));
    }

    pub(super) fn refusal(found: &Found, error: &Error) -> Self {
        let report = Self::refused(found.path.clone(), error);
        if found.is_optional { Self { outcome: Outcome::Skipped, error: None, ..report } } else { report }
    }
}
