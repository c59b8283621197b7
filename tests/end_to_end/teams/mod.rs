//! Several people, each with a clone of one remote.

mod bad_input;
mod commands;
mod conflicts;
mod editing_by_hand;
#[cfg(target_os = "linux")]
mod handing_over;
mod interruptions;
mod merging;
mod placeless;
mod remotes;
mod tracking;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Desk, Outcome};

/// A bare repository, `remote.git`.
struct Remote(Desk);

const DOOR: &str =
    "local Door = {\n    speed = 2,\n\n    label = 'Gate',\n\n    lever = Field.Entity(),\n}\nreturn Door\n";

/// Three people who share a `Gate` with a `Door` and a `Lever`, and a `Lamp` with a `Light`.
fn team() -> (Remote, [Desk; 3]) {
    let first = Desk::new();
    first.put_script("Door", DOOR);
    first.lua(
        "local gate = world:CreateEntity('Gate') gate:CreateComponent('Door') world:CreateEntity('Lever', gate)
        world:CreateEntity('Lamp'):CreateComponent('Light')",
    );
    let remote = Remote::of(&first);
    let desks = [first, remote.desk(), remote.desk()];
    (remote, desks)
}

/// Syncs them until each has what the others have, and checks that they then are equal.
#[track_caller]
fn converge(desks: &[Desk]) {
    desks.iter().chain(desks).for_each(|desk| _ = desk.sync());
    let content = desks[0].content();
    for desk in desks {
        assert_eq!(desk.content(), content);
        assert_eq!(desk.status()["changes"], Value::Array(Vec::new()));
    }
    desks[0].ok("check", &[]);
}

impl Remote {
    fn empty(default_branch: &str) -> Self {
        let desk = Desk::bare();
        desk.git(&["init", "--bare", "--initial-branch", default_branch, "remote.git"]);
        Self(desk)
    }

    fn of(desk: &Desk) -> Self {
        let remote = Self::empty("main");
        desk.ok("sync", &["--remote", &remote.url()]);
        remote
    }

    fn url(&self) -> String {
        self.0.path("remote.git").to_str().unwrap().to_owned()
    }

    /// One with a clone.
    #[track_caller]
    fn desk(&self) -> Desk {
        let desk = Desk::bare();
        let outcome = desk.raw(&["clone", &self.url(), "p.mud"]);
        assert_eq!(outcome.code, Some(0), "{outcome:?}");
        desk
    }

    #[track_caller]
    fn git(&self, args: &[&str]) -> String {
        self.0.git(&[&["--git-dir", "remote.git"], args].concat())
    }

    fn tip(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    fn files(&self) -> Vec<String> {
        self.git(&["ls-tree", "-rz", "--name-only", "HEAD"]).split_terminator('\0').map(Into::into).collect()
    }

    /// What the last commit did, as in `M\tpath`, with renames found.
    fn last_changes(&self) -> Vec<String> {
        self.git(&["diff", "--name-status", "-M", "HEAD~", "HEAD"]).lines().map(Into::into).collect()
    }

    /// Commits what `edit` does to a working folder, as someone without Loam would.
    fn edit_by_hand(&self, edit: impl FnOnce(&Desk)) {
        let desk = Desk::bare();
        desk.git(&["clone", &self.url(), "."]);
        edit(&desk);
        desk.git(&["add", "--all"]);
        desk.git(&["-c", "user.name=Hand", "-c", "user.email=hand@example.com", "commit", "-m", "By hand"]);
        desk.git(&["push", "origin", "HEAD"]);
    }
}

impl Desk {
    #[track_caller]
    fn git(&self, args: &[&str]) -> String {
        let mut command = Command::new("git");
        self.isolate_git(&mut command);
        let outcome = Outcome::from(command.args(args).current_dir(self.path("")).output().unwrap());
        assert_eq!(outcome.code, Some(0), "git {args:?}: {outcome:?}");
        outcome.out.trim_end().to_owned()
    }

    #[track_caller]
    fn sync(&self) -> String {
        self.ok("sync", &[])
    }

    #[track_caller]
    fn status(&self) -> Value {
        serde_json::from_str(&self.ok("status", &["--json"])).unwrap()
    }

    /// Newest first.
    #[track_caller]
    fn titles(&self, args: &[&str]) -> Vec<String> {
        let log: Vec<Value> = serde_json::from_str(&self.ok("log", &[args, &["--json"]].concat())).unwrap();
        log.iter().map(|entry| entry["message"].as_str().unwrap().lines().next().unwrap().to_owned()).collect()
    }

    /// The whole game as XML, which has every key and value, and the hash of all bulk data.
    #[track_caller]
    fn content(&self) -> String {
        self.ok("export", &[".", "content/game.xml"]);
        std::fs::read_to_string(self.path("content/game.xml")).unwrap()
    }

    /// Of the entities, in tree order.
    #[track_caller]
    fn names(&self) -> String {
        self.lua("for _, it in world:GetEntities() do print(it:GetName()) end").replace('\n', " ")
    }

    #[track_caller]
    fn set_speed(&self, speed: u32) {
        self.lua(&format!("world:Find('Gate'):GetComponent('Door').speed = {speed}"));
    }

    #[track_caller]
    fn speed(&self) -> u32 {
        self.lua("print(world:Find('Gate'):GetComponent('Door').speed)").parse().unwrap()
    }

    #[track_caller]
    fn put_script(&self, name: &str, text: &str) {
        self.write(&format!("{name}.lua"), text);
        self.ok("import", &[&format!("{name}.lua"), "--replace"]);
    }

    #[track_caller]
    fn script(&self, path: &str) -> String {
        self.ok("export", &[path, "content/script.lua"]);
        std::fs::read_to_string(self.path("content/script.lua")).unwrap()
    }

    /// A texture of one grey.
    #[track_caller]
    fn put_texture(&self, name: &str, grey: u8) {
        let image = loam_scene::draw::Image { width: 2, height: 2, pixels: [grey, grey, grey, 255].repeat(4) };
        self.write(&format!("{name}.png"), loam_formats::encode_png(&image));
        self.ok("import", &[&format!("{name}.png"), "--replace"]);
    }

    /// Whether the project's texture is the file that `author` made for it.
    #[track_caller]
    fn has_texture_of(&self, name: &str, author: &Desk) -> bool {
        self.ok("export", &[&format!("Textures/{name}"), "content/texture.png"]);
        let read = |path: &Path| std::fs::read(path).unwrap();
        read(&self.path("content/texture.png")) == read(&author.path(&format!("{name}.png")))
    }

    /// A shell script. It is written by a process of its own, since a file that this one has open cannot be run.
    fn write_program(&self, name: &str, body: &str) -> PathBuf {
        self.write("program.txt", format!("#!/bin/sh\n{body}\n"));
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        assert!(Command::new("cp").arg(self.path("program.txt")).arg(&path).status().unwrap().success());
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        path
    }

    /// Has Git run this in place of `ssh`.
    fn fake_ssh(&self, body: &str) {
        let program = self.write_program("fake-ssh", body);
        self.git(&["config", "--global", "core.sshCommand", program.to_str().unwrap()]);
        self.git(&["config", "--global", "ssh.variant", "simple"]);
    }
}
