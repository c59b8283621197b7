//! Tests that need an environment of their own, and therefore a process of their own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use super::fixture::script;

/// A home folder with no configuration. Its `bin` comes first on the `PATH`.
pub(super) struct Home(PathBuf);

const HOME: &str = "LOAM_TEST_HOME";
const CLEARED: [&str; 5] = ["git_", "ssh_", "email", "xdg_config", "_proxy"];

/// Runs the calling test again, with these variables. In their values `~` is the home folder.
pub(super) fn apart(variables: &[(&str, &str)], test: impl FnOnce(&Home)) {
    if let Some(home) = env::var_os(HOME) {
        return test(&Home(home.into()));
    }
    let (folder, path) = (tempfile::tempdir().unwrap(), env::var("PATH").unwrap());
    let home = folder.path().to_str().unwrap();
    let mut again = Command::new(env::current_exe().unwrap());
    for (name, _) in env::vars_os() {
        if CLEARED.iter().any(|part| name.to_string_lossy().to_lowercase().contains(part)) {
            again.env_remove(name);
        }
    }
    again.envs([(HOME, home), ("HOME", home), ("GIT_CONFIG_NOSYSTEM", "1")]);
    again.env("PATH", format!("{home}/bin:{path}")).env("REAL_PATH", path);
    again.envs(variables.iter().map(|(name, value)| (name, value.replace('~', home))));
    let output = again.args(["--exact", thread::current().name().unwrap()]).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains("ok. 1 passed"), "{printed}{}", String::from_utf8_lossy(&output.stderr));
}

impl Home {
    pub(super) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    pub(super) fn configure(&self, text: &str) {
        fs::write(self.path(".gitconfig"), text).unwrap();
    }

    /// Puts a shell script in place of a program.
    pub(super) fn fake(&self, program: &str, body: &str) {
        script(&self.path("bin").join(program), body);
    }

    /// Empty if there is no such file.
    pub(super) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }
}
