mod command;
mod commit;
mod copy;
mod drafts;
mod file;
mod mirrors;
mod stored_steps;
mod transaction;
mod undo;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loam_scene::{AssetKind, Key, Library, World, builtin};
use rustc_hash::FxHashMap;

pub use command::Command;
pub use commit::GestureId;
pub(crate) use commit::Journal;
pub use copy::ProjectCopy;
pub use mirrors::{Mirror, MirrorEdits, Mirrors};
pub(crate) use transaction::LOST_ENTITY;
pub use transaction::Transaction;

use crate::writer::{Job, Writer};
use crate::{Asset, Assets, ChangeSet, History, Result, Selection};

/// An open project. It has no unsaved state: each command is on its way to the file as soon as it has run.
pub struct Project {
    path: PathBuf,
    pub(crate) assets: Arc<Assets>,
    /// See [`Project::lend`].
    is_stand_in: bool,
    /// `None` if the project is open for reading only.
    writer: Option<Writer>,
    /// See [`Project::indivisibly`].
    is_torn: bool,
    history: History,
    checkpoint_time: Option<i64>,
    pub(crate) selection: Selection,
    /// What has been done since the last step ended.
    pub(crate) journal: Journal,
    pub(crate) changes: ChangeSet,
    gesture: Option<commit::Gesture>,
    /// The rest of this drag is ignored.
    ended_gesture: Option<GestureId>,
    locals: FxHashMap<String, Option<Arc<[u8]>>>,
    pub(crate) mirrors: Mirrors,
}

impl Project {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn assets(&self) -> &Arc<Assets> {
        &self.assets
    }

    pub fn library(&self) -> Arc<dyn Library> {
        self.assets.clone()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Selecting is not a step, but each step remembers the selection around it.
    pub fn select(&mut self, selection: Selection) {
        self.selection = selection;
    }

    pub fn mirrors(&self) -> &Mirrors {
        &self.mirrors
    }

    pub fn mirrors_mut(&mut self) -> &mut Mirrors {
        &mut self.mirrors
    }

    /// Has commands edit this mirror in place of its asset, or none. It cancels any drag, and forgets edits that were
    /// not taken.
    pub fn show_mirror(&mut self, key: Option<Key>) {
        self.cancel_gesture();
        self.mirrors.show(key);
    }

    /// The entities that commands on this world edit: a mirror's, or else the project's.
    pub fn world_as_shown(&self, key: Key) -> Result<Arc<World>> {
        self.mirrors.standing_in_for(key).map_or_else(|| self.assets.world(key), |world| Ok(world.clone()))
    }

    /// The world that the settings name, or else any.
    pub fn start_world(&self) -> Option<Key> {
        let named = builtin::PROJECT_SETTINGS.value(&self.assets.values(Asset::SETTINGS), "startWorld").as_asset();
        named
            .filter(|key| self.assets.get(*key).is_some())
            .or_else(|| self.assets.of_kind(AssetKind::World).first().copied())
    }

    /// What has changed since the last call.
    pub fn take_changes(&mut self) -> ChangeSet {
        std::mem::take(&mut self.changes).without_repeats()
    }

    /// Takes the warnings out of the changes, and leaves the rest for the views.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.changes.warnings)
    }

    /// A value that the file keeps outside the history, such as a half-typed script or the editor's camera.
    pub fn local(&self, name: &str) -> Option<Arc<[u8]>> {
        let stored = || self.assets.read(|reader| Ok(reader.local(name)?)).ok().flatten().map(Arc::from);
        self.locals.get(name).map_or_else(stored, Clone::clone)
    }

    pub fn set_local(&mut self, name: &str, value: Option<&[u8]>) {
        if self.local(name).as_deref() != value {
            self.locals.insert(name.to_owned(), value.map(Arc::from));
            self.send(Job::Local(name.to_owned(), self.locals[name].clone()));
        }
    }

    pub(crate) fn send(&self, job: Job) {
        if let Some(writer) = &self.writer {
            writer.send(job);
        }
    }
}

fn unix_time() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64)
}
