use std::sync::Arc;

use super::naming::split_number;
use super::{Result, tell_apart};
use crate::{EditError, Entity, Key, Origin, Place, WorldEditor};

/// Makes each entity an instance of a type or model. It keeps its key, and so the references to it, as well as its
/// pose, place in the tree, tags and flags. An instance also keeps the children that were added to it, and a name that
/// is not its type's.
pub fn replace(editor: &mut WorldEditor<'_>, keys: &[Key], asset: Key) -> Result<()> {
    // This checks the asset, and gives its name.
    let sample = editor.spawn(asset, Place::LastIn(None))?;
    let name = editor.entity(sample)?.name().to_owned();
    editor.destroy(sample)?;

    let mut renamed = Vec::new();
    for key in editor.world().topmost(keys) {
        let old = editor.entity(key)?.clone();
        if old.owning_instance().is_some() {
            return Err(EditError(format!("'{}' is part of an instance, so it cannot be replaced", old.name())));
        }
        let old_type = old.instance_of().and_then(|old_type| editor.library().info(old_type));
        let keeps_name = old_type.is_some_and(|info| {
            [info.name.as_str(), info.instance_name()].iter().all(|it| split_number(it).0 != split_number(old.name()).0)
        });
        strip(editor, key)?;
        let row = editor.world().row(key).cloned().unwrap_or(old);
        let properties = if keeps_name { row.properties.clone() } else { row.properties.with("name", name.as_str()) };
        let new =
            Entity { origin: Origin::Instance(asset), properties, components: Box::default(), ..Entity::clone(&row) };
        editor.put(key, Some(Arc::new(new)));
        renamed.extend((!keeps_name).then_some(key));
    }
    editor.world().sort_in_tree_order(&mut renamed);
    tell_apart(editor, &renamed)
}

/// Deletes what is beneath an entity, but for what was added to it as an instance.
fn strip(editor: &mut WorldEditor<'_>, key: Key) -> Result<()> {
    let (world, is_instance) = (editor.world(), editor.entity(key)?.instance_of().is_some());
    let is_inherited = |other: Key| world.entity(other).is_some_and(|it| it.owning_instance() == Some(key));
    let is_on_part = |other: &Key| !is_inherited(*other) && world.parent(*other).is_some_and(is_inherited);
    let added_to_parts = Vec::from_iter(world.walk(Some(key)).filter(is_on_part));
    let children = world.children(Some(key)).iter().copied();
    let doomed = Vec::from_iter(children.filter(|child| !is_instance || is_inherited(*child)));
    if !added_to_parts.is_empty() {
        editor.reparent(&added_to_parts, Place::LastIn(Some(key)))?;
    }
    doomed.into_iter().rev().try_for_each(|child| editor.destroy(child))?;
    Vec::from_iter(editor.world().override_rows(key)).into_iter().for_each(|row| editor.put(row, None));
    Ok(())
}
