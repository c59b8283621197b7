//! Reading and writing the folder. No symbolic link is followed, and no text is destroyed.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use loam_formats::{MAX_TEXT_BYTES, decode_text, read_file, read_text};
use loam_scene::ContentHash;

use super::names::{is_hidden, is_script};

/// Files go by their path from the root, with `/` between names.
pub(super) struct Disk {
    pub(super) root: PathBuf,
    /// Every script file and symbolic link, as of the last scan.
    pub(super) files: BTreeMap<String, Found>,
}

pub(super) struct Found {
    stamp: (u64, Option<SystemTime>),
    /// Or why it cannot be read.
    pub(super) text: Result<Text, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Text {
    pub(super) text: Arc<str>,
    pub(super) hash: ContentHash,
}

const MOST_ENTRIES: usize = 20_000;
const BYTE_ORDER_MARK: &str = "\u{feff}";

impl Text {
    pub(super) fn new(text: Arc<str>) -> Self {
        Self { hash: ContentHash::of(text.as_bytes()), text }
    }

    /// What a file of this text reads as.
    pub(super) fn as_read(&self) -> ContentHash {
        decode_text(self.text.as_bytes()).map_or(self.hash, |text| ContentHash::of(text.as_bytes()))
    }
}

impl Disk {
    /// Reads the files that are new or look changed. It fails unless it has seen the whole folder.
    pub(super) fn scan(&mut self) -> io::Result<()> {
        let (mut known, mut unvisited, mut count) = (std::mem::take(&mut self.files), vec![String::new()], 0);
        while let Some(prefix) = unvisited.pop() {
            for entry in self.root.join(&prefix).read_dir()? {
                count += 1;
                if count > MOST_ENTRIES {
                    return Err(io::Error::other(format!("it holds more than {MOST_ENTRIES} files")));
                }
                let entry = entry?;
                let name = entry.file_name().into_string().ok().filter(|name| !is_hidden(name));
                let Some((name, metadata)) = name.zip(entry.metadata().ok()) else { continue };
                let (file, stamp) = (format!("{prefix}{name}"), (metadata.len(), metadata.modified().ok()));
                if metadata.is_dir() {
                    unvisited.push(file + "/");
                } else if metadata.is_symlink() {
                    let text = Err("it is a symbolic link, which is not followed".to_owned());
                    self.files.insert(file, Found { stamp, text });
                } else if is_script(&name) {
                    let read = || read_text(&entry.path()).map(|text| Text::new(text.into()));
                    let unchanged = known.remove(&file).filter(|found| found.stamp == stamp && found.text.is_ok());
                    let found =
                        unchanged.unwrap_or_else(|| Found { stamp, text: read().map_err(|e| e.reason.to_string()) });
                    self.files.insert(file, found);
                }
            }
        }
        Ok(())
    }

    pub(super) fn text(&self, file: &str) -> Option<&Text> {
        self.files.get(file)?.text.as_ref().ok()
    }

    /// Whether there is something that cannot be read at this path or above it.
    pub(super) fn is_blocked(&self, file: &str) -> bool {
        let mut places = file.match_indices('/').map(|(end, _)| &file[..end]).chain([file]);
        places.any(|place| self.files.get(place).is_some_and(|found| found.text.is_err()))
    }

    /// Replaces a script's file, unless it has changed since the scan. Its CRLF and byte order mark stay.
    pub(super) fn write_script(&mut self, file: &str, text: &str) -> io::Result<()> {
        let path = self.place(file)?;
        let old = path.exists().then(|| read_file(&path, MAX_TEXT_BYTES)).transpose().map_err(io::Error::other)?;
        let old_text = old.as_deref().map(decode_text).transpose().map_err(|_| io::Error::other("it is not text"))?;
        if old_text.as_deref() != self.text(file).map(|known| &*known.text) {
            return Err(io::Error::other("another file is in its place"));
        }
        let old = old.unwrap_or_default();
        let has_mark = [BYTE_ORDER_MARK.as_bytes(), b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| old.starts_with(mark));
        let text =
            if old.contains(&b'\r') { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() };
        self.files.remove(file);
        replace(&path, &format!("{}{text}", if has_mark { BYTE_ORDER_MARK } else { "" }))
    }

    /// Writes one of Loam's own files, if it differs.
    pub(super) fn write_own(&self, file: &str, text: &str) -> io::Result<()> {
        if self.read_own(file).as_deref() == Some(text) { Ok(()) } else { replace(&self.place(file)?, text) }
    }

    pub(super) fn read_own(&self, file: &str) -> Option<String> {
        read_text(&self.root.join(file)).ok()
    }

    pub(super) fn rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        let target = self.place(to)?;
        let is_same_but_for_case = loam_mud::fold_name(from) == loam_mud::fold_name(to) && !self.files.contains_key(to);
        if target.exists() && !is_same_but_for_case {
            return Err(io::Error::other(format!("{to} is in the way")));
        }
        fs::rename(self.root.join(from), target)?;
        if let Some(found) = self.files.remove(from) {
            self.files.insert(to.to_owned(), found);
        }
        self.remove_empty_folders(from);
        Ok(())
    }

    /// Moves a file to `.loam/replaced`, in place of deleting it.
    pub(super) fn set_aside(&mut self, file: &str) -> io::Result<()> {
        fs::rename(self.root.join(file), self.place_aside(file)?)?;
        self.files.remove(file);
        self.remove_empty_folders(file);
        Ok(())
    }

    pub(super) fn copy_aside(&self, file: &str, text: &str) -> io::Result<()> {
        replace(&self.place_aside(file)?, text)
    }

    fn place_aside(&self, file: &str) -> io::Result<PathBuf> {
        let name = file.rsplit('/').next().unwrap_or(file);
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        self.place(&format!(".loam/replaced/{}.{time}.txt", &name[..name.floor_char_boundary(200)]))
    }

    /// Makes the folders for a file.
    fn place(&self, file: &str) -> io::Result<PathBuf> {
        let mut path = self.root.clone();
        for name in file.split('/') {
            if path != self.root && !path.is_dir() {
                fs::create_dir(&path)?;
            }
            path.push(name);
            if path.is_symlink() {
                return Err(io::Error::other(format!("{name} is a symbolic link, which is not followed")));
            }
        }
        Ok(path)
    }

    fn remove_empty_folders(&self, file: &str) {
        file.rmatch_indices('/').all(|(end, _)| fs::remove_dir(self.root.join(&file[..end])).is_ok());
    }
}

/// Whole or not at all.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let create = |path: &Path| fs::File::create_new(path);
    let mut new = tempfile::Builder::new().prefix(".loam-").make_in(path.parent().unwrap_or(path), create)?;
    new.write_all(text.as_bytes())?;
    if let Ok(old) = path.metadata() {
        // After a power cut, an empty file would pass for the user's edit.
        new.as_file().sync_data()?;
        new.as_file().set_permissions(old.permissions())?;
    }
    new.persist(path).map(drop).map_err(|failure| failure.error)
}
