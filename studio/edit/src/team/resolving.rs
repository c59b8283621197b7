//! Choosing sides in a merge that waits.

use loam_mud::fold_name;
use loam_team::{Conflict, Side};

use super::joining::Fork;
use super::operation::counted;
use super::state::WaitingMerge;
use super::work::Work;
use crate::Result;
use crate::error::refuse;

impl Work<'_> {
    pub(super) fn resolve(&mut self, side: Side, names: &[String]) -> Result<()> {
        let mut waiting = self.take_waiting()?;
        if !self.repository.has(&waiting.theirs.0)? {
            refuse!("the other side of the merge is no longer in '{}'; sync again", self.team.directory.display());
        }
        let (head, changes) = self.head_and_changes()?;
        let fork = Fork::find(&self.repository, &head, &changes, &*self.tree(&waiting.theirs.0)?, self.progress)?;
        let mut choices = waiting.choices();
        let mut merge = fork.merge(&choices, self.remote.as_ref(), self.progress)?;
        for name in names {
            choices.extend(named(&merge.conflicts, name)?.into_iter().map(|conflict| (conflict.id.clone(), side)));
        }
        if !names.is_empty() {
            merge = fork.merge(&choices, self.remote.as_ref(), self.progress)?;
        }
        // A choice can bring another conflict to light.
        while names.is_empty() && !merge.is_settled() {
            self.progress.go_on()?;
            choices.extend(merge.conflicts.iter().filter(|it| it.choice.is_none()).map(|it| (it.id.clone(), side)));
            merge = fork.merge(&choices, self.remote.as_ref(), self.progress)?;
        }
        waiting.set_choices(&choices);
        if !merge.is_settled() {
            self.wait(waiting, merge.conflicts);
            return Ok(());
        }

        let (uncommitted, source) = (self.position().clone(), waiting.source(self.position()));
        let mine = self.commit_changes(head, &changes, waiting.message.as_deref())?;
        let (theirs, is_sync) = (waiting.theirs.0.clone(), waiting.branch.is_none());
        if self.bring_in(format!("Merge {source}"), &mine, waiting, &uncommitted)?.is_some() {
            let heard = self.repository.remote_branches()?.tips.remove(self.position().branch_name());
            if is_sync && heard.map_or(Ok(false), |heard| self.repository.is_ancestor(&theirs, &heard))? {
                self.destination().note_shared(&theirs);
            }
            let settled = counted(merge.conflicts.len(), "conflict");
            self.prepared.report.summary = format!("Settled {settled} and merged {source}");
        }
        Ok(())
    }

    pub(super) fn abandon_merge(&mut self) -> Result<()> {
        let source = self.take_waiting()?.source(self.position());
        self.prepared.report.summary = format!("Abandoned the merge of {source}; the project is as it was");
        Ok(())
    }

    fn take_waiting(&mut self) -> Result<WaitingMerge> {
        let Some(waiting) = self.prepared.position.waiting.take() else { refuse!("there are no conflicts to resolve") };
        Ok(waiting)
    }
}

/// The first way of naming that fits counts, so an entity called like an asset does not come along with it.
fn named<'a>(conflicts: &'a [Conflict], name: &str) -> Result<Vec<&'a Conflict>> {
    type Naming<'a> = &'a dyn Fn(&Conflict) -> Option<String>;
    let entity = |it: &Conflict| it.entity.as_ref().map(|(_, path)| path.clone());
    let last_name = |path: &str| path.rsplit('/').next().map(str::to_owned);
    let ways: [Naming<'_>; 6] = [
        &|it| Some(it.id.clone()),
        &|it| Some(it.path.clone()),
        &entity,
        &|it| Some(format!("{}/{}", it.path, entity(it)?)),
        &|it| last_name(&entity(it)?),
        &|it| last_name(&it.path),
    ];
    let wanted = fold_name(name.trim());
    for way in ways {
        let found = Vec::from_iter(conflicts.iter().filter(|it| way(it).is_some_and(|it| fold_name(&it) == wanted)));
        if !found.is_empty() {
            return Ok(found);
        }
    }
    refuse!("no conflict is called '{name}'; give its id, or the name of its asset or entity, as the status shows them")
}
