//! Counting what a model, type or mesh is made of.

use std::collections::BTreeSet;

use glam::Affine3A;
use loam_scene::draw::{Instance, MeshId, Resource, ResourceId};
use loam_scene::{AssetKind, Key, MeshData, Value, builtin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Assets;
use crate::Result;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Census {
    /// A mesh counts once for each entity that draws it, here and in the next two.
    pub triangles: usize,
    pub vertices: usize,
    pub morph_targets: usize,
    pub materials: usize,
    pub joints: usize,
    pub clips: usize,
}

/// One mesh's counts, and its own materials.
type Counted = (Census, Vec<Key>);

impl Assets {
    /// This decodes the meshes, so it can take long. What scripts make in `OnInit` is not counted.
    pub fn census(&self, key: Key) -> Result<Census> {
        let (mut drawn, mut joints, mut clips) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        match self.kind(key) {
            Some(AssetKind::Mesh) => drawn.push((MeshId::Asset(key), None)),
            Some(kind) if kind.has_entities() => {
                for component in self.world(key)?.entities().flat_map(|(_, entity)| &entity.components) {
                    if component.class == builtin::MESH.id {
                        let instance = Instance::from_values(&component.values, Affine3A::IDENTITY, None);
                        drawn.push((instance.mesh, instance.material));
                    } else if component.class == builtin::SKIN.id {
                        component.values.for_each_leaf(&mut |leaf: &Value| joints.extend(leaf.as_entity()));
                    } else if component.class == builtin::ANIMATOR.id {
                        component.values.for_each_leaf(&mut |leaf: &Value| clips.extend(leaf.as_asset()));
                    }
                }
            }
            _ => {}
        }
        let mut census = Census { joints: joints.len(), clips: clips.len(), ..Census::default() };
        let (mut meshes, mut materials) = (FxHashMap::default(), BTreeSet::new());
        for id in FxHashSet::from_iter(drawn.iter().map(|(id, _)| *id)) {
            meshes.insert(id, self.count_mesh(id)?);
        }
        for (id, material) in drawn {
            let (mesh, own_materials) = &meshes[&id];
            census.triangles += mesh.triangles;
            census.vertices += mesh.vertices;
            census.morph_targets += mesh.morph_targets;
            materials.extend(if material.is_some() { material.as_slice() } else { own_materials }.iter().copied());
        }
        Ok(Census { materials: materials.len(), ..census })
    }

    /// The materials at or beneath these assets that something there uses, and those from elsewhere that it uses.
    pub fn materials_used_in(&self, keys: &[Key]) -> Vec<Key> {
        let used = BTreeSet::from_iter(self.with_contents(keys).flat_map(|key| self.uses(key)));
        used.into_iter().filter(|key| self.kind(*key) == Some(AssetKind::Material)).collect()
    }

    fn count_mesh(&self, id: MeshId) -> Result<Counted> {
        let count = |mesh: &MeshData| Census {
            triangles: mesh.parts.iter().map(|part| part.len() / 3).sum(),
            vertices: mesh.vertices.len(),
            morph_targets: mesh.morphs.len(),
            ..Census::default()
        };
        Ok(match id {
            MeshId::Shape(shape) => (count(&shape.mesh()), Vec::new()),
            MeshId::Asset(key) => match self.resource(ResourceId::Mesh(key))? {
                Resource::Mesh(_, mesh, materials) => (count(&mesh), materials.into_iter().flatten().collect()),
                _ => Counted::default(),
            },
        })
    }
}
