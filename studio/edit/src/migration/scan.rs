//! Finding the stranded values of a whole project.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_runtime::Stranding;
use loam_scene::{AssetKind, Class, ClassId, Component, Entity, Field, FieldKind, Key, Record, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::grouping::{Tally, group};
use super::strays::{sound_class, strays};
use crate::{Assets, ChangeSet};

/// What a scan of the project found.
#[derive(Default)]
pub struct StrandedValues {
    /// By class and field.
    pub fields: Vec<Stranding>,
    /// The rows that hold them.
    rows: FxHashSet<Key>,
    /// The classes as they were then.
    classes: Classes,
}

pub(super) type Classes = FxHashMap<Key, Arc<Class>>;

/// A stored row, and the entity that it resolves to.
type Row = (Key, Arc<Entity>, Option<Arc<Entity>>);

impl Assets {
    /// Reads every world and type that uses a class, so it is for another thread. One that cannot be read is left out.
    pub fn stranded_values(&self) -> StrandedValues {
        let classes = self.sound_classes();
        let mut holders = self.users_of(&classes.keys().copied().collect());
        holders.retain(|key| matches!(self.kind(*key), Some(AssetKind::World | AssetKind::Type)));
        let (mut tallies, mut rows) = (BTreeMap::<_, Tally>::new(), FxHashSet::default());
        for asset in holders {
            for (key, row, entity) in self.scripted_rows(asset, &classes) {
                for (script, class, component) in scripted(&row, &classes) {
                    for stray in strays(&class.fields, &component.values, in_force(component, entity.as_deref())) {
                        tallies.entry((script, stray.path.clone())).or_default().add(asset, class, &stray);
                        rows.insert(key);
                    }
                }
            }
        }
        StrandedValues { fields: group(self, &classes, tallies), rows, classes }
    }

    pub(super) fn sound_classes(&self) -> Classes {
        let scripts = self.of_kind(AssetKind::Script).into_iter();
        scripts.filter_map(|script| Some((script, sound_class(self, script)?))).collect()
    }

    /// A world that is not in memory stays out of it, unless only its types can tell what is stranded.
    fn scripted_rows(&self, asset: Key, classes: &Classes) -> Vec<Row> {
        if !self.is_loaded(asset) {
            let (mut rows, mut needs_types) = (Vec::new(), false);
            let read = self.for_each_stored_row(asset, |key, row| {
                let mut has_strays = false;
                for (_, class, Component { values, role, .. }) in scripted(&row, classes) {
                    needs_types |= *role == Role::Override && class.fields.iter().any(was_renamed);
                    has_strays |= !strays(&class.fields, values, values).is_empty();
                }
                rows.extend(has_strays.then(|| (key, Arc::new(row), None)));
            });
            if read.is_err() || !needs_types {
                return rows;
            }
        }
        // The world is let go of at once, since an edit would have to copy it meanwhile.
        let Ok(world) = self.world(asset) else { return Vec::new() };
        let rows = world.rows().filter(|(_, row)| scripted(row, classes).any(|(.., it)| !it.values.is_empty()));
        rows.map(|(key, row)| (key, row.clone(), world.entity(key).cloned())).collect()
    }
}

impl StrandedValues {
    /// Whether another scan might find something else. It costs what has changed.
    pub fn is_outdated_by(&self, assets: &Assets, changes: &ChangeSet) -> bool {
        let has = |kind| changes.assets.iter().any(|key| assets.kind(*key).is_none_or(|own| own == kind));
        let layout = |class: &Arc<Class>| (class.fields.clone(), class.ancestors.clone());
        let differs = |now: Classes| {
            now.len() != self.classes.len()
                || now.iter().any(|(key, it)| self.classes.get(key).map(layout) != Some(layout(it)))
        };
        let has_former_names = || self.classes.values().any(|class| class.fields.iter().any(was_renamed));
        (has(AssetKind::Script) && differs(assets.sound_classes()))
            || (has(AssetKind::Type) && has_former_names())
            || changes.rows.iter().any(|(asset, rows)| self.is_outdated_by_rows(assets, *asset, rows))
    }

    fn is_outdated_by_rows(&self, assets: &Assets, asset: Key, rows: &[Key]) -> bool {
        let world = assets.get(asset).and_then(|_| assets.world(asset).ok());
        let has_strays = |key: &Key| {
            let Some((world, row)) = world.as_ref().and_then(|world| Some((world, world.row(*key)?))) else {
                return false;
            };
            scripted(row, &self.classes).any(|(_, class, component)| {
                let in_force = in_force(component, world.entity(*key).map(|entity| &**entity));
                !strays(&class.fields, &component.values, in_force).is_empty()
            })
        };
        rows.iter().any(|key| self.rows.contains(key) || has_strays(key))
    }
}

fn scripted<'a>(row: &'a Entity, classes: &'a Classes) -> impl Iterator<Item = (Key, &'a Class, &'a Component)> {
    row.components.iter().filter_map(|component| match component.class {
        ClassId::Script(script) => Some((script, &**classes.get(&script)?, component)),
        ClassId::BuiltIn(_) => None,
    })
}

fn in_force<'a>(stored: &'a Component, entity: Option<&'a Entity>) -> &'a Record {
    entity.and_then(|entity| entity.values(stored.key)).unwrap_or(&stored.values)
}

/// A list is overridden whole, so former names within one hide nothing.
fn was_renamed(field: &Field) -> bool {
    !field.former_names.is_empty()
        || matches!(&field.kind, FieldKind::Record(members) if members.iter().any(was_renamed))
}
