use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use loam_render::DrawScene;
use loam_scene::AssetSource;
use loam_scene::draw::{Resource, ResourceId};

use crate::Waker;

/// A thread that fetches the meshes, materials and textures that one draw scene lacks.
pub struct ResourceLoader {
    requests: Sender<ResourceId>,
    answers: Receiver<Answer>,
    unanswered: usize,
}

type Answer = (ResourceId, Result<Resource, String>);

impl ResourceLoader {
    /// `waker` is called when a resource has arrived.
    pub fn new(assets: Arc<dyn AssetSource>, waker: Waker) -> Self {
        let (requests, wanted) = mpsc::channel();
        let (sender, answers) = mpsc::channel();
        // One thread, so that a newer version of a resource never arrives before an older one.
        std::thread::spawn(move || {
            wanted.iter().try_for_each(|id| sender.send((id, assets.load_resource(id))).ok().map(|()| waker()))
        });
        Self { requests, answers, unanswered: 0 }
    }

    /// Fetches anew those of these resources that the scene knows.
    pub fn refresh(&mut self, scene: &DrawScene, stale: impl IntoIterator<Item = ResourceId>) {
        stale.into_iter().filter(|id| scene.knows(*id)).for_each(|id| self.request(id));
    }

    /// Hands the scene what has arrived and asks for what it lacks. Returns the errors.
    pub fn poll(&mut self, scene: &mut DrawScene) -> Vec<String> {
        let arrived = Vec::from_iter(self.answers.try_iter());
        self.accept(scene, arrived)
    }

    /// Polls until the scene lacks nothing.
    pub fn wait(&mut self, scene: &mut DrawScene) -> Vec<String> {
        let mut errors = self.poll(scene);
        while self.is_loading()
            && let Ok(answer) = self.answers.recv()
        {
            errors.extend(self.accept(scene, vec![answer]));
        }
        errors
    }

    pub fn is_loading(&self) -> bool {
        self.unanswered > 0
    }

    fn accept(&mut self, scene: &mut DrawScene, answers: Vec<Answer>) -> Vec<String> {
        let mut errors = Vec::new();
        for (id, answer) in answers {
            self.unanswered -= 1;
            scene.provide(answer.map_err(|error| errors.push(error)).unwrap_or(Resource::Missing(id)));
        }
        scene.take_wanted().into_iter().for_each(|id| self.request(id));
        errors
    }

    fn request(&mut self, id: ResourceId) {
        self.unanswered += usize::from(self.requests.send(id).is_ok());
    }
}
