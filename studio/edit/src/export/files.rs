use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use loam_scene::Key;

use crate::{Error, Result};

/// Files that take their names together, once all are whole. Dropping them leaves nothing behind.
#[derive(Default)]
pub(super) struct Files {
    /// Where each is being written, and where it belongs.
    unfinished: Vec<(PathBuf, PathBuf)>,
}

impl Files {
    pub(super) fn write(&mut self, path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let temporary = path.with_file_name(format!(".{}.part", Key::generate()));
        self.unfinished.push((temporary.clone(), path.to_owned()));
        let write = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = BufWriter::with_capacity(1 << 16, File::create(&temporary)?);
            content(&mut file)?;
            file.into_inner()?.sync_all()
        };
        write().map_err(|cause| failure(path, &cause))
    }

    pub(super) fn finish(self) -> Result<()> {
        self.unfinished
            .iter()
            .try_for_each(|(temporary, path)| fs::rename(temporary, path).map_err(|cause| failure(path, &cause)))
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        self.unfinished.iter().for_each(|(temporary, _)| _ = fs::remove_file(temporary));
    }
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    Error::Refused(format!("'{}' cannot be written: {cause}", path.display()))
}
