//! Where a changing command runs: in its own process, or in the editor that has the project.

use std::fmt::Display;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use loam_edit::{Assets, Converters, Project};

use super::output;
use crate::handover::{Caller, Event, Reply};
use crate::preferences::Preferences;

pub(super) enum Site<'a> {
    Alone(&'a mut Project),
    Editor(&'a Arc<Caller>),
}

impl Site<'_> {
    pub(super) fn assets(&self) -> Arc<Assets> {
        match self {
            Self::Alone(project) => project.assets().clone(),
            Self::Editor(caller) => caller.assets(),
        }
    }

    pub(super) fn converters(&self) -> Converters {
        match self {
            Self::Alone(_) => users_converters(),
            Self::Editor(caller) => caller.order.converters.clone(),
        }
    }

    /// Where the user's relative paths count from.
    pub(super) fn directory(&self) -> std::io::Result<PathBuf> {
        match self {
            Self::Alone(_) => std::env::current_dir(),
            Self::Editor(caller) => Ok(caller.order.directory.clone().into()),
        }
    }

    /// The file that the user means by a path.
    pub(super) fn file(&self, path: &Path) -> PathBuf {
        match self {
            Self::Alone(_) => path.to_owned(),
            Self::Editor(caller) => marked_directory(caller).join(path),
        }
    }

    /// Reports the edit's warnings, and returns once it is durable.
    pub(super) fn edit<T>(&mut self, work: impl FnOnce(&mut Project) -> Result<T>) -> Result<T> {
        self.change(true, work)
    }

    /// As [`Site::edit`], for what a running game can take in.
    pub(super) fn edit_assets<T>(&mut self, work: impl FnOnce(&mut Project) -> Result<T>) -> Result<T> {
        self.change(false, work)
    }

    pub(super) fn say(&self, line: impl Display) {
        self.print(&line);
        if let Self::Editor(caller) = self {
            caller.tell_window(Event::Result(format!("{}: {line}", caller.name())));
        }
    }

    /// As [`Site::say`], for details that the editor's console can do without.
    pub(super) fn print(&self, line: impl Display) {
        match self {
            Self::Alone(_) => output::say(line),
            Self::Editor(caller) => caller.reply(Reply::Out(line.to_string())),
        }
    }

    pub(super) fn complain(&self, level: &str, message: impl Display) {
        let Self::Editor(caller) = self else { return output::complain(level, message) };
        let prefix = format!("{}{MAIN_SEPARATOR_STR}", marked_directory(caller).display());
        let message = message.to_string().replace(&prefix, "");
        caller.reply(Reply::Err(format!("{level}: {message}")));
        let notice = if caller.script.is_cancelled() { Event::Result } else { Event::Complaint };
        caller.tell_window(notice(format!("{}: {message}", caller.name())));
    }

    /// [`Site::edit`] or [`Site::edit_assets`].
    pub(super) fn change<T>(
        &mut self,
        may_change_worlds: bool,
        work: impl FnOnce(&mut Project) -> Result<T>,
    ) -> Result<T> {
        let mut warnings = Vec::new();
        let durably = |project: &mut Project| -> Result<T> {
            let result = work(project);
            warnings = project.take_warnings();
            let flushed = project.flush();
            let value = result?;
            flushed?;
            Ok(value)
        };
        let result = match self {
            Self::Alone(project) => durably(project),
            Self::Editor(caller) => caller.with_project(may_change_worlds, durably),
        };
        warnings.iter().for_each(|warning| self.complain("warning", warning));
        result
    }
}

pub(super) fn users_converters() -> Converters {
    Preferences::load(Preferences::usual_file()).converters
}

/// The caller's working directory. The dot tells, in a message, a path that was typed as relative from any other.
fn marked_directory(caller: &Caller) -> PathBuf {
    Path::new(&caller.order.directory).join(".")
}
