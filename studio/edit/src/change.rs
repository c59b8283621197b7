//! The two primitive changes that every edit comes down to.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use loam_mud::Row;
use loam_scene::codec::{Codec, DecodeError};
use loam_scene::{Entity, Key, KeySet, RowChange};
use rustc_hash::FxHashMap;

use crate::Asset;

/// What has changed since a view last looked. Keys may repeat; the project holds the present state of each.
#[derive(Debug, Default)]
pub struct ChangeSet {
    /// The assets that changed, came or went. A type is here also when its entities changed.
    pub assets: Vec<Key>,
    /// For each world or type, the stored rows that changed.
    pub rows: FxHashMap<Key, Vec<Key>>,
    /// For each world or type, the entities that changed, inherited ones included.
    pub entities: FxHashMap<Key, Vec<Key>>,
    /// What the user should know about edits that went through.
    pub warnings: Vec<String>,
    /// An edit script asked the viewport to look at the selection.
    pub frames_selection: bool,
}

impl ChangeSet {
    /// A frame of a drag changes each entity twice: back, and then on.
    pub(crate) fn without_repeats(mut self) -> Self {
        for keys in self.rows.values_mut().chain(self.entities.values_mut()) {
            let mut seen = KeySet::with_capacity_and_hasher(keys.len(), Default::default());
            keys.retain(|key| seen.insert(*key));
        }
        self
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    Asset { key: Key, before: Option<Arc<Asset>>, after: Option<Arc<Asset>> },
    Row { world: Key, change: RowChange },
}

impl Change {
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Asset { key, before, after } => Self::Asset { key, before: after, after: before },
            Self::Row { world, change: RowChange { key, before, after } } => {
                Self::Row { world, change: RowChange { key, before: after, after: before } }
            }
        }
    }

    /// The asset that changed, and the row of it.
    pub(crate) fn target(&self) -> (Key, Option<Key>) {
        match self {
            Self::Asset { key, .. } => (*key, None),
            Self::Row { world, change } => (*world, Some(change.key)),
        }
    }

    /// Takes over the result of a later change to the same target.
    pub(crate) fn absorb(&mut self, later: Self) {
        match (self, later) {
            (Self::Asset { after, .. }, Self::Asset { after: later, .. }) => *after = later,
            (Self::Row { change, .. }, Self::Row { change: later, .. }) => change.after = later.after,
            _ => {}
        }
    }

    pub(crate) fn write(&self, transaction: &mut loam_mud::Transaction<'_>) -> loam_mud::Result<()> {
        match self {
            Self::Asset { key, after, .. } => {
                transaction.put_asset(*key, after.as_ref().map(|a| a.to_record()).as_ref())
            }
            Self::Row { world, change } => {
                let row = change.after.as_ref().map(|entity| {
                    let mut uses = Vec::new();
                    entity.for_each_asset(|asset| uses.push(asset));
                    let bare = entity.has_bulk().then(|| entity.with_pieces(&Default::default()));
                    Row { data: bare.as_ref().unwrap_or(entity).to_bytes(), uses }
                });
                crate::pieces::write(*world, change, transaction)?;
                transaction.put_row(*world, change.key, row.as_ref())
            }
        }
    }

    pub(crate) fn from_stored(stored: loam_mud::Change) -> Result<Self, DecodeError> {
        Ok(match stored {
            loam_mud::Change::Asset { key, before, after } => {
                let [before, after] = [before, after].map(|side| side.map(|r| Asset::from_record(&r).map(Arc::new)));
                Self::Asset { key, before: before.transpose()?, after: after.transpose()? }
            }
            loam_mud::Change::Row { asset, key, before, after } => {
                let [before, after] = [before, after].map(|side| side.map(|row| Arc::<Entity>::from_bytes(&row.data)));
                Self::Row {
                    world: asset,
                    change: RowChange { key, before: before.transpose()?, after: after.transpose()? },
                }
            }
        })
    }

    fn changes_nothing(&self) -> bool {
        match self {
            Self::Asset { before, after, .. } => before == after,
            Self::Row { change, .. } => change.before == change.after,
        }
    }
}

/// One change for each target, without those that end where they began.
pub(crate) fn net_changes(changes: Vec<Change>) -> Vec<Change> {
    let mut net: Vec<Change> = Vec::with_capacity(changes.len());
    let mut places = FxHashMap::with_capacity_and_hasher(changes.len(), Default::default());
    for change in changes {
        match places.entry(change.target()) {
            Entry::Occupied(place) => Change::absorb(&mut net[*place.get()], change),
            Entry::Vacant(place) => {
                place.insert(net.len());
                net.push(change);
            }
        }
    }
    net.retain(|change| !change.changes_nothing());
    net
}
