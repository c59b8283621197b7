//! A client: reading what the server sends, and playing it back at the pace at which it happened.

mod assets;
mod merging;
mod prediction;
mod rows;
mod timeline;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Affine3A;
use loam_scene::codec::{Codec, DecodeError};
use loam_scene::draw::Lens;
use loam_scene::{AssetKind, Entity, Key, Name, World};
use rustc_hash::FxHashMap;

use super::protocol::{Conditions, Event, Id, ReadEvents, tag};
use super::{MOST_DATAGRAM_BYTES, MOST_SERVER_PACKET_BYTES, Outgoing, PeerId, motion};
use crate::Made;
use crate::api::{ComponentHandle, EntityHandle};
use crate::game::Play;
use crate::vm::Vm;

#[derive(Default)]
pub(super) struct Client {
    /// The live world that stands for the server's.
    pub world: Option<Key>,
    /// Takes the place of that world's camera.
    pub camera: Option<(Affine3A, Lens)>,
    avatar: Option<Key>,
    proxies: FxHashMap<Key, Proxy>,
    keys: FxHashMap<Id, Key>,
    waiting: VecDeque<Batch>,
    /// About how much memory those take.
    waiting_room: usize,
    /// The bytes of reliable packets that have been played back.
    read: u64,
    timeline: timeline::Timeline,
    prediction: prediction::Prediction,
    /// What the server's scripts made. The library lets go of each whenever no entity here uses it.
    made: FxHashMap<Key, (Name, Made)>,
    /// The client's own copy of the world, if bulk data has had to be taken from it.
    stored: Option<Arc<World>>,
}

pub(super) struct Proxy {
    pub id: Id,
    /// As the server last sent it, to tell what the server changes from what this client's scripts do.
    sent: Entity,
    pace: timeline::Pace,
}

/// The events of one of the server's steps.
struct Batch {
    step: u64,
    events: Vec<Event>,
    bytes: usize,
    /// How many of the client's steps it has waited.
    age: u32,
}

/// The most steps that events wait for their turn.
const LONGEST_WAIT: u32 = 20;
/// A server sends no more once a client is far behind, so only a faulty one gets here.
const MOST_WAITING_ROOM: usize = 4 * MOST_SERVER_PACKET_BYTES;

impl Batch {
    fn room(&self) -> usize {
        size_of::<Self>() + self.bytes + size_of_val(&self.events[..])
    }
}

impl Client {
    pub(super) fn proxy(&self, entity: EntityHandle) -> Option<&Proxy> {
        self.proxies.get(&entity.key).filter(|_| self.world == Some(entity.world))
    }

    pub(super) fn avatar(&self) -> Option<EntityHandle> {
        Some(EntityHandle { world: self.world?, key: self.avatar? }).filter(|avatar| self.proxy(*avatar).is_some())
    }

    fn take_packet(&mut self, packet: &[u8]) -> Result<(), DecodeError> {
        match packet.split_first() {
            Some((&tag::EVENTS, rest)) => {
                if packet.len() > MOST_SERVER_PACKET_BYTES || self.waiting_room > MOST_WAITING_ROOM {
                    return Err(DecodeError("there is too much of it"));
                }
                let (step, ReadEvents(events)) = Codec::from_bytes(rest)?;
                if events.iter().filter(|event| matches!(event, Event::Enter(_))).count() > 1 {
                    return Err(DecodeError("it names several worlds"));
                }
                for event in &events {
                    if let Event::Rest((id, transform)) = event {
                        self.timeline.add_rest(step, *id, transform);
                    }
                }
                let batch = Batch { step, events, bytes: packet.len(), age: 0 };
                self.waiting_room += batch.room();
                self.waiting.push_back(batch);
            }
            _ if packet.len() > MOST_DATAGRAM_BYTES => return Err(DecodeError("it is too long")),
            Some((&tag::REPORT, rest)) => {
                let (step, report) = Codec::from_bytes(rest)?;
                if self.timeline.note_step(step) {
                    self.prediction.take_report(report);
                }
            }
            Some((&tag::MOTION, rest)) => {
                let (step, poses) = motion::unpack(rest).ok_or(DecodeError("a pose is damaged"))?;
                poses.into_iter().for_each(|(id, pose)| self.timeline.add_pose(step, id, pose));
            }
            _ => return Err(DecodeError("it is of no known kind")),
        }
        Ok(())
    }

    fn next_batch(&mut self) -> Option<Batch> {
        let (has_world, timeline) = (self.world.is_some(), &self.timeline);
        let batch =
            self.waiting.pop_front_if(|it| !has_world || it.age > LONGEST_WAIT || timeline.has_reached(it.step))?;
        self.read += batch.bytes as u64;
        self.waiting_room -= batch.room();
        Some(batch)
    }
}

impl Play {
    /// The type that a proxy is an instance of. Its row does not say, since it holds all that it inherits.
    pub(crate) fn type_of_proxy(&self, entity: EntityHandle) -> Option<Key> {
        self.network.client.borrow().proxy(entity)?.sent.instance_of()
    }

    pub(super) fn hear_server(&self, packet: &[u8]) {
        if !self.has_quit.get() {
            let taken = self.network.client.borrow_mut().take_packet(packet);
            taken.unwrap_or_else(|why| self.leave_server(format!("The server sent a malformed packet: {}", why.0)));
        }
    }

    pub(super) fn follow_server(&self, vm: &Vm, seconds: f32) {
        self.store_writes();
        let mut client = self.network.client.borrow_mut();
        client.timeline.advance();
        client.waiting.iter_mut().for_each(|batch| batch.age += 1);
        drop(client);
        let next = || self.network.client.borrow_mut().next_batch().filter(|_| !self.has_quit.get());
        while let Some(batch) = next() {
            self.play_back(vm, batch).unwrap_or_else(|why| self.leave_server(why));
        }
        self.interpolate(vm, seconds);
        self.reconcile(vm, seconds);
    }

    fn leave_server(&self, reason: String) {
        self.has_quit.set(true);
        self.network.send(Outgoing::Drop(PeerId::SERVER, reason));
    }

    fn play_back(&self, vm: &Vm, Batch { step, events, .. }: Batch) -> Result<(), String> {
        let mut events = events.into_iter().peekable();
        while let Some(event) = events.next() {
            // Events of a kind that come together are taken as one change.
            macro_rules! with_the_like {
                ($variant:ident, $first:expr) => {{
                    let next = || match events.next_if(|it| matches!(it, Event::$variant(_))) {
                        Some(Event::$variant(it)) => Some(it),
                        _ => None,
                    };
                    Vec::from_iter(std::iter::once($first).chain(std::iter::from_fn(next)))
                }};
            }
            let world = self.network.client.borrow().world;
            match (event, world) {
                (Event::Shared(first), _) => self.take_shared(vm, with_the_like!(Shared, first)),
                (Event::Enter(asset), _) => self.enter(vm, asset)?,
                (_, None) => return Err("The server spoke of a world before it named one".to_owned()),
                // A script has destroyed it, so the game is ending.
                (_, Some(world)) if self.live_world(world).is_none() => self.has_quit.set(true),
                (Event::Conditions(conditions), Some(world)) => self.take_conditions(vm, world, conditions),
                (Event::Avatar(key), Some(world)) => self.take_avatar(world, key),
                (Event::Made((key, made)), _) => self.take_made(key, made)?,
                (Event::Row(first), Some(world)) => self.take_rows(vm, world, step, with_the_like!(Row, first))?,
                (Event::Gift(first), Some(world)) => {
                    self.take_gifts(vm, world, with_the_like!(Gift, first).concat())?
                }
                (Event::Leave(first), Some(world)) => self.let_go(vm, world, &with_the_like!(Leave, first)),
                (Event::Rest(_), _) => {}
                (Event::Cue(((entity, key), cue)), Some(world)) => {
                    self.settle(vm);
                    self.take_cue(vm, ComponentHandle { entity: EntityHandle { world, key: entity }, key }, cue).ok();
                }
                (Event::Sound(shot), Some(world)) => self.play_once(world, shot.sound, shot.voice),
                (Event::Message((from, letter)), Some(world)) => {
                    self.settle(vm);
                    self.start_scripts(vm);
                    self.hear_message(vm, world, from, letter);
                }
                (Event::Refusal(refusal), _) => self.hear_refusal(vm, refusal),
            }
        }
        self.settle(vm);
        self.start_scripts(vm);
        Ok(())
    }

    /// Closes the last of the server's worlds, and opens the next, empty, beneath the client's own.
    fn enter(&self, vm: &Vm, asset: Key) -> Result<(), String> {
        if self.assets.info(asset).is_none_or(|info| info.kind != AssetKind::World) {
            return Err("The server is in a world that this copy of the game lacks".to_owned());
        }
        let old = self.network.client.borrow().world;
        old.into_iter().for_each(|old| self.doom(old));
        self.close_doomed_worlds(vm);
        let camera = self.network.client.borrow().camera.filter(|_| old.is_none());
        let world = self.open_world(asset, Arc::default(), camera)?;
        self.worlds.borrow_mut().live.rotate_right(1);
        self.network.seats.borrow_mut().owners.clear();
        let client = &mut *self.network.client.borrow_mut();
        (client.avatar, client.proxies, client.keys, client.stored) = Default::default();
        client.world = Some(world);
        Ok(())
    }

    fn take_conditions(&self, vm: &Vm, world: Key, Conditions { settings, time_scale, is_paused }: Conditions) {
        self.worlds.borrow_mut().adopt_settings(world, settings);
        self.schedule.borrow_mut().time_scale = time_scale.clamp(0.0, crate::api::LARGEST_TIME_SCALE);
        self.set_paused(vm, world, is_paused);
    }
}
