use loam_scene::brush::Brush;
use loam_scene::{EditError, Key, World, builtin};

use super::naming::subject;
use crate::{Command, Selection};

/// Cuts these brushes out of the others that they overlap, deletes them, and selects what was cut.
///
/// A brush that is hidden, locked or inactive is spared, and one that is wholly covered is deleted.
pub fn subtract_brushes(key: Key, world: &World, entities: &[Key]) -> Command {
    let cutters = placed(world, entities);
    let names = subject(world, &Vec::from_iter(cutters.iter().map(|(entity, ..)| *entity)));
    Command::new(format!("Subtract {names}"), move |transaction| {
        let cut = transaction.edit_world(key, |editor| {
            let (world, mut changes) = (editor.world(), Vec::new());
            let is_exposed = |key: Key| {
                cutters.iter().all(|(cutter, ..)| *cutter != key)
                    && world.entity(key).is_some_and(|it| it.is_active() && !it.is_hidden() && !it.is_locked())
            };
            let mut holders = Vec::from_iter(world.having(|class| *class == builtin::BRUSH.id).map(|(key, _)| key));
            world.sort_in_tree_order(&mut holders);
            let brushes = holders.into_iter().filter_map(|key| Some((key, world.placed_brush(key)?)));
            for (entity, (component, before)) in brushes.filter(|(key, _)| world.lineage(*key).all(is_exposed)) {
                let cut =
                    |rest: Option<Brush>, (.., cutter): &(_, _, Brush)| rest.map_or(Ok(None), |it| it.without(cutter));
                let after = cutters.iter().try_fold(Some(before.clone()), cut)?;
                changes.extend((after.as_ref() != Some(&before)).then_some((entity, component, after)));
            }
            if changes.is_empty() {
                return Err(EditError(format!("Nothing was subtracted: no other brush overlaps {names}")));
            }
            let mut gone = Vec::from_iter(cutters.iter().map(|(entity, component, _)| (*entity, *component)));
            let mut cut = Vec::new();
            for (entity, component, after) in changes {
                match after {
                    Some(brush) => editor.set_placed_brush(entity, component, &brush).map(|()| cut.push(entity))?,
                    None => gone.push((entity, component)),
                }
            }
            for (entity, component) in gone {
                // What hangs on the entity is not the brush's to take along.
                if editor.entity(entity)?.components.len() == 1 && editor.world().children(Some(entity)).is_empty() {
                    editor.destroy(entity)?;
                } else {
                    editor.remove_component(entity, component)?;
                }
            }
            Ok(cut)
        })?;
        transaction.select(Selection::new(key, cut));
        Ok(())
    })
}

/// `thickness` is in the world's metres, whatever the entities' scale.
pub fn hollow_brushes(key: Key, world: &World, entities: &[Key], thickness: f64) -> Command {
    let brushes = placed(world, entities);
    let names = subject(world, &Vec::from_iter(brushes.iter().map(|(entity, ..)| *entity)));
    Command::new(format!("Hollow {names}"), move |transaction| {
        transaction.edit_world(key, |editor| {
            (brushes.iter()).try_for_each(|(entity, key, brush)| {
                editor.set_placed_brush(*entity, *key, &brush.hollowed(thickness)?)
            })
        })
    })
}

/// Each entity that has a brush, with that component and its geometry.
fn placed(world: &World, entities: &[Key]) -> Vec<(Key, Key, Brush)> {
    let placed = |entity: &Key| world.placed_brush(*entity).map(|(component, brush)| (*entity, component, brush));
    entities.iter().filter_map(placed).collect()
}
