//! Git LFS pointers, and the store of what they point to. Loam reads and writes both itself.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::disk::{at, is_abandoned, is_plain, remove, replace, walk};
use super::folder::LARGE;
use super::names::{hex, is_hex};
use super::{Oid, Remote, Repository};
use crate::error::fail;
use crate::{Progress, Result};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pointer {
    pub(super) hash: String,
    size: u64,
}

/// A folder laid out as Git LFS does it.
pub(super) struct Store<'a>(pub(super) &'a Path);

const VERSION: &str = "version https://git-lfs.github.com/spec/v1";
pub(super) const POINTER_LIMIT: usize = 1024;

impl Repository {
    /// Keeps the content in the LFS store, and gives the pointer that is to be its blob.
    pub fn store_large(&self, content: &[u8]) -> Result<Vec<u8>> {
        // To Git LFS, an empty file is its own pointer.
        if content.is_empty() {
            return Ok(Vec::new());
        }
        let (pointer, store) = (Pointer::to(content), self.large_store()?);
        if !fs::read(store.path(&pointer)).is_ok_and(|stored| stored == content) {
            store.put(&pointer, content)?;
        }
        Ok(pointer.text())
    }

    /// Visits each blob's index and content. Where a blob is an LFS pointer, that is what it points to, downloaded if need be.
    /// Those that are downloaded come last.
    pub fn read_large(
        &self,
        blobs: &[Oid],
        remote: Option<&Remote>,
        progress: &Progress,
        visit: &mut dyn FnMut(usize, Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let mut absent = Vec::new();
        for (index, blob) in blobs.iter().enumerate() {
            progress.go_on()?;
            let content = self.read(blob)?;
            let Some(pointer) = Pointer::parse(&content) else {
                visit(index, content)?;
                continue;
            };
            match self.large_store()?.get(&pointer) {
                Some(content) => visit(index, content)?,
                None => absent.push((index, pointer)),
            }
        }
        if absent.is_empty() {
            return Ok(());
        }
        let wanted: BTreeSet<_> = absent.iter().map(|(_, pointer)| pointer.clone()).collect();
        let Some(remote) = remote else {
            fail!("{} of the large files have not been downloaded from the remote; sync, and try again", wanted.len());
        };
        self.download_large(remote, &wanted, progress)?;
        for (index, pointer) in absent {
            progress.go_on()?;
            match self.large_store()?.get(&pointer) {
                Some(content) => visit(index, content)?,
                None => fail!("the large file {} from {remote} is damaged", pointer.hash),
            }
        }
        Ok(())
    }

    pub(super) fn large_store(&self) -> Result<Store<'_>> {
        if let Some(folder) = self.checked_large.get() {
            return Ok(Store(folder));
        }
        let folder = self.directory.join(LARGE);
        walk(&folder, &mut |path, kind| {
            if is_plain(kind) && !is_abandoned(path) { Ok(kind.is_dir()) } else { remove(path).map(|()| false) }
        })?;
        Ok(Store(self.checked_large.get_or_init(|| folder)))
    }
}

impl Pointer {
    fn to(content: &[u8]) -> Self {
        Self { hash: hex(&Sha256::digest(content)), size: content.len() as u64 }
    }

    pub(super) fn parse(blob: &[u8]) -> Option<Self> {
        let text = str::from_utf8(Some(blob).filter(|blob| blob.len() < POINTER_LIMIT)?).ok()?;
        let mut lines = text.trim().lines();
        let (version, hash, size) = (lines.next()?, lines.next()?.strip_prefix("oid sha256:")?, lines.next()?);
        let size = size.strip_prefix("size ")?.parse().ok()?;
        let is_pointer = version == VERSION && hash.len() == 64 && is_hex(hash) && lines.next().is_none();
        is_pointer.then(|| Self { hash: hash.to_ascii_lowercase(), size })
    }

    pub(super) fn text(&self) -> Vec<u8> {
        format!("{VERSION}\noid sha256:{}\nsize {}\n", self.hash, self.size).into_bytes()
    }
}

impl Store<'_> {
    pub(super) fn path(&self, pointer: &Pointer) -> PathBuf {
        let hash = pointer.hash.as_str();
        self.0.join("objects").join(&hash[..2]).join(&hash[2..4]).join(hash)
    }

    pub(super) fn has(&self, pointer: &Pointer) -> bool {
        fs::metadata(self.path(pointer)).is_ok_and(|found| found.is_file() && found.len() == pointer.size)
    }

    /// `None` if it is missing or damaged.
    pub(super) fn get(&self, pointer: &Pointer) -> Option<Vec<u8>> {
        let content = self.has(pointer).then(|| fs::read(self.path(pointer)).ok())??;
        (Pointer::to(&content) == *pointer).then_some(content)
    }

    pub(super) fn put(&self, pointer: &Pointer, content: &[u8]) -> Result<()> {
        let path = self.path(pointer);
        make_folder(path.parent().unwrap_or(self.0))?;
        replace(&path, content)
    }
}

/// Each new folder gets the permissions of the one above, so that a remote which a group shares stays open to it.
fn make_folder(folder: &Path) -> Result<()> {
    let Some(parent) = folder.parent().filter(|_| !folder.is_dir()) else { return Ok(()) };
    make_folder(parent)?;
    fs::create_dir_all(folder).map_err(at(folder))?;
    fs::metadata(parent).and_then(|above| fs::set_permissions(folder, above.permissions())).ok();
    Ok(())
}
