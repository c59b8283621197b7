//! Checking the entities of a world or a type, and the rows that store them.

use loam_scene::problems::{Completeness, Problems};
use loam_scene::{AssetKind, Component, Entity, Key, Library, Role, World, builtin};

use super::Check;
use crate::font_warnings;

impl Check<'_> {
    pub(super) fn world(&mut self, world: &World, kind: AssetKind) {
        let unreachable = world.len() - world.walk(None).count();
        if unreachable > 0 {
            self.error(format!("{unreachable} entities have no place in the tree"));
        }
        let completeness = if kind == AssetKind::World { Completeness::Whole } else { Completeness::Partial };
        let problems = Problems::of(world, self.assets, completeness);
        for (key, entity) in world.entities() {
            self.entity = Some(key);
            problems.of_entity(key).for_each(|problem| self.error(problem.message.clone()));
            for component in &entity.components {
                if let Some(class) = self.assets.class(&component.class) {
                    self.stranded_values(&class, &component.values);
                    self.custom_values(&class, &component.values);
                }
                if component.class == builtin::TEXT.id {
                    for warning in font_warnings(&mut self.typesetter, self.assets, &component.values) {
                        self.warn(warning);
                        self.build_warnings.extend(self.problems.last().cloned());
                    }
                }
                if component.class == builtin::TERRAIN.id
                    && let Some(texture) = self.assets.unapplied_heightmap(&component.values)
                {
                    let path = self.assets.path(texture);
                    self.warn(format!("its heights are not those of '{path}' as it is now; apply it in Properties"));
                }
            }
            if entity.is_orphaned() {
                self.warn("is no longer in its type, and is kept for what was added to it".to_owned());
            }
        }
        if kind == AssetKind::World {
            for (key, warning) in crate::navigation::warnings(world, self.assets) {
                self.entity = Some(key);
                self.warn(warning);
                self.build_warnings.extend(self.problems.last().cloned());
            }
        }
        for (key, row) in world.rows() {
            self.entity = Some(key).filter(|key| world.entity(*key).is_some()).or(row.owning_instance());
            self.row(world, key, row);
        }
        self.entity = None;
    }

    fn row(&mut self, world: &World, key: Key, row: &Entity) {
        row.for_each_target(|target| {
            if world.entity(target).is_none() {
                self.error(format!("refers to an entity that is gone ({target})"));
            }
        });
        row.components.iter().for_each(|stored| self.stranded_in_messages(stored));
        for stored in row.components.iter().filter(|stored| stored.role == Role::Override) {
            let in_force = world.entity(key).and_then(|entity| entity.values(stored.key));
            if let Some((class, in_force)) = self.assets.class(&stored.class).zip(in_force) {
                self.hidden_overrides(&class, &stored.values, in_force);
            }
        }
        let overrides_something = !(row.properties.is_empty() && row.transform.is_empty() && row.components.is_empty());
        let is_orphan = |stored: &Component, entity: &Entity| {
            stored.role == Role::Override && entity.component(stored.key).is_none()
        };
        if world.entity(key).map_or(overrides_something, |entity| row.components.iter().any(|c| is_orphan(c, entity))) {
            self.warn(
                "has an override whose target has gone from its type; it is kept in case that returns".to_owned(),
            );
        }
    }
}
