use crate::{ContentHash, Key};

/// Something that [`crate::Reader::check`] found. All but [`Problem::DanglingUse`] mean that the file is damaged.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("asset {asset} uses {used}, which does not exist")]
    DanglingUse { asset: Key, used: Key },
    /// With what SQLite's own check says, which means nothing to a user.
    #[error("its inner structure is broken")]
    Integrity(String),
    #[error("{}", crate::format::WRONG_TABLES)]
    WrongTables,
    #[error("{part} could not be checked: {cause}")]
    Unreadable { part: &'static str, cause: String },
    #[error("the record of asset {asset} does not match its checksum")]
    ChangedAsset { asset: Key },
    #[error("row {row} of asset {asset} does not match its checksum")]
    ChangedRow { asset: Key, row: Key },
    #[error("the local value '{0}' does not match its checksum")]
    ChangedLocal(String),
    #[error("there are {actual} {what}, but there should be {stored}")]
    WrongTotal { what: &'static str, stored: i64, actual: i64 },
    #[error(transparent)]
    Tree(TreeViolation),
    #[error("asset {asset} has a name that is not allowed, or that look-ups do not find")]
    BadName { asset: Key },
    #[error("asset {asset} uses {used} {actual} times, but the stored count is {stored}")]
    WrongDependencyCount { asset: Key, used: Key, stored: i64, actual: i64 },
    #[error("blob {0} is needed but is not stored")]
    MissingBlob(ContentHash),
    #[error("blob {0} does not match its hash")]
    CorruptBlob(ContentHash),
    #[error("the list of what refers to blob {0} is wrong")]
    WrongBlobOwners(ContentHash),
    #[error("step {0} of the history is unreadable")]
    UndecodableStep(u64),
    #[error("step {0} is missing from the history")]
    MissingStep(u64),
}

/// A broken rule of the asset tree.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TreeViolation {
    #[error("asset {asset} is under {parent}, which does not exist")]
    MissingParent { asset: Key, parent: Key },
    #[error("asset {asset} cannot be inside itself")]
    Cycle { asset: Key },
    #[error("the name '{name}' is already taken in that folder, by asset {taken_by}")]
    NameTaken { name: String, taken_by: Key },
    #[error("there are rows of asset {asset}, which does not exist")]
    RowsWithoutAsset { asset: Key },
}
