//! Mirroring a project's scripts to a folder, for another editor.
//!
//! File events only say when to look. Each look compares the whole folder and every script with what the two last
//! agreed on, so changes made while the project was closed need nothing of their own.

mod agreement;
mod conflict;
mod disk;
mod intake;
mod names;
mod pairing;
mod sync;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use agreement::Agreement;
use disk::Disk;
use loam_scene::ScriptError;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use sync::{Doubts, Round};

pub use conflict::{Conflict, Keep};

use crate::error::refuse;
use crate::live_reload::{Activity, QUIET_AFTER_CLOSING, QUIET_WHILE_OPEN};
use crate::{Error, Project, Result, Waker};

pub struct ScriptFolder {
    agreement: Agreement,
    disk: Disk,
    conflicts: Vec<Conflict>,
    is_lost: bool,
    has_project_changed: bool,
    /// When each file that was heard of will have been quiet for long enough.
    busy: BTreeMap<String, Instant>,
    doubts: Doubts,
    next_doubt: Option<Instant>,
    /// Each is told once, for as long as it lasts.
    troubles: Vec<String>,
    events: Receiver<(String, Activity)>,
    _watcher: RecommendedWatcher,
}

#[derive(Debug)]
pub enum FolderNews {
    /// With its label.
    Step(String),
    Warning(String),
    ScriptError(ScriptError),
}

/// Without it, the folder is gone, unmounted or another project's.
const MARK: &str = ".loam/project";
const SETTINGS: &str = ".luarc.json";

impl ScriptFolder {
    /// Begins afresh in a folder that the user chose. Files that are there already are compared, never overwritten.
    pub fn start(project: &mut Project, folder: &Path, waker: Waker) -> Result<Self> {
        let failure =
            |cause: io::Error| Error::Refused(format!("{} cannot hold the scripts: {cause}", folder.display()));
        let root = std::fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).map_err(failure)?;
        let Some((name, mark)) = root.to_str().zip(agreement::local_name(project)) else {
            refuse!("{} cannot hold the scripts: its path is not Unicode, or the project has moved", folder.display());
        };
        // Before the watching begins, or the first poll would wait for these writes to go quiet.
        let mut disk = Disk { root: root.clone(), files: BTreeMap::new() };
        disk.scan().and_then(|()| disk.write_own(MARK, &mark)).map_err(failure)?;
        disk.write_own(".loam/.gitignore", "*\n").map_err(failure)?;
        if root.join(SETTINGS).symlink_metadata().is_err() {
            disk.write_own(SETTINGS, include_str!("luarc.json")).map_err(failure)?;
        }
        let mirror = Self::watch(Agreement { folder: name.to_owned(), pairs: Vec::new() }, waker)?;
        mirror.agreement.store(project);
        Ok(mirror)
    }

    /// Goes on with the folder that this user chose for this project file, if there is one.
    pub fn resume(project: &Project, waker: Waker) -> Option<Result<Self>> {
        Agreement::load(project).map(|agreement| Self::watch(agreement, waker))
    }

    /// The files stay.
    pub fn stop(self, project: &mut Project) {
        Agreement::forget(project);
    }

    pub fn path(&self) -> &Path {
        &self.disk.root
    }

    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// Whether the folder has gone, was emptied or was given to another project. That deletes no script.
    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    pub fn note_project_change(&mut self) {
        self.has_project_changed = true;
    }

    /// Takes in file events, and tells when [`ScriptFolder::poll`] next has work.
    pub fn next_poll(&mut self, now: Instant) -> Option<Instant> {
        for (file, activity) in self.events.try_iter() {
            if names::is_script(&file) {
                let is_open = activity == Activity::Writing;
                self.busy.insert(file, now + if is_open { QUIET_WHILE_OPEN } else { QUIET_AFTER_CLOSING });
            } else {
                // A log that is written without pause must not hold the scripts up.
                self.busy.entry(file).or_insert(now + QUIET_AFTER_CLOSING);
            }
        }
        self.busy.values().max().copied().or(self.has_project_changed.then_some(now)).or(self.next_doubt)
    }

    /// Carries changes both ways, once the files are quiet. A drag is never interrupted.
    pub fn poll(&mut self, project: &mut Project, now: Instant) -> Vec<FolderNews> {
        if self.next_poll(now).is_none_or(|due| due > now) || project.gesture().is_some() {
            return Vec::new();
        }
        // A save can keep both size and time.
        std::mem::take(&mut self.busy).keys().for_each(|file| drop(self.disk.files.remove(file)));
        let old_doubts = std::mem::take(&mut self.doubts);
        let mut round = Round { now, old_doubts, intake: Vec::new(), troubles: Vec::new() };
        (self.has_project_changed, self.is_lost) = (false, false);
        self.conflicts.clear();
        let mut news = self.look(project, &mut round).unwrap_or_else(|cause| {
            round.troubles.push(format!("Scripts are not mirrored to {}: {cause}", self.path().display()));
            Vec::new()
        });
        self.next_doubt = self.doubts.values().copied().filter(|from| *from > now).min();
        let fresh = round.troubles.iter().filter(|trouble| !self.troubles.contains(trouble));
        news.extend(fresh.cloned().map(FolderNews::Warning));
        self.troubles = round.troubles;
        news
    }

    fn look(&mut self, project: &mut Project, round: &mut Round) -> io::Result<Vec<FolderNews>> {
        if self.disk.read_own(MARK).is_none_or(|mark| Some(mark) != agreement::local_name(project)) {
            self.is_lost = self.believes_lost(round);
            return Ok(Vec::new());
        }
        self.disk.scan()?;
        let news = self.reconcile(project, round);
        self.agreement.store(project);
        let stubs = [("api", loam_runtime::api_stubs()), ("classes", loam_runtime::class_stubs(&**project.assets()))];
        for (name, text) in stubs {
            let written = self.disk.write_own(&format!(".loam/stubs/{name}.lua"), &text);
            round.troubles.extend(written.err().map(|cause| format!("The API stubs cannot be written: {cause}")));
        }
        Ok(news)
    }

    fn watch(agreement: Agreement, waker: Waker) -> Result<Self> {
        let (root, (sender, events)) = (PathBuf::from(&agreement.folder), mpsc::channel());
        let watched = root.clone();
        let hear = move |event: notify::Result<notify::Event>| {
            let Some((activity, event)) = event.ok().and_then(|it| Some((Activity::of(it.kind)?, it))) else { return };
            let inside = event.paths.iter().filter_map(|path| path.strip_prefix(&watched).ok()?.to_str());
            let files = inside.map(|file| file.replace(std::path::MAIN_SEPARATOR, "/"));
            let heeded = files.filter(|file| file == MARK || !file.split('/').any(names::is_hidden));
            for file in heeded.chain(event.need_rescan().then(String::new)) {
                sender.send((file, activity)).ok().inspect(|()| waker());
            }
        };
        let failure = |cause| Error::Refused(format!("{} cannot be watched: {cause}", root.display()));
        let config = notify::Config::default().with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(hear, config).map_err(failure)?;
        if root.is_dir() {
            watcher.watch(&root, RecursiveMode::Recursive).map_err(failure)?;
        }
        Ok(Self {
            agreement,
            disk: Disk { root, files: BTreeMap::new() },
            conflicts: Vec::new(),
            is_lost: false,
            has_project_changed: true,
            busy: BTreeMap::new(),
            doubts: Doubts::new(),
            next_doubt: None,
            troubles: Vec::new(),
            events,
            _watcher: watcher,
        })
    }
}
