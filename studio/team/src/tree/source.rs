//! Reading the files of one commit, and saying what is wrong with them.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use loam_formats::decode_text;
use loam_formats::xml::{Problem, Rows, Tracked, read_tracked};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::facts::Sheet;
use crate::git::{File, Oid, Repository};
use crate::{Error, Progress, Result};

pub(super) const MOST_MEGABYTES: usize = 256;
/// Rows and files that are kept once parsed.
const MOST_REMEMBERED: usize = 1 << 18;

#[derive(Clone)]
pub(super) struct Source {
    pub(super) repository: Arc<Repository>,
    /// `None` while it is being made.
    pub(super) commit: Option<Oid>,
    parsed: Arc<Mutex<Parsed>>,
}

#[derive(Default)]
struct Parsed {
    files: FxHashMap<Oid, Arc<Tracked>>,
    weight: usize,
}

impl Source {
    pub(super) fn new(repository: &Arc<Repository>, commit: Option<Oid>) -> Self {
        Self { repository: repository.clone(), commit, parsed: Arc::default() }
    }

    /// It shares what was parsed.
    pub(super) fn for_commit(&self, commit: Option<Oid>) -> Self {
        Self { commit, ..self.clone() }
    }

    pub(super) fn bytes(&self, file: &File) -> Result<Vec<u8>> {
        let bytes = self.repository.read(&file.id).map_err(|why| self.fault(file, why))?;
        if bytes.len() > MOST_MEGABYTES << 20 {
            return Err(self.fault(file, format_args!("the file is larger than the limit of {MOST_MEGABYTES} MB")));
        }
        Ok(bytes)
    }

    pub(super) fn tracked(&self, file: &File) -> Result<Arc<Tracked>> {
        if let Some(known) = self.parsed().files.get(&file.id) {
            return Ok(known.clone());
        }
        let bytes = self.bytes(file)?;
        let tracked = read_tracked(Path::new(&*shown(file)), &bytes).map_err(|why| self.unreadable(file, &bytes, why));
        let (tracked, mut parsed) = (Arc::new(tracked?), self.parsed());
        if parsed.weight > MOST_REMEMBERED {
            *parsed = Parsed::default();
        }
        parsed.weight += 1 + tracked.rows.len();
        parsed.files.insert(file.id.clone(), tracked.clone());
        Ok(tracked)
    }

    /// In order of key.
    pub(super) fn rows(&self, sheets: &[&Sheet], progress: &Progress) -> Result<Rows> {
        let files = in_parallel(sheets, progress, |sheet| self.tracked(&sheet.file))?;
        let mut rows = Rows::from_iter(files.iter().flat_map(|file| file.rows.iter().cloned()));
        rows.sort_by_key(|(key, _)| *key);
        Ok(rows)
    }

    pub(super) fn failure(&self, cause: impl Display) -> Error {
        Error::Failed(match &self.commit {
            Some(commit) => format!("commit {}: {cause}", commit.short()),
            None => format!("the project cannot be committed: {cause}"),
        })
    }

    pub(super) fn fault(&self, file: &File, cause: impl Display) -> Error {
        self.fault_at(file, None, cause)
    }

    /// Names the first line with the first of `clues` that the file has.
    pub(super) fn fault_near(&self, file: &File, clues: &[&str], cause: impl Display) -> Error {
        let text = self.bytes(file).ok().and_then(|bytes| decode_text(&bytes).ok()).unwrap_or_default();
        let index = clues.iter().find_map(|clue| text.lines().position(|line| line.contains(clue)));
        self.fault_at(file, index, cause)
    }

    /// What a parser makes of Git's conflict markers is of no help, so those are named instead.
    pub(super) fn unreadable(&self, file: &File, bytes: &[u8], problems: impl Display) -> Error {
        let conflict = decode_text(bytes).ok().and_then(|text| self.check_for_conflict(file, &text).err());
        conflict.unwrap_or_else(|| self.failure(problems))
    }

    pub(super) fn check_for_conflict(&self, file: &File, text: &str) -> Result<()> {
        let cause = "Git left conflict markers here; keep one side, remove the markers and commit that";
        conflict_marker(text).map_or(Ok(()), |index| Err(self.fault_at(file, Some(index), cause)))
    }

    fn fault_at(&self, file: &File, line_index: Option<usize>, cause: impl Display) -> Error {
        self.failure(Problem::new(Path::new(&*shown(file)), line_index.map(|index| index as u32 + 1), cause))
    }

    fn parsed(&self) -> MutexGuard<'_, Parsed> {
        self.parsed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn shown(file: &File) -> Cow<'_, str> {
    String::from_utf8_lossy(&file.path)
}

/// The index of the line where a conflict starts.
pub(super) fn conflict_marker(text: &str) -> Option<usize> {
    let mut lines = text.lines();
    let start = lines.position(|line| line.starts_with("<<<<<<<"))?;
    lines.any(|line| line.starts_with(">>>>>>>")).then_some(start)
}

/// The error is that of the first item to fail, however the threads run.
pub(super) fn in_parallel<'a, T: Sync, U: Send>(
    items: &'a [T],
    progress: &Progress,
    work: impl Fn(&'a T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let results: Vec<_> = items.par_iter().map(|item| progress.go_on().and_then(|()| work(item))).collect();
    results.into_iter().collect()
}

/// Cuts long work into batches, and reports each as it starts.
pub(super) fn batches<'a, T>(items: &'a [T], stage: &'a str, progress: &'a Progress) -> impl Iterator<Item = &'a [T]> {
    const BATCH: usize = 128;
    items.chunks(BATCH).enumerate().map(move |(index, batch)| {
        if items.len() > BATCH {
            progress.set(stage, Some((index * BATCH) as f32 / items.len() as f32));
        }
        batch
    })
}
