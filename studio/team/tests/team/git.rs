//! The wrapper around `git`, against real repositories.

mod addresses;
#[cfg(unix)]
mod apart;
#[cfg(unix)]
mod environment;
mod fixture;
#[cfg(unix)]
mod large;
#[cfg(unix)]
mod leftovers;
mod local;
#[cfg(unix)]
mod network;
#[cfg(unix)]
mod server;
mod sharing;
