//! The language service's view of the project. Nothing here runs on a save or an import.

use loam_runtime::language::{Lint, Surroundings, lint};
use loam_scene::{AssetKind, AssetSource, Key, Library, ScriptError};

use super::Assets;

impl Assets {
    /// The warnings from loading each script and its likely slips, by path and line.
    ///
    /// It parses them all, so keep it off the window's thread.
    pub fn lints(&self) -> Vec<ScriptError> {
        let mut scripts = self.of_kind(AssetKind::Script);
        scripts.sort_by_cached_key(|key| self.path(*key));
        let project = Surroundings::new(self, scripts.iter().copied(), &self.settings());
        let of_script = |key: Key| {
            let (name, script) = (self.info(key)?.name, self.script(key)?);
            let placed = |Lint { line, message, .. }| ScriptError {
                script: Some(key),
                name: name.to_string(),
                line: Some(line as u32 + 1),
                message,
            };
            let mut found = script.warnings.clone();
            found.extend(lint(&script.text, &project.for_script(key)).into_iter().map(placed));
            found.sort_by_key(|warning| warning.line);
            Some(found)
        };
        let mut lints = Vec::from_iter(scripts.into_iter().filter_map(of_script).flatten());
        lints.dedup();
        lints
    }
}
