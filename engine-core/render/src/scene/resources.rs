//! The meshes, materials, textures and sky that a scene names, and the record of which were asked for.

use std::sync::Arc;

use loam_scene::draw::{BlockImage, Image, Material, MeshId, Panorama, Resource, ResourceId};
use loam_scene::{ContentHash, Key, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Mesh;

pub(crate) struct Resources {
    meshes: FxHashMap<MeshId, Mesh>,
    /// Each is among the meshes too.
    pub(crate) terrains: FxHashMap<Key, Arc<loam_scene::terrain::Terrain>>,
    materials: FxHashMap<Key, Material>,
    textures: FxHashMap<ContentHash, Texels>,
    skies: FxHashMap<Key, Arc<Panorama>>,
    default_material: Material,
    known: FxHashSet<ResourceId>,
    wanted: Vec<ResourceId>,
    /// Textures and skies that may have lost their last user.
    doubtful: FxHashSet<ResourceId>,
}

pub(crate) enum Texels {
    Plain(Arc<Image>),
    Blocks(Arc<BlockImage>),
}

impl Texels {
    /// Width and height.
    pub(crate) fn size(&self) -> [u32; 2] {
        match self {
            Self::Plain(image) => [image.width, image.height],
            Self::Blocks(image) => image.size(),
        }
    }
}

impl Resources {
    pub(super) fn new() -> Self {
        let shape = |shape: Shape| Some((MeshId::Shape(shape), Mesh::new(Arc::new(shape.mesh()), Vec::new())?));
        Self {
            meshes: Shape::ALL.into_iter().filter_map(shape).collect(),
            terrains: FxHashMap::default(),
            materials: FxHashMap::default(),
            textures: FxHashMap::default(),
            skies: FxHashMap::default(),
            default_material: Material::plain_grey(),
            known: FxHashSet::default(),
            wanted: Vec::new(),
            doubtful: FxHashSet::default(),
        }
    }

    pub(super) fn want(&mut self, id: ResourceId) {
        if self.known.insert(id) {
            self.wanted.push(id);
        }
    }

    pub(super) fn take_wanted(&mut self) -> Vec<ResourceId> {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|&id| self.knows(id) && !self.has(id));
        wanted
    }

    pub(super) fn knows(&self, id: ResourceId) -> bool {
        self.known.contains(&id)
    }

    pub(super) fn provide(&mut self, resource: Resource) {
        self.forget(resource.id());
        self.known.insert(resource.id());
        match resource {
            Resource::Mesh(key, data, materials) => {
                materials.iter().flatten().for_each(|&material| self.want(ResourceId::Material(material)));
                self.meshes.extend(Mesh::new(data, materials).map(|mesh| (MeshId::Asset(key), mesh)));
            }
            Resource::Terrain(key, terrain) => {
                self.meshes.extend(Mesh::of_terrain(terrain.clone()).map(|mesh| (MeshId::Asset(key), mesh)));
                self.terrains.insert(key, terrain);
            }
            Resource::Material(key, material) => {
                material.maps().into_iter().flatten().for_each(|hash| self.want(ResourceId::Texture(hash)));
                self.materials.insert(key, *material);
            }
            Resource::Texture(hash, image) => {
                self.textures.extend(image.is_consistent().then_some((hash, Texels::Plain(image))));
            }
            Resource::Blocks(hash, image) => drop(self.textures.insert(hash, Texels::Blocks(image))),
            Resource::Sky(key, panorama) => {
                self.skies.insert(key, panorama);
                self.doubt(ResourceId::Sky(key));
            }
            Resource::Missing(_) => {}
        }
    }

    /// Leaves no trace of it.
    pub(super) fn forget(&mut self, id: ResourceId) {
        self.known.remove(&id);
        match id {
            ResourceId::Mesh(key) => drop((self.meshes.remove(&MeshId::Asset(key)), self.terrains.remove(&key))),
            ResourceId::Material(key) => {
                // Textures go by content, so each save of one would otherwise leave its last version behind.
                let maps = self.materials.remove(&key).map(|material| material.maps()).unwrap_or_default();
                self.doubtful.extend(maps.into_iter().flatten().map(ResourceId::Texture));
            }
            ResourceId::Texture(hash) => drop(self.textures.remove(&hash)),
            ResourceId::Sky(key) => drop(self.skies.remove(&key)),
        }
    }

    pub(super) fn doubt(&mut self, id: ResourceId) {
        self.doubtful.insert(id);
    }

    /// Those in doubt that neither a material nor the environment uses.
    pub(super) fn take_unused(&mut self, skies: impl Iterator<Item = Key>) -> FxHashSet<ResourceId> {
        let mut unused = std::mem::take(&mut self.doubtful);
        if !unused.is_empty() {
            let textures = self.materials.values().flat_map(Material::maps).flatten().map(ResourceId::Texture);
            for used in textures.chain(skies.map(ResourceId::Sky)) {
                unused.remove(&used);
            }
        }
        unused
    }

    pub(crate) fn mesh(&self, id: MeshId) -> Option<&Mesh> {
        self.meshes.get(&id)
    }

    /// The default material stands in for one that is not at hand.
    pub(crate) fn material(&self, key: Option<Key>) -> &Material {
        key.and_then(|key| self.materials.get(&key)).unwrap_or(&self.default_material)
    }

    pub(crate) fn texture(&self, hash: ContentHash) -> Option<&Texels> {
        self.textures.get(&hash)
    }

    pub(crate) fn sky(&self, key: Key) -> Option<&Panorama> {
        self.skies.get(&key).map(Arc::as_ref)
    }

    fn has(&self, id: ResourceId) -> bool {
        match id {
            ResourceId::Mesh(key) => self.meshes.contains_key(&MeshId::Asset(key)),
            ResourceId::Material(key) => self.materials.contains_key(&key),
            ResourceId::Texture(hash) => self.textures.contains_key(&hash),
            ResourceId::Sky(key) => self.skies.contains_key(&key),
        }
    }
}
