//! Each batch is cut into chunks along a Z-order curve: a chunk owns a stretch of the curve and splits when it is full,
//! so its members lie close together at any density. Culling and picking look at chunks first. A chunk's box is worked
//! out when it is next needed, so an edit costs a look-up.

use std::sync::OnceLock;

use glam::Vec3;
use loam_scene::draw::DrawId;
use loam_scene::{Bounds, Key};

use super::{BatchKey, Instances, Slot};
use crate::scene::Mesh;
use crate::scene::curve::curve_position;

const CHUNK_CAPACITY: usize = 256;

pub(crate) struct Chunk {
    pub(crate) batch: BatchKey,
    pub(crate) ids: Vec<u32>,
    start: u128,
    pub(super) summary: OnceLock<Summary>,
}

pub(crate) struct Summary {
    pub(crate) bounds: Bounds,
    /// The longest side of any member's box.
    pub(crate) largest: f32,
    /// The greatest [`Instances::length`] among its members, if their mesh has levels of detail.
    pub(crate) longest: f32,
    /// Apart from the rest, since selecting moves nothing.
    pub(super) outlined: OnceLock<Outlined>,
}

pub(crate) struct Outlined {
    pub(crate) ids: Vec<u32>,
    pub(crate) bounds: Option<Bounds>,
}

impl Instances {
    pub(crate) fn summary<'a>(&self, chunk: &'a Chunk, mesh: &Mesh) -> &'a Summary {
        chunk.summary.get_or_init(|| {
            let (mut bounds, mut size) = (Bounds { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY }, Vec3::ZERO);
            for &id in &chunk.ids {
                let member = self.bounds(id, mesh);
                (bounds, size) = (bounds.union(member), size.max(member.size()));
            }
            let detailed = chunk.ids.iter().take_while(|_| !mesh.rest.levels.is_empty());
            let longest = detailed.map(|&id| self.length(id, mesh)).fold(0.0, f32::max);
            Summary { bounds, largest: size.max_element(), longest, outlined: OnceLock::new() }
        })
    }

    pub(crate) fn outlined_in<'a>(&self, chunk: &'a Chunk, mesh: &Mesh) -> &'a Outlined {
        let summary = self.summary(chunk, mesh);
        summary.outlined.get_or_init(|| {
            if chunk.ids.iter().all(|&id| self.is_outlined(id)) {
                return Outlined { ids: chunk.ids.clone(), bounds: Some(summary.bounds) };
            }
            let ids = Vec::from_iter(chunk.ids.iter().copied().filter(|&id| self.is_outlined(id)));
            Outlined { bounds: ids.iter().map(|&id| self.bounds(id, mesh)).reduce(Bounds::union), ids }
        })
    }

    pub(super) fn enter_batch(&mut self, batch: BatchKey, id: DrawId, entity: Option<Key>) {
        let chunk = self.chunk_with_room(batch, curve_position(self.placements[id.0 as usize].position(), id.0));
        self.join(chunk, id.0, entity);
    }

    pub(super) fn leave_chunk(&mut self, id: DrawId) -> bool {
        let Some(slot) = self.slots.get_mut(id.0 as usize).and_then(Option::take) else { return false };
        let chunk = &mut self.chunks[slot.chunk as usize];
        chunk.summary.take();
        chunk.ids.swap_remove(slot.index_in_chunk.into());
        if let Some(&moved) = chunk.ids.get(usize::from(slot.index_in_chunk))
            && let Some(moved) = &mut self.slots[moved as usize]
        {
            moved.index_in_chunk = slot.index_in_chunk;
        }
        if chunk.ids.is_empty()
            && let Some(starts) = self.batches.get_mut(&chunk.batch)
        {
            starts.remove(&chunk.start);
            if starts.is_empty() {
                self.batches.remove(&chunk.batch);
            }
            self.free_chunks.push(slot.chunk);
        }
        true
    }

    fn chunk_with_room(&mut self, batch: BatchKey, position: u128) -> u32 {
        loop {
            let owner = self.batches.get(&batch).and_then(|starts| starts.range(..=position).next_back());
            match owner {
                None => return self.add_chunk(batch, 0),
                Some((_, &chunk)) if self.chunks[chunk as usize].ids.len() < CHUNK_CAPACITY => return chunk,
                Some((_, &chunk)) => self.split(chunk),
            }
        }
    }

    /// Cuts at the coarsest boundary of the curve that has members on both sides.
    fn split(&mut self, chunk: u32) {
        let full = &mut self.chunks[chunk as usize];
        let batch = full.batch;
        let members: Vec<_> =
            full.ids.drain(..).map(|id| (id, curve_position(self.placements[id as usize].position(), id))).collect();
        let (first, last) =
            members.iter().fold((u128::MAX, 0), |(first, last), &(_, at)| (first.min(at), last.max(at)));
        let bit = (first ^ last).ilog2();
        let boundary = last >> bit << bit;
        let upper = self.add_chunk(batch, boundary);
        for (id, position) in members {
            self.join(if position < boundary { chunk } else { upper }, id, self.entity(id));
        }
    }

    fn add_chunk(&mut self, batch: BatchKey, start: u128) -> u32 {
        let chunk = Chunk { batch, ids: Vec::new(), start, summary: OnceLock::new() };
        let index = if let Some(index) = self.free_chunks.pop() {
            self.chunks[index as usize] = chunk;
            index
        } else {
            self.chunks.push(chunk);
            self.chunks.len() as u32 - 1
        };
        self.batches.entry(batch).or_default().insert(start, index);
        index
    }

    fn join(&mut self, chunk: u32, id: u32, entity: Option<Key>) {
        let Chunk { ids, summary, .. } = &mut self.chunks[chunk as usize];
        self.slots[id as usize] = Some(Slot { entity, chunk, index_in_chunk: ids.len() as u8 });
        ids.push(id);
        summary.take();
    }
}
