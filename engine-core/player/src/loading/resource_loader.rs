use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use loam_render::DrawScene;
use loam_scene::AssetSource;
use loam_scene::draw::{Resource, ResourceId};

use super::Stock;
use super::stock::Shelf;
use crate::Waker;

/// A thread that fetches the meshes, materials and textures that one draw scene lacks.
pub struct ResourceLoader {
    requests: Sender<Arc<Shelf>>,
    answers: Receiver<Answer>,
    unanswered: usize,
    stock: Stock,
}

type Answer = (ResourceId, Result<Resource, String>);

impl ResourceLoader {
    /// `waker` is called when a resource has arrived.
    pub fn new(assets: Arc<dyn AssetSource>, waker: Waker) -> Self {
        let (requests, wanted) = mpsc::channel::<Arc<Shelf>>();
        let (sender, answers) = mpsc::channel();
        // One thread, so that a newer version of a resource never arrives before an older one.
        std::thread::spawn(move || {
            let mut answers = wanted.iter().map(|shelf| (shelf.id(), shelf.fill(&*assets).clone()));
            answers.try_for_each(|answer| sender.send(answer).ok().map(|()| waker()))
        });
        Self { requests, answers, unanswered: 0, stock: Stock::default() }
    }

    /// For the game that feeds the scene. What it has loaded ahead shows in the very frame that first needs it.
    pub fn stock(&self) -> Stock {
        self.stock.clone()
    }

    /// Fetches anew those of these resources that the scene knows.
    pub fn refresh(&mut self, scene: &DrawScene, stale: impl IntoIterator<Item = ResourceId>) {
        for id in stale {
            self.stock.discard(id);
            if scene.knows(id) {
                self.request(Shelf::empty(id));
            }
        }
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

    fn accept(&mut self, scene: &mut DrawScene, mut answers: Vec<Answer>) -> Vec<String> {
        self.unanswered -= answers.len();
        let mut errors = Vec::new();
        loop {
            for (id, answer) in answers.drain(..) {
                scene.provide(answer.map_err(|error| errors.push(error)).unwrap_or(Resource::Missing(id)));
            }
            for id in scene.take_wanted() {
                let shelf = self.stock.claim(id);
                match shelf.get().cloned() {
                    Some(answer) => answers.push((id, answer)),
                    None => self.request(shelf),
                }
            }
            if answers.is_empty() {
                return errors;
            }
        }
    }

    fn request(&mut self, shelf: Arc<Shelf>) {
        self.unanswered += usize::from(self.requests.send(shelf).is_ok());
    }
}
