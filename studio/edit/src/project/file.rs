//! Opening, saving and closing.

use std::path::Path;
use std::sync::Arc;

use loam_mud::Mud;
use loam_scene::{AssetKind, Key, Value};

use super::Project;
use crate::writer::{Job, Writer};
use crate::{Asset, Assets, Command, History, Result, SaveState, Waker};

impl Project {
    /// Makes a project whose start world, `Worlds/Main`, is empty. It never overwrites a file.
    pub fn create(path: &Path) -> Result<Self> {
        let mut project = Self::create_blank(path)?;
        project.run(Command::new("New project", |transaction| {
            let world = transaction.create_at("Worlds/Main", AssetKind::World)?;
            transaction.set_asset_field(Asset::SETTINGS, &["id"], Some(Key::generate().to_string().as_str().into()))?;
            transaction.set_asset_field(Asset::SETTINGS, &["startWorld"], Some(Value::Asset(world)))
        }))?;
        project.forget_history();
        project.flush()?;
        Ok(project)
    }

    /// Makes a file that has no assets yet, not even settings.
    pub(crate) fn create_blank(path: &Path) -> Result<Self> {
        Self::with_writer(path, Some(Mud::create(path)?))
    }

    /// Opens a project for editing, unless another program has.
    pub fn open(path: &Path) -> Result<Self> {
        Self::with_writer(path, Some(Mud::open(path)?))
    }

    /// Opens a project as it is now, even if another program is editing it.
    pub fn open_read_only(path: &Path) -> Result<Self> {
        Self::with_writer(path, None)
    }

    /// Gives unused space in a project that is not open back, and returns the file's size before and after.
    pub fn compact(path: &Path) -> Result<(u64, u64)> {
        let mut mud = Mud::open(path)?;
        let sizes = mud.compact()?;
        mud.close()?;
        Ok(sizes)
    }

    /// As [`Project::compact`], for one that stays open.
    pub fn compact_in_use(&mut self) -> Result<(u64, u64)> {
        self.require_writer()?;
        self.writer.as_mut().map_or(Ok((0, 0)), Writer::compact)
    }

    /// `waker` is called whenever [`Project::save_state`] may have changed.
    pub fn on_saved(&self, waker: Waker) {
        if let Some(writer) = &self.writer {
            writer.set_waker(waker);
        }
    }

    pub fn save_state(&self) -> SaveState {
        self.writer.as_ref().map_or(SaveState::Saved, Writer::state)
    }

    /// Waits until every step is durable.
    pub fn flush(&self) -> Result<()> {
        self.writer.as_ref().map_or(Ok(()), Writer::flush)
    }

    pub fn retry_saving(&self) {
        self.writer.iter().for_each(Writer::retry);
    }

    /// Has saving fail if the file is no longer at its path, which otherwise shows only at the next edit.
    pub fn look_for_file(&self) {
        if self.save_state() == SaveState::Saved && self.writer.as_ref().is_some_and(|it| it.whereabouts.has_moved()) {
            self.send(Job::Confirm);
        }
    }

    /// As [`Project::flush`], but it also fails if the file at the project's path is no longer its own.
    pub fn confirm_file(&self) -> Result<()> {
        if self.save_state() == SaveState::Saved {
            self.send(Job::Confirm);
        }
        self.flush()
    }

    /// Takes the project out, for another thread to edit. Until it is put back, what is left has the same assets, no
    /// history, and refuses edits.
    pub fn lend(&mut self) -> Self {
        let stand_in = Self::stand_in(&self.path, self.assets.clone());
        std::mem::replace(self, stand_in)
    }

    /// Makes the present state the one that undo cannot go back past.
    pub fn forget_history(&mut self) {
        if let Some(oldest) = self.history.trim(0, 0) {
            self.send(Job::ForgetStepsBefore(oldest));
        }
    }

    /// Closes as dropping does, with a last try at a failed write, but reports a step that could not be written.
    pub fn close(mut self) -> Result<()> {
        self.assets.close();
        self.writer.as_mut().map_or(Ok(()), Writer::stop)
    }

    fn with_writer(path: &Path, mud: Option<Mud>) -> Result<Self> {
        let assets = Arc::new(Assets::open(path, mud.is_none())?);
        let (history, checkpoint_time) = assets.read(|reader| Ok((reader.history()?, reader.checkpoint_time()?)))?;
        let mut project = Self::stand_in(path, assets);
        (project.writer, project.history) = (mud.map(Writer::start), History::from_stored(history));
        (project.checkpoint_time, project.is_stand_in) = (checkpoint_time, false);
        Ok(project)
    }

    pub(crate) fn stand_in(path: &Path, assets: Arc<Assets>) -> Self {
        Self {
            path: path.to_owned(),
            assets,
            is_stand_in: true,
            writer: None,
            is_torn: false,
            history: History::default(),
            checkpoint_time: None,
            selection: Default::default(),
            journal: Default::default(),
            changes: Default::default(),
            gesture: None,
            ended_gesture: None,
            locals: Default::default(),
            mirrors: Default::default(),
        }
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        if !self.is_stand_in {
            self.assets.close();
        }
    }
}
