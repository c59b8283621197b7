//! Starting `git`, with what must not depend on the user's configuration or environment.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::Repository;
use crate::error::fail;
use crate::{Error, Result};

const OLDEST: (u32, u32) = (2, 30);
const FIRST_WITH_CORE_FSYNC: (u32, u32) = (2, 36);

/// What a hook or a shell may have set for some other repository.
const INHERITED: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DEFAULT_HASH",
    "GIT_DEFAULT_REF_FORMAT",
    "GIT_DIR",
    "GIT_FLUSH",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
    "LANGUAGE",
];

/// Git does not hand these on to a remote on this machine, whose own hooks therefore run.
const SETTINGS: &[&str] = &[
    "core.hooksPath=/dev/null",
    "core.commitGraph=false",
    "core.multiPackIndex=false",
    "core.ignoreCase=false",
    "core.logAllRefUpdates=false",
    "core.longPaths=true",
    "color.ui=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "protocol.ext.allow=never",
    // Every write is one pack, which takes two flushes however many objects it has.
    "fastimport.unpackLimit=0",
    "fetch.unpackLimit=1",
    "pack.compression=3",
    "pack.indexVersion=2",
    "pack.packSizeLimit=0",
    "pack.writeReverseIndex=false",
];

/// A command that belongs to no repository. It runs at the root above `place`, where no stranger's files are.
pub(super) fn git(place: &Path) -> Result<Command> {
    let durability: &[&str] = match version()? < FIRST_WITH_CORE_FSYNC {
        true => &["core.fsyncObjectFiles=true"],
        false => &["core.fsync=objects,pack-metadata,reference"],
    };
    let mut command = plain_git();
    command.current_dir(place.ancestors().last().unwrap_or(place));
    for setting in SETTINGS.iter().chain(durability) {
        command.args(["-c", setting]);
    }
    Ok(command)
}

impl Repository {
    /// Whether Git LFS is installed. The first call starts it to find out.
    pub fn has_lfs(&self) -> bool {
        static IS_FOUND: AtomicBool = AtomicBool::new(false);
        let runs = || output(git(&self.directory)?.args(["lfs", "version"])).map(|output| output.status.success());
        let is_found = IS_FOUND.load(Ordering::Relaxed) || runs().unwrap_or(false);
        IS_FOUND.store(is_found, Ordering::Relaxed);
        is_found
    }

    pub(super) fn git(&self, arguments: &[&str]) -> Result<Command> {
        let mut command = git(&self.directory)?;
        match &self.stand_in {
            None => command.env("GIT_DIR", &self.directory),
            Some(folder) => {
                command.env("GIT_DIR", folder.path()).env("GIT_OBJECT_DIRECTORY", self.directory.join("objects"))
            }
        };
        command.args(arguments);
        Ok(command)
    }

    /// What a command prints, if it succeeds.
    pub(super) fn run(&self, arguments: &[&str]) -> Result<String> {
        self.printed(output(&mut self.git(arguments)?)?)
    }

    /// The same for a command that answers no by exiting with 1.
    pub(super) fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        let output = output(&mut self.git(arguments)?)?;
        if output.status.code() == Some(1) && !String::from_utf8_lossy(&output.stderr).contains("error:") {
            return Ok(None);
        }
        self.printed(output).map(Some)
    }

    /// The same for a command that reads what `write` writes.
    pub(super) fn feed(
        &self,
        arguments: &[&str],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<String> {
        let mut process = self.git(arguments)?.stdin(Stdio::piped()).spawn().map_err(cannot_run)?;
        let input = process.stdin.take();
        let (written, output) = thread::scope(|scope| {
            let waiting = scope.spawn(|| process.wait_with_output());
            let written = input.map_or(Ok(()), |input| {
                let mut input = BufWriter::with_capacity(1 << 16, input);
                write(&mut input).and_then(|()| input.flush())
            });
            (written, waiting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        // Why Git stopped reading says more than the broken pipe does.
        let printed = self.printed(output.map_err(cannot_run)?)?;
        written.map_err(cannot_run).map(|()| printed)
    }

    pub(super) fn printed(&self, output: Output) -> Result<String> {
        match output.status.success() {
            true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
            false => Err(self.failure(&String::from_utf8_lossy(&output.stderr))),
        }
    }
}

pub(super) fn output(command: &mut Command) -> Result<Output> {
    command.output().map_err(cannot_run)
}

pub(super) fn cannot_run(cause: io::Error) -> Error {
    Error::Failed(match cause.kind() {
        ErrorKind::NotFound => {
            "Git is not installed, or `git` is not on the PATH; install it from https://git-scm.com and try again"
                .into()
        }
        _ => format!("cannot run `git`: {cause}"),
    })
}

fn plain_git() -> Command {
    let mut command = Command::new("git");
    for name in INHERITED {
        command.env_remove(name);
    }
    command.envs([("LC_ALL", "C"), ("GIT_NO_REPLACE_OBJECTS", "1"), ("GIT_TERMINAL_PROMPT", "0")]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// Only a good answer is kept, so that Git can be installed while the editor is open.
pub(super) fn version() -> Result<(u32, u32)> {
    static VERSION: OnceLock<(u32, u32)> = OnceLock::new();
    if let Some(&version) = VERSION.get() {
        return Ok(version);
    }
    let output = output(plain_git().arg("--version"))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let mut numbers = printed.trim().trim_start_matches("git version ").split('.').map(|number| number.parse().ok());
    let Some(version) = numbers.next().flatten().zip(numbers.next().flatten()) else {
        let said = String::from_utf8_lossy(&output.stderr);
        fail!("`git --version` gives no version; install Git from https://git-scm.com\n{}", said.trim());
    };
    if version < OLDEST {
        let ((major, minor), (least_major, least_minor)) = (version, OLDEST);
        fail!("Git {major}.{minor} is too old; install {least_major}.{least_minor} or later from https://git-scm.com");
    }
    Ok(*VERSION.get_or_init(|| version))
}
