//! Taking new versions of assets into the running game.

use std::sync::Arc;

use loam_scene::{AssetKind, ClassId, Key};

use super::Play;
use super::cast::Phase;
use super::play::Agent;
use super::schedule::Task;
use super::worlds::Reach;
use crate::api::{ComponentHandle, EntityHandle};
use crate::vm::Vm;

impl Play {
    pub(super) fn reload(&self, vm: &Vm, assets: &[Key]) {
        self.store_writes();
        self.worlds.borrow().assets.follow_assets(assets);
        self.worlds.borrow_mut().live.iter_mut().for_each(|live| live.interface.follow_assets(assets, &*self.assets));
        self.router.reload(&self.assets.settings());
        vm.state.objects.lookups.forget_all();
        let mut scripts = Vec::new();
        for &key in assets {
            match self.assets.info(key).map(|info| info.kind) {
                Some(AssetKind::Script) if !scripts.contains(&key) => scripts.push(key),
                Some(AssetKind::Settings) => self.input.borrow_mut().rebind(&self.assets.settings()),
                Some(AssetKind::World) => self.worlds.borrow_mut().renew_settings(key),
                Some(kind) => self.reload_data(key, kind),
                // It may have been a clip.
                None => self.reload_data(key, AssetKind::Clip),
            }
        }

        scripts.retain(|script| vm.is_outdated(*script) || vm.is_yet_to_load(*script) || self.has_new_schema(*script));
        scripts.iter().filter(|script| vm.is_outdated(**script)).for_each(|script| self.reload_code(vm, *script));
        if !scripts.is_empty() {
            vm.debugging().inspect(|debugging| debugging.note_reload());
            self.renew_instances(vm, &scripts);
        }
    }

    /// The top level runs again, so only one run's timers may stay: the new one's, unless it fails.
    fn reload_code(&self, vm: &Vm, script: Key) {
        let (agent, first_task) = (Agent::Module(script), self.schedule.borrow().next_id());
        let new_actions = || {
            let schedule = self.schedule.borrow();
            let new = schedule.entries.iter().filter(|(id, entry)| **id >= first_task && entry.owner == agent);
            new.filter_map(|(_, it)| if let Task::Call(action) = &it.task { Some(action.clone()) } else { None })
                .collect()
        };
        let result = self.on_behalf(vm, agent, None, || vm.reload_module(script, new_actions));
        self.schedule.borrow_mut().cancel_where(|id, it| it.owner == agent && (id < first_task) == result.is_ok());
        result.unwrap_or_else(|stop| self.fail(vm, agent, stop));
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
                AssetKind::Clip => live.animators.reload(&*self.assets),
                AssetKind::Mesh => {
                    live.physics.forget_mesh(key);
                    live.navigation.mesh.forget_meshes();
                }
                AssetKind::Type | AssetKind::Model if live.world.instances_of(key).next().is_some() => {
                    let mut touched = Vec::new();
                    Arc::make_mut(&mut live.world).set_type(key, self.assets.type_world(key), &mut touched);
                    touched.extend(live.note_touched(&touched, &*self.assets));
                    live.animators.reload(&*self.assets);
                    worlds
                        .unsettled
                        .extend(touched.into_iter().map(|key| (EntityHandle { world: live.key, key }, Reach::Entity)));
                }
                _ => {}
            }
        }
    }

    fn renew_instances(&self, vm: &Vm, scripts: &[Key]) {
        let is_renewed = |script: &Key| scripts.contains(script);
        let renewed = self.instances_where(|it| is_renewed(&it.script) || it.class.ancestors.iter().any(is_renewed));
        let failed = self.instances_where(|instance| instance.has_failed);
        self.proxies.forget_rules();
        renewed.iter().for_each(|component| self.change_class(vm, *component));
        let had_begun = |component: &ComponentHandle| self.with_instance(*component, |it| it.phase) > Some(Phase::New);
        let renewed = Vec::from_iter(renewed.into_iter().filter(had_begun));
        let failed = Vec::from_iter(failed.into_iter().filter(had_begun));
        // The fault may have been in a module, so whatever failed gets another chance.
        self.revive(vm);
        for &component in failed.iter().chain(&renewed) {
            let is_on = self.with_instance(component, |instance| instance.is_on) == Some(true);
            if let Err(missing) = self.inject(vm, component)
                && is_on
            {
                self.fail_for_lack_of(vm, component, &missing);
            }
            self.refresh_update(vm, component);
        }
        for component in renewed {
            if self.with_instance(component, |it| it.phase < Phase::Ended && !it.has_failed) == Some(true) {
                self.callback(vm, component, "OnReload", ());
            }
        }
    }

    fn change_class(&self, vm: &Vm, component: ComponentHandle) {
        let Some((script, proxy)) = self.with_instance(component, |it| (it.script, it.proxy)) else { return };
        let Some(class) = self.assets.class(&ClassId::Script(script)) else { return };
        self.with_instance(component, |instance| instance.class = class.clone());
        self.note_rule(component);
        if let Some(proxy) = proxy {
            let rules = self.proxies.rules(vm, script, &class);
            self.or_report(vm, rules.and_then(|rules| Ok(self.proxies.set_rules(proxy, rules)?)));
        }
    }
}
