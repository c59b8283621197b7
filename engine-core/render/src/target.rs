use std::sync::{Mutex, PoisonError, mpsc};

use loam_scene::draw::Image;
use rustc_hash::FxHashMap;

use crate::GpuError;

/// A picture to draw into.
pub struct Target {
    picture: wgpu::TextureView,
    /// Each is made when a frame first needs it.
    scratch: Mutex<FxHashMap<Scratch, wgpu::TextureView>>,
}

/// A texture that a frame works in. It has the target's size, divided by `shrink` if there is one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scratch {
    Depth { samples: u32, is_read: bool },
    Colors { format: wgpu::TextureFormat, samples: u32 },
    Light { samples: u32 },
    Glow { shrink: u32 },
    NoisyOpenness { shrink: u32 },
    Openness { shrink: u32 },
    UnsmoothedColor,
    OutlineMask,
}

/// The shaders encode sRGB themselves, since that is what user interface libraries expect of this format.
pub(crate) const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(crate) const MASK_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;
pub(crate) const WIDE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(crate) const OPENNESS_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;
pub(crate) const SKY_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(crate) const SAMPLES: u32 = 4;

impl Target {
    /// The most pixels along either side.
    pub const MAX_SIDE: u32 = 8192;

    /// A size that is too large shrinks in proportion, and a side of 0 becomes 1: see [`Self::size`].
    pub fn new(device: &wgpu::Device, width: u32, height: u32) -> Self {
        let size = shrink_to_fit([width, height], device.limits().max_texture_dimension_2d.min(Self::MAX_SIDE));
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        Self { picture: attachment(device, size, COLOR_FORMAT, 1, usage), scratch: Default::default() }
    }

    /// Opaque `Rgba8Unorm` holding sRGB values, as egui's `register_native_texture` takes it.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.picture
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.picture.texture().width(), self.picture.texture().height()]
    }

    /// Waits for the last frame and copies it out. It fails only if the device does.
    pub fn read_pixels(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Image, GpuError> {
        let [width, height] = self.size();
        let bytes_per_row = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size: u64::from(bytes_per_row) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(bytes_per_row), ..Default::default() };
        let texture = self.picture.texture();
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(read_back_error)?;
        mapped.recv().map_err(read_back_error)?.map_err(read_back_error)?;
        let mut pixels = Vec::with_capacity(width as usize * height as usize * 4);
        for row in buffer.get_mapped_range(..).chunks(bytes_per_row as usize) {
            pixels.extend_from_slice(&row[..width as usize * 4]);
        }
        Ok(Image { width, height, pixels })
    }

    pub(crate) fn scratch(&self, device: &wgpu::Device, scratch: Scratch) -> wgpu::TextureView {
        let (format, samples, shrink, is_read) = match scratch {
            Scratch::Depth { samples, is_read } => (DEPTH_FORMAT, samples, 1, is_read),
            Scratch::Colors { format, samples } => (format, samples, 1, samples == 1),
            Scratch::Light { samples } => (WIDE_FORMAT, samples, 1, samples == 1),
            Scratch::Glow { shrink } => (WIDE_FORMAT, 1, shrink, true),
            Scratch::NoisyOpenness { shrink } | Scratch::Openness { shrink } => (OPENNESS_FORMAT, 1, shrink, true),
            Scratch::UnsmoothedColor => (COLOR_FORMAT, 1, 1, true),
            Scratch::OutlineMask => (MASK_FORMAT, 1, 1, true),
        };
        let usage = if is_read { wgpu::TextureUsages::TEXTURE_BINDING } else { wgpu::TextureUsages::empty() };
        let create = || attachment(device, self.size().map(|side| side.div_ceil(shrink)), format, samples, usage);
        self.scratch.lock().unwrap_or_else(PoisonError::into_inner).entry(scratch).or_insert_with(create).clone()
    }
}

/// The size with no side over `max_side` or under 1, in the same proportions as far as that allows.
pub(crate) fn shrink_to_fit(size: [u32; 2], max_side: u32) -> [u32; 2] {
    let longest = size[0].max(size[1]).max(max_side);
    size.map(|side| (u64::from(side) * u64::from(max_side) / u64::from(longest)).max(1) as u32)
}

fn attachment(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let plain = describe(size, format, usage | wgpu::TextureUsages::RENDER_ATTACHMENT);
    device.create_texture(&wgpu::TextureDescriptor { sample_count, ..plain }).create_view(&Default::default())
}

/// A flat texture with one sample and no mipmaps.
pub(crate) fn describe(
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

fn read_back_error(cause: impl std::fmt::Display) -> GpuError {
    GpuError::ReadBack(cause.to_string())
}
