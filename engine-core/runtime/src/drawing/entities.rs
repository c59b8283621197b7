//! The draw changes for one entity's components.

use std::sync::Arc;

use loam_scene::builtin::{LIGHT, MESH};
use loam_scene::draw::{DrawChange, Light};
use loam_scene::{ClassId, Component, Entity, Key};

use super::markers::is_enabled_camera;
use super::updating::Setting;
use super::{Drawing, Drawn, Extras};
use crate::{Marker, MarkerKind};

impl Drawing {
    pub(super) fn draw_entity<'a>(
        &mut self,
        key: Key,
        entity: &'a Arc<Entity>,
        setting: Setting,
        draw: &mut dyn FnMut(DrawChange),
    ) {
        let Setting { matrix, stored, .. } = setting;
        // Scales that are each finite can multiply to more than a number holds.
        let shown = if setting.is_shown && matrix.is_finite() { &*entity.components } else { &[] };
        // Most entities have only meshes and scripts, and are spared the search for each of the rarer components.
        let is_plain = entity.components.iter().all(|it| it.class == MESH.id || matches!(it.class, ClassId::Script(_)));
        let rare = |components: &'a [Component]| if is_plain { &[] } else { components };
        let lights = rare(shown).iter().filter(|component| component.class == LIGHT.id && component.is_enabled());
        let is_concealed = self.concealed().zip(stored).is_some_and(|(concealed, key)| concealed.contains(&key));
        let shown = if is_concealed { &[] } else { shown };
        let picked = stored.filter(|_| !setting.is_locked);
        let of_class = |class: &'static ClassId| {
            shown.iter().filter(move |component| component.class == *class && component.is_enabled())
        };

        self.deformations.follow(key, rare(shown), matrix);
        let drawn = self.drawn.entry(key).or_insert_with(|| Drawn { entity: entity.clone(), first_mesh: None });
        let (old, mut extras) = (self.extras.remove(&key).unwrap_or_default(), Extras::default());
        let (mut old_meshes, mut old_lights) =
            (drawn.first_mesh.take().into_iter().chain(old.meshes), old.lights.into_iter());
        let meshes = of_class(&MESH.id).map(|mesh| self.last_mesh.instance(&mesh.values, matrix, picked));
        let meshes = meshes.chain(self.terrains.follow(key, rare(shown), (matrix, picked), draw));
        for instance in meshes.chain(self.brushes.instances((key, picked), rare(shown), matrix, draw)) {
            let id = old_meshes.next().unwrap_or_else(|| self.ids.borrow_mut().take());
            match drawn.first_mesh {
                None => drawn.first_mesh = Some(id),
                Some(_) => extras.meshes.push(id),
            }
            draw(DrawChange::Instance(id, instance));
        }
        self.billboards.follow(key, rare(shown), (matrix, picked), &self.ids, draw);
        let has_mesh = drawn.first_mesh.is_some() || (!is_plain && self.billboards.has_sprite(key));
        for light in lights {
            let id = old_lights.next().unwrap_or_else(|| self.ids.borrow_mut().take());
            extras.lights.push(id);
            draw(DrawChange::Light(id, Light::from_values(&light.values, matrix)));
        }
        if !extras.meshes.is_empty() || !extras.lights.is_empty() {
            self.extras.insert(key, extras);
        }
        old_meshes.chain(old_lights).for_each(|id| self.ids.borrow_mut().release(id, draw));

        let marker = |component: &Component| {
            let kind = MarkerKind::of(component, has_mesh)?;
            let (enabled, values) = (component.is_enabled(), component.values.clone());
            Some(Marker { entity: stored.unwrap_or(key), kind, matrix, pickable: picked.is_some(), enabled, values })
        };
        let markers: Vec<Marker> = rare(shown).iter().filter_map(marker).collect();
        self.forget_markers(key);
        self.markers.extend((!markers.is_empty()).then_some((key, markers)));
        self.cameras.extend(rare(&entity.components).iter().any(is_enabled_camera).then_some(key));
    }

    pub(super) fn remove(&mut self, key: Key, draw: &mut dyn FnMut(DrawChange)) {
        self.ids_of(key).for_each(|id| self.ids.borrow_mut().release(id, draw));
        self.drawn.remove(&key);
        self.extras.remove(&key);
        self.unstored.remove(&key);
        self.deformations.remove(key);
        self.brushes.forget(key);
        self.billboards.forget(key);
        self.terrains.remove(key, draw);
        self.forget_markers(key);
    }

    fn forget_markers(&mut self, key: Key) {
        self.markers.remove(&key);
        self.cameras.remove(&key);
    }
}
