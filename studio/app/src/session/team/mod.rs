//! Team work in the window: what differs from the last commit, what is being looked at, and the operation under way.

mod inquiry;
mod operating;
mod wording;

use std::sync::Arc;

use loam_edit::SaveState;
use loam_edit::team::{Changes, Operation, Report, Status};
use loam_scene::Key;
use loam_team::Conflict;
use loam_team::git::Commit;

pub(crate) use inquiry::Inquiry;
pub(crate) use operating::RunningOperation;

use super::{Edit, Request, Session};

#[derive(Default)]
pub(crate) struct TeamState {
    /// Whether the project has ever been committed, synced or cloned.
    pub(crate) is_shared: bool,
    /// The latest that is known. It lags behind the project by a moment, and for the whole of a drag.
    pub(crate) status: Option<Arc<Status>>,
    /// Why the status cannot be worked out.
    pub(crate) status_error: Option<String>,
    /// The commit of the history that is looked at, in place of the uncommitted changes.
    pub(crate) open_commit: Option<OpenCommit>,
    pub(crate) hides_ghosts: bool,
    /// Grows whenever the status, the changes that are looked at, or the selected conflict may have changed.
    pub(crate) revision: u64,
    /// Grows whenever commits or branches may have changed.
    pub(crate) history_revision: u64,
    pub(crate) running: Option<RunningOperation>,
    /// How the last operation ended, until it is dismissed or another begins.
    pub(crate) outcome: Option<Outcome>,
    /// The last report that brought changes in.
    pub(crate) received: Option<Arc<Report>>,
    /// The one asset that the history is about.
    pub(crate) history_of: Option<Key>,
    /// For the next commit.
    pub(crate) message: String,
    /// Set by a failure or a conflict, until the editor has brought the panel forward.
    pub(crate) wants_panel: bool,
    selected_conflict: Option<String>,
    /// The `edit_revision` and `history_revision` of the last status that was asked for.
    asked_at: Option<(u64, u64)>,
    /// The `history_revision` at which `is_shared` was read.
    checked_at: Option<u64>,
    is_status_due: bool,
    next_status: Option<Inquiry<Status>>,
}

pub(crate) struct OpenCommit {
    pub(crate) commit: Commit,
    /// `None` while it is being read.
    pub(crate) changes: Option<Result<Changes, String>>,
    awaited: Option<Inquiry<Changes>>,
}

pub(crate) enum Outcome {
    Done(Arc<Report>),
    /// With the operation, which may be worth another try.
    Failed(Operation, String),
}

pub(crate) enum TeamRequest {
    /// One runs at a time; see [`TeamState::is_free`].
    Run(Operation),
    Cancel,
    /// By its id.
    SelectConflict(Option<String>),
    /// Look at a commit's changes, or at the uncommitted ones again.
    OpenCommit(Option<Commit>),
    ShowGhosts(bool),
    SetMessage(String),
    /// Narrow the history to one asset, or widen it again.
    SetHistoryOf(Option<Key>),
    DismissOutcome,
}

impl TeamState {
    /// What has changed since the last commit. Nothing has in a project that is not shared.
    pub(crate) fn uncommitted(&self) -> Option<&Changes> {
        self.status.as_ref().filter(|_| self.is_shared).map(|status| &status.changes)
    }

    /// The open commit's changes, or else the uncommitted ones.
    pub(crate) fn viewed_changes(&self) -> Option<&Changes> {
        match &self.open_commit {
            Some(open) => open.changes.as_ref()?.as_ref().ok(),
            None => self.uncommitted(),
        }
    }

    /// Those of the merge that waits, settled ones too.
    pub(crate) fn conflicts(&self) -> &[Conflict] {
        self.status.as_ref().map_or(&[], |status| &status.conflicts)
    }

    pub(crate) fn selected_conflict(&self) -> Option<&Conflict> {
        self.conflicts().iter().find(|conflict| Some(&conflict.id) == self.selected_conflict.as_ref())
    }

    /// Whether an operation can begin.
    pub(crate) fn is_free(&self) -> bool {
        self.running.is_none()
    }

    /// A tool or a command has had the project, or an operation has ended.
    pub(super) fn note_possible_commit(&mut self) {
        self.history_revision += 1;
        self.next_status = None;
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_status_due
            || self.next_status.is_some()
            || self.open_commit.as_ref().is_some_and(|open| open.awaited.is_some())
            || self.running.as_ref().is_some_and(|running| running.obstacle.is_none())
    }

    fn take_status(&mut self, status: Result<Status, String>) {
        let was_open = self.selected_conflict().is_some_and(|conflict| conflict.choice.is_none());
        (self.status, self.status_error) = match status {
            Ok(status) => (Some(Arc::new(status)), None),
            Err(error) => (None, Some(error)),
        };
        // Choosing a side leads on to the next conflict.
        if self.selected_conflict().is_none_or(|conflict| was_open && conflict.choice.is_some()) {
            let next = self.conflicts().iter().find(|conflict| conflict.choice.is_none());
            self.selected_conflict = next.or(self.conflicts().first()).map(|conflict| conflict.id.clone());
        }
        self.revision += 1;
    }
}

impl Session {
    pub(super) fn control_team(&mut self, request: TeamRequest) {
        let team = &mut self.team;
        match request {
            TeamRequest::Run(operation) => self.begin_operation(operation),
            TeamRequest::Cancel => team.running.iter().for_each(RunningOperation::cancel),
            TeamRequest::SelectConflict(id) => {
                team.selected_conflict = id;
                team.revision += 1;
            }
            TeamRequest::OpenCommit(commit) => {
                team.open_commit = commit.map(|commit| {
                    let id = commit.id.to_string();
                    let awaited = Inquiry::start(&self.project, &self.waker, move |team, progress| {
                        Ok(team.changes_in(&id, progress)?.1)
                    });
                    OpenCommit { commit, changes: None, awaited: Some(awaited) }
                });
                team.revision += 1;
            }
            TeamRequest::ShowGhosts(is_on) => {
                team.hides_ghosts = !is_on;
                team.revision += 1;
            }
            TeamRequest::SetMessage(message) => team.message = message,
            TeamRequest::SetHistoryOf(asset) => team.history_of = asset,
            TeamRequest::DismissOutcome => team.outcome = None,
        }
    }

    /// Takes in what has been worked out, and asks for a new status if one is due. Call it after `catch_up`.
    pub(crate) fn follow_team(&mut self) {
        self.follow_operation();
        let team = &mut self.team;
        if team.checked_at.replace(team.history_revision) != Some(team.history_revision) {
            team.is_shared = self.project.is_shared();
        }
        if let Some(status) = Inquiry::take_answer(&mut team.next_status) {
            team.take_status(status);
        }
        if let Some(open) = &mut team.open_commit
            && let Some(changes) = Inquiry::take_answer(&mut open.awaited)
        {
            open.changes = Some(changes);
            team.revision += 1;
        }

        let (moment, saving) = ((self.edit_revision, team.history_revision), self.project.save_state());
        team.is_status_due = team.is_shared
            && team.asked_at != Some(moment)
            && self.project.gesture().is_none()
            && !matches!(saving, SaveState::Failed(_));
        if team.is_status_due && team.next_status.is_none() && matches!(saving, SaveState::Saved) {
            team.next_status = Some(Inquiry::start(&self.project, &self.waker, |team, progress| team.status(progress)));
            (team.asked_at, team.is_status_due) = (Some(moment), false);
        }
    }
}

impl From<TeamRequest> for Request {
    fn from(request: TeamRequest) -> Self {
        Self::Edit(Edit::Team(request))
    }
}

impl From<Operation> for Request {
    fn from(operation: Operation) -> Self {
        TeamRequest::Run(operation).into()
    }
}
