use crate::{ContentHash, Error, Key, MAX_VALUE_BYTES, Result, check_name};

/// The kind of the assets that are folders.
pub const FOLDER_KIND: &str = "Folder";

/// Everything about an asset but its key and its rows.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct AssetRecord {
    /// Any asset can be a parent. `None` is the top level.
    pub parent: Option<Key>,
    pub name: String,
    pub kind: String,
    pub data: Vec<u8>,
    pub blobs: Vec<ContentHash>,
    /// The assets that this one depends on. They need not exist.
    pub uses: Vec<Key>,
}

/// A part of an asset that is read, written and undone by itself.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Row {
    pub data: Vec<u8>,
    /// The assets that this row's asset depends on because of it. They need not exist.
    pub uses: Vec<Key>,
}

/// One write. `None` means that the asset or row does not exist on that side.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    Asset { key: Key, before: Option<AssetRecord>, after: Option<AssetRecord> },
    Row { asset: Key, key: Key, before: Option<Row>, after: Option<Row> },
}

impl AssetRecord {
    /// An asset with no content.
    pub fn new(parent: Option<Key>, name: impl Into<String>, kind: impl Into<String>) -> Self {
        Self { parent, name: name.into(), kind: kind.into(), ..Self::default() }
    }

    pub fn folder(parent: Option<Key>, name: impl Into<String>) -> Self {
        Self::new(parent, name, FOLDER_KIND)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_name(&self.name)?;
        let lists = size_of_val(self.blobs.as_slice()) + size_of_val(self.uses.as_slice());
        check_size("an asset record", self.kind.len() + self.data.len() + lists)
    }
}

impl Row {
    pub(crate) fn check(&self) -> Result<()> {
        check_size("a row", self.data.len() + size_of_val(self.uses.as_slice()))
    }
}

impl Change {
    /// The change that undoes this one.
    pub fn reversed(self) -> Self {
        match self {
            Self::Asset { key, before, after } => Self::Asset { key, before: after, after: before },
            Self::Row { asset, key, before, after } => Self::Row { asset, key, before: after, after: before },
        }
    }
}

pub(crate) fn check_size(what: &'static str, bytes: usize) -> Result<()> {
    if bytes > MAX_VALUE_BYTES { Err(Error::TooLarge { what, bytes }) } else { Ok(()) }
}

pub(crate) fn blobs_of(record: Option<&AssetRecord>) -> &[ContentHash] {
    record.map_or(&[], |record| &record.blobs)
}
