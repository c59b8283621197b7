//! Finding entities by name.

use std::cell::OnceCell;
use std::sync::Arc;

use loam_scene::{Key, Library, World, did_you_mean};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Reader, fold};
use crate::xml::tree::Element;
use crate::xml::{Reference, Rows};

/// How many ancestors a path is tried from.
const MOST_ANCESTORS: usize = 64;

/// The entities that are being read, before they have components.
#[derive(Default)]
pub(super) struct Stage {
    rows: Rows,
    keys: FxHashSet<Key>,
    /// With what their instances inherit. A file with keys seldom needs it.
    directory: OnceCell<Directory>,
    /// The one whose components are being read.
    pub(super) current: Option<Key>,
    /// That one has no key in the file, so it may be a copy that still refers to the original's children.
    pub(super) is_current_new: bool,
}

/// A world's entities by folded name.
pub(super) struct Directory {
    pub(super) world: Arc<World>,
    names: OnceCell<Names>,
}

#[derive(Default)]
struct Names {
    anywhere: FxHashMap<String, Vec<Key>>,
    beneath: FxHashMap<(Option<Key>, String), Vec<Key>>,
}

impl Stage {
    pub(super) fn of(rows: Rows) -> Self {
        Self { keys: rows.iter().map(|(key, _)| *key).collect(), rows, ..Self::default() }
    }

    pub(super) fn directory(&self, library: &dyn Library) -> &Directory {
        self.directory.get_or_init(|| Directory::of(Arc::new(World::from_rows(self.rows.clone(), library))))
    }
}

impl Directory {
    pub(super) fn of(world: Arc<World>) -> Self {
        Self { world, names: OnceCell::new() }
    }

    /// The entity at a path from the first of `starts` that has one, or else the only one of that name.
    pub(super) fn find(&self, path: &str, starts: impl Iterator<Item = Option<Key>>) -> Result<Key, String> {
        let last = last_name(path);
        match &self.candidates(path, starts)[..] {
            [only] => Ok(*only),
            [] => {
                let all = self.world.walk(None).filter_map(|key| Some(self.world.entity(key)?.name()));
                Err(format!("there is no entity '{path}'{}", did_you_mean(last, all.take(10_000))))
            }
            found => Err(format!("{} entities are named '{path}'; give a path such as 'Parent/{last}'", found.len())),
        }
    }

    fn candidates(&self, path: &str, starts: impl Iterator<Item = Option<Key>>) -> Vec<Key> {
        let names = self.names.get_or_init(|| {
            let mut names = Names::default();
            for (key, entity) in self.world.entities() {
                names.anywhere.entry(fold(entity.name())).or_default().push(key);
                names.beneath.entry((entity.parent, fold(entity.name()))).or_default().push(key);
            }
            names
        });
        let children = |parent, name: &str| names.beneath.get(&(parent, fold(name))).cloned().unwrap_or_default();
        let descend = |from: Vec<Key>, name: &str| from.into_iter().flat_map(|key| children(Some(key), name)).collect();
        let along = |first: &dyn Fn(&str) -> Vec<Key>| {
            let (head, rest) = path.split_once(['/', '\\']).unzip();
            let whole = first(path);
            match head.zip(rest).filter(|_| whole.is_empty()) {
                Some((head, rest)) => rest.split(['/', '\\']).fold(first(head), descend),
                None => whole,
            }
        };
        let near = starts.map(|start| along(&|name| children(start, name))).find(|found| !found.is_empty());
        let mut found =
            near.unwrap_or_else(|| along(&|name| names.anywhere.get(&fold(name)).cloned().unwrap_or_default()));
        let last = last_name(path);
        let is_exact = |key: &Key| self.world.entity(*key).is_some_and(|entity| entity.name() == last);
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        found
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Reader<'_> {
    pub(super) fn entity(&mut self, at: Element<'_>, text: &str, is_kept: bool) -> Result<Key, String> {
        let reference = Reference::parse(text);
        let needs_no_name = |key: &Key| reference.name.is_empty() && (is_kept || self.stage.keys.contains(key));
        if let Some(key) = reference.key.filter(needs_no_name) {
            return Ok(key);
        }
        let Some(library) = self.library() else {
            return reference.key.ok_or_else(|| format!("'{text}' needs its key"));
        };
        let directory = self.stage.directory(&*library);
        let lineage = self.stage.current.into_iter().flat_map(|current| directory.world.lineage(current));
        let starts = lineage.take(MOST_ANCESTORS).map(Some).chain([None]);
        let Some((key, entity)) = reference.key.and_then(|key| Some((key, directory.world.entity(key)?))) else {
            return match reference.key {
                Some(key) if reference.name.is_empty() => Err(format!("there is no entity with the key {key}")),
                key => directory.find(reference.name, starts).or_else(|why| key.filter(|_| is_kept).ok_or(why)),
            };
        };
        let is_in_doubt = !reference.name.is_empty() && (entity.name() != reference.name || self.stage.is_current_new);
        if is_in_doubt && matches!(directory.candidates(reference.name, starts)[..], [other] if other != key) {
            let whose = if entity.name() == reference.name { "a farther " } else { "" };
            let warning =
                format!("'{text}' has the key of {whose}'{}', which counts; remove it to go by name", entity.name());
            self.warn(at.problem(warning));
        }
        Ok(key)
    }
}
