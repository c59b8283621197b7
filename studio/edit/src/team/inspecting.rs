//! Looking at what has changed. Nothing here writes or uses the network, but to download data in dispute.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use loam_mud::fold_name;
use loam_scene::{ContentHash, Key};
use loam_team::git::{Commit, Oid, Repository};
use loam_team::{AssetDiff, Conflict, Delta, Nothing, Outline, Progress, Tree, Version, describe};

use super::joining::Fork;
use super::working::{stamps_since, uncommitted};
use super::{MOST_DESCRIBED, Team};
use crate::assets::names_in;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Status {
    /// Without any password.
    pub remote: Option<String>,
    /// One that came with the project from someone else. It is not used until a sync is given it.
    pub foreign_remote: Option<String>,
    /// `None` until the first commit or sync.
    pub branch: Option<String>,
    pub head: Option<Oid>,
    /// How many commits are not on the remote's branch, and how many of its are not here, as last heard.
    pub ahead: usize,
    pub behind: usize,
    /// What has changed since the last commit.
    pub changes: Changes,
    /// Those of a merge that waits for choices, against the project as it is now.
    pub conflicts: Vec<Conflict>,
    /// What waits to be merged, such as `the remote's main`.
    pub merging: Option<String>,
    /// Whether new bulk data goes through Git LFS where that is installed.
    pub uses_lfs: bool,
    /// Of `head`, for [`Team::status_after`].
    pub outline: Outline,
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub delta: Arc<Delta>,
    /// Each lists at most 1,000 entities.
    pub assets: Vec<AssetDiff>,
}

impl Team {
    pub fn status(&self, progress: &Progress) -> Result<Status> {
        self.status_after(&Outline::default(), progress)
    }

    /// Given the outline from an earlier status, it costs only what was edited, for as long as the last commit is the same.
    pub fn status_after(&self, earlier: &Outline, progress: &Progress) -> Result<Status> {
        let position = &self.state.position;
        let mut status = Status {
            remote: self.remote()?.map(|remote| remote.to_string()),
            foreign_remote: self.state.sharing.foreign_remote(),
            branch: (position.tip.is_some() || position.branch.is_some()).then(|| position.branch_name().to_owned()),
            head: position.head().cloned(),
            merging: position.waiting.as_ref().map(|waiting| waiting.source(position)),
            uses_lfs: !self.state.sharing.avoids_lfs,
            ..Status::default()
        };
        let Some(repository) = self.repository()? else {
            if position.shared().is_none() {
                status.changes = Changes::of(&Nothing, uncommitted(&self.assets, &Nothing, None, progress)?.delta)?;
            } else if stamps_since(&self.assets, position.since)?.is_none_or(|stamps| !stamps.is_empty()) {
                return Err(lost_history(&self.directory));
            }
            return Ok(status);
        };
        let read = |commit| Tree::read_again(&repository, commit, earlier, progress);
        let head = position.head().map_or_else(|| Ok(Tree::empty(&repository)), read)?;
        let changes = uncommitted(&self.assets, &head, position.since, progress)?;
        if let Some(waiting) = &position.waiting
            && repository.has(&waiting.theirs.0)?
        {
            let fork = Fork::find(&repository, &head, &changes, &read(&waiting.theirs.0)?, progress)?;
            status.conflicts = fork.merge(&waiting.choices(), self.remote()?.as_ref(), progress)?.conflicts;
        }
        let heard = self.last_heard(&repository)?;
        if let Some(head) = head.id() {
            status.ahead = count_commits(&repository, head, heard.as_ref())?;
        }
        if let Some(heard) = &heard {
            status.behind = count_commits(&repository, heard, head.id())?;
        }
        Ok(Status { changes: Changes::of(&head, changes.delta)?, outline: head.outline(), ..status })
    }

    /// The bulk data of either side of a conflict.
    pub fn disputed_data(&self, hash: ContentHash, progress: &Progress) -> Result<Vec<u8>> {
        let mine = self.assets.blob(hash);
        let Some(waiting) = self.state.position.waiting.as_ref().filter(|_| mine.is_err()) else { return mine };
        let Some(repository) = self.repository()? else { return Err(lost_history(&self.directory)) };
        let (theirs, mut data) = (Tree::read(&repository, &waiting.theirs.0, progress)?, Vec::new());
        theirs.read_data(&BTreeSet::from([hash]), self.remote()?.as_ref(), progress, &mut |_, bytes| {
            data = bytes;
            Ok(())
        })?;
        Ok(data)
    }

    /// `None` if it is not needed yet, or lacks the last commit.
    pub(super) fn repository(&self) -> Result<Option<Arc<Repository>>> {
        let position = &self.state.position;
        if position.tip.is_none() && position.waiting.is_none() {
            return Ok(None);
        }
        let Some(repository) = Repository::open(&self.directory)? else { return Ok(None) };
        Ok(position.head().map_or(Ok(true), |head| repository.has(head))?.then(|| Arc::new(repository)))
    }

    /// The remote's side of the present branch or, for a branch that it lacks, where that began.
    pub(super) fn last_heard(&self, repository: &Repository) -> Result<Option<Oid>> {
        let position = &self.state.position;
        if self.state.sharing.remote.is_none() {
            return Ok(None);
        }
        Ok(repository.remote_branches()?.tips.remove(position.branch_name()).or(position.shared().cloned()))
    }
}

impl Changes {
    pub(super) fn of(before: &dyn Version, delta: Delta) -> Result<Self> {
        Ok(Self { assets: describe(before, &delta, MOST_DESCRIBED)?, delta: Arc::new(delta) })
    }
}

/// Merges count only where there is nothing else.
pub(super) fn count_commits(repository: &Repository, tip: &Oid, hidden: Option<&Oid>) -> Result<usize> {
    let commits = repository.log(tip, hidden, 0, usize::MAX)?;
    Ok(commits.iter().filter(|commit| !is_merge(commit)).count().max(commits.len().min(1)))
}

pub(super) fn find_path(version: &dyn Version, path: &str) -> Result<Option<Key>> {
    let mut found = None;
    for name in names_in(path).map(fold_name) {
        let is_named = |key| Ok(version.item(key)?.is_some_and(|item| fold_name(&item.name) == name).then_some(key));
        let child: Option<Result<Key>> = version.children(found).into_iter().find_map(|key| is_named(key).transpose());
        let Some(child) = child else { return Ok(None) };
        found = Some(child?);
    }
    Ok(found)
}

pub(super) fn lost_history(directory: &Path) -> Error {
    let directory = directory.display();
    Error::Refused(format!("the project's history is not in '{directory}'; sync to fetch it, or put that folder back"))
}

pub(super) fn is_merge(commit: &Commit) -> bool {
    commit.parents.len() > 1
}
