//! A private X server, and the processes that run on it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub(crate) struct Display {
    pub(crate) name: String,
    _server: Process,
}

/// Killed, as by `kill -9`, when dropped.
pub(crate) struct Process(pub(crate) Child);

impl Display {
    /// With a directory, the server keeps its screen in a file there.
    pub(crate) fn start(screen_directory: Option<&Path>) -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"];
        let to_file = screen_directory.into_iter().flat_map(|directory| [Path::new("-fbdir"), directory]);
        let server =
            Command::new("Xvfb").args(arguments).args(to_file).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb should be installed; './dev setup' does that"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: server }
    }

    /// Opens the editor, and returns once its window shows.
    pub(crate) fn open(&self, mut editor: Command) -> Process {
        let editor = Process(editor.env("DISPLAY", &self.name).spawn().unwrap());
        self.xdotool(&["search", "--sync", "--onlyvisible", "--name", "Loam", "windowfocus", "--sync"]);
        editor
    }

    pub(crate) fn xdotool(&self, arguments: &[&str]) {
        let status =
            Command::new("timeout").args(["120", "xdotool"]).args(arguments).env("DISPLAY", &self.name).status();
        assert!(status.unwrap().success(), "xdotool {arguments:?}");
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
