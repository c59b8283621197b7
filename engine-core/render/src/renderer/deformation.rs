//! Skins, morph targets and poses, laid out for the vertex shader.
//!
//! A mesh's table starts with the same number of rows for each vertex. The first holds the start and end of the vertex's
//! morph offsets and its first influence; each further one holds two influences. An influence is a joint's row among
//! the joints, and a weight. A morph offset is two rows: the position's with the target's index, and the normal's.
//!
//! A pose is a row with the instance's id, the rows for each vertex and the start of its weights, then three rows for
//! each joint and one for each weight. A mesh without a skin has one joint, the instance's matrix.

use std::ops::Range;

use glam::{Vec3, Vec4};
use loam_scene::{Influence, MeshData};
use rustc_hash::FxHashMap;

use super::Renderer;
use super::table::{Row, Table, row};
use crate::DrawScene;

/// The poses that frames have drawn. One is uploaded again only when it changes.
#[derive(Default)]
pub(super) struct PoseTable {
    table: Table,
    rows: Vec<Row>,
    changed: Option<Range<usize>>,
    /// By id, the pose's stamp and its rows.
    records: FxHashMap<u32, (u64, Range<usize>)>,
    /// How many records are no longer in `records`, though their rows remain.
    abandoned: usize,
}

const ROWS_PER_JOINT: u32 = 3;

impl PoseTable {
    /// Starts afresh once most records are of poses that are gone.
    pub(super) fn tidy(&mut self, scene: &DrawScene) {
        if self.records.len() + self.abandoned > 2 * scene.instances.poses.count() {
            *self = Self::default();
        }
    }

    /// Where the pose of an instance of this mesh starts.
    pub(super) fn record(&mut self, scene: &DrawScene, id: u32, mesh: &MeshData) -> u32 {
        let Some(posed) = scene.instances.poses.get(id) else { return 0 };
        let known = self.records.get(&id).cloned();
        if let Some((_, place)) = known.as_ref().filter(|(stamp, _)| *stamp == posed.stamp) {
            return place.start as u32;
        }
        let matrix = scene.instances.placements()[id as usize].matrix();
        let palette = mesh.skin.as_ref().map_or_else(|| vec![matrix], |skin| skin.palette(matrix, &posed.pose));
        let mut rows = vec![[id, rows_per_vertex(mesh) as u32, 1 + palette.len() as u32 * ROWS_PER_JOINT, 0]];
        rows.extend(palette.iter().flat_map(|joint| bytemuck::cast::<_, [Row; 3]>(joint.to_cols_array())));
        let weights = mesh
            .morphs
            .iter()
            .enumerate()
            .map(|(index, morph)| *posed.pose.weights.get(index).unwrap_or(&morph.weight));
        rows.extend(weights.map(|weight| row(Vec4::splat(weight))));

        self.abandoned += usize::from(known.as_ref().is_some_and(|(_, place)| place.len() != rows.len()));
        let place = known.map(|(_, place)| place).filter(|place| place.len() == rows.len());
        let place = place.unwrap_or(self.rows.len()..self.rows.len() + rows.len());
        self.rows.resize(self.rows.len().max(place.end), Row::default());
        self.rows[place.clone()].copy_from_slice(&rows);
        let changed = self.changed.get_or_insert(place.clone());
        *changed = changed.start.min(place.start)..changed.end.max(place.end);
        self.records.insert(id, (posed.stamp, place.clone()));
        place.start as u32
    }

    pub(super) fn upload(&mut self, renderer: &Renderer) -> wgpu::TextureView {
        self.table.update(renderer, &self.rows, self.changed.take().unwrap_or_default())
    }
}

pub(super) fn row_count(mesh: &MeshData) -> usize {
    mesh.vertices.len() * rows_per_vertex(mesh)
        + mesh.morphs.iter().map(|morph| morph.vertices.len() * 2).sum::<usize>()
}

pub(super) fn rows_of(mesh: &MeshData) -> Vec<Row> {
    let (each, mut rows) = (rows_per_vertex(mesh), vec![Row::default(); row_count(mesh)]);
    let mut offset_counts = vec![0; mesh.vertices.len()];
    mesh.morphs.iter().flat_map(|morph| &morph.vertices).for_each(|&vertex| offset_counts[vertex as usize] += 1);
    let mut next_offset = (mesh.vertices.len() * each) as u32;
    for (vertex, (own, offset_count)) in rows.chunks_mut(each).zip(offset_counts).enumerate() {
        let influences = mesh.skin.as_ref().map_or(&[Influence { joint: 0, weight: 1.0 }][..], |skin| {
            &skin.influences[vertex * skin.influences_per_vertex..][..skin.influences_per_vertex]
        });
        let influences =
            influences.iter().map(|influence| [influence.joint * ROWS_PER_JOINT, influence.weight.to_bits()]);
        let pairs = bytemuck::cast_slice_mut::<_, [u32; 2]>(own).iter_mut();
        pairs.zip([[next_offset; 2]].into_iter().chain(influences)).for_each(|(pair, numbers)| *pair = numbers);
        next_offset += 2 * offset_count;
    }
    for (target, morph) in (0..).zip(&mesh.morphs) {
        for (index, (&vertex, position)) in morph.vertices.iter().zip(&morph.positions).enumerate() {
            let end = &mut rows[vertex as usize * each][1];
            let at = std::mem::replace(end, *end + 2) as usize;
            let [x, y, z] = position.map(f32::to_bits);
            rows[at] = [x, y, z, target];
            rows[at + 1] = row(Vec3::from(morph.normals.get(index).copied().unwrap_or_default()).extend(0.0));
        }
    }
    rows
}

fn rows_per_vertex(mesh: &MeshData) -> usize {
    1 + mesh.skin.as_ref().map_or(0, |skin| skin.influences_per_vertex / 2)
}
