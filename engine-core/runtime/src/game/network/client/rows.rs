//! Entities that come, change and go in a client's world.

use std::sync::Arc;

use loam_scene::builtin::CAMERA;
use loam_scene::bulk::BULK;
use loam_scene::{EditError, Entity, Key, Origin, Record, Role, Transform, Value, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::protocol::{Id, Row};
use super::Proxy;
use super::merging::merged;
use super::timeline::{Pace, sound_transform};
use crate::api::{ComponentHandle, EntityHandle};
use crate::game::Play;
use crate::game::worlds::Reach;
use crate::vm::Vm;

const MOST_ENTITIES: usize = 2_000_000;
const MOST_COMPONENTS: usize = 1000;

impl Play {
    pub(super) fn take_rows(
        &self,
        vm: &Vm,
        world: Key,
        step: u64,
        rows: Vec<(Row, Option<Record>)>,
    ) -> Result<(), String> {
        let handle = |key| EntityHandle { world, key };
        for (row, _) in &rows {
            check_form(&row.entity)?;
            let had = self.network.client.borrow().proxies.get(&row.key).map(|it| it.sent.components.clone());
            for lost in had.iter().flatten().filter(|it| row.entity.component(it.key).is_none()) {
                self.end_component(vm, ComponentHandle { entity: handle(row.key), key: lost.key });
            }
        }
        self.store_writes();
        let (mut entities, mut arrivals) = (Vec::new(), Vec::new());
        for (Row { id, key, owner, mut entity, unchanged }, transform) in rows {
            self.restore_bulk(world, key, &mut entity);
            let local = handle(key).resolve(vm).ok();
            let mut client = self.network.client.borrow_mut();
            let old = client.proxies.remove(&key);
            if old.as_ref().map_or(local.is_some() || client.keys.contains_key(&id), |old| old.id != id) {
                return Err("The server sent two entities under one key".to_owned());
            }
            for component in entity.components.iter_mut().filter(|it| unchanged.contains(&it.key)) {
                component.values =
                    old.as_ref().and_then(|it| it.sent.values(component.key)).cloned().unwrap_or_default();
            }
            let mut new = match old.as_ref().zip(local.as_ref()) {
                Some((old, local)) => merged(&old.sent, &entity, local),
                None => Entity { origin: Origin::Own, ..entity.clone() },
            };
            let pace = old.map(|old| old.pace).filter(|_| transform.is_none()).unwrap_or(Pace::resting_since(step));
            if let Some(transform) = transform {
                new.transform = sound_transform(&transform).difference_from(&Transform::IDENTITY);
            }
            client.keys.insert(id, key);
            client.proxies.insert(key, Proxy { id, sent: entity, pace });
            drop(client);
            let owners = &mut self.network.seats.borrow_mut().owners;
            owners.remove(&handle(key));
            owners.extend(owner.map(|owner| (handle(key), owner)));
            arrivals.extend(local.is_none().then_some(key));
            entities.push((key, new));
        }
        if let Ok(live) = self.worlds.borrow_mut().get_mut(world) {
            arrivals.iter().for_each(|key| live.physics.set_puppet(*key, true));
        }
        self.put_entities(vm, world, entities)
    }

    pub(super) fn take_gifts(&self, vm: &Vm, world: Key, mut gifts: Vec<(Key, Entity)>) -> Result<(), String> {
        gifts.iter().try_for_each(|(_, entity)| check_form(entity))?;
        gifts.retain(|(key, _)| !self.has(EntityHandle { world, key: *key }));
        for (_, entity) in &mut gifts {
            entity.origin = Origin::Own;
            entity.transform = sound_transform(&entity.transform).difference_from(&Transform::IDENTITY);
        }
        self.put_entities(vm, world, gifts)
    }

    /// References to what goes are kept: they read as nil, and hold again if it comes back.
    pub(super) fn let_go(&self, vm: &Vm, world: Key, ids: &[Id]) {
        let keys = Vec::from_iter(ids.iter().filter_map(|id| self.network.client.borrow().keys.get(id).copied()));
        let tops = vm.read(world, |entities| entities.topmost(&keys)).unwrap_or_default();
        tops.iter().for_each(|key| self.end_branch(vm, EntityHandle { world, key: *key }));
        let gone = vm.edit(world, |editor| {
            let present = tops.iter().filter(|top| editor.world().entity(**top).is_some());
            let gone = Vec::from_iter(present.flat_map(|top| editor.world().subtree(*top)));
            for &key in gone.iter().rev() {
                let overrides = Vec::from_iter(editor.world().override_rows(key));
                [key].into_iter().chain(overrides).for_each(|key| editor.put(key, None));
            }
            Ok(gone)
        });
        let gone = [gone.unwrap_or_default(), keys].concat();
        self.renew_references(world, &gone);
        let (client, seats) = (&mut *self.network.client.borrow_mut(), &mut *self.network.seats.borrow_mut());
        for key in gone {
            client.proxies.remove(&key).map(|proxy| client.keys.remove(&proxy.id));
            seats.owners.remove(&EntityHandle { world, key });
            self.worlds.borrow_mut().get_mut(world).into_iter().for_each(|live| live.physics.set_puppet(key, false));
        }
    }

    fn put_entities(&self, vm: &Vm, world: Key, entities: Vec<(Key, Entity)>) -> Result<(), String> {
        entities.iter().for_each(|(_, entity)| self.provide_made(entity));
        let coming = FxHashSet::from_iter(entities.iter().map(|(key, _)| *key));
        let keys = Vec::from_iter(entities.iter().map(|(key, _)| *key));
        let arrivals = Vec::from_iter(keys.iter().copied().filter(|key| !self.has(EntityHandle { world, key: *key })));
        let put = vm.edit(world, |editor| {
            if editor.world().len() + arrivals.len() > MOST_ENTITIES || has_cycle(editor.world(), &entities) {
                return Err(EditError("The server sent entities that make no tree, or too many".to_owned()));
            }
            for (key, mut entity) in entities {
                // Someone may have deleted it in an editor.
                entity.parent = entity.parent.filter(|it| coming.contains(it) || editor.world().entity(*it).is_some());
                editor.put(key, Some(Arc::new(entity)));
            }
            Ok(())
        });
        put.map_err(|why| why.to_string())?;
        self.renew_references(world, &arrivals);
        keys.into_iter().for_each(|key| self.blind_camera(vm, EntityHandle { world, key }));
        Ok(())
    }

    /// Has the scripts that refer to these entities read their fields anew, and look again for what they inject.
    fn renew_references(&self, world: Key, targets: &[Key]) {
        let worlds = &mut *self.worlds.borrow_mut();
        let Ok(live) = worlds.get(world) else { return };
        let referrers = Vec::from_iter(targets.iter().flat_map(|target| live.world.referrers(*target)));
        worlds.unsettled.extend(referrers.into_iter().map(|key| (EntityHandle { world, key }, Reach::Branch)));
    }

    /// Nobody looks through the camera of another player.
    fn blind_camera(&self, vm: &Vm, entity: EntityHandle) {
        let camera = entity.resolve(vm).ok().and_then(|found| Some(found.component_of(&CAMERA.id)?.key));
        let own = self.network.client.borrow().avatar;
        if let Some(camera) = camera.filter(|_| self.owner_key(entity).is_some_and(|owner| Some(owner) != own)) {
            vm.edit(entity.world, |editor| editor.set_enabled(entity.key, camera, Some(false))).ok();
        }
    }

    /// Takes from the client's own copy of the world the bulk data that the server only marked.
    fn restore_bulk(&self, world: Key, key: Key, entity: &mut Entity) {
        for component in entity.components.iter_mut().filter(|it| it.values.get(BULK) == Some(&Value::Bool(true))) {
            let asset = self.worlds.borrow().get(world).map_or(world, |live| live.asset);
            let client = &mut *self.network.client.borrow_mut();
            let stored = client.stored.get_or_insert_with(|| self.assets.load_world(asset).unwrap_or_default());
            component.values = match stored.entity(key).and_then(|stored| stored.values(component.key)?.get(BULK)) {
                Some(bulk) => component.values.with(BULK, bulk.clone()),
                None => component.values.without(BULK),
            };
        }
    }
}

fn check_form(entity: &Entity) -> Result<(), String> {
    let mut keys = FxHashSet::from_iter([Entity::PROPERTIES, Entity::TRANSFORM]);
    let is_sound = entity.components.iter().all(|it| it.role == Role::Own && keys.insert(it.key));
    (is_sound && keys.len() <= MOST_COMPONENTS).then_some(()).ok_or("The server sent a malformed entity".to_owned())
}

/// Whether these entities would be their own ancestors, or come twice.
fn has_cycle(world: &World, entities: &[(Key, Entity)]) -> bool {
    let parents = FxHashMap::from_iter(entities.iter().map(|(key, entity)| (*key, entity.parent)));
    // Each entity that was climbed past, with the one whose climb it was.
    let mut climbed = FxHashMap::default();
    let leads_back = |start: Key| {
        let mut lineage =
            std::iter::successors(Some(start), |key| parents.get(key).copied().unwrap_or(world.parent(*key)));
        lineage.find_map(|key| climbed.insert(key, start)) == Some(start)
    };
    parents.len() < entities.len() || entities.iter().map(|(key, _)| *key).any(leads_back)
}
