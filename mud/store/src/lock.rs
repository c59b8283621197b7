//! One writer at a time, by an operating-system lock on a file beside the MUD.
//!
//! The lock ends with its process, so a file that a crash leaves behind means nothing. The holder removes the file
//! before it unlocks; whoever locks next checks that the file it locked is still the one at that path.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt, process, thread};

use crate::connection::sidecar;
use crate::watch::identity;
use crate::{Error, Result};

/// The process that has a MUD open for writing, as far as it could be told.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Holder {
    pub program: Option<String>,
    pub pid: Option<u32>,
    pub user: Option<String>,
}

pub(crate) struct WriterLock {
    path: PathBuf,
    locked: File,
}

const ATTEMPTS: usize = 20;
const PAUSE_BETWEEN_ATTEMPTS: Duration = Duration::from_millis(2);
const LONGEST_DESCRIPTION: u64 = 1024;

impl WriterLock {
    /// Locks the MUD at `canonical`, which messages call `path`.
    pub(crate) fn acquire(canonical: &Path, path: &Path) -> Result<Self> {
        let lock_path = sidecar(canonical, "-lock");
        let io_error = |cause: io::Error| match cause.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                Error::ReadOnly { path: path.into() }
            }
            _ => Error::io(&lock_path, cause),
        };
        if fs::symlink_metadata(&lock_path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io_error(io::Error::other("it is in the way of the lock file")));
        }
        for _ in 0..ATTEMPTS {
            let mut file = open_lock_file(&lock_path).map_err(io_error)?;
            match file.try_lock() {
                Ok(()) if is_at(&file, &lock_path) => {
                    // The description only improves a message: a full disk must not keep the project shut.
                    let _ = file.set_len(0).and_then(|()| file.write_all(Holder::describe_self().as_bytes()));
                    return Ok(Self { path: lock_path, locked: file });
                }
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => match Holder::read(&file) {
                    Some(holder) => return Err(Error::AlreadyOpen { path: path.into(), holder }),
                    // It has only just locked, and is about to describe itself.
                    None => thread::sleep(PAUSE_BETWEEN_ATTEMPTS),
                },
                Err(TryLockError::Error(cause)) => return Err(io_error(cause)),
            }
        }
        Err(Error::AlreadyOpen { path: path.into(), holder: Holder::default() })
    }
}

impl Drop for WriterLock {
    fn drop(&mut self) {
        if is_at(&self.locked, &self.path) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

impl Holder {
    fn describe_self() -> String {
        let program = env::current_exe().ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let user = ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(|name| env::var(name).ok()).or_else(|| {
            let home = env::home_dir()?;
            Some(home.file_name()?.to_string_lossy().into_owned())
        });
        format!("{}\n{}\n{}\n", process::id(), program.unwrap_or_default(), user.unwrap_or_default())
    }

    fn read(file: &File) -> Option<Self> {
        let mut description = String::new();
        file.take(LONGEST_DESCRIPTION).read_to_string(&mut description).ok()?;
        let mut lines = description.lines();
        let pid = lines.next()?.parse().ok()?;
        let mut next_text = || lines.next().filter(|line| !line.is_empty()).map(str::to_owned);
        Some(Self { pid: Some(pid), program: next_text(), user: next_text() })
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.program.as_deref().unwrap_or("another program"))?;
        match (self.pid, &self.user) {
            (Some(pid), Some(user)) => write!(f, " (process {pid}, user {user})"),
            (Some(pid), None) => write!(f, " (process {pid})"),
            (None, _) => Ok(()),
        }
    }
}

fn open_lock_file(path: &Path) -> io::Result<File> {
    // Another user's file may be closed to writing, but it can still be read and locked.
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
    opened.or_else(|error| File::open(path).map_err(|_| error))
}

fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), fs::metadata(path)), (Ok(held), Ok(named)) if identity(&held) == identity(&named))
}
