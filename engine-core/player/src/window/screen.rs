//! The window and its GPU. The renderer draws into a target of its own, which is then copied to the window.

use std::sync::Arc;

use loam_render::{Camera, DrawScene, GpuError, Options, Rehearsal, Renderer, Target};
use wgpu::CurrentSurfaceTexture;
use wgpu::util::TextureBlitter;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::graphics::{Graphics, Starting};
use super::{Appearance, cannot_open};

pub(super) struct Screen {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// Made, along with the surface's buffers, when a frame finds none of the right size.
    target: Option<Target>,
    /// The scene's revision and the camera, as last shown.
    shown: Option<(u64, Camera)>,
    /// Until the first frame.
    unrehearsed: Option<wgpu::Adapter>,
    rehearsal: Option<Rehearsal>,
    renderer: Renderer,
    blitter: TextureBlitter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    instance: wgpu::Instance,
    window: Arc<Window>,
}

impl Screen {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        appearance: &Appearance,
        graphics: &mut Starting,
    ) -> Result<Self, String> {
        let window = Arc::new(event_loop.create_window(appearance.attributes(event_loop)).map_err(cannot_open)?);
        let graphics = graphics.finish()?;
        let surface = graphics.instance.create_surface(window.clone()).map_err(cannot_open)?;
        let Graphics { renderer, device, queue, adapter, instance } = graphics.fit_for(&surface)?;
        let info = adapter.get_info();

        // The renderer's picture is in sRGB already, so the copy must not encode it again.
        let formats = surface.get_capabilities(&adapter).formats;
        let is_plain = |format: &_| matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm);
        let unsuited = || cannot_open(GpuError::NoAdapterForWindow(info.name.clone()));
        let format = formats.into_iter().find(is_plain).ok_or_else(unsuited)?;
        let usual = surface.get_default_config(&adapter, 1, 1).ok_or_else(unsuited)?;
        let configuration = wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..usual };
        let blitter = TextureBlitter::new(&device, format);
        Ok(Self {
            surface,
            configuration,
            target: None,
            shown: None,
            unrehearsed: Some(adapter),
            rehearsal: None,
            renderer,
            blitter,
            device,
            queue,
            instance,
            window,
        })
    }

    pub(super) fn window(&self) -> &Window {
        &self.window
    }

    pub(super) fn measure(&self) -> loam_runtime::Screen {
        let (size, scale) = (self.window().inner_size(), self.window().scale_factor() as f32);
        loam_runtime::Screen { size: glam::Vec2::new(size.width as f32, size.height as f32), scale }
    }

    pub(super) fn aspect(&self) -> f32 {
        let size = self.window.inner_size();
        size.width.max(1) as f32 / size.height.max(1) as f32
    }

    pub(super) fn shows(&self, scene: &DrawScene, camera: &Camera) -> bool {
        self.shown == Some((scene.revision(), *camera))
    }

    /// A frame that the system has no buffer for is skipped.
    pub(super) fn draw(&mut self, scene: &mut DrawScene, camera: &Camera) -> Result<(), String> {
        self.fit_window();
        self.shown = None;
        let Some(target) = &mut self.target else { return Ok(()) };
        let (buffer, is_fit) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(buffer) => (buffer, true),
            CurrentSurfaceTexture::Suboptimal(buffer) => (buffer, false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(()),
            CurrentSurfaceTexture::Outdated => {
                self.target = None;
                return Ok(());
            }
            CurrentSurfaceTexture::Lost => {
                self.target = None;
                self.surface = self.instance.create_surface(self.window.clone()).map_err(cannot_open)?;
                return Ok(());
            }
            CurrentSurfaceTexture::Validation => return Err("the window can no longer be drawn to".to_owned()),
        };
        if let Some(adapter) = self.unrehearsed.take() {
            self.rehearsal = Renderer::rehearse(&adapter, scene, target.size(), camera, &Options::default());
        }
        self.renderer.render(scene, target, camera, &Options::default());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.blitter.copy(&self.device, &mut encoder, target.view(), &buffer.texture.create_view(&Default::default()));
        self.queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        buffer.present();
        self.shown = Some((scene.revision(), *camera));
        self.target.take_if(|_| !is_fit);
        Ok(())
    }

    /// Leaves no target while the window is minimised.
    fn fit_window(&mut self) {
        let (size, longest) = (self.window.inner_size(), self.device.limits().max_texture_dimension_2d);
        let size = (size.width.min(longest), size.height.min(longest));
        if size.0 == 0 || size.1 == 0 {
            self.target = None;
        } else if self.target.is_none() || size != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = size;
            self.surface.configure(&self.device, &self.configuration);
            self.target = Some(Target::new(&self.device, size.0, size.1));
        }
    }
}
