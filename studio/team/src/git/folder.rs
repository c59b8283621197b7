//! The repository as files: making it, locking it, and ridding it of what Git must not find there.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use tempfile::TempDir;

use super::disk::{at, holds, is_abandoned, is_plain, remove, replace, walk};
use super::{Oid, Repository, program};
use crate::Result;
use crate::error::fail;

/// Held by the one operation that may write.
pub struct Lock {
    file: File,
    packing: Option<JoinHandle<()>>,
}

/// All that Git finds in the repository besides objects and references. Settings go on the command line.
const OWN_FILES: [(&str, &str); 2] =
    [("config", "[core]\n\trepositoryformatversion = 0\n\tbare = true\n"), ("HEAD", "ref: refs/heads/main\n")];
/// What makes Git run programs, look elsewhere or tell history differently.
const FOREIGN: &[&str] =
    &["branches", "commondir", "config.worktree", "hooks", "info", "logs", "remotes", "shallow", "worktrees"];
const ALTERNATES: &str = "objects/info/alternates";
const LOCK: &str = "loam-lock";
const SCRATCH: &str = "scratch";
pub(super) const LARGE: &str = "lfs";

impl Repository {
    /// `None` if there is none. It writes nothing.
    pub fn open(directory: &Path) -> Result<Option<Self>> {
        let directory = located(directory)?;
        if !directory.join("objects").is_dir() {
            return Ok(None);
        }
        program::version()?;
        let mut stray = Some(directory.join(ALTERNATES)).filter(|path| path.exists());
        walk(&directory, &mut |path, kind| {
            if !is_plain(kind) {
                stray = Some(path.into());
            }
            Ok(kind.is_dir() && !is_left_alone(&directory, path))
        })?;
        if let Some(stray) = stray {
            fail!(
                "{} leads out of the repository, and Loam did not put it there; delete it, or commit or sync",
                stray.display()
            );
        }
        let is_ours = OWN_FILES.iter().all(|(name, text)| holds(&directory.join(name), text))
            && FOREIGN.iter().all(|name| !directory.join(name).exists())
            && directory.join("refs").is_dir();
        let stand_in = if is_ours { None } else { Some(stand_in_for(&directory)?) };
        Ok(Some(Self { stand_in, ..Self::at(directory) }))
    }

    /// Makes it if it is missing, and clears what a killed writer left. Fails if another operation is at work.
    pub fn open_to_write(directory: &Path) -> Result<(Self, Lock)> {
        let directory = located(directory)?;
        program::version()?;
        fs::create_dir_all(&directory).map_err(at(&directory))?;
        let mut lock = Lock::take(&directory)?;
        sweep(&directory)?;
        furnish(&directory)?;
        let packer = Self::at(directory.clone());
        // Packs that cannot be joined now still work, and the next writer tries again.
        lock.packing = thread::Builder::new().spawn(move || drop(packer.join_small_packs())).ok();
        Ok((Self::at(directory), lock))
    }

    /// Copies a repository's folder, if there is one, to where nothing is. Links are left out, and a failure leaves nothing.
    pub fn copy(from: &Path, to: &Path) -> Result<()> {
        if !from.join("objects").is_dir() || from.is_symlink() {
            return Ok(());
        }
        fs::create_dir(to).map_err(at(to))?;
        let copied = walk(from, &mut |path, kind| {
            let Ok(inner) = path.strip_prefix(from) else { return Ok(false) };
            let copy = to.join(inner);
            if kind.is_dir() && inner != Path::new(SCRATCH) {
                return fs::create_dir(&copy).map(|()| true).map_err(at(&copy));
            }
            if kind.is_file() {
                fs::copy(path, &copy).map_err(at(&copy))?;
            }
            Ok(false)
        });
        copied.inspect_err(|_| drop(remove(to)))
    }

    /// An empty folder two levels down, where configuration that the user includes by a repository's place still applies.
    pub(super) fn scratch(&self) -> Result<TempDir> {
        let parent = self.directory.join(SCRATCH);
        fs::create_dir_all(&parent).and_then(|()| tempfile::tempdir_in(&parent)).map_err(at(&parent))
    }

    /// References written to a stand-in would be lost.
    pub(super) fn check_writable(&self) -> Result<()> {
        match self.stand_in {
            Some(_) => fail!("{} is open only for reading", self.directory.display()),
            None => Ok(()),
        }
    }
}

impl Lock {
    fn take(directory: &Path) -> Result<Self> {
        let path = directory.join(LOCK);
        if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file()) {
            remove(&path)?;
        }
        let file = File::options().write(true).create(true).truncate(false).open(&path).map_err(at(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Self { file, packing: None }),
            Err(TryLockError::WouldBlock) => {
                fail!("another sync or commit is at work in {}; try again when it is done", directory.display())
            }
            Err(TryLockError::Error(cause)) => Err(at(&path)(cause)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(packing) = self.packing.take() {
            packing.join().ok();
        }
        // Closing is not enough while a process that another thread is starting shares the file.
        self.file.unlock().ok();
    }
}

fn located(directory: &Path) -> Result<PathBuf> {
    let directory: PathBuf = std::path::absolute(directory).map_err(at(directory))?.components().collect();
    match fs::symlink_metadata(&directory) {
        Ok(found) if !found.is_dir() => {
            fail!("{} is a link or a file, where Loam keeps a folder; move it out of the way", directory.display())
        }
        _ => Ok(directory),
    }
}

/// Each step can be repeated, so a folder that was half made is finished the next time.
pub(super) fn furnish(directory: &Path) -> Result<()> {
    for (name, text) in OWN_FILES {
        let path = directory.join(name);
        if !holds(&path, text) {
            if path.is_dir() {
                remove(&path)?;
            }
            replace(&path, text.as_bytes())?;
        }
    }
    for folder in ["refs", "objects/pack"].map(|name| directory.join(name)) {
        fs::create_dir_all(&folder).map_err(at(&folder))?;
    }
    Ok(())
}

fn sweep(directory: &Path) -> Result<()> {
    // Links go first, so that nothing is removed through one.
    remove_leftovers(directory)?;
    for name in FOREIGN.iter().chain([&ALTERNATES]) {
        remove(&directory.join(name))?;
    }
    for entry in fs::read_dir(directory.join(SCRATCH)).into_iter().flatten().flatten() {
        if is_abandoned(&entry.path()) {
            remove(&entry.path())?;
        }
    }
    Ok(())
}

fn remove_leftovers(directory: &Path) -> Result<()> {
    let (caches, references) = (directory.join("loam"), directory.join("refs"));
    walk(directory, &mut |path, kind| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_temporary = [".tmp", "tmp_", "fast_import_crash_"].iter().any(|start| name.starts_with(start))
            || name.ends_with(".keep")
            || name == "packed-refs.new"
            || name.ends_with(".pack") && !path.with_extension("idx").exists();
        let is_unfit =
            || name.ends_with(".lock") || if path.starts_with(&references) { is_no_id(path) } else { is_temporary };
        if !is_plain(kind) || kind.is_file() && !path.starts_with(&caches) && is_unfit() {
            remove(path)?;
        }
        Ok(kind.is_dir() && !is_left_alone(directory, path))
    })
}

/// A crash can leave a reference empty, and Git writes through a symbolic one to any file in the repository.
fn is_no_id(reference: &Path) -> bool {
    fs::read(reference).is_ok_and(|text| Oid::parse(String::from_utf8_lossy(&text).trim_end()).is_none())
}

/// The LFS store can be vast, and is checked when it is first used.
fn is_left_alone(directory: &Path, folder: &Path) -> bool {
    folder.parent() == Some(directory) && (folder.ends_with(LARGE) || folder.ends_with(SCRATCH))
}

/// A repository with Loam's configuration and a copy of the references.
fn stand_in_for(directory: &Path) -> Result<TempDir> {
    let stand_in = tempfile::tempdir().map_err(at(&std::env::temp_dir()))?;
    furnish(stand_in.path())?;
    walk(directory, &mut |path, kind| {
        let inner = path.strip_prefix(directory).unwrap_or(path);
        if !inner.starts_with("refs") && inner != Path::new("packed-refs") {
            return Ok(false);
        }
        let copy = stand_in.path().join(inner);
        if kind.is_dir() { fs::create_dir_all(copy) } else { fs::copy(path, copy).map(drop) }.map_err(at(path))?;
        Ok(kind.is_dir())
    })?;
    Ok(stand_in)
}
