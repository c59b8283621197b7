//! Instances, in an array by id, and in batches: the instances that one draw call can take.

mod chunks;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use loam_scene::draw::{DrawId, Instance, MeshId};
use loam_scene::{Bounds, Key, Pose};

pub(crate) use self::chunks::Chunk;
use super::poses::Poses;
use super::{DrawScene, Mesh};

/// Changes are tracked, and uploaded, in rows of this many ids.
pub(crate) const ROW_LENGTH: usize = 512;
/// Keeps the squares of coordinates finite.
const LARGEST_NUMBER: f32 = 1e12;

#[derive(Default)]
pub(crate) struct Instances {
    pub(crate) poses: Poses,
    placements: Vec<Placement>,
    slots: Vec<Option<Slot>>,
    /// For each row, the ids in it that changed since the last upload.
    changed: Vec<Range<usize>>,
    /// For each batch, the index of each of its chunks, by where the chunk starts on the curve.
    batches: BTreeMap<BatchKey, BTreeMap<u128, u32>>,
    chunks: Vec<Chunk>,
    free_chunks: Vec<u32>,
    /// Each set of parts' materials that an instance has had, so that a batch's key can stay small.
    dressings: Vec<Vec<(usize, Key)>>,
    dressing_numbers: BTreeMap<Vec<(usize, Key)>, u32>,
    outlined: Vec<u32>,
    /// By id.
    outlines: Vec<Outline>,
}

#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Off,
    On,
    /// Only while a new set takes the place of the old.
    Renewed,
}

/// An instance as the shaders read it.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(crate) struct Placement {
    columns: [f32; 12],
    tint: [f32; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BatchKey {
    pub(crate) mesh: MeshId,
    pub(crate) material: Option<Key>,
    /// The number of its parts' own materials, from 1.
    pub(crate) dressing: u32,
    pub(crate) mirrored: bool,
    /// Its tint is not opaque.
    pub(crate) faded: bool,
    pub(crate) posed: bool,
}

#[derive(Clone, Copy)]
struct Slot {
    entity: Option<Key>,
    chunk: u32,
    index_in_chunk: u8,
}

pub(super) fn is_sound(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() <= LARGEST_NUMBER)
}

impl BatchKey {
    fn first_of(mesh: MeshId) -> Self {
        Self { mesh, material: None, dressing: 0, mirrored: false, faded: false, posed: false }
    }
}

impl Placement {
    pub(crate) fn matrix(&self) -> Affine3A {
        Affine3A::from_cols_array(&self.columns)
    }

    fn position(&self) -> Vec3 {
        Vec3::new(self.columns[9], self.columns[10], self.columns[11])
    }
}

impl Instances {
    pub(crate) fn reserve(&mut self, count: usize) {
        let more = count.next_multiple_of(ROW_LENGTH).saturating_sub(self.slots.len());
        self.slots.reserve(more);
        self.placements.reserve(more);
    }

    /// Returns whether anything changed, as the next four do.
    pub(crate) fn set(&mut self, id: DrawId, instance: &Instance) -> bool {
        let tint = instance.tint.map(|part| if part.is_finite() { part.max(0.0) } else { 1.0 });
        let placement = Placement { columns: instance.matrix.to_cols_array(), tint };
        if !is_sound(&placement.columns) {
            return self.remove(id);
        }
        let mirrored = instance.matrix.matrix3.determinant() < 0.0;
        let (faded, posed) = (tint[3] < 1.0, self.poses.get(id.0).is_some());
        let dressing = self.dressing_number(&instance.part_materials);
        let batch = BatchKey { mesh: instance.mesh, material: instance.material, dressing, mirrored, faded, posed };
        let index = id.0 as usize;
        if self.batch_of(id) == Some(batch)
            && self.placements[index] == placement
            && let Some(slot) = &mut self.slots[index]
        {
            slot.entity = instance.entity;
            return false;
        }
        self.leave_chunk(id);
        self.poses.touch(id.0);
        if index >= self.slots.len() {
            let rows = index / ROW_LENGTH + 1;
            self.slots.resize(rows * ROW_LENGTH, None);
            self.placements.resize(rows * ROW_LENGTH, Placement::zeroed());
            self.changed.resize(rows, 0..0);
        }
        self.placements[index] = placement;
        let changed = &mut self.changed[index / ROW_LENGTH];
        *changed = if Range::is_empty(changed) {
            index..index + 1
        } else {
            changed.start.min(index)..changed.end.max(index + 1)
        };
        self.enter_batch(batch, id, instance.entity);
        true
    }

    /// The material that replaces the mesh's own on one part, in a batch.
    pub(crate) fn material_of(&self, batch: BatchKey, part: usize) -> Option<Key> {
        let dressing = batch.dressing.checked_sub(1).map_or(&[][..], |index| &self.dressings[index as usize]);
        dressing.iter().find(|(dressed, _)| *dressed == part).map(|(_, material)| *material).or(batch.material)
    }

    fn dressing_number(&mut self, dressing: &[(usize, Key)]) -> u32 {
        if dressing.is_empty() {
            return 0;
        }
        *self.dressing_numbers.entry(dressing.to_vec()).or_insert_with(|| {
            self.dressings.push(dressing.to_vec());
            self.dressings.len() as u32
        })
    }

    pub(crate) fn set_pose(&mut self, id: DrawId, pose: Arc<Pose>) -> bool {
        let Some(batch) = self.batch_of(id).filter(|_| self.poses.set(id.0, pose)) else { return false };
        let entity = self.entity(id.0);
        self.leave_chunk(id);
        self.enter_batch(BatchKey { posed: self.poses.get(id.0).is_some(), ..batch }, id, entity);
        true
    }

    pub(crate) fn remove(&mut self, id: DrawId) -> bool {
        self.poses.remove(id.0);
        self.leave_chunk(id)
    }

    pub(crate) fn clear(&mut self) -> bool {
        let old = std::mem::take(self);
        (self.outlined, self.outlines, self.poses) = (old.outlined, old.outlines, old.poses.emptied());
        !old.batches.is_empty()
    }

    pub(crate) fn set_outlined(&mut self, ids: &[DrawId]) -> bool {
        let ids = ids.iter().filter(|id| id.0 < DrawScene::MAX_IDS).map(|id| id.0 as usize);
        let (mut outlined, mut changes) = (Vec::with_capacity(ids.size_hint().1.unwrap_or_default()), 0);
        let mut outdate = |index: usize| {
            changes += 1;
            if changes <= self.chunks.len()
                && let Some(Some(slot)) = self.slots.get(index)
                && let Some(summary) = self.chunks[slot.chunk as usize].summary.get_mut()
            {
                summary.outlined.take();
            }
        };
        for index in ids {
            if index >= self.outlines.len() {
                self.outlines.resize(index.max(self.placements.len()) + 1, Outline::Off);
            }
            let old = std::mem::replace(&mut self.outlines[index], Outline::Renewed);
            outlined.extend((old != Outline::Renewed).then_some(index as u32));
            if old == Outline::Off {
                outdate(index);
            }
        }
        for index in std::mem::replace(&mut self.outlined, outlined).into_iter().map(|id| id as usize) {
            if self.outlines[index] == Outline::On {
                self.outlines[index] = Outline::Off;
                outdate(index);
            }
        }
        self.outlined.iter().for_each(|id| self.outlines[*id as usize] = Outline::On);
        if changes > self.chunks.len() {
            self.chunks.iter_mut().filter_map(|chunk| chunk.summary.get_mut()).for_each(|it| drop(it.outlined.take()));
        }
        changes > 0
    }

    pub(crate) fn mesh_changed(&mut self, mesh: MeshId) {
        let batches = self.batches.range(BatchKey::first_of(mesh)..).take_while(|(batch, _)| batch.mesh == mesh);
        for &chunk in batches.flat_map(|(_, starts)| starts.values()) {
            let Chunk { batch, ids, summary, .. } = &mut self.chunks[chunk as usize];
            summary.take();
            if batch.posed {
                ids.iter().for_each(|&id| self.poses.touch(id));
            }
        }
    }

    /// The ranges of ids that changed since this was last called, none of which spans two rows.
    pub(crate) fn take_changed(&mut self) -> Vec<Range<usize>> {
        self.changed.iter_mut().map(std::mem::take).filter(|ids| !ids.is_empty()).collect()
    }

    /// By id, in whole rows.
    pub(crate) fn placements(&self) -> &[Placement] {
        &self.placements
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = (&BatchKey, impl Iterator<Item = &Chunk>)> {
        self.batches.iter().map(|(key, starts)| (key, starts.values().map(|&chunk| &self.chunks[chunk as usize])))
    }

    /// Where some instance of a mesh is.
    pub(crate) fn matrix_of(&self, mesh: MeshId) -> Option<Affine3A> {
        let (_, starts) =
            self.batches.range(BatchKey::first_of(mesh)..).next().filter(|(batch, _)| batch.mesh == mesh)?;
        let id = starts.values().find_map(|chunk| self.chunks[*chunk as usize].ids.first())?;
        Some(self.placements[*id as usize].matrix())
    }

    pub(crate) fn batch_of(&self, id: DrawId) -> Option<BatchKey> {
        self.slots.get(id.0 as usize)?.map(|slot| self.chunks[slot.chunk as usize].batch)
    }

    pub(crate) fn entity(&self, id: u32) -> Option<Key> {
        self.slots[id as usize]?.entity
    }

    pub(crate) fn is_outlined(&self, id: u32) -> bool {
        self.outlines.get(id as usize) == Some(&Outline::On)
    }

    pub(crate) fn has_outlined(&self) -> bool {
        !self.outlined.is_empty()
    }

    /// The metres of which the errors of the mesh's levels of detail are shares. It holds for any uneven scale.
    pub(crate) fn length(&self, id: u32, mesh: &Mesh) -> f32 {
        let axes = self.placements[id as usize].matrix().matrix3;
        let stretch = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        let posed = self.poses.get(id).map_or(0.0, |_| self.bounds(id, mesh).size().max_element());
        posed.max(mesh.bounds.size().max_element() * stretch)
    }

    pub(crate) fn bounds(&self, id: u32, mesh: &Mesh) -> Bounds {
        let matrix = self.placements[id as usize].matrix();
        let posed =
            self.poses.get(id).and_then(|posed| *posed.bounds.get_or_init(|| mesh.posed_bounds(matrix, &posed.pose)));
        posed.unwrap_or_else(|| mesh.bounds.transformed(&matrix))
    }
}
