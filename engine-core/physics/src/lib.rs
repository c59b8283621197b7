//! Bodies, colliders, joints and characters for a world, on rapier.
//!
//! [`Physics`] mirrors the physical entities of one [`loam_scene::World`]. It never changes that world: its owner
//! says which entities changed, and stores the poses that each step gives back.
//!
//! Keys are random, so nothing here is ordered by key or by a hash map. That is what makes two runs agree.

mod bodies;
mod brushes;
mod character;
mod colliders;
mod contacts;
mod fit;
mod frame;
mod joints;
mod outline;
mod prediction;
mod query;
mod scenery;
mod settings;
mod shapes;
mod step;
mod surfaces;
mod sync;
mod terrains;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use loam_scene::{AssetSource, Key};
use rapier3d::parry::query::{DefaultQueryDispatcher, QueryDispatcher};
use rapier3d::prelude::{PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};
use rustc_hash::{FxHashMap, FxHashSet};

pub use character::{CharacterState, Ground};
pub use contacts::Event;
pub use outline::{MOST_OUTLINE_LINES, outlines};
pub use prediction::Momentum;
pub use query::{Filter, Hit, Volume};
pub use scenery::{Patch, Scenery, Solid};
pub use step::Stepped;
pub use surfaces::Surfaces;

/// The simulation of one world.
///
/// A call about an entity that has no live body or character does nothing, as does one with a NaN or an infinity.
pub struct Physics {
    assets: Arc<dyn AssetSource>,
    rapier: PhysicsWorld,
    shapes: shapes::Shapes,
    /// The active entities that have an enabled physical component.
    nodes: FxHashMap<Key, sync::Node>,
    /// Every entity with a physical component, active or not, and all their ancestors.
    watched: FxHashSet<Key>,
    /// For an entity, the one whose collider is fitted to it or to its children.
    fitted_by: FxHashMap<Key, Key>,
    /// To be looked at again, though nobody touched them.
    stale: Vec<Key>,
    /// The entities whose colliders were looked at again, once someone has asked.
    refreshed: Option<Vec<Key>>,
    next_serial: u64,
    bodies: FxHashMap<RigidBodyHandle, bodies::Body>,
    /// Bodies beneath another body, by serial.
    nested: BTreeMap<u64, RigidBodyHandle>,
    /// Kinematic bodies that have somewhere to go in the next step.
    driven: Vec<RigidBodyHandle>,
    /// Bodies with a force to be cleared after the next step.
    forced: Vec<RigidBodyHandle>,
    /// Bodies whose mass must be worked out again.
    reshaped: Vec<RigidBodyHandle>,
    tags: colliders::Tags,
    /// By serial.
    characters: BTreeMap<u64, character::Character>,
    /// The entities that another simulation moves.
    puppets: FxHashSet<Key>,
    joints: joints::Joints,
    contacts: contacts::Contacts,
    /// What a joint with no other body is tied to.
    earth: RigidBodyHandle,
}

impl Physics {
    pub fn new(assets: Arc<dyn AssetSource>) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.narrow_phase.set_query_dispatcher(terrains::GroundOverlaps.chain(DefaultQueryDispatcher));
        let earth = rapier.insert_body(RigidBodyBuilder::fixed());
        Self {
            assets,
            rapier,
            shapes: Default::default(),
            nodes: Default::default(),
            watched: Default::default(),
            fitted_by: Default::default(),
            stale: Vec::new(),
            refreshed: None,
            next_serial: 0,
            bodies: Default::default(),
            nested: Default::default(),
            driven: Vec::new(),
            forced: Vec::new(),
            reshaped: Vec::new(),
            tags: Default::default(),
            characters: Default::default(),
            puppets: Default::default(),
            joints: Default::default(),
            contacts: Default::default(),
            earth,
        }
    }

    pub fn set_gravity(&mut self, gravity: Vec3) {
        if let Some(gravity) = frame::bounded(gravity, 1e4).filter(|gravity| *gravity != self.rapier.gravity) {
            self.rapier.gravity = gravity;
            self.rapier.wake_up_all(true);
        }
    }

    /// Whether there is nothing to simulate, and no `Exit` still to tell. [`Self::sync`] must be called all the same.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.contacts.is_empty()
    }

    /// The entities whose colliders may have come, gone or changed since the last call, other than by simulation.
    pub fn take_refreshed(&mut self) -> Vec<Key> {
        self.refreshed.replace(Vec::new()).unwrap_or_default()
    }

    /// Lets go of a mesh that no entity uses any more.
    pub fn release_mesh(&mut self, mesh: Key) {
        self.shapes.forget_mesh(mesh);
    }

    /// Has the next `sync` or `step` read this mesh again, and refit the colliders.
    pub fn forget_mesh(&mut self, mesh: Key) {
        if self.shapes.forget_mesh(mesh) {
            self.stale.extend(self.nodes.keys());
        }
    }
}
