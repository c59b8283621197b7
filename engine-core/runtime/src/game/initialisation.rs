//! A script's first moments: its injections, `OnInit` after those of its dependencies, and `OnStart`.

use loam_scene::{ClassId, Injection, Name, find_injected};
use rustc_hash::FxHashSet;

use super::Play;
use super::cast::Phase;
use super::play::Agent;
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::{Stop, Vm};

/// How deep `OnInit` may go in making scripts that have an `OnInit`.
const DEEPEST_INIT: usize = 16;
/// How often in one step `OnStart` may make scripts that start in turn. The rest wait for the next.
const MOST_GENERATIONS: usize = 16;

impl Play {
    /// Runs `OnInit` for a new component, dependencies first. One that lacks a dependency waits for it.
    pub(super) fn initialise(&self, vm: &Vm, first: ComponentHandle) {
        // A stack rather than recursion: waypoints that each inject the next can make a long chain.
        let (mut stack, mut path) = (vec![(first, None)], FxHashSet::default());
        while let Some((component, visited)) = stack.pop() {
            if let Some(dependencies) = visited {
                path.remove(&component);
                self.finish_initialising(vm, component, Vec::as_slice(&dependencies));
                continue;
            } else if self.with_instance(component, |instance| instance.awaits_init()) != Some(true) {
                continue;
            }
            let Ok(dependencies) = self.inject(vm, component) else {
                self.wait_for_dependency(component);
                continue;
            };
            path.extend((!dependencies.is_empty()).then_some(component));
            if let Some(&closing) = dependencies.iter().find(|dependency| path.contains(*dependency)) {
                path.remove(&component);
                let [own, other] = [component, closing].map(|it| self.class_name_of(it));
                self.refuse(vm, component, format!("Injection cycle: '{own}' needs '{other}', which needs '{own}'"));
                continue;
            }
            self.with_instance(component, |it| (it.phase, it.is_waiting) = (Phase::Initialising, false));
            stack.push((component, Some(dependencies.clone())));
            stack.extend(dependencies.into_iter().rev().map(|dependency| (dependency, None)));
        }
    }

    /// Runs `OnStart` for everything that has been initialised since the last time, in the order of the tree.
    pub(super) fn start_scripts(&self, vm: &Vm) {
        for _ in 0..MOST_GENERATIONS {
            let incomplete = std::mem::take(&mut self.cast.borrow_mut().incomplete);
            incomplete.into_iter().for_each(|component| self.complete(vm, component));
            let unstarted = self.take_unstarted();
            if unstarted.is_empty() {
                return;
            }
            unstarted.into_iter().for_each(|component| self.start(vm, component));
        }
    }

    /// Finds what the injections that are new to the component ask for. Gives what they found, or what is missing.
    pub(super) fn inject(&self, vm: &Vm, handle: ComponentHandle) -> Result<Vec<ComponentHandle>, Name> {
        let known = self.with_instance(handle, |instance| (instance.class.clone(), instance.injected.clone()));
        let Some((class, known)) = known.filter(|(class, _)| !class.injections.is_empty()) else {
            return Ok(Vec::new());
        };
        let find = |injection: &Injection| {
            let found = vm.read(handle.entity.world, |world| {
                let component = world.entity(handle.entity.key)?.component(handle.key)?;
                find_injected(world, &*self.assets, handle.entity.key, component, injection)
            });
            found
                .ok()
                .flatten()
                .map(|(entity, key)| ComponentHandle { entity: EntityHandle { key: entity, ..handle.entity }, key })
        };
        let mut injected = Vec::new();
        for injection in &class.injections {
            let found =
                known.iter().find(|(name, _)| *name == injection.name).map_or_else(|| find(injection), |(_, it)| *it);
            if found.is_none() && !injection.optional {
                return Err(injection.class.clone());
            }
            injected.push((injection.name.clone(), found));
        }
        let dependencies = injected.iter().filter_map(|(_, found)| *found).collect();
        self.with_instance(handle, |instance| instance.injected = injected);
        Ok(dependencies)
    }

    pub(super) fn fail_for_lack_of(&self, vm: &Vm, component: ComponentHandle, missing: &str) {
        let Ok(entity) = component.entity.resolve(vm) else { return };
        let (entity, class) = (entity.name(), self.class_name_of(component));
        let message = format!("Incomplete composition of '{entity}': missing '{missing}', needed by '{class}'");
        self.refuse(vm, component, message);
    }

    fn class_name_of(&self, component: ComponentHandle) -> Name {
        self.with_instance(component, |it| self.assets.class_name(&ClassId::Script(it.script))).unwrap_or_default()
    }

    fn take_unstarted(&self) -> Vec<ComponentHandle> {
        let cast = &mut *self.cast.borrow_mut();
        let unstarted = std::mem::take(&mut cast.unstarted);
        if !std::mem::take(&mut cast.is_unstarted_mixed) {
            return unstarted;
        }
        let (worlds, mut ordered) = (self.worlds.borrow(), Vec::new());
        for live in &worlds.live {
            let keys = unstarted.iter().filter(|it| it.entity.world == live.key).map(|it| it.entity.key).collect();
            for key in live.world.in_tree_order(&keys) {
                ordered.extend(cast.scripts_of(EntityHandle { world: live.key, key }, |it| it.phase < Phase::Started));
            }
        }
        ordered
    }

    fn wait_for_dependency(&self, component: ComponentHandle) {
        if self.with_instance(component, |instance| std::mem::replace(&mut instance.is_waiting, true)) == Some(false) {
            self.cast.borrow_mut().incomplete.push(component);
        }
    }

    fn complete(&self, vm: &Vm, component: ComponentHandle) {
        if self.with_instance(component, |it| std::mem::take(&mut it.is_waiting) && it.awaits_init()) == Some(true) {
            self.cast.borrow_mut().await_start(&[component]);
            match self.inject(vm, component) {
                Ok(_) => self.initialise(vm, component),
                // What a proxy needs may be out of range, and may yet come.
                Err(_) if self.is_proxy(component.entity) => {
                    self.with_instance(component, |it| it.is_waiting = true).unwrap_or_default()
                }
                Err(missing) => self.fail_for_lack_of(vm, component, &missing),
            }
        }
    }

    fn finish_initialising(&self, vm: &Vm, component: ComponentHandle, dependencies: &[ComponentHandle]) {
        if dependencies.iter().any(|dependency| self.with_instance(*dependency, |it| it.is_waiting) == Some(true)) {
            self.with_instance(component, |it| it.phase = if it.phase == Phase::Ended { it.phase } else { Phase::New });
            self.wait_for_dependency(component);
        } else {
            self.run_init(vm, component);
        }
    }

    /// Calls `OnInit` or `OnStart`. One that fails is run again later, so what it scheduled must not stay.
    fn begin(&self, vm: &Vm, component: ComponentHandle, name: &str) -> bool {
        let first_task = self.schedule.borrow().next_id();
        let succeeded = self.callback(vm, component, name, ());
        if !succeeded {
            self.schedule.borrow_mut().cancel_since(first_task, |entry| entry.owner == Agent::Component(component));
        }
        succeeded
    }

    fn run_init(&self, vm: &Vm, component: ComponentHandle) {
        let depth = self.cast.borrow().init_depth;
        self.cast.borrow_mut().init_depth = depth + 1;
        let is_on = self.with_instance(component, |instance| instance.is_on && instance.phase == Phase::Initialising);
        let succeeded = if depth < DEEPEST_INIT {
            is_on == Some(true) && self.begin(vm, component, "OnInit")
        } else {
            self.refuse(vm, component, format!("OnInit made scripts with an OnInit more than {DEEPEST_INIT} deep"));
            false
        };
        let cast = &mut *self.cast.borrow_mut();
        cast.init_depth = depth;
        if let Some(instance) = cast.get_mut(component).filter(|instance| instance.phase == Phase::Initialising) {
            // One that failed begins again when it is next enabled.
            instance.phase = if succeeded { Phase::Initialised } else { Phase::New };
        }
    }

    fn start(&self, vm: &Vm, component: ComponentHandle) {
        let is_due = self.with_instance(component, |instance| instance.is_on && instance.phase == Phase::Initialised);
        if is_due != Some(true) {
            return;
        }
        self.with_instance(component, |instance| instance.phase = Phase::Started);
        let before = self.cast.borrow().unstarted.len();
        let succeeded = self.begin(vm, component, "OnStart");
        let made = self.cast.borrow().unstarted.len().saturating_sub(before);
        self.count_offspring(vm, component, made);
        if !succeeded {
            self.with_instance(component, |it| {
                it.phase = if it.phase == Phase::Ended { it.phase } else { Phase::Initialised }
            });
        } else {
            self.refresh_update(vm, component);
        }
    }

    fn refuse(&self, vm: &Vm, component: ComponentHandle, message: String) {
        let error = vm.chunk_of(self.with_instance(component, |instance| instance.script)).error(None, message);
        self.fail(vm, Agent::Component(component), Stop { error, is_over_budget: false });
    }
}
