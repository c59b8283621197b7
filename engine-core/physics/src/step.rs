//! Advancing time, and turning the poses that result back into local transforms.

use std::sync::PoisonError;

use glam::DAffine3;
use loam_scene::{Key, Transform, World};
use rapier3d::prelude::{Pose, RigidBodyHandle};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bodies::Kind;
use crate::contacts::Listener;
use crate::frame::{Frame, TOP_SPEED};
use crate::{Event, Physics};

/// Seconds. A longer step is cut into slices.
const LONGEST_SLICE: f32 = 1.0 / 60.0;
/// Seconds. Anything shorter counts as no time, and of anything longer the rest is dropped.
const STEP_BOUNDS: [f32; 2] = [1e-6, 2.0];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stepped {
    /// The new local transforms of what moved. They must be stored, and need not be reported as touched.
    pub poses: Vec<(Key, Transform)>,
    pub events: Vec<Event>,
}

/// A kinematic body's way through one step.
struct Journey {
    body: RigidBodyHandle,
    from: Pose,
    to: Pose,
}

impl Physics {
    pub fn step(&mut self, world: &World, dt: f32) -> Stepped {
        self.sync(world, &[]);
        let (dt, slices) = slices_of(dt);
        let journeys = self.begin_journeys(dt);
        let (mut events, mut moved) = (Vec::new(), Vec::new());
        for slice in 1..=slices {
            for Journey { body, from, to } in &journeys {
                let pose = if slice == slices { *to } else { from.lerp(to, slice as f32 / slices as f32) };
                self.rapier.bodies[*body].set_next_kinematic_position(pose);
            }
            self.simulate(dt / slices as f32);
            self.contacts.report(&self.tags, &mut events);
            moved.extend(self.rapier.islands.active_bodies());
        }
        for handle in self.forced.drain(..) {
            if let Some(body) = self.rapier.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
        self.characters.values_mut().for_each(|character| character.forget_orders());
        moved.extend(self.characters.values().map(|character| character.body));
        Stepped { poses: self.local_poses(world, moved), events }
    }

    fn begin_journeys(&mut self, dt: f32) -> Vec<Journey> {
        let mut journeys = Vec::new();
        for body in std::mem::take(&mut self.driven) {
            let Some(to) = self.bodies.get_mut(&body).and_then(|body| body.target.take()) else { continue };
            let from = *self.rapier.bodies[body].position();
            // A leap is no motion to pass on to whatever is near.
            if from.translation.distance(to.translation) >= TOP_SPEED * dt {
                self.rapier.bodies[body].set_position(to, true);
            } else {
                journeys.push(Journey { body, from, to });
                self.show_body(body);
            }
        }
        journeys
    }

    fn simulate(&mut self, dt: f32) {
        for body in self.joints.driven_bodies() {
            if self.rapier.bodies.get(body).is_some_and(|body| body.is_dynamic()) {
                self.rapier.wake_up(body, true);
            }
        }
        let footing = self.prepare_characters(dt);
        let listener = Listener { tags: &self.tags, footing, changes: Default::default() };
        self.rapier.integration_parameters.dt = dt;
        self.rapier.step_with_events(&listener, &listener);
        self.contacts.changes.extend(listener.changes.into_inner().unwrap_or_else(PoisonError::into_inner));
        // Rapier switches off a body whose numbers overflowed. It has been stopped at its last good pose, so it may go on.
        for body in self.rapier.quarantine().bodies().to_vec() {
            self.rapier.bodies[body].set_enabled(true);
        }
        self.move_characters(dt);
    }

    fn local_poses(&mut self, world: &World, mut moved: Vec<RigidBodyHandle>) -> Vec<(Key, Transform)> {
        let mut seen = FxHashSet::default();
        moved.retain(|handle| {
            self.bodies.get(handle).is_some_and(|body| !self.nested.contains_key(&body.serial)) && seen.insert(*handle)
        });
        let mut placed = FxHashMap::default();
        let mut poses: Vec<_> = moved.into_iter().filter_map(|body| self.local_pose(world, body, &placed)).collect();
        if self.nested.is_empty() {
            return poses;
        }

        // A body beneath another is placed after it, and must be even when asleep, since its parent may have moved.
        placed.extend(poses.iter().copied());
        let mut nested: Vec<_> =
            self.nested.values().filter_map(|handle| Some((*handle, self.bodies.get(handle)?))).collect();
        nested.sort_by_cached_key(|(_, body)| world.lineage(body.entity).count());
        for (handle, body) in nested {
            let is_carried = world.lineage(body.entity).any(|key| placed.contains_key(&key));
            if matches!(body.kind, Kind::Kinematic | Kind::Static) {
                self.stale.extend(is_carried.then_some(body.entity));
            } else if let Some((key, pose)) = self.local_pose(world, handle, &placed) {
                placed.insert(key, pose);
                poses.push((key, pose));
            }
        }
        poses
    }

    /// `placed` holds the transforms that this step has already changed.
    pub(crate) fn local_pose(
        &self,
        world: &World,
        handle: RigidBodyHandle,
        placed: &FxHashMap<Key, Transform>,
    ) -> Option<(Key, Transform)> {
        let body = self.bodies.get(&handle).filter(|body| matches!(body.kind, Kind::Dynamic | Kind::Character))?;
        if self.puppets.contains(&body.entity) {
            return None;
        }
        let (entity, pose) = (world.entity(body.entity)?, *self.rapier.bodies[handle].position());
        let old = world.local(body.entity, entity);
        let mut new = Transform { position: pose.translation, rotation: pose.rotation, ..old };
        if let Some(parent) = entity.parent {
            let local = |key| placed.get(&key).copied().or_else(|| Some(world.local(key, world.entity(key)?)));
            let above = (world.lineage(parent).filter_map(local))
                .fold(DAffine3::IDENTITY, |matrix, local| local.precise_matrix() * matrix);
            let matrix = above.inverse() * Frame { pose, stretch: body.stretch }.matrix();
            if !matrix.is_finite() {
                return None;
            }
            new = Transform { scale: old.scale, ..old.refitted(matrix).0 };
        }
        if new.rotation.abs_diff_eq(old.rotation, 2e-7) || new.rotation.abs_diff_eq(-old.rotation, 2e-7) {
            new.rotation = old.rotation;
        }
        (new != old && new.position.is_finite() && new.rotation.is_finite()).then_some((body.entity, new))
    }
}

/// The seconds that count of a step, and how many slices they are cut into.
pub(crate) fn slices_of(dt: f32) -> (f32, u32) {
    let dt = if dt >= STEP_BOUNDS[0] { dt.min(STEP_BOUNDS[1]) } else { 0.0 };
    (dt, (dt / LONGEST_SLICE - 0.01).ceil().max(f32::from(dt > 0.0)) as u32)
}
