//! The texture that the renderer draws into and egui shows.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use eframe::egui_wgpu::RenderState;
use egui::TextureId;
use loam_render::{Camera, DrawScene, Options, Pacer, Renderer, Target};

pub(crate) struct Picture {
    gpu: RenderState,
    renderer: Renderer,
    target: Target,
    size: [u32; 2],
    pub(crate) texture: TextureId,
    /// What it shows, so that it is drawn again only when that changes.
    drawn: Option<(u64, [u32; 2], Camera, Options)>,
    pacer: Pacer,
    /// Only on a software adapter. Without timings, the pacer keeps the full size.
    timer: Option<Timer>,
}

/// A thread that waits for frames to be finished, so that the window need not. Each goes by its scale.
struct Timer {
    begun: Sender<(f32, Instant)>,
    finished: Receiver<(f32, Duration)>,
}

impl Picture {
    pub(crate) fn new(gpu: RenderState) -> Self {
        let info = gpu.adapter.get_info();
        let renderer = Renderer::new(&gpu.device, &gpu.queue, &info);
        let target = Target::new(&gpu.device, 1, 1);
        let texture =
            gpu.renderer.write().register_native_texture(&gpu.device, target.view(), wgpu::FilterMode::Linear);
        let timer = (info.device_type == wgpu::DeviceType::Cpu).then(|| Timer::start(gpu.device.clone()));
        Self { gpu, renderer, target, size: [1, 1], texture, drawn: None, pacer: Pacer::default(), timer }
    }

    pub(crate) fn draw(
        &mut self,
        ctx: &egui::Context,
        scene: &mut DrawScene,
        size: [u32; 2],
        camera: Camera,
        options: Options,
    ) {
        for (scale, took) in self.timer.iter().flat_map(|timer| timer.finished.try_iter()) {
            self.pacer.record(scale, took);
        }
        let now = Duration::from_secs_f64(ctx.input(|input| input.time).max(0.0));
        let wanted = Some((scene.revision(), size, camera, options));
        if let Some(scale) = self.pacer.scale_to_draw(std::mem::replace(&mut self.drawn, wanted) != wanted, now) {
            self.resize(size.map(|side| (side as f32 * scale).round() as u32));
            let options = Options { outline_width: options.outline_width * scale, ..options };
            self.renderer.render(scene, &mut self.target, &camera, &options);
            self.timer.as_ref().and_then(|timer| timer.begun.send((scale, Instant::now())).ok());
        }
        if let Some(moment) = self.pacer.sharpens_at() {
            ctx.request_repaint_after(moment.saturating_sub(now));
        }
    }

    fn resize(&mut self, size: [u32; 2]) {
        if std::mem::replace(&mut self.size, size) != size {
            let RenderState { device, renderer, .. } = &self.gpu;
            self.target = Target::new(device, size[0], size[1]);
            renderer.write().update_egui_texture_from_wgpu_texture(
                device,
                self.target.view(),
                wgpu::FilterMode::Linear,
                self.texture,
            );
        }
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.gpu.renderer.write().free_texture(&self.texture);
    }
}

impl Timer {
    fn start(device: wgpu::Device) -> Self {
        let ((begun, frames), (timings, finished)) = (mpsc::channel::<(f32, Instant)>(), mpsc::channel());
        std::thread::spawn(move || {
            frames.iter().try_for_each(|(scale, start)| {
                device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
                timings.send((scale, start.elapsed())).ok()
            })
        });
        Self { begun, finished }
    }
}
