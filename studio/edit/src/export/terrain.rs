//! A terrain as a mesh at full detail. Neither format blends textures, so a triangle takes the layer that it has most of.

use std::sync::Arc;

use loam_formats::export::{Scene, SceneMesh};
use loam_scene::terrain::{Layer, Terrain};
use loam_scene::{MeshData, Record};

use crate::{Assets, Result};

/// Gives the index of its mesh.
pub(super) fn add(name: &str, values: &Record, assets: &Assets, scene: &mut Scene) -> Result<usize> {
    let terrain = Terrain::from_values(values);
    let MeshData { mut vertices, indices, .. } = terrain.mesh([0, 0], terrain.cells(), 1);
    let mut by_layer: [Vec<u32>; 4] = Default::default();
    for triangle in indices.chunks(3) {
        let share =
            |layer: &usize| triangle.iter().map(|at| u32::from(vertices[*at as usize].color[*layer])).sum::<u32>();
        by_layer[(0..4).max_by_key(share).unwrap_or_default()].extend(triangle);
    }
    vertices.iter_mut().for_each(|vertex| vertex.color = [u8::MAX; 4]);
    let (mut data, mut materials) = (MeshData { vertices, ..MeshData::default() }, Vec::new());
    let layers = (1..).zip(Layer::all(values, assets)).zip(by_layer);
    for ((number, layer), indices) in layers.filter(|(_, indices)| !indices.is_empty()) {
        data.parts.push(data.indices.len() as u32..(data.indices.len() + indices.len()) as u32);
        data.indices.extend(indices);
        if let Some(hash) = layer.texture {
            scene.images.insert(hash, assets.blob(hash)?);
        }
        materials.push(scene.materials.len());
        scene.materials.push((format!("{name} layer {number}"), layer.material()));
    }
    scene.meshes.push(SceneMesh { name: name.to_owned(), data: Arc::new(data), materials });
    Ok(scene.meshes.len() - 1)
}
