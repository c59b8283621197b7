//! Running a command that talks to a remote: its progress, and ending it when it is cancelled or stalls.

use std::io::Read;
use std::process::{Child, Command};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::Remote;
use super::program::cannot_run;
use crate::{Error, Progress, Result};

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) succeeded: bool,
    pub(super) printed: String,
    /// Its errors and the remote's words, without progress.
    pub(super) said: String,
}

enum Event {
    /// All of it, at its end.
    Printed(Vec<u8>),
    Said(Vec<u8>),
}

const TICK: Duration = Duration::from_millis(20);
/// A shared SSH connection can keep the stream of errors open long after Git has ended.
const LAST_WORDS_WITHIN: Duration = Duration::from_secs(2);
const MOST_SAID: usize = 1 << 20;
/// What Git reports, and the part of the whole that each stands for.
const PHASES: &[(&str, f32, f32)] = &[
    ("Counting objects", 0.0, 0.05),
    ("Compressing objects", 0.05, 0.15),
    ("Receiving objects", 0.15, 0.9),
    ("Writing objects", 0.15, 0.9),
    ("Resolving deltas", 0.9, 1.0),
    ("Uploading LFS objects", 0.0, 1.0),
    ("Downloading LFS objects", 0.0, 1.0),
];
const CHATTER: &[&str] = &["Enumerating objects", "Delta compression", "Total ", "Checking connectivity"];

pub(super) fn watch(mut command: Command, remote: &Remote, stage: &str, progress: &Progress) -> Result<Outcome> {
    progress.go_on()?;
    progress.set(stage, None);
    super::family::prepare(&mut command, remote.may_prompt);
    let mut process = command.spawn().map_err(cannot_run)?;
    let outcome = follow(&mut process, remote, stage, progress);
    let outcome = outcome.inspect_err(|_| super::family::end(&mut process, remote.may_prompt))?;
    if !outcome.succeeded {
        // Ctrl+C on a terminal reaches Git too.
        progress.go_on()?;
    }
    Ok(outcome)
}

fn follow(process: &mut Child, remote: &Remote, stage: &str, progress: &Progress) -> Result<Outcome> {
    let (sender, events) = mpsc::channel();
    listen(process, sender);
    let (mut printed, mut said, mut line) = (None, String::new(), Vec::new());
    let mut last_heard = Instant::now();
    loop {
        progress.go_on()?;
        match events.recv_timeout(TICK) {
            Ok(Event::Printed(bytes)) => printed = Some(String::from_utf8_lossy(&bytes).into_owned()),
            Ok(Event::Said(bytes)) => {
                for byte in bytes {
                    match byte {
                        b'\r' | b'\n' => hear(&std::mem::take(&mut line), &mut said, stage, progress),
                        _ if line.len() < MOST_SAID => line.push(byte),
                        _ => {}
                    }
                }
            }
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => match process.try_wait().map_err(cannot_run)? {
                Some(status) if printed.is_some() && status.success() => break,
                Some(_) if last_heard.elapsed() > LAST_WORDS_WITHIN => break,
                None if last_heard.elapsed() > remote.patience => return Err(stalled(remote)),
                _ => continue,
            },
        }
        last_heard = Instant::now();
    }
    hear(&line, &mut said, stage, progress);
    let succeeded = process.wait().map_err(cannot_run)?.success();
    Ok(Outcome { succeeded, printed: printed.unwrap_or_default(), said })
}

/// The threads end with their streams, and nothing waits for them.
fn listen(process: &mut Child, sender: Sender<Event>) {
    let Some((mut output, mut errors)) = process.stdout.take().zip(process.stderr.take()) else { return };
    let output_sender = sender.clone();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        output.read_to_end(&mut bytes).ok();
        output_sender.send(Event::Printed(bytes)).ok();
    });
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = errors.read(&mut buffer) {
            sender.send(Event::Said(buffer[..count].to_vec())).ok();
        }
    });
}

fn hear(line: &[u8], said: &mut String, stage: &str, progress: &Progress) {
    let line = String::from_utf8_lossy(line);
    let bare = line.trim_start_matches("remote:").trim();
    if let Some((phase, from, to)) = PHASES.iter().find(|(phase, ..)| bare.starts_with(phase)) {
        let percent = bare[phase.len()..]
            .split_once('%')
            .and_then(|(number, _)| number.trim_matches([':', ' ']).parse::<u8>().ok());
        if let Some(percent) = percent {
            progress.set(stage, Some(from + (to - from) * f32::from(percent.min(100)) / 100.0));
        }
    } else if !bare.is_empty() && !CHATTER.iter().any(|start| bare.starts_with(start)) && said.len() < MOST_SAID {
        said.extend([line.trim_end(), "\n"]);
    }
}

fn stalled(remote: &Remote) -> Error {
    let seconds = remote.patience.as_secs_f32();
    Error::Failed(format!("{remote} has not answered for {seconds} s; check the connection and try again"))
}
