use std::collections::BTreeMap;

use glam::Vec3;
use loam_scene::{MeshData, MorphTarget, Vertex};

use super::Result;
use super::split::Splitter;
use crate::assembly::allowance::{Allowance, Cost};

/// A normal that was made for a corner.
#[derive(Clone, Copy, PartialEq)]
struct Flat {
    normal: Vec3,
    /// Only where morph targets may fold two triangles apart, so that they cannot share a vertex.
    triangle: Option<u32>,
}

/// Makes every normal a unit. A corner that has none takes its triangle's, and a line or point looks up.
pub(super) fn complete(mesh: &mut MeshData, allowance: &Allowance) -> Result<()> {
    let mut are_all_given = true;
    for vertex in &mut mesh.vertices {
        vertex.normal = Vec3::from(vertex.normal).normalize_or_zero().into();
        are_all_given &= !lacks_normal(vertex);
    }
    if are_all_given {
        return Ok(());
    }

    let mut splitter = Splitter::new(mesh.vertices.len());
    for (corners, number) in mesh.indices.as_chunks_mut::<3>().0.iter_mut().zip(0..) {
        let normal = normal_of(corners.map(|corner| mesh.vertices[corner as usize].position.into()));
        let flat = Flat { normal, triangle: (!mesh.morphs.is_empty()).then_some(number) };
        for corner in corners.iter_mut().filter(|corner| lacks_normal(&mesh.vertices[**corner as usize])) {
            splitter.give(corner, flat);
        }
    }
    let flats = splitter.split(mesh, allowance)?;
    for (vertex, flat) in mesh.vertices.iter_mut().zip(&flats).filter(|(vertex, _)| lacks_normal(vertex)) {
        vertex.normal = flat.map_or(Vec3::Y, |flat| flat.normal).into();
    }
    for morph in &mut mesh.morphs {
        let turns = turns_by(morph, &flats, mesh.indices.as_chunks().0, &mesh.vertices);
        allowance.spend(Cost::MorphOffsets, turns.len())?;
        set_normal_offsets(morph, turns);
    }
    Ok(())
}

fn lacks_normal(vertex: &Vertex) -> bool {
    vertex.normal == [0.0; 3]
}

fn normal_of(corners: [Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).try_normalize().map_or(Vec3::Y, |normal| normal.as_vec3())
}

/// How the flat normals change when the target is applied in full.
fn turns_by(
    morph: &MorphTarget,
    flats: &[Option<Flat>],
    triangles: &[[u32; 3]],
    vertices: &[Vertex],
) -> Vec<(u32, Vec3)> {
    let mut moved: Vec<_> = morph.vertices.iter().filter_map(|vertex| flats[*vertex as usize]?.triangle).collect();
    moved.sort_unstable();
    moved.dedup();
    let morphed = |corner: u32| {
        let offset = morph.vertices.binary_search(&corner).map_or([0.0; 3], |entry| morph.positions[entry]);
        Vec3::from(vertices[corner as usize].position) + Vec3::from(offset)
    };
    let turns_of = |corners: [u32; 3]| {
        let normal = normal_of(corners.map(morphed));
        corners.into_iter().filter_map(move |corner| Some((corner, normal - flats[corner as usize]?.normal)))
    };
    let turns = moved.into_iter().flat_map(|triangle| turns_of(triangles[triangle as usize]));
    turns.filter(|(_, turn)| *turn != Vec3::ZERO).collect()
}

fn set_normal_offsets(morph: &mut MorphTarget, turns: Vec<(u32, Vec3)>) {
    if turns.is_empty() {
        return;
    }
    morph.normals.resize(morph.vertices.len(), [0.0; 3]);
    let offsets = morph.positions.drain(..).zip(morph.normals.drain(..));
    let mut entries: BTreeMap<_, _> = morph.vertices.drain(..).zip(offsets).collect();
    turns.into_iter().for_each(|(vertex, turn)| entries.entry(vertex).or_default().1 = turn.into());
    (morph.vertices, (morph.positions, morph.normals)) = entries.into_iter().unzip();
}
