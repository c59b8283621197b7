//! Colour grading, which works on displayed colours, as a picture editor does.

use glam::{Vec3, Vec4};
use loam_scene::Key;
use loam_scene::draw::{ColorTable, Grading};
use rustc_hash::FxHashMap;
use wgpu::util::{DeviceExt, TextureDataOrder};

use super::amount;
use crate::target::{COLOR_FORMAT, describe};
use crate::{DrawScene, Renderer};

/// Colour tables as the GPU holds them. `None` is a texture that has not the shape of one.
#[derive(Default)]
pub(in crate::renderer) struct LookUps(FxHashMap<Key, Option<wgpu::TextureView>>);

impl LookUps {
    pub(in crate::renderer) fn forget(&mut self, key: Key) {
        self.0.remove(&key);
    }

    pub(super) fn get(&mut self, renderer: &Renderer, scene: &DrawScene, key: Key) -> Option<wgpu::TextureView> {
        let picture = scene.resources.sky(key)?;
        self.0.entry(key).or_insert_with(|| ColorTable::of(picture).map(|table| upload(renderer, &table))).clone()
    }
}

/// From the second row of the `numbers` of `compose.wgsl` on, less the bloom's intensity.
pub(super) fn numbers(grading: &Grading) -> [Vec4; 4] {
    let share = |number| amount(number).min(1.0);
    let [warmth, magenta] = [grading.temperature, grading.tint].map(|lean| share(lean) - share(-lean));
    let balance = Vec3::ONE + Vec3::new(0.2, 0.0, -0.3) * warmth + Vec3::new(0.1, -0.15, 0.1) * magenta;
    let brightness = balance.dot(Vec3::new(0.2126, 0.7152, 0.0722));
    [
        Vec4::new(0.0, share(grading.vignette), share(grading.look_up_strength), 0.0),
        (balance / brightness).extend(amount(grading.saturation)),
        grading.lift.map(share).extend(amount(grading.contrast)),
        grading.gain.map(amount).extend(amount(grading.gamma).clamp(0.2, 5.0).recip()),
    ]
}

fn upload(Renderer { device, queue, .. }: &Renderer, table: &ColorTable) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: table.side, height: table.side, depth_or_array_layers: table.side };
    let flat = describe(size, COLOR_FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
    let descriptor = wgpu::TextureDescriptor { dimension: wgpu::TextureDimension::D3, ..flat };
    let texture =
        device.create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, table.colors.as_flattened());
    texture.create_view(&Default::default())
}
