use std::collections::VecDeque;
use std::ops::Deref;
use std::time::{Duration, Instant};

use loam_net::{Address, Conditions, Event, Host, Peer, Terms};

/// Only so that a fault fails a test rather than hanging it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// A host whose events are taken one at a time.
pub(crate) struct End {
    host: Host,
    events: VecDeque<Event>,
}

pub(crate) fn terms() -> Terms {
    Terms {
        version: 7,
        project: "farm".into(),
        password: String::new(),
        largest_from_client: 64 << 10,
        largest_from_server: 8 << 20,
        longest_silence: PATIENCE,
    }
}

pub(crate) fn with_password(password: &str) -> Terms {
    Terms { password: password.into(), ..terms() }
}

pub(crate) fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

impl End {
    pub(crate) fn server(terms: Terms, most_clients: usize) -> Self {
        Self { host: Host::listen(&Address::loopback(0), terms, most_clients).unwrap(), events: VecDeque::new() }
    }

    pub(crate) fn client(address: std::net::SocketAddr, terms: Terms) -> Self {
        Self { host: Host::connect(&address.into(), terms, Conditions::default()).unwrap(), events: VecDeque::new() }
    }

    /// A new client of this server, and what the server calls it.
    pub(crate) fn admit(&mut self, terms: Terms) -> (Self, Peer) {
        let mut client = Self::client(self.address(), terms);
        assert_eq!(client.next(), Event::Joined(Peer::SERVER, self.address()));
        let own = client.address();
        let peer = self.first(|event| match event {
            Event::Joined(peer, address) if *address == own => Some(*peer),
            _ => None,
        });
        (client, peer)
    }

    /// Why this server turns such a client away.
    pub(crate) fn refusal(&self, terms: Terms) -> String {
        let Event::Left(Peer::SERVER, reason) = Self::client(self.address(), terms).next() else { panic!("it joined") };
        reason
    }

    pub(crate) fn next(&mut self) -> Event {
        self.first(|event| Some(event.clone()))
    }

    pub(crate) fn packet_from(&mut self, peer: Peer) -> Vec<u8> {
        self.first(|event| match event {
            Event::Packet(from, packet) if *from == peer => Some(packet.clone()),
            Event::Left(from, reason) if *from == peer => panic!("it left: {reason}"),
            _ => None,
        })
    }

    pub(crate) fn leaving_of(&mut self, peer: Peer) -> String {
        self.first(|event| match event {
            Event::Left(from, reason) if *from == peer => Some(reason.clone()),
            _ => None,
        })
    }

    /// Checks that packets still pass both ways between this server and a client.
    pub(crate) fn talk_with(&mut self, (client, peer): &mut (Self, Peer)) {
        client.send(Peer::SERVER, b"ping".into());
        assert_eq!(self.packet_from(*peer), b"ping");
        self.send(*peer, b"pong".into());
        assert_eq!(client.packet_from(Peer::SERVER), b"pong");
    }

    /// Waits for the first event that gives something. The others stay.
    fn first<T>(&mut self, pick: impl Fn(&Event) -> Option<T>) -> T {
        let mut found = None;
        wait_until(|| {
            self.events.extend(self.host.take_events());
            found = self.events.iter().enumerate().find_map(|(index, event)| Some((index, pick(event)?)));
            found.is_some()
        });
        let (index, picked) = found.unwrap();
        self.events.remove(index);
        picked
    }
}

impl Deref for End {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}
