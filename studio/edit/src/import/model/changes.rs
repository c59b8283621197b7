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

/// Ends the walk through a damaged file's cycle of types.
const MOST_NESTED: usize = 16;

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
        let removed = removed.into_iter().map(|(key, node)| (key, node.name())).collect();
        self.note_orphans(assets, model, &removed, MOST_NESTED);
        self.orphans.sort();
    }

    /// `removed` has the names of the entities that are leaving a model, or a type that holds it, by their keys there.
    fn note_orphans(&mut self, assets: &Assets, holder: Key, removed: &FxHashMap<Key, &str>, depth_left: usize) {
        for user in assets.used_by(holder) {
            let Ok(world) = assets.world(user) else { continue };
            let (is_type, mut nested) = (assets.kind(user) == Some(AssetKind::Type), FxHashMap::default());
            for (key, row) in world.rows() {
                if let Origin::Inherited { instance, source, .. } = row.origin
                    && let Some(name) = removed.get(&source)
                {
                    self.orphans.push(format!("{name} of {} in {}", world.path(instance), assets.path(user)));
                } else if is_type && row.instance_of() == Some(holder) {
                    nested.extend(removed.iter().map(|(node, name)| (key.derive(*node), *name)));
                }
            }
            if !nested.is_empty() && depth_left > 0 {
                self.note_orphans(assets, user, &nested, depth_left - 1);
            }
        }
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
