//! Turning a scene into a picture.
//!
//! A frame uploads what changed, redraws the shadow maps that are out of date, draws the meshes, sky and grid, applies
//! the effects, smooths the edges and lays the outline on top.

mod billboards;
mod bindings;
mod blending;
mod blocks;
mod culling;
mod deformation;
mod draw_list;
mod effects;
mod fog;
mod graphics;
mod light_bins;
mod lighting;
mod lights;
mod look;
mod materials;
mod meshes;
mod options;
mod painter;
mod passes;
mod pipelines;
mod placements;
mod quality;
mod resident;
mod scene_buffers;
mod see_through;
mod shadow_maps;
mod shadow_views;
mod sky;
mod stats;
mod table;
mod terrains;
mod textures;
mod understudy;
mod uniforms;
mod variant;

use std::sync::atomic::{AtomicU64, Ordering};

use bindings::Bindings;
use culling::View;
pub use options::{Options, ViewMode};
use passes::Frame;
use pipelines::Pipelines;
pub use quality::Quality;
use resident::Resident;
pub use stats::FrameStats;
pub use understudy::Rehearsal;

use crate::{Camera, DrawScene, Target};

/// Draws any number of scenes into any number of targets on one device.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    limits: wgpu::Limits,
    quality: Quality,
    /// Tells a scene's GPU copy that this renderer made from one that another did.
    identity: u64,
    /// It leaves out the shadows and most opaque meshes. See [`Self::rehearse`].
    is_understudy: bool,
    bindings: Bindings,
    pipelines: Pipelines,
    graphic_pipelines: graphics::GraphicPipelines,
}

impl Renderer {
    /// Chooses the quality that suits the adapter. Shaders are compiled when a frame first needs them.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, info: &wgpu::AdapterInfo) -> Self {
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        Self::with_quality(device, queue, if is_software { Quality::Software } else { Quality::Full })
    }

    pub fn with_quality(device: &wgpu::Device, queue: &wgpu::Queue, quality: Quality) -> Self {
        static RENDERERS: AtomicU64 = AtomicU64::new(0);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            limits: device.limits(),
            quality,
            identity: RENDERERS.fetch_add(1, Ordering::Relaxed),
            is_understudy: false,
            bindings: Bindings::new(device, queue),
            pipelines: Pipelines::new(device, quality),
            graphic_pipelines: Default::default(),
        }
    }

    /// Submits a frame and returns without waiting for it. The target must be on the renderer's device.
    pub fn render(
        &mut self,
        scene: &mut DrawScene,
        target: &mut Target,
        camera: &Camera,
        options: &Options,
    ) -> FrameStats {
        self.render_layers(scene, target, None, camera, options)
    }

    /// As [`Self::render`]. If there is an `overlay`, the game's screen goes there instead, over clear and with
    /// premultiplied colours. It can then stay sharp above a `target` that is smaller.
    pub fn render_layers(
        &mut self,
        scene: &mut DrawScene,
        target: &mut Target,
        overlay: Option<&Target>,
        camera: &Camera,
        options: &Options,
    ) -> FrameStats {
        scene.release_unused();
        let mut resident = Resident::take_from(scene, self);
        let view = View { camera: camera.usable(), size: target.size() };
        let (mut disturbed, refined) =
            (scene.disturbed.replace(Vec::new()), resident.terrains.choose(scene, &view, self.quality));
        disturbed.iter_mut().for_each(|disturbed| disturbed.extend(&refined));
        resident.sun_maps.disturb(disturbed.as_deref());
        resident.light_maps.disturb(disturbed.as_deref());
        let (placements, uploaded_instances) = resident.placements.update(self, &mut scene.instances);
        let ghosts = options.ghosts.then(|| resident.ghost_placements.update(self, &mut scene.ghosts.instances).0);
        scene.graphics.camera = view.camera.rotation;
        let screen_size = overlay.map_or(view.size, Target::size);
        let sent = resident.graphics.prepare(self, scene, &view, screen_size, options);
        let encoder = self.device.create_command_encoder(&Default::default());
        let frame = Frame { renderer: self, resident: &mut resident, scene, target, overlay, view, options, encoder };
        let stats = frame.submit(&placements, ghosts.as_ref());
        scene.resident = Some(resident);
        FrameStats { uploaded_instances, uploaded_pieces: sent.pieces, uploaded_texels: sent.texels, ..stats }
    }
}
