//! States: components that were added for a time.
//!
//! Each world counts that time on a clock of its own, so a pause needs no book-keeping. A state goes after the timers and
//! messages of its last step, so one that acts each second for three seconds acts three times.

use std::collections::BTreeMap;

use loam_scene::{ClassId, Key, Record};
use rustc_hash::FxHashMap;

use super::Play;
use super::cast::Phase;
use super::schedule::{TICKS_A_SECOND, ticks};
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::{Outcome, Vm};

#[derive(Default)]
pub(super) struct Expiries {
    now: u64,
    /// By when they end, and then by when that was settled.
    queue: BTreeMap<(u64, u64), ComponentHandle>,
    places: FxHashMap<ComponentHandle, (u64, u64)>,
    settled: u64,
}

impl Expiries {
    fn end_at(&mut self, state: ComponentHandle, end: u64) {
        self.settled += 1;
        if let Some(earlier) = self.places.insert(state, (end, self.settled)) {
            self.queue.remove(&earlier);
        }
        self.queue.insert((end, self.settled), state);
    }

    fn end_of(&self, state: ComponentHandle) -> Option<u64> {
        self.places.get(&state).map(|(end, _)| *end)
    }

    fn take_due(&mut self) -> Vec<ComponentHandle> {
        let due = std::iter::from_fn(|| Some(self.queue.first_entry().filter(|it| it.key().0 <= self.now)?.remove()));
        due.collect()
    }
}

/// Adds a component for a time, or gives the one that the entity has these values and at least that long.
///
/// Outside a game the clock stands still, so it stays.
pub(crate) fn add_state(
    vm: &Vm,
    entity: EntityHandle,
    class: &ClassId,
    seconds: f64,
    values: &Record,
) -> Outcome<ComponentHandle> {
    // One whose `OnDestroy` has begun is past being given more time.
    let is_ending = |key| {
        vm.play().and_then(|play| play.with_instance(ComponentHandle { entity, key }, |it| it.phase))
            == Some(Phase::Ended)
    };
    let had =
        entity.resolve(vm)?.components.iter().find(|it| it.class == *class && !is_ending(it.key)).map(|it| it.key);
    let key = vm.edit(entity.world, |editor| {
        let Some(key) = had else { return editor.add_component(entity.key, class, values) };
        let mut values = values.iter();
        values.try_for_each(|(name, value)| editor.set_field(entity.key, key, &[name], Some(value.clone())))?;
        Ok(key)
    })?;
    let state = ComponentHandle { entity, key };
    vm.play().map(|play| {
        play.with_expiries(entity.world, |expiries| {
            let end = expiries.now.saturating_add(ticks(seconds));
            // One that the entity has for good is not cut short.
            if had.is_none() || expiries.end_of(state).is_some_and(|earlier| earlier < end) {
                expiries.end_at(state, end);
            }
        })
    });
    Ok(state)
}

impl Play {
    /// `None` for a component that does not expire.
    pub(crate) fn time_left(&self, state: ComponentHandle) -> Option<f64> {
        let left = |expiries: &mut Expiries| Some(expiries.end_of(state)?.saturating_sub(expiries.now));
        Some(self.with_expiries(state.entity.world, left)?? as f64 / TICKS_A_SECOND)
    }

    /// Has the states in a copy of a branch end when the original's do.
    pub(crate) fn copy_expiries(&self, original: EntityHandle, copy: Key) {
        let worlds = &mut *self.worlds.borrow_mut();
        let Some(live) = worlds.get_mut(original.world).ok().filter(|live| !live.expiries.places.is_empty()) else {
            return;
        };
        let components = |root| {
            let entities = live.world.subtree(root).filter_map(|key| Some((key, live.world.entity(key)?)));
            entities.flat_map(|(key, entity)| {
                let holder = EntityHandle { key, ..original };
                entity.components.iter().map(move |component| ComponentHandle { entity: holder, key: component.key })
            })
        };
        for (state, twin) in components(original.key).zip(components(copy)) {
            if let Some(end) = live.expiries.end_of(state) {
                live.expiries.end_at(twin, end);
            }
        }
    }

    pub(super) fn age_states(&self, seconds: f64) {
        for live in self.worlds.borrow_mut().live.iter_mut().filter(|live| !live.is_paused) {
            live.expiries.now += ticks(seconds);
        }
    }

    pub(super) fn expire_states(&self, vm: &Vm) {
        let due = Vec::from_iter(self.worlds.borrow_mut().live.iter_mut().flat_map(|live| live.expiries.take_due()));
        for state in due {
            let world = state.entity.world;
            // An earlier one's `OnDestroy` may have given it more time.
            if self.time_left(state) > Some(0.0) {
                continue;
            }
            self.end_component(vm, state);
            self.with_expiries(world, |expiries| expiries.places.remove(&state));
            if state.resolve(vm).is_ok() {
                self.or_report(vm, vm.edit(world, |editor| editor.remove_component(state.entity.key, state.key)));
                self.settle(vm);
            }
        }
    }

    fn with_expiries<T>(&self, world: Key, visit: impl FnOnce(&mut Expiries) -> T) -> Option<T> {
        self.worlds.borrow_mut().get_mut(world).ok().map(|live| visit(&mut live.expiries))
    }
}
