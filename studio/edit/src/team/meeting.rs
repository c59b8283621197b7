//! Bringing another line of history into the present branch, or waiting for choices.

use std::sync::Arc;

use loam_scene::ContentHash;
use loam_team::git::Oid;
use loam_team::{Conflict, Draft, Merge, Side, Tree, check_soundness};

use super::MOST_DESCRIBED;
use super::conclusion::Merging;
use super::joining::Fork;
use super::operation::counted;
use super::state::{Position, WaitingMerge};
use super::work::Work;
use crate::Result;
use crate::error::refuse;

impl Work<'_> {
    /// Gives the commit that holds both sides. `mine` equals the project, and may have just been committed; if a conflict
    /// is open, the position goes back to `uncommitted`, the merge waits, and there is no commit.
    pub(super) fn bring_in(
        &mut self,
        label: String,
        mine: &Arc<Tree>,
        of: WaitingMerge,
        uncommitted: &Position,
    ) -> Result<Option<Oid>> {
        if mine.id().map_or(Ok(false), |mine| self.repository.is_ancestor(&of.theirs.0, mine))? {
            return Ok(mine.id().cloned());
        }
        let theirs = self.tree(&of.theirs.0)?;
        let fork = Fork::find(&self.repository, mine, &Default::default(), &theirs, self.progress)?;
        let merge = fork.merge(&of.choices(), self.remote.as_ref(), self.progress)?;
        if !merge.is_settled() {
            self.prepared.position = uncommitted.clone();
            self.wait(of, merge.conflicts);
            return Ok(None);
        }
        // A commit that was made just now is dropped if the other side has all of its changes.
        let adds_nothing = || merge.conflicts.is_empty() && fork.outgoing(&merge).is_empty();
        let is_behind = fork.base.id() == mine.id() || fork.base.id() == uncommitted.head() && adds_nothing();
        let tree = if is_behind { theirs } else { Arc::new(self.join(&fork, &merge, mine, &theirs, &of)?) };

        let mut position = self.position().clone();
        tree.id().into_iter().for_each(|commit| position.move_to(commit));
        if merge.incoming.is_empty() && merge.conflicts.is_empty() {
            self.prepared.position = position;
        } else {
            let merging = Merging { from: mine.clone(), branch: of.branch.clone() };
            // Undoing the step brings the conflicts back, to be settled in another way.
            let undone = WaitingMerge { chosen: Vec::new(), message: None, ..of };
            self.prepared.position.waiting = (!merge.conflicts.is_empty()).then_some(undone);
            self.prepared.report.conflicts = merge.conflicts;
            self.arrive(label, &**mine, merge.incoming, &tree, Some(position), Some(merging))?;
        }
        Ok(tree.id().cloned())
    }

    /// Leaves the project and its last commit as they are until someone has chosen.
    pub(super) fn wait(&mut self, waiting: WaitingMerge, conflicts: Vec<Conflict>) {
        let open = conflicts.iter().filter(|conflict| conflict.choice.is_none()).count();
        self.prepared.report.summary = waiting_summary(open, &waiting, self.position());
        self.prepared.report.conflicts = conflicts;
        self.prepared.position.waiting = Some(waiting);
    }

    fn join(&mut self, fork: &Fork, merge: &Merge, mine: &Tree, theirs: &Tree, of: &WaitingMerge) -> Result<Tree> {
        let source = of.source(self.position());
        if let Err(fault) = check_soundness(mine, &merge.incoming) {
            refuse!("{source} cannot be merged with the project as it is, since then {fault}");
        }
        let mut message = format!("Merge {source}\n");
        message.extend(merge.conflicts.iter().take(MOST_DESCRIBED).map(settlement));
        // The branch that goes on is the first parent: in a sync that is the remote's.
        let outgoing = of.branch.is_none().then(|| fork.outgoing(merge));
        let (first, second, delta) = outgoing.as_ref().map_or((mine, theirs, &merge.incoming), |it| (theirs, mine, it));
        let missing = |hash| loam_team::Error::Failed(format!("the bulk data {hash} is on neither side of the merge"));
        let data = |hash: ContentHash| merge.made.get(&hash).map(|piece| piece.0.to_vec()).ok_or_else(|| missing(hash));
        let uses_lfs = !merge.made.is_empty() && self.uses_lfs();
        let draft = Draft { delta, message: &message, merged: Some((second, &fork.base)), data: &data, uses_lfs };
        let joined = first.commit(&draft, self.progress)?;
        self.warn_of_files_set_aside(&joined, &[first, second]);
        Ok(joined)
    }
}

pub(super) fn waiting_summary(open: usize, waiting: &WaitingMerge, position: &Position) -> String {
    format!(
        "{} with {}; the project stays as it is until you choose",
        counted(open, "conflict"),
        waiting.source(position)
    )
}

fn settlement(conflict: &Conflict) -> String {
    let entity = conflict.entity.as_ref().map(|(_, path)| format!(", {path}")).unwrap_or_default();
    let kept = if conflict.choice == Some(Side::Mine) { &conflict.mine } else { &conflict.theirs };
    format!("\n{}{entity}: {}. Chosen: {}", conflict.path, conflict.what, kept.summary)
}
