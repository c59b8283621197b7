//! Tests of the crate through its public interface. Every socket is on loopback, at a port that the test was given.
#![allow(clippy::unwrap_used)]

mod addresses;
mod bare;
mod joining;
mod misbehaving;
mod sending;
mod support;
