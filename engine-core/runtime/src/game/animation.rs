//! Running the animators of each world, and telling scripts of their events.

use std::collections::BTreeMap;
use std::sync::Arc;

use loam_scene::{Activity, Key, Library, World};
use mlua::Value as LuaValue;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Play;
use super::animator::{Animator, News};
use super::network::Showing;
use crate::Output;
use crate::api::{ComponentHandle, EntityHandle, ToScript};
use crate::puppet::{Cue, animator_error, animators_of, lineages};
use crate::vm::{Outcome, Vm};

/// The enabled animators of one world.
#[derive(Default)]
pub(super) struct Animators {
    /// With their entities, in order of arrival, so that nothing depends on what the keys happen to be.
    all: BTreeMap<Serial, (Key, Animator)>,
    /// For each entity, its components.
    serials: FxHashMap<Key, SmallVec<[(Key, Serial); 1]>>,
    next_serial: Serial,
    tree_revision: u64,
}

type Serial = u64;

impl Animators {
    /// Takes in entities that came, went or changed, and adds those that this returns to rest to `moved`.
    pub(super) fn follow(
        &mut self,
        world: &mut Arc<World>,
        touched: &[Key],
        library: &dyn Library,
        moved: &mut Vec<Key>,
    ) {
        let is_reshaped = std::mem::replace(&mut self.tree_revision, world.tree_revision()) != world.tree_revision();
        if is_reshaped && !self.all.is_empty() {
            // A joint that was moved in the tree no longer leads to the animator that posed it.
            if touched.iter().any(|key| world.posture(*key).is_some()) {
                self.all.values_mut().for_each(|(_, animator)| animator.unbind());
            }
            for (_, serial) in lineages(world, touched).iter().filter_map(|key| self.serials.get(key)).flatten() {
                self.all.get_mut(serial).into_iter().for_each(|(_, animator)| animator.unbind());
            }
        }
        let plays = |key: &Key| world.entity(*key).is_some_and(|entity| animators_of(entity).next().is_some());
        let concerned =
            FxHashSet::from_iter(touched.iter().copied().filter(|key| plays(key) || self.serials.contains_key(key)));
        if !concerned.is_empty() {
            let gone = concerned.iter().copied().filter(|key| world.entity(*key).is_none());
            for key in Vec::from_iter(gone.chain(world.in_tree_order(&concerned))) {
                self.examine(world, key, library, moved);
            }
        }
    }

    pub(super) fn reload(&mut self, library: &dyn Library) {
        self.all.values_mut().for_each(|(_, animator)| animator.reload(library));
    }

    /// What each of an entity's animators plays, for a client that comes upon it.
    pub(super) fn showings(&self, entity: Key) -> impl Iterator<Item = (Key, Showing)> {
        let serials = self.serials.get(&entity).into_iter().flatten();
        serials.filter_map(|(key, serial)| Some((*key, Showing { fade: 0.0, ..self.all.get(serial)?.1.showing() })))
    }

    fn examine(&mut self, world: &mut Arc<World>, key: Key, library: &dyn Library, moved: &mut Vec<Key>) {
        let (mut old, mut kept) = (self.serials.remove(&key).unwrap_or_default(), SmallVec::new());
        for component in world.entity(key).into_iter().flat_map(|entity| animators_of(entity)) {
            let known = old.iter().position(|(known, _)| *known == component.key).map(|index| old.remove(index).1);
            let serial = known.unwrap_or(self.next_serial);
            self.next_serial += u64::from(known.is_none());
            let (_, animator) = self.all.entry(serial).or_insert_with(|| (key, Animator::default()));
            animator.take_cue(Cue::from_values(&component.values), library);
            kept.push((component.key, serial));
        }
        for (_, mut ended) in old.iter().filter_map(|(_, serial)| self.all.remove(serial)) {
            ended.puppet.show(Arc::make_mut(world), [], moved);
        }
        self.serials.extend((!kept.is_empty()).then_some((key, kept)));
    }

    fn serial_of(&self, component: ComponentHandle) -> Option<Serial> {
        self.serials
            .get(&component.entity.key)?
            .iter()
            .find(|(key, _)| *key == component.key)
            .map(|(_, serial)| *serial)
    }
}

impl Play {
    /// Reaches an animator, with its world and the assets, and shows at once what `act` changes. One that is disabled
    /// gives `None`.
    pub(crate) fn with_animator<T>(
        &self,
        vm: &Vm,
        component: ComponentHandle,
        act: impl FnOnce(&mut Animator, &World, &dyn Library) -> T,
    ) -> Outcome<Option<T>> {
        component.resolve(vm)?;
        let (world, mut worlds) = (component.entity.world, self.worlds.borrow_mut());
        let live = worlds.get_mut(world)?;
        let Some(serial) = live.animators.serial_of(component) else { return Ok(None) };
        let Some((_, animator)) = live.animators.all.get_mut(&serial) else { return Ok(None) };
        let was_stale = std::mem::take(&mut animator.is_stale);
        let before = animator.showing();
        let result = act(animator, &live.world, &*self.assets);
        let (has_changed, showing) = (animator.is_stale, animator.showing());
        animator.is_stale |= was_stale;
        drop(worlds);
        if showing != before {
            self.pass_on(component, super::Cue::Clip(showing));
        }
        if has_changed {
            self.show(vm, world, &[serial]);
        }
        Ok(Some(result))
    }

    pub(super) fn animate(&self, vm: &Vm, seconds: f64) {
        let mut news = Vec::new();
        for live in self.worlds.borrow_mut().live.iter_mut().filter(|live| !live.is_paused) {
            let mut activity = Activity::default();
            for (key, animator) in live.animators.all.values_mut() {
                if animator.is_moving() && activity.is_active(&live.world, *key) {
                    animator.advance(seconds, |item| news.push((EntityHandle { world: live.key, key: *key }, item)));
                }
            }
        }
        self.show_animators(vm);
        for (entity, item) in news {
            match item {
                News::Event { name, clip } => self.broadcast(vm, entity, "OnAnimationEvent", || {
                    Ok([name.as_str().to_script(vm)?, clip.as_str().to_script(vm)?])
                }),
                News::Finished { clip } => self
                    .broadcast(vm, entity, "OnAnimationFinished", || Ok([clip.as_str().to_script(vm)?, LuaValue::Nil])),
            }
        }
    }

    /// Brings the postures of every animator up to date.
    pub(super) fn show_animators(&self, vm: &Vm) {
        let stale_in = |animators: &Animators| {
            Vec::from_iter(
                animators.all.iter().filter(|(_, (_, animator))| animator.is_stale).map(|(serial, _)| *serial),
            )
        };
        let stale = Vec::from_iter(self.worlds.borrow().live.iter().map(|live| (live.key, stale_in(&live.animators))));
        for (world, serials) in stale.into_iter().filter(|(_, serials)| !serials.is_empty()) {
            self.show(vm, world, &serials);
        }
    }

    /// Has what a script stored for a morph target show through the entity's posture.
    pub(crate) fn release_weight(&self, entity: EntityHandle, target: usize) {
        let mut worlds = self.worlds.borrow_mut();
        let Ok(live) = worlds.get_mut(entity.world) else { return };
        if let Some(mut posture) = live.world.posture(entity.key).cloned() {
            posture.weights.retain(|(posed, _)| *posed as usize != target);
            Arc::make_mut(&mut live.world).set_posture(entity.key, posture);
            live.note_posed(&[entity.key]);
        }
    }

    fn show(&self, vm: &Vm, world: Key, serials: &[Serial]) {
        self.store_writes();
        let (mut moved, mut problems) = (Vec::new(), Vec::new());
        if let Ok(live) = self.worlds.borrow_mut().get_mut(world) {
            let entities = Arc::make_mut(&mut live.world);
            for serial in serials {
                let Some((key, animator)) = live.animators.all.get_mut(serial) else { continue };
                let found = animator.show(&*self.assets, entities, *key, &mut moved);
                problems.extend(found.into_iter().map(|problem| (EntityHandle { world, key: *key }, problem)));
            }
            live.note_posed(&moved);
        }
        self.or_report(vm, moved.into_iter().try_for_each(|key| self.poses.invalidate(EntityHandle { world, key })));
        for (entity, problem) in problems {
            let error = animator_error(problem);
            self.worlds.borrow_mut().write(Output::error(error, Some(entity.key)));
        }
    }
}
