//! Joints. Each takes the poses that its two bodies have when it appears as its zero.

use std::collections::BTreeMap;

use glam::{DAffine3, Quat, Vec3};
use loam_scene::builtin::JOINT;
use loam_scene::{Component, Entity, Key, Record, World};
use rapier3d::prelude::{GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, Pose, RigidBodyHandle};
use rustc_hash::FxHashMap;

use crate::Physics;
use crate::frame::is_in_reach;
use crate::settings::{Fields, enabled};

/// How sharply a motor corrects its speed. Its force is what limits it.
const MOTOR_GAIN: f32 = 1e4;

#[derive(Default)]
pub(crate) struct Joints {
    /// The entities that have joints, by serial.
    holders: BTreeMap<u64, Holder>,
    changed: Vec<u64>,
    /// Any joint may have gained or lost an end.
    have_bodies_changed: bool,
    /// Each `other` and its ancestors. They need have no body, whose coming or going would tell of a change.
    supports: FxHashMap<Key, Standing>,
}

/// An entity's parent, and whether it is active.
type Standing = (Option<Key>, bool);

struct Holder {
    entity: Key,
    is_live: bool,
    ties: Vec<Tie>,
}

struct Tie {
    component: Key,
    values: Record,
    /// The other body, then its own.
    bodies: [RigidBodyHandle; 2],
    frames: [Pose; 2],
    handle: ImpulseJointHandle,
    is_driven: bool,
}

impl Joints {
    pub(crate) fn note(&mut self, serial: u64, entity: Key, is_live: bool) {
        if is_live || self.holders.contains_key(&serial) {
            self.holders.entry(serial).or_insert(Holder { entity, is_live, ties: Vec::new() }).is_live = is_live;
            self.changed.push(serial);
        }
    }

    pub(crate) fn note_bodies_changed(&mut self) {
        self.have_bodies_changed = true;
    }

    pub(crate) fn note_touched(&mut self, key: Key, entity: Option<&Entity>) {
        self.have_bodies_changed |= self.supports.get(&key).is_some_and(|known| Some(*known) != entity.map(standing));
    }

    /// The bodies that a motor turns, which must not fall asleep however slowly it does so.
    pub(crate) fn driven_bodies(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.holders.values().flat_map(|holder| &holder.ties).filter(|tie| tie.is_driven).flat_map(|tie| tie.bodies)
    }
}

impl Physics {
    pub(crate) fn tie_joints(&mut self, world: &World) {
        let mut changed = std::mem::take(&mut self.joints.changed);
        if std::mem::take(&mut self.joints.have_bodies_changed) {
            changed = self.joints.holders.keys().copied().collect();
            self.joints.supports.clear();
        }
        for serial in changed {
            let Some(mut holder) = self.joints.holders.remove(&serial) else { continue };
            let mut old = std::mem::take(&mut holder.ties);
            let entity = world.entity(holder.entity).filter(|_| holder.is_live);
            for component in entity.into_iter().flat_map(|entity| enabled(entity, &JOINT)) {
                holder.ties.extend(self.tie(world, holder.entity, component, &mut old));
            }
            for tie in old {
                self.rapier.remove_impulse_joint(tie.handle);
            }
            if holder.is_live {
                self.joints.holders.insert(serial, holder);
            }
        }
    }

    /// Takes from `old` the tie that can be kept.
    fn tie(&mut self, world: &World, entity: Key, component: &Component, old: &mut Vec<Tie>) -> Option<Tie> {
        let fields = Fields::new(&JOINT, &component.values);
        let other = fields.value("other").as_entity();
        let supports = other.into_iter().flat_map(|other| world.lineage(other));
        self.joints.supports.extend(supports.filter_map(|key| Some((key, standing(world.entity(key)?)))));
        let bodies =
            [other, Some(entity)].map(|key| key.and_then(|key| self.body_over(world, key)).unwrap_or(self.earth));
        if bodies[0] == bodies[1] || other.is_some_and(|other| !world.is_active_in_tree(other)) {
            return None;
        }
        let is_placed_alike = |tie: &Tie| {
            let was = Fields::new(&JOINT, &tie.values);
            (tie.component, tie.bodies) == (component.key, bodies)
                && (tie.values == component.values
                    || ["kind", "anchor", "axis"].iter().all(|name| was.value(name) == fields.value(name)))
        };
        let frames = match old.iter().position(is_placed_alike) {
            Some(index) if old[index].values == component.values => return Some(old.remove(index)),
            Some(index) => old[index].frames,
            None => {
                let (anchor, axis) = placement(fields, world.world_matrix(Some(entity)))?;
                let frame = Pose::from_parts(anchor, Quat::from_rotation_arc(Vec3::X, axis));
                bodies.map(|body| self.shown_pose(body).inv_mul(&frame))
            }
        };
        let handle = self.rapier.insert_impulse_joint(bodies[0], bodies[1], joint(fields, frames));
        let is_driven = fields.flag("motor") && fields.number("motorSpeed") != 0.0;
        Some(Tie { component: component.key, values: component.values.clone(), bodies, frames, handle, is_driven })
    }
}

fn standing(entity: &Entity) -> Standing {
    (entity.parent, entity.is_active())
}

/// The anchor and axis in the world, given the entity's matrix.
pub(crate) fn placement(fields: Fields<'_>, matrix: DAffine3) -> Option<(Vec3, Vec3)> {
    let anchor = matrix.transform_point3(fields.vector("anchor").as_dvec3()).as_vec3();
    let unscaled = |index: usize| matrix.matrix3.col(index).normalize_or_zero().as_vec3();
    let axis = glam::Mat3::from_cols(unscaled(0), unscaled(1), unscaled(2)) * fields.vector("axis");
    is_in_reach(anchor).then(|| (anchor, axis.normalize_or(Vec3::Y)))
}

fn joint(fields: Fields<'_>, frames: [Pose; 2]) -> GenericJoint {
    let (locked, free) = match fields.text("kind").as_str() {
        "Fixed" => (JointAxesMask::LOCKED_FIXED_AXES, None),
        "Slider" => (JointAxesMask::LOCKED_PRISMATIC_AXES, Some((JointAxis::LinX, 1.0, f32::MAX))),
        _ => (JointAxesMask::LOCKED_REVOLUTE_AXES, Some((JointAxis::AngX, 1f32.to_radians(), 180.0))),
    };
    let mut joint = GenericJoint::new(locked);
    joint.set_local_frame1(frames[0]).set_local_frame2(frames[1]).set_contacts_enabled(fields.flag("collide"));
    if let Some((axis, unit, widest)) = free {
        if fields.flag("limited") {
            let [min, max] = ["min", "max"].map(|name| fields.number(name).clamp(-widest, widest) * unit);
            joint.set_limits(axis, [min.min(max), min.max(max)]);
        }
        if fields.flag("motor") {
            joint.set_motor_velocity(axis, fields.number("motorSpeed") * unit, MOTOR_GAIN);
            joint.set_motor_max_force(axis, fields.number("motorForce"));
        }
    }
    joint
}
