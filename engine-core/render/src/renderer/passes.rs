//! The passes of a frame, in order.

use wgpu::{BindingResource, LoadOp, StoreOp};

use super::billboards::{BillboardList, Role};
use super::bindings::{bind, buffer};
use super::culling::{Subject, View};
use super::draw_list::{Draw, DrawList, Draws};
use super::graphics::Layer;
use super::lighting::Lighting;
use super::painter::Painter;
use super::scene_buffers::{SceneBuffers, Smoothing};
use super::see_through::SeeThrough;
use super::shadow_maps::Repair;
use super::uniforms::{FrameUniforms, MAX_OUTLINE_WIDTH};
use super::variant::{GhostPass, Look, Program};
use super::{FrameStats, Options, Quality, Renderer, Resident, ViewMode, understudy};
use crate::target::Scratch;
use crate::{DrawScene, Target};

pub(super) struct Frame<'a> {
    pub(super) renderer: &'a mut Renderer,
    pub(super) resident: &'a mut Resident,
    pub(super) scene: &'a DrawScene,
    pub(super) target: &'a Target,
    /// Where the game's screen goes, if not onto the target.
    pub(super) overlay: Option<&'a Target>,
    pub(super) view: View,
    pub(super) options: &'a Options,
    pub(super) encoder: wgpu::CommandEncoder,
}

/// What every draw of a pass reads.
struct Shared {
    uniforms: wgpu::BindGroup,
    ids: wgpu::Buffer,
    look: Look,
}

pub(super) const CLEAR: wgpu::Operations<wgpu::Color> =
    wgpu::Operations { load: LoadOp::Clear(wgpu::Color::BLACK), store: StoreOp::Store };

impl Frame<'_> {
    pub(super) fn submit(
        mut self,
        placements: &wgpu::TextureView,
        ghost_placements: Option<&wgpu::TextureView>,
    ) -> FrameStats {
        let (scene, quality) = (self.scene, self.renderer.quality);
        let mut list = DrawList::default();
        let visible = list.gather(scene, &self.view, Subject::Everything, quality);
        let see_through = self.sort_see_through(&mut list, &visible.meshes);
        let outlined =
            scene.instances.has_outlined().then(|| list.gather(scene, &self.view, Subject::Outlined, quality));
        let lighting = Lighting::gather(self.renderer, scene, &self.view, &visible, self.options.view);
        let device = &self.renderer.device.clone();
        let mut outdated = self.resident.sun_maps.take_outdated(device, &lighting.sun_views);
        outdated.extend(self.resident.light_maps.take_outdated(device, &lighting.lights.shadow_views));
        outdated.retain(|_| !self.renderer.is_understudy);
        let casters = Vec::from_iter(
            outdated.iter().map(|repair| list.gather_casters(scene, &repair.view, repair.area, quality)),
        );
        let ghosts = ghost_placements.map(|placements| (placements, list.gather_ghosts(scene, &self.view)));
        let ids = list.finish(scene, &mut self.resident.poses);
        let (ids, poses) = (self.resident.upload_ids(self.renderer, &ids), self.resident.poses.upload(self.renderer));

        let layout = self.renderer.bindings.frame.clone();
        let share = |uniforms: FrameUniforms, look, placements| {
            let uniforms = buffer(device, wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&uniforms));
            let tables = [placements, &poses].map(BindingResource::TextureView);
            let uniforms = bind(device, &layout, [uniforms.as_entire_binding()].into_iter().chain(tables));
            Shared { uniforms, ids: ids.clone(), look }
        };
        let mut shadow_draw_calls = 0;
        for (repair, casters) in outdated.iter().zip(&casters) {
            shadow_draw_calls += self.draw_shadows(
                &share(FrameUniforms::for_depth(&repair.view), Look::default(), placements),
                repair,
                casters,
            );
        }
        if !outdated.is_empty() {
            self.flush();
        }
        let uniforms = FrameUniforms::new(scene, &self.view, &lighting, self.options);
        let shared = share(uniforms, lighting.look(scene, self.options), placements);
        let ghosts = ghosts.map(|(placements, draws)| (share(uniforms, shared.look, placements), draws));
        let stats = self.draw_scene(&shared, &visible, &see_through, &lighting, ghosts);
        let screen_draw_calls = match self.overlay {
            Some(overlay) => {
                let view = View { size: overlay.size(), ..self.view };
                let uniforms = FrameUniforms::new(scene, &view, &lighting, self.options);
                self.draw_overlay(&share(uniforms, shared.look, placements), overlay)
            }
            None => self.draw_screen(&shared),
        };
        let outline_draw_calls =
            outlined.map_or(0, |outlined| self.draw_outline(&shared, &outlined, &see_through.billboards));
        let stats = FrameStats { draw_calls: stats.draw_calls + screen_draw_calls, ..stats };
        self.renderer.queue.submit([self.encoder.finish()]);
        let count = |draws: &[Draw]| draws.iter().map(|draw| draw.ids.len() as u32).sum();
        FrameStats {
            instances: count(&visible.meshes),
            dots: count(&visible.dots),
            lights: lighting.lights.count,
            shadow_maps_drawn: outdated.len() as u32,
            shadow_draw_calls,
            outline_draw_calls,
            ..stats
        }
    }

    /// Lets a software adapter compile and draw what has been recorded, while the rest is made ready.
    fn flush(&mut self) {
        if self.renderer.quality != Quality::Software {
            return;
        }
        let next = self.renderer.device.create_command_encoder(&Default::default());
        self.renderer.queue.submit([std::mem::replace(&mut self.encoder, next).finish()]);
    }

    /// Gives the count of draw calls.
    fn draw_shadows(&mut self, shared: &Shared, Repair { view, map, area }: &Repair, casters: &[Draw]) -> u32 {
        let is_whole = *area == view.whole();
        let load = if is_whole { LoadOp::Clear(0.0) } else { LoadOp::Load };
        let mut painter = self.begin(shared, None, Some((map, wgpu::Operations { load, store: StoreOp::Store })));
        painter.frustum = view.frustum_through(*area);
        if !is_whole {
            painter.confine(*area);
            painter.cover(Program::EraseDepth);
        }
        painter
            .meshes(casters, |surface| (!surface.blend).then_some(Program::Shadow { cutout: surface.cutout }))
            .draw_calls
    }

    fn draw_scene(
        &mut self,
        shared: &Shared,
        visible: &Draws,
        see_through: &SeeThrough,
        lighting: &Lighting,
        ghosts: Option<(Shared, Vec<Draw>)>,
    ) -> FrameStats {
        let (device, target, grid) = (&self.renderer.device.clone(), self.target, self.options.grid);
        let is_empty = visible.meshes.is_empty() && visible.dots.is_empty();
        let smoothing = match self.renderer.quality.multisamples(target.size()) {
            true => Smoothing::Multisampling,
            // The sky and the grid have no edges to smooth.
            false if is_empty => Smoothing::None,
            false => Smoothing::Afterwards,
        };
        let buffers = SceneBuffers::new(device, target, shared.look.buffers, smoothing);
        let [lighting, sky] = lighting.bind(self.renderer, self.resident, self.scene);

        let mut painter = self.begin(shared, buffers.color_attachments(), Some(buffers.depth_attachment()));
        painter.samples = buffers.samples;
        painter.pass.set_bind_group(3, &lighting, &[]);
        let part = painter.renderer.is_understudy.then(|| understudy::part_of(&visible.meshes, shared.look));
        let solid = part.as_ref().unwrap_or(&visible.meshes);
        let opaque = painter.meshes(solid, |surface| (!surface.blend).then_some(Program::Surface(surface)));
        if shared.look.view == ViewMode::Wire {
            painter.meshes(&visible.meshes, |_| Some(Program::Edges));
        }
        let dots = painter.meshes(&visible.dots, |_| Some(Program::Dots));
        let billboards = &see_through.billboards;
        let stats = opaque.and(painter.billboards(billboards, &billboards.solid, Role::Solid, &shared.ids));
        painter.pass.set_bind_group(1, &sky, &[]);
        painter.cover(Program::Sky);
        if grid {
            painter.cover(Program::Grid);
        }
        let stats = stats.and(painter.see_through(see_through, &shared.ids));
        if let Some((Shared { uniforms, ids, .. }, draws)) = &ghosts {
            painter.pass.set_bind_group(0, uniforms, &[]);
            painter.pass.set_vertex_buffer(0, ids.slice(..));
            for pass in [GhostPass::Hidden, GhostPass::Depth, GhostPass::Nearest] {
                painter.meshes(draws, |_| Some(Program::Ghost(pass)));
            }
        }
        drop(painter);

        self.finish_scene(shared, &buffers);
        FrameStats { draw_calls: stats.draw_calls + dots.draw_calls, ..stats }
    }

    /// Takes the scene to the target. Effects come before smoothing, and the grid after both.
    fn finish_scene(&mut self, shared: &Shared, SceneBuffers { drawn, unsmoothed, .. }: &SceneBuffers) {
        let (target, has_effects) = (self.target, shared.look.buffers.wide);
        if has_effects {
            self.flush();
            self.apply_effects(
                &self.options.effects_of(self.scene),
                drawn,
                unsmoothed.as_ref().unwrap_or(target.view()),
            );
        }
        if let Some(unsmoothed) = unsmoothed {
            self.begin_reading(shared, unsmoothed, CLEAR).cover(Program::Smooth);
        }
        if has_effects && self.options.grid {
            let ops = wgpu::Operations { load: LoadOp::Load, ..CLEAR };
            self.begin_reading(shared, &drawn.colors, ops).cover(Program::GridOver);
        }
    }

    /// Gives the count of draw calls.
    fn draw_screen(&mut self, shared: &Shared) -> u32 {
        if !self.resident.graphics.has(Layer::Screen) {
            return 0;
        }
        let color = onto(self.target.view(), wgpu::Operations { load: LoadOp::Load, ..CLEAR });
        self.begin(shared, Some(color), None).graphics(Layer::Screen)
    }

    /// Gives the count of draw calls.
    fn draw_overlay(&mut self, shared: &Shared, overlay: &Target) -> u32 {
        let color = onto(overlay.view(), wgpu::Operations { load: LoadOp::Clear(wgpu::Color::TRANSPARENT), ..CLEAR });
        let mut painter = self.begin(shared, Some(color), None);
        painter.size = overlay.size();
        painter.graphics(Layer::Screen)
    }

    /// Draws the outlined instances into a mask with no depth test, then colours the pixels just outside it. Gives the
    /// count of the meshes' draw calls.
    fn draw_outline(&mut self, shared: &Shared, outlined: &Draws, billboards: &BillboardList) -> u32 {
        let has_graphics = self.resident.graphics.has(Layer::Outlined);
        if outlined.meshes.is_empty() && outlined.dots.is_empty() && billboards.outlined.is_empty() && !has_graphics {
            return 0;
        }
        let mask = &self.target.scratch(&self.renderer.device, Scratch::OutlineMask);
        let mut painter = self.begin(shared, Some(onto(mask, CLEAR)), None);
        painter.graphics(Layer::Outlined);
        let meshes = painter.meshes(&outlined.meshes, |_| Some(Program::Mask));
        let dots = painter.meshes(&outlined.dots, |_| Some(Program::MaskDots));
        painter.billboards(billboards, &billboards.outlined, Role::Mask, &shared.ids);
        drop(painter);

        let area = self
            .scene
            .outlined_bounds()
            .filter(|_| !has_graphics)
            .map_or(self.view.whole(), |bounds| self.view.area_around(&bounds, MAX_OUTLINE_WIDTH + 2.0));
        let mut painter = self.begin_reading(shared, mask, wgpu::Operations { load: LoadOp::Load, ..CLEAR });
        painter.confine(area);
        painter.cover(Program::Outline);
        meshes.and(dots).draw_calls
    }

    /// Begins a pass onto the target that reads what an earlier one drew.
    fn begin_reading(
        &mut self,
        shared: &Shared,
        picture: &wgpu::TextureView,
        ops: wgpu::Operations<wgpu::Color>,
    ) -> Painter<'_> {
        let picture = self.renderer.bindings.bind_picture(&self.renderer.device, picture);
        let mut painter = self.begin(shared, Some(onto(self.target.view(), ops)), None);
        painter.pass.set_bind_group(1, &picture, &[]);
        painter
    }

    fn begin<'c>(
        &mut self,
        shared: &Shared,
        colors: impl IntoIterator<Item = wgpu::RenderPassColorAttachment<'c>>,
        depth: Option<(&wgpu::TextureView, wgpu::Operations<f32>)>,
    ) -> Painter<'_> {
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(colors.into_iter().map(Some)),
            depth_stencil_attachment: depth.map(|(view, ops)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(ops),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &shared.uniforms, &[]);
        pass.set_vertex_buffer(0, shared.ids.slice(..));
        let (look, size, frustum) = (shared.look, self.view.size, self.view.frustum());
        Painter {
            renderer: self.renderer,
            resident: self.resident,
            scene: self.scene,
            pass,
            look,
            size,
            frustum,
            samples: 1,
        }
    }
}

pub(super) fn onto(
    view: &wgpu::TextureView,
    ops: wgpu::Operations<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
