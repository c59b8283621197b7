//! Other programs that turn files such as `.blend` into ones that Loam reads.
//!
//! They come from the user's own preferences and never from a project. No shell is involved: the command is split into
//! words first, and the paths go in afterwards, so nothing in a file's name can become an argument or a command.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use loam_formats::FileKind;
use loam_formats::extension_of;
use serde::{Deserialize, Serialize};

use super::ImportProgress;
use crate::error::refuse;
use crate::{Error, Result, lock};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Converters(pub Vec<Converter>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Converter {
    /// Of the files that it takes, such as `blend`.
    pub from: String,
    /// Of the file that it writes, such as `glb`.
    pub to: String,
    /// A program and its arguments, quoted as for a POSIX shell, with `{input}` and `{output}` for the paths.
    pub command: String,
    /// How long it may take.
    pub seconds: u32,
}

#[derive(Debug)]
pub(super) struct Running {
    pub(super) file_name: String,
    process: Child,
}

const INPUT: &str = "{input}";
const OUTPUT: &str = "{output}";

impl Converters {
    /// None for a file that Loam reads by itself.
    pub fn for_file(&self, path: &Path) -> Option<&Converter> {
        let extension = extension_of(path);
        let converter = self.0.iter().find(|converter| !extension.is_empty() && bare(&converter.from) == extension);
        converter.filter(|_| FileKind::of(path).is_err())
    }
}

impl Default for Converter {
    fn default() -> Self {
        Self { from: String::new(), to: "glb".to_owned(), command: String::new(), seconds: 300 }
    }
}

impl Converter {
    /// Why it cannot work as it is written.
    pub fn problem(&self) -> Option<String> {
        let kind_of = |extension: &str| FileKind::of(Path::new(&format!("file.{}", bare(extension)))).ok();
        let problem = match shlex::split(&self.command) {
            _ if bare(&self.from).is_empty() => "it needs the extension of the files that it takes",
            _ if kind_of(&self.from).is_some() => "Loam reads such files by itself",
            _ if kind_of(&self.to).is_none_or(|kind| matches!(kind, FileKind::Script | FileKind::Xml)) => {
                "it must write a model, image or sound that Loam reads, such as glb or png"
            }
            None => "its command has a quote that is not closed",
            Some(words) if words.first().is_none_or(|word| word.contains(INPUT) || word.contains(OUTPUT)) => {
                "its command must start with a program"
            }
            Some(words) if ![INPUT, OUTPUT].iter().all(|mark| words.iter().any(|word| word.contains(mark))) => {
                "its command needs {input} and {output}"
            }
            Some(_) => return None,
        };
        Some(problem.to_owned())
    }

    /// Converts the file at an absolute path, and gives the file that was written in `scratch`.
    pub(super) fn run(&self, input: &Path, scratch: &Path, progress: &ImportProgress) -> Result<PathBuf> {
        if let Some(problem) = self.problem() {
            refuse!("its converter cannot be used: {problem}; see Edit > Preferences");
        }
        if !input.is_file() {
            refuse!("there is no such file");
        }
        // A plain name, since programs read meanings into `%`, `[` and `#` there.
        let (output, log) = (scratch.join(format!("converted.{}", bare(&self.to))), scratch.join("log"));
        let words = shlex::split(&self.command).unwrap_or_default();
        let failure = |what: String| Error::Refused(format!("its converter, {}, {what}{}", words[0], last_words(&log)));

        let mut command = Command::new(&words[0]);
        command.args(words[1..].iter().map(|word| fill_in(word, input, &output))).current_dir(scratch);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let start = |log: File| command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn();
        let process = File::create(&log).and_then(start).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => failure("was not found; give its full path in Edit > Preferences".to_owned()),
            _ => failure(format!("cannot be started: {cause}")),
        })?;
        let file_name = input.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match self.wait(Running { file_name, process }, progress) {
            _ if progress.is_cancelled() => refuse!("its conversion was cancelled"),
            None => Err(failure(format!("did not finish in {} s and was stopped", self.seconds))),
            Some(status) if !status.success() => Err(failure(format!("failed ({status})"))),
            Some(_) if output.metadata().map_or(true, |file| file.len() == 0) => {
                Err(failure(format!("wrote nothing to {OUTPUT}")))
            }
            Some(_) => Ok(output),
        }
    }

    /// `None` if it had to be stopped.
    fn wait(&self, running: Running, progress: &ImportProgress) -> Option<ExitStatus> {
        let (id, deadline) = (running.process.id(), Instant::now() + Duration::from_secs(self.seconds.into()));
        lock(&progress.converters).push(running);
        loop {
            let mut all = lock(&progress.converters);
            let place = all.iter().position(|running| running.process.id() == id)?;
            if let Ok(Some(status)) = all[place].process.try_wait() {
                all.remove(place);
                return Some(status);
            }
            if progress.is_cancelled() || Instant::now() >= deadline {
                let mut running = all.remove(place);
                drop(all);
                running.end();
                running.process.wait().ok();
                return None;
            }
            drop(all);
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Running {
    /// Ends what it started too, since a command is often a script around the real program.
    pub(super) fn end(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            kill_process_group(Pid::from_child(&self.process), Signal::KILL).ok();
        }
        self.process.kill().ok();
    }
}

fn bare(extension: &str) -> String {
    extension.trim().trim_start_matches(['*', '.']).to_lowercase()
}

/// In one pass, so that a path which holds a mark stays as it is.
fn fill_in(word: &str, input: &Path, output: &Path) -> OsString {
    let mut filled = OsString::new();
    for (index, between_inputs) in word.split(INPUT).enumerate() {
        filled.extend((index > 0).then_some(input.as_os_str()));
        for (index, text) in between_inputs.split(OUTPUT).enumerate() {
            filled.extend((index > 0).then_some(output.as_os_str()));
            filled.push(text);
        }
    }
    filled
}

/// The end of what a program printed, to follow a message.
fn last_words(log: &Path) -> String {
    const MOST_BYTES: u64 = 600;
    const MOST_LINES: usize = 3;
    let mut end = Vec::new();
    if let Ok(mut file) = File::open(log) {
        file.seek(SeekFrom::End(-(MOST_BYTES as i64))).ok();
        file.take(MOST_BYTES).read_to_end(&mut end).ok();
    }
    let end = String::from_utf8_lossy(&end);
    let lines = Vec::from_iter(end.lines().map(str::trim).filter(|line| !line.is_empty()));
    match &lines[lines.len().saturating_sub(MOST_LINES)..] {
        [] => String::new(),
        last => format!("; it said: {}", last.join(" / ").replace(char::is_control, " ")),
    }
}
