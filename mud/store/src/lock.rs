//! One writer at a time, by an operating-system lock on a file beside the MUD.
//!
//! The lock ends with its process, so a file that a crash leaves behind means nothing. The holder removes the file
//! before it unlocks; whoever locks next checks that the file it locked is still the one at that path.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::connection::sidecar;
use crate::watch::identity;
use crate::{Error, Holder, Result};

pub(crate) struct WriterLock {
    path: PathBuf,
    locked: File,
}

const ATTEMPTS: usize = 20;
const PAUSE_BETWEEN_ATTEMPTS: Duration = Duration::from_millis(2);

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

fn open_lock_file(path: &Path) -> io::Result<File> {
    // Another user's file may be closed to writing, but it can still be read and locked.
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
    opened.or_else(|error| File::open(path).map_err(|_| error))
}

fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), fs::metadata(path)), (Ok(held), Ok(named)) if identity(&held) == identity(&named))
}
