//! What the gizmo and the arranging tools do to entities.

use glam::DAffine3;
use loam_scene::arrange::{self, Motion};
use loam_scene::{EditError, Entity, Inheritance, Key, World, WorldEditor};

use super::subject;
use crate::{Command, Selection};

/// A motion, and how a selection takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manoeuvre {
    pub motion: Motion,
    /// Each entity turns and scales about its own origin.
    pub about_each: bool,
    /// Copies move instead, and become the selection.
    pub copies: bool,
}

/// Applies a motion to entities. One whose ancestor is among them moves only with that ancestor.
pub fn transform(key: Key, world: &World, entities: &[Key], motion: Motion) -> Command {
    manoeuvre(key, world, world, entities, Manoeuvre { motion, about_each: false, copies: false })
}

/// As [`transform`], for entities whose ancestors are seen with the postures of `posed`.
pub fn manoeuvre(key: Key, world: &World, posed: &World, entities: &[Key], manoeuvre: Manoeuvre) -> Command {
    let Manoeuvre { motion, about_each, copies } = manoeuvre;
    let carried = if posed.has_postures() { world.topmost(entities) } else { Vec::new() };
    let posed_parents =
        Vec::from_iter(carried.iter().map(|key| world.world_matrix_posed_as(posed, world.parent(*key))));
    let verb = match motion {
        _ if copies => "Duplicate",
        Motion::Translate(_) | Motion::Carry { .. } => "Move",
        Motion::Rotate { .. } => "Rotate",
        Motion::Scale { .. } => "Scale",
    };
    arranging(verb, key, world, entities, move |editor, originals| {
        let moved = if copies { arrange::copy(editor, originals)? } else { originals.to_vec() };
        let mut parents = Inheritance::default();
        for (index, &key) in moved.iter().enumerate() {
            let (world, entity) = (editor.world(), editor.entity(key)?);
            let inherit = |above: DAffine3, key, it: &Entity| above * world.local(key, it).precise_matrix();
            let stored = || parents.at(world, entity.parent, DAffine3::IDENTITY, inherit);
            let parent = posed_parents.get(index).copied().or_else(stored).unwrap_or(DAffine3::IDENTITY);
            let local = entity.local();
            let motion = if about_each { motion.about(parent.transform_point3(local.position.into())) } else { motion };
            editor.set_transform(key, motion.applied_to(local, parent))?;
        }
        Ok(copies.then_some(moved))
    })
}

/// A step named by a verb and its subject. `edit` gets the topmost of the entities, and may give others to select.
pub fn arranging(
    verb: &str,
    key: Key,
    world: &World,
    entities: &[Key],
    edit: impl FnOnce(&mut WorldEditor<'_>, &[Key]) -> Result<Option<Vec<Key>>, EditError> + Send + 'static,
) -> Command {
    let topmost = world.topmost(entities);
    Command::new(format!("{verb} {}", subject(world, &topmost)), move |transaction| {
        if let Some(selected) = transaction.edit_world(key, |editor| edit(editor, &topmost))? {
            transaction.select(Selection::new(key, selected));
        }
        Ok(())
    })
}

/// Runs a command, and then applies a motion to what it selected.
pub fn then_move(command: Command, motion: Motion) -> Command {
    Command::new(command.label, move |transaction| {
        (command.action)(transaction)?;
        let selection = transaction.selection().clone();
        let Some(world) = selection.world() else { return Ok(()) };
        transaction.edit_world(world, |editor| arrange::move_each(editor, selection.entities(), |_, _| motion))
    })
}
