//! The meshes, materials and textures that instances name, and the record of which were asked for.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use loam_scene::draw::{Image, Material, MeshId, Resource, ResourceId};
use loam_scene::{Bounds, ContentHash, Key, MeshData, Record, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::BatchKey;

pub(crate) struct Resources {
    meshes: FxHashMap<MeshId, Mesh>,
    materials: FxHashMap<Key, Material>,
    textures: FxHashMap<ContentHash, Arc<Image>>,
    default_material: Material,
    known: FxHashSet<ResourceId>,
    wanted: Vec<ResourceId>,
    /// Those whose copy on the GPU is out of date.
    changed: FxHashSet<ResourceId>,
}

/// A mesh that is known to be consistent and to have something to draw.
pub(crate) struct Mesh {
    pub(crate) data: Arc<MeshData>,
    pub(crate) bounds: Bounds,
    pub(crate) triangles: u64,
    materials: Vec<Option<Key>>,
}

const DEFAULT_GREY: f32 = 0.52;

impl Mesh {
    fn new(data: Arc<MeshData>, materials: Vec<Option<Key>>) -> Option<Self> {
        let positions = data.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        let sound = positions.filter(|position| position.length_squared().is_finite());
        let bounds = sound.map(Bounds::point).reduce(Bounds::union)?;
        let triangles = data.parts.iter().map(|part| part.len() as u64 / 3).sum();
        (triangles > 0 && data.is_consistent()).then_some(Self { data, bounds, triangles, materials })
    }

    /// Each range of indices, and the material that it has in this batch.
    pub(crate) fn parts(&self, batch: BatchKey) -> impl Iterator<Item = (Range<u32>, Option<Key>)> {
        let parts = self.data.parts.iter().cloned().enumerate().filter(|(_, indices)| !indices.is_empty());
        parts.map(move |(part, indices)| (indices, batch.material.or(self.materials.get(part).copied().flatten())))
    }
}

impl Resources {
    pub(crate) fn new() -> Self {
        let shape = |shape: Shape| Some((MeshId::Shape(shape), Mesh::new(Arc::new(shape.mesh()), Vec::new())?));
        Self {
            meshes: Shape::ALL.into_iter().filter_map(shape).collect(),
            materials: FxHashMap::default(),
            textures: FxHashMap::default(),
            default_material: Material {
                color: [DEFAULT_GREY, DEFAULT_GREY, DEFAULT_GREY, 1.0],
                ..Material::from_values(&Record::default(), |_| None)
            },
            known: FxHashSet::default(),
            wanted: Vec::new(),
            changed: FxHashSet::default(),
        }
    }

    pub(crate) fn want(&mut self, id: ResourceId) {
        if self.known.insert(id) {
            self.wanted.push(id);
        }
    }

    pub(crate) fn take_wanted(&mut self) -> Vec<ResourceId> {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|&id| self.knows(id) && !self.has(id));
        wanted
    }

    pub(crate) fn knows(&self, id: ResourceId) -> bool {
        self.known.contains(&id)
    }

    pub(crate) fn provide(&mut self, resource: Resource) {
        let id = match resource {
            Resource::Mesh(key, ..) => ResourceId::Mesh(key),
            Resource::Material(key, _) => ResourceId::Material(key),
            Resource::Texture(hash, _) => ResourceId::Texture(hash),
            Resource::Missing(id) => id,
        };
        self.known.insert(id);
        let replaced_material = self.remove(id);
        match resource {
            Resource::Mesh(key, data, materials) => {
                materials.iter().flatten().for_each(|&material| self.want(ResourceId::Material(material)));
                self.meshes.extend(Mesh::new(data, materials).map(|mesh| (MeshId::Asset(key), mesh)));
            }
            Resource::Material(key, material) => {
                maps_of(&material).into_iter().flatten().for_each(|hash| self.want(ResourceId::Texture(hash)));
                self.materials.insert(key, *material);
            }
            Resource::Texture(hash, image) => {
                let bytes = u128::from(image.width) * u128::from(image.height) * 4;
                if bytes > 0 && bytes == image.pixels.len() as u128 {
                    self.textures.insert(hash, image);
                }
            }
            Resource::Missing(_) => {}
        }
        // Textures go by content, so each save of one would otherwise leave its last version behind.
        for hash in replaced_material.iter().flat_map(maps_of).flatten() {
            if !self.materials.values().any(|material| maps_of(material).contains(&Some(hash))) {
                self.remove(ResourceId::Texture(hash));
                self.known.remove(&ResourceId::Texture(hash));
            }
        }
    }

    pub(crate) fn take_changed(&mut self) -> FxHashSet<ResourceId> {
        std::mem::take(&mut self.changed)
    }

    pub(crate) fn mesh(&self, id: MeshId) -> Option<&Mesh> {
        self.meshes.get(&id)
    }

    /// The default material stands in for one that is not at hand.
    pub(crate) fn material(&self, key: Option<Key>) -> &Material {
        key.and_then(|key| self.materials.get(&key)).unwrap_or(&self.default_material)
    }

    pub(crate) fn texture(&self, hash: ContentHash) -> Option<&Image> {
        self.textures.get(&hash).map(Arc::as_ref)
    }

    fn has(&self, id: ResourceId) -> bool {
        match id {
            ResourceId::Mesh(key) => self.meshes.contains_key(&MeshId::Asset(key)),
            ResourceId::Material(key) => self.materials.contains_key(&key),
            ResourceId::Texture(hash) => self.textures.contains_key(&hash),
        }
    }

    /// Returns what was removed if it was a material.
    fn remove(&mut self, id: ResourceId) -> Option<Material> {
        self.changed.insert(id);
        match id {
            ResourceId::Mesh(key) => drop(self.meshes.remove(&MeshId::Asset(key))),
            ResourceId::Material(key) => return self.materials.remove(&key),
            ResourceId::Texture(hash) => drop(self.textures.remove(&hash)),
        }
        None
    }
}

/// In the order in which the shader binds them.
pub(crate) fn maps_of(material: &Material) -> [Option<ContentHash>; 5] {
    [
        material.texture,
        material.emissive_map,
        material.metallic_roughness_map,
        material.normal_map,
        material.occlusion_map,
    ]
}
