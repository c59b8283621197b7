//! Values that their class no longer has a place for, and moving them to where it has.
//!
//! It all works on stored rows, so a type's value changes once for all its instances, and an override stays an override.

mod carrying;
mod grouping;
mod members;
mod recasting;
mod scan;
mod strays;

use std::sync::Arc;

use carrying::Carrier;
pub use carrying::{Effect, ValueChange};
pub use grouping::field_at;
use loam_runtime::{Kinds, Migration};
use loam_scene::{ClassId, Component, Entity, Key, Library, Origin, OverrideState, Role};
pub use scan::StrandedValues;
pub use strays::{Stray, sound_class, strays};

use crate::error::refuse;
use crate::{Assets, Result, Transaction};

/// What a migration does to one world or type.
pub struct WorldPlan {
    pub asset: Key,
    pub changes: Vec<ValueChange>,
    rows: Vec<(Key, Option<Arc<Entity>>)>,
}

impl Assets {
    /// What a migration would do to each of these worlds and types. It may read them from the file.
    pub fn plan_migration(self: &Arc<Self>, migration: &Migration, worlds: &[Key]) -> Result<Vec<WorldPlan>> {
        let (id, kinds) = (ClassId::Script(migration.script), Kinds::new(self.clone()));
        let name = self.class_name(&id);
        let Some(class) = sound_class(&**self, migration.script) else {
            refuse!("'{name}' has an error. Mend that before migrating its values");
        };
        if let Some(to) =
            migration.to.as_ref().filter(|to| !grouping::targets(&class.fields, &migration.from).contains(to))
        {
            refuse!("The values of '{}' cannot go to '{}' of {name}", migration.from.join("."), to.join("."));
        }
        let mut classes = self.sound_classes();
        classes.retain(|script, class| *script == migration.script || class.ancestors.contains(&migration.script));
        let mut plans = Vec::new();
        for &asset in worlds.iter().filter(|asset| self.get(**asset).is_some()) {
            let world = self.world(asset)?;
            let mut plan = WorldPlan { asset, changes: Vec::new(), rows: Vec::new() };
            let class_of = |component: &Component| match component.class {
                ClassId::Script(script) => classes.get(&script),
                ClassId::BuiltIn(_) => None,
            };
            let mut rows =
                Vec::from_iter(world.rows().filter(|(_, row)| row.components.iter().any(|it| class_of(it).is_some())));
            rows.sort_unstable_by_key(|(key, _)| *key);
            for (key, row) in rows {
                let mut carrier =
                    Carrier { migration, kinds: &kinds, library: &**self, entity: key, changes: &mut plan.changes };
                let mut migrated = Entity::clone(row);
                for component in &mut migrated.components {
                    let Some(class) = class_of(component) else { continue };
                    let in_force = world.entity(key).and_then(|entity| entity.values(component.key));
                    component.values =
                        carrier.migrate(&class.fields, &component.values, in_force.unwrap_or(&component.values));
                }
                if migrated != **row {
                    plan.rows.push((key, without_idle_overrides(migrated).map(Arc::new)));
                }
            }
            plans.extend((!plan.changes.is_empty()).then_some(plan));
        }
        Ok(plans)
    }
}

impl Transaction<'_> {
    /// Migrates the stranded values in these worlds and types, and tells how many changed.
    pub fn migrate(&mut self, migration: &Migration, worlds: &[Key]) -> Result<usize> {
        // Every plan is made first: a type that has been migrated might hide what its instances hold.
        let plans = self.assets().plan_migration(migration, worlds)?;
        let changes = plans.iter().flat_map(|plan| &plan.changes);
        let count = changes.filter(|change| !matches!(change.effect, Effect::Stays(_))).count();
        for plan in plans {
            self.edit_rows(plan.asset, |editor| {
                plan.rows.into_iter().for_each(|(key, row)| editor.put(key, row));
                Ok(())
            })?;
        }
        Ok(count)
    }
}

/// An inherited entity has a row only while it overrides something.
fn without_idle_overrides(mut row: Entity) -> Option<Entity> {
    let is_idle = |it: &Component| {
        it.role == Role::Override && it.values.is_empty() && it.label.is_none() && it.enabled.is_none()
    };
    row.edit_components(|components| components.retain(|component| !is_idle(component)));
    let is_empty = row.properties.is_empty() && row.transform.is_empty() && row.components.is_empty();
    (!(is_empty && matches!(row.origin, Origin::Inherited { state: OverrideState::Present, .. }))).then_some(row)
}
