//! Joining two people's changes to one version.
#![allow(unused)]

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_formats::xml::Rows;
use loam_scene::{ContentHash, Key};

use crate::{Delta, Result, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

/// By the id of the conflict.
pub type Choices = BTreeMap<String, Side>;

#[derive(Debug, Default)]
pub struct Merge {
    /// From my version to the merged one. Where a conflict has no choice yet, it keeps mine.
    pub incoming: Delta,
    /// Settled ones too, in an order that choosing does not change. A choice can bring another to light.
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// Eight hexadecimal digits that follow from the place and both sides, so a choice never applies to other values.
    pub id: String,
    pub kind: ConflictKind,
    pub asset: Key,
    pub path: String,
    /// With its path in the world, such as `Gate/Lever`.
    pub entity: Option<(Key, String)>,
    /// Such as `Transform.position was changed on both sides`.
    pub what: String,
    pub mine: ConflictSide,
    pub theirs: ConflictSide,
    pub choice: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConflictKind {
    Field,
    /// Lines of a script.
    Lines,
    DeleteAgainstEdit,
    Cycle,
    ReferenceToDeleted,
    SamePath,
    Data,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConflictSide {
    /// One line on what choosing this side gives, such as `3, 0, 0` or `deleted`.
    pub summary: String,
    /// More of it, as labels and values: the edits that a deletion would drop, say.
    pub details: Vec<(String, String)>,
    /// The lines of a script that are in dispute, with the number of the first on this side.
    pub lines: Option<(usize, Arc<str>)>,
    /// An asset's bulk data on this side, if that is what is in dispute.
    pub data: Option<ContentHash>,
    /// The entity's row on this side and then its ancestors', for showing where it is. Empty if it is deleted.
    pub lineage: Rows,
}

impl Merge {
    pub fn is_settled(&self) -> bool {
        self.conflicts.iter().all(|conflict| conflict.choice.is_some())
    }
}

/// Both deltas start at `base`. It costs what they hold.
pub fn merge(base: &dyn Version, mine: &Delta, theirs: &Delta, choices: &Choices) -> Result<Merge> {
    todo!()
}
