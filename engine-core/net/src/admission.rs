//! What a server spends on those who have not joined yet.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use tokio::task::AbortHandle;

use crate::allowance::Allowance;

/// Where a client comes from. One household has a whole /64 of IPv6 addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Origin(IpAddr);

/// The handshakes under way, oldest first.
#[derive(Default)]
pub(crate) struct Handshakes(Vec<(Origin, AbortHandle)>);

/// The wrong passwords that each origin may still try.
#[derive(Default)]
pub(crate) struct Guesses(HashMap<Option<Origin>, Allowance>);

const MOST_HANDSHAKES: usize = 256;
const FREE_GUESSES: f64 = 5.0;
const GUESSES_A_SECOND: f64 = 0.5;
/// Any further origins share one allowance.
const MOST_GUESSERS: usize = 4096;

impl From<IpAddr> for Origin {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            four => four,
        })
    }
}

impl Handshakes {
    /// Room is made at the cost of the origin that has the most, so those who stall cannot keep others out.
    pub(crate) fn add(&mut self, origin: Origin, task: AbortHandle) {
        self.0.retain(|(_, task)| !task.is_finished());
        if self.0.len() >= MOST_HANDSHAKES {
            let mut counts = HashMap::<Origin, usize>::new();
            self.0.iter().for_each(|(origin, _)| *counts.entry(*origin).or_default() += 1);
            if let Some(oldest) = (0..self.0.len()).rev().max_by_key(|index| counts[&self.0[*index].0]) {
                self.0.remove(oldest).1.abort();
            }
        }
        self.0.push((origin, task));
    }
}

impl Guesses {
    /// How long it is until a password from there may be looked at.
    pub(crate) fn wait(&mut self, origin: Origin) -> Duration {
        let key = self.key(origin);
        self.0.get_mut(&key).map_or(Duration::ZERO, |allowance| allowance.wait_for(1.0))
    }

    pub(crate) fn note_wrong(&mut self, origin: Origin) {
        self.0.retain(|_, allowance| !allowance.is_whole());
        let key = self.key(origin);
        self.0.entry(key).or_insert_with(|| Allowance::new(GUESSES_A_SECOND, FREE_GUESSES)).spend(1.0);
    }

    fn key(&self, origin: Origin) -> Option<Origin> {
        Some(origin).filter(|_| self.0.len() < MOST_GUESSERS || self.0.contains_key(&Some(origin)))
    }
}
