//! An edit script at work. It takes the project to a thread of its own, so the window goes on answering.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use loam_edit::{Error, Project, ToolProgress};
use loam_scene::{Key, Library};
use loam_ui_assets::Severity;

use super::background::{UNNOTICED_WAIT, in_background};
use super::{Line, Session};

pub(crate) struct RunningTool {
    pub(crate) name: String,
    pub(crate) progress: Arc<ToolProgress>,
    /// Where in the log its prints begin.
    pub(crate) first_line: usize,
    outcome: Receiver<(Project, loam_edit::Result<()>)>,
}

impl Session {
    pub(crate) fn has_tool_to_start(&self) -> bool {
        self.next_tool.is_some()
    }

    /// Starts a tool that was asked for, and takes in what it has printed. Tells whether it still runs.
    pub(crate) fn poll_tool(&mut self) -> bool {
        let has_started = self.next_tool.take().is_some_and(|script| self.start_tool(script));
        self.await_tool(if has_started { UNNOTICED_WAIT } else { Duration::ZERO });
        self.running_tool.is_some()
    }

    /// Cancels a tool and waits for the project, as long as a script that heeds that can take.
    pub(crate) fn stop_tool(&mut self) {
        self.running_tool.iter().for_each(|tool| tool.progress.cancel());
        self.await_tool(Duration::from_secs(5));
    }

    fn start_tool(&mut self, script: Key) -> bool {
        if self.play.is_some() {
            self.log.push(Line::new(Severity::Warning, "Stop the game before running a tool"));
            return false;
        }
        self.end_drag();
        let name = self.project.assets().info(script).map(|info| info.name).unwrap_or_default();
        let name = name.rsplit_once('.').map_or(&*name, |(title, _)| title).to_owned();
        let (progress, project) = (Arc::<ToolProgress>::default(), self.project.lend());
        let (label, shared) = (name.clone(), progress.clone());
        let outcome = in_background(self.waker.clone(), move || project.run_tool(script, label, shared));
        self.running_tool = Some(RunningTool { name, progress, first_line: self.log.lines.len(), outcome });
        true
    }

    fn await_tool(&mut self, patience: Duration) {
        let Some(tool) = self.running_tool.take() else { return };
        let outcome = tool.outcome.recv_timeout(patience);
        tool.progress.take_lines().into_iter().for_each(|line| self.log.push(Line::new(Severity::Info, line)));
        let RunningTool { name, progress, .. } = &tool;
        match outcome {
            Err(RecvTimeoutError::Timeout) => self.running_tool = Some(tool),
            Err(RecvTimeoutError::Disconnected) => {
                self.log.error(format_args!("{name} stopped the editor's work. Close the project and open it again"));
            }
            Ok((project, result)) => {
                self.project = project;
                match result {
                    Ok(()) => self.log.status = format!("Ran {name}"),
                    Err(_) if progress.is_cancelled() => self.log.announce(format_args!("Cancelled {name}")),
                    Err(Error::Script(error)) => self.log.push(Line::script_error(&error)),
                    Err(error) => self.log.error(error),
                }
            }
        }
    }
}
