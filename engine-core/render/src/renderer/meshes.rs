//! Meshes as the GPU holds them.

use loam_scene::MeshData;
use wgpu::{BindingResource, BufferUsages};

use super::bindings::{bind, buffer};
use super::table::Table;
use super::{Renderer, deformation};
use crate::scene::triangle_lists;

pub(super) struct GpuMesh {
    pub(super) vertices: wgpu::Buffer,
    pub(super) tangents: Option<wgpu::Buffer>,
    pub(super) second_uvs: Option<wgpu::Buffer>,
    pub(super) deformation: Option<wgpu::BindGroup>,
    /// For each [`Indexing`], once it is needed.
    indices: [Option<wgpu::Buffer>; 3],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Indexing {
    /// The triangles of each level of detail, and then each stroke.
    Plain,
    /// The same, wound the other way for mirrored instances. That spares compiling each pipeline twice.
    Mirrored,
    /// The three edges of each triangle, at twice its place.
    Edges,
}

impl GpuMesh {
    /// `None` if it is too large for the device.
    pub(super) fn new(renderer: &Renderer, data: &MeshData) -> Option<Self> {
        let Renderer { device, limits, bindings, .. } = renderer;
        let stroke_indices = data.strokes.iter().map(|stroke| stroke.indices.len()).sum::<usize>();
        let corners = triangle_lists(data).map(|(indices, _)| indices.len()).sum::<usize>();
        let index_bytes = (2 * corners + stroke_indices) * size_of::<u32>();
        if size_of_val(data.vertices.as_slice()).max(index_bytes) as u64 > limits.max_buffer_size
            || (data.is_deformable() && deformation::row_count(data) > Table::capacity(limits))
        {
            return None;
        }
        let optional = |bytes: &[u8]| (!bytes.is_empty()).then(|| buffer(device, BufferUsages::VERTEX, bytes));
        let deformation = data.is_deformable().then(|| {
            let table = Table::default().update(renderer, &deformation::rows_of(data), 0..0);
            bind(device, &bindings.deformation, [BindingResource::TextureView(&table)])
        });
        Some(Self {
            vertices: optional(bytemuck::cast_slice(&data.vertices))?,
            tangents: optional(bytemuck::cast_slice(&data.tangents)),
            second_uvs: optional(bytemuck::cast_slice(&data.second_uvs)),
            deformation,
            indices: Default::default(),
        })
    }

    /// `data` is what it was made from.
    pub(super) fn indices(&mut self, device: &wgpu::Device, data: &MeshData, indexing: Indexing) -> &wgpu::Buffer {
        self.indices[indexing as usize].get_or_insert_with(|| {
            let mut indices = Vec::new();
            for (plain, parts) in triangle_lists(data) {
                let start = indices.len();
                (0..if indexing == Indexing::Edges { 2 } else { 1 }).for_each(|_| indices.extend_from_slice(plain));
                for part in parts.iter().filter(|_| indexing != Indexing::Plain) {
                    for first in part.clone().step_by(3).map(|first| first as usize) {
                        let [a, b, c] = [0, 1, 2].map(|corner| plain[first + corner]);
                        match indexing {
                            Indexing::Edges => indices[start + 2 * first..][..6].copy_from_slice(&[a, b, b, c, c, a]),
                            _ => indices[start + first..][..3].copy_from_slice(&[a, c, b]),
                        }
                    }
                }
            }
            indices.extend(data.strokes.iter().flat_map(|stroke| &stroke.indices));
            buffer(device, BufferUsages::INDEX, bytemuck::cast_slice(&indices))
        })
    }
}
