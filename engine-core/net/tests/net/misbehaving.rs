//! In each of these a second client goes on playing.

use std::net::UdpSocket;
use std::time::{Duration, Instant};

use loam_net::{Conditions, Event, Peer, Terms};

use crate::support::{End, terms, wait_until};

fn server_with_player() -> (End, (End, Peer)) {
    let mut server = End::server(terms(), 4);
    let player = server.admit(terms());
    (server, player)
}

#[test]
fn noise_at_the_port_disturbs_nobody() {
    let (mut server, mut player) = server_with_player();
    let (socket, mut random) = (UdpSocket::bind("127.0.0.1:0").unwrap(), fastrand::Rng::with_seed(9));
    for round in 0..500 {
        let mut noise = Vec::from_iter((0..random.usize(..1400)).map(|_| random.u8(..)));
        if round % 2 == 0 {
            // The start of QUIC's first packet.
            noise.splice(..0, [0xc0, 0, 0, 0, 1, 8]);
        }
        socket.send_to(&noise, server.address()).unwrap();
    }
    server.talk_with(&mut player);
    server.admit(terms());
}

#[test]
fn a_packet_that_is_too_large_drops_its_sender() {
    let (mut server, mut player) = server_with_player();
    let (mut client, peer) = server.admit(terms());
    client.send(Peer::SERVER, vec![0; (64 << 10) + 1]);
    assert_eq!(server.leaving_of(peer), "a packet had 65537 bytes, and the most is 65536");
    assert_eq!(client.leaving_of(Peer::SERVER), "a packet had 65537 bytes, and the most is 65536");
    server.talk_with(&mut player);
}

#[test]
fn a_flood_of_packets_is_held_to_the_rate() {
    let (mut server, mut player) = server_with_player();
    let start = Instant::now();
    let (client, peer) = server.admit(terms());
    (0..20_000).for_each(|_| client.send(Peer::SERVER, Vec::new()));
    server.talk_with(&mut player);
    (0..2500).for_each(|_| assert_eq!(server.packet_from(peer), []));
    // 2,048 may come at once, and 1,024 in each second.
    assert!(start.elapsed() >= Duration::from_millis(400));
    assert!(server.take_events().len() <= 1024);
    server.talk_with(&mut player);
    server.close(peer, "enough");
}

#[test]
fn a_flood_of_datagrams_drops_its_sender() {
    let (mut server, mut player) = server_with_player();
    let (client, peer) = server.admit(terms());
    let mut reason = None;
    wait_until(|| {
        (0..1000).for_each(|_| client.send_datagram(Peer::SERVER, vec![1]));
        let events = server.take_events();
        assert!(events.len() <= 257);
        reason = events.into_iter().find(|event| matches!(event, Event::Left(..)));
        reason.is_some()
    });
    assert_eq!(reason, Some(Event::Left(peer, "the client sent too much at once".into())));
    server.talk_with(&mut player);
}

#[test]
fn a_client_that_takes_nothing_has_a_backlog_and_is_then_dropped() {
    let (mut server, mut player) = server_with_player();
    let (_stalled, peer) = server.admit(terms());
    (0..16).for_each(|_| server.send(peer, vec![0; 1 << 20]));
    server.talk_with(&mut player);
    assert!(server.backlog(peer) > 12 << 20);
    (0..24).for_each(|_| server.send(peer, vec![0; 1 << 20]));
    server.talk_with(&mut player);
    assert_eq!(server.leaving_of(peer), "too much was waiting to be received");
}

#[test]
fn a_client_that_vanishes_is_missed() {
    let (mut server, mut player) = server_with_player();
    let (mut client, peer) = server.admit(Terms { longest_silence: Duration::from_secs(10), ..terms() });
    client.simulate(Conditions { delay: Duration::ZERO, loss: 1.0 });
    server.talk_with(&mut player);
    assert_eq!(server.leaving_of(peer), "the other end has stopped answering");
    assert_eq!(client.leaving_of(Peer::SERVER), "the other end has stopped answering");
    server.talk_with(&mut player);
}
