//! The emitters and animated sprites that are running in one world, of a game or of the preview.

use std::collections::BTreeMap;

use loam_scene::billboards::{Emitter, Flipbook, Settings};
use loam_scene::builtin::{PARTICLES, SPRITE};
use loam_scene::{Component, Key, Record, Value, World};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(Default)]
pub(crate) struct Effects {
    /// By the order in which they started, so that nothing depends on what the keys happen to be.
    running: BTreeMap<u64, Effect>,
    /// For each entity, the keys of its components and their places in that order.
    places: FxHashMap<Key, SmallVec<[(Key, u64); 1]>>,
    started: u64,
    /// The entities that look different since they were last drawn.
    changed: FxHashSet<Key>,
}

pub(crate) struct Effect {
    pub entity: Key,
    pub motion: Motion,
    values: Record,
    /// Whether it has done anything, so that one which waits for a script does not count as done.
    has_run: bool,
}

pub(crate) enum Motion {
    Particles(Box<Emitter>),
    Frames(Flipbook),
}

/// Whether it is an emitter, or a sprite that has animations.
pub(crate) fn is_effect(component: &Component) -> bool {
    let has_items = |list: &Value| list.as_list().is_some_and(|items| !items.is_empty());
    component.class == PARTICLES.id
        || (component.class == SPRITE.id && component.values.get("animations").is_some_and(has_items))
}

impl Effects {
    pub(crate) fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    /// Has an entity run the effects among these components and no others. `start` makes a new one, given a number that
    /// no other has.
    pub(crate) fn follow(
        &mut self,
        entity: Key,
        components: &[Component],
        mut start: impl FnMut(&Component, u64) -> Motion,
    ) {
        let mut old = if self.is_empty() { None } else { self.places.remove(&entity) }.unwrap_or_default();
        for component in components.iter().filter(|it| is_effect(it) && it.is_enabled()) {
            let known = old.iter().position(|(key, _)| *key == component.key).map(|index| old.remove(index).1);
            let place = known.unwrap_or_else(|| {
                self.started += 1;
                self.started
            });
            let effect = self.running.entry(place).or_insert_with(|| {
                self.changed.insert(entity);
                Effect { entity, motion: start(component, place), values: component.values.clone(), has_run: false }
            });
            effect.configure(&component.values);
            self.places.entry(entity).or_default().push((component.key, place));
        }
        for (_, place) in old {
            self.running.remove(&place);
            self.changed.remove(&entity);
        }
    }

    pub(crate) fn get(&self, entity: Key, component: Key) -> Option<&Motion> {
        Some(&self.running.get(&self.place_of(entity, component)?)?.motion)
    }

    pub(crate) fn change<T>(&mut self, entity: Key, component: Key, act: impl FnOnce(&mut Motion) -> T) -> Option<T> {
        let effect = self.running.get_mut(&self.place_of(entity, component)?)?;
        self.changed.insert(entity);
        Some(act(&mut effect.motion))
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Effect> {
        self.running.values()
    }

    pub(crate) fn particle_count(&self) -> usize {
        self.all().map(|effect| if let Motion::Particles(emitter) = &effect.motion { emitter.count() } else { 0 }).sum()
    }

    pub(crate) fn take_changed(&mut self) -> FxHashSet<Key> {
        std::mem::take(&mut self.changed)
    }

    /// Each birth uses up one of the `allowance`.
    pub(crate) fn advance(&mut self, world: &World, seconds: f64, allowance: &mut usize) {
        for effect in self.running.values_mut().filter(|effect| effect.motion.is_busy()) {
            effect.has_run = true;
            let has_changed = match &mut effect.motion {
                Motion::Particles(emitter) => {
                    let had_any = emitter.count() > 0;
                    emitter.advance(world.world_matrix(Some(effect.entity)).as_affine3a(), seconds, allowance);
                    had_any || emitter.count() > 0
                }
                Motion::Frames(flipbook) => {
                    let before = flipbook.frame();
                    flipbook.advance(seconds);
                    flipbook.frame() != before
                }
            };
            self.changed.extend(has_changed.then_some(effect.entity));
        }
    }

    /// The entities that are to be destroyed when done, and are. Each waits for the effects beneath it that will end.
    pub(crate) fn finished(&self, world: &World) -> Vec<Key> {
        let will_end = |place: &(Key, u64)| self.running.get(&place.1).is_some_and(|it| it.motion.will_end());
        let waits = |root| world.subtree(root).filter_map(|key| self.places.get(&key)).flatten().any(will_end);
        self.all().filter(|effect| effect.wants_to_go() && !waits(effect.entity)).map(|effect| effect.entity).collect()
    }

    /// Plays again those that are over.
    pub(crate) fn replay(&mut self) {
        for effect in self.running.values_mut().filter(|effect| !effect.motion.is_busy()) {
            effect.motion.play();
            self.changed.insert(effect.entity);
        }
    }

    fn place_of(&self, entity: Key, component: Key) -> Option<u64> {
        self.places.get(&entity)?.iter().find_map(|&(key, place)| (key == component).then_some(place))
    }
}

impl Effect {
    fn configure(&mut self, values: &Record) {
        if std::mem::replace(&mut self.values, values.clone()) != *values {
            match &mut self.motion {
                Motion::Particles(emitter) => emitter.configure(Settings::from_values(values)),
                Motion::Frames(flipbook) => flipbook.configure(values),
            }
        }
    }

    fn wants_to_go(&self) -> bool {
        let is_done = match &self.motion {
            Motion::Particles(_) => self.has_run && !self.motion.is_busy(),
            Motion::Frames(flipbook) => flipbook.has_ended(),
        };
        is_done && self.values.get("destroyWhenDone") == Some(&Value::Bool(true))
    }
}

impl Motion {
    /// As a game starts it.
    pub(crate) fn new(component: &Component, seed: u64) -> Self {
        let mut motion = if component.class == PARTICLES.id {
            Self::Particles(Box::new(Emitter::new(Settings::from_values(&component.values), seed)))
        } else {
            let mut flipbook = Flipbook::default();
            flipbook.configure(&component.values);
            Self::Frames(flipbook)
        };
        if component.values.get("autoplay") != Some(&Value::Bool(false)) {
            motion.play();
        }
        motion
    }

    pub(crate) fn play(&mut self) {
        match self {
            Self::Particles(emitter) => emitter.play(),
            Self::Frames(flipbook) => flipbook.play(),
        }
    }

    pub(crate) fn stop(&mut self) {
        match self {
            Self::Particles(emitter) => emitter.stop(),
            Self::Frames(flipbook) => flipbook.stop(),
        }
    }

    pub(crate) fn clear(&mut self) {
        if let Self::Particles(emitter) = self {
            emitter.clear();
        }
    }

    /// Whether it is busy, but not for ever.
    pub(crate) fn will_end(&self) -> bool {
        match self {
            Self::Particles(emitter) if emitter.is_emitting() => !emitter.settings().is_looping,
            Self::Particles(emitter) => emitter.count() > 0,
            Self::Frames(flipbook) => flipbook.is_playing() && !flipbook.is_looping(),
        }
    }

    /// Whether time changes it.
    pub(crate) fn is_busy(&self) -> bool {
        match self {
            Self::Particles(emitter) => emitter.is_emitting() || emitter.count() > 0,
            Self::Frames(flipbook) => flipbook.is_playing(),
        }
    }
}

/// A component's values as the editor shows them: an emitter that leaves it all to scripts is given a burst.
pub(crate) fn for_show(values: &Record) -> Record {
    const SAMPLE: i64 = 20;
    let is_zero = |name| PARTICLES.value(values, name).as_number() == Some(0.0);
    if is_zero("rate") && is_zero("burst") { values.with("burst", SAMPLE) } else { values.clone() }
}
