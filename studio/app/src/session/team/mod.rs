//! Team work in the window: what differs from the last commit, what is being looked at, and the operation under way.

mod following;
mod inquiry;
mod operating;
mod outcome;
mod wording;

use std::sync::Arc;

use loam_edit::team::{Branch, Changes, LogEntry, Operation, Report, Status};
use loam_scene::Key;
use loam_team::Conflict;
use loam_team::git::Commit;

use following::Moment;
use inquiry::Followed;
pub(crate) use inquiry::Inquiry;
pub(crate) use operating::RunningOperation;
pub(crate) use outcome::Failure;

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
    pub(crate) running: Option<RunningOperation>,
    /// Of the last operation, until it is dismissed or another begins.
    pub(crate) failure: Option<Failure>,
    /// The last report that brought changes in, until its step is undone.
    pub(crate) received: Option<Arc<Report>>,
    /// The one asset that the history is about, with the path that it had when it was chosen.
    pub(crate) history_of: Option<(Key, String)>,
    /// Asked for by the path of that asset, and by length.
    pub(crate) log: Followed<(Moment, Option<String>, usize), Vec<LogEntry>>,
    pub(crate) branches: Followed<Moment, Vec<Branch>>,
    /// For the next commit.
    pub(crate) message: String,
    /// Set by a failure or a conflict, until the editor has brought the panel forward.
    pub(crate) wants_panel: bool,
    page: Page,
    /// How often the history has been lengthened.
    log_extensions: usize,
    /// The id of the step that `received` tells of.
    received_step: Option<u64>,
    /// Grows whenever commits or branches may have changed.
    history_revision: u64,
    selected_conflict: Option<String>,
    /// The `edit_revision` and `history_revision` of the last status that was asked for.
    asked_at: Option<(u64, u64)>,
    /// The `history_revision` at which `is_shared` was read.
    checked_at: Option<u64>,
    is_status_due: bool,
    next_status: Option<Inquiry<Status>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Page {
    #[default]
    Changes,
    Received,
    Conflicts,
    History,
    Branches,
}

pub(crate) struct OpenCommit {
    pub(crate) commit: Commit,
    /// `None` while it is being read.
    pub(crate) changes: Option<Result<Arc<Changes>, String>>,
    awaited: Option<Inquiry<Changes>>,
}

pub(crate) enum TeamRequest {
    /// One runs at a time; see [`TeamState::is_free`].
    Run(Operation),
    /// With the message that was typed, and perhaps with another remote or choice about LFS.
    Sync {
        url: Option<String>,
        lfs: Option<bool>,
    },
    /// With the message that was typed.
    Commit,
    Cancel,
    ShowPage(Page),
    /// By its id.
    SelectConflict(Option<String>),
    OpenCommit(Commit),
    ShowGhosts(bool),
    SetMessage(String),
    /// Show the history of one asset, given with its path, or of all.
    ShowHistoryOf(Option<(Key, String)>),
    LengthenHistory,
    /// Read the status and the history again, after a failure.
    Refresh,
    DismissFailure,
}

const COMMITS_AT_A_TIME: usize = 200;

impl TeamState {
    /// What has changed since the last commit. Nothing has in a project that is not shared.
    pub(crate) fn uncommitted(&self) -> Option<&Changes> {
        self.status.as_ref().filter(|_| self.is_shared).map(|status| &status.changes)
    }

    /// The open commit's changes, or else the uncommitted ones.
    pub(crate) fn viewed_changes(&self) -> Option<&Changes> {
        match &self.open_commit {
            Some(open) => open.changes.as_ref()?.as_deref().ok(),
            None => self.uncommitted(),
        }
    }

    /// Those of the merge that waits, settled ones too.
    pub(crate) fn conflicts(&self) -> &[Conflict] {
        self.status.as_ref().map_or(&[], |status| &status.conflicts)
    }

    pub(crate) fn open_conflict_count(&self) -> usize {
        self.conflicts().iter().filter(|conflict| conflict.choice.is_none()).count()
    }

    pub(crate) fn selected_conflict(&self) -> Option<&Conflict> {
        self.conflicts().iter().find(|conflict| Some(&conflict.id) == self.selected_conflict.as_ref())
    }

    /// What waits to be merged, such as `the remote's main`.
    pub(crate) fn merging(&self) -> Option<&str> {
        self.status.as_ref()?.merging.as_deref()
    }

    pub(crate) fn remote(&self) -> Option<&str> {
        self.status.as_ref()?.remote.as_deref()
    }

    pub(crate) fn branch(&self) -> Option<&str> {
        self.status.as_ref()?.branch.as_deref()
    }

    /// Whether an operation can begin.
    pub(crate) fn is_free(&self) -> bool {
        self.running.is_none()
    }

    pub(crate) fn page(&self) -> Page {
        if self.has_page(self.page) { self.page } else { Page::Changes }
    }

    pub(crate) fn has_page(&self, page: Page) -> bool {
        match page {
            Page::Received => self.received.is_some(),
            Page::Conflicts => self.merging().is_some(),
            _ => true,
        }
    }

    /// The most commits that the history lists.
    pub(crate) fn log_limit(&self) -> usize {
        COMMITS_AT_A_TIME << self.log_extensions
    }

    fn show_page(&mut self, page: Page) {
        self.page = page;
        self.open_commit.take_if(|_| page != Page::History);
        self.revision += 1;
    }

    fn typed_message(&self) -> Option<String> {
        Some(self.message.trim().to_owned()).filter(|message| !message.is_empty())
    }
}

impl Session {
    pub(super) fn control_team(&mut self, request: TeamRequest) {
        let team = &mut self.team;
        match request {
            TeamRequest::Run(operation) => self.begin_operation(operation),
            TeamRequest::Sync { url, lfs } => self.begin_sync(url.as_deref(), lfs),
            TeamRequest::Commit => self.begin_operation(Operation::Commit { message: self.team.typed_message() }),
            TeamRequest::Cancel => team.running.iter_mut().for_each(RunningOperation::cancel),
            TeamRequest::ShowPage(page) => team.show_page(page),
            TeamRequest::SelectConflict(id) => {
                team.selected_conflict = id;
                team.revision += 1;
            }
            TeamRequest::OpenCommit(commit) => self.open_commit(commit),
            TeamRequest::ShowGhosts(is_on) => {
                team.hides_ghosts = !is_on;
                team.revision += 1;
            }
            TeamRequest::SetMessage(message) => team.message = message,
            TeamRequest::ShowHistoryOf(asset) => {
                (team.history_of, team.log, team.log_extensions) = (asset, Followed::default(), 0);
                team.show_page(Page::History);
            }
            TeamRequest::LengthenHistory => team.log_extensions += 1,
            TeamRequest::Refresh => {
                team.open_commit = None;
                team.note_possible_commit();
            }
            TeamRequest::DismissFailure => team.failure = None,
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
