//! Opening the graphics device before there is a window to draw to.

use std::thread::JoinHandle;

use loam_render::{GpuError, Renderer, choose_adapter, device_descriptor};

use super::cannot_open;

pub(super) struct Graphics {
    pub(super) renderer: Renderer,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) adapter: wgpu::Adapter,
    pub(super) instance: wgpu::Instance,
}

/// Dropping it waits, since a process must not end while a driver is starting.
pub(super) struct Starting(Option<JoinHandle<Result<Graphics, String>>>);

impl Starting {
    pub(super) fn begin() -> Self {
        Self(std::thread::Builder::new().name("graphics".to_owned()).spawn(Graphics::fastest).ok())
    }

    pub(super) fn finish(&mut self) -> Result<Graphics, String> {
        let crashed = |_| Err(cannot_open("the graphics driver failed to start"));
        self.0.take().map_or_else(Graphics::fastest, |thread| thread.join().unwrap_or_else(crashed))
    }
}

impl Drop for Starting {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl Graphics {
    /// This device, or another in the rare case that the fastest cannot draw to this surface.
    pub(super) fn fit_for(self, surface: &wgpu::Surface<'_>) -> Result<Self, String> {
        if self.adapter.is_surface_supported(surface) { Ok(self) } else { Self::open(self.instance, Some(surface)) }
    }

    fn fastest() -> Result<Self, String> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            // The default flags compile a shader that validates indirect draws, which Loam does not make.
            flags: wgpu::InstanceFlags::empty().with_env(),
            // Another crate in the build may switch OpenGL on, and starting that loads a second set of drivers.
            backends: wgpu::Backends::PRIMARY.with_env(),
            ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
        });
        Self::open(instance, None)
    }

    fn open(instance: wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, String> {
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        let adapter = choose_adapter(&adapters, surface).map_err(cannot_open)?;
        let info = adapter.get_info();
        let (device, queue) = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))
            .map_err(|cause| cannot_open(GpuError::Open { adapter: info.name.clone(), cause }))?;
        Ok(Self { renderer: Renderer::new(&device, &queue, &info), device, queue, adapter, instance })
    }
}
