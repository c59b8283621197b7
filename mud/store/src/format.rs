//! The numbers and tables that make a file a MUD. `docs/mud-format.md` describes them.

use rusqlite::Connection;

/// The version of the file format that this library reads and writes.
pub const FORMAT_VERSION: i32 = 1;

/// The most bytes in one asset record, row, local value or step note. Larger data belongs in a [`crate::Blob`].
pub const MAX_VALUE_BYTES: usize = 256 << 20;

/// A small file can hold a blob of any length, since zeros shrink many thousand times.
pub(crate) const MAX_WHOLE_BYTES: usize = 2 << 30;

pub(crate) const APPLICATION_ID: i32 = i32::from_be_bytes(*b"LMUD");
pub(crate) const PAGE_BYTES: u64 = 4096;
pub(crate) const SCHEMA: &str = include_str!("schema.sql");
pub(crate) const WRONG_TABLES: &str = "its tables are not those of a project";

/// A database in memory with the tables and pages of a new MUD.
pub(crate) fn blank() -> rusqlite::Result<Connection> {
    let blank = Connection::open_in_memory()?;
    blank.execute_batch(&format!("PRAGMA page_size = {PAGE_BYTES}; {SCHEMA}"))?;
    Ok(blank)
}
