//! Looking after the project's file. All of it is set off by edits and frames, never by a timer, so an idle editor rests.

mod copying;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use loam_edit::{Backup, Backups, SaveState};
use loam_scene::Library;
use loam_ui_assets::Severity;

use copying::RunningCopy;

use super::background::in_background;
use super::{Line, Session};
use crate::looks::unix_time;

#[derive(Default)]
pub(crate) struct Safety {
    /// What showed that the file is damaged, until the user dismisses it.
    pub(crate) damage: Option<String>,
    pub(crate) backs_up_unasked: bool,
    /// Grows when a backup ends.
    pub(crate) backup_revision: u64,
    pub(crate) copy: Option<RunningCopy>,
    /// Since saving last worked.
    pub(crate) failed_retries: usize,
    is_retrying: bool,
    has_read_damage: bool,
    backup: Option<RunningBackup>,
    /// The session's `saved_revision` when the last backup began.
    backed_up: u64,
    no_backup_before: Option<Instant>,
    looked_for_file: Option<Instant>,
}

struct RunningBackup {
    was_asked_for: bool,
    is_cancelled: Arc<AtomicBool>,
    /// Disconnected once the project's file has been let go.
    copying: Receiver<()>,
    outcome: Receiver<loam_edit::Result<Backup>>,
}

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
/// Showing a project for the first time counts as a change.
const UNEDITED_REVISION: u64 = 1;

impl Safety {
    pub(crate) fn is_busy(&self) -> bool {
        self.is_backing_up() || self.copy.is_some() || self.is_retrying
    }

    pub(crate) fn is_backing_up(&self) -> bool {
        self.backup.is_some()
    }
}

impl Drop for RunningBackup {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.copying.recv().ok();
    }
}

impl Session {
    pub(crate) fn follow_safety(&mut self, now: Instant) {
        self.report_failed_jobs();
        if self.safety.looked_for_file.is_none_or(|last| now - last > BETWEEN_LOOKS) {
            self.safety.looked_for_file = Some(now);
            self.project.look_for_file();
        }
        if !self.safety.has_read_damage
            && let Err(error) = self.project.assets().require_sound()
        {
            (self.safety.damage, self.safety.has_read_damage) = (Some(error.to_string()), true);
        }
        self.follow_retry();
        self.finish_backup();
        let is_wanted = self.safety.backs_up_unasked && self.tools.backups > 0 && self.play.is_none();
        let is_edited = self.saved_revision > self.safety.backed_up.max(UNEDITED_REVISION);
        let is_saved = || self.project.save_state() == SaveState::Saved;
        if is_wanted && is_edited && is_saved() && self.safety.no_backup_before.is_none_or(|due| due <= now) {
            let newest = Backups::of(self.project.path()).list().into_iter().next();
            let interval = between_backups(newest.as_ref().map_or(0, |newest| newest.bytes));
            let age = newest.map_or(interval, |newest| Duration::from_secs(unix_time().abs_diff(newest.time)));
            self.safety.no_backup_before = Some(now + if age < interval { interval - age } else { interval });
            if age >= interval {
                self.back_up(false);
            }
        }
    }

    pub(crate) fn back_up(&mut self, was_asked_for: bool) {
        if self.safety.backup.is_some() {
            return;
        }
        // A file that has taken the project's place must not push out a real backup.
        if let Err(error) = self.project.confirm_file() {
            return self.log.push(Line::new(Severity::Warning, format_args!("No backup was made: {error}")));
        }
        let (backups, most) = (Backups::of(self.project.path()), self.tools.most_backups());
        let (is_cancelled, (reading, copying)) = (Arc::<AtomicBool>::default(), mpsc::channel());
        let shared = is_cancelled.clone();
        let outcome = in_background(self.waker.clone(), move || {
            let copy = backups.copy(unix_time(), &shared);
            drop(reading);
            Ok(copy?.keep(most)?)
        });
        self.safety.backup = Some(RunningBackup { was_asked_for, is_cancelled, copying, outcome });
        self.safety.backed_up = self.saved_revision;
    }

    pub(crate) fn retry_saving(&mut self) {
        self.project.retry_saving();
        self.safety.is_retrying = true;
    }

    pub(crate) fn is_in_safe_mode(&self) -> bool {
        !self.project.assets().runs_scripts()
    }

    /// Tells the user why, if it does.
    pub(crate) fn refuses_scripts(&mut self) -> bool {
        if self.is_in_safe_mode() {
            self.log.push(Line::new(Severity::Warning, "That would run scripts, which are off in safe mode"));
        }
        self.is_in_safe_mode()
    }

    fn follow_retry(&mut self) {
        match self.project.save_state() {
            _ if !self.safety.is_retrying || self.running_tool.is_some() => return,
            SaveState::Saving => return,
            SaveState::Failed(_) => self.safety.failed_retries += 1,
            SaveState::Saved => {
                self.safety.failed_retries = 0;
                self.log.announce("Every edit is saved again");
            }
        }
        self.safety.is_retrying = false;
    }

    fn finish_backup(&mut self) {
        let Some(backup) = &self.safety.backup else { return };
        match backup.outcome.try_recv() {
            Err(TryRecvError::Empty) => return,
            Ok(Ok(made)) if backup.was_asked_for => {
                self.log.announce(format_args!("Backed up to {}", made.path.display()))
            }
            Ok(Err(error)) if error.may_be_damage() => self.safety.damage = Some(error.to_string()),
            Ok(Err(error)) => self.log.push(Line::new(Severity::Warning, format_args!("No backup was made: {error}"))),
            Ok(Ok(_)) | Err(TryRecvError::Disconnected) => {}
        }
        self.safety.backup = None;
        self.safety.backup_revision += 1;
    }
}

/// Ten minutes, and an hour more for each gigabyte.
fn between_backups(bytes: u64) -> Duration {
    Duration::from_secs(600 + (bytes >> 20) * 3600 / 1024)
}
