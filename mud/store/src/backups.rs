//! Copies of a MUD in a folder beside it. A copy becomes a backup only once it has passed the whole check, and only
//! then does an older one go.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use time::{Date, Time, UtcDateTime};

use crate::connection::sidecar;
use crate::lock::WriterLock;
use crate::new_file::TEMPORARY_PREFIX;
use crate::{Error, NewFile, Problem, Reader, Result, volume};

#[derive(Debug, Clone)]
pub struct Backups {
    project: PathBuf,
    directory: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Backup {
    pub path: PathBuf,
    /// Seconds since the Unix epoch.
    pub time: i64,
    pub bytes: u64,
}

/// A copy that no longer needs the original. It goes when dropped.
pub struct UnverifiedBackup {
    file: NewFile,
    backup: Backup,
    backups: Backups,
    _turn: WriterLock,
}

/// Past this in all, no more than two are kept.
const MOST_BYTES: u64 = 8 << 30;
const OLDEST_SECONDS: i64 = 30 * 24 * 3600;

impl Backups {
    /// The project need not exist any more.
    pub fn of(project: impl AsRef<Path>) -> Self {
        let project = project.as_ref().to_owned();
        Self { directory: sidecar(&project.canonicalize().unwrap_or_else(|_| project.clone()), "-backups"), project }
    }

    /// Newest first. Other files in the folder are left alone.
    pub fn list(&self) -> Vec<Backup> {
        let backup = |entry: fs::DirEntry| {
            let bytes = entry.metadata().ok().filter(fs::Metadata::is_file)?.len();
            Some(Backup { time: time_in(entry.file_name().to_str()?)?, path: entry.path(), bytes })
        };
        let mut backups = Vec::from_iter(self.entries().filter_map(backup));
        backups.sort_by_key(|backup| Reverse(backup.time));
        backups
    }

    /// Copies what is committed, while a writer goes on. `now` is in seconds since the Unix epoch.
    pub fn copy(&self, now: i64, is_cancelled: &AtomicBool) -> Result<UnverifiedBackup> {
        let refuse = |reason| Error::io(&self.directory, io::Error::other(reason));
        let original = Reader::open(&self.project)?;
        // It may have come with someone else's project, and lead anywhere.
        if self.directory.is_symlink() {
            return Err(refuse("it is a link"));
        }
        fs::create_dir_all(&self.directory).map_err(|cause| Error::io(&self.directory, cause))?;
        let turn = WriterLock::acquire(&self.directory.join("backups"), &self.directory)?;
        let is_left_over = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX);
        self.entries().filter(is_left_over).for_each(|entry| drop(fs::remove_dir_all(entry.path())));
        let bytes = original.file_size()?;
        if volume::free_bytes(&self.directory).is_some_and(|free| free / 2 < bytes) {
            return Err(refuse("a backup would take more than half of the free space"));
        }

        let time = self.list().first().map_or(now, |newest| now.max(newest.time + 1));
        let path = self.directory.join(name_for(time).ok_or_else(|| refuse("the clock is wrong"))?);
        let file = NewFile::begin(&path)?;
        original.copy_while(file.draft(), |_| !is_cancelled.load(Ordering::Relaxed))?;
        Ok(UnverifiedBackup { file, backup: Backup { path, time, bytes }, backups: self.clone(), _turn: turn })
    }

    fn entries(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(&self.directory).into_iter().flatten().flatten()
    }

    fn thin_out(&self, most: usize) {
        let mut backups = self.list();
        let is_too_large = |all: &[Backup]| all.len() > 2 && all.iter().map(|it| it.bytes).sum::<u64>() > MOST_BYTES;
        while backups.len() > most.max(1) || is_too_large(&backups) {
            let _ = fs::remove_file(backups.remove(least_missed(&backups)).path);
        }
    }
}

impl UnverifiedBackup {
    /// Checks the copy and makes it the newest of at most so many. A damaged one means that the original is damaged.
    pub fn keep(self, most: usize) -> Result<Backup> {
        let damaged = |detail| Error::Damaged { path: self.backups.project.clone(), detail };
        let first_damage = |copy: Reader| -> Result<_> {
            let damage = copy.check()?.into_iter().find(|problem| !matches!(problem, Problem::DanglingUse { .. }));
            Ok(damage.map(|damage| copy.in_words(&damage)))
        };
        match Reader::open(self.file.draft()).and_then(first_damage) {
            Ok(None) => {}
            Ok(Some(detail)) | Err(Error::Damaged { detail, .. }) => return Err(damaged(detail)),
            Err(other) => return Err(other),
        }
        self.file.finish()?;
        self.backups.thin_out(most);
        Ok(self.backup)
    }
}

/// The one that leaves the smallest gap for its age, so that those which stay reach back hours and days.
fn least_missed(newest_first: &[Backup]) -> usize {
    let time = |index: usize| newest_first[index].time;
    let oldest = newest_first.len() - 1;
    let gap = |index: usize| (time(index - 1) - time(index + 1)) as f64 / (time(0) - time(index + 1)) as f64;
    let between = (1..oldest).min_by(|a, b| gap(*a).total_cmp(&gap(*b)));
    between.filter(|_| time(0) - time(oldest) <= OLDEST_SECONDS).unwrap_or(oldest)
}

fn name_for(time: i64) -> Option<String> {
    let moment = UtcDateTime::from_unix_timestamp(time).ok()?;
    let (hour, minute, second) = moment.as_hms();
    Some(format!("{} {hour:02}.{minute:02}.{second:02} UTC.mud", moment.date()))
}

fn time_in(name: &str) -> Option<i64> {
    let mut parts = name.split(['-', ' ', '.']);
    let year = parts.next()?.parse().ok()?;
    let mut next = || parts.next()?.parse::<u8>().ok();
    let date = Date::from_calendar_date(year, next()?.try_into().ok()?, next()?).ok()?;
    let time = UtcDateTime::new(date, Time::from_hms(next()?, next()?, next()?).ok()?).unix_timestamp();
    (name_for(time)? == name).then_some(time)
}
