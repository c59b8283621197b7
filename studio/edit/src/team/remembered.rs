//! The remote that a project remembers.
//!
//! The project file travels. So it holds no login, and its remote counts only with this user's seal: syncing with a
//! folder runs the hooks in it, and that folder may have come with the project.

use std::io::{self, Write};
use std::path::PathBuf;

use loam_scene::{ContentHash, struct_codec};
use loam_team::git::Remote;

use super::state::Sharing;
use crate::seal::{seal, user_folder};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Remembered {
    /// Without any login.
    address: String,
    /// The whole URL is among the user's own files.
    has_login: bool,
    seal: Option<ContentHash>,
}

struct_codec!(Remembered { address, has_login, seal });

impl Remembered {
    fn is_own(&self) -> bool {
        self.seal.is_some() && self.seal == seal("remote", self.address.as_bytes())
    }
}

impl Sharing {
    /// The URL that this user gave, with its login if that is still known.
    pub(super) fn own_remote(&self) -> Option<String> {
        let Remembered { address, has_login, .. } = self.remote.as_ref().filter(|remote| remote.is_own())?;
        let whole = login_file(address).filter(|_| *has_login).and_then(|file| std::fs::read_to_string(file).ok());
        whole.or_else(|| Some(address.clone()))
    }

    /// The address that someone else gave, made fit to show.
    pub(super) fn foreign_remote(&self) -> Option<String> {
        Some(self.remote.as_ref().filter(|remote| !remote.is_own())?.address.replace(char::is_control, " "))
    }

    /// Tells whether it is another than this user had. `warnings` hears if its login cannot be kept.
    pub(super) fn remember(&mut self, remote: &Remote, warnings: &mut Vec<String>) -> bool {
        let address = remote.to_string();
        let is_new = !self.remote.as_ref().is_some_and(|old| old.is_own() && old.address == address);
        let has_login = address != remote.url();
        if has_login && let Err(cause) = keep_login(&address, remote.url()) {
            warnings.push(format!("the login for {address} cannot be remembered: {cause}"));
        }
        self.remote = Some(Remembered { seal: seal("remote", address.as_bytes()), address, has_login });
        is_new
    }
}

fn login_file(address: &str) -> Option<PathBuf> {
    Some(user_folder()?.join("logins").join(ContentHash::of(address.as_bytes()).to_string()))
}

fn keep_login(address: &str, url: &str) -> io::Result<()> {
    let file = login_file(address).ok_or_else(|| io::Error::other("there is no configuration directory"))?;
    let folder = file.parent().unwrap_or(&file);
    std::fs::create_dir_all(folder)?;
    // Only its owner can read a temporary file.
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(url.as_bytes())?;
    new.persist(&file).map(drop).map_err(|failure| failure.error)
}
