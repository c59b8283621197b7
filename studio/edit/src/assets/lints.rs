//! The language service's view of the project. Nothing here runs on a save or an import.

use loam_runtime::language::{Lint, Surroundings, lint};
use loam_scene::{AssetKind, AssetSource, Key, Library, ScriptError};

use super::Assets;

impl Assets {
    /// The likely slips in every script, by path and line. It parses them all, so keep it off the window's thread.
    pub fn lints(&self) -> Vec<ScriptError> {
        let mut scripts = self.of_kind(AssetKind::Script);
        scripts.sort_by_cached_key(|key| self.path(*key));
        let project = Surroundings::new(self, scripts.iter().copied(), &self.settings());
        let of_script = |key: Key| {
            let (name, found) = (self.info(key)?.name, lint(&self.script(key)?.text, &project.for_script(key)));
            Some(found.into_iter().map(move |Lint { line, message, .. }| ScriptError {
                script: Some(key),
                name: name.to_string(),
                line: Some(line as u32 + 1),
                message,
            }))
        };
        let mut lints = Vec::from_iter(scripts.into_iter().filter_map(of_script).flatten());
        lints.dedup();
        lints
    }
}
