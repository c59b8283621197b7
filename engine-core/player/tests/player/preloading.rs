//! The project here holds each mesh back until the test lets it through, so nothing depends on how fast threads are.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use loam_player::{PlayOptions, PlayThread, ResourceLoader};
use loam_render::DrawScene;
use loam_runtime::Output;
use loam_scene::draw::{DrawChange, Resource};
use loam_scene::*;

use crate::project::{Content, PATIENCE, Project, waker};

struct Game {
    thread: PlayThread,
    wakes: Receiver<()>,
    scene: DrawScene,
    has_level: bool,
    loader: ResourceLoader,
    /// Each message lets one mesh load.
    gate: Sender<()>,
    begun: Receiver<()>,
}

fn world_of(project: &Project, name: &str, components: &[(&str, &str, Key)]) -> Key {
    let (mut world, mut log) = (World::default(), EditLog::default());
    let mut editor = WorldEditor::new(&mut world, project, &mut log);
    for (class, field, asset) in components {
        let entity = editor.create_entity("thing", Place::LastIn(None)).unwrap();
        let values = Record::EMPTY.with(field, Value::Asset(*asset));
        editor.add_component(entity, &project.find_class(class).unwrap(), &values).unwrap();
    }
    project.put(name, Content::World(Arc::new(world)))
}

impl Game {
    /// A menu whose script has this `OnUpdate`, and refers to a level of two meshes.
    fn start(on_update: &str) -> Self {
        let project = Arc::new(Project::default());
        let mesh = |name| {
            let put = |key| project.put(name, Content::Mesh(Resource::Mesh(key, Shape::Cube.mesh().into(), vec![])));
            ("Mesh", "mesh", put(put(Key::generate())))
        };
        let level = world_of(&project, "Level", &[mesh("a"), mesh("b")]);
        let fields = "level = Field.Asset('World'), seen = -1";
        project
            .save_script("Menu", &format!("local M = {{ {fields} }} function M:OnUpdate() {on_update} end return M"));
        let menu = world_of(&project, "Title", &[("Menu", "level", level)]);
        let ((gate, begun), (waker, wakes)) = (project.hold_meshes(), waker());
        let loader = ResourceLoader::new(project.clone(), Arc::new(|| ()));
        let options = PlayOptions { stock: loader.stock(), ..PlayOptions::default() };
        let thread = PlayThread::start(project.clone(), menu, project.load_world(menu).unwrap(), options, waker);
        Self { thread, wakes, scene: DrawScene::new(), has_level: false, loader, gate, begun }
    }

    fn next_frame(&mut self) -> Vec<Output> {
        self.wakes.recv_timeout(PATIENCE).unwrap();
        let frame = self.thread.take_frame();
        assert!(!frame.has_ended, "{:?} {:?}", frame.output, frame.refusal);
        self.has_level |= frame.draw.iter().any(|change| matches!(change, DrawChange::Instance(..)));
        frame.draw.into_iter().for_each(|change| self.scene.apply(change));
        frame.output
    }

    fn next_line(&mut self) -> String {
        match std::iter::repeat_with(|| self.next_frame()).flatten().next() {
            Some(Output::Print { text, .. }) => text,
            other => panic!("{other:?}"),
        }
    }

    /// Waits for the level's first picture, which must lack nothing.
    fn assert_level_shows_whole(mut self) {
        while !self.has_level {
            self.next_frame();
        }
        assert_eq!(self.loader.poll(&mut self.scene), [""; 0]);
        assert!(!self.loader.is_loading() && self.scene.bounds().is_some());
    }
}

#[test]
fn a_game_goes_on_while_a_level_loads_and_is_told_how_far_that_is() {
    let mut game = Game::start(
        "local progress = math.floor(Game.Preload(self.level) * 100 + 0.5)
         if progress == 100 then Game.Activate(self.level) end
         if progress > 0 and progress ~= self.seen then self.seen = progress print(progress) end",
    );
    assert_eq!(game.next_line(), "10");
    for progress in ["55", "100"] {
        game.gate.send(()).unwrap();
        assert_eq!(game.next_line(), progress);
    }
    assert_eq!(game.begun.try_iter().count(), 2);
    game.assert_level_shows_whole();
}

#[test]
fn a_world_that_a_live_one_refers_to_loads_unasked() {
    let game = Game::start("");
    for _ in 0..2 {
        game.begun.recv_timeout(PATIENCE).unwrap();
        game.gate.send(()).unwrap();
    }
}

#[test]
fn a_level_that_is_activated_at_once_still_shows_whole() {
    let mut game = Game::start("if self.seen < 0 then self.seen = 0 Game.Activate(self.level) print('open') end");
    game.begun.recv_timeout(PATIENCE).unwrap();
    assert_eq!(game.thread.take_frame().output, []);
    (0..2).for_each(|_| game.gate.send(()).unwrap());
    assert_eq!(game.next_line(), "open");
    game.assert_level_shows_whole();
}
