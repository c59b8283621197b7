//! Moving large files to and from a remote: by copying if it is a folder, and otherwise through `git lfs`.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use tempfile::TempDir;

use super::disk::remove;
use super::failure::{WITHOUT_LFS, download_failure, upload_failure};
use super::folder::{LARGE, furnish};
use super::large::{POINTER_LIMIT, Pointer, Store};
use super::remote::local_path;
use super::transfer::REMOTE;
use super::watch::watch;
use super::{Edit, File, Oid, Remote, Repository};
use crate::error::fail;
use crate::{Error, Progress, Result};

/// An empty repository for `git lfs`, which writes to the configuration and hooks of whichever it runs in.
struct Workshop {
    repository: Repository,
    _folder: TempDir,
}

const UPLOADING: &str = "Sending large files";
const DOWNLOADING: &str = "Fetching large files";
/// Their hashes must fit on a command line on Windows.
const UPLOADED_AT_ONCE: usize = 400;
const SETTINGS: &[&str] = &[
    "lfs.storage=../../lfs",
    "lfs.allowincompletepush=false",
    "lfs.fetchrecentalways=false",
    "lfs.forceprogress=true",
    "lfs.locksverify=false",
];

impl Repository {
    /// Sends what the commits that the remote lacks point to.
    pub(super) fn upload_large(&self, remote: &Remote, commit: &Oid, progress: &Progress) -> Result<()> {
        let pointers = self.unsent_pointers(commit, progress)?;
        if pointers.is_empty() {
            return Ok(());
        }
        let ours = self.large_store()?;
        let (present, absent): (BTreeMap<_, _>, _) = pointers.into_iter().partition(|(_, pointer)| ours.has(pointer));
        if !absent.is_empty() {
            // A clone downloads only what its own commit needs, so it may move to a new remote without older files.
            // Those of the newest commit must be there, or nobody could clone it.
            let needed = self.files(commit)?.iter().filter_map(|file| absent.get(&file.id).cloned()).collect();
            self.download_large(remote, &needed, progress)?;
        }
        let present: Vec<_> = present.into_values().collect();
        if let Some(folder) = self.folder_of(remote)? {
            let folder = folder.join(LARGE);
            let unsent: Vec<_> = present.iter().filter(|pointer| !Store(&folder).has(pointer)).collect();
            return match copy(&unsent, &ours, &Store(&folder), UPLOADING, progress)? {
                0 => Ok(()),
                count => Err(self.failure(&format!("{count} of the large files are corrupt"))),
            };
        }
        for batch in present.chunks(UPLOADED_AT_ONCE) {
            let workshop = self.workshop(remote, WITHOUT_LFS).map_err(Error::blaming_large_files)?;
            let mut push = workshop.lfs(remote)?;
            push.args(["push", "--object-id", REMOTE]).args(batch.iter().map(|pointer| &pointer.hash));
            let outcome = watch(push, remote, UPLOADING, progress)?;
            if !outcome.succeeded {
                return Err(upload_failure(remote, &outcome.said));
            }
        }
        Ok(())
    }

    /// Replaces whatever the store holds for them.
    pub(super) fn download_large(
        &self,
        remote: &Remote,
        wanted: &BTreeSet<Pointer>,
        progress: &Progress,
    ) -> Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let ours = self.large_store()?;
        wanted.iter().try_for_each(|pointer| remove(&ours.path(pointer)))?;
        let said = if let Some(folder) = self.folder_of(remote)? {
            copy(&Vec::from_iter(wanted), &Store(&folder.join(LARGE)), &ours, DOWNLOADING, progress)?;
            String::new()
        } else if local_path(remote.url()).is_some_and(|path| !path.exists()) {
            fail!("cannot reach {remote}, which has large files that are not here");
        } else {
            let workshop = self.workshop(remote, "then try again")?;
            let mut fetch = workshop.lfs(remote)?;
            fetch.args(["fetch", "--include=", "--exclude=", REMOTE, workshop.commit_of(wanted)?.as_str()]);
            watch(fetch, remote, DOWNLOADING, progress)?.said
        };
        match wanted.iter().filter(|pointer| !ours.has(pointer)).count() {
            0 => Ok(()),
            count => Err(download_failure(remote, count, &said)),
        }
    }

    pub(super) fn unsent_pointers(&self, commit: &Oid, progress: &Progress) -> Result<BTreeMap<Oid, Pointer>> {
        let small = format!("--filter=blob:limit={POINTER_LIMIT}");
        let mut pointers = BTreeMap::new();
        for id in self.unsent(commit, &["--objects", "--no-object-names", &small])? {
            progress.go_on()?;
            pointers.extend(
                self.object(id.as_str())?.and_then(|object| Some((object.id, Pointer::parse(&object.content)?))),
            );
        }
        Ok(pointers)
    }

    fn workshop(&self, remote: &Remote, advice: &str) -> Result<Workshop> {
        if !self.has_lfs() {
            fail!(
                "this project keeps large files at {remote} through Git LFS, which is not installed; \
                 install git-lfs from https://git-lfs.com; {advice}"
            );
        }
        let folder = self.scratch()?;
        furnish(folder.path())?;
        Ok(Workshop { repository: Self::at(folder.path().into()), _folder: folder })
    }
}

impl Workshop {
    fn lfs(&self, remote: &Remote) -> Result<Command> {
        let mut command = self.repository.git_for(remote)?;
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        command.current_dir(&self.repository.directory).arg("lfs");
        Ok(command)
    }

    /// `git lfs` downloads by commit, so it is given one that has nothing else.
    fn commit_of(&self, pointers: &BTreeSet<Pointer>) -> Result<Oid> {
        let blobs = self.repository.store(&mut pointers.iter().map(|pointer| Ok(pointer.text())))?;
        let put = |id: Oid| Edit::Put(File { path: format!("{}/{id}", &id.as_str()[..2]).into(), mode: 0o100644, id });
        self.repository.commit(&[], "Wanted", &blobs.into_iter().map(put).collect::<Vec<_>>())
    }
}

/// Gives the number of those that are missing or damaged.
fn copy(pointers: &[&Pointer], from: &Store, to: &Store, stage: &str, progress: &Progress) -> Result<usize> {
    let mut missing = 0;
    for (done, pointer) in pointers.iter().enumerate() {
        progress.go_on()?;
        progress.set(stage, Some(done as f32 / pointers.len() as f32));
        match from.get(pointer) {
            Some(content) => to.put(pointer, &content)?,
            None => missing += 1,
        }
    }
    Ok(missing)
}
