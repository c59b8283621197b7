//! Listing, starting, switching, merging and deleting branches.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use loam_scene::did_you_mean;
use loam_team::Delta;
use loam_team::git::{Oid, Repository, check_branch_name};

use super::Team;
use super::inspecting::lost_history;
use super::joining::{require_one_project, require_sound};
use super::operation::counted;
use super::state::{Id, Position, Tip, WaitingMerge};
use super::work::Work;
use crate::Result;
use crate::error::refuse;

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub name: String,
    pub is_current: bool,
    pub is_local: bool,
    pub is_on_remote: bool,
}

type Tips = BTreeMap<String, Oid>;

impl Team {
    /// By name. The remote's are as last heard.
    pub fn branches(&self) -> Result<Vec<Branch>> {
        let (position, sharing) = (&self.state.position, &self.state.sharing);
        let repository = sharing.remote.as_ref().map(|_| Repository::open(&self.directory)).transpose()?.flatten();
        let heard = repository.map(|it| it.remote_branches()).transpose()?.unwrap_or_default().tips;
        let current = (position.tip.is_some() || position.branch.is_some()).then(|| position.branch_name());
        let local = BTreeSet::from_iter(sharing.branches.iter().map(|(name, _)| name.as_str()).chain(current));
        let names = BTreeSet::from_iter(local.iter().copied().chain(heard.keys().map(String::as_str)));
        let branch = |name: &str| Branch {
            name: name.to_owned(),
            is_current: Some(name) == current,
            is_local: local.contains(name),
            is_on_remote: heard.contains_key(name),
        };
        Ok(names.into_iter().map(branch).collect())
    }
}

impl Work<'_> {
    pub(super) fn switch(&mut self, name: &str) -> Result<()> {
        check_branch_name(name)?;
        if name == self.position().branch_name() {
            self.prepared.position.branch = Some(name.to_owned());
            self.prepared.report.summary = format!("Already on the branch {name}");
            return Ok(());
        }
        self.require_no_merge()?;
        let (head, changes) = self.head_and_changes()?;
        let position = &mut self.prepared.position;
        position.branch = Some(position.branch_name().to_owned());
        self.prepared.sharing.note(position);
        let Some(tip) = self.tip_to_switch_to(name)? else {
            self.prepared.position.branch = Some(name.to_owned());
            self.prepared.report.summary = format!("Started the branch {name}");
            return Ok(());
        };
        if !changes.delta.is_empty() {
            let assets = counted(changes.delta.assets().len(), "asset");
            refuse!("the changes to {assets} are not committed; commit or sync them before you leave the branch");
        }
        let tree = self.tree(&tip.head.0)?;
        require_one_project(&self.repository, &head, &Delta::default(), &tree)?;
        let delta = head.delta_to(&tree, self.progress)?;
        require_sound(&*head, &delta, &tree)?;
        let since = Some(self.team.state.revision);
        let position = Position { branch: Some(name.to_owned()), tip: Some(tip), since, waiting: None };
        self.prepared.report.summary = format!("Switched to the branch {name}");
        if delta.is_empty() {
            self.prepared.position = position;
            return Ok(());
        }
        self.arrive(format!("Switch to {name}"), &*head, delta, &tree, Some(position), None)
    }

    pub(super) fn merge_branch(&mut self, name: &str) -> Result<()> {
        self.require_no_merge()?;
        let current = self.position().branch_name().to_owned();
        if name == current {
            refuse!("the project is on the branch {name}; switch to the branch that is to receive it");
        }
        let theirs = self.newest_tip(name)?;
        self.take_up_sent()?;
        let (head, changes) = self.head_and_changes()?;
        let uncommitted = self.position().clone();
        let mine = self.commit_changes(head, &changes, None)?;
        let merging = WaitingMerge::new(&theirs, Some(name), None);
        if let Some(tip) = self.bring_in(format!("Merge the branch {name}"), &mine, merging, &uncommitted)? {
            self.prepared.report.summary = if Some(&tip) == mine.id() {
                format!("{current} has all of the branch {name} already")
            } else {
                format!("Merged the branch {name} into {current}")
            };
        }
        Ok(())
    }

    pub(super) fn delete_branch(&mut self, name: &str, force: bool) -> Result<()> {
        if name == self.position().branch_name() {
            refuse!("the project is on the branch {name}; switch to another first");
        }
        let (sharing, heard) = (&self.prepared.sharing, self.repository.remote_branches()?.tips);
        let Some(tip) = sharing.branch(name).map(|tip| tip.head.0.clone()) else {
            if heard.contains_key(name) {
                refuse!("the branch {name} is only on the remote, where Loam deletes nothing");
            }
            return Err(self.no_branch(name, &Tips::new()));
        };
        let others = sharing.branches.iter().filter(|(other, _)| other != name).map(|(_, tip)| &tip.head.0);
        let mut others = others.chain(self.position().head()).chain(heard.values());
        if !force && !others.any(|other| self.repository.is_ancestor(&tip, other).unwrap_or(false)) {
            return Err(crate::Error::BranchUnmerged(name.to_owned()));
        }
        self.prepared.sharing.forget_branch(name);
        self.repository.set_reference(&format!("refs/heads/{name}"), None).ok();
        self.prepared.report.summary = format!("Deleted the branch {name}, which was at {}", tip.short());
        Ok(())
    }

    fn require_no_merge(&self) -> Result<()> {
        if let Some(waiting) = &self.position().waiting {
            refuse!("the merge of {} is not finished; resolve or abandon it first", waiting.source(self.position()));
        }
        Ok(())
    }

    /// `None` for a name that is free.
    fn tip_to_switch_to(&mut self, name: &str) -> Result<Option<Tip>> {
        if let Some(tip) = self.prepared.sharing.branch(name).cloned() {
            return if self.repository.has(&tip.head.0)? {
                Ok(Some(tip))
            } else {
                self.shared_part(name, tip).map(Some)
            };
        }
        let heard = self.remote_tips()?;
        if let Some(tip) = heard.get(name) {
            return Ok(Some(Tip { head: Id(tip.clone()), shared: Some(Id(tip.clone())) }));
        }
        // Git keeps a branch as a file, on systems that ignore letter case too.
        let folder = |name: &str| format!("{}/", name.to_lowercase());
        let clashes =
            |other: &&str| folder(other).starts_with(&folder(name)) || folder(name).starts_with(&folder(other));
        match self.names(&heard).find(clashes) {
            Some(other) => refuse!("a branch cannot be called {name} beside the branch {other}"),
            None => Ok(None),
        }
    }

    /// What the remote has of a branch whose last commit was lost with the repository.
    fn shared_part(&mut self, name: &str, tip: Tip) -> Result<Tip> {
        match tip.shared {
            Some(shared) if self.repository.has(&shared.0)? => {
                let warning = format!("The commits of {name} that were never synced are lost with the repository");
                self.prepared.report.warnings.push(warning);
                Ok(Tip { head: shared.clone(), shared: Some(shared) })
            }
            _ => Err(lost_history(&self.team.directory)),
        }
    }

    /// The branch here, unless the remote's has gone further.
    fn newest_tip(&mut self, name: &str) -> Result<Oid> {
        let heard = self.remote_tips()?;
        let here = self.prepared.sharing.branch(name).map(|tip| tip.head.0.clone());
        match (here, heard.get(name)) {
            (Some(here), Some(there))
                if self.repository.has(&here)? && !self.repository.is_ancestor(&here, there)? =>
            {
                Ok(here)
            }
            (_, Some(there)) => Ok(there.clone()),
            (Some(here), None) if self.repository.has(&here)? => Ok(here),
            (Some(_), None) => Err(lost_history(&self.team.directory)),
            (None, None) => Err(self.no_branch(name, &heard)),
        }
    }

    /// Branches work offline, with what was last heard, so a silent remote is soon given up.
    fn remote_tips(&mut self) -> Result<Tips> {
        const PATIENCE: Duration = Duration::from_secs(20);
        let Some(remote) = self.remote.clone() else { return Ok(Tips::new()) };
        let remote = if self.team.may_prompt { remote } else { remote.with_patience(PATIENCE) };
        match self.repository.fetch(&remote, self.progress) {
            Ok(branches) => Ok(branches.tips),
            Err(error) => {
                self.progress.go_on()?;
                self.prepared.report.warnings.push(format!("The remote's branches are as last heard: {error}"));
                Ok(self.repository.remote_branches()?.tips)
            }
        }
    }

    fn names<'a>(&'a self, heard: &'a Tips) -> impl Iterator<Item = &'a str> {
        self.prepared.sharing.branches.iter().map(|(name, _)| name).chain(heard.keys()).map(String::as_str)
    }

    fn no_branch(&self, name: &str, heard: &Tips) -> crate::Error {
        crate::Error::Refused(format!("there is no branch '{name}'{}", did_you_mean(name, self.names(heard))))
    }
}
