//! A file in the user's directory that exists from when a project is opened until it has been shown. One that is found
//! later tells that the editor crashed or was killed in between.

use std::fs;
use std::path::{Path, PathBuf};

use loam_scene::ContentHash;

use crate::preferences::Preferences;

pub(super) struct StartMark(PathBuf);

impl StartMark {
    pub(super) fn of(project: &Path, preferences: &Preferences) -> Option<Self> {
        let name = ContentHash::of(project.canonicalize().ok()?.as_os_str().as_encoded_bytes());
        Some(Self(preferences.directory()?.join("starting").join(name.to_string())))
    }

    pub(super) fn is_set(&self) -> bool {
        self.0.exists()
    }

    /// Failing costs no more than the offer of safe mode.
    pub(super) fn set(&self) {
        self.0.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&self.0, "")).ok();
    }

    pub(super) fn clear(self) {
        fs::remove_file(self.0).ok();
    }
}
