//! Saying what a reimport changed.

use std::collections::BTreeMap;

use loam_scene::{AssetKind, Entity, Key, Library, Origin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Rows;
use crate::Assets;
use crate::asset::Part;

#[derive(Default)]
pub(super) struct Changes {
    /// The names of the things that changed in each way. Nodes count as of the kind `Model`.
    names: BTreeMap<(AssetKind, Change), Vec<String>>,
    removed_parts: FxHashSet<Key>,
    orphans: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Added,
    Removed,
    Renamed,
    Changed,
}

const MOST_NAMED: usize = 8;

impl Changes {
    pub(super) fn compare_parts(&mut self, kind: AssetKind, old: Option<&Part>, new: &Part) {
        let Some(old) = old.filter(|old| old.place.is_some()) else { return self.note(kind, Change::Added, &new.name) };
        // A material's content takes in that of its textures, which speak for themselves.
        let has_changed = (old.content != new.content && kind != AssetKind::Material) || old.imported != new.imported;
        self.compare(kind, &old.name, &new.name, has_changed);
    }

    pub(super) fn remove_part(&mut self, key: Key, kind: AssetKind, name: &str) {
        self.removed_parts.insert(key);
        self.note(kind, Change::Removed, name);
    }

    /// Notes that a part has overrides, if it is this reimport that took it away.
    pub(super) fn orphan_if_removed(&mut self, part: Key, name: &str) {
        self.orphans.extend(self.removed_parts.contains(&part).then(|| name.to_owned()));
    }

    pub(super) fn compare_nodes(&mut self, assets: &Assets, model: Key, old: &Rows, new: &Rows) {
        let mut removed: FxHashMap<Key, &Entity> = old.iter().map(|(key, row)| (*key, &**row)).collect();
        for (key, row) in new {
            match removed.remove(key) {
                Some(old) => {
                    let is_same =
                        (old.parent, &old.transform, &old.components) == (row.parent, &row.transform, &row.components);
                    self.compare(AssetKind::Model, old.name(), row.name(), !is_same);
                }
                None => self.note(AssetKind::Model, Change::Added, row.name()),
            }
        }
        if removed.is_empty() {
            return;
        }
        for (_, row) in old.iter().filter(|(key, _)| removed.contains_key(key)) {
            self.note(AssetKind::Model, Change::Removed, row.name());
        }
        for (user, world) in assets.used_by(model).into_iter().filter_map(|user| Some((user, assets.world(user).ok()?)))
        {
            for (_, row) in world.rows() {
                if let Origin::Inherited { instance, source, .. } = row.origin
                    && let Some(node) = removed.get(&source)
                {
                    self.orphans.push(format!("{} of {} in {}", node.name(), world.path(instance), assets.path(user)));
                }
            }
        }
        self.orphans.sort();
    }

    pub(super) fn warning(&self) -> Option<String> {
        (!self.orphans.is_empty())
            .then(|| format!("Overrides orphaned, and kept in case their targets return: {}", listed(&self.orphans)))
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        let line = |((kind, change), names): ((AssetKind, Change), Vec<String>)| {
            let noun = if kind == AssetKind::Model { "Node" } else { kind.name() };
            let plural = match (names.len(), kind) {
                (1, _) => "",
                (_, AssetKind::Mesh) => "es",
                _ => "s",
            };
            format!("{noun}{plural} {}: {}", format!("{change:?}").to_lowercase(), listed(&names))
        };
        self.names.into_iter().map(line).collect()
    }

    fn compare(&mut self, kind: AssetKind, old_name: &str, name: &str, has_changed: bool) {
        if old_name != name {
            self.note(kind, Change::Renamed, &format!("{old_name} to {name}"));
        }
        if has_changed {
            self.note(kind, Change::Changed, name);
        }
    }

    fn note(&mut self, kind: AssetKind, change: Change, name: &str) {
        self.names.entry((kind, change)).or_default().push(name.replace(char::is_control, " "));
    }
}

fn listed(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
