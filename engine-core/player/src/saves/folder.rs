//! One game's saves: a file and its twin, each replaced whole.

use std::fmt;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;

use loam_runtime::{SaveChanges, SavedValues};

use super::file::{self, Contents};

const FILE: &str = "save.dat";
/// The same bytes, so that damage to one of the two loses nothing.
const TWIN: &str = "save.bak";
const NEXT: &str = "save.new";
const LOCK: &str = "save.lock";
const DAMAGED: &str = "save.damaged";
/// Several times what a game may save. What lies beyond is damage.
const MOST_BYTES: u64 = 128 << 20;

#[derive(Clone)]
pub(super) struct Folder(PathBuf);

impl Folder {
    pub(super) fn new(path: PathBuf) -> Self {
        Self(path)
    }

    /// The values, and what there is to say about damage. Damage is mended, so that it is reported once.
    pub(super) fn read(&self) -> Result<(SavedValues, Option<String>), String> {
        let (values, damage) = self.salvage()?;
        if damage.is_some() {
            self.write(&SaveChanges::new()).ok();
        }
        Ok((values, damage))
    }

    /// Lays the changes over what the file holds now, so that two runs of a game at once keep each other's keys.
    pub(super) fn write(&self, changes: &SaveChanges) -> Result<Option<String>, String> {
        let _lock = self.lock().map_err(|cause| cause.to_string())?;
        let (mut values, damage) = self.salvage()?;
        if damage.is_some() {
            std::fs::copy(self.0.join(FILE), self.0.join(DAMAGED)).ok();
        }
        for (key, value) in changes {
            match value {
                Some(value) => values.insert(key.clone(), value.clone()),
                None => values.remove(key),
            };
        }
        let bytes = file::encode(&values);
        [FILE, TWIN].iter().try_for_each(|name| self.replace(name, &bytes)).map_err(|cause| cause.to_string())?;
        Ok(damage)
    }

    /// Removes only what a game puts there.
    pub(super) fn clear(&self) -> io::Result<()> {
        let remove = |name| match std::fs::remove_file(self.0.join(name)) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
            _ => Ok(()),
        };
        [TWIN, FILE, NEXT, DAMAGED].into_iter().try_for_each(remove)
    }

    fn salvage(&self) -> Result<(SavedValues, Option<String>), String> {
        let first = match self.contents(FILE)? {
            Some(whole) if whole.is_whole => return Ok((whole.values, None)),
            first => first,
        };
        let state = if first.is_some() { "damaged" } else { "missing" };
        let (first, twin) = match (first, self.contents(TWIN)?) {
            (None, None) => return Ok(Default::default()),
            (first, twin) => (first.unwrap_or_default(), twin.unwrap_or_default()),
        };
        let mut values = twin.values;
        values.extend(first.values);
        let outcome = match first.count.or(twin.count).map(|count| count.saturating_sub(values.len())) {
            Some(0) => "Everything was restored from its copy.".to_owned(),
            Some(lost) => format!("{lost} of {} entries are lost.", lost + values.len()),
            None => format!("{} entries could be read, and any others are lost.", values.len()),
        };
        Ok((values, Some(format!("The save file {} was {state}. {outcome}", self.0.join(FILE).display()))))
    }

    fn contents(&self, name: &str) -> Result<Option<Contents>, String> {
        let mut bytes = Vec::new();
        match File::open(self.0.join(name)).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)) {
            Ok(_) => file::decode(&bytes).map(Some).map_err(|_| format!("{name} is from a newer version of the game")),
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(cause) => Err(format!("{name}: {cause}")),
        }
    }

    fn lock(&self) -> io::Result<File> {
        std::fs::create_dir_all(&self.0)?;
        let file = File::options().create(true).truncate(false).write(true).open(self.0.join(LOCK))?;
        // Some network drives have no locks, and saving there matters more than a second run at once.
        file.lock().ok();
        Ok(file)
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let next = self.0.join(NEXT);
        let mut file = File::create(&next)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        std::fs::rename(next, self.0.join(name))?;
        // Makes the renaming durable, on the systems where a folder can be opened.
        File::open(&self.0).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}
