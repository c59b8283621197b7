//! Finding and opening a graphics adapter.

/// A device with no window.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
}

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no graphics adapter was found. {ADVICE}")]
    NoAdapter,
    #[error("no graphics adapter can draw to this window (found: {0}). {ADVICE}")]
    NoAdapterForWindow(String),
    #[error("the graphics adapter {adapter} could not be opened: {cause}")]
    Open { adapter: String, cause: wgpu::RequestDeviceError },
    #[error("the picture could not be read back from the graphics adapter: {0}")]
    ReadBack(String),
}

const ADVICE: &str = if cfg!(target_os = "linux") {
    "Install a Vulkan driver. On Debian or Ubuntu, `sudo apt install libvulkan1 mesa-vulkan-drivers` includes one that \
     needs no GPU"
} else {
    "Install or update the driver of your graphics card"
};

impl Gpu {
    pub fn headless() -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            // Nothing is drawn indirectly, and the default checks of such draws compile a shader at start-up.
            flags: wgpu::InstanceFlags::empty().with_env(),
            ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
        });
        let adapter = choose_adapter(&pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())), None)?;
        let info = adapter.get_info();
        let (device, queue) = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))
            .map_err(|cause| GpuError::Open { adapter: info.name.clone(), cause })?;
        Ok(Self { device, queue, info })
    }
}

/// The fastest kind of adapter that can draw to `surface`; a software one comes last.
pub fn choose_adapter(
    adapters: &[wgpu::Adapter],
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, GpuError> {
    if adapters.is_empty() {
        return Err(GpuError::NoAdapter);
    }
    let rank = |adapter: &&wgpu::Adapter| match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu => 2,
        wgpu::DeviceType::Other => 3,
        wgpu::DeviceType::Cpu => 4,
    };
    let usable = adapters.iter().filter(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    usable.min_by_key(rank).cloned().ok_or_else(|| {
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        GpuError::NoAdapterForWindow(names.join(", "))
    })
}

/// Asks for compressed textures if the adapter has them, and for textures and buffers as large as the adapter has.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let offered = adapter.limits();
    wgpu::DeviceDescriptor {
        label: Some("loam"),
        required_features: adapter.features() & wgpu::Features::TEXTURE_COMPRESSION_BC,
        required_limits: wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            ..wgpu::Limits::downlevel_defaults().using_resolution(offered)
        },
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    }
}
