//! A server and its clients, each on a thread of its own, as an editor plays them.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use loam_player::{Address, Conditions, Control, Frame, NetworkState, PlayOptions, PlayThread, Role};
use loam_runtime::{Mirrored, Output};
use loam_scene::{AssetSource, Key};

use crate::project::{PATIENCE, Project, waker};

const GREETER: &str = "
    local Greeter = {}
    Greeter.Network = { runsOn = 'Both' }
    function Greeter:OnStart() print(Network.IsServer() and 'serving' or 'playing') end
    function Greeter:OnJoin() print('hello') end
    function Greeter:OnLeave() print('goodbye') end
    return Greeter";

struct Side {
    thread: PlayThread,
    wakes: Receiver<()>,
}

fn project() -> (Arc<Project>, Key) {
    let project = Arc::new(Project::default());
    project.save_script("Greeter", GREETER);
    let world = project.make_world(1, &["Mesh", "Greeter"]);
    (project, world)
}

impl Side {
    fn start((project, world): &(Arc<Project>, Key), role: Role) -> Self {
        let ((waker, wakes), entities) = (waker(), project.load_world(*world).unwrap());
        let options = PlayOptions { mirror: true, role, ..PlayOptions::default() };
        Self { thread: PlayThread::start(project.clone(), *world, entities, options, waker), wakes }
    }

    fn server(game: &(Arc<Project>, Key)) -> (Self, Address) {
        let server = Self::start(game, Role::Server { listen: Address::loopback(0), password: "right".into() });
        let Some(NetworkState::Serving { address, .. }) = server.until(|_| true).network else { panic!("no port") };
        (server, address.into())
    }

    fn client(game: &(Arc<Project>, Key), server: &Address, password: &str) -> Self {
        let conditions = Conditions::default();
        Self::start(game, Role::Client { server: server.clone(), password: password.into(), conditions })
    }

    fn until(&self, mut is_wanted: impl FnMut(&Frame) -> bool) -> Frame {
        let start = std::time::Instant::now();
        loop {
            self.wakes.recv_timeout(PATIENCE.checked_sub(start.elapsed()).unwrap()).unwrap();
            let frame = self.thread.take_frame();
            if is_wanted(&frame) {
                return frame;
            }
            assert!(!frame.has_ended, "{:?} {:?}", frame.refusal, frame.output);
        }
    }

    fn until_it_prints(&self, wanted: &str) -> Frame {
        self.until(|frame| frame.output.iter().any(|it| matches!(it, Output::Print { text, .. } if text == wanted)))
    }
}

#[test]
fn a_client_joins_shows_the_servers_world_and_leaves() {
    let game = project();
    let (server, address) = Side::server(&game);
    let client = Side::client(&game, &address, "right");
    let (mut has_rows, mut has_drawn) = (false, false);
    client.until(|frame| {
        assert!(matches!(frame.network, Some(NetworkState::Joined { .. })), "{:?}", frame.refusal);
        has_rows |= frame.mirror.iter().any(|it| matches!(it, Mirrored::Rows { .. } | Mirrored::Opened { .. }));
        has_drawn |= !frame.draw.is_empty();
        has_rows && has_drawn
    });
    server.until_it_prints("hello");
    server.until(|frame| matches!(frame.network, Some(NetworkState::Serving { clients: 1, .. })));

    assert_eq!(client.thread.stop().refusal, None);
    server.until(|frame| frame.network_log == ["Client 1 left: the client has quit"]);
    server.until(|frame| matches!(frame.network, Some(NetworkState::Serving { clients: 0, .. })));
}

#[test]
fn a_client_ends_with_the_reason_when_it_is_refused_or_its_server_stops() {
    let game = project();
    let (server, address) = Side::server(&game);
    let refused = Side::client(&game, &address, "wrong").until(|_| true);
    assert_eq!((refused.refusal, refused.steps), (Some(format!("cannot join {address}: the password is wrong")), 0));

    let client = Side::client(&game, &address, "right");
    client.until_it_prints("playing");
    drop(server);
    let reason = client.until(|frame| frame.has_ended).refusal;
    assert_eq!(reason, Some(format!("disconnected from {address}: the server has shut down")));
}

#[test]
fn delay_can_be_added_to_a_client_as_it_plays() {
    let game = project();
    let (_server, address) = Side::server(&game);
    let client = Side::client(&game, &address, "right");
    client.until_it_prints("playing");
    client.thread.send(Control::Simulate(Conditions { delay: Duration::from_millis(200), loss: 0.05 }));
    client.until(|it| matches!(it.network, Some(NetworkState::Joined { round_trip }) if round_trip.as_millis() > 350));
}

#[test]
fn a_server_whose_port_is_taken_says_so() {
    let game = project();
    let (_server, listen) = Side::server(&game);
    let second = Side::start(&game, Role::Server { listen: listen.clone(), password: String::new() });
    let reason = second.until(|frame| frame.has_ended).refusal;
    assert_eq!(reason, Some(format!("cannot listen on {listen}: another program has that port")));
}
