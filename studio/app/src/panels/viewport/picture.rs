//! The texture that the renderer draws into and egui shows.

use eframe::egui_wgpu::RenderState;
use egui::TextureId;
use loam_render::{Camera, DrawScene, Options, Renderer, Target};

pub(super) struct Picture {
    gpu: RenderState,
    renderer: Renderer,
    target: Target,
    size: [u32; 2],
    pub(super) texture: TextureId,
    /// What it shows, so that it is drawn again only when that changes.
    drawn: Option<(u64, Camera, Options)>,
}

impl Picture {
    pub(super) fn new(gpu: RenderState) -> Self {
        let renderer = Renderer::new(&gpu.device, &gpu.queue, &gpu.adapter.get_info());
        let target = Target::new(&gpu.device, 1, 1);
        let texture =
            gpu.renderer.write().register_native_texture(&gpu.device, target.view(), wgpu::FilterMode::Linear);
        Self { gpu, renderer, target, size: [1, 1], texture, drawn: None }
    }

    pub(super) fn draw(&mut self, scene: &mut DrawScene, size: [u32; 2], camera: Camera, options: Options) {
        if std::mem::replace(&mut self.size, size) != size {
            let RenderState { device, renderer, .. } = &self.gpu;
            self.target = Target::new(device, size[0], size[1]);
            renderer.write().update_egui_texture_from_wgpu_texture(
                device,
                self.target.view(),
                wgpu::FilterMode::Linear,
                self.texture,
            );
            self.drawn = None;
        }
        if self.drawn != Some((scene.revision(), camera, options)) {
            self.renderer.render(scene, &mut self.target, &camera, &options);
            self.drawn = Some((scene.revision(), camera, options));
        }
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.gpu.renderer.write().free_texture(&self.texture);
    }
}
