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
mod table;
mod terrains;
mod textures;
mod understudy;
mod uniforms;
mod variant;

use std::sync::atomic::{AtomicU64, Ordering};

use bindings::Bindings;
use culling::View;
use loam_scene::draw::Effects;
use passes::Frame;
use pipelines::Pipelines;
pub use quality::Quality;
pub(crate) use resident::Resident;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub view: ViewMode,
    pub grid: bool,
    /// Without it, the background has the one colour of the sky's ground. The sky lights the scene either way.
    pub sky: bool,
    /// Whether the world's fog, bloom, ambient occlusion and grading show. They do in the shaded view only.
    pub effects: bool,
    /// Whether those of [`DrawScene::set_ghosts`] show.
    pub ghosts: bool,
    /// Where the game's screen lies: its left, top, right and bottom as shares of the picture. `None` hides it.
    pub screen: Option<[f32; 4]>,
    /// sRGB and opacity, from 0 to 1.
    pub outline_color: [f32; 4],
    /// In pixels, from 1 to 6.
    pub outline_width: f32,
}

/// What surfaces show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ViewMode {
    #[default]
    Shaded,
    /// The edges of triangles, over dark faces.
    Wire,
    /// Colours and their textures, with no light.
    Unlit,
    /// The normal in the world, normal map included, with X, Y and Z as red, green and blue.
    Normals,
    /// The first texture coordinates, as a chequered pattern that is redder along u and greener along v.
    Uvs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameStats {
    /// Those that drew the scene's meshes into the picture: shadows, outline, sky and grid aside.
    pub draw_calls: u32,
    /// Those of meshes, over all the maps that were redrawn.
    pub shadow_draw_calls: u32,
    /// Those of meshes.
    pub outline_draw_calls: u32,
    /// Those drawn as meshes.
    pub instances: u32,
    pub triangles: u64,
    /// Instances drawn as single pixels, because they look tiny and the view holds too many triangles.
    pub dots: u32,
    /// Instances copied to the GPU for this frame.
    pub uploaded_instances: u32,
    /// Rectangles and glyphs of graphics copied to the GPU for this frame.
    pub uploaded_pieces: u32,
    /// Those of the glyph atlas, likewise.
    pub uploaded_texels: u32,
    /// Those that reach into the view, besides the sun.
    pub lights: u32,
    pub shadow_maps_drawn: u32,
}

impl FrameStats {
    /// With the draw calls and triangles of another part of the frame.
    fn and(self, other: Self) -> Self {
        Self { draw_calls: self.draw_calls + other.draw_calls, triangles: self.triangles + other.triangles, ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            view: ViewMode::Shaded,
            grid: false,
            sky: true,
            effects: true,
            ghosts: false,
            screen: Some([0.0, 0.0, 1.0, 1.0]),
            outline_color: [1.0, 0.62, 0.16, 1.0],
            outline_width: 2.0,
        }
    }
}

impl Options {
    fn effects_of(&self, scene: &DrawScene) -> Effects {
        if self.effects && self.view == ViewMode::Shaded { *scene.environment.effects } else { Effects::default() }
    }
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
        scene.release_unused();
        let resident = scene.resident.take().filter(|resident| resident.renderer == self.identity);
        let mut resident = resident.unwrap_or_else(|| Resident::new(self));
        let view = View { camera: camera.usable(), size: target.size() };
        let (mut disturbed, refined) =
            (scene.disturbed.replace(Vec::new()), resident.terrains.choose(scene, &view, self.quality));
        disturbed.iter_mut().for_each(|disturbed| disturbed.extend(&refined));
        resident.sun_maps.disturb(disturbed.as_deref());
        resident.light_maps.disturb(disturbed.as_deref());
        let (placements, uploaded_instances) = resident.placements.update(self, &mut scene.instances);
        let ghosts = options.ghosts.then(|| resident.ghost_placements.update(self, &mut scene.ghosts.instances).0);
        scene.graphics.camera = view.camera.rotation;
        let sent = resident.graphics.prepare(self, scene, &view, options);
        let encoder = self.device.create_command_encoder(&Default::default());
        let frame = Frame { renderer: self, resident: &mut resident, scene, target, view, options, encoder };
        let stats = frame.submit(&placements, ghosts.as_ref());
        scene.resident = Some(resident);
        FrameStats { uploaded_instances, uploaded_pieces: sent.pieces, uploaded_texels: sent.texels, ..stats }
    }
}
