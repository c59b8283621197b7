use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use loam_mud::{AssetRecord, Blob, Error, Key, Mud, Reader, Row, StepInfo, StepSummary, Transaction};
use tempfile::TempDir;

pub(crate) const FILE_NAME: &str = "game.mud";

/// A temporary directory, and the path of a MUD in it.
pub(crate) struct Place {
    pub(crate) directory: TempDir,
    pub(crate) path: PathBuf,
}

impl Place {
    pub(crate) fn new() -> Self {
        let directory = TempDir::new().unwrap();
        Self { path: directory.path().join(FILE_NAME), directory }
    }

    pub(crate) fn file_names(&self) -> Vec<String> {
        file_names(self.directory.path())
    }

    /// Changes the file behind the library's back.
    pub(crate) fn run_sql(&self, sql: &str) {
        rusqlite::Connection::open(&self.path).unwrap().execute_batch(sql).unwrap();
    }
}

pub(crate) fn file_names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

pub(crate) fn new_mud() -> (Place, Mud) {
    let place = Place::new();
    let mud = Mud::create(&place.path).unwrap();
    (place, mud)
}

pub(crate) fn key(number: u64) -> Key {
    Key::from_bits(number).unwrap()
}

pub(crate) fn asset(parent: Option<Key>, name: &str) -> AssetRecord {
    AssetRecord::new(parent, name, "Thing")
}

pub(crate) fn asset_with_blob(name: &str, blob: &Blob) -> AssetRecord {
    AssetRecord { blobs: vec![blob.hash()], ..asset(None, name) }
}

pub(crate) fn row(data: &str, uses: &[Key]) -> Row {
    Row { data: data.into(), uses: uses.into() }
}

pub(crate) fn labelled(label: &str) -> StepInfo {
    StepInfo { label: label.into(), ..StepInfo::default() }
}

/// Commits without a step.
pub(crate) fn edit<T>(mud: &mut Mud, writes: impl FnOnce(&mut Transaction) -> loam_mud::Result<T>) -> T {
    let mut transaction = mud.transaction().unwrap();
    let value = writes(&mut transaction).unwrap();
    transaction.commit().unwrap();
    value
}

pub(crate) fn step<T>(mud: &mut Mud, writes: impl FnOnce(&mut Transaction) -> loam_mud::Result<T>) -> StepSummary {
    let mut transaction = mud.transaction().unwrap();
    writes(&mut transaction).unwrap();
    transaction.commit_step(labelled("Edit")).unwrap()
}

pub(crate) fn add_with_blob(transaction: &mut Transaction, key: Key, blob: &Blob) -> loam_mud::Result<()> {
    transaction.put_blob(blob)?;
    transaction.put_asset(key, Some(&asset_with_blob(&key.to_string(), blob)))
}

pub(crate) fn revert_to_checkpoint(mud: &mut Mud) {
    let changes = mud.changes_to_checkpoint().unwrap();
    step(mud, |transaction| changes.iter().try_for_each(|change| transaction.apply(change)));
}

/// Bytes that do not compress.
pub(crate) fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = vec![0; length];
    random.fill(&mut bytes);
    bytes
}

/// Every asset and row.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Contents {
    pub(crate) assets: BTreeMap<Key, AssetRecord>,
    pub(crate) rows: BTreeMap<(Key, Key), Row>,
}

pub(crate) fn contents(reader: &Reader) -> Contents {
    let mut contents = Contents::default();
    let mut unvisited = reader.children(None).unwrap();
    while let Some((asset, record)) = unvisited.pop() {
        unvisited.extend(reader.children(Some(asset)).unwrap());
        contents.assets.insert(asset, record);
        let visit = |key, _: &[u8]| {
            contents.rows.insert((asset, key), reader.row(asset, key)?.unwrap());
            Ok::<_, Error>(())
        };
        reader.for_each_row(asset, visit).unwrap();
    }
    contents
}
