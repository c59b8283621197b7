//! Tests of the player, with real Lua and kira's mock backend. The window is tested end to end, through `loam play`.

#![allow(clippy::unwrap_used)]

mod clock;
mod loading;
mod mixing;
mod playing;
mod preloading;
mod project;
mod saving;
mod serving;
