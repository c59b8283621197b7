//! Which assets the panel lists, and in what order.

use loam_edit::Assets;
use loam_scene::{AssetKind, Key, Library};
use serde::{Deserialize, Serialize};

use crate::looks::Query;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Filter {
    pub(super) search: String,
    pub(super) kind: Option<AssetKind>,
    pub(super) orphans_only: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Order {
    #[default]
    Name,
    Kind,
    /// The largest first.
    Size,
}

#[derive(Clone, PartialEq)]
pub(super) struct Question {
    pub(super) folder: Option<Key>,
    pub(super) filter: Filter,
    pub(super) order: Order,
    pub(super) is_reversed: bool,
    /// Those of the session's revisions that the answer depends on.
    pub(super) revisions: [u64; 2],
}

pub(super) struct Listing {
    pub(super) keys: Vec<Key>,
    /// Of all of them, if they are orphans.
    pub(super) bytes: u64,
}

impl Filter {
    pub(super) fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    /// Whether the assets may come from more than one folder.
    pub(super) fn is_active(&self) -> bool {
        self.is_searching() || self.kind.is_some() || self.orphans_only
    }
}

impl Order {
    pub(super) const ALL: [(Self, &str); 3] = [(Self::Name, "Name"), (Self::Kind, "Kind"), (Self::Size, "Size")];
}

impl Listing {
    pub(super) fn of(assets: &Assets, question: &Question) -> Self {
        let mut keys = find(assets, question);
        let is_folder = |key: &Key| assets.kind(*key) == Some(AssetKind::Folder);
        keys.sort_by_cached_key(|key| {
            let info = assets.info(*key)?;
            let rank = match question.order {
                // A model's clips would bury its meshes and materials.
                Order::Name if assets.owning_model(*key).is_none() => 0,
                Order::Name | Order::Kind => info.kind as u64,
                Order::Size if is_folder(key) => 0,
                Order::Size => u64::MAX - assets.whole_size(*key),
            };
            Some((rank, sortable(&info.name)))
        });
        if question.is_reversed {
            keys.reverse();
        }
        keys.sort_by_cached_key(|key| !is_folder(key));
        let bytes = if question.filter.orphans_only { keys.iter().map(|key| assets.whole_size(*key)).sum() } else { 0 };
        Self { keys, bytes }
    }
}

fn find(assets: &Assets, Question { folder, filter, .. }: &Question) -> Vec<Key> {
    let mut keys = match filter.kind {
        _ if filter.orphans_only => assets.orphans(),
        Some(kind) if filter.is_searching() => assets.of_kind(kind),
        None if filter.is_searching() => assets.descendants(None),
        Some(_) => assets.descendants(*folder),
        None => return assets.children(*folder),
    };
    keys.retain(|key| filter.kind.is_none_or(|kind| assets.kind(*key) == Some(kind)));
    if filter.is_searching() {
        let query = Query::new(&filter.search);
        let matches = |key: Key| query.matches(&assets.path(key));
        // A model that is found stands for its parts.
        keys.retain(|key| matches(*key) && (filter.kind.is_some() || !assets.owning_model(*key).is_some_and(matches)));
    }
    keys
}

/// In lower case, with numbers padded so that "wall 2" comes before "wall 10".
fn sortable(name: &str) -> String {
    let letters = Vec::from_iter(name.to_lowercase().chars());
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>10}") } else { run }).collect()
}
