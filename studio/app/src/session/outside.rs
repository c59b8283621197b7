//! What reaches the project from files that the user edits elsewhere: the script folder, and links that others made.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use loam_edit::{Conflict, FolderNews, Keep, ScriptFolder};
use loam_scene::Key;
use loam_ui_assets::Severity;

use super::{Line, Session};

#[derive(Default)]
pub(crate) struct Outside {
    pub(crate) folder: Option<ScriptFolder>,
    /// The user's command for their editor. If it is empty, the desktop opens the folder.
    pub(crate) editor: String,
    /// The folder in the dialog, while that is open.
    pub(crate) proposed: Option<String>,
    /// The assets whose files wait for the user's leave to be read.
    pub(crate) withheld: BTreeSet<Key>,
}

pub(crate) enum OutsideRequest {
    ShowDialog,
    /// Another folder for the dialog, or none to close it.
    Propose(Option<String>),
    SetEditor(String),
    /// Mirror the scripts to this folder, and open it.
    Open(PathBuf),
    WriteAgain,
    Stop,
    AskAboutLinks(Vec<Key>),
    AllowLinks(Vec<Key>),
    IgnoreLinks,
}

const FOLDER: &str = "{folder}";
/// How often a poll that a drag holds up is tried again.
const RETRY: Duration = Duration::from_millis(20);

impl Session {
    pub(crate) fn resume_script_folder(&mut self) {
        let resumed = ScriptFolder::resume(&self.project, self.waker.clone());
        let folder = resumed.and_then(|folder| self.report(folder));
        self.set_script_folder(folder);
    }

    pub(crate) fn is_script_folder_due(&mut self, now: Instant) -> bool {
        self.outside.folder.as_mut().and_then(|folder| folder.next_poll(now)).is_some_and(|due| due <= now)
    }

    /// Returns when to call again. Drafts must have been stored if it is due.
    pub(crate) fn poll_outside(&mut self, now: Instant) -> Option<Instant> {
        self.outside.withheld.extend(self.reload.iter_mut().flat_map(|reload| reload.take_withheld()));
        self.outside.withheld.retain(|key| self.project.assets().get(*key).is_some());
        let folder = self.outside.folder.as_mut()?;
        for news in folder.poll(&mut self.project, now) {
            match news {
                FolderNews::Step(label) => self.log.announce(label),
                FolderNews::Warning(text) => self.log.push(Line::new(Severity::Warning, text)),
                FolderNews::ScriptError(error) => self.log.push(Line::script_error(&error)),
            }
        }
        folder.next_poll(now).map(|due| due.max(now + RETRY))
    }

    pub(crate) fn resolve_conflict(&mut self, conflict: &Conflict, keep: Keep) {
        let result = self.outside.folder.as_mut().map(|folder| folder.resolve(&mut self.project, conflict, keep));
        self.report(result.unwrap_or(Ok(())));
    }

    pub(crate) fn control_outside(&mut self, request: OutsideRequest) {
        let current = self.outside.folder.as_ref().map(|folder| folder.path().to_owned());
        match request {
            OutsideRequest::ShowDialog => {
                let folder = current.unwrap_or_else(|| self.usual_script_folder());
                self.outside.proposed = Some(folder.display().to_string());
            }
            OutsideRequest::Propose(folder) => self.outside.proposed = folder,
            OutsideRequest::SetEditor(command) => self.outside.editor = command,
            OutsideRequest::Open(folder) => {
                let folder = self.project.assets().directory().join(folder);
                let is_lost = self.outside.folder.as_ref().is_none_or(ScriptFolder::is_lost);
                if (!is_lost && folder.canonicalize().ok() == current) || self.mirror_scripts_to(&folder) {
                    self.outside.proposed = None;
                    launch(&self.outside.editor, &folder).unwrap_or_else(|error| self.log.error(format!("{error:#}")));
                }
            }
            OutsideRequest::WriteAgain => current.iter().for_each(|folder| _ = self.mirror_scripts_to(folder)),
            OutsideRequest::Stop => {
                self.outside.folder.take().into_iter().for_each(|folder| folder.stop(&mut self.project));
                self.set_script_folder(None);
                self.log.announce("Scripts are no longer mirrored. The files stay as they are");
            }
            OutsideRequest::AskAboutLinks(keys) => self.outside.withheld.extend(keys),
            OutsideRequest::AllowLinks(keys) => {
                self.outside.withheld.retain(|key| !keys.contains(key));
                self.reload.iter_mut().for_each(|reload| reload.allow(&mut self.project, &keys, Instant::now()));
            }
            OutsideRequest::IgnoreLinks => self.outside.withheld.clear(),
        }
    }

    /// Tells whether it has begun.
    fn mirror_scripts_to(&mut self, path: &Path) -> bool {
        let started = ScriptFolder::start(&mut self.project, path, self.waker.clone());
        let Some(folder) = self.report(started) else { return false };
        self.log.announce(format_args!("Scripts are mirrored to {}", folder.path().display()));
        self.set_script_folder(Some(folder));
        self.poll_outside(Instant::now());
        true
    }

    fn set_script_folder(&mut self, folder: Option<ScriptFolder>) {
        if let Some(reload) = &mut self.reload {
            reload.script_folder = folder.as_ref().map(|folder| folder.path().to_owned());
        }
        self.outside.folder = folder;
    }

    /// Never a symbolic link, which may have come with the project.
    fn usual_script_folder(&self) -> PathBuf {
        let name = format!("{} scripts", self.project.path().file_stem().unwrap_or_default().display());
        let names = std::iter::once(name.clone()).chain((2..u32::MAX).map(|number| format!("{name} {number}")));
        let mut folders = names.map(|name| self.project.assets().directory().join(name));
        folders.find(|folder| !folder.is_symlink()).unwrap_or_default()
    }
}

/// No shell runs: the command is split into words, and the folder goes in afterwards.
fn launch(command: &str, folder: &Path) -> Result<()> {
    let mut words = shlex::split(command).context("The editor's command has a quote that is not closed")?;
    if words.is_empty() {
        return open::that_detached(folder).context("The scripts are mirrored, but no program opened their folder");
    }
    let program = words.remove(0);
    if !words.iter().any(|word| word.contains(FOLDER)) {
        words.push(FOLDER.to_owned());
    }
    let mut command = Command::new(&program);
    command.args(words.iter().map(|word| word.replace(FOLDER, &folder.to_string_lossy())));
    // So that Ctrl+C in Loam's terminal leaves the editor open.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let started = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let mut editor = started.with_context(|| format!("The scripts are mirrored, but '{program}' cannot be started"))?;
    std::thread::spawn(move || editor.wait());
    Ok(())
}
