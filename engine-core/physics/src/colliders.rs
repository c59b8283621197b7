//! Rapier's colliders: one for each piece of a `Collider`, and one for a character's capsule.

use std::sync::Arc;

use loam_scene::builtin::COLLIDER;
use loam_scene::{Key, World};
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Pose,
    RigidBodyHandle, SharedShape,
};
use rustc_hash::FxHashMap;

use crate::Physics;
use crate::bodies::Kind;
use crate::fit::Fitter;
use crate::frame::{Frame, is_same_place, is_same_pose};
use crate::settings::{Fields, Layers};
use crate::shapes::upright_on;
use crate::sync::Node;

pub(crate) type Tags = FxHashMap<ColliderHandle, Tag>;

/// What a collider means to the world. When this changes the collider is made anew, so that its contacts are too.
#[derive(Clone, PartialEq)]
pub(crate) struct Tag {
    pub entity: Key,
    /// The entity of its body, or else its own.
    pub owner: Key,
    pub body: Option<RigidBodyHandle>,
    pub layers: Layers,
    pub role: Role,
    friction: f32,
    bounce: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Solid,
    Trigger,
    Capsule,
}

struct Wanted {
    tag: Tag,
    shape: SharedShape,
    /// Relative to the body, if there is one.
    pose: Pose,
}

impl Physics {
    pub(crate) fn refresh_colliders(
        &mut self,
        node: &mut Node,
        world: &World,
        key: Key,
        frame: Frame,
        body: Option<RigidBodyHandle>,
    ) {
        let wanted = self.wanted_colliders(node, world, key, frame, body);
        let mut old = std::mem::take(&mut node.colliders).into_iter();
        for wanted in wanted {
            let handle = match old.next() {
                Some(handle) if self.can_become(handle, &wanted) => self.reshape(handle, wanted),
                Some(unfit) => self.replace_collider(unfit, wanted),
                None => self.insert_collider(wanted),
            };
            self.show_collider(handle);
            node.colliders.push(handle);
        }
        old.for_each(|handle| self.remove_collider(handle));
    }

    pub(crate) fn remove_collider(&mut self, handle: ColliderHandle) {
        if let Some(tag) = self.tags.remove(&handle) {
            self.reshaped.extend(tag.body);
            self.rapier.remove_collider(handle);
        }
    }

    pub(crate) fn note_searched(&mut self, node: &mut Node, key: Key, searched: Vec<Key>) {
        if node.searched != searched {
            for old in &node.searched {
                if self.fitted_by.get(old) == Some(&key) {
                    self.fitted_by.remove(old);
                }
            }
            self.fitted_by.extend(searched.iter().map(|searched| (*searched, key)));
            node.searched = searched;
        }
    }

    /// Brings a body's colliders to where it is. Rapier would do so only in its next step, too late for queries.
    pub(crate) fn show_body(&mut self, handle: RigidBodyHandle) {
        for index in 0..self.rapier.bodies[handle].colliders().len() {
            self.show_collider(self.rapier.bodies[handle].colliders()[index]);
        }
    }

    fn show_collider(&mut self, handle: ColliderHandle) {
        let collider = &self.rapier.colliders[handle];
        if let Some((body, on_body)) = collider.parent().zip(collider.position_wrt_parent()) {
            let pose = self.shown_pose(body) * *on_body;
            if pose != *collider.position() {
                self.rapier.colliders[handle].set_position(pose);
            }
        }
        let parameters = &self.rapier.integration_parameters;
        let bounds = self.rapier.colliders[handle].compute_broad_phase_aabb(parameters, &self.rapier.bodies);
        self.rapier.broad_phase.set_aabb(parameters, handle, bounds);
    }

    fn wanted_colliders(
        &mut self,
        node: &mut Node,
        world: &World,
        key: Key,
        frame: Frame,
        body: Option<RigidBodyHandle>,
    ) -> Vec<Wanted> {
        let owner = body.and_then(|handle| self.bodies.get(&handle));
        let is_dynamic = owner.is_some_and(|owner| owner.kind == Kind::Dynamic);
        let owner = owner.map_or(key, |owner| owner.entity);
        let tag = |role, layers, friction, bounce| Tag { entity: key, owner, body, layers, role, friction, bounce };
        let on_body = match body {
            Some(_) if owner == key => Pose::IDENTITY,
            Some(body) => self.shown_pose(body).inv_mul(&frame.pose),
            None => frame.pose,
        };

        let mut wanted = Vec::new();
        if let Some(build) = self.characters.get(&node.serial).map(|character| &character.build) {
            wanted.extend(self.shapes.shape(&build.form()).map(|shape| Wanted {
                tag: tag(Role::Capsule, build.layers.clone(), 0.0, 0.0),
                shape,
                pose: upright_on(&frame.pose, build.height),
            }));
        }
        let mut old_terrains = std::mem::take(&mut node.terrains).into_iter();
        for fields in
            world.entity(key).into_iter().flat_map(|entity| Fields::all(entity, &loam_scene::builtin::TERRAIN))
        {
            let field =
                node.terrains.push_mut(crate::terrains::Field::of(fields.values, frame.stretch, old_terrains.next()));
            let tag = tag(Role::Solid, Fields::new(&COLLIDER, fields.values).layers(), fields.number("friction"), 0.0);
            wanted.push(Wanted { tag, shape: field.shape.clone(), pose: on_body * field.pose });
        }
        let mut fitter = Fitter { world, assets: &*self.assets, shapes: &mut self.shapes, searched: Vec::new() };
        for fields in world.entity(key).into_iter().flat_map(|entity| Fields::all(entity, &COLLIDER)) {
            let role = if fields.flag("trigger") { Role::Trigger } else { Role::Solid };
            let tag = tag(role, fields.layers(), fields.number("friction"), fields.number("bounce"));
            for piece in fitter.pieces(key, fields, frame.stretch, is_dynamic) {
                let shape = fitter.shapes.shape(&piece.form);
                wanted.extend(shape.map(|shape| Wanted { tag: tag.clone(), shape, pose: on_body * piece.pose }));
            }
        }
        for piece in world.entity(key).into_iter().flat_map(|entity| crate::brushes::pieces(entity, frame.stretch)) {
            let usual = Fields::new(&COLLIDER, const { &loam_scene::Record::EMPTY });
            let tag = tag(Role::Solid, usual.layers(), usual.number("friction"), usual.number("bounce"));
            wanted.extend(fitter.shapes.shape(&piece.form).map(|shape| Wanted {
                tag,
                shape,
                pose: on_body * piece.pose,
            }));
        }
        let searched = fitter.searched;
        self.note_searched(node, key, searched);
        wanted
    }

    /// Rapier keeps the points of a contact for as long as nothing moves, even if a shape has since left them behind.
    fn can_become(&self, handle: ColliderHandle, Wanted { tag, shape, .. }: &Wanted) -> bool {
        let keeps_its_contacts = || {
            let old = self.rapier.colliders[handle].shared_shape();
            let is_alike = || {
                let [a, b] = [old, shape].map(|shape| shape.compute_local_aabb());
                old.shape_type() == shape.shape_type() && is_same_place(a.mins, b.mins) && is_same_place(a.maxs, b.maxs)
            };
            Arc::ptr_eq(&old.0, &shape.0)
                || is_alike()
                || !self.rapier.narrow_phase.contact_pairs_with(handle).any(|pair| pair.has_any_active_contact())
        };
        self.tags.get(&handle) == Some(tag) && keeps_its_contacts()
    }

    fn replace_collider(&mut self, old: ColliderHandle, wanted: Wanted) -> ColliderHandle {
        let is_ground =
            wanted.tag.role == Role::Solid && self.tags.get(&old).is_some_and(|it| it.layers == wanted.tag.layers);
        self.remove_collider(old);
        let new = self.insert_collider(wanted);
        if is_ground {
            self.characters.values_mut().for_each(|character| character.follow_ground(old, new));
        }
        new
    }

    fn reshape(&mut self, handle: ColliderHandle, Wanted { tag, shape, pose }: Wanted) -> ColliderHandle {
        let collider = &self.rapier.colliders[handle];
        let has_moved = !is_same_pose(collider.position_wrt_parent().unwrap_or(collider.position()), &pose);
        let is_new_shape = !Arc::ptr_eq(&collider.shared_shape().0, &shape.0);
        if is_new_shape {
            self.rapier.colliders[handle].set_shape(shape);
        }
        match tag.body {
            Some(_) if has_moved => self.rapier.colliders[handle].set_position_wrt_parent(pose),
            None if has_moved => self.rapier.colliders[handle].set_position(pose),
            _ => {}
        }
        self.reshaped.extend(tag.body.filter(|_| has_moved || is_new_shape));
        handle
    }

    fn insert_collider(&mut self, Wanted { tag, shape, pose }: Wanted) -> ColliderHandle {
        let mut builder = ColliderBuilder::new(shape)
            .position(pose)
            .density(0.0)
            .friction(tag.friction)
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution(tag.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .active_events(ActiveEvents::COLLISION_EVENTS);
        if tag.role == Role::Trigger {
            let moving = ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED;
            builder = builder.sensor(true).active_collision_types(moving);
        }
        if tag.role == Role::Capsule || !tag.layers.ignored.is_empty() {
            builder = builder.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::FILTER_INTERSECTION_PAIR);
        }
        let handle = self.rapier.insert_collider(builder, tag.body);
        self.reshaped.extend(tag.body);
        self.tags.insert(handle, tag);
        handle
    }
}
