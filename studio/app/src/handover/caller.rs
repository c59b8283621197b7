//! A command that was handed over, as the thread that runs it sees its terminal and the window.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender, TrySendError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use loam_edit::{Assets, ImportProgress, Project, ToolProgress};
use loam_team::Progress;

use super::server::Shared;
use super::{Order, Reply};

pub(crate) struct Caller {
    pub(crate) order: Order,
    pub(crate) script: Arc<ToolProgress>,
    pub(crate) import: ImportProgress,
    pub(crate) team: Progress,
    shared: Arc<Shared>,
    replies: SyncSender<Reply>,
}

/// What a command has for the window.
pub(crate) enum Event {
    Loan(Loan),
    Result(String),
    Complaint(String),
}

/// A request for the project.
pub(crate) struct Loan {
    pub(crate) name: String,
    /// A running game would not see such a change, or would take it for its own.
    pub(crate) may_change_worlds: bool,
    pub(crate) progress: Arc<ToolProgress>,
    /// The project, or why not. It has no room, so a project is never left in it.
    pub(crate) answer: SyncSender<Result<Project, &'static str>>,
    pub(crate) returned: Receiver<Returned>,
}

type Returned = (Project, loam_edit::Result<()>);

/// Goes back to the window when dropped, after a panic too.
struct Borrowed(Project, Sender<Returned>);

const GLANCE: Duration = Duration::from_millis(50);
const UNMENTIONED_WAIT: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

impl Caller {
    pub(super) fn new(order: Order, shared: Arc<Shared>, replies: SyncSender<Reply>) -> Self {
        let (script, import, team) = Default::default();
        Self { order, script, import, team, shared, replies }
    }

    /// As in "loam import".
    pub(crate) fn name(&self) -> String {
        format!("loam {}", self.order.arguments.get(1).map(|verb| verb.to_string_lossy()).unwrap_or_default())
    }

    pub(crate) fn assets(&self) -> Arc<Assets> {
        self.shared.assets.clone()
    }

    pub(crate) fn tell_window(&self, event: Event) {
        self.shared.tell(event);
    }

    /// Waits for a terminal that is behind, as printing does, unless the command is cancelled.
    pub(crate) fn reply(&self, mut reply: Reply) {
        while let Err(TrySendError::Full(unsent)) = self.replies.try_send(reply) {
            if self.script.is_cancelled() {
                return;
            }
            reply = unsent;
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Borrows the project, once a drag, a tool or an earlier command has ended.
    pub(crate) fn with_project<T>(
        &self,
        may_change_worlds: bool,
        work: impl FnOnce(&mut Project) -> Result<T>,
    ) -> Result<T> {
        let ((answer, answered), (giver, returned)) = (mpsc::sync_channel(0), mpsc::channel());
        let progress = self.script.clone();
        self.tell_window(Event::Loan(Loan { name: self.name(), may_change_worlds, progress, answer, returned }));
        let (start, mut has_mentioned) = (Instant::now(), false);
        let mut borrowed = loop {
            match answered.recv_timeout(GLANCE) {
                Ok(Ok(project)) => break Borrowed(project, giver),
                Ok(Err(reason)) => bail!("{reason}"),
                Err(RecvTimeoutError::Disconnected) => bail!("the editor closed the project; nothing was changed"),
                Err(_) if self.script.is_cancelled() => bail!("it was cancelled; nothing was changed"),
                Err(_) if start.elapsed() > LONGEST_WAIT => {
                    self.cancel();
                    bail!("the editor was busy for {} s; nothing was changed", LONGEST_WAIT.as_secs())
                }
                Err(_) if start.elapsed() > UNMENTIONED_WAIT && !std::mem::replace(&mut has_mentioned, true) => {
                    // The window waits while it answers, so this must not wait for a terminal that is behind.
                    let notice = "waiting: the editor is busy with a drag, a tool or another command";
                    self.replies.try_send(Reply::Err(notice.into())).ok();
                }
                Err(_) => {}
            }
        };
        if self.script.is_cancelled() {
            bail!("it was cancelled; nothing was changed");
        }
        work(&mut borrowed.0)
    }

    pub(super) fn progress(&self) -> Reply {
        let ((done, total), (stage, share)) = (self.import.files(), self.team.report());
        if stage.is_empty() { Reply::Progress(done, total) } else { Reply::Stage(stage, share) }
    }

    pub(super) fn cancel(&self) {
        self.script.cancel();
        self.import.cancel();
        self.team.cancel();
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        self.1.send((self.0.lend(), Ok(()))).ok();
    }
}
