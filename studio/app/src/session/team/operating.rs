//! Carrying out an operation: it is prepared on another thread while editing goes on, and then stored at once.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use loam_edit::team::{Operation, Prepared, Report};
use loam_edit::{Error, SaveState};
use loam_team::git::Remote;

use super::inquiry::stopped_unexpectedly;
use super::{Failure, Inquiry, wording};
use crate::session::background::in_background;
use crate::session::{RunningTool, Session};

pub(crate) struct RunningOperation {
    operation: Operation,
    /// What it waits for, if that is up to the user.
    obstacle: Option<&'static str>,
    is_cancelled: bool,
    stage: Stage,
}

enum Stage {
    /// Until every edit is in the file.
    Saving,
    Preparing(Inquiry<Prepared>),
    Ready(Box<Prepared>),
    Storing(Receiver<loam_edit::Result<Report>>),
}

impl RunningOperation {
    /// Such as `the sync`.
    pub(crate) fn name(&self) -> &'static str {
        wording::name(&self.operation)
    }

    /// What it is doing, such as `Syncing: fetching`, and the share of that which is done.
    pub(crate) fn progress(&self) -> (String, Option<f32>) {
        let doing = wording::doing(&self.operation);
        let (stage, share) = match &self.stage {
            _ if self.is_cancelled => ("Cancelling".to_owned(), None),
            _ if let Some(obstacle) = self.obstacle => (obstacle.to_owned(), None),
            Stage::Preparing(inquiry) => inquiry.progress.report(),
            _ => (String::new(), None),
        };
        let mut letters = stage.chars();
        match letters.next().filter(|_| stage != doing) {
            Some(first) => (format!("{doing}: {}{}", first.to_lowercase(), letters.as_str()), share),
            None => (doing.to_owned(), share),
        }
    }

    /// Whether it stands still until the user does something.
    pub(crate) fn is_held_up(&self) -> bool {
        self.obstacle.is_some()
    }

    pub(super) fn cancel(&mut self) {
        self.is_cancelled = true;
        if let Stage::Preparing(inquiry) = &self.stage {
            inquiry.progress.cancel();
        }
    }
}

impl Session {
    pub(super) fn begin_operation(&mut self, operation: Operation) {
        if let Some(running) = &self.team.running {
            return self.log.status = format!("Wait for {} to end, or cancel it", running.name());
        }
        self.keep_trial();
        self.team.failure = None;
        self.team.running =
            Some(RunningOperation { operation, obstacle: None, is_cancelled: false, stage: Stage::Saving });
    }

    pub(super) fn begin_sync(&mut self, url: Option<&str>, lfs: Option<bool>) {
        let remote = |url: &str| Remote::new(url.trim(), self.project.assets().directory(), false);
        match url.map(remote).transpose() {
            Ok(remote) => self.begin_operation(Operation::Sync { remote, message: self.team.typed_message(), lfs }),
            Err(error) => self.note_failure(Failure { operation: None, cause: error.into() }),
        }
    }

    /// For a project that is closing. What the remote may have already is stored, so that it is not sent twice.
    pub(in crate::session) fn stop_team_work(&mut self) {
        let prepared = match self.team.running.take().map(|running| running.stage) {
            Some(Stage::Preparing(inquiry)) => inquiry.stop(),
            Some(Stage::Ready(prepared)) => Some(*prepared),
            _ => None,
        };
        self.team.stop_following();
        if let Some(prepared) = prepared.filter(|_| self.running_tool.is_none()) {
            self.stop_playing();
            // If it fails, the next sync does the same again.
            self.project.conclude(prepared).ok();
        }
    }

    pub(super) fn follow_operation(&mut self) {
        let Some(mut running) = self.team.running.take() else { return };
        let is_cancelled = running.is_cancelled;
        running.obstacle = None;
        running.stage = match running.stage {
            Stage::Saving | Stage::Ready(_) if is_cancelled => return self.end_cancelled(&running.operation),
            Stage::Saving => match self.project.save_state() {
                SaveState::Failed(cause) => {
                    return self.end_operation(running.operation, Err(Error::NotSaved(cause)));
                }
                SaveState::Saving => Stage::Saving,
                SaveState::Saved => {
                    let operation = running.operation.clone();
                    Stage::Preparing(Inquiry::start(&self.project, &self.waker, |team, progress| {
                        team.prepare(operation, progress)
                    }))
                }
            },
            Stage::Preparing(inquiry) => match inquiry.answer() {
                None => Stage::Preparing(inquiry),
                Some(Err(_)) if is_cancelled => return self.end_cancelled(&running.operation),
                Some(Err(error)) => return self.end_operation(running.operation, Err(error)),
                Some(Ok(prepared)) => {
                    // It is too late: the remote may have the commit already.
                    running.is_cancelled = false;
                    (self.waker)();
                    Stage::Ready(Box::new(prepared))
                }
            },
            Stage::Ready(prepared) => {
                running.obstacle = self.obstacle_to(&prepared);
                if running.obstacle.is_none() && !prepared.changes_project() {
                    let report = self.project.conclude(*prepared);
                    return self.end_operation(running.operation, report);
                }
                if running.obstacle.is_none() {
                    (self.waker)();
                }
                Stage::Ready(prepared)
            }
            stage @ Stage::Storing(_) if self.running_tool.is_some() => stage,
            Stage::Storing(report) => {
                let report = report.try_recv().unwrap_or_else(|_| Err(stopped_unexpectedly()));
                return self.end_operation(running.operation, report);
            }
        };
        self.team.running = Some(running);
    }

    pub(in crate::session) fn has_operation_to_store(&self) -> bool {
        self.team.running.as_ref().is_some_and(|running| match &running.stage {
            Stage::Ready(prepared) => {
                !running.is_cancelled && prepared.changes_project() && self.obstacle_to(prepared).is_none()
            }
            _ => false,
        })
    }

    /// Tells whether an operation has the project now.
    pub(in crate::session) fn start_concluding(&mut self) -> bool {
        if self.running_tool.is_some() || self.loading.is_some() || !self.has_operation_to_store() {
            return false;
        }
        self.catch_up();
        let Some(running) = &mut self.team.running else { return false };
        let (giver, report) = channel();
        let Stage::Ready(prepared) = std::mem::replace(&mut running.stage, Stage::Storing(report)) else {
            return false;
        };
        let mut project = self.project.lend();
        let outcome = in_background(self.waker.clone(), move || {
            giver.send(loam_edit::contain(|| project.conclude(*prepared)).unwrap_or_else(|bug| Err(bug.into()))).ok();
            (project, Ok(()))
        });
        let mut tool = RunningTool::new(running.name().to_owned(), Arc::default(), &self.log, outcome);
        (tool.hint, tool.can_be_cancelled) = ("The changes are being stored, as one step that you can undo.", false);
        self.running_tool = Some(tool);
        true
    }

    fn obstacle_to(&self, prepared: &Prepared) -> Option<&'static str> {
        if self.play.is_some() && prepared.changes_project() {
            Some("Waiting for the game to stop")
        } else if self.offer.is_some() && prepared.changes_project() {
            Some("Waiting for you to choose which changes to keep")
        } else if self.is_trying() {
            Some("Waiting for you to put the tool down")
        } else {
            self.project.gesture().map(|_| "Waiting for the drag to end")
        }
    }
}
