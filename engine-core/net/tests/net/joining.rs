use std::net::UdpSocket;
use std::time::{Duration, Instant};

use loam_net::{Event, Peer, Terms};

use crate::support::{End, terms, with_password};

#[test]
fn each_refusal_gives_its_reason_to_both_ends_and_the_others_play_on() {
    let right = || with_password("sésame");
    let mut server = End::server(right(), 1);
    let mut player = server.admit(with_password("se\u{301}same"));
    for (terms, reason) in [
        (
            Terms { version: 8, ..right() },
            "the server runs another version of Loam (its protocol is 7, and the client's is 8)",
        ),
        (Terms { project: "moon".into(), ..right() }, "the server runs another game (the projects' ids differ)"),
        (terms(), "the server needs a password"),
        (with_password("sesame"), "the password is wrong"),
        (right(), "the server is full (its limit is 1)"),
    ] {
        assert_eq!(server.refusal(terms), reason);
        assert!(matches!(server.next(), Event::Refused(_, told) if told == reason));
        server.talk_with(&mut player);
    }
}

#[test]
fn a_client_with_a_password_does_not_join_a_server_without_it() {
    assert_eq!(End::server(terms(), 1).refusal(with_password("x")), "the server has no password, and one was given");
}

#[test]
fn the_place_of_one_who_left_goes_to_the_next_under_a_new_number() {
    let mut server = End::server(terms(), 1);
    let (client, first) = server.admit(terms());
    drop(client);
    assert_eq!(server.leaving_of(first), "the client has quit");
    assert!(server.admit(terms()).1 > first);
}

#[test]
fn many_guesses_at_once_are_not_all_looked_at() {
    let (mut server, start) = (End::server(with_password("right"), 2), Instant::now());
    let mut player = server.admit(with_password("right"));
    let guess = |number: u32| End::client(server.address(), with_password(&number.to_string()));
    let reasons = Vec::from_iter(Vec::from_iter((0..12).map(guess)).iter_mut().map(|it| it.leaving_of(Peer::SERVER)));
    let looked_at = reasons.iter().filter(|reason| *reason == "the password is wrong").count();
    assert!((5..=5 + start.elapsed().as_secs() as usize / 2).contains(&looked_at), "{reasons:?}");
    assert_eq!(reasons.iter().filter(|reason| reason.starts_with("too many wrong passwords")).count(), 12 - looked_at);
    server.talk_with(&mut player);
    server.admit(with_password("right"));
}

#[test]
fn a_client_gives_up_when_nobody_answers() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let hasty = Terms { longest_silence: Duration::from_millis(400), ..terms() };
    assert!(End::client(silent.local_addr().unwrap(), hasty).leaving_of(Peer::SERVER).starts_with("no server answers"));
}

#[test]
fn a_server_that_ends_tells_its_clients_after_what_it_had_sent() {
    let mut server = End::server(terms(), 2);
    let mut clients = [server.admit(terms()), server.admit(terms())];
    clients.iter().for_each(|(_, peer)| server.send(*peer, b"last words".into()));
    drop(server);
    for (client, _) in &mut clients {
        assert_eq!(client.packet_from(Peer::SERVER), b"last words");
        assert_eq!(client.leaving_of(Peer::SERVER), "the server has shut down");
    }
}

#[test]
fn a_reason_arrives_short_and_with_no_control_characters() {
    let mut server = End::server(terms(), 1);
    let (mut client, peer) = server.admit(terms());
    server.close(peer, &format!("\u{1b}[2Jbye\n{}", "é".repeat(2000)));
    assert_eq!(client.leaving_of(Peer::SERVER), format!(" [2Jbye {}", "é".repeat(246)));
    assert!(server.leaving_of(peer).contains("bye"));
}
