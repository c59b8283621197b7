//! Calling the methods of scripts.

use mlua::{IntoLuaMulti, Value as LuaValue};

use super::Play;
use super::play::{Agent, CALL_TIME};
use crate::System;
use crate::api::{ComponentHandle, EntityHandle, ToScript};
use crate::vm::{Outcome, Vm};

impl Play {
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
        let this =
            self.on_behalf(vm, agent, None, || component.to_script(vm).map_err(|fault| vm.placed(fault, script)));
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
        let name = if self.profiler.is_on() { "updateProfiled" } else { "update" };
        let functions =
            self.proxies.function("countTurns").and_then(|count| Ok((count.call(())?, self.proxies.function(name)?)));
        let Some((last, update)): Option<(u32, _)> = self.or_report(vm, functions) else { return };
        let mut first = 1;
        while first <= last {
            let run = || vm.budgeted(CALL_TIME, || vm.call(&vm.chunk_of(None), &update, (first, last, seconds)));
            let result = self.profiler.in_system(System::Scripts, run);
            self.end_turns();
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
        // A reload may have given it `OnUpdate` while it was off.
        if self.with_instance(component, |it| it.proxy.is_none() && it.takes_turns()) == Some(true) {
            self.prepare_proxy(vm, component);
        }
        let state = self.with_instance(component, |it| (it.proxy, it.script, it.takes_turns() && !is_paused));
        if let Some((Some(proxy), script, takes_turns)) = state {
            let update = takes_turns.then(|| vm.method_of(script, "OnUpdate").ok().flatten()).flatten();
            self.or_report(vm, self.proxies.set_update(proxy, update));
        }
    }
}
