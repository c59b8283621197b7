use glam::Vec3;
use loam_scene::{AssetKind, Key, OverrideScope, World};
use rustc_hash::FxHashMap;

use super::naming::subject;
use crate::{Assets, Command, Result, Selection, Transaction};

const FOLDER: &str = "Types";

/// A name for a new type that is like an entity's.
pub fn free_type_name(assets: &Assets, like: &str) -> String {
    assets.free_name_like(assets.require(FOLDER).ok(), like, AssetKind::Type)
}

/// Makes a type in the usual folder, and selects the instance that the entities become. Several get their common parent
/// at `pivot`, or else at their centre.
pub fn make_type(name: &str, world: Key, entities: Vec<Key>, pivot: Option<Vec3>) -> Command<Key> {
    let name = name.to_owned();
    Command::new(format!("Make the type {name}"), move |transaction| {
        let (made, instance) = transaction.create_type_of_all(&path_for(&name)?, world, &entities, pivot)?;
        transaction.select(Selection::new(world, [instance]));
        Ok(made)
    })
}

pub fn extend_type(name: &str, base: Key) -> Command<Key> {
    let name = name.to_owned();
    Command::new(format!("Make the type {name}"), move |transaction| transaction.extend_type(&path_for(&name)?, base))
}

/// `what` names the overrides, for the step.
pub fn apply_overrides(what: &str, world: Key, scopes: Vec<OverrideScope>) -> Command {
    Command::new(format!("Apply {what} to the type"), move |transaction| {
        let applied = transaction.apply_overrides(world, &scopes)?;
        applied.kept.into_iter().for_each(|reason| transaction.warn(reason));
        keep_selected(transaction, world, &applied.new_keys);
        Ok(())
    })
}

pub fn revert_overrides(label: String, world: Key, scopes: Vec<OverrideScope>) -> Command {
    Command::new(label, move |transaction| {
        transaction
            .edit_world(world, |editor| scopes.iter().try_for_each(|it| editor.revert(&editor.world().overrides(it))))
    })
}

pub fn unpack(key: Key, world: &World, instances: Vec<Key>) -> Command {
    Command::new(format!("Unpack {}", subject(world, &instances)), move |transaction| {
        let mut new_keys = FxHashMap::default();
        transaction.edit_world(key, |editor| {
            instances.iter().try_for_each(|instance| editor.unpack(*instance).map(|keys| new_keys.extend(keys)))
        })?;
        keep_selected(transaction, key, &new_keys);
        Ok(())
    })
}

fn path_for(name: &str) -> Result<String> {
    loam_mud::check_name(name)?;
    Ok(format!("{FOLDER}/{name}"))
}

fn keep_selected(transaction: &mut Transaction<'_>, world: Key, new_keys: &FxHashMap<Key, Key>) {
    let selection = transaction.selection().clone();
    if selection.world() == Some(world) {
        let entities = selection.entities().iter().map(|key| *new_keys.get(key).unwrap_or(key));
        transaction.select(Selection::new(world, entities));
    }
}
