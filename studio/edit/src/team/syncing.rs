//! Committing, fetching, merging and pushing, as one.

use std::thread;
use std::time::Duration;

use loam_team::git::{Pushed, RemoteBranches};
use loam_team::{Delta, Tree};

use super::inspecting::count_commits;
use super::joining::require_one_project;
use super::operation::counted;
use super::receipt::Receipt;
use super::state::WaitingMerge;
use super::work::{Work, no_remote};
use crate::Result;
use crate::error::refuse;

/// Each is lost only to a teammate whose own push went through.
const MOST_TRIES: u64 = 40;

impl Work<'_> {
    pub(super) fn sync(&mut self, message: Option<String>, lfs: Option<bool>) -> Result<()> {
        let Some(remote) = &self.remote.clone() else { return Err(no_remote(&self.prepared.sharing)) };
        if let Some(branch) = self.position().waiting.as_ref().and_then(|waiting| waiting.branch.as_ref()) {
            refuse!("the merge of the branch {branch} is not finished; resolve or abandon it first");
        }
        let mut branches = self.repository.fetch(remote, self.progress)?;
        let is_new_remote = self.prepared.sharing.remember(remote, &mut self.prepared.report.warnings);
        let branch = self.prepared.position.branch.get_or_insert_with(|| branches.default.clone()).clone();
        self.take_up_sent()?;
        self.recover()?;
        let waiting = self.position().waiting.clone();
        let message = message.or(waiting.as_ref().and_then(|waiting| waiting.message.clone()));
        self.choose_lfs(lfs, is_new_remote)?;

        let (head, changes) = self.head_and_changes()?;
        if is_new_remote {
            self.require_same_project(&head, &changes.delta, &branches)?;
        }
        let uncommitted = self.position().clone();
        let mine = self.commit_changes(head, &changes, message.as_deref())?;
        let Some(commit) = mine.id() else { refuse!("the project has nothing to share") };
        self.prepared.position.waiting = None;
        let committed = self.position().clone();

        for lost in 0..MOST_TRIES {
            let theirs = branches.tips.get(&branch);
            let mut tip = commit.clone();
            if let Some(theirs) = theirs {
                let mut merging = WaitingMerge::new(theirs, None, message.as_deref());
                merging.chosen = waiting.as_ref().map(|waiting| waiting.chosen.clone()).unwrap_or_default();
                let Some(joined) = self.bring_in("Sync".to_owned(), &mine, merging, &uncommitted)? else {
                    return Ok(());
                };
                tip = joined;
            }
            let sent = count_commits(&self.repository, &tip, theirs.or(branches.tips.get(&branches.default)))?;
            if theirs != Some(&tip) {
                Receipt::write(self.repository.directory(), &self.team.state, commit);
                if self.repository.push(remote, &tip, &branch, self.progress)? == Pushed::Overtaken {
                    (self.prepared.position, self.prepared.arrival) = (committed.clone(), None);
                    (self.prepared.report.received, self.prepared.report.conflicts) = Default::default();
                    // Two clones that lose together would otherwise meet again.
                    thread::sleep(Duration::from_millis(getrandom::u64().unwrap_or_default() % (1 + 25 * lost)));
                    branches = self.repository.fetch(remote, self.progress)?;
                    continue;
                }
                self.prepared.position.note_shared(commit);
            }
            self.destination().note_shared(&tip);
            self.prepared.report.summary = match theirs {
                None if sent == 0 => format!("Sent the branch {branch}"),
                _ => summary(sent, self.prepared.report.received.len()),
            };
            return Ok(());
        }
        refuse!("others pushed to {remote} {MOST_TRIES} times while this sync ran; nothing was changed, so try again")
    }

    /// Takes up after a repository that was lost.
    fn recover(&mut self) -> Result<()> {
        if let Some(head) = self.position().head()
            && !self.repository.has(head)?
        {
            let shared = self.position().shared().cloned();
            let is_here = shared.as_ref().map_or(Ok(false), |shared| self.repository.has(shared))?;
            self.lose_commits(shared.filter(|_| is_here));
        }
        Ok(())
    }

    /// Commits that point to LFS cannot go to a remote that has none, so doing without it makes them anew.
    fn choose_lfs(&mut self, lfs: Option<bool>, is_new_remote: bool) -> Result<()> {
        let sharing = &mut self.prepared.sharing;
        sharing.avoids_lfs = lfs.map_or(sharing.avoids_lfs, |lfs| !lfs);
        let position = &mut self.prepared.position;
        let has_unsent = is_new_remote || position.head() != position.shared();
        if let Some(head) = position.head().filter(|_| sharing.avoids_lfs && has_unsent) {
            position.move_to(&self.repository.without_pointers(head, self.progress)?);
        }
        Ok(())
    }

    /// A branch of this project must not be started in someone else's repository.
    fn require_same_project(&self, head: &Tree, uncommitted: &Delta, branches: &RemoteBranches) -> Result<()> {
        let tip = branches.tips.get(self.position().branch_name()).or(branches.tips.get(&branches.default));
        tip.map_or(Ok(()), |tip| require_one_project(&self.repository, head, uncommitted, &*self.tree(tip)?))
    }
}

fn summary(sent: usize, received: usize) -> String {
    let (commits, assets) = (counted(sent, "commit"), counted(received, "asset"));
    match (sent, received) {
        (0, 0) => "Up to date".to_owned(),
        (_, 0) => format!("Sent {commits}"),
        (0, _) => format!("Received changes to {assets}"),
        _ => format!("Sent {commits}, and received changes to {assets}"),
    }
}
