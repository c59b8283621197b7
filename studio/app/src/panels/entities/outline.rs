//! Which entities the tree lists. The list is rebuilt only when the tree's shape or the search changes.

use loam_scene::{Entity, Key, Library, World};
use rustc_hash::FxHashSet;

use crate::looks::Query;
use crate::session::{Context, OpenWorld};

#[derive(Default)]
pub(super) struct Outline {
    /// Each entity with its depth.
    pub(super) rows: Vec<(Key, u32)>,
    pub(super) search: String,
    expanded: FxHashSet<Key>,
    /// The world, its revision and the search that `rows` was built for.
    built_for: Option<(Key, u64, String)>,
}

impl Outline {
    pub(super) fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    pub(super) fn is_expanded(&self, key: Key) -> bool {
        self.expanded.contains(&key)
    }

    pub(super) fn set_expanded(&mut self, keys: impl IntoIterator<Item = Key>, expanded: bool) {
        for key in keys {
            if if expanded { self.expanded.insert(key) } else { self.expanded.remove(&key) } {
                self.built_for = None;
            }
        }
    }

    pub(super) fn index_of(&self, key: Key) -> Option<usize> {
        self.rows.iter().position(|(row, _)| *row == key)
    }

    pub(super) fn refresh(&mut self, cx: &Context<'_>, OpenWorld { key, world, live }: &OpenWorld) {
        // A search must notice renames too, but need not run for each frame of a drag.
        let follows_edits = self.is_searching() && cx.session.project.gesture().is_none();
        let revision = match follows_edits {
            true => !(cx.session.edit_revision + world.tree_revision()),
            false => world.tree_revision(),
        };
        let wanted = Some((live.unwrap_or(*key), revision, self.search.clone()));
        if self.built_for != wanted {
            self.built_for = wanted;
            self.rows = if self.is_searching() { self.matches(world, cx.assets()) } else { self.unfolded(world) };
        }
    }

    fn unfolded(&self, world: &World) -> Vec<(Key, u32)> {
        let mut rows = Vec::with_capacity(self.rows.len());
        let mut stack = vec![world.children(None).iter()];
        while let Some(siblings) = stack.last_mut() {
            match siblings.next() {
                Some(&key) => {
                    rows.push((key, stack.len() as u32 - 1));
                    stack.extend(self.is_expanded(key).then(|| world.children(Some(key)).iter()));
                }
                None => drop(stack.pop()),
            }
        }
        rows
    }

    fn matches(&self, world: &World, library: &dyn Library) -> Vec<(Key, u32)> {
        let query = Query::new(&self.search);
        let is_class = |name: &str| name.eq_ignore_ascii_case(self.search.trim());
        let matches = |entity: &Entity| {
            query.matches(entity.name())
                || entity.tags().any(|tag| query.matches(tag))
                || entity.components.iter().any(|component| is_class(&library.class_name(&component.class)))
        };
        world
            .walk(None)
            .filter(|key| world.entity(*key).is_some_and(|entity| matches(entity)))
            .map(|key| (key, 0))
            .collect()
    }
}
