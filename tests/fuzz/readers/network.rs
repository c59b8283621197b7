//! Packets for a server or a client of the sample game, handed over with no socket. Each starts with its length in two bytes.

use std::cell::{Cell, RefCell};

use loam_runtime::{Game, GameOptions, Outgoing, PeerId, Services};

use super::Target;
use super::sample::Sample;

pub const FROM_CLIENT: Target = Target { name: "from_client", seeds: || seeds(true), read: read_as_server };
pub const FROM_SERVER: Target = Target { name: "from_server", seeds: || seeds(false), read: read_as_client };

const MOST_PACKETS: usize = 40;

thread_local! {
    static SAMPLE: Sample = Sample::open();
    /// It goes on from one input to the next, as a real one does from client to client.
    static SERVER: RefCell<Game> = RefCell::new(server());
    static LAST_PEER: Cell<u64> = const { Cell::new(0) };
}

fn server() -> Game {
    SAMPLE.with(|Sample { project, world, .. }| {
        let (assets, options) = (project.assets(), GameOptions::default());
        Game::start_server(assets.clone(), *world, assets.world(*world).unwrap(), options, Services::default()).unwrap()
    })
}

fn client() -> Game {
    let assets = SAMPLE.with(|sample| sample.project.assets().clone());
    Game::start_client(assets, GameOptions::default(), Services::default()).unwrap()
}

/// What one side says in a short game, and the start of that.
fn seeds(is_clients: bool) -> Vec<Vec<u8>> {
    let (mut server, mut client, mut said) = (server(), client(), Vec::new());
    server.peer_joined(PeerId(1));
    for _ in 0..18 {
        let (down, up) = (carry(&mut server, &mut client, PeerId::SERVER), carry(&mut client, &mut server, PeerId(1)));
        said.extend(if is_clients { up } else { down });
    }
    assert!(said.len() > 3, "{:?} {:?}", server.take_output(), client.take_output());
    let framed = |packet: &Vec<u8>| [&u16::try_from(packet.len()).unwrap().to_le_bytes()[..], packet].concat();
    [2, MOST_PACKETS].map(|count| said.iter().take(count).flat_map(framed).collect()).into()
}

fn carry(from: &mut Game, to: &mut Game, sender: PeerId) -> Vec<Vec<u8>> {
    from.step();
    let deliver = |outgoing| match outgoing {
        Outgoing::Reliable(_, packet) | Outgoing::Unreliable(_, packet) => {
            to.receive(sender, &packet);
            packet
        }
        Outgoing::Drop(_, reason) => panic!("{reason}"),
    };
    from.take_outgoing().into_iter().map(deliver).collect()
}

fn read_as_server(input: &[u8]) -> bool {
    let peer = PeerId(LAST_PEER.replace(LAST_PEER.get() + 1) + 1);
    SERVER.with_borrow_mut(|server| {
        server.peer_joined(peer);
        server.step();
        let is_accepted = hear(server, peer, input);
        server.peer_left(peer);
        assert!(!server.has_quit());
        is_accepted
    })
}

fn read_as_client(input: &[u8]) -> bool {
    let mut client = client();
    let is_accepted = hear(&mut client, PeerId::SERVER, input);
    // It shows the server's world a little late.
    (0..if is_accepted { 8 } else { 0 }).for_each(|_| client.step());
    client.draw(&mut drop);
    is_accepted && client.has_joined()
}

fn hear(game: &mut Game, peer: PeerId, mut input: &[u8]) -> bool {
    let packets = std::iter::from_fn(|| {
        let length = usize::from(u16::from_le_bytes(*input.split_off(..2)?.first_chunk()?));
        input.split_off(..length.min(input.len()))
    });
    packets.take(MOST_PACKETS).all(|packet| {
        game.receive(peer, packet);
        game.step();
        game.take_output();
        game.take_sounds();
        !game.take_outgoing().iter().any(|outgoing| matches!(outgoing, Outgoing::Drop(dropped, _) if *dropped == peer))
    })
}
