//! What Repeat does: the last move, or a copy together with all that has moved and turned it since.

use glam::{DQuat, DVec3};
use loam_edit::commands::{Manoeuvre, Motion};
use loam_scene::{Key, Transform, arrange};

use super::Session;
use crate::placing::Pivot;

#[derive(Default)]
pub(super) struct Moves {
    last: Option<Manoeuvre>,
    copies: Option<Copies>,
}

/// The latest, as they were made. Comparing poses takes in undo and typed positions, which adding up drags would miss.
struct Copies {
    entities: Vec<Key>,
    made_by: Manoeuvre,
    pivot: Pivot,
    pose: (DVec3, DQuat),
}

impl Session {
    /// As it was made, before any later move of its copy.
    pub(crate) fn last_move(&self) -> Option<Manoeuvre> {
        self.moves.last
    }

    pub(crate) fn move_to_repeat(&self) -> Option<Manoeuvre> {
        self.way_of_copies().or(self.moves.last)
    }

    /// Call it once the manoeuvre has been made.
    pub(super) fn note_move(&mut self, made_by: Manoeuvre) {
        if matches!(made_by.motion, Motion::Scale { .. }) {
            self.moves.copies = None;
        } else if made_by.copies {
            let (entities, pivot) = (self.project.selection().entities().to_vec(), self.tools.placing.pivot);
            self.moves.copies = self.pose_of(&entities, pivot).map(|pose| Copies { entities, made_by, pivot, pose });
        }
        self.moves.last = self.way_of_copies().or(Some(made_by));
    }

    /// From the originals to where their copies are now, while those are the selection.
    fn way_of_copies(&self) -> Option<Manoeuvre> {
        let Copies { entities, made_by, pivot, pose } =
            self.moves.copies.as_ref().filter(|copies| copies.entities == self.project.selection().entities())?;
        let (place, axes) = self.pose_of(entities, *pivot)?;
        let (rotation, offset) = match made_by.motion {
            Motion::Translate(offset) => (DQuat::IDENTITY, offset),
            Motion::Rotate { rotation, .. } => (rotation, DVec3::ZERO),
            Motion::Carry { rotation, offset, .. } => (rotation, offset),
            Motion::Scale { .. } => return None,
        };
        let rotation = if axes == pose.1 { rotation } else { axes * pose.1.inverse() * rotation };
        let motion = Motion::Carry { pivot: place, rotation, offset: offset + place - pose.0 };
        Some(Manoeuvre { motion, about_each: *pivot == Pivot::Each, copies: true })
    }

    fn pose_of(&self, entities: &[Key], pivot: Pivot) -> Option<(DVec3, DQuat)> {
        let world = self.open_world()?.world;
        let active = world.world_matrix(Some(*entities.last()?));
        let place = if pivot == Pivot::Center { arrange::center(&world, entities) } else { active.translation };
        Some((place, Transform::IDENTITY.refitted(active).0.rotation.as_dquat().normalize()))
    }
}
