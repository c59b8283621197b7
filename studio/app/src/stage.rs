//! A world on show: the preview runtime, the draw scene that it feeds, and the thread that fetches what the scene lacks.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use loam_edit::{Assets, ChangeSet, Waker};
use loam_render::DrawScene;
use loam_runtime::{Changes, Preview};
use loam_scene::draw::{Resource, ResourceId};
use loam_scene::{Key, World};

pub(crate) struct Stage {
    pub(crate) preview: Preview,
    pub(crate) scene: DrawScene,
    assets: Arc<Assets>,
    requests: Sender<ResourceId>,
    answers: Receiver<Answer>,
    unanswered: usize,
}

type Answer = (ResourceId, loam_edit::Result<Resource>);

impl Stage {
    /// `waker` is called when a resource has arrived.
    pub(crate) fn new(assets: Arc<Assets>, waker: Waker) -> Self {
        let (requests, wanted) = mpsc::channel();
        let (sender, answers) = mpsc::channel();
        let source = assets.clone();
        // One thread, so that a newer version of a resource never arrives before an older one.
        std::thread::spawn(move || {
            wanted.iter().try_for_each(|id| sender.send((id, source.resource(id))).ok().map(|()| waker()))
        });
        Self {
            preview: Preview::new(assets.clone()),
            scene: DrawScene::new(),
            assets,
            requests,
            answers,
            unanswered: 0,
        }
    }

    pub(crate) fn load(&mut self, key: Key, world: &World) {
        self.preview.load(key, world, &mut |change| self.scene.apply(change));
    }

    /// Follows changes to the world that is loaded.
    pub(crate) fn update(&mut self, key: Key, world: &World, changes: &ChangeSet) {
        let rows = changes.rows.get(&key).map_or(&[][..], Vec::as_slice);
        self.preview.update(world, Changes { rows, assets: &changes.assets }, &mut |change| self.scene.apply(change));
    }

    /// Fetches anew the resources that were made from these assets.
    pub(crate) fn refresh_resources(&mut self, changed: &[Key]) {
        for id in Vec::from_iter(changed.iter().flat_map(|key| self.assets.resources_made_from(*key))) {
            if self.scene.knows(id) {
                self.request(id);
            }
        }
    }

    /// Hands the scene what has arrived and asks for what it lacks. Returns the errors.
    pub(crate) fn poll_resources(&mut self) -> Vec<String> {
        let arrived = Vec::from_iter(self.answers.try_iter());
        self.accept(arrived)
    }

    /// Polls until the scene lacks nothing.
    pub(crate) fn wait_for_resources(&mut self) -> Vec<String> {
        let mut errors = self.poll_resources();
        while self.is_loading()
            && let Ok(answer) = self.answers.recv()
        {
            errors.extend(self.accept(vec![answer]));
        }
        errors
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.unanswered > 0
    }

    fn accept(&mut self, answers: Vec<Answer>) -> Vec<String> {
        let mut errors = Vec::new();
        for (id, answer) in answers {
            self.unanswered -= 1;
            self.scene.provide(answer.map_err(|error| errors.push(error.to_string())).unwrap_or(Resource::Missing(id)));
        }
        self.scene.take_wanted().into_iter().for_each(|id| self.request(id));
        errors
    }

    fn request(&mut self, id: ResourceId) {
        self.unanswered += usize::from(self.requests.send(id).is_ok());
    }
}
