//! The rectangles of a frame, as the GPU takes them.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec2, Vec3};
use loam_scene::draw::{Blend, Cloud, Coat, Form, Speck, Sprite};

use crate::renderer::Renderer;
use crate::renderer::bindings::roomy_buffer;
use crate::renderer::culling::View;
use crate::scene::Plate;
use crate::{Camera, DrawScene};

/// `Quad` in `billboards.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Quad {
    offset: Vec3,
    right: Vec3,
    up: Vec3,
    color: [f32; 4],
    /// The frame's column and row, then the sheet's columns and rows.
    cell: [u16; 4],
    /// The form, and whether it adds and is pixelated.
    style: [u8; 4],
}

pub(super) struct Quads<'a> {
    scene: &'a DrawScene,
    camera: Camera,
    axes: Mat3,
    /// Half the size of the picture one metre ahead.
    half_view: Vec2,
    all: Vec<Quad>,
    most: usize,
    /// How many more times particles may cover the picture. A driver resets a device that a frame keeps for seconds.
    screens_left: f32,
}

pub(in crate::renderer) fn vertex_layout() -> wgpu::VertexBufferLayout<'static> {
    const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x4, 4 => Uint16x4, 5 => Uint8x4,
    ];
    let array_stride = size_of::<Quad>() as u64;
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes: &ATTRIBUTES }
}

impl<'a> Quads<'a> {
    pub(super) fn new(scene: &'a DrawScene, view: &View, most: usize, screens_left: f32) -> Self {
        let (camera, axes) = (view.camera, Mat3::from_quat(view.camera.rotation));
        let half_view = camera.half_extent(view.aspect());
        Self { scene, camera, axes, half_view, all: Vec::new(), most, screens_left }
    }

    pub(super) fn count(&self) -> u32 {
        self.all.len() as u32
    }

    pub(super) fn add_sprite(&mut self, sprite: &Sprite, plate: Plate) {
        if self.all.len() < self.most {
            self.all.push(self.quad(&sprite.coat, plate, sprite.color, sprite.frame));
        }
    }

    /// Those that blend go from back to front.
    pub(super) fn add_cloud(&mut self, cloud: &Cloud) {
        let (aspect, mut screens) = (self.scene.aspect_of(&cloud.coat), 0.0);
        let (to_view, view_area) = (self.axes.transpose(), self.half_view.element_product() * 4.0);
        let mut order = Vec::with_capacity(cloud.specks.len());
        for (speck, index) in cloud.specks.iter().zip(0u32..) {
            let seen = to_view * (speck.position - self.camera.position);
            let (depth, reach) = (-seen.z, (speck.size * (aspect + 1.0) + speck.streak.abs().element_sum()) / 2.0);
            let edges = reach + self.half_view * if self.camera.is_perspective() { depth + reach } else { 1.0 };
            let is_in_view = depth >= self.camera.lens.near && seen.truncate().abs().cmple(edges).all();
            if is_in_view && speck.color[3] > 0.0 && speck.size > 0.0 {
                let spread = if self.camera.is_perspective() { depth * depth } else { 1.0 };
                let area = speck.size * aspect * (speck.size + speck.streak.abs().max_element());
                screens += (area / (spread * view_area)).min(1.0);
                // The bits of positive numbers sort as the numbers do.
                order.push((!(depth - self.camera.lens.near).to_bits(), index));
            }
        }
        let share = (self.screens_left / 2.0 / screens).min(1.0);
        if share < 1.0 {
            order.retain(|&(_, index)| cloud.specks[index as usize].lot < share);
        }
        self.screens_left -= screens * share;
        order.truncate(self.most - self.all.len());
        if cloud.coat.blend == Blend::Over {
            order.sort_unstable_by_key(|&(nearness, index)| (u64::from(nearness) << 32) | u64::from(index));
        }
        self.all.reserve(order.len());
        for speck in order.into_iter().map(|(_, index)| &cloud.specks[index as usize]) {
            self.all.push(self.quad(&cloud.coat, self.plate(speck, aspect), speck.color, speck.frame));
        }
    }

    /// `buffer` is kept for later frames, and grows.
    pub(super) fn upload(self, renderer: &Renderer, buffer: &mut Option<wgpu::Buffer>) -> Option<wgpu::Buffer> {
        let bytes: &[u8] = Some(bytemuck::cast_slice(&self.all)).filter(|bytes| !bytes.is_empty())?;
        buffer.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let buffer = buffer.get_or_insert_with(|| {
            roomy_buffer(&renderer.device, "billboards", wgpu::BufferUsages::VERTEX, bytes.len() as u64)
        });
        renderer.queue.write_buffer(buffer, 0, bytes);
        Some(buffer.clone())
    }

    fn plate(&self, speck: &Speck, aspect: f32) -> Plate {
        let Mat3 { x_axis, y_axis, z_axis } = self.axes;
        let (mut top, mut length) = (Vec2::Y, speck.size);
        if speck.streak != Vec3::ZERO {
            // What flies along the line of sight does not move on the picture.
            let sight = if self.camera.is_perspective() { speck.position - self.camera.position } else { z_axis };
            let flat = speck.streak - sight * (speck.streak.dot(z_axis) / sight.dot(z_axis));
            let streak = Vec2::new(flat.dot(x_axis), flat.dot(y_axis));
            (top, length) = (streak.normalize_or(top), length + streak.length());
        } else if speck.angle != 0.0 {
            top = Vec2::from_angle(speck.angle).perp();
        }
        let (right, up) = (x_axis * top.y - y_axis * top.x, x_axis * top.x + y_axis * top.y);
        Plate { center: speck.position, right: right * (speck.size * aspect / 2.0), up: up * (length / 2.0) }
    }

    fn quad(&self, coat: &Coat, Plate { center, right, up }: Plate, color: [f32; 4], frame: u32) -> Quad {
        let [columns, rows] = coat.sheet.map(|count| count.clamp(1, u16::MAX.into()));
        let form = match coat.form {
            Form::Square => 0,
            Form::Dot => 1,
            Form::Puff => 2,
            Form::Spark => 3,
            Form::Ring => 4,
        };
        Quad {
            offset: center - self.camera.position,
            right,
            up,
            color,
            cell: [frame % columns, (frame / columns).min(rows - 1), columns, rows].map(|part| part as u16),
            style: [form, u8::from(coat.blend == Blend::Additive), u8::from(coat.is_pixelated), 0],
        }
    }
}
