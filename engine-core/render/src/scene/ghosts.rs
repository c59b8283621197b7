//! Translucent copies of meshes, for showing where something was or would be.
//!
//! They are kept apart from the instances, so nothing that picks, measures or casts a shadow can meet one.

use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;
use loam_scene::draw::{DrawId, Instance, MeshId, Resource, ResourceId};
use loam_scene::{Bounds, Key, MeshData};

use super::{DrawScene, Instances};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ghost {
    pub mesh: MeshId,
    pub matrix: Affine3A,
    /// sRGB and opacity, from 0 to 1.
    pub color: [f32; 4],
}

#[derive(Default)]
pub(crate) struct Ghosts {
    /// Each one's id is its place in the list that was set.
    pub(crate) instances: Instances,
    own_meshes: Vec<Key>,
}

impl DrawScene {
    /// Replaces the ghosts, which show where [`crate::Options::ghosts`] is set. `meshes` are those that no asset holds,
    /// under keys that nothing else uses.
    pub fn set_ghosts(&mut self, ghosts: &[Ghost], meshes: &[(Key, Arc<MeshData>)]) {
        let old = std::mem::replace(&mut self.ghosts.own_meshes, meshes.iter().map(|(key, _)| *key).collect());
        for id in old.into_iter().map(ResourceId::Mesh) {
            self.resources.forget(id);
            self.resident.iter_mut().for_each(|resident| resident.forget(id));
        }
        meshes.iter().for_each(|(key, data)| self.resources.provide(Resource::Mesh(*key, data.clone(), Vec::new())));
        let mut has_changed = self.ghosts.instances.clear();
        for (id, &Ghost { mesh, matrix, color }) in (0..Self::MAX_IDS).map(DrawId).zip(ghosts) {
            if let MeshId::Asset(key) = mesh {
                self.resources.want(ResourceId::Mesh(key));
            }
            let instance =
                Instance { entity: None, matrix, mesh, material: None, part_materials: Vec::new(), tint: color };
            has_changed |= self.ghosts.instances.set(id, &instance);
        }
        self.revision += u64::from(has_changed);
    }

    /// The box around the ghosts at these places in the list, of those whose mesh is at hand.
    pub fn ghost_bounds(&self, places: Range<u32>) -> Option<Bounds> {
        let instances = &self.ghosts.instances;
        let bounds = |id| Some(instances.bounds(id, self.resources.mesh(instances.batch_of(DrawId(id))?.mesh)?));
        places.filter_map(bounds).reduce(Bounds::union)
    }
}
