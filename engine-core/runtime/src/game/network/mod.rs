//! Multiplayer, as bytes in and bytes out. Whoever runs the game carries them.
//!
//! A game is a server, a client, or alone, which is both with nothing in between. The [`server`] keeps a catalogue of
//! what clients may know of its world, and at every third step tells each what has changed near its avatar. A [`client`]
//! plays that back a little in the past, so that it can interpolate, and runs its own avatar ahead.

mod avatars;
mod client;
mod cues;
mod mail;
mod motion;
mod protocol;
mod server;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use loam_scene::builtin::Multiplayer;
use loam_scene::{AssetSource, ClassId, Key, MessageKind, Record, RunsOn, World};
pub(crate) use protocol::{Cue, Showing};
pub(super) use server::Unsent;

use super::cast::Instance;
use super::play::Agent;
use super::{Game, GameOptions, Play, Services};
use crate::api::EntityHandle;
use crate::vm::{Outcome, Vm};

/// A server and its clients must have the same.
pub const PROTOCOL_VERSION: u32 = 1;
/// The size of the largest unreliable packet.
pub const MOST_DATAGRAM_BYTES: usize = 1100;
/// The size of the largest reliable packet from a client.
pub const MOST_CLIENT_PACKET_BYTES: usize = 64 << 10;
/// The size of the largest reliable packet from a server.
pub const MOST_SERVER_PACKET_BYTES: usize = 64 << 20;

/// The other end of a connection. Whoever runs a server numbers its clients, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub u64);

/// What a game asks of the network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outgoing {
    /// It must arrive whole, once, and in order with the others of its kind.
    Reliable(PeerId, Vec<u8>),
    Unreliable(PeerId, Vec<u8>),
    /// The connection is to be closed, for this reason. The game has forgotten the peer.
    Drop(PeerId, String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Alone,
    Server,
    Client,
}

pub(crate) struct Network {
    role: Cell<Role>,
    settings: Cell<Multiplayer>,
    seats: RefCell<avatars::Seats>,
    server: RefCell<server::Server>,
    client: RefCell<client::Client>,
    outgoing: RefCell<Vec<Outgoing>>,
    /// Whether a client is applying its predicted messages again.
    is_replaying: Cell<bool>,
}

impl PeerId {
    /// A client's one peer.
    pub const SERVER: Self = Self(0);
}

impl Network {
    pub(super) fn new(settings: &Record) -> Self {
        let (seats, server, client, outgoing, is_replaying) = Default::default();
        let (role, settings) = (Cell::new(Role::Alone), Cell::new(Multiplayer::of(settings)));
        Self { role, settings, seats, server, client, outgoing, is_replaying }
    }

    pub(crate) fn role(&self) -> Role {
        self.role.get()
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.is_replaying.get()
    }

    fn send(&self, outgoing: Outgoing) {
        self.outgoing.borrow_mut().push(outgoing);
    }
}

impl Game {
    /// As [`Game::start_with`], for a game that clients can join.
    pub fn start_server(
        assets: Arc<dyn AssetSource>,
        world: Key,
        entities: Arc<World>,
        options: GameOptions,
        services: Services,
    ) -> Result<Self, String> {
        let game = Self::served(assets, options, services)?;
        game.play.network.role.set(Role::Server);
        game.play.share_classes(&[]);
        game.play.open_world(world, entities, options.camera)?;
        game.play.catch_up(&game.vm);
        Ok(game)
    }

    /// A game that has no world until its server sends one. It must be stepped meanwhile too.
    pub fn start_client(
        assets: Arc<dyn AssetSource>,
        options: GameOptions,
        services: Services,
    ) -> Result<Self, String> {
        let game = Self::served(assets, options, services)?;
        game.play.network.role.set(Role::Client);
        game.play.network.client.borrow_mut().camera = options.camera;
        Ok(game)
    }

    /// Tells a server of a new client, which gets its avatar in the next step.
    pub fn peer_joined(&mut self, peer: PeerId) {
        if self.play.network.role() == Role::Server {
            self.play.admit_client(peer);
        }
    }

    /// A server's client loses its avatar in the next step. A client quits.
    pub fn peer_left(&mut self, peer: PeerId) {
        match self.play.network.role() {
            Role::Server => self.play.forget_client(peer),
            Role::Client => self.play.has_quit.set(true),
            Role::Alone => {}
        }
    }

    /// Takes a packet of either kind. Any bytes are safe: a peer that sends nonsense is dropped.
    pub fn receive(&mut self, peer: PeerId, packet: &[u8]) {
        match self.play.network.role() {
            Role::Server => self.play.hear_client(peer, packet),
            Role::Client => self.play.hear_server(packet),
            Role::Alone => {}
        }
    }

    /// Tells a server how many bytes have yet to go out to a client. One that is behind is sent nothing new.
    pub fn note_backlog(&mut self, peer: PeerId, bytes: usize) {
        self.play.network.server.borrow_mut().note_backlog(peer, bytes);
    }

    pub fn take_outgoing(&mut self) -> Vec<Outgoing> {
        self.play.network.outgoing.take()
    }

    /// Whether a client has its world. Any other game has.
    pub fn has_joined(&self) -> bool {
        self.play.network.role() != Role::Client || self.play.network.client.borrow().world.is_some()
    }

    pub fn client_count(&self) -> usize {
        self.play.network.server.borrow().client_count()
    }
}

impl Play {
    /// Whether this is a client, and the entity is the server's.
    pub(crate) fn is_proxy(&self, entity: EntityHandle) -> bool {
        self.network.role() == Role::Client && self.network.client.borrow().proxy(entity).is_some()
    }

    /// `deed` is as in "destroy".
    pub(crate) fn refuse_for_proxy(&self, entity: EntityHandle, deed: &str) -> Outcome<()> {
        match self.is_proxy(entity) {
            true => Err(format!("A client cannot {deed} an entity of the server's. Send it a message instead").into()),
            false => Ok(()),
        }
    }

    /// A server has no avatar and no input, so a class that runs only there and asks for them lacks its `runsOn`.
    pub(crate) fn note_wish_for_player(&self, vm: &Vm, wish: &str) {
        let Some(Agent::Component(component)) = (self.network.role() == Role::Server).then(|| self.agent(vm)).flatten()
        else {
            return;
        };
        let is_servers = |it: &mut Instance| (it.class.traits.network.runs_on == RunsOn::Server).then_some(it.script);
        let Some(kind) = self.with_instance(component, is_servers).flatten().map(MessageKind::Asset) else { return };
        self.warn_once(&kind, "player", || {
            let name = self.assets.message_name(&kind);
            format!("'{name}' asks for {wish}, which a server lacks. To run it on clients, add {name}.Network = {{ runsOn = \"Client\" }}")
        });
    }

    /// Whether a component of this class gets its callbacks on this side.
    pub(super) fn runs_here(&self, entity: EntityHandle, class: &ClassId) -> bool {
        let runs_on = || self.assets.class(class).map(|class| class.traits.network.runs_on);
        match self.network.role() {
            Role::Alone => true,
            Role::Server => runs_on() != Some(RunsOn::Client),
            Role::Client => !self.is_proxy(entity) || runs_on() != Some(RunsOn::Server),
        }
    }

    /// Takes in what peers have sent since the last step.
    pub(super) fn begin_network_step(&self, vm: &Vm, seconds: f64) {
        self.allow_spawning();
        match self.network.role() {
            Role::Server => self.serve_requests(vm),
            Role::Client => self.follow_server(vm, seconds as f32),
            Role::Alone => {}
        }
    }

    pub(super) fn before_physics(&self, vm: &Vm) {
        if self.network.role() == Role::Server {
            self.apply_orders(vm);
        }
    }

    pub(super) fn after_physics(&self) {
        if self.network.role() == Role::Client {
            self.send_steps();
        }
    }

    pub(super) fn end_network_step(&self) {
        if self.network.role() == Role::Server {
            self.tell_clients();
        }
    }

    pub(super) fn reload_network(&self, assets: &[Key]) {
        self.network.settings.set(Multiplayer::of(&self.assets.settings()));
        if self.network.role() == Role::Alone {
            return;
        }
        // A class may now run on another side, or replicate other fields.
        let is_changed = |script: &Key| assets.contains(script);
        let changed = self.instances_where(|it| is_changed(&it.script) || it.class.ancestors.iter().any(is_changed));
        for entity in changed.into_iter().map(|component| component.entity) {
            self.worlds.borrow_mut().unsettled.push((entity, super::worlds::Reach::Entity));
            self.note_unsent(entity);
        }
        if self.network.role() == Role::Server {
            self.share_classes(assets);
        }
    }

    fn note_unsent(&self, entity: EntityHandle) {
        let mut worlds = self.worlds.borrow_mut();
        let unsent = worlds.get_mut(entity.world).ok().and_then(|live| live.unsent.as_mut());
        unsent.into_iter().for_each(|unsent| unsent.touched.push(entity.key));
    }
}
