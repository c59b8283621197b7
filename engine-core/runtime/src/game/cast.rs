//! What the game knows about each script that is on an entity.

use std::collections::VecDeque;
use std::sync::Arc;

use loam_scene::{Class, ClassId, Key, KeyMap, Name, Record};
use mlua::Value as LuaValue;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Play;
use super::proxies::ProxyId;
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::{Outcome, Vm};

#[derive(Default)]
pub(super) struct Cast {
    pub residents: KeyMap<Resident, EntityHandle>,
    /// Switched on since `OnStart` last ran, so it may be due.
    pub unstarted: Vec<ComponentHandle>,
    /// Whether `unstarted` was added to more than once, and so may be out of the tree's order.
    pub is_unstarted_mixed: bool,
    /// Waiting for a dependency that the script that made them may yet add.
    pub incomplete: Vec<ComponentHandle>,
    /// The scripts that ran out of budget. They stay off until they are reloaded.
    pub stopped: FxHashSet<Key>,
    /// How many `OnInit`s are running inside each other.
    pub init_depth: usize,
    /// How many scripts `OnStart`s have made in this step.
    pub offspring: usize,
    /// How many entities are being destroyed inside each other's `OnDestroy`, and those that wait because of it.
    pub destruction_depth: usize,
    pub undestroyed: VecDeque<EntityHandle>,
}

/// An entity that has scripts, or has had some.
#[derive(Default)]
pub(super) struct Resident {
    pub scripts: SmallVec<[Instance; 1]>,
}

pub(super) struct Instance {
    pub key: Key,
    pub script: Key,
    pub class: Arc<Class>,
    pub proxy: Option<ProxyId>,
    /// The values and the switch as last seen, to tell when its proxy is out of date.
    pub seen: (Record, bool),
    pub phase: Phase,
    /// It is enabled, and its entity is active.
    pub is_on: bool,
    /// What `OnEnable` or `OnDisable` last told it, or how it began.
    pub heard_on: bool,
    /// It is among the incomplete.
    pub is_waiting: bool,
    /// An error disabled it, and holds up its timers.
    pub has_failed: bool,
    /// If it was enabled until that error, what it had heard by then. A reload goes back to that.
    pub before_failure: Option<bool>,
    /// What each of the class's injections found.
    pub injected: Vec<(Name, Option<ComponentHandle>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    New,
    Initialising,
    Initialised,
    Started,
    Ended,
}

impl Cast {
    /// Notes components, in the tree's order, that may be due an `OnStart`.
    pub(super) fn await_start(&mut self, components: &[ComponentHandle]) {
        self.is_unstarted_mixed |= !self.unstarted.is_empty() && !components.is_empty();
        self.unstarted.extend(components);
    }

    pub(super) fn get(&self, component: ComponentHandle) -> Option<&Instance> {
        self.residents.get(&component.entity)?.scripts.iter().find(|instance| instance.key == component.key)
    }

    pub(super) fn get_mut(&mut self, component: ComponentHandle) -> Option<&mut Instance> {
        self.residents.get_mut(&component.entity)?.scripts.iter_mut().find(|instance| instance.key == component.key)
    }

    /// The entity's scripts that `is_wanted` holds for, in order.
    pub(super) fn scripts_of(
        &self,
        entity: EntityHandle,
        is_wanted: impl Fn(&Instance) -> bool,
    ) -> Vec<ComponentHandle> {
        let instances = self.residents.get(&entity).into_iter().flat_map(|resident| &resident.scripts);
        instances
            .filter(|instance| is_wanted(instance))
            .map(|instance| ComponentHandle { entity, key: instance.key })
            .collect()
    }
}

impl Resident {
    pub(super) fn has(&self, method: &str) -> bool {
        self.scripts.iter().any(|instance| instance.has(method))
    }
}

impl Instance {
    pub(super) fn new(key: Key, script: Key, class: Arc<Class>, seen: (Record, bool), is_on: bool) -> Self {
        let (proxy, is_waiting, has_failed, before_failure, injected) = Default::default();
        let (phase, heard_on) = (Phase::New, is_on);
        Self {
            key,
            script,
            class,
            proxy,
            seen,
            phase,
            is_on,
            heard_on,
            is_waiting,
            has_failed,
            before_failure,
            injected,
        }
    }

    pub(super) fn awaits_init(&self) -> bool {
        self.phase == Phase::New && self.is_on
    }

    pub(super) fn has(&self, method: &str) -> bool {
        self.class.methods.iter().any(|own| own == method)
    }

    pub(super) fn takes_turns(&self) -> bool {
        self.is_on && self.phase == Phase::Started && self.has("OnUpdate")
    }

    /// Whether it takes part in the game just now.
    pub(super) fn is_live(&self) -> bool {
        self.is_on && matches!(self.phase, Phase::Initialised | Phase::Started)
    }
}

impl Play {
    pub(super) fn with_instance<T>(
        &self,
        component: ComponentHandle,
        visit: impl FnOnce(&mut Instance) -> T,
    ) -> Option<T> {
        self.cast.borrow_mut().get_mut(component).map(visit)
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
            let ordered = live.world.in_tree_order(&holders.map(|(entity, _)| entity.key).collect());
            found.extend(
                ordered.into_iter().flat_map(|key| cast.scripts_of(EntityHandle { world: live.key, key }, &is_wanted)),
            );
        }
        found
    }

    /// What stands for a component of a Lua class; `None` for any other.
    pub(crate) fn component_proxy(&self, vm: &Vm, component: ComponentHandle) -> Outcome<Option<LuaValue>> {
        if self.cast.borrow().get(component).is_none() {
            // It may have been made by the call that is running.
            if !matches!(component.resolve(vm).map(|found| found.class), Ok(ClassId::Script(_))) {
                return Ok(None);
            }
            self.settle(vm);
        }
        let known = self.with_instance(component, |instance| (instance.proxy, instance.script, instance.class.clone()));
        let id = match known {
            None => return Ok(None),
            Some((Some(id), ..)) => id,
            Some((None, script, class)) => {
                let rules = self.proxies.rules(vm, script, &class)?;
                let id = self.proxies.create(vm.lua.create_any_userdata(component)?, rules)?;
                self.with_instance(component, |instance| instance.proxy = Some(id));
                id
            }
        };
        Ok(Some(self.proxies.get(id)?))
    }

    pub(crate) fn transform_proxy(&self, vm: &Vm, entity: EntityHandle) -> Outcome<Option<LuaValue>> {
        match self.poses.get(entity) {
            None if entity.resolve(vm).is_ok() => Ok(Some(self.poses.create(&vm.lua, entity)?)),
            known => Ok(known),
        }
    }

    /// What an injection found when its component was initialised; `None` before that.
    pub(crate) fn injected(&self, component: ComponentHandle, name: &str) -> Option<Option<ComponentHandle>> {
        self.cast.borrow().get(component)?.injected.iter().find(|(own, _)| own == name).map(|(_, found)| *found)
    }
}
