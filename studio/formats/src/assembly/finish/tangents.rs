//! Tangents as MikkTSpace defines them, since that is what normal maps are baked against.

use std::hash::BuildHasher;

use glam::{Vec3, Vec4};
use loam_scene::draw::mapping_of;
use loam_scene::{MeshData, Value};
use meshopt::TangentOptions;
use rustc_hash::FxBuildHasher;

use super::Result;
use super::split::Splitter;
use crate::assembly::allowance::Allowance;
use crate::assembly::renumber::renumber;
use crate::{Material, Mesh};

const NORMAL_MAP: &str = "normalMap";
const NO_TANGENT: [f32; 4] = [0.0; 4];

/// Gives every vertex a tangent, if a material has a normal map or some vertices have one already.
pub(super) fn complete(mesh: &mut Mesh, materials: &[Material], allowance: &Allowance) -> Result<()> {
    let bumpy = |slot: &Option<usize>| {
        slot.map(|at| &materials[at]).filter(|material| material.textures.iter().any(|(map, _)| *map == NORMAL_MAP))
    };
    let data = &mut mesh.data;
    if data.tangents.is_empty() && !mesh.materials.iter().any(|slot| bumpy(slot).is_some()) {
        return Ok(());
    }
    data.tangents.resize(data.vertices.len(), NO_TANGENT);
    data.tangents.iter_mut().for_each(|tangent| *tangent = unit(*tangent).unwrap_or(NO_TANGENT));
    if !data.tangents.contains(&NO_TANGENT) {
        return Ok(());
    }

    let (mut splitter, mut indices) = (Splitter::new(data.vertices.len()), data.indices.clone());
    let lacks_tangent = |corner: &u32| data.tangents[*corner as usize] == NO_TANGENT;
    for (part, slot) in data.parts.iter().zip(&mesh.materials) {
        let part = part.start as usize..part.end as usize;
        let corners = &data.indices[part.clone()];
        if !corners.iter().any(lacks_tangent) {
            continue;
        }
        let tangents = of_corners(corners, data, bumpy(slot).is_some_and(takes_second_uvs));
        for ((corner, new), tangent) in corners.iter().zip(&mut indices[part]).zip(tangents) {
            if let Some(tangent) = unit(tangent).filter(|_| lacks_tangent(corner)) {
                *new = *corner;
                splitter.give(new, tangent);
            }
        }
    }
    data.indices = indices;
    let made = splitter.split(data, allowance)?;
    for ((tangent, made), vertex) in data.tangents.iter_mut().zip(made).zip(&data.vertices) {
        if *tangent == NO_TANGENT {
            *tangent = made.unwrap_or_else(|| Vec3::from(vertex.normal).any_orthonormal_vector().extend(1.0).into());
        }
    }
    Ok(())
}

fn takes_second_uvs(material: &Material) -> bool {
    let mapping = mapping_of(&material.values, NORMAL_MAP);
    mapping.as_record().is_some_and(|mapping| mapping.get("secondUvs") == Some(&Value::Bool(true)))
}

fn unit(tangent: [f32; 4]) -> Option<[f32; 4]> {
    let sign = if tangent[3] < 0.0 { -1.0 } else { 1.0 };
    Some(Vec4::from(tangent).truncate().try_normalize()?.extend(sign).into())
}

fn of_corners(corners: &[u32], mesh: &MeshData, by_second_uvs: bool) -> Vec<[f32; 4]> {
    const FEW_CORNERS: usize = 3 * 64;
    let mut indices = corners.to_vec();
    let used = renumber(&mut indices);
    let vertices = || used.iter().map(|vertex| &mesh.vertices[*vertex as usize]);
    let positions: Vec<_> = vertices().map(|vertex| vertex.position).collect();
    if corners.len() > FEW_CORNERS && is_crowded(&indices, &positions) {
        return corners.chunks(FEW_CORNERS).flat_map(|few| of_corners(few, mesh, by_second_uvs)).collect();
    }
    let normals: Vec<_> = vertices().map(|vertex| vertex.normal).collect();
    let second = |vertex: &u32| mesh.second_uvs.get(*vertex as usize).filter(|_| by_second_uvs);
    let uvs = used.iter().zip(vertices()).map(|(index, vertex)| second(index).unwrap_or(&vertex.uv));
    // A normal map's green points up the image, and v down it.
    let uvs: Vec<_> = uvs.map(|&[u, v]| [u, -v]).collect();
    let options = TangentOptions::Compatible | TangentOptions::ZeroFallback;
    meshopt::generate_tangents(Some(&indices), &positions, &normals, &uvs, options)
}

/// Every two corners that meet at a point are compared, which would take hours if most met at the same one.
fn is_crowded(indices: &[u32], positions: &[[f32; 3]]) -> bool {
    const MOST_COMPARISONS_A_CORNER: u64 = 1000;
    let mut crowds = vec![0_u32; positions.len().next_power_of_two()];
    let last = crowds.len() - 1;
    // Adding zero makes the two zeros one.
    let crowd_at = |point: &[f32; 3]| FxBuildHasher.hash_one(point.map(|x| (x + 0.0).to_bits())) as usize & last;
    let places: Vec<_> = positions.iter().map(crowd_at).collect();
    indices.iter().for_each(|corner| crowds[places[*corner as usize]] += 1);
    crowds.iter().map(|crowd| u64::from(*crowd).pow(2)).sum::<u64>() > indices.len() as u64 * MOST_COMPARISONS_A_CORNER
}
