//! Which assets the panel lists, and in what order.

use loam_edit::{Assets, Child, IndexEntry};
use loam_scene::{AssetKind, Key, Library};
use rustc_hash::FxHashSet;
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
        let mut found = find(assets, question);
        for it in &mut found {
            it.rank = match question.order {
                // A model's clips would bury its meshes and materials.
                Order::Name if !it.is_part => 0,
                Order::Name | Order::Kind => it.kind as u64,
                Order::Size => size_of_listed(assets, it.key).map_or(0, |size| u64::MAX - size),
            };
        }
        found.sort();
        if question.is_reversed {
            found.reverse();
        }
        let with_folders = |wanted| found.iter().filter(move |it| (it.kind == AssetKind::Folder) == wanted);
        let keys = Vec::from_iter(with_folders(true).chain(with_folders(false)).map(|it| it.key));
        let bytes = if question.filter.orphans_only { keys.iter().map(|key| assets.whole_size(*key)).sum() } else { 0 };
        Self { keys, bytes }
    }
}

/// With all that it holds; `None` for a folder that holds too much to add up after every edit.
pub(super) fn size_of_listed(assets: &Assets, key: Key) -> Option<u64> {
    const MOST_ADDED_UP: usize = 5000;
    let is_huge = assets.kind(key) == Some(AssetKind::Folder) && assets.are_more_than(&[key], MOST_ADDED_UP);
    (!is_huge).then(|| assets.whole_size(key))
}

/// The fields are in the order that sorts them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    rank: u64,
    /// Its name, and then its folder if others may be in the list, as [`sortable`] gives them.
    label: String,
    key: Key,
    kind: AssetKind,
    is_part: bool,
}

/// It reads no asset's record, unless it is for orphans.
fn find(assets: &Assets, Question { folder, filter, .. }: &Question) -> Vec<Found> {
    if !filter.is_active() {
        let is_part = folder.is_some_and(|folder| assets.kind(folder) == Some(AssetKind::Model));
        let found = |Child { key, kind, folded_name }| {
            Some(Found { rank: 0, label: sortable(&[&folded_name]), key, kind: kind?, is_part })
        };
        return assets.list(*folder).into_iter().filter_map(found).collect();
    }
    let orphans = filter.orphans_only.then(|| FxHashSet::from_iter(assets.orphans()));
    let within = folder.filter(|_| !filter.is_searching() && orphans.is_none());
    let within = within.map(|folder| assets.path(folder)).unwrap_or_default();
    let (index, query, mut buffer) = (assets.index(), Query::new(&filter.search), String::new());
    let wanted = index.entries().filter(|entry| {
        filter.kind.is_none_or(|kind| entry.kind == kind)
            && orphans.as_ref().is_none_or(|orphans| orphans.contains(&entry.key))
            && entry.is_beneath(&within)
            && query.matches(entry.path(&mut buffer))
            // A model that is found stands for its parts.
            && (filter.kind.is_some() || !entry.is_part || !query.matches(entry.folder))
    });
    let found = |IndexEntry { key, kind, name, folder, is_part }| Found {
        rank: 0,
        label: sortable(&[name, "\0", folder]),
        key,
        kind,
        is_part,
    };
    wanted.map(found).collect()
}

/// In lower case, with numbers padded so that "wall 2" comes before "wall 10".
pub(super) fn sortable(texts: &[&str]) -> String {
    const ZEROS: &str = "0000000000";
    let mut sortable = String::with_capacity(texts.iter().map(|text| text.len()).sum::<usize>() + 2 * ZEROS.len());
    for mut rest in texts.iter().copied() {
        while !rest.is_empty() {
            let (words, tail) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
            let (digits, tail) = tail.split_at(tail.find(|c: char| !c.is_ascii_digit()).unwrap_or(tail.len()));
            sortable.extend(words.chars().flat_map(char::to_lowercase));
            if !digits.is_empty() {
                sortable.extend([ZEROS.get(digits.len()..).unwrap_or_default(), digits]);
            }
            rest = tail;
        }
    }
    sortable
}
