//! Looking through the commits of the history.

use std::collections::BTreeSet;
use std::sync::Arc;

use loam_scene::Key;
use loam_team::git::{Commit, Oid, Repository};
use loam_team::{Progress, Tree};

use super::Team;
use super::inspecting::{Changes, find_path, is_merge, lost_history};
use crate::Result;
use crate::error::refuse;

#[derive(Clone, Debug, PartialEq)]
pub struct LogEntry {
    pub commit: Commit,
    /// The remote had it when last heard from.
    pub is_shared: bool,
}

/// How far back a path that no asset has now is looked for.
const MOST_COMMITS_SEARCHED: usize = 1000;

impl Team {
    /// Newest first, without merges; with an asset's path, only the commits that changed it.
    pub fn log(&self, asset: Option<&str>, limit: usize, progress: &Progress) -> Result<Vec<LogEntry>> {
        if self.state.position.head().is_none() {
            return Ok(Vec::new());
        }
        let (repository, head) = self.history()?;
        let mut commits = Vec::new();
        if let Some(path) = asset {
            let key = self.key_in_history(&repository, head, path, progress)?;
            commits = Tree::commits_touching(&repository, head, key, limit, progress)?;
            commits.retain(|commit| !is_merge(commit));
        }
        let mut skipped = 0;
        while asset.is_none() && commits.len() < limit {
            let page = repository.log(head, None, skipped, limit)?;
            skipped += page.len();
            let is_last = page.len() < limit;
            commits.extend(page.into_iter().filter(|commit| !is_merge(commit)));
            if is_last {
                break;
            }
        }
        commits.truncate(limit);
        let unshared = repository.log(head, self.last_heard(&repository)?.as_ref(), 0, usize::MAX)?;
        let unshared = BTreeSet::from_iter(unshared.into_iter().map(|commit| commit.id));
        Ok(commits.into_iter().map(|commit| LogEntry { is_shared: !unshared.contains(&commit.id), commit }).collect())
    }

    /// What a commit changed, against its first parent.
    pub fn changes_in(&self, revision: &str, progress: &Progress) -> Result<(Commit, Changes)> {
        let (repository, head) = self.history()?;
        let id = self.find_revision(&repository, revision, head)?;
        let Some(commit) = repository.log(&id, None, 0, 1)?.pop() else { refuse!("there is no commit {id}") };
        let read = |commit| Tree::read(&repository, commit, progress);
        let before = commit.parents.first().map_or_else(|| Ok(Tree::empty(&repository)), read)?;
        let changes = Changes::of(&before, before.delta_to(&read(&id)?, progress)?)?;
        Ok((commit, changes))
    }

    /// The project file knows better than Git where a branch is, since undo moves it.
    pub(super) fn find_revision(&self, repository: &Repository, revision: &str, head: &Oid) -> Result<Oid> {
        let revision = revision.trim();
        let (name, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let is_current = name == self.state.position.branch_name();
        match if is_current { Some(head) } else { self.state.sharing.branch(name).map(|tip| &tip.head.0) } {
            Some(tip) => Ok(repository.find(&format!("{tip}{steps}"), head)?),
            None => Ok(repository.find(revision, head)?),
        }
    }

    fn history(&self) -> Result<(Arc<Repository>, &Oid)> {
        let Some(head) = self.state.position.head() else { refuse!("the project has no commits yet") };
        Ok((self.repository()?.ok_or_else(|| lost_history(&self.directory))?, head))
    }

    fn key_in_history(&self, repository: &Arc<Repository>, head: &Oid, path: &str, progress: &Progress) -> Result<Key> {
        if let Some(key) = self.assets.find(path) {
            return Ok(key);
        }
        for commit in repository.log(head, None, 0, MOST_COMMITS_SEARCHED)? {
            progress.go_on()?;
            // A commit that was broken by hand and then mended does not hide those before it.
            if let Some(key) =
                Tree::read(repository, &commit.id, progress).map_or(Ok(None), |it| find_path(&it, path))?
            {
                return Ok(key);
            }
        }
        self.assets.require(path)
    }
}
