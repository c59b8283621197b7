//! Taking new versions of assets into the running game.

use std::sync::Arc;

use loam_scene::{AssetKind, ClassId, Key};

use super::Play;
use super::cast::Phase;
use super::play::Agent;
use super::simulation::gravity_of;
use super::worlds::Reach;
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::Vm;

impl Play {
    pub(super) fn reload(&self, vm: &Vm, assets: &[Key]) {
        self.store_writes();
        let mut scripts = Vec::new();
        for &key in assets {
            match self.assets.info(key).map(|info| info.kind) {
                Some(AssetKind::Script) if !scripts.contains(&key) => scripts.push(key),
                Some(AssetKind::Settings) => self.input.borrow_mut().rebind(&self.assets.settings()),
                Some(kind) => self.reload_data(key, kind),
                None => {}
            }
        }

        scripts.retain(|script| vm.is_outdated(*script) || self.has_new_schema(*script));
        for &script in scripts.iter().filter(|script| vm.is_outdated(**script)) {
            // Its top level is about to schedule these again.
            self.schedule.borrow_mut().cancel_where(|entry| entry.owner == Agent::Module(script));
            if let Err(stop) = self.on_behalf(vm, Agent::Module(script), || vm.reload_module(script)) {
                self.fail(vm, Agent::Module(script), stop);
            }
        }
        if !scripts.is_empty() {
            self.renew_instances(vm, &scripts);
        }
    }

    fn has_new_schema(&self, script: Key) -> bool {
        let (class, cast) = (self.assets.class(&ClassId::Script(script)), self.cast.borrow());
        let mut instances = cast.residents.values().flat_map(|resident| &resident.scripts);
        instances.any(|instance| instance.script == script && Some(&instance.class) != class.as_ref())
    }

    fn reload_data(&self, key: Key, kind: AssetKind) {
        let worlds = &mut *self.worlds.borrow_mut();
        for live in &mut worlds.live {
            match kind {
                AssetKind::World if live.asset == key => {
                    live.physics.set_gravity(gravity_of(&self.assets.values(key)));
                    worlds.presentation.environment_of = None;
                }
                AssetKind::Mesh => live.physics.forget_mesh(key),
                AssetKind::Type | AssetKind::Model if live.world.instances_of(key).next().is_some() => {
                    let mut touched = Vec::new();
                    Arc::make_mut(&mut live.world).set_type(key, self.assets.type_world(key), &mut touched);
                    live.note_touched(&touched);
                    worlds
                        .unsettled
                        .extend(touched.into_iter().map(|key| (EntityHandle { world: live.key, key }, Reach::Entity)));
                }
                _ => {}
            }
        }
    }

    fn renew_instances(&self, vm: &Vm, scripts: &[Key]) {
        self.cast.borrow_mut().stopped.clear();
        let is_renewed = |script: &Key| scripts.contains(script);
        let renewed = self.instances_where(|it| is_renewed(&it.script) || it.class.ancestors.iter().any(is_renewed));
        let mut classes =
            Vec::from_iter(renewed.iter().filter_map(|it| self.with_instance(*it, |instance| instance.script)));
        classes.dedup();
        classes.iter().chain(scripts).for_each(|script| self.proxies.forget_rules(*script));
        renewed.iter().for_each(|component| self.renew(vm, *component));
        for component in renewed {
            if self.with_instance(component, |it| it.is_live()) == Some(true) {
                self.callback(vm, component, "OnReload", ());
            }
        }
        // The fault may have been in a module, so whatever failed gets another chance.
        for component in self.instances_where(|instance| instance.has_failed) {
            component.set_enabled(vm, Some(true)).ok();
        }
    }

    fn renew(&self, vm: &Vm, component: ComponentHandle) {
        let Some((script, proxy, phase)) = self.with_instance(component, |it| (it.script, it.proxy, it.phase)) else {
            return;
        };
        let Some(class) = self.assets.class(&ClassId::Script(script)) else { return };
        self.with_instance(component, |instance| instance.class = class.clone());
        if let Some(proxy) = proxy {
            self.or_report(
                vm,
                self.proxies.rules(vm, script, &class).and_then(|rules| Ok(self.proxies.set_rules(proxy, rules)?)),
            );
        }
        if phase > Phase::New {
            match self.inject(vm, component) {
                Ok(_) => drop(self.prepare_proxy(vm, component)),
                Err(missing) => self.fail_for_lack_of(vm, component, &missing),
            }
        }
        self.refresh_update(vm, component);
    }
}
