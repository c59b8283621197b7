//! A script's first moments: its injections, `OnInit` after those of its dependencies, and `OnStart`.

use loam_scene::{ClassId, Injection, Name, find_injected};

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
        let mut stack = vec![(first, false)];
        while let Some((component, is_ready)) = stack.pop() {
            if is_ready {
                self.run_init(vm, component);
            } else if self.with_instance(component, |instance| instance.phase == Phase::New && instance.is_on)
                == Some(true)
            {
                match self.inject(vm, component) {
                    Ok(dependencies) => {
                        self.with_instance(component, |instance| instance.phase = Phase::Initialising);
                        stack.push((component, true));
                        stack.extend(dependencies.into_iter().rev().map(|dependency| (dependency, false)));
                    }
                    Err(_) => self.cast.borrow_mut().incomplete.push(component),
                }
            }
        }
    }

    /// Runs `OnStart` for everything that has been initialised since the last time, in the order of its making.
    pub(super) fn start_scripts(&self, vm: &Vm) {
        for _ in 0..MOST_GENERATIONS {
            let incomplete = std::mem::take(&mut self.cast.borrow_mut().incomplete);
            incomplete.into_iter().for_each(|component| self.complete(vm, component));
            let unstarted = std::mem::take(&mut self.cast.borrow_mut().unstarted);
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
        let (Some(script), Ok(entity)) = (self.with_instance(component, |it| it.script), component.entity.resolve(vm))
        else {
            return;
        };
        let class = self.assets.class_name(&ClassId::Script(script));
        self.refuse(
            vm,
            component,
            format!("Incomplete composition of '{}': missing '{missing}', needed by '{class}'", entity.name()),
        );
    }

    fn complete(&self, vm: &Vm, component: ComponentHandle) {
        if self.with_instance(component, |instance| instance.phase == Phase::New && instance.is_on) == Some(true) {
            match self.inject(vm, component) {
                Ok(_) => self.initialise(vm, component),
                Err(missing) => self.fail_for_lack_of(vm, component, &missing),
            }
        }
    }

    fn run_init(&self, vm: &Vm, component: ComponentHandle) {
        let depth = self.cast.borrow().init_depth;
        self.cast.borrow_mut().init_depth = depth + 1;
        let is_on = self.with_instance(component, |instance| instance.is_on && instance.phase == Phase::Initialising);
        let succeeded = if depth < DEEPEST_INIT {
            is_on == Some(true) && self.callback(vm, component, "OnInit", ())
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
        if !self.callback(vm, component, "OnStart", ()) {
            self.with_instance(component, |instance| instance.phase = instance.phase.min(Phase::Initialised));
        } else if self.with_instance(component, |instance| instance.has("OnUpdate")) == Some(true) {
            self.prepare_proxy(vm, component);
            self.refresh_update(vm, component);
        }
    }

    fn refuse(&self, vm: &Vm, component: ComponentHandle, message: String) {
        let error = vm.chunk_of(self.with_instance(component, |instance| instance.script)).error(None, message);
        self.fail(vm, Agent::Component(component), Stop { error, is_over_budget: false });
    }
}
