//! Sprites and emitters. Following the entities only notes what is out of date; [`Billboards::show`] then draws it.

use std::cell::RefCell;

use glam::Affine3A;
use loam_scene::billboards::{Emitter, MOST_PARTICLES, Settings};
use loam_scene::builtin::{PARTICLES, SPRITE};
use loam_scene::draw::{Cloud, DrawChange, DrawId, Material, Resource, ResourceId, Sprite};
use loam_scene::{Component, ContentHash, Key, Library, Record, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::Ids;
use crate::effects::{Effects, Motion, for_show, is_effect};

#[derive(Default)]
pub(super) struct Billboards {
    shown: FxHashMap<Key, Vec<Shown>>,
    stale: FxHashSet<Key>,
    /// By texture asset.
    materials: FxHashMap<Key, Provided>,
    /// How many particles the stills hold together.
    still_particles: usize,
}

struct Shown {
    id: DrawId,
    component: Component,
    matrix: Affine3A,
    picked: Option<Key>,
    /// Kept while the values stay, so that moving it costs little.
    sprite: Option<Box<Sprite>>,
    still_particles: usize,
}

/// A material that stands for a texture, under a key of its own.
struct Provided {
    key: Key,
    users: usize,
    /// The texture's content and values, as they were last provided.
    source: Option<Option<(ContentHash, Record)>>,
}

impl Billboards {
    pub(super) fn ids_of(&self, entity: Key) -> impl Iterator<Item = DrawId> {
        self.shown.get(&entity).into_iter().flatten().map(|shown| shown.id)
    }

    pub(super) fn all_ids(&self) -> impl Iterator<Item = DrawId> {
        self.shown.values().flatten().map(|shown| shown.id)
    }

    pub(super) fn has_sprite(&self, entity: Key) -> bool {
        self.components_of(entity).any(|component| component.class == SPRITE.id)
    }

    pub(super) fn components_of(&self, entity: Key) -> impl Iterator<Item = &Component> {
        self.shown.get(&entity).into_iter().flatten().map(|shown| &shown.component)
    }

    pub(super) fn follow(
        &mut self,
        entity: Key,
        components: &[Component],
        (matrix, picked): (Affine3A, Option<Key>),
        ids: &RefCell<Ids>,
        draw: &mut dyn FnMut(DrawChange),
    ) {
        let mut old = self.take(entity).into_iter();
        let is_billboard = |it: &&Component| (it.class == SPRITE.id || it.class == PARTICLES.id) && it.is_enabled();
        for component in components.iter().filter(is_billboard) {
            let before = old.next();
            let id = before.as_ref().map_or_else(|| ids.borrow_mut().take(), |before| before.id);
            let sprite = before.filter(|before| before.component == *component).and_then(|before| before.sprite);
            if let Some(texture) = texture_of(component) {
                let unused = || Provided { key: Key::generate(), users: 0, source: None };
                self.materials.entry(texture).or_insert_with(unused).users += 1;
            }
            let shown = Shown { id, component: component.clone(), matrix, picked, sprite, still_particles: 0 };
            self.shown.entry(entity).or_default().push(shown);
            self.stale.insert(entity);
        }
        old.for_each(|gone| ids.borrow_mut().release(gone.id, draw));
    }

    /// The caller releases the ids.
    pub(super) fn forget(&mut self, entity: Key) {
        self.take(entity);
    }

    pub(super) fn erase(self, draw: &mut dyn FnMut(DrawChange)) {
        self.materials.values().for_each(|material| material.release(draw));
    }

    pub(super) fn outdate(&mut self, entities: impl IntoIterator<Item = Key>) {
        self.stale.extend(entities);
    }

    /// What is not among the running `effects` is drawn as a still.
    pub(super) fn show(&mut self, library: &dyn Library, effects: &Effects, draw: &mut dyn FnMut(DrawChange)) {
        self.materials.retain(|texture, material| material.refresh(*texture, library, draw));
        let mut stale = Vec::from_iter(std::mem::take(&mut self.stale));
        stale.sort_by_cached_key(|entity| self.ids_of(*entity).next());
        for entity in stale {
            for shown in self.shown.get_mut(&entity).into_iter().flatten() {
                let material = texture_of(&shown.component).and_then(|it| Some(self.materials.get(&it)?.key));
                let motion = effects.get(entity, shown.component.key);
                if shown.component.class == SPRITE.id {
                    let mut sprite = shown.sprite(motion);
                    sprite.coat.material = material;
                    draw(DrawChange::Sprite(shown.id, Box::new(sprite)));
                } else {
                    self.still_particles -= shown.still_particles;
                    let mut cloud = shown.cloud(entity, motion, MOST_PARTICLES - self.still_particles);
                    self.still_particles += shown.still_particles;
                    cloud.coat.material = material;
                    draw(DrawChange::Cloud(shown.id, Box::new(cloud)));
                }
            }
        }
    }

    fn take(&mut self, entity: Key) -> Vec<Shown> {
        let taken = if self.shown.is_empty() { None } else { self.shown.remove(&entity) }.unwrap_or_default();
        for shown in &taken {
            self.still_particles -= shown.still_particles;
            let material = texture_of(&shown.component).and_then(|texture| self.materials.get_mut(&texture));
            material.into_iter().for_each(|material| material.users -= 1);
        }
        taken
    }
}

impl Shown {
    fn sprite(&mut self, motion: Option<&Motion>) -> Sprite {
        let Self { component, matrix, picked, .. } = self;
        let sprite = self.sprite.get_or_insert_with(|| Box::new(Sprite::from_values(&component.values, *matrix, None)));
        let starting = (motion.is_none() && is_effect(component)).then(|| Motion::new(component, 0));
        let frame = if let Some(Motion::Frames(it)) = motion.or(starting.as_ref()) { it.frame() } else { None };
        Sprite { matrix: *matrix, entity: *picked, frame: frame.unwrap_or(sprite.frame), ..**sprite }
    }

    fn cloud(&mut self, entity: Key, motion: Option<&Motion>, mut allowance: usize) -> Cloud {
        self.still_particles = 0;
        if let Some(Motion::Particles(emitter)) = motion {
            return emitter.cloud(self.matrix);
        }
        let settings = Settings::from_values(&for_show(&self.component.values));
        let seed = entity.derive(self.component.key).bits();
        let still = Emitter::typical(settings, seed, self.matrix, &mut allowance);
        self.still_particles = still.count();
        still.cloud(self.matrix)
    }
}

impl Provided {
    /// A texture can change while its users do not. Tells whether it has any.
    fn refresh(&mut self, texture: Key, library: &dyn Library, draw: &mut dyn FnMut(DrawChange)) -> bool {
        if self.users == 0 {
            self.release(draw);
            return false;
        }
        let source = library.content(texture).map(|content| (content, library.values(texture)));
        if self.source.as_ref() != Some(&source) {
            let values = Record::EMPTY.with("texture", Value::Asset(texture));
            let material = Material::from_values(&values, |_| source.clone());
            draw(DrawChange::Provide(Resource::Material(self.key, Box::new(material))));
            self.source = Some(source);
        }
        true
    }

    fn release(&self, draw: &mut dyn FnMut(DrawChange)) {
        if self.source.is_some() {
            draw(DrawChange::Provide(Resource::Missing(ResourceId::Material(self.key))));
        }
    }
}

fn texture_of(component: &Component) -> Option<Key> {
    component.values.get("texture")?.as_asset()
}
