//! A remote, and short ways for its clones to work with it.

use std::path::Path;
use std::process::Command;

use loam_edit::team::{Operation, Prepared, Report, Status, Team};
use loam_edit::{Project, Result};
use loam_team::git::Remote;
use loam_team::{Progress, Side};
use tempfile::TempDir;

use crate::snapshot::Snapshot;
use crate::studio::Studio;

pub(super) struct Hub(TempDir);

impl Hub {
    pub(super) fn empty() -> Self {
        let hub = Self(TempDir::new().unwrap());
        hub.git(&["init", "--bare", "--quiet", "--initial-branch=trunk"]);
        hub
    }

    pub(super) fn sharing(studio: &mut Studio) -> Self {
        let hub = Self::empty();
        studio.sync_to(&hub).unwrap();
        hub
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(super) fn remote(&self) -> Remote {
        Remote::new(self.path().to_str().unwrap(), self.path(), false).unwrap()
    }

    pub(super) fn join(&self) -> Studio {
        Studio::made_by(|path| {
            Team::clone_project(&self.remote(), None, path, &Progress::default()).unwrap();
            Project::open(path).unwrap()
        })
    }

    pub(super) fn git(&self, arguments: &[&str]) -> String {
        let output = Command::new("git").arg("--git-dir").arg(self.path()).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }
}

/// Two clones of a world with the entities A and B.
pub(super) fn pair() -> (Hub, Studio, Studio) {
    let mut ann = Studio::new();
    ann.add("A", None);
    ann.add("B", None);
    let hub = Hub::sharing(&mut ann);
    let bob = hub.join();
    (hub, ann, bob)
}

pub(super) const SYNC: Operation = Operation::Sync { remote: None, message: None, lfs: None };

impl Studio {
    pub(super) fn team(&self) -> Team {
        self.flush().unwrap();
        Team::open(self.path(), false).unwrap()
    }

    pub(super) fn prepare(&self, operation: Operation) -> Result<Prepared> {
        self.team().prepare(operation, &Progress::default())
    }

    pub(super) fn operate(&mut self, operation: Operation) -> Result<Report> {
        let prepared = self.prepare(operation)?;
        self.conclude(prepared)
    }

    pub(super) fn sync_to(&mut self, hub: &Hub) -> Result<Report> {
        self.operate(Operation::Sync { remote: Some(hub.remote()), message: None, lfs: Some(false) })
    }

    #[track_caller]
    pub(super) fn sync(&mut self) -> Report {
        let report = self.operate(SYNC).unwrap();
        assert!(!report.is_blocked(), "{:?}", report.conflicts);
        report
    }

    #[track_caller]
    pub(super) fn commit(&mut self, message: &str) -> Report {
        self.operate(Operation::Commit { message: Some(message.to_owned()) }).unwrap()
    }

    pub(super) fn resolve(&mut self, side: Side, names: &[&str]) -> Result<Report> {
        self.operate(Operation::Resolve { side, conflicts: names.iter().map(ToString::to_string).collect() })
    }

    #[track_caller]
    pub(super) fn status(&self) -> Status {
        self.team().status(&Progress::default()).unwrap()
    }

    pub(super) fn changed(&self) -> Vec<String> {
        self.status().changes.assets.into_iter().map(|asset| asset.path).collect()
    }

    /// The first line of each commit's message, newest first.
    pub(super) fn log(&self, asset: Option<&str>) -> Vec<String> {
        let entries = self.team().log(asset, 100, &Progress::default()).unwrap();
        entries.iter().map(|entry| entry.commit.message.lines().next().unwrap().to_owned()).collect()
    }

    /// Runs Lua that knows the main world as `world`.
    #[track_caller]
    pub(super) fn act(&mut self, text: &str) -> String {
        let prelude = "local world, V = Editor.OpenWorld('Worlds/Main'), Math.Vector3\n";
        self.lua(&format!("{prelude}{text}"), &[]).unwrap().concat()
    }

    pub(super) fn place(&mut self, name: &str, x: i32) {
        self.act(&format!("world:Find('{name}').transform.position = V({x}, 0, 0)"));
    }

    /// Where A and B are along X.
    pub(super) fn places(&self) -> [i32; 2] {
        ["A", "B"].map(|name| self.entity(self.named(name)).local().position.x as i32)
    }

    #[track_caller]
    pub(super) fn assert_equals(&self, other: &Self) {
        Snapshot::shared(self).assert_same(&Snapshot::shared(other));
    }
}
