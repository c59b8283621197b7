//! An edit script at work. It takes the project to a thread of its own, so the window goes on answering.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use loam_edit::{Error, Project, ToolProgress};
use loam_runtime::{Output, Prompt, PromptVariables};
use loam_scene::{Key, Library};
use loam_ui_assets::Severity;

use super::background::{UNNOTICED_WAIT, in_background};
use super::prompt::step_label;
use super::{Line, Session};

pub(crate) struct RunningTool {
    pub(crate) name: String,
    /// What cancelling it means.
    pub(crate) hint: &'static str,
    pub(crate) can_be_cancelled: bool,
    pub(crate) progress: Arc<ToolProgress>,
    /// Where in the log its prints begin.
    pub(crate) first_line: u64,
    outcome: Receiver<(Project, loam_edit::Result<()>)>,
    /// Where the console's variables come back, if it took them.
    variables: Option<Receiver<PromptVariables>>,
}

pub(super) enum Job {
    Tool(Key),
    Prompt(Prompt),
}

impl RunningTool {
    pub(super) fn new(
        name: String,
        progress: Arc<ToolProgress>,
        log: &super::Log,
        outcome: Receiver<(Project, loam_edit::Result<()>)>,
    ) -> Self {
        let hint = "Cancelling takes back what it has done since its last commit.";
        let first_line = log.in_order.next_id();
        Self { name, hint, can_be_cancelled: true, progress, first_line, outcome, variables: None }
    }
}

impl Session {
    pub(crate) fn has_tool_to_start(&self) -> bool {
        self.next_tool.is_some() || self.has_long_edit() || self.has_import_to_store() || self.has_operation_to_store()
    }

    /// Starts a tool that was asked for, and takes in what it has printed. Tells whether it still runs.
    pub(crate) fn poll_tool(&mut self) -> bool {
        let has_started = self.next_tool.take().is_some_and(|job| self.start_tool(job))
            || self.start_long_edit()
            || self.start_storing()
            || self.start_concluding()
            || self.start_command();
        self.await_tool(if has_started { UNNOTICED_WAIT } else { Duration::ZERO });
        self.running_tool.is_some()
    }

    /// Cancels a tool and waits for the project, as long as a script that heeds that can take. A sync ends too.
    pub(crate) fn stop_work(&mut self) {
        self.running_tool.iter().for_each(|tool| tool.progress.cancel());
        self.await_tool(Duration::from_secs(5));
        self.stop_team_work();
    }

    fn start_tool(&mut self, job: Job) -> bool {
        if self.play.is_some() {
            self.log.push(Line::new(Severity::Warning, "Stop the game before running a tool"));
            return false;
        }
        self.end_drag();
        self.log.begin_anew();
        let name = match &job {
            Job::Tool(script) => {
                let name = self.project.assets().info(*script).map(|info| info.name).unwrap_or_default();
                name.rsplit_once('.').map_or(&*name, |(title, _)| title).to_owned()
            }
            Job::Prompt(_) => "the console's entry".to_owned(),
        };
        let (progress, project) = (Arc::<ToolProgress>::default(), self.project.lend());
        let (label, shared, mut variables) =
            (name.clone(), progress.clone(), std::mem::take(&mut self.prompt.variables));
        let (giver, given) = std::sync::mpsc::channel();
        let outcome = in_background(self.waker.clone(), move || {
            let ended = match job {
                Job::Tool(script) => project.run_tool(script, label, shared),
                Job::Prompt(prompt) => project.run_prompt(&prompt, &mut variables, step_label(&prompt), shared),
            };
            giver.send(variables).ok();
            ended
        });
        self.running_tool =
            Some(RunningTool { variables: Some(given), ..RunningTool::new(name, progress, &self.log, outcome) });
        true
    }

    fn await_tool(&mut self, patience: Duration) {
        let Some(tool) = self.running_tool.take() else { return };
        let outcome = tool.outcome.recv_timeout(patience);
        tool.progress.take_output().into_iter().for_each(|output| self.log.note_output(output));
        let RunningTool { name, progress, .. } = &tool;
        match outcome {
            Err(RecvTimeoutError::Timeout) => self.running_tool = Some(tool),
            Err(RecvTimeoutError::Disconnected) => {
                self.log.error(format_args!("{name} stopped the editor's work. Close the project and open it again"));
            }
            Ok((project, result)) => {
                self.project = project;
                self.team.note_possible_commit();
                if let Some(variables) = tool.variables.as_ref().and_then(|given| given.try_recv().ok()) {
                    self.prompt.variables = variables;
                }
                match result {
                    // A command that was handed over tells its own result, which may be a failure.
                    Ok(()) if tool.variables.is_none() => {}
                    Ok(()) => self.log.status = format!("Ran {name}"),
                    Err(_) if progress.is_cancelled() => self.log.announce(format_args!("Cancelled {name}")),
                    Err(Error::Script(error)) => {
                        self.log.note_output(Output::Error { error, entity: None, stack: progress.take_stack() });
                    }
                    Err(error) => self.log.error(error),
                }
            }
        }
    }
}
