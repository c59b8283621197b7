//! Sharing a project through Git.
//!
//! A [`Team`] reads the file as it was at one moment, so it works on any thread while editing goes on. An [`Operation`]
//! does all that can fail or take long, and changes nothing; [`crate::Project::conclude`] then stores its result at once.

mod applying;
mod branches;
mod cloning;
mod conclusion;
mod inspecting;
mod items;
mod joining;
mod log;
mod meeting;
mod operation;
mod receipt;
mod remembered;
mod resolving;
mod restoring;
mod state;
mod syncing;
mod work;
mod working;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use loam_team::git::Remote;

pub use branches::Branch;
pub use conclusion::Prepared;
pub use inspecting::{Changes, Status};
pub use log::LogEntry;
pub use operation::{Operation, Report};

use crate::{Assets, Result};
use state::State;

pub struct Team {
    assets: Assets,
    state: State,
    /// Of the repository.
    directory: PathBuf,
    may_prompt: bool,
}

/// How many entities of each asset a description lists.
const MOST_DESCRIBED: usize = 1000;

impl Team {
    /// Sees what is durable now; flush first. With `may_prompt`, Git may ask for a login on the terminal.
    pub fn open(path: &Path, may_prompt: bool) -> Result<Self> {
        let assets = Assets::open(path, true)?;
        Ok(Self { state: State::read(&assets)?, assets, directory: repository_beside(path), may_prompt })
    }

    fn remote(&self) -> Result<Option<Remote>> {
        let remote = |url| Remote::new(url, self.assets.directory(), self.may_prompt);
        Ok(self.state.sharing.own_remote().as_deref().map(remote).transpose()?)
    }
}

/// `game.mud-git` for `game.mud`, beside the real file.
pub(crate) fn repository_beside(project: &Path) -> PathBuf {
    let file = project.canonicalize().or_else(|_| std::path::absolute(project));
    let mut name = OsString::from(file.unwrap_or_else(|_| project.to_owned()));
    name.push("-git");
    name.into()
}
