//! Using what was read, as the editor and a game would.

use std::sync::Arc;

use loam_edit::Assets;
use loam_runtime::{Game, GameOptions, Preview};
use loam_scene::animation::Track;
use loam_scene::{Key, MeshData, Pose, Transform, World};

pub(super) fn world(assets: &Arc<Assets>, key: Key, world: Arc<World>) {
    for entity in world.walk(None).take(100) {
        world.world_matrix(Some(entity));
    }
    Preview::new(assets.clone()).load(key, &world, &mut drop);
    if let Ok(mut game) = Game::start(assets.clone(), key, world, GameOptions::default()) {
        (0..3).for_each(|_| game.step());
        game.draw(&mut drop);
        game.end();
    }
}

pub(super) fn mesh(mesh: &MeshData) {
    let matrix = Transform::IDENTITY.matrix();
    let joints = vec![matrix; mesh.skin.as_ref().map_or(0, |skin| skin.inverse_binds.len())];
    mesh.bounds();
    assert!(mesh.posed(matrix, &Pose { joints, weights: vec![1.0] }).is_consistent());
}

pub(super) fn track(track: &Track) {
    for time in [-1.0, 0.0, 0.5, 1e9] {
        track.sample(time);
    }
}
