use bytemuck::Pod;

use crate::renderer::Renderer;
use crate::renderer::bindings::roomy_buffer;

/// An array that grows at its end, with a copy on the GPU.
pub(super) struct Stream<T> {
    pub(super) items: Vec<T>,
    pub(super) buffer: Option<wgpu::Buffer>,
    sent: usize,
}

impl<T: Pod> Stream<T> {
    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.sent = 0;
    }

    /// Sends the items that were added, and gives their count.
    pub(super) fn upload(&mut self, renderer: &Renderer, usage: wgpu::BufferUsages) -> u32 {
        if self.sent == self.items.len() {
            return 0;
        }
        let size = size_of_val(self.items.as_slice()) as u64;
        self.buffer.take_if(|buffer| buffer.size() < size);
        let buffer = self.buffer.get_or_insert_with(|| {
            self.sent = 0;
            roomy_buffer(&renderer.device, "graphics", usage, size)
        });
        let (start, added) = ((self.sent * size_of::<T>()) as u64, &self.items[self.sent..]);
        renderer.queue.write_buffer(buffer, start, bytemuck::cast_slice(added));
        self.sent = self.items.len();
        added.len() as u32
    }
}

impl<T> Default for Stream<T> {
    fn default() -> Self {
        Self { items: Vec::new(), buffer: None, sent: 0 }
    }
}
