//! Reimporting assets whose source files change.
//!
//! Programs save in many ways: by renaming, in pieces, or by deleting the file and writing it later. A reload waits
//! until the files have been quiet for a moment, and gives one that looks unfinished a second chance, so that each save
//! makes one reload of the whole file. A missing file changes nothing.

mod watcher;

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use loam_scene::codec::Codec;
use loam_scene::{AssetKind, Key, Library};
use rustc_hash::{FxHashMap, FxHashSet};
use watcher::{Activity, FileWatcher};

use crate::import::{Fingerprint, ReadFile};
use crate::{Assets, Command, FileReport, Outcome, Project, Result, StepOrigin, Waker};

pub struct LiveReload {
    watcher: FileWatcher,
    waker: Waker,
    /// The assets that each file is a source of.
    links: FxHashMap<PathBuf, FxHashSet<Key>>,
    waiting: FxHashMap<Key, Wait>,
    being_read: FxHashSet<Key>,
    /// When a drag last held up a message, for which the waker will not ask again.
    held_up: Option<Instant>,
    unread: Vec<Message>,
    sender: Sender<Message>,
    messages: Receiver<Message>,
}

#[derive(Clone, Copy)]
struct Wait {
    until: Instant,
    is_last_try: bool,
}

enum Message {
    /// These assets have source files.
    Linked(Vec<Key>),
    Read(Key, Wait, PathBuf, Box<Result<ReadFile>>),
}

const QUIET_AFTER_CLOSING: Duration = Duration::from_millis(80);
const QUIET_WHILE_OPEN: Duration = Duration::from_secs(3);
const SECOND_CHANCE: Duration = Duration::from_millis(700);

impl LiveReload {
    /// Starts watching, and catches up on files that changed while the project was closed. `waker` asks for a poll.
    pub fn start(project: &Project, waker: Waker) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let watcher = FileWatcher::new(waker.clone())?;
        let (links, waiting, being_read, held_up, unread) = Default::default();
        let reload = Self { watcher, waker, links, waiting, being_read, held_up, unread, sender, messages };
        let assets = project.assets().clone();
        reload.in_background(move || {
            Message::Linked(
                [AssetKind::Script, AssetKind::Texture, AssetKind::Sound, AssetKind::Model]
                    .map(|kind| assets.of_kind(kind))
                    .concat(),
            )
        });
        Ok(reload)
    }

    /// Watches the sources of these assets, which may be new.
    pub fn note_changes(&mut self, assets: &Assets, changed: &[Key]) {
        for &key in changed {
            for file in source_files(assets, key) {
                self.watcher.watch(&file);
                self.links.entry(file).or_default().insert(key);
            }
        }
    }

    /// When the next poll is due, unless the waker asks sooner.
    pub fn next_poll(&self) -> Option<Instant> {
        let waits = self.waiting.iter().filter(|(key, _)| !self.being_read.contains(key));
        waits.map(|(_, wait)| wait.until).chain(self.held_up).min()
    }

    /// Reloads what is ready, each asset as a step of its own. A drag is never interrupted.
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
        let due = self.waiting.extract_if(|key, wait| wait.until <= now && !self.being_read.contains(key));
        for (key, wait) in Vec::from_iter(due) {
            self.begin_reading(project, key, wait);
        }
        let mut reports = Vec::new();
        self.unread.extend(self.messages.try_iter());
        for message in std::mem::take(&mut self.unread) {
            match message {
                Message::Linked(keys) => {
                    self.note_changes(project.assets(), &keys);
                    for key in keys {
                        self.waiting.entry(key).or_insert(Wait { until: now, is_last_try: true });
                    }
                }
                Message::Read(key, wait, path, file) => {
                    self.being_read.remove(&key);
                    // If it has changed again since, it will be read again.
                    let Entry::Vacant(not_waiting) = self.waiting.entry(key) else { continue };
                    let is_unfinished =
                        |file: &ReadFile| file.looks_unfinished(project.assets().script(key).as_deref());
                    if !wait.is_last_try && (*file).as_ref().map_or(true, is_unfinished) {
                        not_waiting.insert(Wait { until: now + SECOND_CHANCE, is_last_try: true });
                    } else {
                        reports.extend(reload(project, key, path, *file));
                    }
                }
            }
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
        self.waiting.extend(keys.map(|key| (*key, Wait { until: now + quiet, is_last_try: false })));
    }

    fn begin_reading(&mut self, project: &Project, key: Key, wait: Wait) {
        let files = source_files(project.assets(), key);
        let Some(path) = files.first().filter(|file| file.exists()).cloned() else { return };
        // A save can keep both size and time, so the stamp is trusted only for files that nothing was heard of.
        if wait.is_last_try && last_read(project, key).is_some_and(|last| last.stamp == Fingerprint::stamp(&files)) {
            return;
        }
        self.being_read.insert(key);
        let read = move || Message::Read(key, wait, path.clone(), Box::new(ReadFile::read(&path)));
        match project.assets().kind(key) {
            // A script must not queue behind a large import.
            Some(AssetKind::Script) => drop(self.sender.send(read())),
            _ => self.in_background(read),
        }
    }

    fn in_background(&self, work: impl FnOnce() -> Message + Send + 'static) {
        let (sender, waker) = (self.sender.clone(), self.waker.clone());
        rayon::spawn(move || {
            if sender.send(work()).is_ok() {
                waker();
            }
        });
    }
}

fn reload(project: &mut Project, key: Key, path: PathBuf, file: Result<ReadFile>) -> Option<FileReport> {
    let is_still_linked = source_files(project.assets(), key).first() == Some(&path) && path.exists();
    let read_now = file.as_ref().ok().and_then(|file| file.fingerprint);
    if !is_still_linked {
        return None;
    }
    if last_read(project, key).zip(read_now).is_some_and(|(last, now)| last.content == now.content) {
        // With the new stamp, the next opening need not read the file again.
        project.set_local(&Fingerprint::local_name(key), Some(&read_now.to_bytes()));
        return None;
    }
    let label = format!("Reload {}", path.file_name().unwrap_or_default().display());
    let command = Command::new(label, move |transaction| transaction.store_file(key, file?));
    let stored = project.run(Command { origin: StepOrigin::Reload, ..command });
    let mut report = stored.unwrap_or_else(|error| FileReport::refused(path, &error));
    report.note_script_error(&**project.assets());
    (report.outcome != Outcome::Unchanged).then_some(report)
}

fn source_files(assets: &Assets, key: Key) -> Vec<PathBuf> {
    assets.get(key).and_then(|asset| Some(asset.source.as_ref()?.files(assets.directory()))).unwrap_or_default()
}

fn last_read(project: &Project, key: Key) -> Option<Fingerprint> {
    Option::from_bytes(&project.local(&Fingerprint::local_name(key))?).ok().flatten()
}
