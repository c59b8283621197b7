//! Reimporting assets whose source files change.
//!
//! Programs save in many ways: by renaming, in pieces, or by deleting the file and writing it later. A reload waits
//! until the files have been quiet for a moment, and gives one that looks unfinished a second chance, so that each save
//! makes one reload of the whole file. A missing file changes nothing.

mod reading;
mod watcher;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use loam_scene::{AssetKind, Key, Library};
use reading::{Batch, Due, last_read};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use watcher::Activity;
use watcher::FileWatcher;

use crate::import::{Fingerprint, Read, is_artwork};
use crate::{Assets, Converters, FileReport, ImportProgress, Project, Result, Waker};

pub struct LiveReload {
    pub converters: Converters,
    /// The scripts in this folder are mirrored, which brings their changes in already.
    pub script_folder: Option<PathBuf>,
    /// The assets whose files have changed, but were linked by someone else.
    withheld: BTreeSet<Key>,
    watcher: FileWatcher,
    waker: Waker,
    /// The assets that each file is a source of.
    links: FxHashMap<PathBuf, FxHashSet<Key>>,
    /// The linked assets that have yet to be looked at since the project was opened.
    unvisited: Vec<Key>,
    waiting: FxHashMap<Key, Wait>,
    being_read: FxHashSet<Key>,
    progress: Vec<Weak<ImportProgress>>,
    /// When a drag last held up a message, for which the waker will not ask again.
    held_up: Option<Instant>,
    unread: Vec<Message>,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

#[derive(Clone, Copy)]
struct Wait {
    until: Instant,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The project has just been opened, and nothing was heard of the files.
    Opening,
    FirstTry,
    LastTry,
}

enum Message {
    /// These assets have source files.
    Linked(Vec<Key>),
    Read(Batch),
}

pub(crate) const QUIET_AFTER_CLOSING: Duration = Duration::from_millis(80);
pub(crate) const QUIET_WHILE_OPEN: Duration = Duration::from_secs(3);
pub(crate) const SECOND_CHANCE: Duration = Duration::from_millis(700);

/// Of the linked assets that a project opens with, so that catching up never stops the window.
const MOST_VISITED_AT_ONCE: usize = 256;

impl LiveReload {
    /// Starts watching, and catches up on files that changed while the project was closed. `waker` asks for a poll.
    pub fn start(project: &Project, waker: Waker) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let watcher = FileWatcher::new(waker.clone())?;
        let (converters, links, waiting, being_read, progress, held_up, unread) = Default::default();
        let reload = Self {
            converters,
            script_folder: None,
            withheld: BTreeSet::new(),
            watcher,
            waker,
            links,
            unvisited: Vec::new(),
            waiting,
            being_read,
            progress,
            held_up,
            unread,
            sender,
            messages,
        };
        let assets = project.assets().clone();
        reload.in_background(move || Message::Linked(assets.with_source_files()));
        Ok(reload)
    }

    /// Watches the sources of these assets, which may be new.
    pub fn note_changes(&mut self, assets: &Assets, changed: &[Key]) {
        for &key in changed {
            for file in assets.source_files(key) {
                self.watcher.watch(&file);
                self.links.entry(file).or_default().insert(key);
            }
        }
    }

    /// The assets whose files are not read until the user allows it. Each is given once for each change.
    pub fn take_withheld(&mut self) -> BTreeSet<Key> {
        std::mem::take(&mut self.withheld)
    }

    pub fn allow(&mut self, project: &mut Project, keys: &[Key], now: Instant) {
        keys.iter().for_each(|key| project.allow_source(*key));
        self.waiting.extend(keys.iter().map(|key| (*key, Wait { until: now, stage: Stage::Opening })));
    }

    /// The reading that is under way.
    pub fn in_progress(&self) -> impl Iterator<Item = Arc<ImportProgress>> {
        self.progress.iter().filter_map(Weak::upgrade)
    }

    /// When the next poll is due, unless the waker asks sooner.
    pub fn next_poll(&self) -> Option<Instant> {
        let waits = self.waiting.iter().filter(|(key, _)| !self.being_read.contains(key));
        waits.map(|(_, wait)| wait.until).chain(self.held_up).min()
    }

    /// Reloads what is ready, files that changed together as one step. A drag is never interrupted.
    pub fn poll(&mut self, project: &mut Project, now: Instant) -> Vec<FileReport> {
        for (path, activity) in self.watcher.take_events() {
            self.note_activity(&path, activity, now);
        }
        self.held_up = None;
        if project.gesture().is_some() {
            self.unread.extend(self.messages.try_iter());
            self.held_up = (!self.unread.is_empty()).then_some(now + QUIET_AFTER_CLOSING);
            return Vec::new();
        }
        self.progress.retain(|progress| progress.strong_count() > 0);
        let due =
            Vec::from_iter(self.waiting.extract_if(|key, wait| wait.until <= now && !self.being_read.contains(key)));
        self.begin_reading(project, due);
        let mut reports = Vec::new();
        self.unread.extend(self.messages.try_iter());
        for message in std::mem::take(&mut self.unread) {
            match message {
                Message::Linked(keys) => self.unvisited = keys,
                Message::Read(mut batch) => {
                    batch.files.retain(|(due, file)| self.is_settled(project, due, file, now));
                    reports.extend(batch.store(project));
                }
            }
        }
        let keys = self.unvisited.split_off(self.unvisited.len().saturating_sub(MOST_VISITED_AT_ONCE));
        self.note_changes(project.assets(), &keys);
        for key in keys {
            self.waiting.entry(key).or_insert(Wait { until: now, stage: Stage::Opening });
        }
        reports
    }

    fn note_activity(&mut self, path: &Path, activity: Activity, now: Instant) {
        let (files, quiet) = if self.links.contains_key(path) {
            (vec![path.to_owned()], if activity == Activity::Writing { QUIET_WHILE_OPEN } else { QUIET_AFTER_CLOSING })
        } else {
            let inside = Vec::from_iter(self.links.keys().filter(|file| file.starts_with(path)).cloned());
            self.watcher.forget(path);
            inside.iter().for_each(|file| self.watcher.watch(file));
            (inside, QUIET_AFTER_CLOSING)
        };
        // A model must not reload without its texture while that is being saved by deleting and writing.
        let keys = files.iter().filter(|file| file.exists()).flat_map(|file| &self.links[file]);
        self.waiting.extend(keys.map(|key| (*key, Wait { until: now + quiet, stage: Stage::FirstTry })));
    }

    /// Files that are due together are read together, but a script must not queue behind a large model, nor anything
    /// behind a converter.
    fn begin_reading(&mut self, project: &Project, due: Vec<(Key, Wait)>) {
        let assets = project.assets();
        let mut batches: BTreeMap<Option<PathBuf>, Vec<Due>> = BTreeMap::new();
        for (key, wait) in due {
            let files = assets.source_files(key);
            let Some(path) = files.first().filter(|file| file.exists()).cloned() else { continue };
            // A save can keep both size and time, so the stamp is trusted only for files that nothing was heard of.
            let is_unchanged = || last_read(project, key).is_some_and(|last| last.stamp == Fingerprint::stamp(&files));
            if wait.stage != Stage::FirstTry && is_unchanged() {
                continue;
            }
            let is_mirrored = self.script_folder.as_ref().is_some_and(|folder| path.starts_with(folder));
            if is_mirrored && assets.kind(key) == Some(AssetKind::Script) {
                continue;
            }
            // A project may come from anyone. It must not take in whichever of the user's files it names.
            if !project.may_read_source(key) {
                self.withheld.insert(key);
                continue;
            }
            let is_converted = self.converters.for_file(&path).is_some();
            let is_source = assets.kind(key) == Some(AssetKind::Source);
            // Of stored sources, only artwork follows its file.
            if is_source
                && !path.canonicalize().is_ok_and(|real| is_artwork(&real) || self.converters.for_file(&real).is_some())
            {
                continue;
            }
            // Opening a project starts no other program.
            let is_only_compared = is_converted && !is_source && wait.stage == Stage::Opening;
            let due = Due { key, wait, path, is_only_compared };
            self.being_read.insert(key);
            if assets.kind(key) == Some(AssetKind::Script) {
                let batch = Batch::read(vec![due], assets, &Default::default(), &Default::default());
                self.unread.push(Message::Read(batch));
            } else {
                batches.entry(is_converted.then(|| due.path.clone())).or_default().push(due);
            }
        }
        for due in batches.into_values() {
            let (assets, converters, progress) =
                (assets.clone(), self.converters.clone(), Arc::new(ImportProgress::default()));
            self.progress.push(Arc::downgrade(&progress));
            self.in_background(move || Message::Read(Batch::read(due, &assets, &converters, &progress)));
        }
    }

    /// Whether what was read is to be stored, rather than read again.
    fn is_settled(&mut self, project: &Project, Due { key, wait, path, .. }: &Due, file: &Read, now: Instant) -> bool {
        self.being_read.remove(key);
        // If it has changed again since, it will be read again.
        let Entry::Vacant(not_waiting) = self.waiting.entry(*key) else { return false };
        let is_unfinished = match file {
            Ok(file) => file.looks_unfinished(project.assets().script(*key).as_deref()),
            // A converter that failed, hung or was cancelled is not started again.
            Err(_) => self.converters.for_file(path).is_none(),
        };
        let gets_second_chance = is_unfinished && wait.stage == Stage::FirstTry;
        if gets_second_chance {
            not_waiting.insert(Wait { until: now + SECOND_CHANCE, stage: Stage::LastTry });
        }
        !gets_second_chance
    }

    fn in_background(&self, work: impl FnOnce() -> Message + Send + 'static) {
        let (sender, waker) = (self.sender.clone(), self.waker.clone());
        std::thread::spawn(move || sender.send(work()).ok().map(|()| waker()));
    }
}

impl Drop for LiveReload {
    fn drop(&mut self) {
        self.in_progress().for_each(|progress| progress.cancel());
    }
}
