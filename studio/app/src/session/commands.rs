//! Lending the project to the commands that were handed over, one at a time and in the order that they asked.

use std::collections::VecDeque;
use std::sync::mpsc::SendError;

use loam_ui_assets::Severity;

use super::{Line, RunningTool, Session};
use crate::handover::{Event, Loan, Server};

#[derive(Default)]
pub(crate) struct Commands {
    server: Option<Server>,
    waiting: VecDeque<Loan>,
}

impl Session {
    pub(crate) fn take_commands_from(&mut self, server: Server) {
        server.wake_with(self.waker.clone());
        self.commands.server = Some(server);
    }

    /// Tells whether a command waits for the project.
    pub(crate) fn hear_commands(&mut self) -> bool {
        for event in self.commands.server.as_ref().map(Server::take_events).unwrap_or_default() {
            match event {
                Event::Loan(loan) => self.commands.waiting.push_back(loan),
                Event::Result(text) => self.log.announce(text),
                Event::Complaint(text) => self.log.push(Line::new(Severity::Warning, text)),
            }
        }
        self.commands.waiting.retain(|loan| !loan.progress.is_cancelled());
        !self.commands.waiting.is_empty()
    }

    /// Tells whether one has the project now. A drag is never interrupted.
    pub(super) fn start_command(&mut self) -> bool {
        if self.commands.waiting.is_empty() || self.running_tool.is_some() || self.loading.is_some() {
            return false;
        }
        self.keep_trial();
        while self.project.gesture().is_none()
            && let Some(Loan { name, may_change_worlds, progress, answer, returned }) =
                self.commands.waiting.pop_front()
        {
            if may_change_worlds && (self.play.is_some() || self.offer.is_some()) {
                let reason = "the game is running in the editor, or its changes wait to be kept; stop it and try again";
                answer.send(Err(reason)).ok();
                continue;
            }
            self.catch_up();
            if let Err(SendError(Ok(project))) = answer.send(Ok(self.project.lend())) {
                self.project = project;
                continue;
            }
            self.running_tool = Some(RunningTool::new(name, progress, &self.log, returned));
            (self.waker)();
            return true;
        }
        false
    }
}
