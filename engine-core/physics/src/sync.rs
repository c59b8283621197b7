//! Keeping rapier in step with the world.
//!
//! A change to an entity may matter to any physical entity beneath it. So those and their ancestors are *watched*,
//! and a touched entity is followed down through its watched children only. Any other costs a few look-ups.

use glam::DAffine3;
use loam_scene::builtin::{BRUSH, CHARACTER, COLLIDER, JOINT, RIGID_BODY, TERRAIN};
use loam_scene::{Entity, Key, World};
use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};

use crate::Physics;
use crate::frame::Frame;
use crate::settings::{Fields, is_physical};

/// What one entity has in the simulation.
#[derive(Default)]
pub(crate) struct Node {
    /// Counts up as entities appear, to order them without their keys.
    pub serial: u64,
    pub body: Option<RigidBodyHandle>,
    pub colliders: Vec<ColliderHandle>,
    pub terrains: Vec<crate::terrains::Field>,
    /// Its entries in [`Physics::fitted_by`].
    pub searched: Vec<Key>,
}

/// What an entity takes from its ancestors.
#[derive(Clone, Copy)]
struct Inherited {
    matrix: DAffine3,
    is_active: bool,
    body: Option<RigidBodyHandle>,
}

impl Physics {
    /// Takes in a whole world. Call it once, before anything else.
    pub fn load(&mut self, world: &World) {
        for (key, _) in world.having(|_| true).filter(|(_, entity)| is_physical(entity)) {
            self.watch(world, key);
        }
        if !self.watched.is_empty() {
            let roots: Vec<_> = world.children(None).iter().copied().filter(|key| self.watched.contains(key)).collect();
            self.refresh(world, &roots);
        }
    }

    /// Takes in the entities that came, went or changed. They may repeat, and come in any order.
    pub fn sync(&mut self, world: &World, touched: &[Key]) {
        let (mut changed, mut gone) = (Vec::new(), Vec::new());
        let stale = std::mem::take(&mut self.stale);
        for &key in touched.iter().chain(&stale) {
            let entity = world.entity(key);
            self.joints.note_touched(key, entity.map(|entity| &**entity));
            if !self.fitted_by.is_empty() {
                let parent = entity.and_then(|entity| entity.parent);
                changed.extend([Some(key), parent].iter().flatten().filter_map(|key| self.fitted_by.get(key)));
            }
            match entity {
                Some(entity) if is_physical(entity) || self.watched.contains(&key) => {
                    self.watch(world, key);
                    changed.push(key);
                }
                Some(_) => {}
                None => {
                    self.watched.remove(&key);
                    gone.extend(self.nodes.get(&key).map(|node| (node.serial, key)));
                }
            }
        }
        if changed.is_empty() && gone.is_empty() {
            return self.tie_joints(world);
        }
        gone.sort_unstable_by_key(|(serial, _)| *serial);
        for (_, key) in gone {
            self.remove_node(key);
        }
        let mut roots = world.topmost(&changed);
        world.sort_in_tree_order(&mut roots);
        self.refresh(world, &roots);
    }

    /// Whether a new posture of this entity must be synced. Colliders are fitted to meshes at rest, so few must.
    pub fn follows(&self, key: Key) -> bool {
        self.watched.contains(&key)
    }

    /// The body at or above the entity.
    pub(crate) fn body_over(&self, world: &World, key: Key) -> Option<RigidBodyHandle> {
        world.lineage(key).find_map(|key| self.nodes.get(&key)?.body)
    }

    fn watch(&mut self, world: &World, key: Key) {
        self.watched.insert(key);
        for ancestor in world.lineage(key).skip(1) {
            if !self.watched.insert(ancestor) {
                break;
            }
        }
    }

    fn refresh(&mut self, world: &World, roots: &[Key]) {
        let mut stack = Vec::new();
        for &root in roots {
            let parent = world.parent(root);
            let inherited = Inherited {
                matrix: world.world_matrix(parent),
                is_active: parent.is_none_or(|parent| world.is_active_in_tree(parent)),
                body: parent.and_then(|parent| self.body_over(world, parent)),
            };
            stack.push((root, inherited));
            while let Some((key, above)) = stack.pop() {
                let Some(entity) = world.entity(key) else { continue };
                let here = self.refresh_entity(world, key, entity, above);
                let waiting = stack.len();
                let children = world.children(Some(key)).iter().rev().filter(|child| self.watched.contains(*child));
                stack.extend(children.map(|child| (*child, here)));
                if stack.len() == waiting && !is_physical(entity) {
                    self.watched.remove(&key);
                }
            }
        }
        self.weigh_reshaped_bodies();
        self.tie_joints(world);
        self.settle_characters();
    }

    fn refresh_entity(&mut self, world: &World, key: Key, entity: &Entity, above: Inherited) -> Inherited {
        let local = world.local(key, entity);
        let matrix = above.matrix * local.precise_matrix();
        let is_active = above.is_active && entity.is_active();
        let takes_part = is_active
            && [&BRUSH, &COLLIDER, &RIGID_BODY, &CHARACTER, &JOINT, &TERRAIN]
                .iter()
                .any(|class| Fields::first(entity, class).is_some());
        let Some(frame) = takes_part.then(|| Frame::of(matrix, local.scale)).flatten() else {
            self.remove_node(key);
            return Inherited { matrix, is_active, ..above };
        };
        let mut node = self.nodes.remove(&key).unwrap_or_else(|| {
            self.next_serial += 1;
            Node { serial: self.next_serial, ..Node::default() }
        });
        self.refresh_body(&mut node, key, entity, frame, above.body.is_some());
        let body = node.body.or(above.body);
        self.refresh_colliders(&mut node, world, key, frame, body);
        self.joints.note(node.serial, key, Fields::first(entity, &JOINT).is_some());
        self.nodes.insert(key, node);
        self.refreshed.iter_mut().for_each(|keys| keys.push(key));
        Inherited { matrix, is_active, body }
    }

    fn remove_node(&mut self, key: Key) {
        let Some(mut node) = self.nodes.remove(&key) else { return };
        self.refreshed.iter_mut().for_each(|keys| keys.push(key));
        for collider in std::mem::take(&mut node.colliders) {
            self.remove_collider(collider);
        }
        self.note_searched(&mut node, key, Vec::new());
        self.remove_body(&mut node);
        self.joints.note(node.serial, key, false);
    }
}
