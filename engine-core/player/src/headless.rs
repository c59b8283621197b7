use loam_runtime::{Game, GameOptions, Output, Services};

use crate::saves::SaveWriter;
use crate::serving::run_in_real_time;
use crate::{Audience, Launch, Role};

/// Steps a game as fast as it can, with no picture, sound or gamepad, until it quits or has run its frames.
///
/// Without a last frame a script error ends it too, since that script may be the one that would have quit. Nothing loads
/// in the background, so the same saves give the same run. The error returned is why the game could not start.
///
/// A server or client runs in real time instead, and outlives script errors.
pub fn run_headless(launch: Launch, audience: &mut dyn Audience) -> Result<(), String> {
    if !matches!(launch.role, Role::Alone) {
        return run_in_real_time(launch, audience, |_, _| {});
    }
    let Launch { assets, world, frames, saves, .. } = launch;
    let entities = assets.load_world(world)?;
    let (mut writer, saves) = SaveWriter::open(saves);
    writer.take_output().into_iter().for_each(|line| audience.hear(line));
    let services = Services { saves, names_by_path: true, ..Services::default() };
    let mut game = Game::start_with(assets, world, entities, GameOptions::default(), services)?;
    let (mut steps, mut has_failed) = (0, false);
    loop {
        game.take_sounds();
        writer.write(game.take_save_changes());
        for line in game.take_output().into_iter().chain(writer.take_output()) {
            has_failed |= matches!(line, Output::Error { .. });
            audience.hear(line);
        }
        if game.has_quit() || frames.map_or(has_failed, |frames| steps >= frames) || audience.wants_it_ended() {
            break;
        }
        game.step();
        steps += 1;
    }
    game.end();
    writer.write(game.take_save_changes());
    writer.finish();
    game.take_output().into_iter().chain(writer.take_output()).for_each(|line| audience.hear(line));
    Ok(())
}
