//! Giving each corner of a triangle a value of its own, in a mesh that keeps one value for each vertex.

use loam_scene::{MeshData, MorphTarget};

use super::Result;
use crate::assembly::allowance::{Allowance, Cost};

pub(super) struct Splitter<T> {
    /// For each vertex, and then for each copy.
    values: Vec<Option<T>>,
    /// For each vertex, its newest copy or else itself.
    newest: Vec<u32>,
    /// For each copy, the vertex that it copies.
    origins: Vec<u32>,
}

impl<T: Copy + PartialEq> Splitter<T> {
    pub(super) fn new(vertex_count: usize) -> Self {
        Self { values: vec![None; vertex_count], newest: (0..vertex_count as u32).collect(), origins: Vec::new() }
    }

    /// If the corner's vertex has been given another value, the corner moves to a copy.
    pub(super) fn give(&mut self, corner: &mut u32, value: T) {
        let vertex = *corner as usize;
        if *self.values[vertex].get_or_insert(value) == value {
            return;
        }
        if self.values[self.newest[vertex] as usize] != Some(value) {
            self.newest[vertex] = self.values.len() as u32;
            self.values.push(Some(value));
            self.origins.push(*corner);
        }
        *corner = self.newest[vertex];
    }

    /// Makes the copies, and gives the value of each vertex.
    pub(super) fn split(self, mesh: &mut MeshData, allowance: &Allowance) -> Result<Vec<Option<T>>> {
        let origins = &self.origins;
        if !mesh.morphs.is_empty() {
            let mut copies: Vec<_> = origins.iter().copied().zip(mesh.vertices.len() as u32..).collect();
            copies.sort_unstable();
            mesh.morphs.iter_mut().try_for_each(|morph| move_copies_too(morph, &copies, allowance))?;
        }
        if let Some(skin) = &mut mesh.skin {
            allowance.spend(Cost::Influences, origins.len().saturating_mul(skin.influences_per_vertex))?;
            append_copies(&mut skin.influences, skin.influences_per_vertex, origins);
        }
        append_copies(&mut mesh.vertices, 1, origins);
        append_copies(&mut mesh.tangents, 1, origins);
        append_copies(&mut mesh.second_uvs, 1, origins);
        Ok(self.values)
    }
}

/// `copies` pairs each vertex with each of its copies, in ascending order.
fn move_copies_too(morph: &mut MorphTarget, copies: &[(u32, u32)], allowance: &Allowance) -> Result<()> {
    let mut added = Vec::new();
    for (vertex, entry) in morph.vertices.iter().zip(0_u32..) {
        let from_first = &copies[copies.partition_point(|(origin, _)| origin < vertex)..];
        added.extend(from_first.iter().take_while(|(origin, _)| origin == vertex).map(|(_, copy)| (*copy, entry)));
    }
    allowance.spend(Cost::MorphOffsets, added.len())?;
    added.sort_unstable();
    let (vertices, entries): (Vec<_>, Vec<_>) = added.into_iter().unzip();
    morph.vertices.extend(vertices);
    append_copies(&mut morph.positions, 1, &entries);
    append_copies(&mut morph.normals, 1, &entries);
    Ok(())
}

/// `list` has `each` items for every origin, or is not in use.
fn append_copies<T: Copy>(list: &mut Vec<T>, each: usize, origins: &[u32]) {
    if !list.is_empty() {
        list.reserve_exact(origins.len() * each);
        origins
            .iter()
            .for_each(|&origin| list.extend_from_within(origin as usize * each..(origin as usize + 1) * each));
    }
}
