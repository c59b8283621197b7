use std::sync::Arc;

use glam::{Quat, Vec3};
use loam_scene::{ClassId, EditError, Key, Place, Record, Snippet, Transform, World, WorldEditor, arrange};

use super::naming::{subject, tell_apart};
use crate::{Command, Selection};

/// What a new entity is made from.
#[derive(Clone, Debug)]
pub enum Blueprint {
    Empty,
    /// One component with these values, and its recipe.
    Component(ClassId, Record),
    /// The same, on an entity that is turned.
    Aimed(ClassId, Record, Quat),
    /// One component of each class, with these values.
    Components(Vec<(ClassId, Record)>),
    /// An instance of a type or model.
    Instance(Key),
}

/// Adds an entity and selects it. Without a position in the world, it sits at its parent's origin.
pub fn create(key: Key, name: &str, blueprint: Blueprint, place: Place, position: Option<Vec3>) -> Command {
    create_several(key, vec![(name.to_owned(), blueprint)], place, position)
}

/// As [`create`], for each name and blueprint.
pub fn create_several(key: Key, entities: Vec<(String, Blueprint)>, place: Place, position: Option<Vec3>) -> Command {
    let subject = if let [(name, _)] = &entities[..] { name.clone() } else { format!("{} entities", entities.len()) };
    selecting(format!("Create {subject}"), key, move |editor| {
        let (mut created, first_place) = (Vec::new(), place);
        for (name, blueprint) in &entities {
            let place = created.last().copied().map_or(place, Place::After);
            let entity = match blueprint {
                Blueprint::Instance(asset) => editor.spawn(*asset, place)?,
                _ => editor.create_entity(name, place)?,
            };
            if let Blueprint::Component(class, values) | Blueprint::Aimed(class, values, _) = blueprint {
                editor.add_component(entity, class, values)?;
            }
            if let Blueprint::Aimed(.., rotation) = *blueprint {
                editor.set_transform(entity, Transform { rotation, ..Transform::IDENTITY })?;
            }
            if let Blueprint::Components(classes) = blueprint {
                classes.iter().try_for_each(|(class, values)| editor.add_component(entity, class, values).map(drop))?;
            }
            if let Some(position) = position {
                if matches!(first_place, Place::LastIn(None)) {
                    undo_pose_of_parent(editor, entity)?;
                }
                editor.set_world_position(entity, position)?;
            }
            created.push(entity);
        }
        tell_apart(editor, &created).map(|()| created)
    })
}

/// What is put at the top of a type goes into its root, and must not be stretched or turned by that.
fn undo_pose_of_parent(editor: &mut WorldEditor<'_>, entity: Key) -> Result<(), EditError> {
    let above = editor.world().world_matrix(editor.world().parent(entity));
    if above.matrix3 == glam::DMat3::IDENTITY || !above.inverse().is_finite() {
        return Ok(());
    }
    editor.set_local_matrix(entity, above.inverse() * editor.entity(entity)?.local().precise_matrix())
}

/// `verb` is "Delete" or "Cut".
pub fn delete(verb: &str, key: Key, world: &World, entities: &[Key]) -> Command {
    let topmost = world.topmost(entities);
    selecting(format!("{verb} {}", subject(world, &topmost)), key, move |editor| {
        editor.destroy_all(&topmost).map(|()| Vec::new())
    })
}

pub fn duplicate(key: Key, world: &World, entities: &[Key]) -> Command {
    let topmost = world.topmost(entities);
    selecting(format!("Duplicate {}", subject(world, &topmost)), key, move |editor| {
        let copies = editor.duplicate(&topmost)?;
        tell_apart(editor, &copies).map(|()| copies)
    })
}

pub fn paste(key: Key, snippet: Arc<Snippet>, place: Place) -> Command {
    selecting("Paste".to_owned(), key, move |editor| {
        let copies = editor.paste(&snippet, place)?;
        tell_apart(editor, &copies).map(|()| copies)
    })
}

/// The new parent is near the entities' centre, on the grid of this `step` if they are.
pub fn group(key: Key, world: &World, entities: &[Key], step: f64) -> Command {
    let topmost = world.topmost(entities);
    let pivot = arrange::onto_grid_of(world, &topmost, arrange::center(world, &topmost), step).as_vec3();
    selecting(format!("Group {}", subject(world, &topmost)), key, move |editor| {
        let group = editor.group_at(&topmost, "Group", Some(pivot))?;
        tell_apart(editor, &[group]).map(|()| vec![group])
    })
}

pub fn reparent(key: Key, world: &World, entities: &[Key], place: Place) -> Command {
    reparent_posed(key, world, world, entities, place)
}

/// As [`reparent`], but the entities stay where they are seen with the postures of `posed`.
pub fn reparent_posed(key: Key, world: &World, posed: &World, entities: &[Key], place: Place) -> Command {
    let entities = entities.to_vec();
    let parent = match place {
        Place::LastIn(parent) => parent,
        Place::Before(sibling) | Place::After(sibling) => world.parent(sibling),
    };
    let is_posed =
        |key: Option<Key>| key.iter().flat_map(|key| world.lineage(*key)).any(|key| posed.posture(key).is_some());
    let seen = |key| world.world_matrix_posed_as(posed, key);
    let mut carried = if posed.has_postures() { world.topmost(&entities) } else { Vec::new() };
    carried.retain(|key| world.parent(*key) != parent && (is_posed(parent) || is_posed(Some(*key))));
    let refits = Vec::from_iter(carried.into_iter().map(|key| (key, seen(parent).inverse() * seen(Some(key)))));
    selecting(format!("Move {} in the tree", subject(world, &entities)), key, move |editor| {
        editor.reparent(&entities, place)?;
        refits.into_iter().try_for_each(|(key, matrix)| editor.set_local_matrix(key, matrix)).map(|()| entities)
    })
}

/// A command that edits a world, then selects the entities that the edit names.
fn selecting(
    label: String,
    world: Key,
    edit: impl FnOnce(&mut WorldEditor<'_>) -> Result<Vec<Key>, EditError> + Send + 'static,
) -> Command {
    Command::new(label, move |transaction| {
        let entities = transaction.edit_world(world, edit)?;
        transaction.select(Selection::new(world, entities));
        Ok(())
    })
}
