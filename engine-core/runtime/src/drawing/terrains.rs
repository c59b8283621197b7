//! A terrain is drawn as one instance, of a mesh and a material that are provided under a key of their own.

use std::sync::Arc;

use glam::Affine3A;
use loam_scene::builtin::TERRAIN;
use loam_scene::draw::{DrawChange, Instance, MeshId, Resource, ResourceId};
use loam_scene::terrain::{Layer, Terrain};
use loam_scene::{Component, Key, Library, Record};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Terrains(FxHashMap<Key, Vec<Shown>>);

struct Shown {
    key: Key,
    values: Record,
    /// As they were last provided.
    layers: Option<[Layer; 4]>,
}

impl Terrains {
    /// Provides the terrains among an entity's shown components, and gives their instances.
    pub(super) fn follow(
        &mut self,
        entity: Key,
        shown: &[Component],
        (matrix, picked): (Affine3A, Option<Key>),
        draw: &mut dyn FnMut(DrawChange),
    ) -> Vec<Instance> {
        let mut old = if self.0.is_empty() { None } else { self.0.remove(&entity) }.into_iter().flatten();
        let mut instances = Vec::new();
        for Component { values, .. } in shown.iter().filter(|it| it.class == TERRAIN.id && it.is_enabled()) {
            let before = old.next();
            let (key, layers) = before.as_ref().map_or_else(|| (Key::generate(), None), |it| (it.key, it.layers));
            if before.is_none_or(|before| before.values != *values) {
                draw(DrawChange::Provide(Resource::Terrain(key, Arc::new(Terrain::from_values(values)))));
            }
            self.0.entry(entity).or_default().push(Shown { key, values: values.clone(), layers });
            let plain = Instance::from_values(&Record::EMPTY, matrix, picked);
            instances.push(Instance { mesh: MeshId::Asset(key), material: Some(key), ..plain });
        }
        old.for_each(|gone| gone.release(draw));
        instances
    }

    /// Provides the materials that are out of date. A texture can change while its terrain does not.
    pub(super) fn dress(&mut self, library: &dyn Library, draw: &mut dyn FnMut(DrawChange)) {
        for shown in self.0.values_mut().flatten() {
            let layers = Layer::all(&shown.values, library);
            if shown.layers.replace(layers) != Some(layers) {
                draw(DrawChange::Provide(Resource::Material(shown.key, Box::new(Layer::blend(layers)))));
            }
        }
    }

    pub(super) fn remove(&mut self, entity: Key, draw: &mut dyn FnMut(DrawChange)) {
        self.0.remove(&entity).into_iter().flatten().for_each(|gone| gone.release(draw));
    }

    pub(super) fn erase(self, draw: &mut dyn FnMut(DrawChange)) {
        self.0.into_values().flatten().for_each(|gone| gone.release(draw));
    }
}

impl Shown {
    fn release(self, draw: &mut dyn FnMut(DrawChange)) {
        for id in [ResourceId::Mesh(self.key), ResourceId::Material(self.key)] {
            draw(DrawChange::Provide(Resource::Missing(id)));
        }
    }
}
