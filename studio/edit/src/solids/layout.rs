//! What a preview has drawn, and where. Meshes are read, and instances filed by place, when first needed.

use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3A;
use loam_scene::draw::{DrawChange, DrawId, MeshId, Resource, ResourceId};
use loam_scene::{Bounds, Key};
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprints::Footprints;
use super::solid::Solid;
use crate::Assets;

pub(super) struct Layout {
    assets: Arc<Assets>,
    instances: FxHashMap<DrawId, (MeshId, Affine3A)>,
    meshes: FxHashMap<MeshId, Option<Rc<Solid>>>,
    footprints: Footprints,
    /// The instances that came, went or changed since they were filed.
    unfiled: FxHashSet<DrawId>,
}

impl Layout {
    pub(super) fn new(assets: Arc<Assets>) -> Self {
        let (instances, meshes, footprints, unfiled) = Default::default();
        Self { assets, instances, meshes, footprints, unfiled }
    }

    pub(super) fn apply(&mut self, change: DrawChange) {
        match change {
            DrawChange::Instance(id, instance) => {
                self.instances.insert(id, (instance.mesh, instance.matrix));
                self.unfiled.insert(id);
            }
            DrawChange::Remove(id) => self.unfiled.extend(self.instances.remove(&id).map(|_| id)),
            DrawChange::Provide(Resource::Mesh(key, mesh, _)) => {
                self.meshes.insert(MeshId::Asset(key), Solid::of(&mesh));
            }
            DrawChange::Provide(Resource::Terrain(key, terrain)) => {
                self.meshes.insert(MeshId::Asset(key), Some(Solid::of_terrain(terrain)));
            }
            DrawChange::Provide(Resource::Missing(ResourceId::Mesh(key))) => {
                self.meshes.remove(&MeshId::Asset(key));
            }
            _ => {}
        }
    }

    /// Has those of these assets that are meshes read again.
    pub(super) fn forget_meshes(&mut self, changed: &[Key]) {
        let known = self.meshes.len();
        changed.iter().for_each(|key| drop(self.meshes.remove(&MeshId::Asset(*key))));
        if self.meshes.len() < known {
            self.unfiled.extend(self.instances.keys());
        }
    }

    pub(super) fn bounds(&mut self, id: DrawId) -> Option<Bounds> {
        self.solid(id).map(|(solid, matrix)| solid.bounds.transformed(&matrix))
    }

    /// All that reaches into a region when seen from above, and some that is close to it.
    pub(super) fn near(&mut self, region: Bounds, left_out: &FxHashSet<DrawId>) -> Vec<(Rc<Solid>, Affine3A)> {
        for id in std::mem::take(&mut self.unfiled) {
            let bounds = self.bounds(id);
            self.footprints.set(id, bounds);
        }
        let near = self.footprints.near(region).into_iter().filter(|id| !left_out.contains(id));
        near.filter_map(|id| self.solid(id)).collect()
    }

    fn solid(&mut self, id: DrawId) -> Option<(Rc<Solid>, Affine3A)> {
        let (mesh, matrix) = *self.instances.get(&id)?;
        let read = || match mesh {
            MeshId::Shape(shape) => Solid::of(&shape.mesh()),
            MeshId::Asset(key) => match self.assets.resource(ResourceId::Mesh(key)) {
                Ok(Resource::Mesh(_, mesh, _)) => Solid::of(&mesh),
                _ => None,
            },
        };
        Some((self.meshes.entry(mesh).or_insert_with(read).clone()?, matrix))
    }
}
