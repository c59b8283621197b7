//! Making types, and moving overrides into them.

use std::sync::Arc;

use glam::Vec3;
use loam_scene::{Application, Applied, AssetKind, Entity, Key, Library, Origin, Override, OverrideScope, TweakKind};
use rustc_hash::FxHashSet;

use super::Transaction;
use crate::Result;
use crate::error::refuse;

impl Transaction<'_> {
    /// Makes a type of an entity and all beneath it. The entity becomes its first instance.
    pub fn create_type(&mut self, path: &str, world: Key, entity: Key) -> Result<Key> {
        let rows =
            self.edit_world(world, |editor| editor.entity(entity).and_then(|_| editor.world().rows_as_type(entity)))?;
        let key = self.create_type_with(path, rows)?;
        self.edit_world(world, |editor| editor.replace_with_instance(entity, key))?;
        Ok(key)
    }

    /// As [`Transaction::create_type`], but several entities first get a common parent, named after the type. Gives the
    /// type and its instance.
    pub(crate) fn create_type_of_all(
        &mut self,
        path: &str,
        world: Key,
        entities: &[Key],
        pivot: Option<Vec3>,
    ) -> Result<(Key, Key)> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let root = self.edit_world(world, |editor| match editor.world().topmost(entities)[..] {
            [only] => Ok(only),
            _ => editor.group_at(entities, name, pivot),
        })?;
        Ok((self.create_type(path, world, root)?, root))
    }

    /// Makes a type whose root is an instance of another type, or of a model.
    pub(crate) fn extend_type(&mut self, path: &str, base: Key) -> Result<Key> {
        let kind = self.asset(base)?.kind;
        if !AssetKind::Type.accepts(kind) {
            refuse!("'{}' is a {kind}; only a type or a model can be extended", self.assets().path(base));
        }
        let root = Entity { origin: Origin::Instance(base), ..Entity::named(path.rsplit('/').next().unwrap_or(path)) };
        self.create_type_with(path, vec![(Key::generate(), Arc::new(root))])
    }

    /// Moves overrides into the types of their instances. It is refused if none of them can go.
    ///
    /// From a running game only single fields can, since all that the game itself has done counts as an override there.
    pub(crate) fn apply_overrides(&mut self, world: Key, scopes: &[OverrideScope]) -> Result<Applied> {
        let is_field = |scope: &OverrideScope| matches!(scope, OverrideScope::Component(.., path) if !path.is_empty());
        if self.project.mirrors.standing_in_for(world).is_some() && !scopes.iter().all(is_field) {
            refuse!("While the game runs, overrides are applied one field at a time");
        }
        let (mut applied, mut has_changed) = (Applied::default(), false);
        for scope in scopes {
            let live = self.project.mirrors.standing_in_for(world).cloned();
            let entities = live.clone().map_or_else(|| self.assets().world(world), Ok)?;
            let overrides = entities.overrides(scope);
            if live.is_some() && overrides.iter().any(|it| self.uses_what_a_game_made(it)) {
                refuse!("A type cannot hold a mesh or material that a script has made");
            }
            drop(live);
            let Some(instance) = overrides.first().map(|first| first.instance) else { continue };
            let Some(type_key) = entities.entity(instance).and_then(|entity| entity.instance_of()) else { continue };
            let plan = Application::plan(&entities, &**self.assets(), instance, &overrides);
            drop(entities);
            if self.assets().kind(type_key) == Some(AssetKind::Model) {
                let model = self.assets().path(type_key);
                refuse!(
                    "'{model}' is an imported model, which is read-only. Make a type of the instance, to extend it"
                );
            } else if !plan.is_empty() {
                self.edit_world(type_key, |editor| plan.change_type(editor))?;
                self.edit_world(world, |editor| plan.change_instance(editor))?;
                has_changed = true;
            }
            plan.report(&mut applied);
        }
        match applied.kept.first() {
            Some(reason) if !has_changed => refuse!("{reason}"),
            _ => Ok(applied),
        }
    }

    fn uses_what_a_game_made(&self, it: &Override) -> bool {
        let mut is_made = false;
        if let TweakKind::Field { value: Some(value), .. } = &it.tweak.kind {
            value.for_each_leaf(&mut |leaf| {
                is_made |= leaf.as_asset().is_some_and(|key| self.assets().get(key).is_none())
            });
        }
        is_made
    }

    fn create_type_with(&mut self, path: &str, rows: Vec<(Key, Arc<Entity>)>) -> Result<Key> {
        let key = self.create_at(path, AssetKind::Type)?;
        self.replace_rows(key, rows)?;
        self.check_type(key, &FxHashSet::default()).map(|()| key)
    }
}
