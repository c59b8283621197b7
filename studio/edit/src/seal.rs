//! Telling what this user put into a project from what came with it.
//!
//! A project may come from anyone, and it names files. So each link that the user makes gets a seal: a hash of the link
//! and of a key that never leaves their computer. Seals travel with the project, and nobody else can make one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use loam_scene::codec::Codec;
use loam_scene::{ContentHash, Key};

use crate::{Project, SourceLink};

static KEY_FILE: OnceLock<PathBuf> = OnceLock::new();
static USER_KEY: LazyLock<Option<[u8; 32]>> = LazyLock::new(|| {
    let mut fresh = [0; 32];
    getrandom::fill(&mut fresh).ok()?;
    Some(KEY_FILE.get().and_then(|file| stored_key(file, fresh).ok()).unwrap_or(fresh))
});

/// Call it before any project is opened. Without it, or if the file cannot be made, seals last as long as the process.
pub fn keep_user_key_in(file: PathBuf) {
    KEY_FILE.get_or_init(|| file);
}

/// Where the key lies, among other things that are this user's alone.
pub(crate) fn user_folder() -> Option<&'static Path> {
    KEY_FILE.get()?.parent()
}

/// `None` if the system gives no random numbers. Nothing is trusted then.
pub(crate) fn seal(purpose: &str, bytes: &[u8]) -> Option<ContentHash> {
    Some(ContentHash::of(&[&(*USER_KEY)?[..], purpose.as_bytes(), &[0], bytes].concat()))
}

/// The name of the local value whose presence says that the user made this link. It outlasts undo and redo.
pub(crate) fn link_seal(asset: Key, link: &SourceLink) -> Option<String> {
    Some(format!("link/{}", seal("link", &[asset.to_bytes(), link.to_bytes()].concat())?))
}

pub(crate) const SEALED: &[u8] = &[1];

impl Project {
    /// As [`Project::local`], for a value that must not come with a project from someone else, nor go with a copy.
    pub fn own_local(&self, name: &str) -> Option<std::sync::Arc<[u8]>> {
        self.local(&self.own_name(name)?)
    }

    pub fn set_own_local(&mut self, name: &str, value: Option<&[u8]>) {
        self.own_name(name).into_iter().for_each(|name| self.set_local(&name, value));
    }

    fn own_name(&self, name: &str) -> Option<String> {
        let file = self.assets.directory().join(self.path().file_name()?);
        Some(format!("{name}/{}", seal(name, file.as_os_str().as_encoded_bytes())?))
    }

    /// Whether the user linked this asset to its file, or allowed the link.
    pub fn may_read_source(&self, key: Key) -> bool {
        let Some(link) = self.assets.get(key).and_then(|asset| asset.source.clone()) else { return false };
        self.seal_in_place(key, &link).is_some_and(|name| self.local(&name).is_some())
    }

    pub fn allow_source(&mut self, key: Key) {
        let link = self.assets.get(key).and_then(|asset| asset.source.clone());
        if let Some(name) = link.and_then(|link| self.seal_in_place(key, &link)) {
            self.set_local(&name, Some(SEALED));
        }
    }

    /// A symbolic link may have come with the project. A file that one leads out of its directory to needs its own seal.
    fn seal_in_place(&self, key: Key, link: &SourceLink) -> Option<String> {
        let directory = self.assets.directory();
        let file = link.file(directory);
        match file.canonicalize() {
            Ok(real) if real != file && file.starts_with(directory) && !real.starts_with(directory) => {
                link_seal(key, &SourceLink::new(&real, &[], directory)?)
            }
            _ => link_seal(key, link),
        }
    }
}

fn stored_key(file: &Path, fresh: [u8; 32]) -> io::Result<[u8; 32]> {
    let read = || <[u8; 32]>::try_from(std::fs::read(file)?).map_err(|_| io::Error::from(io::ErrorKind::InvalidData));
    let failure = match read() {
        Ok(key) => return Ok(key),
        Err(failure) => failure,
    };
    let directory = file.parent().ok_or(io::ErrorKind::NotFound)?;
    std::fs::create_dir_all(directory)?;
    // Only its owner can read a temporary file. Of two programs that make the key at once, the first wins.
    let mut new = tempfile::NamedTempFile::new_in(directory)?;
    new.write_all(&fresh)?;
    new.as_file().sync_all()?;
    let is_damaged = failure.kind() == io::ErrorKind::InvalidData;
    drop(if is_damaged { new.persist(file) } else { new.persist_noclobber(file) });
    read()
}
