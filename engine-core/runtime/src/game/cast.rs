//! What the game knows about each script that is on an entity.

use std::sync::Arc;

use loam_scene::{Class, ClassId, Key, Name, Record};
use mlua::Value as LuaValue;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Play;
use super::proxies::ProxyId;
use crate::api::{ComponentHandle, EntityHandle, TransformHandle};
use crate::vm::{Outcome, Vm};

#[derive(Default)]
pub(super) struct Cast {
    pub residents: FxHashMap<EntityHandle, Resident>,
    /// Switched on since `OnStart` last ran, so it may be due.
    pub unstarted: Vec<ComponentHandle>,
    /// Waiting for a dependency that the script that made them may yet add.
    pub incomplete: Vec<ComponentHandle>,
    /// The scripts that ran out of budget. They stay off until they are reloaded.
    pub stopped: FxHashSet<Key>,
    /// How many `OnInit`s are running inside each other.
    pub init_depth: usize,
}

/// An entity that has scripts, or whose transform a script has asked for.
#[derive(Default)]
pub(super) struct Resident {
    pub pose: Option<ProxyId>,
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
    /// An error disabled it; a reload enables it again.
    pub has_failed: bool,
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

impl Instance {
    pub(super) fn has(&self, method: &str) -> bool {
        self.class.methods.iter().any(|own| own == method)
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
                let id = self.proxies.create(vm.lua.create_any_userdata(component)?, Some(rules))?;
                self.with_instance(component, |instance| instance.proxy = Some(id));
                id
            }
        };
        Ok(Some(self.proxies.get(id)?))
    }

    pub(crate) fn transform_proxy(&self, vm: &Vm, entity: EntityHandle) -> Outcome<Option<LuaValue>> {
        let known = self.cast.borrow().residents.get(&entity).and_then(|resident| resident.pose);
        let id = match known {
            Some(id) => id,
            None if entity.resolve(vm).is_err() => return Ok(None),
            None => {
                let id = self.proxies.create(vm.lua.create_any_userdata(TransformHandle(entity))?, None)?;
                *self.cast.borrow_mut().residents.entry(entity).or_default().pose.insert(id)
            }
        };
        Ok(Some(self.proxies.get(id)?))
    }

    /// What an injection found when its component was initialised; `None` before that.
    pub(crate) fn injected(&self, component: ComponentHandle, name: &str) -> Option<Option<ComponentHandle>> {
        self.cast.borrow().get(component)?.injected.iter().find(|(own, _)| own == name).map(|(_, found)| *found)
    }
}
