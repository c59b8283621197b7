//! Runs a game in real time, with sound and gamepads.
//!
//! A [`PlayThread`] owns the game. Whoever shows it, the editor's viewport or a window of its own, sends it [`Control`]s and
//! takes [`Frame`]s, so a slow picture never slows the game and a slow game never freezes the window.
//! Its [`Role`] makes it a server or a client. [`run_headless`] needs no device at all.
//! [`main`] is the program that ships with a game.

mod clock;
mod control;
mod debugging;
mod frame;
mod game_loop;
mod gamepads;
mod headless;
mod inbox;
mod launch;
mod loading;
mod network;
mod packed;
mod play_thread;
mod program;
mod saves;
mod serving;
mod sound;
mod window;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use clock::StepClock;
pub use control::{Control, DebugControl};
pub use frame::{DebugEvent, Frame};
pub use game_loop::PlayOptions;
pub use gamepads::Gamepads;
pub use headless::run_headless;
pub use launch::{Audience, Launch};
pub use loading::{ResourceLoader, Stock};
pub use loam_net::{Address, Conditions};
use loam_runtime::Output;
use loam_scene::ScriptError;
pub use network::{NetworkState, Role};
pub use packed::PackedAssets;
pub use play_thread::PlayThread;
pub use program::{PlayArguments, ServeArguments, Terminal, alert, main};
pub use saves::{clear_saves, save_folder};
pub use sound::{Audition, AuditionState, Mixer};
pub use window::check_display;

/// Called from another thread when there is something to collect.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// What these locks guard stays sound even if a holder panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A failure of the asset at `path`, which no script is to blame for.
fn asset_error(path: String, message: String) -> Output {
    Output::error(ScriptError { script: None, name: path, line: None, message }, None)
}
