//! "Save a copy", which must work above all when the project's own file does not.

use std::io::{self, Seek};
use std::path::Path;

use loam_mud::{Blob, Mud, NewFile};
use loam_scene::{AssetKind, ContentHash, Key, Library, RowChange};

use super::Project;
use crate::change::Change;
use crate::error::refuse;
use crate::writer::{Job, Writer};
use crate::{Asset, Result};

impl Project {
    /// Writes the project and its history to a new file, with the edits that a failed write is holding up. If the
    /// project's own file is of no use for that, it writes what it can still get, and tells what the copy lacks.
    pub fn save_copy(&self, path: &Path) -> Result<Vec<String>> {
        if std::path::absolute(path).ok() == std::path::absolute(&self.path).ok() {
            refuse!("'{}' is the open project's own name: choose another, and rename the copy later", path.display());
        }
        let (file, backlog) = (NewFile::begin(path)?, self.writer.as_ref().map_or(Some(Vec::new()), Writer::backlog));
        let is_overwritten = backlog.is_none();
        let is_failing = backlog.as_ref().is_none_or(|backlog| !backlog.is_empty());
        match backlog.map(|backlog| self.copy_file(&file.draft(), &backlog)) {
            Some(Ok(())) => return Ok(file.finish().map(|()| Vec::new())?),
            Some(Err(error)) if !is_failing || error.is_unwritable() => return Err(error.in_draft_of(path)),
            _ => drop(file),
        }
        let file = NewFile::begin(path)?;
        let lacks = self.copy_memory(&file.draft(), is_overwritten).map_err(|error| error.in_draft_of(path))?;
        Ok(file.finish().map(|()| lacks)?)
    }

    fn copy_file(&self, path: &Path, backlog: &[Job]) -> Result<()> {
        self.assets.read(|reader| Ok(reader.copy_to(path)?))?;
        let mut copy = Mud::open(path)?;
        backlog.iter().try_for_each(|job| job.perform(&mut copy).map(drop))?;
        Ok(copy.close()?)
    }

    /// The assets give what memory holds, and only otherwise what the file does.
    fn copy_memory(&self, path: &Path, is_overwritten: bool) -> Result<Vec<String>> {
        let mut lacks = vec!["The copy has no history, since the project's own file could not be used".to_owned()];
        let mut copy = Mud::create(path)?;
        let mut transaction = copy.transaction()?;
        let all = self.assets.descendants(None);
        lacks.extend(is_overwritten.then(|| self.doubts_about(&all)).into_iter().flatten());
        for key in all.into_iter().chain([Asset::SETTINGS]) {
            if !self.copy_asset(key, &mut transaction)? {
                lacks.push(format!("The copy lacks the content of '{}'", self.assets.path(key)));
            }
        }
        lacks.extend(self.assets.take_failure().err().map(|error| format!("The copy may lack assets: {error}")));
        lacks.extend(self.assets.require_sound().err().map(|error| format!("The copy may hold wrong values: {error}")));
        let stored = self.assets.read(|reader| Ok(reader.local_names()?)).unwrap_or_default();
        for name in stored.iter().filter(|_| !is_overwritten).chain(self.locals.keys()) {
            transaction.put_local(name, self.local(name).as_deref())?;
        }
        transaction.commit()?;
        copy.close()?;
        Ok(lacks)
    }

    /// What memory does not hold can only come from the file that took the project's place.
    fn doubts_about(&self, assets: &[Key]) -> Vec<String> {
        let is_unread =
            |key: &&Key| self.assets.kind(**key).is_some_and(AssetKind::has_entities) && !self.assets.is_loaded(**key);
        let warn = |key: &Key| {
            format!("'{}' had not been opened, so the copy has the other file's version", self.assets.path(*key))
        };
        let general = "Another file was copied over the project. Assets that had not been shown or used since it was opened \
            may be older in the copy, or missing. Compare it with the newest backup";
        [general.to_owned()].into_iter().chain(assets.iter().filter(is_unread).map(warn)).collect()
    }

    /// Tells whether all of it could be read.
    fn copy_asset(&self, key: Key, copy: &mut loam_mud::Transaction<'_>) -> Result<bool> {
        let Some(asset) = self.assets.get(key) else { return Ok(true) };
        let mut record = asset.to_record();
        let contents = record.blobs.iter().map(|hash| self.read_anew(*hash)).collect::<io::Result<Vec<_>>>();
        match &contents {
            Ok(contents) => contents.iter().try_for_each(|blob| copy.put_blob(blob))?,
            Err(_) => record = Asset { blob: None, fitted: None, ..Asset::clone(&asset) }.to_record(),
        }
        copy.put_asset(key, Some(&record))?;
        if asset.kind.has_entities() {
            let Ok(world) = self.assets.world(key) else { return Ok(false) };
            for (row, entity) in world.rows() {
                let change = RowChange { key: row, before: None, after: Some(entity.clone()) };
                Change::Row { world: key, change }.write(copy)?;
            }
        }
        Ok(contents.is_ok())
    }

    fn read_anew(&self, hash: ContentHash) -> io::Result<Blob> {
        const MOST_IN_MEMORY: usize = 64 << 20;
        let mut content = tempfile::spooled_tempfile(MOST_IN_MEMORY);
        self.assets.write_blob(hash, &mut content)?;
        content.rewind()?;
        Blob::read(content)
    }
}
