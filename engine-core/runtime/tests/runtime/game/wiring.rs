//! What the tests of graphs, triggers and budgets share.

use std::ops::{Deref, DerefMut};

use loam_runtime::{GameOptions, Mirrored, Prompt, TableReader};
use loam_scene::graph::MessageGraph;
use loam_scene::{AssetKind, Class, Key, Library, Value};

use super::{ADD, Run};
use crate::project::Project;

/// A game with a mirror, into whose first world a test can reach.
pub(super) struct Watched {
    run: Run,
    world: Key,
}

/// Prints its text, its target and the step.
pub(super) const SAY: (&str, &str) = (
    "Say",
    "C = { text = 'hi' } function C:Apply(from, to) print(self.text, to:GetName(), math.round(Time.Now() * 60)) end",
);

pub(super) const HEALTH: (&str, &str) = ("Health", "C = { points = Field.Integer(10, { min = 0 }), alert = false }");

/// Stores a graph, given as the members of its plain form. It may name itself.
#[track_caller]
pub(super) fn put_graph(project: &Project, name: &str, members: &str) -> Key {
    let (path, library) = (format!("Graphs/{name}"), &*project.assets);
    library.find(&path).unwrap_or_else(|| library.add(&path, AssetKind::Graph));
    let plain = Value::Record(
        TableReader::default().read(&format!("{{ {members} }}"), &Class::built_in("", "", Vec::new())).unwrap(),
    );
    let graph = MessageGraph::from_plain(&plain, library, &|name| library.find_message(name)).unwrap();
    library.put_values(&path, AssetKind::Graph, graph.to_values())
}

/// A project whose entity `e` has this `OnStart`, with `Say` and `Health` beside the classes given.
#[track_caller]
pub(super) fn wired(classes: &[(&str, &str)], graphs: &[(&str, &str)], body: &str) -> Project {
    let project = Run::build(&[&[SAY, HEALTH], classes].concat(), "");
    graphs.iter().for_each(|(name, _)| _ = project.assets.add(&format!("Graphs/{name}"), AssetKind::Graph));
    graphs.iter().for_each(|(name, members)| _ = put_graph(&project, name, members));
    let main = format!(
        "local C = {{ asset = Field.Asset() }} function C:OnStart() local e, world, V = self.entity, self.world, Math.Vector3 {} {body} end return C",
        ADD.replace('\n', " ")
    );
    project.class("Main", &main);
    project.run("world:CreateEntity('e'):CreateComponent('Main')");
    project
}

#[track_caller]
pub(super) fn run(graphs: &[(&str, &str)], body: &str) -> Watched {
    start(wired(&[], graphs, body))
}

#[track_caller]
pub(super) fn start(project: Project) -> Watched {
    let mut run = Run::play(project, GameOptions { mirror: true, ..GameOptions::default() });
    let Some(&Mirrored::Opened { world, .. }) = run.game.take_mirror().first() else { panic!("no world has opened") };
    Watched { run, world }
}

impl Watched {
    /// Gives what an entry at the prompt says, with no step taken.
    pub(super) fn ask(&mut self, text: &str) -> String {
        self.run.game.evaluate(&Prompt { text: text.to_owned(), world: Some(self.world), selection: Vec::new() });
        self.run.said(0)
    }
}

impl Deref for Watched {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.run
    }
}

impl DerefMut for Watched {
    fn deref_mut(&mut self) -> &mut Run {
        &mut self.run
    }
}
