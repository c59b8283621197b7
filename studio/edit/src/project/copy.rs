//! "Save a copy", which must work above all when the project's own file does not.

use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use loam_mud::{Blob, Mud, NewFile, Reader};
use loam_scene::{AssetKind, ContentHash, Key, Library, RowChange};

use super::Project;
use crate::change::Change;
use crate::error::refuse;
use crate::writer::{Job, Writer};
use crate::{Asset, Assets, Error, Result};

/// A copy on its way. Dropping it leaves nothing.
pub struct ProjectCopy {
    path: PathBuf,
    file: NewFile,
    assets: Arc<Assets>,
    source: Source,
    filled: Result<()>,
}

enum Source {
    /// The file has every edit. With a reader of its own, the copy holds nothing up.
    Sound(Option<Box<Reader>>),
    /// It lacks some, and may be out of reach but for the connections that are open.
    Failing {
        jobs_done: u64,
    },
    Overwritten,
}

impl ProjectCopy {
    /// The part that takes long, on any thread, for as long as `goes_on` says so. That is told the share which is done.
    #[must_use]
    pub fn fill(mut self, goes_on: impl Fn(f32) -> bool) -> Self {
        let draft = self.file.draft();
        let copy = |reader: &Reader| -> Result<()> { Ok(reader.copy_while(&draft, &goes_on)?) };
        self.filled = match &self.source {
            Source::Overwritten => Ok(()),
            Source::Sound(Some(reader)) => copy(reader),
            _ => self.assets.read_at_length(copy),
        };
        self
    }

    /// Whether the project's own file took no more edits when this began.
    pub fn is_rescue(&self) -> bool {
        !matches!(self.source, Source::Sound(_))
    }
}

impl Project {
    /// Writes the project and its history to a new file, with the edits that a failed write is holding up. If the
    /// project's own file is of no use for that, it writes what it can still get, and tells what the copy lacks.
    pub fn save_copy(&self, path: &Path) -> Result<Vec<String>> {
        self.finish_copy(self.begin_copy(path)?.fill(|_| true))
    }

    /// [`Project::save_copy`] in three parts, so that editing can go on during [`ProjectCopy::fill`].
    pub fn begin_copy(&self, path: &Path) -> Result<ProjectCopy> {
        if std::path::absolute(path).ok() == std::path::absolute(&self.path).ok() {
            refuse!("'{}' is the open project's own name: choose another, and rename the copy later", path.display());
        }
        // A stand-in cannot see the edits that wait for the file.
        if self.is_stand_in {
            refuse!("the project is busy with a tool or a command: save the copy when that has ended");
        }
        let file = NewFile::begin(path)?;
        let source = match self.writer.as_ref().map(Writer::backlog) {
            None => Source::Sound(None),
            Some(None) => Source::Overwritten,
            Some(Some(backlog)) if backlog.jobs.is_empty() => {
                Source::Sound(Reader::open(&self.path).ok().map(Box::new))
            }
            Some(Some(backlog)) => Source::Failing { jobs_done: backlog.jobs_done },
        };
        let filled = Err(Error::Refused("the copy was not filled".to_owned()));
        Ok(ProjectCopy { path: path.to_owned(), file, assets: self.assets.clone(), source, filled })
    }

    /// A rescue also gets the edits that were made since it began.
    pub fn finish_copy(&self, copy: ProjectCopy) -> Result<Vec<String>> {
        let ProjectCopy { path, file, source, filled, .. } = copy;
        let is_final = |error: &Error| error.is_unwritable() || error.is_cancelled();
        let (filled, jobs_done) = match (source, filled) {
            (Source::Sound(_), Ok(())) => return Ok(file.finish().map(|()| Vec::new())?),
            (Source::Sound(_), Err(error)) => return Err(error.in_draft_of(&path)),
            (_, Err(error)) if is_final(&error) => return Err(error.in_draft_of(&path)),
            (Source::Failing { jobs_done }, filled) => (filled, Some(jobs_done)),
            (Source::Overwritten, filled) => (filled, None),
        };
        let backlog = self.writer.as_ref().and_then(Writer::backlog).filter(|_| jobs_done.is_some());
        if let Some(backlog) = &backlog {
            // A retry has gone through, so it is not known which of the edits the draft has.
            if Some(backlog.jobs_done) != jobs_done {
                drop(file);
                return self.save_copy(&path);
            }
            match filled.and_then(|()| catch_up(&file.draft(), &backlog.jobs)) {
                Ok(()) => return Ok(file.finish().map(|()| Vec::new())?),
                Err(error) if is_final(&error) => return Err(error.in_draft_of(&path)),
                Err(_) => {}
            }
        }
        drop(file);
        let file = NewFile::begin(&path)?;
        let lacks = self.copy_memory(&file.draft(), backlog.is_none()).map_err(|error| error.in_draft_of(&path))?;
        Ok(file.finish().map(|()| lacks)?)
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

fn catch_up(draft: &Path, backlog: &[Job]) -> Result<()> {
    let mut copy = Mud::open(draft)?;
    backlog.iter().try_for_each(|job| job.perform(&mut copy).map(drop))?;
    Ok(copy.close()?)
}
