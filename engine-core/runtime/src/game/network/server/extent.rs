//! How far an entity's own components reach, so that a wide floor is near all who stand on it.

use glam::{Affine3A, Vec3};
use loam_scene::brush::Brush;
use loam_scene::builtin::{BRUSH, CAMERA, CANVAS, COLLIDER, LIGHT, MESH, SOUND, TERRAIN};
use loam_scene::draw::{Instance, MeshId, Resource, ResourceId};
use loam_scene::terrain::Terrain;
use loam_scene::{AssetSource, Bounds, Component, Entity, Key, Value};
use rustc_hash::FxHashMap;

use crate::ui::is_element;

#[derive(Default)]
pub(super) struct Extents {
    meshes: FxHashMap<Key, Option<Bounds>>,
}

/// Scripts can make meshes without end.
const MOST_MESHES: usize = 100_000;

impl Extents {
    /// In the entity's own space.
    pub(super) fn of(&mut self, entity: &Entity, assets: &dyn AssetSource) -> Bounds {
        entity
            .components
            .iter()
            .filter_map(|it| self.of_component(it, assets))
            .fold(Bounds::point(Vec3::ZERO), Bounds::union)
    }

    fn of_component(&mut self, component: &Component, assets: &dyn AssetSource) -> Option<Bounds> {
        let Component { class, values, .. } = component;
        let around = |center: Vec3, size: Vec3| Bounds { min: center - size / 2.0, max: center + size / 2.0 };
        if *class == MESH.id {
            let Instance { mesh, matrix, .. } = Instance::from_values(values, Affine3A::IDENTITY, None);
            let MeshId::Asset(key) = mesh else { return Some(around(Vec3::ZERO, Vec3::ONE).transformed(&matrix)) };
            Some(self.of_mesh(key, assets)?.transformed(&matrix))
        } else if *class == COLLIDER.id {
            let [center, size] = ["center", "size"].map(|name| COLLIDER.value(values, name).as_vector());
            Some(around(center?, size?.max(Vec3::ONE)))
        } else if *class == BRUSH.id {
            let [min, max] = Brush::from_values(values).ok()?.bounds().map(|corner| corner.as_vec3());
            Some(Bounds { min, max })
        } else if *class == TERRAIN.id {
            let terrain = Terrain::from_values(values);
            Some(terrain.bounds([0, 0], terrain.cells()))
        } else if *class == LIGHT.id {
            Some(around(Vec3::ZERO, Vec3::splat(2.0 * LIGHT.value(values, "range").as_number()? as f32)))
        } else {
            None
        }
    }

    fn of_mesh(&mut self, key: Key, assets: &dyn AssetSource) -> Option<Bounds> {
        if self.meshes.len() > MOST_MESHES {
            self.meshes.clear();
        }
        *self.meshes.entry(key).or_insert_with(|| match assets.load_resource(ResourceId::Mesh(key)) {
            Ok(Resource::Mesh(_, mesh, _)) => mesh.bounds(),
            _ => None,
        })
    }
}

/// Whether it is seen or heard wherever it stands: a sun, music, a camera, or an interface on the screen.
pub(super) fn is_everywhere(entity: &Entity) -> bool {
    let has = |class: &loam_scene::Class, name, value: Value| {
        entity.components.iter().any(|it| it.class == class.id && class.value(&it.values, name) == value)
    };
    has(&LIGHT, "kind", "Directional".into())
        || has(&SOUND, "positional", false.into())
        || entity.component_of(&CAMERA.id).is_some()
        || (is_element(entity) && !has(&CANVAS, "space", "World".into()))
}
