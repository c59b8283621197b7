use loam_scene::Key;

use super::asset::AssetHandle;
use super::call::Call;
use super::world::WorldHandle;
use super::{ApiSection, Argument, function};
use crate::vm::Outcome;

pub(super) static GAME: ApiSection = ApiSection {
    title: "Game",
    doc: "Several worlds can be alive at once, such as a level and a menu. All are drawn, through the first camera of \
          the newest one that has a camera. Each function takes a live world, or the asset that it was opened from. \
          Outside a game they do nothing.",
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
