//! The tracked files, in real repositories.

mod by_hand;
mod costs;
mod data;
mod fixture;
mod foreign;
mod form;
mod history;
mod random;
mod refusals;
mod round_trip;
