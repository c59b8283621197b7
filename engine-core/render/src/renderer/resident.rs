//! What a scene keeps on the GPU between frames. Meshes and materials are uploaded when they first come into view.

use loam_scene::Key;
use loam_scene::draw::{MeshId, ResourceId};
use rustc_hash::FxHashMap;

use super::Renderer;
use super::bindings::roomy_buffer;
use super::deformation::PoseTable;
use super::effects::LookUps;
use super::materials::Materials;
use super::meshes::GpuMesh;
use super::placements::Placements;
use super::shadow_maps::ShadowMaps;
use super::sky::GpuSky;
use super::table::Table;
use crate::DrawScene;
use crate::scene::GpuCopy;
use std::any::Any;

#[derive(Default)]
pub(super) struct Resident {
    /// The identity of the renderer that made it.
    renderer: u64,
    pub(super) placements: Placements,
    pub(super) ghost_placements: Placements,
    pub(super) poses: PoseTable,
    pub(super) materials: Materials,
    /// By whether it is the one that poses deform. `None` is a mesh too large for the device.
    pub(super) meshes: FxHashMap<(MeshId, bool), Option<GpuMesh>>,
    pub(super) terrains: super::terrains::Terrains,
    pub(super) sun_maps: ShadowMaps,
    pub(super) light_maps: ShadowMaps,
    pub(super) lights: Table,
    pub(super) skies: FxHashMap<Key, GpuSky>,
    pub(super) look_ups: LookUps,
    pub(super) graphics: super::graphics::GpuGraphics,
    pub(super) ids: Option<wgpu::Buffer>,
    pub(super) billboards: Option<wgpu::Buffer>,
}

impl Resident {
    /// Takes the scene's copy, or makes a new one if that was another renderer's.
    pub(super) fn take_from(scene: &mut DrawScene, renderer: &Renderer) -> Box<Self> {
        let copy = scene.resident.take().and_then(|copy| (copy as Box<dyn Any>).downcast::<Self>().ok());
        let own = copy.filter(|copy| copy.renderer == renderer.identity);
        own.unwrap_or_else(|| Box::new(Self { renderer: renderer.identity, ..Self::default() }))
    }

    /// A buffer that starts with this frame's ids.
    pub(super) fn upload_ids(&mut self, renderer: &Renderer, ids: &[u32]) -> wgpu::Buffer {
        let size = size_of_val(ids) as u64;
        self.ids.take_if(|buffer| buffer.size() < size);
        let buffer =
            self.ids.get_or_insert_with(|| roomy_buffer(&renderer.device, "ids", wgpu::BufferUsages::VERTEX, size));
        renderer.queue.write_buffer(buffer, 0, bytemuck::cast_slice(ids));
        buffer.clone()
    }
}

impl GpuCopy for Resident {
    fn forget(&mut self, id: ResourceId) {
        match id {
            ResourceId::Mesh(key) => {
                drop([false, true].map(|deformed| self.meshes.remove(&(MeshId::Asset(key), deformed))))
            }
            ResourceId::Material(key) => self.materials.forget_material(key),
            ResourceId::Texture(hash) => {
                self.materials.forget_texture(hash);
                self.graphics.texture_changed(hash);
            }
            ResourceId::Sky(key) => {
                self.skies.remove(&key);
                self.look_ups.forget(key);
            }
        }
    }
}
