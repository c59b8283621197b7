//! Finding what two lines of history have in common, and merging them.

use std::collections::BTreeSet;
use std::sync::Arc;

use loam_scene::ContentHash;
use loam_team::git::{Remote, Repository};
use loam_team::{
    Choices, Delta, Merge, Overlay, Pieces, Progress, ReadPieces, SETTINGS, Tree, Version, check_soundness, merge,
};

use super::working::Uncommitted;
use crate::Result;
use crate::error::refuse;

/// The two sides of a merge, as changes to their base.
pub(super) struct Fork {
    pub(super) base: Tree,
    /// What the base has beyond that tree, where the two sides have merged each other before.
    beyond: Delta,
    mine: Delta,
    theirs: Delta,
    /// The last commit of each side, and what is uncommitted, for their bulk data.
    tips: [Tree; 2],
    pieces: Pieces,
}

/// A history can be made to need any number, ever deeper.
const MOST_MERGES_FOR_A_BASE: usize = 32;

impl Fork {
    /// My side is `head` with what is `uncommitted`.
    pub(super) fn find(
        repository: &Arc<Repository>,
        head: &Tree,
        uncommitted: &Uncommitted,
        theirs: &Tree,
        progress: &Progress,
    ) -> Result<Self> {
        progress.set("Merging", None);
        let fork = Self::find_within(
            &mut { MOST_MERGES_FOR_A_BASE },
            repository,
            [head, theirs],
            &uncommitted.delta,
            progress,
        )?;
        Ok(Self { pieces: uncommitted.pieces.clone(), ..fork })
    }

    fn find_within(
        merges_left: &mut usize,
        repository: &Arc<Repository>,
        [head, theirs]: [&Tree; 2],
        uncommitted: &Delta,
        progress: &Progress,
    ) -> Result<Self> {
        let (base, beyond) = common(merges_left, repository, [head, theirs], progress)?;
        if base.id().is_none() {
            require_one_project(repository, head, uncommitted, theirs)?;
        }
        let (to_head, to_theirs) = (base.delta_to(head, progress)?, base.delta_to(theirs, progress)?);
        require_sound(&base, &to_theirs, theirs)?;
        let from_base = |delta: Delta| if beyond.is_empty() { delta } else { beyond.clone().reversed().then(&delta) };
        Ok(Self {
            mine: from_base(to_head.then(uncommitted)),
            theirs: from_base(to_theirs),
            base,
            beyond,
            tips: [head.clone(), theirs.clone()],
            pieces: Pieces::new(),
        })
    }

    /// The remote is asked only for tiles of terrain that are not here.
    pub(super) fn merge(&self, choices: &Choices, remote: Option<&Remote>, progress: &Progress) -> Result<Merge> {
        let read = |hashes: &BTreeSet<ContentHash>| -> loam_team::Result<Pieces> {
            let mut pieces = self.pieces.clone();
            for tree in self.tips.iter().chain([&self.base]) {
                tree.read_pieces(hashes, remote, progress, &mut pieces)?;
            }
            Ok(pieces)
        };
        self.merge_reading(choices, &read)
    }

    fn merge_reading(&self, choices: &Choices, read: ReadPieces<'_>) -> Result<Merge> {
        Ok(merge(&Overlay(&self.base, &self.beyond), &self.mine, &self.theirs, choices, read)?)
    }

    /// From their version to the merged one.
    pub(super) fn outgoing(&self, merge: &Merge) -> Delta {
        self.theirs.clone().reversed().then(&self.mine).then(&merge.incoming)
    }
}

/// Where there are two nearest ancestors, the base is their merge. If they conflict it is what they in turn have in
/// common, so that a conflict that was settled in two ways comes up again. With no merges left, it is the newest.
fn common(
    merges_left: &mut usize,
    repository: &Arc<Repository>,
    sides: [&Tree; 2],
    progress: &Progress,
) -> Result<(Tree, Delta)> {
    let side_at = |commit| sides.into_iter().find(|side| side.id() == Some(commit)).cloned();
    let read = |commit| side_at(commit).map_or_else(|| Tree::read(repository, commit, progress), Ok);
    let [Some(one), Some(other)] = sides.map(Tree::id) else { return Ok((Tree::empty(repository), Delta::default())) };
    let bases = repository.merge_bases(one, other)?;
    let Some((first, others)) = bases.split_first() else { return Ok((Tree::empty(repository), Delta::default())) };
    let (tree, mut beyond) = (read(first)?, Delta::default());
    for other in others {
        let Some(left) = merges_left.checked_sub(1) else { break };
        *merges_left = left;
        let fork = Fork::find_within(merges_left, repository, [&tree, &read(other)?], &beyond, progress)?;
        let merged = fork.merge_reading(&Choices::new(), &|_| Ok(Pieces::new()))?;
        if !merged.conflicts.is_empty() {
            return Ok((fork.base, fork.beyond));
        }
        beyond = beyond.then(&merged.incoming);
    }
    Ok((tree, beyond))
}

/// The id is a setting, which can be edited, so a commit in common will do as well.
pub(super) fn require_one_project(
    repository: &Repository,
    head: &Tree,
    uncommitted: &Delta,
    theirs: &Tree,
) -> Result<()> {
    let id = |version: &dyn Version| -> Result<_> {
        Ok(version.item(SETTINGS)?.and_then(|it| it.values.get("id").cloned()))
    };
    let bases = || head.id().zip(theirs.id()).map_or(Ok(Vec::new()), |(one, other)| repository.merge_bases(one, other));
    if !theirs.is_blank() && id(&Overlay(head, uncommitted))? != id(theirs)? && bases()?.is_empty() {
        refuse!("the remote holds another project; clone it to work on that one, or give this one an empty repository");
    }
    Ok(())
}

/// `delta` leads from `before` to the tree `after`.
pub(super) fn require_sound(before: &dyn Version, delta: &Delta, after: &Tree) -> Result<()> {
    match (check_soundness(before, delta), after.id()) {
        (Err(fault), Some(commit)) => refuse!("commit {} cannot be used: {fault}", commit.short()),
        (result, _) => Ok(result?),
    }
}
