//! The players of a server, or the one of a game that is played alone: their world, their avatars and what those own.

use loam_scene::{Key, Place, Transform, World};
use mlua::Value as LuaValue;
use rustc_hash::FxHashMap;

use super::{PeerId, Role};
use crate::api::{EntityHandle, ToScript};
use crate::game::Play;
use crate::vm::{Outcome, Vm};

#[derive(Default)]
pub(super) struct Seats {
    /// The world that the players are in.
    pub world: Option<Key>,
    /// The worlds that were alive when that was chosen.
    candidates: Vec<Key>,
    /// In order of joining.
    all: Vec<Seat>,
    /// The avatar that owns each entity. An avatar owns itself.
    pub owners: FxHashMap<EntityHandle, Key>,
    spawned: usize,
    /// The avatars that `OnJoin` has yet to be called for.
    unannounced: Vec<EntityHandle>,
}

struct Seat {
    peer: PeerId,
    avatar: Option<EntityHandle>,
    has_left: bool,
    /// An avatar that destroys itself as it appears is tried once a step.
    may_spawn: bool,
}

const SPAWN_TAG: &str = "spawn";

impl Seats {
    pub(super) fn add(&mut self, peer: PeerId) {
        self.all.push(Seat { peer, avatar: None, has_left: false, may_spawn: true });
    }

    pub(super) fn vacate(&mut self, peer: PeerId) {
        self.all.iter_mut().filter(|seat| seat.peer == peer).for_each(|seat| seat.has_left = true);
        self.all.retain(|seat| !seat.has_left || seat.avatar.is_some());
    }

    pub(super) fn avatar_of(&self, peer: PeerId) -> Option<EntityHandle> {
        self.all.iter().find(|seat| seat.peer == peer && !seat.has_left)?.avatar
    }

    pub(super) fn peer_of(&self, avatar: EntityHandle) -> Option<PeerId> {
        self.all.iter().find(|seat| seat.avatar == Some(avatar) && !seat.has_left).map(|seat| seat.peer)
    }
}

impl Play {
    /// This player's avatar. A server has none.
    pub(crate) fn own_avatar(&self) -> Option<EntityHandle> {
        let avatar = match self.network.role() {
            Role::Client => self.network.client.borrow().avatar(),
            Role::Alone => self.network.seats.borrow().avatar_of(PeerId::SERVER),
            Role::Server => None,
        };
        avatar.filter(|avatar| self.has(*avatar))
    }

    /// In order of joining, or on a client of appearing.
    pub(crate) fn avatars(&self) -> Vec<EntityHandle> {
        let seats = self.network.seats.borrow();
        let mut avatars = Vec::from_iter(seats.all.iter().filter_map(|seat| seat.avatar));
        if self.network.role() == Role::Client {
            avatars.extend(seats.owners.iter().filter(|(entity, owner)| entity.key == **owner).map(|(it, _)| *it));
            avatars.sort_by_key(|avatar| self.network.client.borrow().proxy(*avatar).map(|proxy| proxy.id));
        }
        avatars.retain(|avatar| self.has(*avatar));
        avatars
    }

    /// The avatar that owns the entity, or the nearest one above it that has an owner.
    pub(crate) fn owner_of(&self, entity: EntityHandle) -> Option<EntityHandle> {
        Some(EntityHandle { key: self.owner_key(entity)?, ..entity }).filter(|owner| self.has(*owner))
    }

    /// As [`Play::owner_of`], even if this side does not have that avatar.
    pub(super) fn owner_key(&self, entity: EntityHandle) -> Option<Key> {
        let (seats, worlds) = (self.network.seats.borrow(), self.worlds.borrow());
        let mut lineage = worlds.get(entity.world).ok()?.world.lineage(entity.key);
        lineage.find_map(|key| seats.owners.get(&EntityHandle { key, ..entity }).copied())
    }

    pub(crate) fn set_owner(&self, entity: EntityHandle, avatar: Option<EntityHandle>) -> Outcome<()> {
        let is_avatar = |entity| self.owner_of(entity) == Some(entity);
        if self.network.role() == Role::Client {
            return Err("Only the server can give an entity an owner".into());
        } else if is_avatar(entity) {
            return Err("An avatar always owns itself".into());
        } else if avatar.is_some_and(|avatar| !is_avatar(avatar) || avatar.world != entity.world) {
            return Err("The owner must be an avatar in the same world".into());
        }
        let owners = &mut self.network.seats.borrow_mut().owners;
        if owners.len() == owners.capacity() {
            owners.retain(|owned, _| self.has(*owned));
            owners.reserve(owners.len());
        }
        owners.remove(&entity);
        owners.extend(avatar.map(|avatar| (entity, avatar.key)));
        self.note_unsent(entity);
        Ok(())
    }

    pub(super) fn allow_spawning(&self) {
        self.network.seats.borrow_mut().all.iter_mut().for_each(|seat| seat.may_spawn = true);
    }

    /// Takes the avatars of those who have left, and gives one to each player who lacks it.
    pub(in crate::game) fn seat_players(&self, vm: &Vm) {
        match self.network.role() {
            Role::Client => return,
            Role::Alone if self.network.settings.get().avatar.is_none() => return,
            Role::Alone if self.network.seats.borrow().all.is_empty() => {
                self.network.seats.borrow_mut().add(PeerId::SERVER);
            }
            _ => {}
        }
        let world = self.choose_world();
        let is_due = |seat: &Seat| {
            let is_seated = seat.avatar.is_some_and(|avatar| Some(avatar.world) == world && self.has(avatar));
            seat.has_left || (!is_seated && seat.may_spawn && world.is_some())
        };
        let next = || {
            let seats = &mut *self.network.seats.borrow_mut();
            let seat = seats.all.iter_mut().find(|seat| is_due(seat))?;
            seat.may_spawn = false;
            Some((seat.peer, seat.avatar, seat.has_left))
        };
        while let Some((peer, old, has_left)) = next() {
            if let Some(old) = old.filter(|old| self.has(*old)) {
                self.announce_avatar(vm, "OnLeave", old);
                self.or_report(vm, self.destroy(vm, old));
            }
            if has_left {
                self.network.seats.borrow_mut().all.retain(|seat| seat.avatar != old || !seat.has_left);
            } else if let Some(world) = world {
                self.or_report(vm, self.spawn_avatar(vm, peer, world, old));
            }
            old.map(|old| self.network.seats.borrow_mut().owners.remove(&old));
        }
    }

    /// Calls `OnJoin` for the new avatars, once their scripts have started.
    pub(in crate::game) fn announce_joins(&self, vm: &Vm) {
        let joined = std::mem::take(&mut self.network.seats.borrow_mut().unannounced);
        joined.into_iter().for_each(|avatar| self.announce_avatar(vm, "OnJoin", avatar));
    }

    pub(super) fn has(&self, entity: EntityHandle) -> bool {
        self.worlds.borrow().get(entity.world).is_ok_and(|live| live.world.entity(entity.key).is_some())
    }

    fn announce_avatar(&self, vm: &Vm, name: &str, avatar: EntityHandle) {
        let mut listeners = Vec::from_iter(self.instances_where(|it| it.has(name)).into_iter().map(|it| it.entity));
        listeners.dedup();
        for entity in listeners.into_iter().filter(|_| self.has(avatar)) {
            self.broadcast(vm, entity, name, || Ok([avatar.to_script(vm)?, LuaValue::Nil]));
        }
    }

    /// The newest world that has a spawn point. With none, players stay where they are, or else go to the oldest.
    fn choose_world(&self) -> Option<Key> {
        let (seats, worlds) = (&mut *self.network.seats.borrow_mut(), self.worlds.borrow());
        // The empty world of a test gets no avatar.
        let is_served = self.network.role() == Role::Server;
        let alive = || worlds.live.iter().filter(|live| !live.is_doomed);
        if !alive().map(|live| live.key).eq(seats.candidates.iter().copied()) {
            seats.candidates = alive().map(|live| live.key).collect();
            let with_spawn = alive().rfind(|live| spawn_points(&live.world).next().is_some());
            let present = || alive().find(|live| Some(live.key) == seats.world);
            let oldest = || alive().find(|live| is_served || !live.world.is_empty());
            seats.world = with_spawn.or_else(present).or_else(oldest).map(|live| live.key);
        }
        seats.world
    }

    fn spawn_avatar(&self, vm: &Vm, peer: PeerId, world: Key, old: Option<EntityHandle>) -> Outcome<()> {
        let type_key = self.network.settings.get().avatar.filter(|key| self.assets.info(*key).is_some());
        let turn = self.network.seats.borrow().spawned;
        let key = vm.edit(world, |editor| {
            let points = Vec::from_iter(spawn_points(editor.world()));
            let point = turn.checked_rem(points.len()).map(|index| editor.world().world_matrix(Some(points[index])));
            let key = match type_key {
                Some(type_key) => editor.spawn(type_key, Place::LastIn(None))?,
                None => editor.create_entity("Avatar", Place::LastIn(None))?,
            };
            if let Some((at, _)) = point.map(|matrix| Transform::IDENTITY.refitted(matrix)) {
                editor.set_transform(key, Transform { scale: editor.entity(key)?.local().scale, ..at })?;
            }
            Ok(key)
        })?;
        let avatar = EntityHandle { world, key };
        self.worlds.borrow_mut().get_mut(world)?.player = (self.network.role() == Role::Alone).then_some(key);
        let mut seats = self.network.seats.borrow_mut();
        seats.spawned += 1;
        seats.all.iter_mut().filter(|it| it.peer == peer && !it.has_left).for_each(|it| it.avatar = Some(avatar));
        seats.unannounced.push(avatar);
        seats.owners.insert(avatar, key);
        let was_old = |owned: &EntityHandle, owner: Key| Some(EntityHandle { key: owner, ..*owned }) == old;
        for (owned, owner) in seats.owners.iter_mut().filter(|(it, owner)| it.world == world && was_old(it, **owner)) {
            *owner = key;
            self.note_unsent(*owned);
        }
        drop(seats);
        self.settle(vm);
        Ok(())
    }
}

fn spawn_points(world: &World) -> impl Iterator<Item = Key> {
    let is_tagged = |key: &Key| world.entity(*key).is_some_and(|it| it.tags().any(|tag| tag == SPAWN_TAG));
    world.walk(None).filter(is_tagged).filter(|key| world.is_active_in_tree(*key))
}
