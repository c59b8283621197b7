//! Keeping the scripts in step with their entities: who is new, who was switched on or off, and who has gone.

use loam_scene::{ClassId, Entity, Key, World, builtin};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Play;
use super::cast::{Instance, Phase};
use super::proxies::ProxyId;
use super::worlds::Reach;
use crate::api::{ComponentHandle, EntityHandle};
use crate::effects::{Motion, is_effect};
use crate::tree::subtrees;
use crate::vm::Vm;

/// What looking at the edited entities found to do.
#[derive(Default)]
struct Findings {
    stale: Vec<ProxyId>,
    retired: Vec<ProxyId>,
    /// Those that are new, were switched on or off, or may now have what they waited for.
    switched: Vec<ComponentHandle>,
}

impl Play {
    /// Runs the callbacks that follow from the edits so far.
    pub(crate) fn settle(&self, vm: &Vm) {
        if self.worlds.borrow().unsettled.is_empty() {
            return;
        }
        self.store_writes();
        self.set_gifts_aside();
        let mut found = Findings::default();
        let unsettled = std::mem::take(&mut self.worlds.borrow_mut().unsettled);
        for changes in unsettled.chunk_by(|(a, _), (b, _)| a.world == b.world) {
            self.examine_world(vm, changes, &mut found);
        }
        let stale = found.stale.into_iter().map(|id| self.proxies.invalidate(id));
        let retired = found.retired.into_iter().map(|id| self.proxies.retire(id));
        self.or_report(vm, stale.chain(retired).collect::<mlua::Result<()>>());
        self.cast.borrow_mut().await_start(&found.switched);
        self.fire_starts(vm);
        for component in found.switched {
            self.note_rule(component);
            self.initialise(vm, component);
            self.refresh_update(vm, component);
            // An earlier callback may have switched it back, so it hears only what is true now.
            let news = self.with_instance(component, |it| {
                let is_news = std::mem::replace(&mut it.heard_on, it.is_on) != it.is_on;
                (is_news && it.phase > Phase::New && it.phase < Phase::Ended).then_some(it.is_on)
            });
            if let Some(is_on) = news.flatten() {
                self.callback(vm, component, if is_on { "OnEnable" } else { "OnDisable" }, ());
            }
        }
    }

    /// Looks at changes to one world in the order of its tree, so that nothing depends on what the keys happen to be.
    fn examine_world(&self, vm: &Vm, changes: &[(EntityHandle, Reach)], found: &mut Findings) {
        let Some(&(first, _)) = changes.first() else { return };
        let world = self.worlds.borrow().get(first.world).ok().map(|live| live.world.clone()).unwrap_or_default();
        if changes.iter().all(|change| *change == (first, Reach::Entity)) {
            return self.examine(vm, first, Reach::Entity, &world, found);
        }
        let branches = changes.iter().filter(|(_, reach)| *reach == Reach::Branch).map(|(entity, _)| entity.key);
        let mut reaches = FxHashMap::from_iter(changes.iter().map(|(entity, _)| (entity.key, Reach::Entity)));
        reaches.extend(subtrees(&world, branches).into_iter().map(|key| (key, Reach::Branch)));
        let gone = changes.iter().map(|(entity, _)| entity.key).filter(|key| world.entity(*key).is_none());
        for key in gone.chain(world.in_tree_order(&FxHashSet::from_iter(reaches.keys().copied()))) {
            self.examine(vm, EntityHandle { key, ..first }, reaches[&key], &world, found);
        }
    }

    fn examine(&self, vm: &Vm, handle: EntityHandle, reach: Reach, world: &World, found: &mut Findings) {
        let entity = world.entity(handle.key).map(|entity| &**entity);
        let components = entity.map_or(&[][..], |entity| &entity.components);
        let is_active = || world.is_active_in_tree(handle.key);
        self.examine_built_ins(vm, handle, entity, &is_active);

        let cast = &mut *self.cast.borrow_mut();
        let scripts = components.iter().filter_map(|component| Some((component, script_of(&component.class)?)));
        if scripts.clone().next().is_none() && !cast.residents.contains_key(&handle) {
            return;
        }
        let (resident, is_active) = (cast.residents.entry(handle).or_default(), is_active());
        if !resident.scripts.iter().map(|it| it.key).eq(scripts.clone().map(|(it, _)| it.key)) {
            vm.state.objects.lookups.forget(vm, handle);
        }
        resident.scripts.retain(|instance| {
            let stays = components.iter().any(|component| component.key == instance.key);
            if !stays {
                found.retired.extend(instance.proxy);
                vm.state.objects.forget_state(ComponentHandle { entity: handle, key: instance.key });
            }
            stays
        });
        for (component, script) in scripts {
            let (key, seen) = (component.key, (component.values.clone(), component.is_enabled()));
            let is_on = is_active && component.is_enabled() && !cast.stopped.contains(&script);
            let is_on = is_on && self.runs_here(handle, &component.class);
            let Some(known) = resident.scripts.iter_mut().find(|instance| instance.key == key) else {
                let Some(class) = self.assets.class(&component.class) else { continue };
                resident.scripts.push(Instance::new(key, script, class, seen, is_on));
                found.switched.push(ComponentHandle { entity: handle, key });
                continue;
            };
            if component.is_enabled() && known.before_failure.take().is_some() {
                known.has_failed = false;
            }
            if known.seen != seen || reach == Reach::Branch {
                known.seen = seen;
                found.stale.extend(known.proxy);
            }
            if std::mem::replace(&mut known.is_on, is_on) != is_on || known.is_waiting {
                known.has_failed &= !is_on;
                found.switched.push(ComponentHandle { entity: handle, key });
            }
        }
        if entity.is_none() {
            cast.residents.remove(&handle);
        }
    }

    fn examine_built_ins(&self, vm: &Vm, handle: EntityHandle, entity: Option<&Entity>, is_active: &dyn Fn() -> bool) {
        if let Ok(live) = self.worlds.borrow_mut().get_mut(handle.world) {
            match entity.and_then(|entity| entity.component_of(&builtin::CAMERA.id)) {
                Some(_) => live.cameras.insert(handle.key),
                None => live.cameras.remove(&handle.key),
            };
            let shown = entity.filter(|entity| entity.components.iter().any(is_effect) && is_active());
            live.effects.follow(handle.key, shown.map_or(&[], |entity| &entity.components), Motion::new);
            live.wiring.examine(handle.key, entity, is_active, |key| live.world.entity(key).is_some());
        }
        self.sounds.borrow_mut().examine(&*self.assets, handle, entity, is_active);
        if entity.is_none() {
            vm.state.objects.forget_entity(handle);
        }
        self.or_report(vm, if entity.is_some() { self.poses.invalidate(handle) } else { self.poses.retire(handle) });
    }
}

fn script_of(class: &ClassId) -> Option<Key> {
    if let ClassId::Script(script) = class { Some(*script) } else { None }
}
