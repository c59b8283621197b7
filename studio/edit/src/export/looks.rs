//! The meshes, materials and images of an export, each taken once.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use loam_formats::export::{Scene, SceneMesh};
use loam_scene::draw::{AlphaMode, Instance, Material, MeshId, Resource, ResourceId};
use loam_scene::{Key, Library, MeshData, Pose};
use rustc_hash::FxHashMap;

use crate::{Assets, Result};

/// Numbers as something to look up by.
type Bits<const N: usize> = [u32; N];
type Geometry = (Arc<MeshData>, Vec<Option<Key>>);

pub(super) struct Looks<'a> {
    assets: &'a Assets,
    /// What scripts made.
    pub(super) provided: FxHashMap<ResourceId, Resource>,
    geometries: FxHashMap<(MeshId, Bits<3>), Option<Geometry>>,
    meshes: FxHashMap<(*const MeshData, Vec<usize>), usize>,
    materials: FxHashMap<(Option<Key>, Bits<4>), usize>,
}

/// A mesh this small is copied for each size that it has, which spares it a node of its own to carry the size.
const MOST_RESIZED_VERTICES: usize = 200;

impl<'a> Looks<'a> {
    pub(super) fn new(assets: &'a Assets, provided: FxHashMap<ResourceId, Resource>) -> Self {
        let (geometries, meshes, materials) = Default::default();
        Self { assets, provided, geometries, meshes, materials }
    }

    /// The scene's mesh for an instance, and the scale that it still needs to have this size.
    pub(super) fn mesh(&mut self, instance: &Instance, size: Vec3, scene: &mut Scene) -> Result<Option<(usize, Vec3)>> {
        let Some((plain, slots)) = self.geometry(instance.mesh)? else { return Ok(None) };
        let (data, scale) = match plain.vertices.len() {
            _ if plain.skin.is_some() => (plain, Vec3::ONE),
            ..=MOST_RESIZED_VERTICES if plain.morphs.is_empty() => {
                let resized =
                    || Some((Arc::new(plain.posed(Affine3A::from_scale(size), &Pose::default())), Vec::new()));
                let known =
                    self.geometries.entry((instance.mesh, size.to_array().map(f32::to_bits))).or_insert_with(resized);
                (known.as_ref().map_or(plain, |(data, _)| data.clone()), Vec3::ONE)
            }
            _ => (plain, size),
        };
        let material = |slot| {
            let painted = instance.part_materials.iter().find(|(part, _)| *part == slot).map(|(_, material)| *material);
            self.material(painted.or(instance.material).or(slots.get(slot).copied().flatten()), instance.tint, scene)
        };
        let materials: Vec<usize> = (0..data.parts.len() + data.strokes.len()).map(material).collect::<Result<_>>()?;
        let index = self.meshes.entry((Arc::as_ptr(&data), materials.clone())).or_insert_with(|| {
            let name = match instance.mesh {
                MeshId::Shape(shape) => shape.name().to_owned(),
                MeshId::Asset(key) => plain_name(self.assets, Some(key), "Mesh"),
            };
            scene.meshes.push(SceneMesh { name, data, materials });
            scene.meshes.len() - 1
        });
        Ok(Some((*index, scale)))
    }

    fn resource(&self, id: ResourceId) -> Result<Resource> {
        self.provided.get(&id).map_or_else(|| self.assets.resource(id), |made| Ok(made.clone()))
    }

    fn geometry(&mut self, mesh: MeshId) -> Result<Option<Geometry>> {
        let id = (mesh, [1f32.to_bits(); 3]);
        if let Some(known) = self.geometries.get(&id) {
            return Ok(known.clone());
        }
        let geometry = match mesh {
            MeshId::Shape(shape) => Some((Arc::new(shape.mesh()), Vec::new())),
            MeshId::Asset(key) => match self.resource(ResourceId::Mesh(key))? {
                Resource::Mesh(_, data, slots) => Some((data, slots)),
                _ => None,
            },
        };
        Ok(self.geometries.entry(id).or_insert(geometry).clone())
    }

    /// glTF has no tint, so each that a material is shown with makes another material.
    fn material(&mut self, key: Option<Key>, tint: [f32; 4], scene: &mut Scene) -> Result<usize> {
        let id = (key, tint.map(f32::to_bits));
        if let Some(known) = self.materials.get(&id) {
            return Ok(*known);
        }
        let mut material = match key.map(|key| self.resource(ResourceId::Material(key))).transpose()? {
            Some(Resource::Material(_, material)) => *material,
            _ => Material::plain_grey(),
        };
        material.color = (Vec4::from(material.color) * Vec4::from(tint)).into();
        if tint[3] < 1.0 {
            material.alpha = AlphaMode::Blend;
        }
        let Material { texture, metallic_roughness_map, normal_map, occlusion_map, emissive_map, .. } = material;
        for hash in [texture, metallic_roughness_map, normal_map, occlusion_map, emissive_map].into_iter().flatten() {
            if let std::collections::hash_map::Entry::Vacant(entry) = scene.images.entry(hash) {
                entry.insert(self.assets.blob(hash)?);
            }
        }
        // A kit's models each bring a copy of the same material.
        let unnamed = if key == Some(loam_scene::brush::GRID_MATERIAL) { "Metre grid" } else { "Default" };
        let entry = (plain_name(self.assets, key, unnamed), material);
        let recent = scene.materials.iter().enumerate().rev().take(64);
        let same = recent.filter(|(_, known)| **known == entry).map(|(index, _)| index).next();
        let index = same.unwrap_or_else(|| {
            scene.materials.push(entry);
            scene.materials.len() - 1
        });
        Ok(*self.materials.entry(id).or_insert(index))
    }
}

/// An asset's name, less the kind that marks it among a model's parts.
pub(super) fn plain_name(assets: &Assets, key: Option<Key>, fallback: &str) -> String {
    let Some(info) = key.and_then(|key| assets.info(key)) else { return fallback.to_owned() };
    info.name.strip_suffix(&format!(" ({})", info.kind.name().to_lowercase())).unwrap_or(&info.name).to_owned()
}
