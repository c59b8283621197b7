//! Building the game in the background, and running what was built.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use loam_edit::{Build, BuildError, BuildProgress, BuildReport, Problem, SaveState, Severity as Gravity};
use loam_scene::{Key, Library};
use loam_ui_assets::Severity;

use super::background::in_background;
use super::{Line, Request, Session, ViewRequest, Voice};
use crate::looks::byte_size;

#[derive(Default)]
pub(crate) struct Building {
    pub(crate) cache: Option<PathBuf>,
    pub(crate) running: Option<RunningBuild>,
    /// That of the last build, unless it failed.
    pub(crate) report: Option<BuildReport>,
    /// The errors or warnings of the last build.
    pub(crate) problems: Vec<Problem>,
    /// What the built game prints.
    output: Option<Receiver<String>>,
}

pub(crate) struct RunningBuild {
    pub(crate) progress: Arc<BuildProgress>,
    /// `None` until the latest edits are in the file, which is what a build reads.
    outcome: Option<Receiver<Result<BuildReport, BuildError>>>,
    then_runs: bool,
    drafts: Vec<Key>,
}

pub(crate) enum BuildRequest {
    Start { then_runs: bool },
    Set(BuildPlace, String),
    Run,
    ShowFolder,
}

/// A path that each user chooses for themselves.
#[derive(Clone, Copy)]
pub(crate) enum BuildPlace {
    Folder,
    Player,
}

impl From<BuildRequest> for Request {
    fn from(request: BuildRequest) -> Self {
        Self::View(ViewRequest::Build(request))
    }
}

impl BuildPlace {
    fn name(self) -> &'static str {
        match self {
            Self::Folder => "build folder",
            Self::Player => "build player",
        }
    }
}

pub(crate) fn users_build_cache() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("loam").join("builds"))
}

impl Session {
    /// As it was typed or chosen. With no choice, the folder lies beside the project and the player is empty.
    pub(crate) fn build_place(&self, place: BuildPlace) -> String {
        let chosen = self.project.own_local(place.name()).map(|text| String::from_utf8_lossy(&text).into_owned());
        chosen.unwrap_or_else(|| match place {
            BuildPlace::Folder => format!("{} build", self.project.path().file_stem().unwrap_or_default().display()),
            BuildPlace::Player => String::new(),
        })
    }

    /// `drafts` are the scripts with typing that is not saved.
    pub(crate) fn control_build(&mut self, request: BuildRequest, drafts: Vec<Key>) {
        match request {
            BuildRequest::Start { then_runs } => {
                let (progress, outcome) = Default::default();
                self.building.running.get_or_insert(RunningBuild { progress, outcome, then_runs, drafts });
                self.follow_build();
            }
            BuildRequest::Set(place, text) => {
                let text = Some(text.trim().as_bytes()).filter(|text| !text.is_empty());
                self.project.set_own_local(place.name(), text);
            }
            BuildRequest::Run => self.run_built_game(),
            BuildRequest::ShowFolder => {
                let folder = self.building.report.as_ref().and_then(|report| report.pack.parent());
                if let Some((folder, Err(cause))) = folder.map(|folder| (folder, open::that_detached(folder))) {
                    self.log.error(format_args!("No program was found to open {}: {cause}", folder.display()));
                }
            }
        }
    }

    pub(super) fn follow_build(&mut self) {
        for line in self.building.output.iter().flat_map(Receiver::try_iter) {
            let severity = if line.starts_with("error: ") { Severity::Error } else { Severity::Info };
            self.log.push(Line { voice: Voice::Script, ..Line::new(severity, format_args!("Built game: {line}")) });
        }
        let Some(mut running) = self.building.running.take() else { return };
        let failed = |why: &str| Some(Err(loam_edit::Error::Refused(why.to_owned()).into()));
        let outcome = match (running.outcome.as_ref().map(Receiver::try_recv), self.project.save_state()) {
            (Some(Ok(outcome)), _) => Some(outcome),
            (Some(Err(TryRecvError::Empty)), _) => None,
            (Some(Err(TryRecvError::Disconnected)), _) => failed("the build stopped unexpectedly"),
            (None, _) if running.progress.is_cancelled() => Some(Err(BuildError::Cancelled)),
            (None, SaveState::Failed(_)) => failed("the latest edits are not saved, so the build would lack them"),
            (None, SaveState::Saved) => {
                running.outcome = Some(self.spawn_build(running.progress.clone()));
                None
            }
            (None, _) => None,
        };
        match outcome {
            Some(outcome) => self.finish_build(&running, outcome),
            None => self.building.running = Some(running),
        }
    }

    fn spawn_build(&self, progress: Arc<BuildProgress>) -> Receiver<Result<BuildReport, BuildError>> {
        let path_of = |place| {
            let text = Some(self.build_place(place)).filter(|text| !text.is_empty())?;
            let in_home = text.strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
            Some(in_home.unwrap_or_else(|| self.project.assets().directory().join(text)))
        };
        let (folder, player) = (path_of(BuildPlace::Folder).unwrap_or_default(), path_of(BuildPlace::Player));
        let (project, cache) = (self.project.path().to_owned(), self.building.cache.clone());
        let is_chosen = self.project.own_local(BuildPlace::Folder.name()).is_some();
        in_background(self.waker.clone(), move || {
            // What lies beside the project may have come with it.
            if !is_chosen && folder.is_symlink() {
                let why = format!("'{}' is a symbolic link; delete it, or choose a folder", folder.display());
                return Err(loam_edit::Error::Refused(why).into());
            }
            Build { folder, player: player.map_or_else(loam_edit::usual_player, Ok)?, cache }.run(&project, &progress)
        })
    }

    fn finish_build(&mut self, build: &RunningBuild, outcome: Result<BuildReport, BuildError>) {
        let problem = |severity, key: Option<Key>, message: String| {
            let asset = key.map(|key| self.project.assets().path(key));
            Problem { severity, asset, entity: None, line: None, message, keys: (key, None) }
        };
        (self.building.report, self.building.problems) = match outcome {
            Err(BuildError::Cancelled) => return self.log.announce("The build was cancelled"),
            Err(BuildError::Problems(problems)) => (None, problems),
            Err(error) => (None, vec![problem(Gravity::Error, None, error.to_string())]),
            Ok(mut report) => {
                let unsaved = "its latest typing is not saved, and so is not in the build";
                let drafts = build.drafts.iter().map(|key| problem(Gravity::Warning, Some(*key), unsaved.to_owned()));
                let problems = drafts.chain(std::mem::take(&mut report.warnings)).collect();
                (Some(report), problems)
            }
        };
        let Some(report) = &self.building.report else {
            return self.log.announce("Nothing was built. The Build panel says why");
        };
        let size = byte_size(report.player_bytes + report.pack_bytes);
        self.log.announce(format_args!("Built {} ({size})", report.player.display()));
        if build.then_runs {
            self.run_built_game();
        }
    }

    fn run_built_game(&mut self) {
        let Some(report) = &self.building.report else { return };
        if !report.runs_here {
            return self.log.error("The game was built for another system, so it cannot run here");
        }
        match start(&report.player, self.waker.clone()) {
            Ok(output) => self.building.output = Some(output),
            Err(cause) => self.log.error(format_args!("{} did not start: {cause}", report.player.display())),
        }
    }
}

/// Closing the project ends its build.
impl Drop for RunningBuild {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn start(game: &Path, waker: loam_edit::Waker) -> std::io::Result<Receiver<String>> {
    let (printed, pipe) = std::io::pipe()?;
    let mut child = Command::new(game).stdin(Stdio::null()).stdout(pipe.try_clone()?).stderr(pipe).spawn()?;
    let (sender, lines) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        for line in BufReader::new(printed).split(b'\n').map_while(Result::ok) {
            if sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok() {
                waker();
            }
        }
        child.wait().ok();
    })?;
    Ok(lines)
}
