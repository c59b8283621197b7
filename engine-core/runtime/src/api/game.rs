use loam_scene::Key;

use super::asset::AssetHandle;
use super::call::Call;
use super::world::WorldHandle;
use super::{ApiSection, Argument, function};
use crate::vm::Outcome;

pub(super) static GAME: ApiSection = ApiSection {
    title: "Game",
    doc: "Several worlds can be alive at once, such as a level and a menu. All are drawn, through the first camera of \
          the newest one that has a camera, and with that one's sky, light and effects. A function that takes a world \
          takes a live one, or the asset that it was opened from. Outside a game they do nothing.",
    members: &[
        function(
            "Game.Activate(world: Asset | World): World",
            "Opens a world, or resumes it if it is alive.",
            |call| {
                let key = world_or_asset(call)?;
                call.give(call.vm.play().map(|play| play.activate(call.vm, key)).transpose()?.map(WorldHandle))
            },
        ),
        function(
            "Game.Preload(world: Asset | World): number",
            "Loads a world in the background, with its meshes and textures, and tells how far that is, from 0 to 1. At 1, \
             `Game.Activate` need not wait. In a headless game or a test it is 1 at once.",
            |call| {
                let key = world_or_asset(call)?;
                call.give(call.vm.play().map_or(Ok(1.0), |play| play.preload(key))?)
            },
        ),
        function(
            "Game.Pause(world: Asset | World)",
            "Stops its updates, timers, physics and sounds. It is still drawn.",
            |call| {
                let key = world_or_asset(call)?;
                let Some(play) = call.vm.play() else { return call.give(()) };
                play.set_paused(call.vm, play.live_world(key).ok_or("The world is not alive")?, true);
                call.give(())
            },
        ),
        function("Game.IsPaused(world: Asset | World): boolean", "Whether it is alive and paused.", |call| {
            let key = world_or_asset(call)?;
            call.give(
                call.vm.play().is_some_and(|play| play.live_world(key).is_some_and(|world| play.is_paused(world))),
            )
        }),
        function(
            "Game.Destroy(world: Asset | World)",
            "Closes it within this step, once the running callbacks have returned. Its asset can be activated anew at \
             once, which restarts a level. The game ends with its last world. A world that is not alive is left alone.",
            |call| {
                // Two scripts may well end a level in the same step.
                let (key, play) = (world_or_asset(call)?, call.vm.play());
                call.give(play.and_then(|play| play.live_world(key).map(|world| play.doom(world))))
            },
        ),
        function("Game.Quit()", "Ends the game after this step.", |call| {
            call.give(call.vm.play().map(|play| play.has_quit.set(true)))
        }),
        function("Game.GetVolume(): number", "What every sound is scaled by. It is 1 at the start.", |call| {
            call.give(call.vm.play().map_or(1.0, |play| play.served.volume.get()))
        }),
        function("Game.SetVolume(volume: number)", "A number outside 0 to 1 counts as the nearer of those.", |call| {
            let volume: f64 = call.arg(0)?;
            if volume.is_nan() {
                return Err("Game.SetVolume: 'volume' must be from 0 to 1, not NaN".into());
            }
            call.give(call.vm.play().map(|play| play.served.volume.set(volume.clamp(0.0, 1.0))))
        }),
        function("Game.IsFullScreen(): boolean", "It follows F11 and Alt+Enter too.", |call| {
            call.give(call.vm.play().is_some_and(|play| play.served.is_full_screen()))
        }),
        function(
            "Game.SetFullScreen(fullScreen: boolean)",
            "Switches the game's window. In the editor or with no window, only `Game.IsFullScreen` changes.",
            |call| {
                let is_on = call.arg(0)?;
                call.give(call.vm.play().map(|play| play.served.switch_full_screen(is_on)))
            },
        ),
        function("Game.IsPlaying(): boolean", "False in the editor's preview and in an edit script.", |call| {
            call.give(call.vm.play().is_some())
        }),
    ],
};

fn world_or_asset(call: &Call<'_>) -> Outcome<Key> {
    let world = WorldHandle::from_argument(&call.raw(0)).map(|world| world.0);
    let asset = || AssetHandle::from_argument(&call.raw(0)).map(|asset| asset.0);
    world.or_else(asset).ok_or_else(|| call.refuse(0, "a world, or a world's asset from a Field.Asset"))
}
