//! Telling a world that can be played from one that can only be watched.

use loam_edit::Assets;
use loam_scene::builtin::{BUTTON, TRIGGER};
use loam_scene::{AssetKind, Component, Key, KeySet, Library, World};

/// Whether a game that starts in this world could have a use for the keyboard or the mouse. In doubt, it could.
pub(super) fn may_take_input(assets: &Assets, key: Key, world: &World) -> bool {
    let (mut seen, mut waiting) = (KeySet::from_iter([key]), vec![key]);
    while let Some(user) = waiting.pop() {
        for used in assets.uses(user).into_iter().filter(|used| seen.insert(*used)) {
            let takes_input = match assets.kind(used) {
                Some(AssetKind::World) => true,
                Some(AssetKind::Script) => assets.script(used).is_some_and(|script| script.text.contains("Input")),
                Some(AssetKind::Type) => assets.type_world(used).is_some_and(|world| awaits_clicks(&world)),
                Some(AssetKind::Graph) => false,
                _ => continue,
            };
            if takes_input {
                return true;
            }
            waiting.push(used);
        }
    }
    awaits_clicks(world)
}

fn awaits_clicks(world: &World) -> bool {
    let awaits = |it: &Component| {
        it.class == BUTTON.id || (it.class == TRIGGER.id && TRIGGER.value(&it.values, "when") == "Click".into())
    };
    world.having(|class| *class == BUTTON.id || *class == TRIGGER.id).any(|(_, it)| it.components.iter().any(awaits))
}
