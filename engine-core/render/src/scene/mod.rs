//! The retained scene, on the CPU.

mod billboards;
mod curve;
mod ghosts;
pub(crate) mod graphics;
mod instances;
mod mesh;
mod pick;
mod poses;
mod resources;

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use loam_scene::draw::{DrawChange, DrawId, Environment, Light, MeshId, Panorama, Resource, ResourceId};
use loam_scene::{Bounds, Key, Record};
use rustc_hash::FxHashSet;

pub(crate) use billboards::Plate;
pub use ghosts::Ghost;
pub(crate) use instances::{BatchKey, Chunk, Instances, Placement, ROW_LENGTH};
pub(crate) use mesh::{Mesh, Piece, triangle_lists};
pub use pick::{Among, Hit, SurfacePoint};
pub(crate) use resources::{Resources, Texels};

/// Everything that there is to draw. It needs no GPU until a renderer draws it.
pub struct DrawScene {
    pub(crate) instances: Instances,
    pub(crate) resources: Resources,
    pub(crate) billboards: billboards::Billboards,
    pub(crate) lights: BTreeMap<DrawId, Light>,
    pub(crate) graphics: graphics::Graphics,
    pub(crate) ghosts: ghosts::Ghosts,
    pub(crate) environment: Environment,
    /// Where shadows could have changed since the last frame. `None` is everywhere.
    pub(crate) disturbed: Option<Vec<Bounds>>,
    /// The renderer's copy. It is kept here so that one renderer can serve many scenes, and it goes when they do.
    pub(crate) resident: Option<Box<dyn GpuCopy>>,
    /// The resources that scripts made.
    made: FxHashSet<ResourceId>,
    revision: u64,
    /// Tells this scene's revisions from those of any other.
    identity: u64,
}

/// What a renderer has uploaded of a scene.
pub(crate) trait GpuCopy: Any + Send + Sync {
    /// The resource has changed or gone.
    fn forget(&mut self, id: ResourceId);
}

/// Past this many boxes, redrawing every shadow is cheaper than telling which are out of date.
const MAX_DISTURBED: usize = 256;

impl DrawScene {
    /// Instances and lights with an id from here on are ignored.
    pub(crate) const MAX_IDS: u32 = 1 << 22;

    pub fn new() -> Self {
        static SCENES: AtomicU64 = AtomicU64::new(0);
        Self {
            instances: Instances::default(),
            resources: Resources::new(),
            billboards: Default::default(),
            lights: BTreeMap::new(),
            graphics: Default::default(),
            ghosts: Default::default(),
            environment: Environment::from_values(&Record::default()),
            disturbed: None,
            resident: None,
            made: FxHashSet::default(),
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
        self.revision += u64::from(self.graphics.give_way(&change, &mut self.resources));
        let changed = match change {
            DrawChange::Clear => {
                std::mem::take(&mut self.made).into_iter().for_each(|id| self.let_go(id));
                self.disturbed = None;
                self.billboards.clear() | self.instances.clear() | !std::mem::take(&mut self.lights).is_empty()
            }
            DrawChange::Instance(id, _) | DrawChange::Light(id, _) if id.0 >= Self::MAX_IDS => return,
            DrawChange::Instance(id, instance) => {
                if let MeshId::Asset(key) = instance.mesh {
                    self.resources.want(ResourceId::Mesh(key));
                }
                for key in instance.part_materials.iter().map(|(_, material)| *material).chain(instance.material) {
                    self.resources.want(ResourceId::Material(key));
                }
                self.disturb(id, |instances| instances.set(id, &instance)) | self.lights.remove(&id).is_some()
            }
            DrawChange::Graphic(id, graphic) => {
                self.disturb(id, |instances| instances.remove(id))
                    | self.lights.remove(&id).is_some()
                    | self.graphics.set(id, graphic, &mut self.resources)
            }
            DrawChange::Sprite(id, sprite) => self.billboards.set_sprite(id, *sprite),
            DrawChange::Cloud(id, cloud) => self.billboards.set_cloud(id, *cloud),
            DrawChange::Pose(id, pose) => self.disturb(id, |instances| instances.set_pose(id, pose)),
            DrawChange::Provide(Resource::Missing(id)) => return self.let_go(id),
            DrawChange::Provide(resource) => {
                self.made.insert(resource.id());
                return self.provide(resource);
            }
            DrawChange::Light(id, light) => {
                self.disturb(id, |instances| instances.remove(id))
                    | (self.lights.insert(id, light.clone()) != Some(light))
            }
            DrawChange::Remove(id) => {
                self.billboards.remove(id)
                    | self.disturb(id, |instances| instances.remove(id))
                    | self.lights.remove(&id).is_some()
            }
            DrawChange::Environment(environment) => {
                self.environment.images().for_each(|key| self.resources.doubt(ResourceId::Sky(key)));
                environment.images().for_each(|key| self.resources.want(ResourceId::Sky(key)));
                std::mem::replace(&mut self.environment, environment) != self.environment
            }
        };
        self.revision += u64::from(changed);
    }

    /// What the scene lacks and has not asked for before. An answer may lead to more: a mesh names its materials, and
    /// a material its textures.
    pub fn take_wanted(&mut self) -> Vec<ResourceId> {
        self.release_unused();
        self.resources.take_wanted()
    }

    /// Answers a want, or replaces an earlier answer.
    pub fn provide(&mut self, resource: Resource) {
        self.outdate(resource.id());
        self.resources.provide(resource);
    }

    /// Whether it was wanted or provided, so that a new version should be provided too.
    pub fn knows(&self, id: ResourceId) -> bool {
        self.resources.knows(id)
    }

    /// Whatever has one of these ids, now or later, is outlined.
    pub fn set_outlined(&mut self, ids: &[DrawId]) {
        let changed = u64::from(self.instances.set_outlined(ids));
        self.revision += changed;
        self.graphics.in_world.revision += changed;
    }

    /// The box around every sprite and particle, and every instance whose mesh is at hand.
    pub fn bounds(&self) -> Option<Bounds> {
        self.billboard_bounds().chain(self.mesh_bounds()).chain(self.graphics.bounds()).reduce(Bounds::union)
    }

    /// The same, of only what casts or takes a shadow.
    pub(crate) fn mesh_bounds(&self) -> Option<Bounds> {
        self.chunks().map(|(chunk, mesh)| self.instances.summary(chunk, mesh).bounds).reduce(Bounds::union)
    }

    /// The box around these sprites and instances, of those whose mesh is at hand.
    pub fn bounds_of(&self, ids: &[DrawId]) -> Option<Bounds> {
        let bounds = |id: &DrawId| {
            let mesh = self.resources.mesh(self.instances.batch_of(*id)?.mesh)?;
            Some(self.instances.bounds(id.0, mesh))
        };
        let of_sprite = |id: &DrawId| self.sprite_bounds(self.billboards.sprites.get(id)?);
        ids.iter()
            .filter_map(|id| bounds(id).or_else(|| of_sprite(id)).or_else(|| self.graphics.bounds_of(*id)))
            .reduce(Bounds::union)
    }

    /// Changes whenever the picture could.
    pub fn revision(&self) -> u64 {
        self.identity.wrapping_add(self.revision)
    }

    /// Whether anything is on the game's screen.
    pub fn has_screen(&self) -> bool {
        !self.graphics.on_screen.members.is_empty()
    }

    /// The box around the outlined instances.
    pub(crate) fn outlined_bounds(&self) -> Option<Bounds> {
        self.chunks()
            .filter_map(|(chunk, mesh)| self.instances.outlined_in(chunk, mesh).bounds)
            .chain(self.outlined_sprites().filter_map(|sprite| self.sprite_bounds(sprite)))
            .reduce(Bounds::union)
    }

    /// Every chunk whose mesh is at hand, batch by batch.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = (&Chunk, &Mesh)> {
        let batches =
            self.instances.batches().filter_map(|(key, chunks)| Some((self.resources.mesh(key.mesh)?, chunks)));
        batches.flat_map(|(mesh, chunks)| chunks.map(move |chunk| (chunk, mesh)))
    }

    /// The sky's image, once it is at hand.
    pub(crate) fn panorama(&self) -> Option<(Key, &Panorama)> {
        self.environment.sky_image.and_then(|key| Some((key, self.resources.sky(key)?)))
    }

    /// This waits until a round of changes is over, so that a texture can pass from one material to the next.
    pub(crate) fn release_unused(&mut self) {
        for id in self.resources.take_unused(self.environment.images()) {
            if self.graphics.uses(id) {
                continue;
            }
            self.resources.forget(id);
            self.resident.iter_mut().for_each(|resident| resident.forget(id));
        }
    }

    fn let_go(&mut self, id: ResourceId) {
        self.made.remove(&id);
        self.outdate(id);
        self.resources.forget(id);
    }

    fn outdate(&mut self, id: ResourceId) {
        if let ResourceId::Mesh(key) = id {
            self.instances.mesh_changed(MeshId::Asset(key));
        }
        self.resident.iter_mut().for_each(|resident| resident.forget(id));
        self.revision += 1;
        self.disturbed = None;
    }

    /// Changes an instance, noting where it was and is. Returns what `change` does: whether anything changed.
    fn disturb(&mut self, id: DrawId, change: impl FnOnce(&mut Instances) -> bool) -> bool {
        let Some(mut disturbed) = self.disturbed.take() else { return change(&mut self.instances) };
        let before = self.bounds_of(&[id]);
        let changed = change(&mut self.instances);
        if changed {
            disturbed.extend(before.into_iter().chain(self.bounds_of(&[id])));
        }
        self.disturbed = (disturbed.len() <= MAX_DISTURBED).then_some(disturbed);
        changed
    }
}

impl Default for DrawScene {
    fn default() -> Self {
        Self::new()
    }
}
