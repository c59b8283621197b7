//! What each folder holds. A small folder is listed once and kept. A large one stays in the file, and memory holds only
//! what was put there since, so finding, adding or moving one asset never costs a listing.

use std::collections::BTreeMap;

use loam_mud::{Listed, fold_name};
use loam_scene::{AssetKind, Key};

use super::{Assets, PAGE};
use crate::{Asset, lock};

/// An asset in a folder, known without reading its record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Child {
    pub key: Key,
    /// `None` only in a damaged file.
    pub kind: Option<AssetKind>,
    /// In the form in which names are compared, which is in lower case.
    pub folded_name: String,
}

#[derive(Default)]
pub(super) struct Folder {
    children: BTreeMap<(String, Key), Option<AssetKind>>,
    /// Otherwise the file has more.
    is_whole: bool,
}

impl Child {
    pub(super) fn can_hold_more(&self) -> bool {
        matches!(self.kind, Some(AssetKind::Folder | AssetKind::Model))
    }

    fn from_stored(Listed { key, folded_name, kind, .. }: Listed) -> Self {
        Self { key, kind: AssetKind::from_name(&kind), folded_name }
    }
}

impl Folder {
    pub(super) fn add(&mut self, key: Key, asset: &Asset) {
        self.children.insert((fold_name(&asset.name), key), Some(asset.kind));
    }

    pub(super) fn remove(&mut self, key: Key, asset: &Asset) {
        self.children.remove(&(fold_name(&asset.name), key));
    }

    fn named(&self, folded_name: String) -> Option<Key> {
        let start = (folded_name, Key::reserved(0));
        self.children.range(&start..).next().filter(|(next, _)| next.0 == start.0).map(|(next, _)| next.1)
    }

    fn iter(&self) -> impl Iterator<Item = Child> {
        self.children.iter().map(|((name, key), kind)| Child { key: *key, kind: *kind, folded_name: name.clone() })
    }
}

impl Assets {
    /// The assets directly under a folder or model, or at the top level, by name.
    pub fn list(&self, parent: Option<Key>) -> Vec<Child> {
        self.list_at_least(parent, usize::MAX)
    }

    /// The keys of [`Assets::list`].
    pub fn children(&self, parent: Option<Key>) -> Vec<Key> {
        self.list(parent).into_iter().map(|child| child.key).collect()
    }

    /// The child of this name, whatever its letter case.
    pub fn child(&self, parent: Option<Key>, name: &str) -> Option<Key> {
        let is_whole = self.meet_folder(parent);
        let stored = (!is_whole).then(|| self.or_note(self.read(|reader| Ok(reader.child(parent, name)?))));
        let cache = lock(&self.cache);
        let in_memory = cache.folders.get(&parent).and_then(|folder| folder.named(fold_name(name)));
        in_memory.or(stored.flatten().flatten().filter(|key| !cache.placed.contains(key)))
    }

    /// Whether these, with all that they hold, are more than `count` assets. It costs no more than that many.
    pub fn are_more_than(&self, keys: &[Key], count: usize) -> bool {
        let holds_more = |key: &&Key| matches!(self.kind(**key), Some(AssetKind::Folder | AssetKind::Model));
        let holders = || keys.iter().filter(holds_more).copied().map(Some).collect();
        count.checked_sub(keys.len()).is_none_or(|rest| self.hold_more_than(holders(), rest))
    }

    /// As [`Assets::are_more_than`], for the whole project.
    pub fn has_more_than(&self, count: usize) -> bool {
        self.hold_more_than(vec![None], count)
    }

    /// All of a folder's children, or some that are at least `count`.
    pub(super) fn list_at_least(&self, parent: Option<Key>, count: usize) -> Vec<Child> {
        let (mut children, mut is_done) = (Vec::<Child>::new(), self.meet_folder(parent));
        let mut after = String::new();
        while !is_done {
            let page = self.or_note(self.read(|reader| Ok(reader.list_children(parent, &after, PAGE)?)));
            let Some((last, page)) = page.and_then(|page| Some((page.last()?.folded_name.clone(), page))) else {
                break;
            };
            let cache = lock(&self.cache);
            children.extend(page.into_iter().filter(|it| !cache.placed.contains(&it.key)).map(Child::from_stored));
            (after, is_done) = (last, children.len() > count);
        }
        let cache = lock(&self.cache);
        // Another thread may have moved some since their pages were read.
        children.retain(|child| !cache.placed.contains(&child.key));
        let folder = cache.folders.get(&parent).into_iter().flat_map(Folder::iter);
        children.extend(folder.take(count.saturating_add(1)));
        drop(cache);
        children.retain(|child| child.key != Asset::SETTINGS);
        children.sort_by(|a, b| a.folded_name.cmp(&b.folded_name));
        children
    }

    /// Reads a small folder, unless that has been done, and tells whether memory has all of it.
    pub(super) fn meet_folder(&self, parent: Option<Key>) -> bool {
        if let Some(folder) = lock(&self.cache).folders.get(&parent) {
            return folder.is_whole;
        }
        let page = self.or_note(self.read(|reader| Ok(reader.list_children(parent, "", PAGE)?)));
        let whole = page.filter(|page| page.len() < PAGE);
        let (is_whole, children) = (whole.is_some(), whole.into_iter().flatten().map(Child::from_stored));
        let children = children.map(|child| ((child.folded_name, child.key), child.kind)).collect();
        lock(&self.cache).folders.entry(parent).or_insert(Folder { children, is_whole }).is_whole
    }

    fn hold_more_than(&self, mut unvisited: Vec<Option<Key>>, mut count: usize) -> bool {
        while let Some(parent) = unvisited.pop() {
            let children = self.list_at_least(parent, count.saturating_add(1));
            let Some(rest) = count.checked_sub(children.len()) else { return true };
            unvisited.extend(children.into_iter().filter(Child::can_hold_more).map(|child| Some(child.key)));
            count = rest;
        }
        false
    }
}
