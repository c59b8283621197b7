use loam_scene::draw::{DrawChange, DrawId};

#[derive(Default)]
pub(super) struct Ids {
    next: u32,
    free: Vec<DrawId>,
}

impl Ids {
    pub(super) fn take(&mut self) -> DrawId {
        self.free.pop().unwrap_or_else(|| {
            self.next += 1;
            DrawId(self.next - 1)
        })
    }

    pub(super) fn release(&mut self, id: DrawId, draw: &mut dyn FnMut(DrawChange)) {
        self.free.push(id);
        draw(DrawChange::Remove(id));
    }
}
