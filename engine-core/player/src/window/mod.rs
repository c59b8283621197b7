//! A game in a window of its own.
//!
//! Three things start side by side: the graphics device, the game with its first world, and the window system.

mod appearance;
mod controls;
mod full_screen;
mod graphics;
mod pointer;
mod screen;
mod viewer;

use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

use appearance::Appearance;
pub(crate) use appearance::title_of;
use graphics::Starting;
use viewer::Viewer;
use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::game_loop::Plan;
use crate::{Audience, Launch, PlayOptions, PlayThread, ResourceLoader, Role, Waker};

/// Plays until the window is closed, the game quits, or it has run its frames. Call it once, on the main thread.
///
/// The error returned is why the game could not start or be shown.
pub(crate) fn run_window(launch: Launch, audience: &mut dyn Audience) -> Result<(), String> {
    let Launch { assets, world, frames, saves, role } = launch;
    let graphics = Starting::begin();
    let (proxy, (wake, woken)) = (Arc::new(OnceLock::<EventLoopProxy<()>>::new()), mpsc::sync_channel(1));
    let waker: Waker = {
        let proxy = proxy.clone();
        Arc::new(move || {
            wake.try_send(()).ok();
            proxy.get().map(|proxy| proxy.send_event(()));
        })
    };

    // The game waits for the first picture, and the window for the game, so that a refusal shows no window.
    let loader = ResourceLoader::new(assets.clone(), waker.clone());
    // A server does not wait, so neither can its client.
    let starts_paused = matches!(role, Role::Alone);
    let plan = Plan {
        assets: assets.clone(),
        world,
        entities: None,
        options: PlayOptions { saves, role, stock: loader.stock(), ..PlayOptions::default() },
        starts_paused,
        most_steps: frames,
        breakpoints: None,
    };
    let game = PlayThread::follow(plan, waker);
    let event_loop = EventLoop::new().map_err(cannot_open)?;
    proxy.get_or_init(|| event_loop.create_proxy());
    let appearance = Appearance::of(&*assets, audience);
    while woken.recv_timeout(Duration::from_millis(100)).is_err() {
        if audience.wants_it_ended() {
            break;
        }
    }

    let mut viewer = Viewer::new(game, loader, graphics, appearance, assets.path(world), audience);
    let shown = if viewer.is_over() { Ok(()) } else { event_loop.run_app(&mut viewer).map_err(cannot_open) };
    viewer.finish().and(shown)
}

/// Whether a window can be expected to open. The error says why not.
pub fn check_display() -> Result<(), &'static str> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_one = cfg!(all(unix, not(target_os = "macos")));
    if needs_one && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err("neither DISPLAY nor WAYLAND_DISPLAY is set");
    }
    Ok(())
}

fn cannot_open(cause: impl std::fmt::Display) -> String {
    let cause = cause.to_string();
    // Winit leads with the line of its own source that met the error.
    let plain = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map(|(_, plain)| plain);
    format!("the window cannot open: {}", plain.unwrap_or(&cause))
}
