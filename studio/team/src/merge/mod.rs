//! Joining two people's changes to one version. `docs/merging.md` gives the rules.
//!
//! All that either side touched goes into a [`Table`]. Deletions are settled first, since they decide what there is to
//! merge; then each item and row is merged by itself; and then what is sound on each side but not together is mended.
//! Every step asks the [`Judge`] where the sides disagree, and none depends on which side is mine.

mod brushes;
mod combining;
mod deletions;
mod folders;
mod graphs;
mod hierarchy;
mod inheritance;
mod items;
mod judge;
mod lines;
mod losses;
mod models;
mod names;
mod references;
mod rows;
mod table;
mod terrain;
mod types;
mod unpacking;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use loam_formats::xml::Rows;
use loam_scene::{ContentHash, Key};

use crate::{Delta, Overlay, Pieces, Result, Version};
use judge::Judge;
use losses::Losses;
use table::Table;

pub use terrain::DisputedGround;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Mine,
    Theirs,
}

/// By the id of the conflict.
pub type Choices = BTreeMap<String, Side>;

/// Gives those of these pieces that are to be had.
pub type ReadPieces<'a> = &'a dyn Fn(&BTreeSet<ContentHash>) -> Result<Pieces>;

#[derive(Debug, Default)]
pub struct Merge {
    /// From my version to the merged one. Where a conflict has no choice yet, it keeps mine.
    pub incoming: Delta,
    /// Settled ones too, in an order that choosing does not change. A choice can bring another to light.
    pub conflicts: Vec<Conflict>,
    /// The tiles of terrain that it put together from both sides.
    pub made: Pieces,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// Eight hexadecimal digits that follow from the place and both sides, so a choice never applies to other values.
    /// Both people see the same id.
    pub id: String,
    pub kind: ConflictKind,
    pub asset: Key,
    pub path: String,
    /// With its path in the world, such as `Gate/Lever`.
    pub entity: Option<(Key, String)>,
    /// Such as `Transform.position was changed on both sides`.
    pub what: String,
    /// Whether the choice decides where the entity stands.
    pub is_about_place: bool,
    pub ground: Option<DisputedGround>,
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
    /// Where many conflicts lie very deep, the later ones lack their outermost ancestors.
    pub lineage: Rows,
}

impl Merge {
    pub fn is_settled(&self) -> bool {
        self.conflicts.iter().all(|conflict| conflict.choice.is_some())
    }
}

/// Both deltas start at `base`. It costs what they hold. Pieces are read only where both sides changed one tile of a terrain.
pub fn merge(
    base: &dyn Version,
    mine: &Delta,
    theirs: &Delta,
    choices: &Choices,
    read: ReadPieces<'_>,
) -> Result<Merge> {
    if mine.is_empty() || theirs.is_empty() {
        return Ok(Merge { incoming: theirs.clone(), ..Merge::default() });
    }
    let versions = [Overlay(base, mine), Overlay(base, theirs)];
    let judge = Judge::new(base, [&versions[0], &versions[1]], choices, read);
    let mut table = Table::new(base, [mine, theirs]);
    folders::unite(&mut table);
    models::choose_sources(&mut table, &judge);

    let mut losses = Side::BOTH.map(|side| Losses::find(&table, side));
    deletions::settle(&table, &mut losses, &judge);
    unpacking::drop_copies(&mut losses);
    let mut merged = combining::combine(&table, &losses, &judge);
    unpacking::drop_losing_types(&merged, &mut losses);
    types::break_cycles(&mut merged, &mut losses, &judge);
    combining::clear_references(&mut merged, &losses);
    hierarchy::mend(&mut merged, &losses, &judge);
    types::keep_one_root(&mut merged, &judge);
    graphs::break_loops(&mut merged, &judge);
    names::separate(&mut merged, &judge);
    models::pass_on_settings(&mut merged);

    let incoming = merged.into_delta(mine, theirs);
    table.finish()?;
    Ok(Merge { incoming, made: judge.take_made()?, conflicts: judge.into_conflicts() })
}

impl Side {
    const BOTH: [Self; 2] = [Self::Mine, Self::Theirs];

    fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
