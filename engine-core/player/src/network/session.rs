use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use loam_net::{Address, Conditions, Event, Host, Peer, Terms};
use loam_runtime::{Game, MOST_CLIENT_PACKET_BYTES, MOST_SERVER_PACKET_BYTES, Outgoing, PROTOCOL_VERSION, PeerId};
use loam_scene::Record;
use loam_scene::builtin::Multiplayer;

use super::{NetworkState, Role};
use crate::saves::game_id;

/// A game's connections. Dropping it tells the other ends.
pub(crate) struct Session {
    host: Host,
    /// `None` on a server.
    server: Option<Address>,
    peers: BTreeSet<Peer>,
    state: NetworkState,
    /// Counted in steps, so that a pause is no silence.
    silent_steps: u32,
    log: Vec<String>,
    /// Why a client can go no further.
    ending: Option<String>,
}

const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// The server's network answers even while its game is still loading, or hangs.
const MOST_STEPS_WAITING_FOR_WORLD: u32 = 60 * 60;

impl Session {
    /// `None` for a game that is played alone.
    pub(crate) fn open(role: &Role, settings: &Record) -> Result<Option<Self>, String> {
        let terms = |password: &str| Terms {
            version: PROTOCOL_VERSION,
            project: game_id(settings),
            password: password.to_owned(),
            largest_from_client: MOST_CLIENT_PACKET_BYTES,
            largest_from_server: MOST_SERVER_PACKET_BYTES,
            longest_silence: LONGEST_SILENCE,
        };
        let (state, host, server) = match role {
            Role::Alone => return Ok(None),
            Role::Server { listen, password } => {
                let host = Host::listen(listen, terms(password), Multiplayer::of(settings).most_clients);
                let host = host.map_err(|cause| format!("cannot listen on {listen}: {cause}"))?;
                (NetworkState::Serving { address: host.address(), clients: 0, step_time: Duration::ZERO }, host, None)
            }
            Role::Client { server, password, conditions } => {
                let host = Host::connect(server, terms(password), *conditions);
                let host = host.map_err(|cause| format!("cannot join {server}: {cause}"))?;
                (NetworkState::Joining, host, Some(server.clone()))
            }
        };
        let (peers, log, ending) = Default::default();
        Ok(Some(Self { host, server, peers, state, silent_steps: 0, log, ending }))
    }

    pub(crate) fn state(&self) -> NetworkState {
        self.state
    }

    pub(crate) fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }

    pub(crate) fn ending(&self) -> Option<String> {
        let (server, reason) = self.server.as_ref().zip(self.ending.as_ref())?;
        let what = if self.state == NetworkState::Joining { "cannot join" } else { "disconnected from" };
        Some(format!("{what} {server}: {reason}"))
    }

    pub(crate) fn simulate(&self, conditions: Conditions) {
        self.host.simulate(conditions);
    }

    /// Hands the game what has come, steps it, and sends what it has to say. A client begins once it is connected.
    pub(crate) fn step(&mut self, game: &mut Game) {
        let start = Instant::now();
        self.silent_steps = self.silent_steps.saturating_add(1);
        self.host.take_events().into_iter().for_each(|event| self.hear(event, game));
        if self.server.is_some() && self.peers.is_empty() {
            return;
        }
        self.peers.iter().for_each(|peer| game.note_backlog(PeerId(peer.0), self.host.backlog(*peer)));
        game.step();
        self.send(game);
        match &mut self.state {
            NetworkState::Serving { clients, step_time, .. } => {
                (*clients, *step_time) = (game.client_count(), start.elapsed());
            }
            state if game.has_joined() => {
                *state = NetworkState::Joined { round_trip: self.host.round_trip(Peer::SERVER).unwrap_or_default() };
            }
            _ if self.silent_steps > MOST_STEPS_WAITING_FOR_WORLD => {
                self.ending.get_or_insert("the server has sent no world".to_owned());
            }
            _ => {}
        }
    }

    pub(crate) fn send(&mut self, game: &mut Game) {
        for outgoing in game.take_outgoing() {
            match outgoing {
                Outgoing::Reliable(peer, packet) => self.host.send(Peer(peer.0), packet),
                Outgoing::Unreliable(peer, packet) => self.host.send_datagram(Peer(peer.0), packet),
                Outgoing::Drop(peer, reason) => {
                    self.host.close(Peer(peer.0), &reason);
                    if self.server.is_some() {
                        self.ending.get_or_insert(reason);
                    }
                }
            }
        }
    }

    fn hear(&mut self, event: Event, game: &mut Game) {
        match event {
            Event::Packet(peer, packet) => {
                self.silent_steps = 0;
                game.receive(PeerId(peer.0), &packet);
            }
            Event::Joined(peer, address) => {
                self.peers.insert(peer);
                if self.server.is_none() {
                    self.log.push(format!("Client {} joined from {address}", peer.0));
                    game.peer_joined(PeerId(peer.0));
                }
            }
            // The game has one more step, to act on the server's last words.
            Event::Left(_, reason) if self.server.is_some() => drop(self.ending.get_or_insert(reason)),
            Event::Left(peer, reason) => {
                self.peers.remove(&peer);
                self.log.push(format!("Client {} left: {reason}", peer.0));
                game.peer_left(PeerId(peer.0));
            }
            Event::Refused(address, reason) => self.log.push(format!("Refused {address}: {reason}")),
        }
    }
}
