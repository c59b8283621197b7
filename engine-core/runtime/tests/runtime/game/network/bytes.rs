//! Damaged packets, floods and clients that stall.

use loam_runtime::{Game, GameOptions, Outgoing, PeerId, Services};

use super::{Net, build};
use crate::arm::add_arm;

const SHOUT: &str = "local C = { text = '', at = Field.Entity(), list = Field.List(Field.Number(0)) }
    C.Network = { fromClients = true, toClients = true } function C:Apply() end return C";
const STEP: &str = "local C = { way = Math.Vector3(0, 0, 0) } C.Network = { fromClients = true, predicted = true }
    function C:Apply(from, to) to:GetComponent('Character'):Move(self.way) end return C";
const BUSY: &str =
    "local C = { n = 0, friend = Field.Entity() } C.Network = { runsOn = 'Both', replicated = { 'n', 'friend' } }
    function C:OnMessage() end
    function C:OnUpdate()
        local e, V = self.entity, Math.Vector3
        if Network.IsServer() then self.n += 1 elseif e == Network.GetAvatar() then
            e:Send(e, 'Step', { way = V(1, 0, 0) })
            if self.n % 8 == 0 then e:Send(e, 'Shout', { text = 'hey', at = e, list = { 1, 2 } }) end
        end
    end return C";

/// A game in which packets of every kind have gone both ways.
fn busy() -> Net {
    let level = "put('Floor', 0, 'Collider', { size = V(90, 1, 90) }):CreateComponent('Terrain', { cellsX = 4, cellsZ = 4 })
        put('Ball', 3, 'RigidBody'):CreateComponent('Particles') put('Own', 0, 'Network', { scope = 'Client' }, put('Sign', 0, 'Sprite'))
        local player = put('Player', 0, 'Character') player:CreateComponent('Busy', { friend = player }) put('Eye', 0, 'Camera', nil, player) avatar(player)";
    let project = build(&[("Shout", SHOUT), ("Step", STEP), ("Busy", BUSY)], level);
    add_arm(&project);
    project.run("world:Spawn(Editor.Asset('Types/Arm'))");
    let mut net = Net::serve(project);
    net.join();
    net.join();
    net.steps(12);
    net.on_server(
        "get('Arm', 'Animator'):Play('Slide') get('Ball', 'Particles'):Emit(3) get('sleeve', 'Mesh'):SetMaterial({ metallic = 1 })
        world:Find('Sign'):SetParent(world:Find('hand')) world:Find('Ball').transform.scale = V(2, 2, 2)",
    );
    net.steps(12);
    net.on_server("world:Find('Ball'):Destroy()");
    net.steps(12);
    net
}

fn mutated(packet: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut packet = packet.to_vec();
    for _ in 0..random.usize(1..3) {
        let (at, from) = (random.usize(..packet.len()), random.usize(..packet.len()));
        match random.u8(..8) {
            0 => packet.truncate(at + 1),
            1 => packet.insert(at, random.u8(..)),
            2 => packet[at] = *random.choice(&[0, 1, 0x7e, 0x7f, 0x80, 0xff]).unwrap(),
            3 => drop(packet.splice(at..=at, [0xff; 8].into_iter().chain([0xff, 1]))),
            4 if at.max(from) + 8 < packet.len() => packet.copy_within(from..from + 8, at),
            _ => packet[at] ^= 1 << random.u8(..8),
        }
    }
    packet
}

#[test]
fn damaged_packets_from_a_client_cost_only_that_client_its_seat() {
    let (mut net, mut random) = (busy(), fastrand::Rng::with_seed(1));
    let (tape, mut dropped) = (net.clients[1].up.tape.clone(), 0);
    let peer = net.clients[1].peer;
    net.clients[1].is_stalled = true;
    for _ in 0..600 {
        net.server.game.receive(peer, &mutated(random.choice(&tape).unwrap(), &mut random));
        net.steps(1);
        if let Some(reason) = net.clients[1].end.take() {
            assert!(reason.starts_with("The client sent a malformed packet"), "{reason}");
            net.server.game.peer_joined(peer);
            dropped += 1;
        }
    }
    assert!((100..550).contains(&dropped), "{dropped}");
    assert_eq!(net.on_server(""), "");
    assert_eq!(net.on(0, "print(me:GetComponent('Busy').n > 600)"), "true");
}

#[test]
fn damaged_packets_from_a_server_never_bring_a_client_down() {
    let (net, mut random, mut left) = (busy(), fastrand::Rng::with_seed(2), 0);
    let tape = &net.clients[0].down.tape;
    for _ in 0..100 {
        let mut client =
            Game::start_client(net.installed.clone(), GameOptions::default(), Services::default()).unwrap();
        // Larger packets hold more to damage.
        let mut byte = random.usize(..tape.concat().len());
        let victim = tape.iter().position(|it| byte.checked_sub(it.len()).map(|rest| byte = rest).is_none()).unwrap();
        for (index, packet) in tape.iter().enumerate() {
            client
                .receive(PeerId::SERVER, &if index == victim { mutated(packet, &mut random) } else { packet.clone() });
            client.step();
            client.draw(&mut drop);
        }
        let has_left = client.take_outgoing().iter().any(|it| matches!(it, Outgoing::Drop(PeerId::SERVER, _)));
        assert_eq!(client.has_quit(), has_left);
        left += usize::from(has_left);
    }
    assert!((10..95).contains(&left), "{left}");
}

#[test]
fn a_flood_is_ignored_and_then_dropped() {
    let mut net = busy();
    let shout = net.clients[1].up.tape.iter().find(|it| it.windows(3).any(|part| part == b"hey")).unwrap().clone();
    (0..5000).for_each(|_| net.server.game.receive(PeerId(2), &shout));
    let heard = net.clients[0].down.tape.len();
    net.steps(3);
    assert!(net.clients[0].down.tape[heard..].concat().windows(3).filter(|part| part == b"hey").count() <= 62);
    assert_eq!(net.clients[1].end, None);
    (0..30_000).for_each(|_| net.server.game.receive(PeerId(2), &shout));
    net.steps(1);
    assert_eq!([&net.clients[0].end, &net.clients[1].end], [&None, &Some("The client sent too much".to_owned())]);
}

#[test]
fn a_stalled_client_is_sent_a_bounded_backlog_and_catches_up() {
    let mut net = Net::start(&[("Shout", SHOUT)], "put('Sign', 0, 'Text')", 2);
    net.clients[1].is_stalled = true;
    for round in 0..150 {
        net.on_server(&format!("get('Sign', 'Text').text = string.rep('x', 19000) .. {round}"));
        net.steps(3);
    }
    let waiting: usize = net.clients[1].down.reliable.iter().map(|(_, packet)| packet.len()).sum();
    assert!(waiting < 600_000 && net.clients[0].down.tape.concat().len() > 2_800_000, "{waiting}");
    net.clients[1].is_stalled = false;
    net.steps(80);
    assert_eq!([0, 1].map(|client| net.on(client, "print(string.sub(get('Sign', 'Text').text, -3))")), ["149", "149"]);

    // Messages cannot be summed up, so one who misses too many must go.
    net.server.game.note_backlog(PeerId(2), 1 << 20);
    for _ in 0..30 {
        net.on_server("local sign = world:Find('Sign') sign:Send(sign, 'Shout', { text = string.rep('x', 150000) })");
        net.steps(6);
    }
    assert_eq!([&net.clients[0].end, &net.clients[1].end], [&None, &Some("The client fell too far behind".to_owned())]);
}

#[test]
fn a_client_leaves_a_server_whose_small_packet_would_take_much_memory() {
    let project = build(&[], "");
    // At step 1, a million times that the entity with the id 1 has gone.
    let packet = [&[1, 1, 0xc0, 0x84, 0x3d][..], &[6, 1].repeat(1_000_000)].concat();
    let mut client = Game::start_client(project.assets.clone(), GameOptions::default(), Services::default()).unwrap();
    client.receive(PeerId::SERVER, &packet);
    let reason = "The server sent a malformed packet: it has too many parts".to_owned();
    assert_eq!(client.take_outgoing(), [Outgoing::Drop(PeerId::SERVER, reason)]);
}
