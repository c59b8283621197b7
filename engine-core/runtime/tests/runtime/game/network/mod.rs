//! A server and its clients in one process, joined by wires that delay and lose packets as a seed dictates.

mod bytes;
mod cues;
mod graphs;
mod interest;
mod messages;
mod motion;
mod players;
mod proxies;

use std::collections::VecDeque;
use std::sync::Arc;

use loam_runtime::{Game, GameOptions, MOST_DATAGRAM_BYTES, Mirrored, Outgoing, Output, PeerId, Prompt, Services};
use loam_scene::Key;

use super::Run;
use crate::project::{Assets, Project};

/// For levels: `put` makes an entity at a place, and `avatar` makes the players' type from one.
const HELPERS: &str = "local function put(name, x, class, fields, parent)
        local entity = world:CreateEntity(name, parent) entity.transform.position = V(x, 0, 0)
        if class then entity:CreateComponent(class, fields) end return entity end
    local function avatar(entity) local type = Editor.CreateType('Types/Player', entity)
        world:Find(entity:GetName()):Destroy() Editor.GetSettings().multiplayer.avatar = type end";
/// For prompts.
const LOCALS: &str = "local V, me = Math.Vector3, Network.GetAvatar()
    local function get(name, class) return world:Find(name):GetComponent(class) end
    local function names() local all = {}
        for _, it in world:GetEntities() do table.insert(all, it:GetName()) end return table.concat(all, ' ') end";

struct Net {
    project: Project,
    /// The clients' own copy of it.
    installed: Arc<Assets>,
    server: Side,
    clients: Vec<Client>,
    random: fastrand::Rng,
    /// Steps each way, and how many more a packet may take.
    delay: u64,
    jitter: u64,
    loss: f64,
    step: u64,
}

struct Side {
    game: Game,
    worlds: Vec<Key>,
}

struct Client {
    side: Side,
    peer: PeerId,
    up: Wire,
    down: Wire,
    /// It neither steps nor reads.
    is_stalled: bool,
    /// Why it was dropped, or left.
    end: Option<String>,
}

#[derive(Default)]
struct Wire {
    reliable: VecDeque<(u64, Vec<u8>)>,
    unreliable: Vec<(u64, Vec<u8>)>,
    /// Every packet that was put on it.
    tape: Vec<Vec<u8>>,
}

fn options() -> GameOptions {
    GameOptions { mirror: true, ..GameOptions::default() }
}

fn build(classes: &[(&str, &str)], level: &str) -> Project {
    Run::build(classes, &format!("{HELPERS} {level}"))
}

impl Net {
    fn serve(project: Project) -> Self {
        let (assets, world) = (project.assets.clone(), project.world());
        let server =
            Side::new(Game::start_server(assets, project.main, world, options(), Services::default()).unwrap());
        let (installed, random) = (project.assets.copy(), fastrand::Rng::with_seed(9));
        Self { project, installed, server, clients: Vec::new(), random, delay: 0, jitter: 0, loss: 0.0, step: 0 }
    }

    /// A server with so many clients, which have had time to get their worlds.
    #[track_caller]
    fn start(classes: &[(&str, &str)], level: &str, clients: usize) -> Self {
        let mut net = Self::serve(build(classes, level));
        (0..clients).for_each(|_| net.join());
        net.settle();
        net
    }

    fn join(&mut self) {
        let peer = PeerId(self.clients.len() as u64 + 1);
        let side = Side::new(Game::start_client(self.installed.clone(), options(), Services::default()).unwrap());
        self.server.game.peer_joined(peer);
        self.clients.push(Client {
            side,
            peer,
            up: Wire::default(),
            down: Wire::default(),
            is_stalled: false,
            end: None,
        });
    }

    /// A round trip of 100 ms and a little, with one packet in twenty lost.
    fn spoil(&mut self) {
        (self.delay, self.jitter, self.loss) = (3, 1, 0.05);
    }

    /// Long enough for what has happened on one side to show on the other.
    fn settle(&mut self) {
        self.steps(40 + 4 * self.delay);
    }

    fn steps(&mut self, count: u64) {
        for _ in 0..count {
            self.step += 1;
            for client in self.clients.iter_mut().filter(|client| client.end.is_none()) {
                client.up.take_due(self.step).iter().for_each(|packet| self.server.game.receive(client.peer, packet));
            }
            self.server.game.step();
            for outgoing in self.server.game.take_outgoing() {
                let (Outgoing::Reliable(peer, _) | Outgoing::Unreliable(peer, _) | Outgoing::Drop(peer, _)) = outgoing;
                self.carry(peer.0 as usize - 1, outgoing, |client| &mut client.down);
            }
            for index in 0..self.clients.len() {
                if !self.clients[index].is_stalled && self.clients[index].end.is_none() {
                    self.step_client(index);
                }
            }
        }
    }

    fn step_client(&mut self, index: usize) {
        let Client { side, down, .. } = &mut self.clients[index];
        down.take_due(self.step).iter().for_each(|packet| side.game.receive(PeerId::SERVER, packet));
        side.game.step();
        side.game.take_outgoing().into_iter().for_each(|outgoing| self.carry(index, outgoing, |client| &mut client.up));
    }

    fn carry(&mut self, index: usize, outgoing: Outgoing, wire: fn(&mut Client) -> &mut Wire) {
        let (due, is_lost) = (self.step + self.delay + self.random.u64(..=self.jitter), self.random.f64() < self.loss);
        match outgoing {
            Outgoing::Reliable(_, packet) => {
                let wire = wire(&mut self.clients[index]);
                wire.tape.push(packet.clone());
                wire.reliable.push_back((due + u64::from(is_lost) * 3 * self.delay, packet));
            }
            Outgoing::Unreliable(_, packet) => {
                assert!(packet.len() <= MOST_DATAGRAM_BYTES);
                let wire = wire(&mut self.clients[index]);
                wire.tape.push(packet.clone());
                wire.unreliable.extend((!is_lost).then_some((due, packet)));
            }
            Outgoing::Drop(_, reason) => self.clients[index].end = Some(reason),
        }
    }

    /// Runs Lua on the server, and gives all that the server has said.
    fn on_server(&mut self, text: &str) -> String {
        self.server.run(text)
    }

    fn on(&mut self, client: usize, text: &str) -> String {
        self.clients[client].side.run(text)
    }

    /// Runs Lua on the server, and lets it take effect.
    #[track_caller]
    fn make(&mut self, text: &str) {
        assert_eq!(self.on_server(text), "");
        self.settle();
    }

    fn was_sent(&self, client: usize, text: &str) -> bool {
        self.clients[client]
            .down
            .tape
            .iter()
            .any(|packet| packet.windows(text.len()).any(|part| part == text.as_bytes()))
    }
}

impl Side {
    fn new(game: Game) -> Self {
        Self { game, worlds: Vec::new() }
    }

    /// `world` is the oldest that is alive, which on a client is the server's.
    fn run(&mut self, text: &str) -> String {
        for mirrored in self.game.take_mirror() {
            match mirrored {
                Mirrored::Opened { world, .. } => self.worlds.push(world),
                Mirrored::Closed(world) => self.worlds.retain(|other| *other != world),
                _ => {}
            }
        }
        let text = format!("{LOCALS} {text}").replace('\n', " ");
        self.game.evaluate(&Prompt { text, world: self.worlds.first().copied(), selection: Vec::new() });
        let lines = self.game.take_output().into_iter().map(|output| match output {
            Output::Print { text, .. } => text.replace('\t', " "),
            Output::Error { error, .. } => format!("error: {}", error.message),
        });
        Vec::from_iter(lines).join("; ")
    }
}

impl Wire {
    fn take_due(&mut self, step: u64) -> Vec<Vec<u8>> {
        let reliable = std::iter::from_fn(|| self.reliable.pop_front_if(|(due, _)| *due <= step));
        reliable.chain(self.unreliable.extract_if(.., |(due, _)| *due <= step)).map(|(_, packet)| packet).collect()
    }
}
