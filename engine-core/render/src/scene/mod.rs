//! The retained scene, on the CPU.

mod curve;
mod instances;
mod pick;
mod resources;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use loam_scene::draw::{DrawChange, DrawId, Environment, Light, MeshId, Resource, ResourceId};
use loam_scene::{Bounds, Record};

pub(crate) use instances::{BatchKey, Chunk, Instances, Placement, ROW_LENGTH};
pub use pick::{Hit, SurfacePoint};
pub(crate) use resources::{Mesh, Resources, maps_of};

use crate::renderer::Resident;

/// Everything that there is to draw. It needs no GPU until a renderer draws it.
pub struct DrawScene {
    pub(crate) instances: Instances,
    pub(crate) resources: Resources,
    pub(crate) lights: BTreeMap<DrawId, Light>,
    pub(crate) environment: Environment,
    /// The last revision that could have changed a shadow.
    pub(crate) geometry_revision: u64,
    /// The renderer's copy. It is kept here so that one renderer can serve many scenes, and it goes when they do.
    pub(crate) resident: Option<Resident>,
    revision: u64,
    /// Tells this scene's revisions from those of any other.
    identity: u64,
}

impl DrawScene {
    /// Instances and lights with an id from here on are ignored.
    pub const MAX_IDS: u32 = 1 << 22;

    pub fn new() -> Self {
        static SCENES: AtomicU64 = AtomicU64::new(0);
        Self {
            instances: Instances::default(),
            resources: Resources::new(),
            lights: BTreeMap::new(),
            environment: Environment::from_values(&Record::default()),
            geometry_revision: 0,
            resident: None,
            revision: 0,
            identity: SCENES.fetch_add(1, Ordering::Relaxed) << 40,
        }
    }

    /// Makes room for this many instances at once, which spares the copies that growing to it would leave behind.
    pub fn reserve(&mut self, count: usize) {
        self.instances.reserve(count.min(Self::MAX_IDS as usize));
    }

    /// An instance or a light whose numbers are not finite is left out until it is sent again with sound ones.
    pub fn apply(&mut self, change: DrawChange) {
        let (geometry_changed, light_changed) = match change {
            DrawChange::Clear => (self.instances.clear(), !std::mem::take(&mut self.lights).is_empty()),
            DrawChange::Instance(id, _) | DrawChange::Light(id, _) if id.0 >= Self::MAX_IDS => return,
            DrawChange::Instance(id, instance) => {
                if let MeshId::Asset(key) = instance.mesh {
                    self.resources.want(ResourceId::Mesh(key));
                }
                if let Some(key) = instance.material {
                    self.resources.want(ResourceId::Material(key));
                }
                (self.instances.set(id, &instance), self.lights.remove(&id).is_some())
            }
            DrawChange::Pose(..) => return,
            DrawChange::Provide(resource) => return self.provide(resource),
            DrawChange::Light(id, light) => {
                (self.instances.remove(id), self.lights.insert(id, light.clone()) != Some(light))
            }
            DrawChange::Remove(id) => (self.instances.remove(id), self.lights.remove(&id).is_some()),
            DrawChange::Environment(environment) => {
                (false, std::mem::replace(&mut self.environment, environment) != self.environment)
            }
        };
        self.revision += u64::from(geometry_changed || light_changed);
        self.geometry_revision += u64::from(geometry_changed);
    }

    /// What the scene lacks and has not asked for before. An answer may lead to more: a mesh names its materials, and
    /// a material its textures.
    pub fn take_wanted(&mut self) -> Vec<ResourceId> {
        self.resources.take_wanted()
    }

    /// Answers a want, or replaces an earlier answer.
    pub fn provide(&mut self, resource: Resource) {
        if let Resource::Mesh(key, ..) | Resource::Missing(ResourceId::Mesh(key)) = resource {
            self.instances.mesh_changed(MeshId::Asset(key));
        }
        self.resources.provide(resource);
        self.revision += 1;
        self.geometry_revision += 1;
    }

    /// Whether it was wanted or provided, so that a new version should be provided too.
    pub fn knows(&self, id: ResourceId) -> bool {
        self.resources.knows(id)
    }

    /// Whatever has one of these ids, now or later, is outlined.
    pub fn set_outlined(&mut self, ids: &[DrawId]) {
        self.revision += u64::from(self.instances.set_outlined(ids));
    }

    /// The box around every instance whose mesh is at hand.
    pub fn bounds(&self) -> Option<Bounds> {
        self.chunks().map(|(chunk, mesh)| self.instances.summary(chunk, mesh).bounds).reduce(Bounds::union)
    }

    /// The box around these instances, of those whose mesh is at hand.
    pub fn bounds_of(&self, ids: &[DrawId]) -> Option<Bounds> {
        let bounds = |id: &DrawId| {
            let mesh = self.resources.mesh(self.instances.batch_of(*id)?.mesh)?;
            Some(self.instances.bounds(id.0, mesh))
        };
        ids.iter().filter_map(bounds).reduce(Bounds::union)
    }

    /// Changes whenever the picture could.
    pub fn revision(&self) -> u64 {
        self.identity.wrapping_add(self.revision)
    }

    /// The box around the outlined instances.
    pub(crate) fn outlined_bounds(&self) -> Option<Bounds> {
        self.chunks()
            .filter_map(|(chunk, mesh)| self.instances.summary(chunk, mesh).outlined_bounds)
            .reduce(Bounds::union)
    }

    /// Every chunk whose mesh is at hand, batch by batch.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = (&Chunk, &Mesh)> {
        let batches =
            self.instances.batches().filter_map(|(key, chunks)| Some((self.resources.mesh(key.mesh)?, chunks)));
        batches.flat_map(|(mesh, chunks)| chunks.map(move |chunk| (chunk, mesh)))
    }
}

impl Default for DrawScene {
    fn default() -> Self {
        Self::new()
    }
}
