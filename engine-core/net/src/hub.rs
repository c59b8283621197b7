//! What a host's thread shares with its owner.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Mutex;

use tokio::sync::OwnedSemaphorePermit;

use crate::link::Link;
use crate::{Conditions, lock};

/// The other end of a connection. A server never gives out a number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Peer(pub u64);

impl Peer {
    /// A client's only peer.
    pub const SERVER: Self = Self(0);
}

/// Reasons are in lower case, to go after a colon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Joined(Peer, SocketAddr),
    /// Reliable packets come whole, once and in order. Datagrams come among them, or not at all.
    Packet(Peer, Vec<u8>),
    /// The last that is heard of a peer, whichever end closed. A client that could not join hears only this.
    Left(Peer, String),
    /// A server has turned someone away. Of many in a short time, only the first are told.
    Refused(SocketAddr, String),
}

#[derive(Default)]
pub(crate) struct Hub {
    /// Each holds its place in its peer's share of the queue.
    events: Mutex<Vec<(Event, Option<OwnedSemaphorePermit>)>>,
    pub(crate) links: Mutex<HashMap<Peer, Link>>,
    pub(crate) conditions: Mutex<Conditions>,
}

impl Hub {
    pub(crate) fn tell(&self, event: Event, place: Option<OwnedSemaphorePermit>) {
        lock(&self.events).push((event, place));
    }

    pub(crate) fn take_events(&self) -> Vec<Event> {
        let events = std::mem::take(&mut *lock(&self.events));
        events.into_iter().map(|(event, _)| event).collect()
    }
}
