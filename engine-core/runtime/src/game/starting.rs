use std::sync::Arc;

use glam::Affine3A;
use loam_scene::draw::Lens;
use loam_scene::{AssetSource, Key, World};

use super::play::Play;
use crate::debug::Debugging;
use crate::{Game, Services};

#[derive(Clone, Copy, Debug, Default)]
pub struct GameOptions {
    /// Takes the place of the first world's camera.
    pub camera: Option<(Affine3A, Lens)>,
    /// Serves for as long as no world has a camera.
    pub spare_camera: Option<(Affine3A, Lens)>,
    /// Whether anyone will call [`Game::take_mirror`].
    pub mirror: bool,
}

impl Game {
    /// Runs `OnInit` and `OnStart`. If the world has problems nothing runs, and the error gives one a line.
    pub fn start(
        assets: Arc<dyn AssetSource>,
        world: Key,
        entities: Arc<World>,
        options: GameOptions,
    ) -> Result<Self, String> {
        Self::start_with(assets, world, entities, options, Services::default())
    }

    /// As [`Game::start`].
    pub fn start_with(
        assets: Arc<dyn AssetSource>,
        world: Key,
        entities: Arc<World>,
        options: GameOptions,
        services: Services,
    ) -> Result<Self, String> {
        let game = Self::served(assets, options, services)?;
        game.play.open_world(world, entities, options.camera)?;
        game.play.catch_up(&game.vm);
        Ok(game)
    }

    pub(super) fn served(
        assets: Arc<dyn AssetSource>,
        options: GameOptions,
        services: Services,
    ) -> Result<Self, String> {
        let game = Self::without_worlds(assets, options)?;
        if let Some((debugger, breakpoints)) = game.play.served.accept(services) {
            Debugging::attach(&game.vm, debugger, breakpoints).map_err(|error| format!("Lua cannot start: {error}"))?;
        }
        Ok(game)
    }

    pub(super) fn without_worlds(assets: Arc<dyn AssetSource>, options: GameOptions) -> Result<Self, String> {
        let (vm, play) = Play::new(assets, options).map_err(|error| format!("Lua cannot start: {error}"))?;
        Ok(Self { _alarm: Some(vm.start_alarm()), vm, play })
    }
}
