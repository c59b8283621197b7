//! What the preview and the game share of animation.

use loam_scene::animation::Posture;
use loam_scene::builtin::ANIMATOR;
use loam_scene::{Component, Entity, Key, Record, ScriptError, World};
use rustc_hash::FxHashSet;

/// The entities that one animator has given postures.
#[derive(Default)]
pub(crate) struct Puppet {
    posed: Vec<Key>,
}

/// The fields of an `Animator` that say what it plays.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Cue {
    pub clip: Option<Key>,
    pub start_time: f64,
    pub speed: f64,
}

impl Puppet {
    /// Shows these postures in place of the last ones, and adds the entities that this changed to `moved`.
    pub(crate) fn show(
        &mut self,
        world: &mut World,
        postures: impl IntoIterator<Item = (Key, Posture)>,
        moved: &mut Vec<Key>,
    ) {
        let before = std::mem::take(&mut self.posed);
        self.posed.reserve(before.len());
        for (key, posture) in postures {
            self.posed.push(key);
            moved.extend(world.set_posture(key, posture).then_some(key));
        }
        if before != self.posed {
            let kept = FxHashSet::from_iter(&self.posed);
            moved.extend(
                before.into_iter().filter(|key| !kept.contains(key) && world.set_posture(*key, Posture::default())),
            );
        }
    }
}

impl Cue {
    pub(crate) fn from_values(values: &Record) -> Self {
        let number = |name| ANIMATOR.value(values, name).as_number().unwrap_or_default();
        Self {
            clip: ANIMATOR.value(values, "clip").as_asset(),
            start_time: number("startTime"),
            speed: number("speed"),
        }
    }
}

pub(crate) fn animators_of(entity: &Entity) -> impl Iterator<Item = &Component> {
    entity.components.iter().filter(|component| component.class == ANIMATOR.id && component.is_enabled())
}

/// These entities and their ancestors, once each.
pub(crate) fn lineages(world: &World, keys: &[Key]) -> FxHashSet<Key> {
    let mut found = FxHashSet::default();
    for key in keys {
        world.lineage(*key).find(|key| !found.insert(*key));
    }
    found
}

pub(crate) fn animator_error(message: String) -> ScriptError {
    ScriptError { script: None, name: "Animator".to_owned(), line: None, message }
}
