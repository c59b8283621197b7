//! The texture that the renderer draws into and egui shows.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use eframe::egui_wgpu::RenderState;
use egui::{Color32, Painter, Pos2, Rect, TextureId, pos2};
use loam_render::{Camera, DrawScene, FrameStats, Options, Pacer, Renderer, Target};

pub(crate) struct Picture {
    gpu: RenderState,
    /// Shared by the pictures of one scene, which has its GPU copy with one renderer at a time.
    renderer: Rc<RefCell<Renderer>>,
    world: Layer,
    /// Where the picture is paced, the game's screen has a layer of its own, which keeps the full size.
    screen: Option<Layer>,
    wants_screen: bool,
    /// What it shows, so that it is drawn again only when that changes.
    drawn: Option<(u64, [u32; 2], Camera, Options)>,
    pacer: Pacer,
    /// Only a software adapter is paced. Without timings, the pacer keeps the full size.
    is_software: bool,
    is_measured: bool,
    timer: Option<Timer>,
    /// Of the frame that was drawn last.
    stats: FrameStats,
    took: Option<Duration>,
}

/// A target, as egui knows it.
struct Layer {
    gpu: RenderState,
    target: Target,
    size: [u32; 2],
    texture: TextureId,
}

/// A thread that waits for frames to be finished, so that the window need not. Each goes by its scale.
struct Timer {
    begun: Sender<(f32, Instant)>,
    finished: Receiver<(f32, Duration)>,
}

impl Picture {
    pub(crate) fn new(gpu: RenderState) -> Self {
        let renderer = Renderer::new(&gpu.device, &gpu.queue, &gpu.adapter.get_info());
        Self::drawn_by(gpu, Rc::new(RefCell::new(renderer)))
    }

    /// For another view of the same scene.
    pub(super) fn another(&self) -> Self {
        Self::drawn_by(self.gpu.clone(), self.renderer.clone())
    }

    fn drawn_by(gpu: RenderState, renderer: Rc<RefCell<Renderer>>) -> Self {
        let is_software = gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            timer: is_software.then(|| Timer::start(gpu.device.clone(), None)),
            world: Layer::new(gpu.clone()),
            screen: None,
            wants_screen: false,
            gpu,
            renderer,
            drawn: None,
            pacer: Pacer::default(),
            is_software,
            is_measured: false,
            stats: FrameStats::default(),
            took: None,
        }
    }

    pub(crate) fn texture(&self) -> TextureId {
        self.world.texture
    }

    /// Shows what [`Self::draw`] will draw in this frame. The screen's layer comes and goes only here, and so is never
    /// drawn into unseen or freed while on show.
    pub(super) fn paint(&mut self, painter: &Painter, rect: Rect) {
        self.screen = self.wants_screen.then(|| self.screen.take().unwrap_or_else(|| Layer::new(self.gpu.clone())));
        for layer in [&self.world].into_iter().chain(&self.screen) {
            painter.image(layer.texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
    }

    /// While it is measured, the window is woken once for each frame that is finished, to show the figures.
    pub(super) fn set_measured(&mut self, ctx: &egui::Context, is_measured: bool) {
        if std::mem::replace(&mut self.is_measured, is_measured) != is_measured {
            let window = is_measured.then(|| ctx.clone());
            self.timer = (is_measured || self.is_software).then(|| Timer::start(self.gpu.device.clone(), window));
            self.drawn = None;
        }
    }

    /// What the last frame drew, and how long it took until the GPU had finished it.
    pub(super) fn measurements(&self) -> Option<(FrameStats, Duration)> {
        Some((self.stats, self.took?))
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
            if self.is_software {
                self.pacer.record(scale, took);
            }
            if self.is_measured {
                self.took = Some(took);
                ctx.request_repaint();
            }
        }
        let now = Duration::from_secs_f64(ctx.input(|input| input.time).max(0.0));
        let wanted = Some((scene.revision(), size, camera, options));
        if let Some(scale) = self.pacer.scale_to_draw(std::mem::replace(&mut self.drawn, wanted) != wanted, now) {
            self.world.resize(size.map(|side| (side as f32 * scale).round() as u32));
            self.screen.iter_mut().for_each(|screen| screen.resize(size));
            self.wants_screen = self.is_software && options.screen.is_some() && scene.has_screen();
            let options = Options { outline_width: options.outline_width * scale, ..options };
            let start = Instant::now();
            let (target, overlay) = (&mut self.world.target, self.screen.as_ref().map(|screen| &screen.target));
            self.stats = self.renderer.borrow_mut().render_layers(scene, target, overlay, &camera, &options);
            self.timer.as_ref().and_then(|timer| timer.begun.send((scale, start)).ok());
        }
        if let Some(moment) = self.pacer.sharpens_at() {
            ctx.request_repaint_after(moment.saturating_sub(now));
        }
    }
}

impl Layer {
    fn new(gpu: RenderState) -> Self {
        let target = Target::new(&gpu.device, 1, 1);
        let texture =
            gpu.renderer.write().register_native_texture(&gpu.device, target.view(), wgpu::FilterMode::Linear);
        Self { gpu, target, size: [1, 1], texture }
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

impl Drop for Layer {
    fn drop(&mut self) {
        self.gpu.renderer.write().free_texture(&self.texture);
    }
}

impl Timer {
    fn start(device: wgpu::Device, window: Option<egui::Context>) -> Self {
        let ((begun, frames), (timings, finished)) = (mpsc::channel::<(f32, Instant)>(), mpsc::channel());
        std::thread::spawn(move || {
            frames.iter().try_for_each(|(scale, start)| {
                device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
                timings.send((scale, start.elapsed())).ok()?;
                window.iter().for_each(|window| window.request_repaint());
                Some(())
            })
        });
        Self { begun, finished }
    }
}
