//! The Team panel, with real Git and a teammate who has no window.

mod cloning;
mod conflicts;
mod ghosts;
mod history;
mod marks;
mod merging;
mod pair;
mod sharing;
#[cfg(unix)]
mod waiting;

use std::path::{Path, PathBuf};
use std::process::Command as Program;

use egui_kittest::kittest::Queryable;
use loam_edit::team::{Operation, Team};
use loam_edit::{Command, Project, Transaction};
use loam_scene::Library;
use loam_team::Progress;
use loam_team::git::Remote;

use crate::support::Window;

const DOOR: &str = "local Door = {}\nDoor.speed = 1\nreturn Door\n";

/// A window on a project with a crate, a barrel and a script, which it has shared through `remote.git`.
fn shared() -> Window {
    let mut window = Window::with(&[("Door", DOOR)], "cube('Crate', 1) cube('Barrel', 4)");
    make_remote(&window.path("remote.git"));
    window.click(&["Team tab"]);
    window.fill_in("Repository URL or folder", "remote.git");
    assert!(window.shows("Everything is committed"));
    window
}

fn make_remote(path: &Path) {
    std::fs::create_dir(path).unwrap();
    git(path, &["init", "--bare", "--initial-branch=main"]);
}

fn git(repository: &Path, arguments: &[&str]) -> String {
    let output = Program::new("git").arg("--git-dir").arg(repository).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

impl Window {
    /// Moves an entity through Properties.
    fn put_at(&mut self, name: &str, x: f32) {
        let places = self.harness.query_all_by_label(name).map(|node| node.rect().center());
        let in_the_tree = places.min_by(|one, other| one.x.total_cmp(&other.x)).unwrap();
        self.click_at(in_the_tree, &[egui::PointerButton::Primary]);
        self.fill_in("Position X", &x.to_string());
    }

    fn x_of(&self, name: &str) -> f32 {
        self.entity(name).local().position.x
    }

    fn remote_titles(&self) -> String {
        git(&self.path("remote.git"), &["log", "--no-merges", "--format=%s", "main"])
    }

    fn door_text(&self) -> String {
        let assets = self.project().assets();
        assets.script(assets.find_script("Door").unwrap()).unwrap().text.to_string()
    }
}

struct Teammate(PathBuf);

impl Teammate {
    fn of(window: &Window) -> Self {
        let (remote, path) =
            (Remote::new("remote.git", window.directory.path(), false).unwrap(), window.path("mate.mud"));
        Team::clone_project(&remote, None, &path, &Progress::default()).unwrap();
        Self(path)
    }

    /// Runs Lua with `world`, and syncs.
    fn sends(&self, lua: &str) {
        let lua = format!("local world = Editor.OpenWorld('Worlds/Main') {lua}");
        let (project, result) = Project::open(&self.0).unwrap().run_script("edit", &lua, &[], |_| ());
        result.unwrap();
        sync(project);
    }

    fn moves(&self, name: &str, x: f32) {
        self.sends(&format!("world:Find('{name}').transform.position = Math.Vector3({x}, 0, 0)"));
    }

    fn changes_door(&self, change: fn(&mut Transaction<'_>, loam_scene::Key) -> loam_edit::Result<()>) {
        let mut project = Project::open(&self.0).unwrap();
        let door = project.assets().find_script("Door").unwrap();
        project.run(Command::new("Change Door", move |transaction| change(transaction, door))).unwrap();
        sync(project);
    }

    /// After a sync.
    fn x_of(&self, name: &str) -> f32 {
        let project = sync(Project::open(&self.0).unwrap());
        let world = project.assets().world(project.start_world().unwrap()).unwrap();
        let entity = world.entities().find(|(_, entity)| entity.name() == name).unwrap().1;
        entity.local().position.x
    }
}

fn sync(mut project: Project) -> Project {
    project.flush().unwrap();
    let operation = Operation::Sync { remote: None, message: Some("By the teammate".to_owned()), lfs: None };
    let prepared = Team::open(project.path(), false).unwrap().prepare(operation, &Progress::default()).unwrap();
    assert!(!project.conclude(prepared).unwrap().is_blocked());
    project
}
