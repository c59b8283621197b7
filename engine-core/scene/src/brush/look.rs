//! A brush as a mesh. Texture coordinates are metres in the world, so the mesh depends on where the brush is.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec2, DVec3};

use super::grid::{GRID_MATERIAL, grid_image, grid_texture};
use super::{Brush, Face, Solid};
use crate::builtin::BRUSH;
use crate::codec::Codec;
use crate::draw::{Instance, Material, MeshId, Resource};
use crate::{Color, ContentHash, Key, MeshData, Record, Vertex};

/// What a `Brush` component shows.
pub struct Look {
    /// Made from the rest, so that equal looks have equal keys.
    pub key: Key,
    pub mesh: Arc<MeshData>,
    /// One for each part.
    materials: Vec<Key>,
}

/// Metres after which texture coordinates start again, to keep them precise. Many sizes of tile divide it.
const PERIOD: f64 = 240.0;

impl Look {
    /// For an entity with this world matrix. Damaged geometry shows nothing.
    pub fn of(values: &Record, matrix: DAffine3) -> Option<Self> {
        let (skin, own) = (Brush::from_values(values).ok()?.skin(), BRUSH.value(values, "material").as_asset());
        let faces = skin.iter().map(|face| (face.material().or(own).unwrap_or(GRID_MATERIAL), face));
        Some(Self::of_faces(faces.collect(), matrix))
    }

    /// One solid by itself, for what needs only its shape.
    pub fn of_solid(solid: &Solid) -> Self {
        Self::of_faces(solid.faces().iter().map(|face| (GRID_MATERIAL, face)).collect(), DAffine3::IDENTITY)
    }

    pub fn resource(&self) -> Resource {
        Resource::Mesh(self.key, self.mesh.clone(), self.materials.iter().copied().map(Some).collect())
    }

    /// Shows the look that has the key `mesh`.
    pub fn instance(mesh: Key, values: &Record, matrix: Affine3A, entity: Option<Key>) -> Instance {
        let tint = BRUSH.value(values, "color").as_color().unwrap_or(Color::WHITE).to_linear();
        Instance { entity, matrix, mesh: MeshId::Asset(mesh), material: None, part_materials: Vec::new(), tint }
    }

    fn of_faces(mut faces: Vec<(Key, &Face)>, matrix: DAffine3) -> Self {
        faces.sort_by_key(|(material, _)| *material);
        let (mut mesh, mut materials) = (MeshData::default(), Vec::new());
        for part in faces.chunk_by(|a, b| a.0 == b.0) {
            let (start, material) = (mesh.indices.len() as u32, part[0].0);
            // The grid repeats every metre, so more brushes come out equal.
            let period = if material == GRID_MATERIAL { 1.0 } else { PERIOD };
            part.iter().for_each(|(_, face)| add_face(&mut mesh, face, matrix, period));
            mesh.parts.push(start..mesh.indices.len() as u32);
            materials.push(material);
        }
        let ContentHash(hash) = ContentHash::of(&[mesh.to_bytes(), materials.to_bytes()].concat());
        let bits = u64::from_le_bytes(std::array::from_fn(|index| hash[index])) >> 1;
        let key = GRID_MATERIAL.derive(Key::from_bits(bits).unwrap_or(GRID_MATERIAL));
        Self { key, mesh: Arc::new(mesh), materials }
    }
}

/// The texture and then the material of the metre grid.
pub fn grid_resources() -> [Resource; 2] {
    let plain = Material::from_values(&Record::EMPTY, |_| None);
    let material = Material { texture: Some(grid_texture()), roughness: 0.9, ..plain };
    [Resource::Texture(grid_texture(), grid_image()), Resource::Material(GRID_MATERIAL, Box::new(material))]
}

/// Rightwards and downwards on a face that looks this way. On a floor those are +X and +Z.
pub fn face_axes(normal: DVec3) -> [DVec3; 2] {
    let right = if normal.y.abs() > 0.9999 { DVec3::X.reject_from(normal) } else { DVec3::Y.cross(normal) };
    let right = right.normalize_or(DVec3::X);
    [right, right.cross(normal)]
}

fn add_face(mesh: &mut MeshData, face: &Face, matrix: DAffine3, period: f64) {
    let facing = (matrix.matrix3.inverse().transpose() * face.normal()).normalize_or(face.normal());
    let axes = face_axes(facing);
    let flat = |vector: DVec3| DVec2::from(axes.map(|axis| axis.dot(vector)));
    let tidy = |uv: DVec2| (uv * 1e4).round() / 1e4 + 0.0;
    let origin = tidy(flat(matrix.translation)).rem_euclid(DVec2::splat(period));
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend(face.corners().iter().map(|corner| Vertex {
        position: corner.as_vec3().into(),
        normal: face.normal().as_vec3().into(),
        uv: tidy(origin + flat(matrix.transform_vector3(*corner))).as_vec2().into(),
        color: [255; 4],
    }));
    mesh.indices.extend(face.triangles().as_flattened().iter().map(|corner| first + *corner as u32));
}
