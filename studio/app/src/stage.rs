//! A world on show: the preview runtime, the draw scene that it feeds, and the thread that fetches what the scene lacks.
//! While a game runs, the preview rests and the game feeds the scene.

use std::sync::Arc;

use loam_edit::{Assets, ChangeSet, Waker};
use loam_player::{ResourceLoader, Stock};
use loam_render::DrawScene;
use loam_runtime::{Backdrop, Changes, Preview};
use loam_scene::draw::{DrawChange, Environment};
use loam_scene::{Key, World};

pub(crate) struct Stage {
    pub(crate) preview: Preview,
    pub(crate) scene: DrawScene,
    /// The world around a type that is edited in place.
    surroundings: Option<(Key, Preview, Backdrop)>,
    assets: Arc<Assets>,
    loader: ResourceLoader,
}

impl Stage {
    /// `waker` is called when a resource has arrived.
    pub(crate) fn new(assets: Arc<Assets>, waker: Waker) -> Self {
        let loader = ResourceLoader::new(assets.clone(), waker);
        Self { preview: Preview::new(assets.clone()), scene: DrawScene::new(), surroundings: None, assets, loader }
    }

    pub(crate) fn load(&mut self, key: Key, world: &World) {
        if let Some((_, around, _)) = self.surroundings.take() {
            around.discard(&mut |change| self.scene.apply(change));
        }
        self.preview.load(key, world, &mut |change| {
            let is_fresh = change == DrawChange::Clear;
            self.scene.apply(change);
            if is_fresh {
                self.scene.reserve(world.len());
            }
        });
    }

    /// Draws another world around the one that is loaded, with its sky, until the next load.
    pub(crate) fn surround(&mut self, key: Key, world: &World, backdrop: Backdrop) {
        let around =
            self.preview.surround(key, world, backdrop, &mut |change| self.scene.apply(subdued(change, backdrop)));
        self.surroundings = Some((key, around, backdrop));
    }

    /// The world that is drawn around the one that is loaded.
    pub(crate) fn surroundings(&self) -> Option<Key> {
        self.surroundings.as_ref().map(|(key, ..)| *key)
    }

    /// Follows changes to the world that is loaded.
    pub(crate) fn update(&mut self, key: Key, world: &World, changes: &ChangeSet) {
        let changes_of =
            |key: Key| Changes { rows: changes.rows.get(&key).map_or(&[], Vec::as_slice), assets: &changes.assets };
        self.preview.update(world, changes_of(key), &mut |change| match change {
            DrawChange::Environment(_) if self.surroundings.is_some() => {}
            change => self.scene.apply(change),
        });
        if let Some((key, around, backdrop)) = &mut self.surroundings
            && let Ok(world) = self.assets.world(*key)
        {
            around.update(&world, changes_of(*key), &mut |change| self.scene.apply(subdued(change, *backdrop)));
            // The console had this while that world was open.
            around.take_output();
        }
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

    /// Where a game puts what it loads ahead for this stage.
    pub(crate) fn stock(&self) -> Stock {
        self.loader.stock()
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.loader.is_loading()
    }
}

/// Dims the surroundings, and has their lights and sun follow them into the type's space.
fn subdued(mut change: DrawChange, Backdrop { matrix, .. }: Backdrop) -> DrawChange {
    const DIMMED: f32 = 0.22;
    match &mut change {
        DrawChange::Instance(_, instance) => instance.tint[..3].iter_mut().for_each(|part| *part *= DIMMED),
        DrawChange::Sprite(_, sprite) => sprite.color[..3].iter_mut().for_each(|part| *part *= DIMMED),
        DrawChange::Cloud(_, cloud) => cloud.specks.iter_mut().for_each(|speck| speck.color[3] *= DIMMED),
        DrawChange::Light(_, light) => light.range *= matrix.matrix3.determinant().abs().cbrt(),
        DrawChange::Environment(Environment { towards_sun, .. }) => {
            *towards_sun = matrix.transform_vector3(*towards_sun).normalize_or(*towards_sun);
        }
        _ => {}
    }
    change
}
