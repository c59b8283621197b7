//! Compiling the first frame's shaders on two processor cores.
//!
//! A software adapter compiles each shader at its first draw, one after another on its queue's thread, and keeps the
//! result in a cache on disk. So a second device draws a tiny picture of only the later half of the frame. By the time
//! the real frame gets there, those shaders are in the cache.

use std::thread::JoinHandle;

use super::draw_list::Draw;
use super::look::Look;
use super::{Options, Quality, Renderer};
use crate::{Camera, DrawScene, Target, device_descriptor};

/// Dropping it waits, since a process must not end while a driver is compiling.
pub struct Rehearsal(Option<JoinHandle<()>>);

impl Drop for Rehearsal {
    fn drop(&mut self) {
        self.0.take().map(JoinHandle::join);
    }
}

impl Renderer {
    /// Shortens the wait for a scene's first frame, which should follow at once and have this size. It gives `None` on
    /// a GPU, whose driver compiles before the first draw.
    pub fn rehearse(
        adapter: &wgpu::Adapter,
        scene: &mut DrawScene,
        size: [u32; 2],
        camera: &Camera,
        options: &Options,
    ) -> Option<Rehearsal> {
        let has_two_cores = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        if adapter.get_info().device_type != wgpu::DeviceType::Cpu || !has_two_cores {
            return None;
        }
        let (device, queue) = pollster::block_on(adapter.request_device(&device_descriptor(adapter))).ok()?;
        let mut understudy = Self { is_understudy: true, ..Self::with_quality(&device, &queue, Quality::Software) };
        // A shader is compiled anew for a texture whose side is a power of two, so the tiny picture keeps that trait.
        let [width, height] = size.map(|side| if side.is_power_of_two() { side / 8 } else { (side / 8) | 1 });
        let mut target = Target::new(&device, width, height);
        understudy.render(scene, &mut target, camera, options);
        // Dropping a queue waits for its work, so all that holds one must go to the other thread.
        let held = (scene.resident.take(), target, understudy, queue);
        let finish = move || {
            device.poll(wgpu::PollType::wait_indefinitely()).ok();
            drop(held);
        };
        Some(Rehearsal(std::thread::Builder::new().name("rehearsal".to_owned()).spawn(finish).ok()))
    }
}

/// The opaque meshes that the understudy takes on. With bloom or ambient occlusion it has enough to do already.
pub(super) fn part_of(meshes: &[Draw], look: Look) -> Vec<Draw> {
    meshes.iter().filter(|draw| draw.batch.posed && !look.buffers.light).cloned().collect()
}
