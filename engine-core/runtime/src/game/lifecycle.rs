//! Keeping the scripts in step with their entities: who is new, who was switched on or off, and who has gone.

use loam_scene::{ClassId, Entity, Key, World, builtin};
use mlua::{IntoLuaMulti, Value as LuaValue};

use super::Play;
use super::cast::{Instance, Phase};
use super::play::{Agent, CALL_TIME};
use super::proxies::ProxyId;
use super::worlds::Reach;
use crate::api::{ComponentHandle, EntityHandle, ToScript};
use crate::vm::{Outcome, Vm};

/// What looking at the edited entities found to do.
#[derive(Default)]
struct Findings {
    stale: Vec<ProxyId>,
    retired: Vec<ProxyId>,
    /// Each with whether it is new.
    switched: Vec<(ComponentHandle, bool)>,
}

impl Play {
    /// Runs the callbacks that follow from the edits so far.
    pub(crate) fn settle(&self, vm: &Vm) {
        if self.worlds.borrow().unsettled.is_empty() {
            return;
        }
        self.store_writes();
        let mut found = Findings::default();
        let unsettled = std::mem::take(&mut self.worlds.borrow_mut().unsettled);
        for (entity, reach) in unsettled {
            let world = self.worlds.borrow().get(entity.world).ok().map(|live| live.world.clone()).unwrap_or_default();
            let beneath = (reach == Reach::Branch).then(|| world.walk(Some(entity.key))).into_iter().flatten();
            for key in std::iter::once(entity.key).chain(beneath) {
                self.examine(vm, EntityHandle { key, ..entity }, &world, &mut found);
            }
        }
        let stale = found.stale.into_iter().map(|id| self.proxies.invalidate(id));
        let retired = found.retired.into_iter().map(|id| self.proxies.retire(id));
        self.or_report(vm, stale.chain(retired).collect::<mlua::Result<()>>());
        for (component, is_new) in found.switched {
            let Some((is_on, phase)) = self.with_instance(component, |it| (it.is_on, it.phase)) else { continue };
            if is_on {
                // Noted before its dependencies are, so that `OnStart` goes by the tree.
                self.cast.borrow_mut().unstarted.push(component);
                self.initialise(vm, component);
            }
            self.refresh_update(vm, component);
            if !is_new && (is_on || phase > Phase::New) && phase < Phase::Ended {
                self.callback(vm, component, if is_on { "OnEnable" } else { "OnDisable" }, ());
            }
        }
    }

    /// Calls a component's method, if its class has it. Tells whether nothing went wrong.
    pub(super) fn callback(
        &self,
        vm: &Vm,
        component: ComponentHandle,
        name: &str,
        arguments: impl IntoLuaMulti,
    ) -> bool {
        let script = self.with_instance(component, |instance| instance.has(name).then_some(instance.script)).flatten();
        let Some(script) = script else { return true };
        let this = self.prepare_proxy(vm, component);
        this.is_some_and(|this| self.call_method(vm, Agent::Component(component), script, name, (this, arguments)))
    }

    /// The component's `self`. Making it may run its script for the first time, which may fail.
    pub(super) fn prepare_proxy(&self, vm: &Vm, component: ComponentHandle) -> Option<LuaValue> {
        let (script, proxy) = self.with_instance(component, |instance| (instance.script, instance.proxy))?;
        if let Some(proxy) = proxy {
            return self.or_report(vm, self.proxies.get(proxy));
        }
        let agent = Agent::Component(component);
        let this = self.on_behalf(vm, agent, || component.to_script(vm).map_err(|fault| vm.placed(fault, script)));
        this.map_err(|stop| self.fail(vm, agent, stop)).ok()
    }

    /// Calls a method of each of the entity's scripts that takes part.
    pub(super) fn broadcast(
        &self,
        vm: &Vm,
        entity: EntityHandle,
        name: &str,
        arguments: impl Fn() -> Outcome<[LuaValue; 2]>,
    ) {
        let listeners = self.cast.borrow().scripts_of(entity, |instance| instance.has(name));
        for component in listeners {
            if self.with_instance(component, |instance| instance.is_live()) == Some(true)
                && let Some([first, second]) = self.or_report(vm, arguments())
            {
                self.callback(vm, component, name, (first, second));
            }
        }
    }

    /// Runs every `OnUpdate` in one loop inside Lua, which is taken up again after a component that fails.
    pub(super) fn update_scripts(&self, vm: &Vm, seconds: f64) {
        let functions = self
            .proxies
            .function("countTurns")
            .and_then(|count| Ok((count.call(())?, self.proxies.function("update")?)));
        let Some((last, update)): Option<(u32, _)> = self.or_report(vm, functions) else { return };
        let mut first = 1;
        while first <= last {
            let result = vm.budgeted(CALL_TIME, || vm.call(&vm.chunk_of(None), &update, (first, last, seconds)));
            let (turn, component) = (self.proxies.progress.raw_get::<u32>(1), self.proxies.updating());
            self.proxies.progress.raw_set(2, LuaValue::Nil).ok();
            let (Err(stop), Some(component)) = (result, component) else { return };
            self.fail(vm, Agent::Component(component), stop);
            first = turn.unwrap_or(last).max(first) + 1;
        }
    }

    /// Gives the component its turn in each step, or takes that away.
    pub(super) fn refresh_update(&self, vm: &Vm, component: ComponentHandle) {
        let is_paused = self.worlds.borrow().get(component.entity.world).is_ok_and(|live| live.is_paused);
        let state = self.with_instance(component, |it| {
            (it.proxy, it.script, it.is_on && it.phase == Phase::Started && !is_paused && it.has("OnUpdate"))
        });
        if let Some((Some(proxy), script, takes_turns)) = state {
            let update = takes_turns.then(|| vm.method_of(script, "OnUpdate").ok().flatten()).flatten();
            self.or_report(vm, self.proxies.set_update(proxy, update));
        }
    }

    /// Switches a component off without `OnDisable`. A script that ran out of budget is switched off everywhere.
    pub(super) fn disable_after_error(&self, vm: &Vm, component: ComponentHandle, is_over_budget: bool) {
        let mut failed = vec![component];
        if let Some(script) = self.with_instance(component, |instance| instance.script).filter(|_| is_over_budget) {
            self.cast.borrow_mut().stopped.insert(script);
            failed = self.instances_where(|instance| instance.script == script && instance.is_on);
        }
        for component in failed {
            self.with_instance(component, |instance| (instance.is_on, instance.has_failed) = (false, true));
            component.set_enabled(vm, Some(false)).ok();
            self.refresh_update(vm, component);
        }
        self.settle(vm);
    }

    /// Runs `OnDestroy` for an entity and all beneath it, which are about to go.
    pub(super) fn end_branch(&self, vm: &Vm, root: EntityHandle) {
        let keys = vm.read(root.world, |world| Vec::from_iter(world.subtree(root.key))).unwrap_or_default();
        for key in keys {
            let scripts = self.cast.borrow().scripts_of(EntityHandle { key, ..root }, |_| true);
            scripts.into_iter().for_each(|component| self.end_component(vm, component));
        }
    }

    pub(crate) fn end_component(&self, vm: &Vm, component: ComponentHandle) {
        let phase = self.with_instance(component, |instance| std::mem::replace(&mut instance.phase, Phase::Ended));
        if phase.is_some_and(|phase| phase > Phase::New && phase < Phase::Ended) {
            self.callback(vm, component, "OnDestroy", ());
        }
    }

    pub(crate) fn destroy(&self, vm: &Vm, entity: EntityHandle) -> Outcome<()> {
        if let Some(reprieved) = &mut *self.reprieved.borrow_mut() {
            reprieved.push(entity);
            return Ok(());
        }
        self.end_branch(vm, entity);
        // An `OnDestroy` may have got there first.
        if entity.resolve(vm).is_ok() { vm.edit(entity.world, |editor| editor.destroy(entity.key)) } else { Ok(()) }
    }

    /// In the order of the worlds and their trees.
    pub(super) fn instances_where(&self, is_wanted: impl Fn(&Instance) -> bool) -> Vec<ComponentHandle> {
        let (cast, worlds) = (self.cast.borrow(), self.worlds.borrow());
        let mut found = Vec::new();
        for live in &worlds.live {
            let holders = cast
                .residents
                .iter()
                .filter(|(entity, it)| entity.world == live.key && it.scripts.iter().any(&is_wanted));
            let ordered = crate::tree::in_tree_order(&live.world, &holders.map(|(entity, _)| entity.key).collect());
            found.extend(
                ordered.into_iter().flat_map(|key| cast.scripts_of(EntityHandle { world: live.key, key }, &is_wanted)),
            );
        }
        found
    }

    fn examine(&self, vm: &Vm, handle: EntityHandle, world: &World, found: &mut Findings) {
        let entity = world.entity(handle.key).map(|entity| &**entity);
        let components = entity.map_or(&[][..], |entity| &entity.components);
        let is_active =
            || world.lineage(handle.key).all(|key| world.entity(key).is_some_and(|entity| entity.is_active()));
        self.examine_built_ins(vm, handle, entity, &is_active);

        let cast = &mut *self.cast.borrow_mut();
        let scripts = components.iter().filter_map(|component| Some((component, script_of(&component.class)?)));
        if scripts.clone().next().is_none() && !cast.residents.contains_key(&handle) {
            return;
        }
        let (resident, is_active) = (cast.residents.entry(handle).or_default(), is_active());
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
            let Some(known) = resident.scripts.iter_mut().find(|instance| instance.key == key) else {
                let Some(class) = self.assets.class(&component.class) else { continue };
                let (phase, injected) = (Phase::New, Vec::new());
                resident.scripts.push(Instance {
                    key,
                    script,
                    class,
                    proxy: None,
                    seen,
                    phase,
                    is_on,
                    has_failed: false,
                    injected,
                });
                found.switched.push((ComponentHandle { entity: handle, key }, true));
                continue;
            };
            if known.seen != seen {
                known.seen = seen;
                found.stale.extend(known.proxy);
            }
            if std::mem::replace(&mut known.is_on, is_on) != is_on {
                known.has_failed &= !is_on;
                found.switched.push((ComponentHandle { entity: handle, key }, false));
            }
        }
        match entity {
            Some(_) => found.stale.extend(resident.pose),
            None => found.retired.extend(cast.residents.remove(&handle).and_then(|resident| resident.pose)),
        }
    }

    fn examine_built_ins(&self, vm: &Vm, handle: EntityHandle, entity: Option<&Entity>, is_active: &dyn Fn() -> bool) {
        if let Ok(live) = self.worlds.borrow_mut().get_mut(handle.world) {
            match entity.and_then(|entity| entity.component_of(&builtin::CAMERA.id)) {
                Some(_) => live.cameras.insert(handle.key),
                None => live.cameras.remove(&handle.key),
            };
        }
        self.sounds.borrow_mut().examine(&*self.assets, handle, entity, is_active);
        if entity.is_none() {
            vm.state.objects.forget_entity(handle);
        }
    }
}

fn script_of(class: &ClassId) -> Option<Key> {
    if let ClassId::Script(script) = class { Some(*script) } else { None }
}
