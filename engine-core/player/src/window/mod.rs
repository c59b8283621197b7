//! A game in a window of its own.

mod controls;
mod pointer;
mod screen;
mod viewer;

use std::sync::{Arc, mpsc};

use loam_runtime::Output;
use loam_scene::builtin::PROJECT_SETTINGS;
use loam_scene::{AssetSource, Key};
use viewer::Viewer;
use winit::event_loop::EventLoop;

use crate::game_loop::Plan;
use crate::{PlayOptions, PlayThread, ResourceLoader, Waker};

/// Plays until the window is closed, the game quits, or it has run `frames` steps. Call it once, on the main thread.
///
/// Script errors go to `output`; the error returned is why the game could not start or be shown.
pub fn run_window(
    assets: Arc<dyn AssetSource>,
    world: Key,
    frames: Option<u64>,
    output: &mut dyn FnMut(Output),
) -> Result<(), String> {
    let entities = assets.load_world(world)?;
    let event_loop = EventLoop::new().map_err(cannot_open)?;
    let (proxy, (wake, woken)) = (event_loop.create_proxy(), mpsc::sync_channel(1));
    let waker: Waker = Arc::new(move || {
        wake.try_send(()).ok();
        proxy.send_event(()).ok();
    });

    // The game waits for the first picture, and the window for the game, so that a refusal shows no window.
    let options = PlayOptions::default();
    let plan = Plan {
        assets: assets.clone(),
        world,
        entities,
        options,
        starts_paused: true,
        most_steps: frames,
        breakpoints: None,
    };
    let game = PlayThread::follow(plan, waker.clone());
    woken.recv().ok();

    let title = match PROJECT_SETTINGS.value(&assets.settings(), "title").as_str().map(str::trim) {
        None | Some("") => "Loam".to_owned(),
        Some(title) => title.replace(char::is_control, " "),
    };
    let place = assets.path(world);
    let mut viewer = Viewer::new(game, ResourceLoader::new(assets, waker), title, place, output);
    let shown = if viewer.is_over() { Ok(()) } else { event_loop.run_app(&mut viewer).map_err(cannot_open) };
    viewer.finish().and(shown)
}

fn cannot_open(cause: impl std::fmt::Display) -> String {
    let cause = cause.to_string();
    // Winit leads with the line of its own source that met the error.
    let plain = cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map(|(_, plain)| plain);
    format!("the window cannot open: {}", plain.unwrap_or(&cause))
}
