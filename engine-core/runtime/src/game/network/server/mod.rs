//! The server: its clients, and telling each of them what has changed.

mod catalogue;
mod censor;
mod classes;
mod extent;
mod gifts;
mod guest;
mod requests;
mod telling;
mod units;
mod view;

use std::collections::BTreeMap;

use catalogue::{Catalogue, News};
use glam::Vec3;
use guest::Guest;
use loam_scene::codec::Codec;
use loam_scene::{Key, World};
pub(super) use requests::MOST_ORDERS;
use telling::Beat;
use view::Outlook;

use super::protocol::{BEAT, Conditions, Cue, Event, Events};
use super::{Outgoing, PeerId, Role};
use crate::api::EntityHandle;
use crate::game::Play;
use crate::game::worlds::LiveWorld;
use crate::vm::Outcome;

#[derive(Default)]
pub(super) struct Server {
    step: u64,
    guests: BTreeMap<PeerId, Guest>,
    /// The world that the catalogue is of.
    world: Option<Key>,
    catalogue: Catalogue,
    /// Encoded events that give each client roots of its own.
    gifts: Vec<Vec<u8>>,
    /// What has happened since the last beat.
    notices: Vec<Notice>,
    classes: classes::Classes,
    /// The avatar whose predicted message is being applied. Its client has seen and heard the outcome already.
    pub predicting: Option<Key>,
}

/// What a server's world has gone through since the last beat.
pub(in crate::game) struct Unsent {
    pub touched: Vec<Key>,
    pub moved: Vec<Key>,
    gifts: Vec<gifts::Gift>,
    /// How many of the gifts came with the world, once it has had a beat.
    own_gifts: Option<usize>,
    censor: censor::Censor,
}

/// An encoded event for some clients.
struct Notice {
    audience: Audience,
    except: Option<Key>,
    event: Vec<u8>,
    /// It goes before the changes to entities.
    is_early: bool,
    /// It is sent even to a client that is behind.
    is_vital: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Audience {
    All,
    Seeing(Key),
    /// Those who may be in earshot of a sound with this range.
    Within(Vec3, f32),
    /// Those in range of a point, if they also see this parent.
    Near(Vec3, Option<Key>),
}

/// Each client's surroundings are looked at whole once in so many beats.
const BEATS_A_SURVEY: u64 = 4;
const MOST_OVERDRAFT_BYTES: usize = 4 << 20;

impl Server {
    pub(super) fn client_count(&self) -> usize {
        self.guests.len()
    }

    pub(super) fn note_backlog(&mut self, peer: PeerId, bytes: usize) {
        self.guests.get_mut(&peer).into_iter().for_each(|guest| guest.flow.backlog = bytes as u64);
    }

    /// Brings the catalogue up to date with the players' world, or makes it anew for another.
    fn take_news(&mut self, live: &mut LiveWorld, play: &Play) -> Option<News> {
        let unsent = live.unsent.as_mut()?;
        let (mut touched, moved) = (std::mem::take(&mut unsent.touched), std::mem::take(&mut unsent.moved));
        let is_new = self.world.replace(live.key) != Some(live.key);
        if is_new {
            let last_id = std::mem::take(&mut self.catalogue).last_id;
            (self.catalogue.last_id, self.catalogue.censor) = (last_id, unsent.censor.clone());
            (touched, self.gifts) = (live.world.walk(None).collect(), Vec::new());
            self.guests.values_mut().for_each(|guest| guest.world = None);
        }
        let (seats, last_old_id) = (play.network.seats.borrow(), self.catalogue.last_id);
        let owner_of = |key| seats.owners.get(&EntityHandle { world: live.key, key }).copied();
        let news = self.catalogue.update(&live.world, [&touched, &moved], owner_of, &*play.assets, self.step);
        self.share_gifts(unsent, &live.world, is_new, last_old_id);
        Some(news)
    }
}

impl Unsent {
    /// Forgets the changes to a world that no player is in.
    fn discard(&mut self) {
        self.touched.clear();
        self.moved.clear();
        self.gifts.truncate(*self.own_gifts.get_or_insert(self.gifts.len()));
    }
}

impl Play {
    /// What a world that is being opened must keep for the clients, if there can be any.
    pub(in crate::game) fn unsent_for(&self, stored: &World) -> Option<Unsent> {
        let (touched, moved, gifts, own_gifts) = Default::default();
        (self.network.role() == Role::Server).then(|| Unsent {
            touched,
            moved,
            gifts,
            own_gifts,
            censor: censor::Censor::new(stored),
        })
    }

    pub(crate) fn kick(&self, avatar: EntityHandle, reason: &str) -> Outcome<()> {
        if self.network.role() == Role::Client {
            return Err("Only the server can turn a player out".into());
        } else if self.owner_of(avatar) != Some(avatar) {
            return Err("The entity is no avatar".into());
        }
        let peer = self.network.seats.borrow().peer_of(avatar).filter(|_| self.network.role() == Role::Server);
        peer.into_iter().for_each(|peer| self.drop_client(peer, reason.to_owned()));
        Ok(())
    }

    pub(super) fn admit_client(&self, peer: PeerId) {
        self.forget_client(peer);
        let (server, most) = (&mut *self.network.server.borrow_mut(), self.network.settings.get().most_clients);
        if server.guests.len() >= most {
            return self.network.send(Outgoing::Drop(peer, format!("The server is full: it takes {most} at most")));
        }
        server.guests.entry(peer).or_default().flow.heard_at = server.step;
        self.network.seats.borrow_mut().add(peer);
    }

    pub(super) fn forget_client(&self, peer: PeerId) {
        self.network.server.borrow_mut().guests.remove(&peer);
        self.network.seats.borrow_mut().vacate(peer);
    }

    /// Has an event sent at the next beat, if it happened in the players' world.
    pub(super) fn notify(&self, world: Key, audience: Audience, event: &Event) {
        let server = &mut *self.network.server.borrow_mut();
        // A sound that is heard everywhere may well be played by a world of the server's own.
        let is_heard = self.network.seats.borrow().world == Some(world) || matches!(audience, Audience::All);
        if is_heard && !server.guests.is_empty() {
            let (is_early, is_vital) =
                (matches!(event, Event::Cue((_, Cue::Clip(_)))), matches!(event, Event::Message(_)));
            let except = server.predicting;
            server.notices.push(Notice { audience, except, event: event.to_bytes(), is_early, is_vital });
        }
    }

    pub(super) fn tell_clients(&self) {
        let step = {
            let server = &mut *self.network.server.borrow_mut();
            server.step += 1;
            server.step
        };
        if step.is_multiple_of(BEAT) {
            self.store_writes();
            self.beat().into_iter().for_each(|(peer, reason)| self.drop_client(peer, reason.to_owned()));
        }
    }

    fn drop_client(&self, peer: PeerId, reason: String) {
        self.forget_client(peer);
        self.network.send(Outgoing::Drop(peer, reason));
    }

    /// Gives the clients that must be dropped, and why.
    fn beat(&self) -> Vec<(PeerId, &'static str)> {
        let (server, worlds) = (&mut *self.network.server.borrow_mut(), &mut *self.worlds.borrow_mut());
        let seats = self.network.seats.borrow();
        let elsewhere = worlds.live.iter_mut().filter(|live| Some(live.key) != seats.world);
        elsewhere.filter_map(|live| live.unsent.as_mut()).for_each(Unsent::discard);
        let live = worlds.live.iter_mut().find(|live| Some(live.key) == seats.world);
        let Some((news, live)) = live.and_then(|live| Some((server.take_news(live, self)?, &*live))) else {
            return Vec::new();
        };
        let Server { step, guests, catalogue, gifts, classes, .. } = server;
        let (notices, time_scale) = (&std::mem::take(&mut server.notices), self.schedule.borrow().time_scale);
        let conditions = Conditions { settings: self.assets.values(live.asset), time_scale, is_paused: live.is_paused };
        let beat =
            Beat { step: *step, live, catalogue, news: &news, notices, gifts, conditions, assets: &worlds.assets };
        let mut dropped = Vec::new();
        for (turn, (&peer, guest)) in (beat.step / BEAT..).zip(guests) {
            guest.view.forget_gone(&news);
            let avatar = seats.avatar_of(peer).filter(|it| it.world == live.key && live.world.entity(it.key).is_some());
            let outlook = avatar.map(|avatar| {
                let point = live.world.world_matrix(Some(avatar.key)).translation.as_vec3();
                Outlook { avatar: avatar.key, point, range: self.network.settings.get().range }
            });
            let (mut events, mut datagrams) = (Events::default(), Vec::new());
            match outlook {
                Some(outlook) if !guest.flow.is_behind(beat.step) => {
                    classes.write_newer(&mut guest.class_version, &mut events);
                    beat.write_events(guest, outlook, turn.is_multiple_of(BEATS_A_SURVEY), &mut events);
                    guest.refusals.drain(..).for_each(|why| events.push(&Event::Refusal(why)));
                    datagrams = beat.motion_packets(guest, outlook);
                    datagrams.push(beat.report(guest));
                    guest.flow.overdraft = 0;
                }
                _ => {
                    guest.view.fall_behind(&news);
                    if let Some(avatar) = guest.avatar.filter(|_| guest.world == Some(live.key)) {
                        let is_due = turn.is_multiple_of(BEATS_A_SURVEY) || !news.regrouped.is_empty();
                        outlook.filter(|_| is_due).into_iter().for_each(|it| guest.view.note_lapses(catalogue, it));
                        let outlook = Outlook { avatar, point: Vec3::ZERO, range: 0.0 };
                        beat.write_notices(guest, outlook, &mut events, |notice| notice.is_vital);
                    }
                    guest.flow.overdraft += events.size();
                }
            }
            if guest.flow.overdraft > MOST_OVERDRAFT_BYTES {
                dropped.push((peer, "The client fell too far behind"));
            } else if events.is_too_large() {
                dropped.push((peer, "What is near the avatar is too large to send"));
            } else if let Some(packet) = events.into_packet(beat.step) {
                guest.flow.sent += packet.len() as u64;
                self.network.send(Outgoing::Reliable(peer, packet));
            }
            datagrams.into_iter().for_each(|datagram| self.network.send(Outgoing::Unreliable(peer, datagram)));
        }
        dropped
    }
}
