use std::net::UdpSocket;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use loam_net::{Conditions, Event, Peer};

use crate::support::{End, PATIENCE, terms, wait_until, with_password};

fn numbered(number: usize, length: usize) -> Vec<u8> {
    Vec::from_iter((0..length).map(|index| (index * 31 + number) as u8))
}

#[test]
fn packets_of_any_allowed_size_arrive_whole_and_in_order() {
    let mut server = End::server(terms(), 1);
    let (mut client, peer) = server.admit(terms());
    let (down, up) = ([0, 1, 2 << 20, 1200, 0, 70_000], [64 << 10, 0, 5]);
    down.iter().enumerate().for_each(|(number, length)| server.send(peer, numbered(number, *length)));
    up.iter().enumerate().for_each(|(number, length)| client.send(Peer::SERVER, numbered(number, *length)));
    for (number, length) in down.into_iter().enumerate() {
        assert!(client.packet_from(Peer::SERVER) == numbered(number, length));
    }
    for (number, length) in up.into_iter().enumerate() {
        assert!(server.packet_from(peer) == numbered(number, length));
    }
    wait_until(|| server.backlog(peer) == 0);
}

#[test]
fn a_datagram_of_1100_bytes_passes_both_ways() {
    let mut server = End::server(terms(), 1);
    let (client, peer) = server.admit(terms());
    for (from, to, sender, receiver) in [(&server, &client, Peer::SERVER, peer), (&client, &server, peer, Peer::SERVER)]
    {
        wait_until(|| {
            from.send_datagram(receiver, numbered(1, 1100));
            to.take_events().contains(&Event::Packet(sender, numbered(1, 1100)))
        });
    }
}

#[test]
fn simulated_delay_holds_packets_back_each_way() {
    let mut server = End::server(terms(), 1);
    let mut player = server.admit(terms());
    player.0.simulate(Conditions { delay: Duration::from_millis(150), loss: 0.0 });
    let start = Instant::now();
    server.talk_with(&mut player);
    assert!(start.elapsed() >= Duration::from_millis(300));
    player.0.simulate(Conditions::default());
    server.talk_with(&mut player);
}

#[test]
fn simulated_loss_takes_datagrams_and_no_reliable_packet() {
    let mut server = End::server(terms(), 1);
    let (mut client, peer) = server.admit(terms());
    client.simulate(Conditions { delay: Duration::ZERO, loss: 0.25 });
    let mut packets = Vec::new();
    for round in 0..5 {
        (0..30).for_each(|_| server.send_datagram(peer, vec![255; 1000]));
        server.send(peer, vec![round]);
        while packets.last() != Some(&vec![round]) {
            packets.push(client.packet_from(Peer::SERVER));
        }
    }
    let (datagrams, reliable): (Vec<_>, Vec<_>) = packets.into_iter().partition(|packet| packet.len() > 1);
    assert_eq!(reliable.concat(), [0, 1, 2, 3, 4]);
    assert!((1..150).contains(&datagrams.len()), "{}", datagrams.len());
}

#[test]
fn neither_the_password_nor_a_packet_can_be_read_on_the_way() {
    const SECRET: &str = "under the third flowerpot";
    let mut server = End::server(with_password(SECRET), 1);
    let (relay, is_over) = (UdpSocket::bind("127.0.0.1:0").unwrap(), AtomicBool::new(false));
    relay.set_read_timeout(Some(Duration::from_millis(20))).unwrap();
    let mut client = End::client(relay.local_addr().unwrap(), with_password(SECRET));
    let (ends, start) = ([server.address(), client.address()], Instant::now());
    let seen = std::thread::scope(|scope| {
        let relaying = scope.spawn(|| {
            let (mut seen, mut buffer) = (Vec::new(), [0; 2000]);
            while !is_over.load(SeqCst) && start.elapsed() < PATIENCE {
                if let Ok((length, from)) = relay.recv_from(&mut buffer) {
                    relay.send_to(&buffer[..length], ends[usize::from(from == ends[0])]).unwrap();
                    seen.extend_from_slice(&buffer[..length]);
                }
            }
            seen
        });
        assert!(matches!(client.next(), Event::Joined(..)));
        client.send(Peer::SERVER, SECRET.repeat(100).into());
        assert_eq!(server.packet_from(Peer(1)), SECRET.repeat(100).as_bytes());
        server.close(Peer(1), "done");
        assert_eq!(client.leaving_of(Peer::SERVER), "done");
        is_over.store(true, SeqCst);
        relaying.join().unwrap()
    });
    assert!(seen.len() > 2500 && !seen.windows(9).any(|bytes| bytes == b"flowerpot"));
}
