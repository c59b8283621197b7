//! Noticing that an open file is no longer the one at its path. SQLite would go on writing to it, and those commits
//! would be lost with a deleted file, or replayed into the file that took its place.

use std::cell::Cell;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rusqlite::Connection;

use crate::connection::{probe, sidecar};
use crate::sql::Statements;
use crate::{Error, Result};

/// Which file a path led to when it was opened.
#[derive(Debug, Clone)]
pub struct Whereabouts {
    path: PathBuf,
    identity: Option<Identity>,
}

pub(crate) struct Watch {
    pub(crate) file: Whereabouts,
    /// The log and its index, if there are any.
    companions: Vec<Whereabouts>,
    /// The file as this writer last left it.
    left: Cell<(Option<Stamp>, Option<Version>)>,
    /// The file itself is behind this while commits are in the log.
    newest_revision: Cell<u64>,
}

type Stamp = (u64, SystemTime);

#[derive(Clone, Copy)]
struct Version {
    /// Differs in a copy.
    schema: u64,
    revision: u64,
}

impl Whereabouts {
    pub fn has_moved(&self) -> bool {
        self.metadata().is_none()
    }

    fn of(path: PathBuf) -> Self {
        Self { identity: fs::metadata(&path).ok().as_ref().map(identity), path }
    }

    fn metadata(&self) -> Option<Metadata> {
        fs::metadata(&self.path).ok().filter(|metadata| Some(identity(metadata)) == self.identity)
    }
}

impl Watch {
    pub(crate) fn begin(canonical: &Path, database: &Connection) -> Self {
        let mut companions = Vec::from(["-wal", "-shm"].map(|suffix| Whereabouts::of(sidecar(canonical, suffix))));
        companions.retain(|companion| companion.identity.is_some());
        let (left, newest_revision) = Default::default();
        let watch = Self { file: Whereabouts::of(canonical.to_owned()), companions, left, newest_revision };
        watch.note_own_writes(database);
        watch
    }

    /// Refuses unless a commit would end up in the file that messages call `path`.
    pub(crate) fn confirm(&self, path: &Path) -> Result<()> {
        let is_whole = || !self.companions.iter().any(Whereabouts::has_moved) && !self.is_overwritten();
        match self.file.metadata().filter(|_| is_whole()) {
            None => Err(Error::Moved { path: path.into() }),
            Some(file) if file.permissions().readonly() => Err(Error::ReadOnly { path: path.into() }),
            Some(_) => Ok(()),
        }
    }

    /// Whether another file was copied into this one. One that was only touched is not.
    pub(crate) fn is_overwritten(&self) -> bool {
        let (left_stamp, left) = self.left.get();
        let (Some(stamp), Some(left)) = (self.stamp().filter(|stamp| Some(*stamp) != left_stamp), left) else {
            return false;
        };
        let own_revisions = left.revision..=self.newest_revision.get();
        let own = self.version().filter(|now| now.schema == left.schema && own_revisions.contains(&now.revision));
        own.inspect(|_| self.left.set((Some(stamp), own))).is_none()
    }

    pub(crate) fn note_own_writes(&self, database: &Connection) {
        if let Ok(revision) = database.number("SELECT revision FROM state", []) {
            self.newest_revision.set(revision);
        }
        // While the file is away, nothing can be said of it.
        let stamp = self.stamp();
        if stamp != self.left.get().0 {
            self.left.set((stamp, stamp.and_then(|_| self.version())));
        }
    }

    /// SQLite leaves them behind when their file has gone, and would apply them to the next one of that name.
    pub(crate) fn remove_companions(&self) {
        for companion in self.companions.iter().filter(|companion| !companion.has_moved()) {
            let _ = fs::remove_file(&companion.path);
        }
    }

    fn stamp(&self) -> Option<Stamp> {
        let metadata = self.file.metadata()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }

    fn version(&self) -> Option<Version> {
        let file = probe(&self.file.path).ok()?;
        let (schema, revision) =
            (file.number("PRAGMA schema_version", []), file.number("SELECT revision FROM state", []));
        Some(Version { schema: schema.ok()?, revision: revision.ok()? })
    }
}

#[cfg(unix)]
type Identity = (u64, u64);

#[cfg(unix)]
pub(crate) fn identity(metadata: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(not(unix))]
type Identity = Option<SystemTime>;

#[cfg(not(unix))]
pub(crate) fn identity(metadata: &Metadata) -> Identity {
    metadata.created().ok()
}
