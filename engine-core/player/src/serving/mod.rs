//! A server or a client with no window.

mod renewable;

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use loam_runtime::{Output, Speaker};
use loam_scene::{AssetSource, Library};
use renewable::Renewable;

use crate::game_loop::Plan;
use crate::{Audience, Control, Frame, Launch, NetworkState, PlayOptions, PlayThread, Role};

/// Gives a game's assets anew if they have changed since it was last asked.
pub(crate) type Updates<'a> = &'a mut dyn FnMut() -> Result<Option<Arc<dyn AssetSource>>, String>;

const BETWEEN_UPDATES: Duration = Duration::from_millis(200);

/// Serves until the game quits or has run its frames, and takes in the scripts and graphs of each update.
pub(crate) fn run_server(launch: Launch, updates: Updates<'_>, audience: &mut dyn Audience) -> Result<(), String> {
    let assets = Arc::new(Renewable::new(launch.assets.clone()));
    let (mut last_look, mut last_failure) = (Instant::now(), None);
    run_in_real_time(Launch { assets: assets.clone(), ..launch }, audience, |game, audience| {
        if last_look.elapsed() < BETWEEN_UPDATES {
            return;
        }
        match updates() {
            Ok(None) => {}
            Ok(Some(latest)) => {
                take_in(latest, &assets, game, audience);
                last_failure = None;
            }
            Err(cause) if last_failure.as_ref() == Some(&cause) => {}
            Err(cause) => {
                audience.hear(Output::warning(format!("The server keeps the scripts that it has: {cause}")));
                last_failure = Some(cause);
            }
        }
        last_look = Instant::now();
    })
}

fn take_in(latest: Arc<dyn AssetSource>, assets: &Renewable, game: &PlayThread, audience: &mut dyn Audience) {
    let changed = assets.renew(latest);
    if !changed.is_empty() {
        game.send(Control::Reload(changed.iter().map(|(key, _)| *key).collect()));
    }
    for (key, name) in changed {
        match assets.script(key).and_then(|script| script.error.clone()) {
            Some(error) => audience.hear(Output::warning(format!("{error} (it was not reloaded)"))),
            None if assets.info(key).is_none() => audience.note(&format!("Removed {name}")),
            None => audience.note(&format!("Reloaded {name}")),
        }
    }
}

/// The game has a thread of its own, so that neither `attend` nor a slow reader of its output holds it up.
pub(crate) fn run_in_real_time(
    Launch { assets, world, frames, saves, role }: Launch,
    audience: &mut dyn Audience,
    mut attend: impl FnMut(&PlayThread, &mut dyn Audience),
) -> Result<(), String> {
    let is_open = matches!(&role, Role::Server { password, .. } if password.is_empty());
    let options = PlayOptions { saves, role, headless: true, ..PlayOptions::default() };
    let plan =
        Plan { assets, world, entities: None, options, starts_paused: false, most_steps: frames, breakpoints: None };
    let (wake, woken) = mpsc::sync_channel(1);
    let game = PlayThread::follow(plan, Arc::new(move || wake.try_send(()).unwrap_or_default()));
    let mut has_told_address = false;
    let mut tell = |frame: Frame, audience: &mut dyn Audience| {
        if let Some(NetworkState::Serving { address, .. }) = frame.network
            && !std::mem::replace(&mut has_told_address, true)
        {
            audience.hear(Output::Print {
                text: format!("Listening on {address}"),
                entity: None,
                speaker: Speaker::Other,
            });
            if is_open && !address.ip().to_canonical().is_loopback() {
                audience
                    .hear(Output::warning(format!("There is no password, so anyone who can reach {address} can join")));
            }
        }
        frame.network_log.iter().for_each(|line| audience.note(line));
        frame.output.into_iter().for_each(|output| audience.hear(output));
        frame.refusal.map_or(Ok(frame.has_ended), Err)
    };
    while !tell(game.take_frame(), audience)? && !audience.wants_it_ended() {
        attend(&game, audience);
        woken.recv_timeout(BETWEEN_UPDATES / 2).ok();
    }
    tell(game.stop(), audience).map(drop)
}
