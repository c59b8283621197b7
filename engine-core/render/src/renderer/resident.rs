//! What a scene keeps on the GPU between frames. Meshes and materials are uploaded when they first come into view.

use loam_scene::draw::{MeshId, ResourceId};
use rustc_hash::FxHashMap;

use super::Renderer;
use super::bindings::buffer;
use super::materials::Materials;
use super::placements::Placements;
use super::shadow::ShadowMap;
use crate::scene::{BatchKey, Mesh, Resources};

#[derive(Default)]
pub(crate) struct Resident {
    /// The identity of the renderer that made it.
    pub(super) renderer: u64,
    pub(super) placements: Placements,
    pub(super) materials: Materials,
    pub(super) shadow_map: ShadowMap,
    meshes: FxHashMap<MeshId, GpuMesh>,
    ids: Option<wgpu::Buffer>,
}

struct GpuMesh {
    vertices: wgpu::Buffer,
    /// As they are, and wound the other way for mirrored instances. That spares compiling each pipeline twice.
    indices: [Option<wgpu::Buffer>; 2],
}

impl Resident {
    pub(super) fn new(renderer: &Renderer) -> Self {
        Self { renderer: renderer.identity, ..Self::default() }
    }

    pub(super) fn forget_changed(&mut self, resources: &mut Resources) {
        let changed = resources.take_changed();
        for id in &changed {
            match *id {
                ResourceId::Mesh(key) => drop(self.meshes.remove(&MeshId::Asset(key))),
                ResourceId::Material(key) => self.materials.forget_material(key),
                ResourceId::Texture(_) => {}
            }
        }
        if !changed.is_empty() {
            self.materials.forget_textures(|id| changed.contains(&id));
        }
    }

    /// The vertex and index buffers, unless the mesh is too large for the device.
    pub(super) fn mesh(
        &mut self,
        renderer: &Renderer,
        batch: BatchKey,
        mesh: &Mesh,
    ) -> Option<(&wgpu::Buffer, &wgpu::Buffer)> {
        let (device, data) = (&renderer.device, &mesh.data);
        let largest = size_of_val(data.vertices.as_slice()).max(size_of_val(data.indices.as_slice()));
        if largest as u64 > renderer.limits.max_buffer_size {
            return None;
        }
        let GpuMesh { vertices, indices } = self.meshes.entry(batch.mesh).or_insert_with(|| GpuMesh {
            vertices: buffer(device, wgpu::BufferUsages::VERTEX, bytemuck::cast_slice(&data.vertices)),
            indices: [None, None],
        });
        let indices = indices[usize::from(batch.mirrored)].get_or_insert_with(|| {
            let mut indices = data.indices.clone();
            for part in data.parts.iter().filter(|_| batch.mirrored) {
                for first in part.clone().step_by(3).map(|first| first as usize) {
                    (indices[first + 1], indices[first + 2]) = (data.indices[first + 2], data.indices[first + 1]);
                }
            }
            buffer(device, wgpu::BufferUsages::INDEX, bytemuck::cast_slice(&indices))
        });
        Some((vertices, indices))
    }

    /// A buffer that starts with this frame's ids.
    pub(super) fn upload_ids(&mut self, renderer: &Renderer, ids: &[u32]) -> wgpu::Buffer {
        let size = size_of_val(ids) as u64;
        self.ids.take_if(|buffer| buffer.size() < size);
        let buffer = self.ids.get_or_insert_with(|| {
            renderer.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("ids"),
                size: size.max(4096).next_power_of_two(),
                usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        renderer.queue.write_buffer(buffer, 0, bytemuck::cast_slice(ids));
        buffer.clone()
    }
}
