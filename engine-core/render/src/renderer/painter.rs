//! Recording draws into a pass.

use super::draw_list::Draw;
use super::pipelines::{Program, Surface};
use super::{FrameStats, Renderer, Resident};
use crate::DrawScene;

pub(super) struct Painter<'a> {
    pub(super) renderer: &'a mut Renderer,
    pub(super) resident: &'a mut Resident,
    pub(super) scene: &'a DrawScene,
    pub(super) pass: wgpu::RenderPass<'a>,
    pub(super) samples: u32,
}

impl Painter<'_> {
    /// Draws each part of each mesh with the program that `choose` gives for its surface, if any. Returns the counts
    /// of draw calls and triangles.
    pub(super) fn meshes(&mut self, draws: &[Draw], choose: impl Fn(Surface) -> Option<Program>) -> FrameStats {
        let (resources, mut stats) = (&self.scene.resources, FrameStats::default());
        for Draw { batch, ids } in draws {
            let Some(mesh) = resources.mesh(batch.mesh) else { continue };
            let Some((vertices, indices)) = self.resident.mesh(self.renderer, *batch, mesh) else { continue };
            self.pass.set_vertex_buffer(1, vertices.slice(..));
            self.pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            for (indices, material) in mesh.parts(*batch) {
                let material = self.resident.materials.get(self.renderer, resources, material);
                let surface = Surface { blend: material.surface.blend || batch.faded, ..material.surface };
                let Some(program) = choose(surface) else { continue };
                self.pass.set_bind_group(1, &material.bind_group, &[]);
                self.set_program(program);
                stats.draw_calls += 1;
                if matches!(program, Program::Dots | Program::MaskDots) {
                    self.pass.draw(ids.clone(), 0..1);
                    break;
                }
                stats.triangles += (indices.len() / 3) as u64 * ids.len() as u64;
                self.pass.draw_indexed(indices, 0, ids.clone());
            }
        }
        stats
    }

    /// Draws one triangle over the whole picture.
    pub(super) fn cover(&mut self, program: Program) {
        self.set_program(program);
        self.pass.draw(0..3, 0..1);
    }

    fn set_program(&mut self, program: Program) {
        self.pass.set_pipeline(self.renderer.pipelines.get(&self.renderer.bindings, program, self.samples));
    }
}
