//! A program that goes on running while a test reads what it says.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// Only so that a fault fails a test rather than hanging it.
const PATIENCE: Duration = Duration::from_secs(120);

/// Dropping it kills the program.
pub(crate) struct Running {
    child: Child,
    /// Of standard output and standard error alike.
    lines: Receiver<String>,
    unclaimed: Vec<String>,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        pass_on(child.stdout.take().unwrap(), sender.clone());
        pass_on(child.stderr.take().unwrap(), sender);
        Self { child, lines, unclaimed: Vec::new() }
    }

    /// Waits for a line that holds `part`, and gives the rest of it. Each line is found only once.
    #[track_caller]
    pub(crate) fn expect(&mut self, part: &str) -> String {
        let end = Instant::now() + PATIENCE;
        loop {
            if let Some(index) = self.unclaimed.iter().position(|line| line.contains(part)) {
                return self.unclaimed.remove(index).split_once(part).unwrap().1.to_owned();
            }
            match self.lines.recv_timeout(end.saturating_duration_since(Instant::now())) {
                Ok(line) => self.unclaimed.push(line),
                Err(_) => panic!("expected {part:?} in {:#?}", self.unclaimed),
            }
        }
    }

    /// As Ctrl+C does.
    #[cfg(unix)]
    pub(crate) fn interrupt(&self) {
        let kill = Command::new("sh").args(["-c", "kill -INT $0", &self.child.id().to_string()]).status();
        assert!(kill.unwrap().success());
    }

    /// Waits for the end. Gives the exit code, and the lines that were not expected.
    #[track_caller]
    pub(crate) fn finish(mut self) -> (Option<i32>, Vec<String>) {
        let end = Instant::now() + PATIENCE;
        loop {
            match self.lines.recv_timeout(end.saturating_duration_since(Instant::now())) {
                Ok(line) => self.unclaimed.push(line),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("it did not end: {:#?}", self.unclaimed),
            }
        }
        (self.child.wait().unwrap().code(), std::mem::take(&mut self.unclaimed))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn pass_on(stream: impl Read + Send + 'static, lines: Sender<String>) {
    std::thread::spawn(move || BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|it| lines.send(it)));
}
