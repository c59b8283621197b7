//! Rigid bodies: making them from `RigidBody` and `Character`, and what scripts do to them.

use glam::{Mat3, Vec3};
use loam_scene::builtin::{CHARACTER, RIGID_BODY};
use loam_scene::{Entity, Key, Record};
use rapier3d::prelude::{Collider, MassProperties, Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use crate::Physics;
use crate::frame::{Frame, TOP_SPEED, bounded, is_in_reach, is_same_place, is_same_pose};
use crate::settings::Fields;
use crate::sync::Node;

/// Bounds forces, impulses and torques.
const STRONGEST: f32 = 1e12;
/// Radians a second.
const TOP_SPIN: f32 = 1e3;

pub(crate) struct Body {
    pub entity: Key,
    pub serial: u64,
    pub kind: Kind,
    pub stretch: Mat3,
    /// Where a script has put a kinematic body. Its colliders are there already, for queries; the next step takes
    /// them back and makes the journey.
    pub target: Option<Pose>,
    values: Option<Record>,
    mass: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Dynamic,
    Kinematic,
    Static,
    Character,
}

impl Physics {
    /// Metres a second. That of a kinematic body is what its last step implied.
    pub fn velocity(&self, entity: Key) -> Option<Vec3> {
        self.rigid_body(entity).map(RigidBody::linvel)
    }

    /// Degrees a second, about the world's axes.
    pub fn angular_velocity(&self, entity: Key) -> Option<Vec3> {
        self.rigid_body(entity).map(|body| body.angvel().map(f32::to_degrees))
    }

    pub fn set_velocity(&mut self, entity: Key, velocity: Vec3) {
        self.act_on(entity, velocity, TOP_SPEED, |body, velocity| body.set_linvel(velocity, true));
    }

    pub fn set_angular_velocity(&mut self, entity: Key, degrees: Vec3) {
        self.act_on(entity, degrees.map(f32::to_radians), TOP_SPIN, |body, spin| body.set_angvel(spin, true));
    }

    /// Newtons throughout the next step, at a point of the world or else at the centre of mass.
    pub fn add_force(&mut self, entity: Key, force: Vec3, at: Option<Vec3>) {
        let handle = self.act_on(entity, force, STRONGEST, |body, force| match at {
            Some(point) if is_in_reach(point) => body.add_force_at_point(force, point, true),
            Some(_) => {}
            None => body.add_force(force, true),
        });
        self.forced.extend(handle);
    }

    /// Newton metres throughout the next step.
    pub fn add_torque(&mut self, entity: Key, torque: Vec3) {
        let handle = self.act_on(entity, torque, STRONGEST, |body, torque| body.add_torque(torque, true));
        self.forced.extend(handle);
    }

    /// Newton seconds at once, at a point of the world or else at the centre of mass.
    pub fn add_impulse(&mut self, entity: Key, impulse: Vec3, at: Option<Vec3>) {
        self.act_on(entity, impulse, STRONGEST, |body, impulse| {
            match at {
                Some(point) if is_in_reach(point) => body.apply_impulse_at_point(impulse, point, true),
                Some(_) => {}
                None => body.apply_impulse(impulse, true),
            }
            body.set_linvel(bounded(body.linvel(), TOP_SPEED).unwrap_or_default(), false);
            body.set_angvel(bounded(body.angvel(), TOP_SPIN).unwrap_or_default(), false);
        });
    }

    pub(crate) fn refresh_body(&mut self, node: &mut Node, key: Key, entity: &Entity, frame: Frame, is_nested: bool) {
        let Some((kind, fields)) = kind_of(entity) else { return self.remove_body(node) };
        let is_puppet = self.puppets.contains(&key);
        let kind = if is_puppet && kind == Kind::Dynamic { Kind::Kinematic } else { kind };
        let was = node.body.and_then(|handle| self.bodies.get(&handle)).map(|body| body.kind);
        if was.is_some_and(|was| (was == Kind::Character) != (kind == Kind::Character)) {
            self.remove_body(node);
        }
        let handle = *node.body.get_or_insert_with(|| {
            let mut builder = RigidBodyBuilder::new(kind.in_rapier()).pose(frame.pose);
            if kind == Kind::Dynamic {
                let spin = fields.vector("startAngularVelocity").map(f32::to_radians);
                builder = builder
                    .linvel(bounded(fields.vector("startVelocity"), TOP_SPEED).unwrap_or_default())
                    .angvel(bounded(spin, TOP_SPIN).unwrap_or_default());
            }
            self.joints.note_bodies_changed();
            self.rapier.insert_body(builder)
        });
        let body = self.bodies.entry(handle).or_insert_with(|| Body {
            entity: key,
            serial: node.serial,
            kind,
            stretch: frame.stretch,
            target: None,
            values: None,
            mass: 1.0,
        });
        body.stretch = frame.stretch;
        if is_nested {
            self.nested.insert(node.serial, handle);
        } else {
            self.nested.remove(&node.serial);
        }

        let is_changed = body.values.as_ref() != Some(fields.values) || body.kind != kind;
        if is_changed {
            (body.kind, body.values, body.mass) = (kind, Some(fields.values.clone()), fields.number("mass"));
            if kind != Kind::Character {
                configure(&mut self.rapier.bodies[handle], kind, fields);
                self.reshaped.push(handle);
            }
        }
        let pose = *self.rapier.bodies[handle].position();
        let has_moved = !is_same_pose(&pose, &frame.pose);
        if kind == Kind::Kinematic {
            if (frame.pose != pose || body.target.is_some()) && body.target.replace(frame.pose).is_none() {
                self.driven.push(handle);
            }
        } else {
            body.target = None;
            if has_moved {
                self.rapier.bodies[handle].set_position(frame.pose, true);
            }
        }
        if kind == Kind::Character {
            let is_teleported = !is_same_place(pose.translation, frame.pose.translation);
            self.refresh_character(node.serial, handle, is_changed.then_some(fields), is_teleported).is_puppet =
                is_puppet;
        }
    }

    /// Its colliders go too. Those of entities beneath it are made anew as the refresh reaches them.
    pub(crate) fn remove_body(&mut self, node: &mut Node) {
        let Some(handle) = node.body.take() else { return };
        for collider in self.rapier.bodies[handle].colliders().to_vec() {
            self.remove_collider(collider);
        }
        self.remove_character(node.serial);
        self.rapier.remove_body(handle);
        self.bodies.remove(&handle);
        self.nested.remove(&node.serial);
        self.joints.note_bodies_changed();
    }

    /// Spreads each body's mass evenly through its solid colliders.
    pub(crate) fn weigh_reshaped_bodies(&mut self) {
        self.reshaped.sort_unstable_by_key(|handle| handle.into_raw_parts());
        self.reshaped.dedup();
        for handle in self.reshaped.drain(..) {
            let Some(body) = self.bodies.get(&handle).filter(|body| body.kind == Kind::Dynamic) else { continue };
            let colliders = self.rapier.bodies[handle].colliders().iter().map(|handle| &self.rapier.colliders[*handle]);
            let mut spread: MassProperties = colliders.filter(|collider| !collider.is_sensor()).map(mass_of).sum();
            spread.set_mass(body.mass, true);
            let inertia = spread.principal_inertia();
            if !(inertia.is_finite() && inertia.min_element() > 0.0 && spread.local_com.is_finite()) {
                // That of a one-metre cube.
                spread = MassProperties::new(Vec3::ZERO, body.mass, Vec3::splat(body.mass / 6.0));
            }
            let rigid_body = &mut self.rapier.bodies[handle];
            rigid_body.set_additional_mass_properties(spread, true);
            rigid_body.recompute_mass_properties_from_colliders(&self.rapier.colliders);
        }
    }

    /// Where queries should find the body.
    pub(crate) fn shown_pose(&self, handle: RigidBodyHandle) -> Pose {
        self.bodies.get(&handle).and_then(|body| body.target).unwrap_or(*self.rapier.bodies[handle].position())
    }

    pub(crate) fn rigid_body(&self, entity: Key) -> Option<&RigidBody> {
        self.rapier.bodies.get(self.nodes.get(&entity)?.body?)
    }

    fn act_on(
        &mut self,
        entity: Key,
        vector: Vec3,
        limit: f32,
        act: impl FnOnce(&mut RigidBody, Vec3),
    ) -> Option<RigidBodyHandle> {
        let handle = self.nodes.get(&entity)?.body?;
        act(self.rapier.bodies.get_mut(handle).filter(|body| body.is_dynamic())?, bounded(vector, limit)?);
        Some(handle)
    }
}

impl Kind {
    fn in_rapier(self) -> RigidBodyType {
        match self {
            Self::Dynamic => RigidBodyType::Dynamic,
            Self::Kinematic | Self::Character => RigidBodyType::KinematicPositionBased,
            Self::Static => RigidBodyType::Fixed,
        }
    }
}

/// A `Character` takes the place of a `RigidBody` on the same entity.
pub(crate) fn kind_of(entity: &Entity) -> Option<(Kind, Fields<'_>)> {
    if let Some(fields) = Fields::first(entity, &CHARACTER) {
        return Some((Kind::Character, fields));
    }
    let fields = Fields::first(entity, &RIGID_BODY)?;
    let kind = match fields.text("kind").as_str() {
        "Kinematic" => Kind::Kinematic,
        "Static" => Kind::Static,
        _ => Kind::Dynamic,
    };
    Some((kind, fields))
}

fn configure(body: &mut RigidBody, kind: Kind, fields: Fields<'_>) {
    let is_locked = kind == Kind::Dynamic && fields.flag("lockRotation");
    body.set_body_type(kind.in_rapier(), true);
    body.set_gravity_scale(fields.number("gravityScale"), true);
    body.set_linear_damping(fields.number("damping"));
    body.set_angular_damping(fields.number("angularDamping"));
    body.enable_ccd(fields.flag("continuous"));
    if is_locked && body.is_rotation_locked() != [true; 3] {
        body.set_angvel(Vec3::ZERO, true);
    }
    body.lock_rotations(is_locked, true);
    if kind == Kind::Dynamic {
        // The setters wake it so lightly that it falls asleep again before a new gravity can move it.
        body.wake_up(true);
    }
}

fn mass_of(collider: &Collider) -> MassProperties {
    let shape = collider.shape();
    // Triangles need not enclose anything, so their box stands in for them.
    let mass = if shape.as_trimesh().is_some() {
        let bounds = shape.compute_local_aabb();
        MassProperties::from_cuboid(1.0, bounds.half_extents().max(Vec3::splat(0.01)))
            .transform_by(&Pose::from_translation(bounds.center()))
    } else {
        shape.mass_properties(1.0)
    };
    mass.transform_by(collider.position_wrt_parent().unwrap_or(&Pose::IDENTITY))
}
