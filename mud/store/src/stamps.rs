//! Telling what was written since some earlier state, without looking at the rest.
//!
//! Stamps are never cleared, so the question can be asked of any number of earlier states.

use rusqlite::Connection;

use crate::error::Fault;
use crate::sql::{Columns, Statements, sql_key, sql_number};
use crate::{Key, Mud, Reader, Result};

/// An asset's record or row that was written. It may have been written back to what it was.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stamp {
    pub asset: Key,
    pub row: Option<Key>,
    /// The first 16 bytes of the row's last data, which can tell what a deleted one was.
    pub start: Vec<u8>,
}

const START_BYTES: usize = 16;
const RECORD: i64 = 0;

impl Mud {
    /// Stamps every write from now on, for good.
    pub fn start_stamping(&mut self) -> Result<()> {
        let mut transaction = self.transaction()?;
        let sql = "UPDATE state SET stamped_from = revision WHERE stamped_from IS NULL";
        transaction.attempt(|transaction| transaction.connection.run(sql, []))?;
        transaction.commit()
    }
}

impl Reader {
    /// How many commits have changed an asset or a row. Undo and redo count too.
    pub fn revision(&self) -> Result<u64> {
        self.read(|database| database.number("SELECT revision FROM state", []))
    }

    /// In no order. `None` if writes were not being stamped at that revision.
    pub fn written_since(&self, revision: u64) -> Result<Option<Vec<Stamp>>> {
        self.read(|database| {
            let revision = [sql_number(revision)];
            if !database.any("SELECT 1 FROM state WHERE ?1 BETWEEN stamped_from AND revision", revision)? {
                return Ok(None);
            }
            let sql =
                "SELECT asset, nullif(key, 0), start FROM stamps INDEXED BY stamps_by_revision WHERE revision > ?1";
            let stamps = database.all(sql, revision, |row| {
                Ok(Stamp { asset: row.key(0)?, row: row.optional_key(1)?, start: row.bytes(2)?.to_vec() })
            });
            stamps.map(Some)
        })
    }
}

/// The stamping of one transaction.
#[derive(Default)]
pub(crate) struct Stamper {
    /// Known from its first write on: its revision, and whether stamps are wanted.
    begun: Option<(i64, bool)>,
}

impl Stamper {
    pub(crate) fn stamp(&mut self, database: &Connection, asset: Key, row: Option<(Key, &[u8])>) -> Result<(), Fault> {
        if self.begun.is_none() {
            database.run("UPDATE state SET revision = revision + 1", [])?;
            let sql = "SELECT revision, stamped_from IS NOT NULL FROM state";
            self.begun = database.first(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))?;
        }
        let Some((revision, true)) = self.begun else { return Ok(()) };
        let (key, data) = row.map_or((RECORD, &[][..]), |(key, data)| (sql_key(key), data));
        let values = (sql_key(asset), key, revision, &data[..data.len().min(START_BYTES)]);
        database.run("INSERT OR REPLACE INTO stamps VALUES (?1, ?2, ?3, ?4)", values).map(drop)
    }
}
