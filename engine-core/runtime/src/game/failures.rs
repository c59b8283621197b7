//! What follows from an error: a report, and a component that is switched off until a reload.

use loam_scene::{Key, ScriptError, Value};

use super::Play;
use super::play::Agent;
use super::worlds::Reach;
use crate::Output;
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::{Chunk, Stop, Vm};

impl Play {
    pub(super) fn fail(&self, vm: &Vm, agent: Agent, Stop { mut error, is_over_budget }: Stop) {
        // A callback that was cut short by its caller's overrun is not to blame. The caller is reported.
        if !vm.is_stopping() {
            if let Some(field) = self.empty_field_behind(vm, agent, &error) {
                error.message += &format!(": the field '{field}' is empty");
            }
            self.report(vm, error, agent.entity());
        }
        let Agent::Component(component) = agent else { return };
        match self.with_instance(component, |instance| instance.script) {
            Some(script) if is_over_budget => self.stop_script(vm, script),
            _ => self.disable_after_error(vm, &[component]),
        }
    }

    /// Lua names only the member that was wanted, while the usual cause is a reference that nobody set in the editor.
    fn empty_field_behind(&self, vm: &Vm, agent: Agent, error: &ScriptError) -> Option<String> {
        let Agent::Component(component) = agent else { return None };
        let member = error.message.strip_prefix("attempt to index nil with '")?.strip_suffix('\'')?;
        let (script, component) = (self.assets.script(error.script?)?, component.resolve(vm).ok()?);
        let line = script.loaded.as_ref()?.text.lines().nth((error.line? as usize).checked_sub(1)?)?;
        let class = self.assets.class(&component.class)?;
        let is_indexed =
            |name: &str| ['.', ':'].iter().any(|mark| line.contains(&format!("self.{name}{mark}{member}")));
        let mut names = class.fields.iter().map(|field| field.name.as_str());
        names.find(|name| is_indexed(name) && class.value(&component.values, name) == Value::Nil).map(str::to_owned)
    }

    /// Switches a script off everywhere, since each of its components might take a whole budget to fail.
    pub(super) fn stop_script(&self, vm: &Vm, script: Key) {
        self.cast.borrow_mut().stopped.insert(script);
        self.disable_after_error(vm, &self.instances_where(|instance| instance.script == script && instance.is_on));
    }

    /// Gives all that failed another chance, without `OnEnable`: they never heard that they were disabled.
    pub(super) fn revive(&self, vm: &Vm) {
        let stopped = std::mem::take(&mut self.cast.borrow_mut().stopped);
        for component in self.instances_where(|it| it.has_failed || stopped.contains(&it.script)) {
            let revived = self.with_instance(component, |instance| {
                instance.has_failed = false;
                std::mem::take(&mut instance.before_failure).inspect(|heard| instance.heard_on = *heard)
            });
            if revived.flatten().is_some() {
                component.set_enabled(vm, Some(true)).ok();
            }
            self.worlds.borrow_mut().unsettled.push((component.entity, Reach::Entity));
        }
        self.settle(vm);
    }

    pub(super) fn report(&self, vm: &Vm, mut error: ScriptError, entity: Option<EntityHandle>) {
        let stack = vm.stack_of(&error);
        if let Some((handle, entity)) = entity.and_then(|handle| Some((handle, handle.resolve(vm).ok()?))) {
            let path = || vm.read(handle.world, |world| world.path(handle.key)).ok();
            let path = self.served.names_by_path.get().then(path).flatten();
            error.message += &format!(" (on '{}')", path.as_deref().unwrap_or(entity.name()));
        }
        self.worlds.borrow_mut().write(Output::Error { error, entity: entity.map(|entity| entity.key), stack });
    }

    /// Reports what the engine itself could not do, such as making a table with no memory left.
    pub(super) fn or_report<T>(&self, vm: &Vm, result: Result<T, impl ToString>) -> Option<T> {
        let engine = Chunk { name: "Game".into(), ..Chunk::default() };
        result.map_err(|error| self.report(vm, engine.error(None, error.to_string()), None)).ok()
    }

    /// Switches components off without `OnDisable`.
    fn disable_after_error(&self, vm: &Vm, failed: &[ComponentHandle]) {
        for &component in failed {
            let was_enabled = component.resolve(vm).is_ok_and(|found| found.is_enabled());
            self.with_instance(component, |instance| {
                instance.before_failure = was_enabled.then_some(instance.heard_on).or(instance.before_failure);
                (instance.is_on, instance.heard_on, instance.has_failed) = (false, false, true);
            });
            component.set_enabled(vm, Some(false)).ok();
            self.refresh_update(vm, component);
        }
        self.settle(vm);
    }
}
