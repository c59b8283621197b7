//! The `loam` binary, run as a user or a build script runs it.
#![allow(clippy::unwrap_used)]

mod architecture;
mod arena;
mod assets;
mod bad_input;
mod blockout;
mod building;
mod display;
mod effects;
mod exporting;
#[cfg(unix)]
mod faults;
mod fuzz_seeds;
mod handing_over;
mod importing;
#[cfg(target_os = "linux")]
mod limits;
mod lunar_cargo;
mod manual;
mod navigation;
#[cfg(target_os = "linux")]
mod packaging;
mod parity;
#[cfg(target_os = "linux")]
mod pictures;
mod platformer;
mod player;
mod playing;
mod rendering;
mod running;
mod sample;
mod scripting;
mod serving;
mod shapes;
#[cfg(unix)]
mod strangers;
mod support;
#[cfg(unix)]
mod teams;
mod terrain;
mod testing;
mod window;
mod xml;
