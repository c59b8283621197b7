//! Two people's projects that share a remote, set up before either is opened in a window.

use std::sync::Arc;

use loam_edit::team::{Operation, Report, Team};
use loam_edit::{Command, ImportBatch, ImportOptions, ImportProgress, Project};
use loam_scene::draw::Image;
use loam_team::Progress;
use loam_team::git::Remote;
use tempfile::TempDir;

use crate::support::Window;

pub(super) struct Pair {
    pub(super) mine: Person,
    pub(super) theirs: Person,
}

pub(super) struct Person {
    project: Project,
    directory: Arc<TempDir>,
}

impl Pair {
    /// Both start from what `prepare` makes. The remote is `game.git`.
    pub(super) fn with(prepare: impl FnOnce(Person) -> Person) -> Self {
        let directory = Arc::new(TempDir::new().unwrap());
        super::make_remote(&directory.path().join("game.git"));
        let remote = Remote::new("game.git", directory.path(), false).unwrap();
        let project = Project::create(&directory.path().join("p.mud")).unwrap();
        let mut mine = prepare(Person { project, directory: directory.clone() });
        mine.operate(Operation::Sync { remote: Some(remote.clone()), message: None, lfs: Some(false) });
        let path = directory.path().join("theirs.mud");
        Team::clone_project(&remote, None, &path, &Progress::default()).unwrap();
        Self { mine, theirs: Person { project: Project::open(&path).unwrap(), directory } }
    }

    /// My window on the conflicts, after they have synced first and my own sync has met them.
    pub(super) fn in_conflict(self, mine: fn(Person) -> Person, theirs: fn(Person) -> Person) -> Window {
        let sync = || Operation::Sync { remote: None, message: None, lfs: None };
        theirs(self.theirs).operate(sync());
        let mut me = mine(self.mine);
        assert!(me.operate(sync()).is_blocked());
        let mut window = me.open();
        window.click(&["Team", "Show conflicts"]);
        window
    }
}

impl Person {
    /// The Lua has `world`, `cube(name, x, parent)` and `place(name, x)`.
    pub(super) fn edit(self, lua: &str) -> Self {
        let prelude = "local world = Editor.OpenWorld('Worlds/Main')
            local function place(name, x) world:Find(name).transform.position = Math.Vector3(x, 0, 0) end
            local function cube(name, x, parent)
                local made = world:CreateEntity(name, parent)
                made.transform.position = Math.Vector3(x or 0, 0, 0)
                made:CreateComponent('Mesh')
                return made
            end ";
        let (project, result) = self.project.run_script("edit", &format!("{prelude}{lua}"), &[], |_| ());
        result.unwrap();
        Self { project, ..self }
    }

    /// Makes or replaces the script `Scripts/NAME`.
    pub(super) fn write(self, name: &str, text: &str) -> Self {
        self.import(&format!("{name}.lua"), text.as_bytes())
    }

    /// Makes or replaces the texture `Textures/NAME`.
    pub(super) fn paint(self, name: &str, side: u32) -> Self {
        let image = Image { width: side, height: side, pixels: vec![200; (side * side * 4) as usize] };
        self.import(&format!("{name}.png"), &loam_formats::encode_png(&image))
    }

    pub(super) fn delete(mut self, path: &str) -> Self {
        let key = self.project.assets().find(path).unwrap();
        self.project.run(Command::new("Delete", move |transaction| transaction.delete_assets(&[key], false))).unwrap();
        self
    }

    pub(super) fn operate(&mut self, operation: Operation) -> Report {
        self.project.flush().unwrap();
        let team = Team::open(self.project.path(), false).unwrap();
        self.project.conclude(team.prepare(operation, &Progress::default()).unwrap()).unwrap()
    }

    pub(super) fn open(self) -> Window {
        Window::on(self.directory, Some(self.project))
    }

    /// The file is gone afterwards, so that nothing reloads it.
    fn import(mut self, name: &str, bytes: &[u8]) -> Self {
        let paths = [self.directory.path().join(name)];
        std::fs::write(&paths[0], bytes).unwrap();
        let options = ImportOptions { replace: true, ..ImportOptions::default() };
        let batch = ImportBatch::read(&paths, options, &ImportProgress::default()).unwrap();
        self.project.run(batch.into_command()).unwrap();
        std::fs::remove_file(&paths[0]).unwrap();
        self
    }
}
