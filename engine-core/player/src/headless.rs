use std::sync::Arc;

use loam_runtime::{Game, GameOptions, Output};
use loam_scene::{AssetSource, Key};

/// Steps a game as fast as it can, with no picture, sound or gamepad, until it quits or has run `frames` steps.
///
/// Without `frames` a script error ends it too, since that script may be the one that would have quit. Script errors go
/// to `output`; the error returned is why the game could not start.
pub fn run_headless(
    assets: Arc<dyn AssetSource>,
    world: Key,
    frames: Option<u64>,
    output: &mut dyn FnMut(Output),
) -> Result<(), String> {
    let entities = assets.load_world(world)?;
    let mut game = Game::start(assets, world, entities, GameOptions { camera: None, mirror: false })?;
    let (mut steps, mut has_failed) = (0, false);
    loop {
        game.take_sounds();
        for line in game.take_output() {
            has_failed |= matches!(line, Output::Error { .. });
            output(line);
        }
        if game.has_quit() || frames.map_or(has_failed, |frames| steps >= frames) {
            break;
        }
        game.step();
        steps += 1;
    }
    game.end();
    game.take_output().into_iter().for_each(output);
    Ok(())
}
