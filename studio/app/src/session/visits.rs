//! Going into a type and coming back. An open type is on the stage like any world, so every tool works on it.

use glam::{Affine3A, DAffine3};
use loam_edit::Selection;
use loam_runtime::Backdrop;
use loam_scene::{AssetKind, Key, World};

use super::{OpenWorld, Session};

#[derive(Default)]
pub(crate) struct Visits {
    /// The way to the open type, from the outside in. It is empty while a world is open.
    pub(crate) trail: Vec<Visit>,
    /// The instance in whose place the next type is to open.
    pub(super) wanted_place: Option<Key>,
    /// If the last arrival was into a type in place: from the space that was left to the type's.
    pub(crate) crossing: Option<Affine3A>,
}

pub(crate) struct Visit {
    pub(crate) from: Selection,
    /// The instance there that the type stands in for.
    pub(crate) place: Option<Key>,
}

impl Session {
    pub(crate) fn is_type(&self, key: Key) -> bool {
        self.project.assets().kind(key) == Some(AssetKind::Type)
    }

    /// Call it when another world or type has been put on the stage.
    pub(super) fn note_arrival(&mut self, open: &OpenWorld, from: Selection) {
        let (place, is_type) = (self.visits.wanted_place.take(), self.is_type(open.key));
        self.visits.crossing = None;
        let trail = &mut self.visits.trail;
        let known = trail.iter().position(|visit| visit.from.world() == Some(open.key));
        match known {
            _ if !is_type => trail.clear(),
            Some(depth) => trail.truncate(depth),
            None => trail.push(Visit { from, place }),
        }
        trail.retain(|visit| visit.from.world().is_some_and(|key| self.project.assets().get(key).is_some()));
        let Some((key, left_out)) = trail.last().and_then(|visit| visit.from.world().zip(visit.place)) else { return };
        let Ok(around) = self.project.assets().world(key) else { return };
        if around.entity(left_out).is_some_and(|instance| instance.instance_of() == Some(open.key)) {
            let matrix = crossing(&around, left_out, &open.world);
            self.stage.surround(key, &around, Backdrop { matrix, left_out });
            self.visits.crossing = known.is_none().then_some(matrix);
        }
    }

    /// Selects what was selected in the world from which the open type was reached.
    pub(super) fn leave_types(&mut self) {
        if self.project.selection().world().is_some_and(|key| self.is_type(key)) {
            let in_world = |visit: &&Visit| visit.from.world().is_some_and(|key| !self.is_type(key));
            let start = || self.project.start_world().map(|world| Selection::new(world, []));
            let back = self.visits.trail.iter().find(in_world).map(|visit| visit.from.clone()).or_else(start);
            self.project.select(back.unwrap_or_default());
        }
    }

    /// Closes the open type's tab, and goes back to where it was opened from.
    pub(super) fn close_type(&mut self) {
        let Some(closed) = self.project.selection().world() else { return };
        match self.visits.trail.last() {
            Some(visit) => self.project.select(visit.from.clone()),
            None => self.leave_types(),
        }
        self.close_world_tab(closed);
    }
}

/// The matrix that lays an instance onto its type. If either is scaled flat there is none, and scale is left out.
fn crossing(around: &World, instance: Key, type_world: &World) -> Affine3A {
    let by = |pose: fn(&World, Option<Key>) -> DAffine3| {
        (pose(type_world, type_world.root()) * pose(around, Some(instance)).inverse()).as_affine3a()
    };
    let exact = by(World::world_matrix);
    if exact.is_finite() && exact.inverse().is_finite() { exact } else { by(unscaled) }
}

fn unscaled(world: &World, key: Option<Key>) -> DAffine3 {
    let rotations = key.into_iter().flat_map(|key| world.lineage(key)).filter_map(|key| world.entity(key));
    let rotation = rotations.fold(glam::Quat::IDENTITY, |below, entity| entity.local().rotation * below);
    DAffine3::from_rotation_translation(rotation.normalize().as_dquat(), world.world_matrix(key).translation)
}
