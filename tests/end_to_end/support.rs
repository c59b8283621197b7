use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const LOAM: &str = env!("CARGO_BIN_EXE_loam-under-test");

/// A directory that holds a new project, `p.mud`.
pub(crate) struct Desk(TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self::with_template("empty")
    }

    pub(crate) fn with_template(template: &str) -> Self {
        let desk = Self::bare();
        desk.ok("new", &["--template", template]);
        desk
    }

    /// With no project yet.
    pub(crate) fn bare() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(LOAM);
        command.args(args).current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_CACHE_HOME", self.path("cache"));
        command.env("XDG_DATA_HOME", self.path("data"));
        command.env("XDG_RUNTIME_DIR", self.0.path()).env("TMPDIR", self.0.path());
        command.env_remove("LOAM_PASSWORD");
        self.isolate_git(&mut command);
        command
    }

    /// Leaves Git no configuration but the file `gitconfig` here, and no way to ask for a login.
    pub(crate) fn isolate_git(&self, command: &mut Command) {
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
            command.env_remove(name);
        }
        command.env("GIT_CONFIG_GLOBAL", self.path("gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env_remove("SSH_ASKPASS").env("no_proxy", "*");
    }

    /// From now on, what is here came from someone else.
    pub(crate) fn become_another_user(&self) {
        std::fs::remove_dir_all(self.path("config")).unwrap();
    }

    pub(crate) fn raw(&self, args: &[&str]) -> Outcome {
        self.command(args).output().unwrap().into()
    }

    pub(crate) fn loam(&self, verb: &str, args: &[&str]) -> Outcome {
        self.raw(&[&[verb, "p.mud"], args].concat())
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub(crate) fn ok(&self, verb: &str, args: &[&str]) -> String {
        let outcome = self.loam(verb, args);
        assert_eq!(outcome.code, Some(0), "{verb} {args:?}: {outcome:?}");
        outcome.out
    }

    /// Standard error of a command that must fail.
    #[track_caller]
    pub(crate) fn fails(&self, verb: &str, args: &[&str]) -> String {
        let outcome = self.loam(verb, args);
        assert_eq!(outcome.code, Some(1), "{verb} {args:?}: {outcome:?}");
        outcome.err
    }

    /// Runs Lua with `world` open, and gives what it printed.
    #[track_caller]
    pub(crate) fn lua(&self, code: &str) -> String {
        self.write("edit.lua", format!("local world = Editor.OpenWorld('Worlds/Main')\n{code}"));
        self.ok("run", &["edit.lua"]).trim_end().to_owned()
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        let listing: Vec<Value> = serde_json::from_str(&self.ok("ls", &["--json"])).unwrap();
        listing.iter().map(|entry| entry["path"].as_str().unwrap().to_owned()).collect()
    }

    pub(crate) fn steps(&self) -> usize {
        self.ok("history", &[]).lines().count()
    }

    /// Writes `NAME.gltf` and `NAME.bin`: a red square, two metres across, that faces +Z.
    pub(crate) fn write_model(&self, name: &str) {
        let corners = [[-1f32, -1., 0.], [1., -1., 0.], [1., 1., 0.], [-1., -1., 0.], [1., 1., 0.], [-1., 1., 0.]];
        self.write(
            &format!("{name}.bin"),
            Vec::from_iter(corners.as_flattened().iter().flat_map(|part| part.to_le_bytes())),
        );
        let model = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "Panel", "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0 } }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3" }],
            "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
            "buffers": [{ "uri": format!("{}.bin", name.rsplit('/').next().unwrap()), "byteLength": 72 }],
        });
        self.write(&format!("{name}.gltf"), model.to_string());
    }
}

#[track_caller]
pub(crate) fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in {text:?}");
    }
}

/// Each world of a template's game runs by itself, with no error and no print.
pub(crate) fn assert_each_state_plays(desk: &Desk) {
    for world in ["Worlds/Title", "Worlds/Main", "Worlds/HUD", "Worlds/Pause", "Worlds/Ending"] {
        let played = desk.loam("play", &["--world", world, "--headless", "--frames", "240"]);
        assert_eq!((played.code, played.out.as_str(), played.err.as_str()), (Some(0), "", ""), "{world}");
    }
}

/// Has a template's game press Play on its title.
pub(crate) fn add_starter(desk: &Desk) {
    let click = "self.world:Find('Play'):GetComponent('Button'):Click()";
    desk.write("Starter.lua", format!("return {{ OnUpdate = function(self) {click} end }}"));
    desk.ok("import", &["Starter.lua"]);
    desk.lua("Editor.OpenWorld('Worlds/Title'):CreateEntity('Starter'):CreateComponent('Starter')");
}
