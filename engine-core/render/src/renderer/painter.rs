//! Recording draws into a pass.

use std::ops::Range;

use wgpu::PrimitiveTopology;

use super::culling::Area;
use super::draw_list::Draw;
use super::meshes::{GpuMesh, Indexing};
use super::terrains::Chunk;
use super::variant::{Geometry, Look, Program, Surface, Variant};
use super::{FrameStats, Renderer, Resident};
use crate::DrawScene;
use crate::scene::Piece;

pub(super) struct Painter<'a> {
    pub(super) renderer: &'a mut Renderer,
    pub(super) resident: &'a mut Resident,
    pub(super) scene: &'a DrawScene,
    pub(super) pass: wgpu::RenderPass<'a>,
    pub(super) look: Look,
    pub(super) size: [u32; 2],
    /// What the pass can show. Instances have been culled already, but not the chunks of terrains.
    pub(super) frustum: crate::frustum::Frustum,
    pub(super) samples: u32,
}

/// A cloud of more points than this has them one pixel across, not three.
const MAX_WIDE_POINTS: usize = 50_000;

impl Painter<'_> {
    /// Draws each piece of each mesh with the program that `choose` gives for its surface, if any. Returns the counts
    /// of draw calls and triangles.
    pub(super) fn meshes(&mut self, draws: &[Draw], choose: impl Fn(Surface) -> Option<Program>) -> FrameStats {
        let Self { renderer, resident, scene, pass, look, size, frustum, samples } = self;
        let mut stats = FrameStats::default();
        for Draw { batch, level, ids } in draws {
            let Some(mesh) = scene.resources.mesh(batch.mesh) else { continue };
            let (deformed, data) = mesh.deformed_in(*batch).map_or((false, &*mesh.rest), |data| (true, data));
            let buffers = resident.meshes.entry((batch.mesh, deformed)).or_insert_with(|| GpuMesh::new(renderer, data));
            let Some(buffers) = buffers else { continue };
            for Piece { topology, indices, material, .. } in mesh.pieces(*batch, *level, &scene.instances) {
                let material = resident.materials.get(renderer, &scene.resources, material);
                let surface = Surface { blend: material.surface.blend || batch.faded, ..material.surface };
                let Some(program) = choose(surface.seen_in(look.view, topology)) else { continue };
                let is_solid = topology == PrimitiveTopology::TriangleList;
                if !is_solid && matches!(program, Program::Shadow { .. } | Program::Edges) {
                    continue;
                }
                let tangents = material.takes_tangents && buffers.tangents.is_some();
                let second_uvs = material.takes_second_uvs && buffers.second_uvs.is_some();
                let variant =
                    Variant::new(program, Geometry { topology, deformed, tangents, second_uvs }, *look, *samples);
                pass.set_pipeline(renderer.pipelines.get(&renderer.bindings, variant));
                pass.set_bind_group(1, &material.bind_group, &[]);
                pass.set_bind_group(
                    2,
                    buffers.deformation.as_ref().unwrap_or(&renderer.bindings.blanks.deformation),
                    &[],
                );
                let tangents = buffers.tangents.as_ref().filter(|_| variant.geometry.tangents);
                let second_uvs = buffers.second_uvs.as_ref().filter(|_| variant.geometry.second_uvs);
                for (slot, own) in (1..).zip([None, tangents, second_uvs]) {
                    pass.set_vertex_buffer(slot, own.unwrap_or(&buffers.vertices).slice(..));
                }
                stats.draw_calls += 1;
                let (indexing, indices) = match program {
                    Program::Dots | Program::MaskDots => {
                        pass.draw(ids.clone(), 0..1);
                        break;
                    }
                    Program::Edges => (Indexing::Edges, 2 * indices.start..2 * indices.end),
                    _ if batch.mirrored && !deformed => (Indexing::Mirrored, indices),
                    _ => (Indexing::Plain, indices),
                };
                if mesh.terrain.is_some() {
                    for chunk in resident.terrains.chunks(renderer, batch.mesh, frustum) {
                        stats.triangles += draw_chunk(pass, &renderer.device, chunk, (program, indexing), ids.clone());
                        stats.draw_calls += 1;
                    }
                    stats.draw_calls -= 1;
                    continue;
                }
                pass.set_index_buffer(
                    buffers.indices(&renderer.device, data, indexing).slice(..),
                    wgpu::IndexFormat::Uint32,
                );
                if is_solid {
                    stats.triangles += (indices.len() / 3) as u64 * ids.len() as u64;
                }
                if topology == PrimitiveTopology::PointList && indices.len() * ids.len() <= MAX_WIDE_POINTS {
                    draw_wide_points(pass, *size, indices, ids.clone());
                } else {
                    pass.draw_indexed(indices, 0, ids.clone());
                }
            }
        }
        stats
    }

    /// Keeps what follows within these pixels.
    pub(super) fn confine(&mut self, Area { min, max }: Area) {
        self.pass.set_scissor_rect(min.x as u32, min.y as u32, (max.x - min.x) as u32, (max.y - min.y) as u32);
    }

    /// Draws one triangle over the whole picture.
    pub(super) fn cover(&mut self, program: Program) {
        let variant = Variant::new(program, Geometry::default(), self.look, self.samples);
        self.pass.set_pipeline(self.renderer.pipelines.get(&self.renderer.bindings, variant));
        self.pass.draw(0..3, 0..1);
    }
}

/// Gives the count of triangles. A skirt would show through the ground in an outline, and clutter the wire view.
fn draw_chunk(
    pass: &mut wgpu::RenderPass<'_>,
    device: &wgpu::Device,
    Chunk { data, buffers, shows_skirt }: &mut Chunk,
    (program, indexing): (Program, Indexing),
    ids: Range<u32>,
) -> u64 {
    let Some(buffers) = buffers else { return 0 };
    let end = match program {
        Program::Edges => 2 * data.parts[0].end,
        Program::Mask => data.parts[0].end,
        _ if !*shows_skirt => data.parts[0].end,
        _ => data.indices.len() as u32,
    };
    (1..=3).for_each(|slot| pass.set_vertex_buffer(slot, buffers.vertices.slice(..)));
    pass.set_index_buffer(buffers.indices(device, data, indexing).slice(..), wgpu::IndexFormat::Uint32);
    pass.draw_indexed(0..end, 0, ids);
    u64::from(end / 3)
}

/// A point has no size, so it is drawn at each pixel around its own. The last step leaves the viewport as it was.
fn draw_wide_points(pass: &mut wgpu::RenderPass<'_>, [width, height]: [u32; 2], indices: Range<u32>, ids: Range<u32>) {
    const STEPS: [f32; 3] = [-1.0, 1.0, 0.0];
    for (x, y) in STEPS.into_iter().flat_map(|x| STEPS.map(|y| (x, y))) {
        pass.set_viewport(x, y, width as f32, height as f32, 0.0, 1.0);
        pass.draw_indexed(indices.clone(), 0, ids.clone());
    }
}
