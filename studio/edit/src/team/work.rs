//! An operation under way, and the moves that most operations share: committing, and arriving somewhere.

use std::sync::Arc;

use loam_team::git::{Oid, Remote, Repository};
use loam_team::{Delta, Draft, Progress, Tree, Version, check_soundness, describe, summarise};

use super::applying::Cargo;
use super::conclusion::{Arrival, Merging};
use super::inspecting::lost_history;
use super::operation::{counted, without_joined_folders};
use super::state::{Position, Sharing};
use super::working::{Uncommitted, uncommitted};
use super::{MOST_DESCRIBED, Operation, Prepared, Team};
use crate::error::refuse;
use crate::{Error, Result};

pub(super) struct Work<'a> {
    pub(super) team: &'a Team,
    pub(super) repository: Arc<Repository>,
    pub(super) remote: Option<Remote>,
    pub(super) progress: &'a Progress,
    pub(super) prepared: Prepared,
}

impl<'a> Work<'a> {
    /// What can be refused without a repository is refused before one is made.
    pub(super) fn begin(team: &'a Team, operation: &Operation, progress: &'a Progress) -> Result<Self> {
        let remote = match operation {
            Operation::Sync { remote: Some(remote), .. } => Some(remote.clone()),
            _ => team.remote()?,
        };
        match operation {
            Operation::Sync { .. } if remote.is_none() => return Err(no_remote(&team.state.sharing)),
            Operation::Resolve { .. } | Operation::AbandonMerge if team.state.position.waiting.is_none() => {
                refuse!("there are no conflicts to resolve")
            }
            Operation::Restore { .. } | Operation::MergeBranch { .. } | Operation::DeleteBranch { .. }
                if team.state.position.tip.is_none() =>
            {
                refuse!("the project has no commits yet")
            }
            _ => {}
        }
        let (repository, lock) = Repository::open_to_write(&team.directory)?;
        let prepared = Prepared::new(team.state.clone(), team.directory.clone(), lock);
        Ok(Self { team, repository: Arc::new(repository), remote, progress, prepared })
    }

    /// Git's own branch only mirrors the project's, for people who look at the repository with other tools.
    pub(super) fn finish(mut self) -> Prepared {
        let (found, position) = (&self.team.state.position, self.destination().clone());
        if let Some(head) = position.head().filter(|_| position.tip != found.tip || position.branch != found.branch) {
            self.repository.set_reference(&format!("refs/heads/{}", position.branch_name()), Some(head)).ok();
        }
        self.prepared
    }

    pub(super) fn position(&self) -> &Position {
        &self.prepared.position
    }

    /// The position once all is stored.
    pub(super) fn destination(&mut self) -> &mut Position {
        self.prepared.arrival.as_mut().and_then(|it| it.position.as_mut()).unwrap_or(&mut self.prepared.position)
    }

    pub(super) fn tree(&self, commit: &Oid) -> Result<Arc<Tree>> {
        Ok(Arc::new(Tree::read(&self.repository, commit, self.progress)?))
    }

    pub(super) fn tree_or_empty(&self, commit: Option<&Oid>) -> Result<Arc<Tree>> {
        commit.map_or_else(|| Ok(Arc::new(Tree::empty(&self.repository))), |commit| self.tree(commit))
    }

    /// The last commit, and what the project has beyond it.
    pub(super) fn head_and_changes(&mut self) -> Result<(Arc<Tree>, Uncommitted)> {
        if !self.position().head().map_or(Ok(true), |head| self.repository.has(head))? {
            if self.position().shared().is_some() {
                return Err(lost_history(&self.team.directory));
            }
            self.lose_commits(None);
        }
        let head = self.tree_or_empty(self.position().head())?;
        let changes = uncommitted(&self.team.assets, &*head, self.position().since, self.progress)?;
        Ok((head, changes))
    }

    /// Goes on from an older commit, since the last is not in the repository.
    pub(super) fn lose_commits(&mut self, shared: Option<Oid>) {
        self.prepared.position.go_back_to(shared);
        self.prepared.report.warnings.push(format!(
            "'{}' lacks the last commits. Their changes are all in the project, and go into the next one",
            self.team.directory.display()
        ));
    }

    pub(super) fn commit(&mut self, message: Option<&str>) -> Result<()> {
        self.take_up_sent()?;
        let (head, changes) = self.head_and_changes()?;
        let tree = self.commit_changes(head, &changes, message)?;
        self.prepared.report.summary = match tree.id().filter(|_| !changes.delta.is_empty()) {
            Some(id) => format!("Committed {} as {}", counted(changes.delta.assets().len(), "asset"), id.short()),
            None => "Nothing to commit".to_owned(),
        };
        Ok(())
    }

    /// Makes a commit if anything changed, and gives the tree that equals the project.
    pub(super) fn commit_changes(
        &mut self,
        head: Arc<Tree>,
        changes: &Uncommitted,
        title: Option<&str>,
    ) -> Result<Arc<Tree>> {
        let delta = &changes.delta;
        self.prepared.position.since = Some(self.team.state.revision);
        if delta.is_empty() {
            return Ok(head);
        }
        let data = |hash| match changes.pieces.get(&hash) {
            Some(piece) => Ok(piece.0.to_vec()),
            None => {
                // A stored source can be larger than what is ever read in one piece.
                let mut bytes = Vec::new();
                let written = self.team.assets.write_blob(hash, &mut bytes);
                written.map(|()| bytes).map_err(|error| loam_team::Error::Failed(error.to_string()))
            }
        };
        self.progress.set("Committing", None);
        // A commit that teammates refuse would stop them all.
        if let Err(fault) = check_soundness(&*head, delta) {
            refuse!("the project cannot be committed, since {fault}");
        }
        let message = summarise(title.filter(|title| !title.trim().is_empty()), &*head, delta)?;
        let uses_lfs = !delta.new_data().is_empty() && self.uses_lfs();
        let tree =
            head.commit(&Draft { delta, message: &message, merged: None, data: &data, uses_lfs }, self.progress)?;
        tree.id().into_iter().for_each(|commit| self.prepared.position.move_to(commit));
        self.warn_of_files_set_aside(&tree, &[&head]);
        Ok(Arc::new(tree))
    }

    /// Whether new bulk data goes through Git LFS. Finding out may start a program.
    pub(super) fn uses_lfs(&self) -> bool {
        !self.prepared.sharing.avoids_lfs && self.repository.has_lfs()
    }

    /// Files that are not Loam's never make a merge wait, since the project has no place to show them.
    pub(super) fn warn_of_files_set_aside(&mut self, made: &Tree, parents: &[&Tree]) {
        for path in made.set_aside(parents) {
            let warning = format!(
                "two files in the repository have one path, so one is kept as '{path}'; settle that in a plain Git clone"
            );
            let warnings = &mut self.prepared.report.warnings;
            warnings.extend((!warnings.contains(&warning)).then_some(warning));
        }
    }

    /// Readies the step that changes the project, which equals `from`, with bulk data out of `to`.
    pub(super) fn arrive(
        &mut self,
        label: String,
        from: &dyn Version,
        delta: Delta,
        to: &Tree,
        position: Option<Position>,
        merging: Option<Merging>,
    ) -> Result<()> {
        let cargo = Cargo::load(&delta, to, self.remote.as_ref(), self.progress)?;
        self.prepared.report.received = without_joined_folders(describe(from, &delta, MOST_DESCRIBED)?);
        self.prepared.arrival = Some(Arrival { label, delta, cargo, position, merging });
        Ok(())
    }
}

pub(super) fn no_remote(sharing: &Sharing) -> Error {
    if let Some(address) = sharing.foreign_remote() {
        let advice = "if you trust it, give it once with --remote, or on the Team panel's Branches page";
        return Error::Refused(format!("someone else chose this project's remote, {address}; {advice}"));
    }
    let advice = "give the URL of a Git repository, with --remote on the command line";
    Error::Refused(format!("the project has no remote yet; {advice}"))
}
