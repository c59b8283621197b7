//! A world on show: the preview runtime, the draw scene that it feeds, and the thread that fetches what the scene lacks.
//! While a game runs, the preview rests and the game feeds the scene.

use std::sync::Arc;

use loam_edit::{Assets, ChangeSet, Waker};
use loam_player::ResourceLoader;
use loam_render::DrawScene;
use loam_runtime::{Changes, Preview};
use loam_scene::draw::DrawChange;
use loam_scene::{Key, World};

pub(crate) struct Stage {
    pub(crate) preview: Preview,
    pub(crate) scene: DrawScene,
    assets: Arc<Assets>,
    loader: ResourceLoader,
}

impl Stage {
    /// `waker` is called when a resource has arrived.
    pub(crate) fn new(assets: Arc<Assets>, waker: Waker) -> Self {
        let loader = ResourceLoader::new(assets.clone(), waker);
        Self { preview: Preview::new(assets.clone()), scene: DrawScene::new(), assets, loader }
    }

    pub(crate) fn load(&mut self, key: Key, world: &World) {
        self.preview.load(key, world, &mut |change| {
            let is_fresh = change == DrawChange::Clear;
            self.scene.apply(change);
            if is_fresh {
                self.scene.reserve(world.len());
            }
        });
    }

    /// Follows changes to the world that is loaded.
    pub(crate) fn update(&mut self, key: Key, world: &World, changes: &ChangeSet) {
        let rows = changes.rows.get(&key).map_or(&[][..], Vec::as_slice);
        self.preview.update(world, Changes { rows, assets: &changes.assets }, &mut |change| self.scene.apply(change));
    }

    /// Poses an entity by a clip, so many seconds from its start, or with `None` as its `Animator` says.
    pub(crate) fn scrub(&mut self, entity: Key, moment: Option<(Key, f32)>) {
        self.preview.scrub(entity, moment, &mut |change| self.scene.apply(change));
    }

    /// Fetches anew the resources that were made from these assets.
    pub(crate) fn refresh_resources(&mut self, changed: &[Key]) {
        self.loader.refresh(&self.scene, changed.iter().flat_map(|key| self.assets.resources_made_from(*key)));
    }

    /// Hands the scene what has arrived and asks for what it lacks. Returns the errors.
    pub(crate) fn poll_resources(&mut self) -> Vec<String> {
        self.loader.poll(&mut self.scene)
    }

    /// Polls until the scene lacks nothing.
    pub(crate) fn wait_for_resources(&mut self) -> Vec<String> {
        self.loader.wait(&mut self.scene)
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.loader.is_loading()
    }
}
