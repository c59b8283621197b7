//! Keeping the status, the history and the branches up to date. Each is asked for only after what can change it.

use std::sync::Arc;

use loam_edit::SaveState;
use loam_edit::team::Status;
use loam_scene::Library;
use loam_team::git::{Commit, Oid};

use super::{Inquiry, OpenCommit, Page, TeamState};
use crate::session::Session;

/// While it stays the same, so do commits and branches. Undo and redo change only its last two parts.
#[derive(PartialEq)]
pub(crate) struct Moment(u64, Option<Oid>, Option<String>);

impl TeamState {
    /// A tool or a command has had the project, or an operation has ended.
    pub(in crate::session) fn note_possible_commit(&mut self) {
        self.history_revision += 1;
        self.next_status = None;
    }

    pub(in crate::session) fn is_busy(&self) -> bool {
        self.is_status_due
            || self.next_status.is_some()
            || self.log.is_awaited()
            || self.branches.is_awaited()
            || self.open_commit.as_ref().is_some_and(|open| open.awaited.is_some())
            || self.running.as_ref().is_some_and(|running| !running.is_held_up())
    }

    /// Gives every reader time to let go of the file.
    pub(super) fn stop_following(&mut self) {
        self.next_status.take().map(Inquiry::stop);
        self.open_commit.take().and_then(|open| open.awaited).map(Inquiry::stop);
        self.log.stop();
        self.branches.stop();
    }

    fn take_status(&mut self, status: Result<Status, String>) {
        let was_open = self.selected_conflict().is_some_and(|conflict| conflict.choice.is_none());
        let was_merging = self.merging().is_some();
        (self.status, self.status_error) = match status {
            Ok(status) => (Some(Arc::new(status)), None),
            Err(error) => (None, Some(error)),
        };
        if self.merging().is_some() && !was_merging {
            self.show_page(Page::Conflicts);
        }
        // Choosing a side leads on to the next conflict.
        if self.selected_conflict().is_none_or(|conflict| was_open && conflict.choice.is_some()) {
            let next = self.conflicts().iter().find(|conflict| conflict.choice.is_none());
            self.selected_conflict = next.or(self.conflicts().first()).map(|conflict| conflict.id.clone());
        }
        self.revision += 1;
    }

    /// `None` while the status is out of date.
    fn moment(&self) -> Option<Moment> {
        let is_current = self.next_status.is_none() && self.asked_at?.1 == self.history_revision;
        let status = self.status.as_ref().filter(|_| is_current)?;
        Some(Moment(self.history_revision, status.head.clone(), status.branch.clone()))
    }
}

impl Session {
    /// Takes in what has been worked out, and asks for what is due. Call it after `catch_up`.
    pub(crate) fn follow_team(&mut self) {
        let revisions = (self.team.revision, self.team.history_revision);
        self.follow_operation();
        self.forget_undone_arrival();
        self.follow_status();
        self.follow_page();
        // This frame may be drawn already, and the panels have yet to work out what follows from the news.
        if revisions != (self.team.revision, self.team.history_revision) {
            self.waiting.note();
            (self.waker)();
        }
    }

    pub(super) fn open_commit(&mut self, commit: Commit) {
        let id = commit.id.to_string();
        let awaited =
            Inquiry::start(&self.project, &self.waker, move |team, progress| Ok(team.changes_in(&id, progress)?.1));
        self.team.open_commit = Some(OpenCommit { commit, changes: None, awaited: Some(awaited) });
        self.team.revision += 1;
    }

    fn follow_status(&mut self) {
        let team = &mut self.team;
        if team.checked_at.replace(team.history_revision) != Some(team.history_revision) {
            team.is_shared = self.project.is_shared();
        }
        if let Some(status) = Inquiry::take_answer(&mut team.next_status) {
            team.take_status(status);
        }
        let (now, saving) = ((self.edit_revision, team.history_revision), self.project.save_state());
        team.is_status_due = team.is_shared
            && team.asked_at != Some(now)
            && self.project.gesture().is_none()
            && !matches!(saving, SaveState::Failed(_));
        if team.is_status_due && team.next_status.is_none() && matches!(saving, SaveState::Saved) {
            let earlier = team.status.as_ref().map(|status| status.outline.clone()).unwrap_or_default();
            team.next_status = Some(Inquiry::start(&self.project, &self.waker, move |team, progress| {
                team.status_after(&earlier, progress)
            }));
            (team.asked_at, team.is_status_due) = (Some(now), false);
        }
    }

    fn follow_page(&mut self) {
        let (team, project, waker) = (&mut self.team, &self.project, &self.waker);
        team.log.receive();
        team.branches.receive();
        if let Some(open) = &mut team.open_commit
            && let Some(changes) = Inquiry::take_answer(&mut open.awaited)
        {
            open.changes = Some(changes.map(Arc::new));
            team.revision += 1;
        }
        match (team.page, team.moment()) {
            (Page::Branches, Some(moment)) => {
                team.branches.ask(moment, || Inquiry::start(project, waker, |team, _| team.branches()));
            }
            (Page::History, Some(moment)) => {
                let assets = project.assets();
                let path_now = |(key, path): &(_, String)| assets.get(*key).map_or(path.clone(), |_| assets.path(*key));
                let (path, limit) = (team.history_of.as_ref().map(path_now), team.log_limit());
                team.log.ask((moment, path.clone(), limit), || {
                    Inquiry::start(project, waker, move |team, progress| team.log(path.as_deref(), limit, progress))
                });
                self.open_a_listed_commit();
            }
            _ => {}
        }
    }

    fn open_a_listed_commit(&mut self) {
        let team = &mut self.team;
        let Some(Ok(log)) = team.log.answer().filter(|_| !team.log.is_awaited()) else { return };
        if team.open_commit.as_ref().is_some_and(|open| log.iter().any(|entry| entry.commit.id == open.commit.id)) {
            return;
        }
        match log.first().map(|entry| entry.commit.clone()) {
            Some(newest) => self.open_commit(newest),
            None => team.revision += u64::from(team.open_commit.take().is_some()),
        }
    }
}
