//! Encrypted connections between a game's server and its clients, over QUIC.
//!
//! A [`Host`] is either end. It works on a thread of its own, and none of its calls waits for the network. All that a
//! peer can make it hold or do has a bound, and a peer that goes past one is slowed or dropped alone.

mod address;
mod admission;
mod allowance;
mod client;
mod conditions;
mod congestion;
mod connection;
mod ending;
mod greeting;
mod host;
mod hub;
mod link;
mod quic;
mod server;
mod simulation;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use address::Address;
pub use conditions::Conditions;
pub use greeting::Terms;
pub use host::Host;
pub use hub::{Event, Peer};

/// What these locks guard stays sound even if a holder panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
