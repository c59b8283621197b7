mod asset_tree;
mod graphs;
mod holes;
mod materials;
mod orphans;
mod scripts;
mod types;
mod worlds;

use std::sync::Arc;

use loam_mud::Blob;
use loam_scene::{AssetKind, ContentHash, Key};

pub(crate) use holes::LOST_ENTITY;

use crate::assets::FittedBlob;
use crate::change::Change;
use crate::{Asset, Assets, Error, Project, Result, Selection};

/// The way that a command changes the project. Changes show at once, and are taken back unless the command succeeds.
pub struct Transaction<'a> {
    project: &'a mut Project,
    /// `None` once the changes are to be kept.
    savepoint: Option<Savepoint>,
}

/// How long the journal's lists were at the start.
struct Savepoint {
    changes: usize,
    blobs: usize,
    locals: usize,
    warnings: usize,
    mirrored: usize,
    selection: Selection,
}

impl<'a> Transaction<'a> {
    pub fn assets(&self) -> &Arc<Assets> {
        &self.project.assets
    }

    pub fn selection(&self) -> &Selection {
        &self.project.selection
    }

    pub fn select(&mut self, selection: Selection) {
        self.project.selection = selection;
    }

    pub fn warn(&mut self, warning: String) {
        self.project.changes.warnings.push(warning);
    }

    /// Does what another command does, as a part of this one.
    pub fn run<T>(&mut self, command: crate::Command<T>) -> Result<T> {
        (command.action)(self)
    }

    /// Runs a part of a command that can fail by itself, leaving the rest in place.
    pub fn nested<T>(&mut self, part: impl FnOnce(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        let mut inner = Transaction::begin(self.project);
        part(&mut inner).inspect(|_| inner.keep())
    }

    pub(crate) fn begin(project: &'a mut Project) -> Self {
        let savepoint = Savepoint {
            changes: project.journal.changes.len(),
            blobs: project.journal.blobs.len(),
            locals: project.journal.locals.len(),
            warnings: project.changes.warnings.len(),
            mirrored: project.mirrors.unfinished_count(),
            selection: project.selection.clone(),
        };
        Self { project, savepoint: Some(savepoint) }
    }

    pub(crate) fn keep(&mut self) {
        self.savepoint = None;
    }

    /// How many changes the step holds so far.
    pub(crate) fn change_count(&self) -> usize {
        self.project.journal.changes.len()
    }

    pub(crate) fn replay(&mut self, changes: Vec<Change>) -> Result<()> {
        self.project.replay(&changes)?;
        self.project.journal.changes.extend(changes);
        Ok(())
    }

    pub(crate) fn asset(&self, key: Key) -> Result<Arc<Asset>> {
        self.assets().get(key).ok_or_else(|| Error::Refused("The asset was deleted".to_owned()))
    }

    pub(crate) fn asset_of_kind(&self, key: Key, kind: AssetKind) -> Result<Arc<Asset>> {
        let asset = self.asset(key)?;
        let wrong_kind = || Error::Refused(format!("'{}' is a {}, not a {kind}", asset.name, asset.kind));
        (asset.kind == kind).then(|| asset.clone()).ok_or_else(wrong_kind)
    }

    /// Stores or deletes an asset, unchecked.
    pub(crate) fn put_asset(&mut self, key: Key, asset: Option<Asset>) -> Result<()> {
        let (before, after) = (self.assets().get(key), asset.map(Arc::new));
        if before == after { Ok(()) } else { self.replay(vec![Change::Asset { key, before, after }]) }
    }

    pub(crate) fn put_blob(&mut self, blob: &Arc<Blob>) -> ContentHash {
        self.assets().note_unwritten(blob);
        self.project.journal.blobs.push(blob.clone());
        blob.hash()
    }

    /// Keeps a result until the step ends, for other assets that need the same.
    pub(crate) fn hold(&mut self, result: Arc<FittedBlob>) {
        self.project.journal.fittings.push(result);
    }

    pub(crate) fn local(&self, name: &str) -> Option<Arc<[u8]>> {
        self.project.local(name)
    }

    pub(crate) fn put_local(&mut self, name: String, value: Vec<u8>) {
        self.project.journal.locals.push((name, value.into()));
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        let Some(savepoint) = self.savepoint.take() else { return };
        let changes = self.project.journal.changes.split_off(savepoint.changes);
        self.project.take_back(changes);
        self.project.mirrors.take_back(savepoint.mirrored, &*self.project.assets);
        self.project.journal.blobs.truncate(savepoint.blobs);
        self.project.journal.locals.truncate(savepoint.locals);
        self.project.changes.warnings.truncate(savepoint.warnings);
        self.project.selection = savepoint.selection;
    }
}
