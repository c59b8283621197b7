//! Which asset uses which. The table counts how often an asset's record and rows name each other asset, so changing one
//! row never needs a look at the others.

use std::collections::BTreeMap;

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use crate::error::Fault;
use crate::sql::{Columns, Statements, sql_key};
use crate::{Key, Reader, Result};

impl Reader {
    /// The assets that this one's record and rows use, once each, in order of key.
    pub fn uses(&self, key: Key) -> Result<Vec<Key>> {
        let sql = "SELECT used, count FROM dependencies WHERE asset = ?1";
        self.counted_keys(sql, key, |(asset, used)| (asset == key).then_some(used))
    }

    /// The assets whose record or rows use this one, once each, in order of key.
    pub fn used_by(&self, key: Key) -> Result<Vec<Key>> {
        let sql = "SELECT asset, count FROM dependencies WHERE used = ?1";
        self.counted_keys(sql, key, |(asset, used)| (used == key).then_some(asset))
    }

    fn counted_keys(&self, sql: &str, key: Key, other_end: impl Fn((Key, Key)) -> Option<Key>) -> Result<Vec<Key>> {
        let stored = self.read(|database| database.all(sql, [sql_key(key)], |row| Ok((row.key(0)?, row.get(1)?))))?;
        let mut counts: BTreeMap<Key, i64> = stored.into_iter().collect();
        for (pair, difference) in self.pending_counts.iter() {
            if let Some(other) = other_end(pair) {
                let count = counts.entry(other).or_default();
                *count = count.saturating_add(difference);
            }
        }
        Ok(counts.into_iter().filter_map(|(other, count)| (count > 0).then_some(other)).collect())
    }
}

/// Changes to the counts that the table does not have yet. A million rows mostly use the same few assets.
#[derive(Default)]
pub(crate) struct PendingCounts(FxHashMap<(Key, Key), i64>);

/// Reads inside a transaction go through all the pending pairs.
const MOST_PENDING_PAIRS: usize = 1 << 16;

impl PendingCounts {
    pub(crate) fn replace(
        &mut self,
        database: &Connection,
        asset: Key,
        before: &[Key],
        after: &[Key],
    ) -> Result<(), Fault> {
        if before == after {
            return Ok(());
        }
        for (uses, difference) in [(before, -1), (after, 1)] {
            for &used in uses {
                *self.0.entry((asset, used)).or_default() += difference;
            }
        }
        if self.0.len() > MOST_PENDING_PAIRS { self.write(database) } else { Ok(()) }
    }

    pub(crate) fn write(&mut self, database: &Connection) -> Result<(), Fault> {
        let mut differences: Vec<_> = self.0.drain().filter(|(_, difference)| *difference != 0).collect();
        differences.sort_unstable();
        for ((asset, used), difference) in differences {
            let (asset, used) = (sql_key(asset), sql_key(used));
            database.run(
                "INSERT INTO dependencies VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET count = count + ?3",
                [asset, used, difference],
            )?;
            if difference < 0 {
                database
                    .run("DELETE FROM dependencies WHERE asset = ?1 AND used = ?2 AND count <= 0", [asset, used])?;
            }
        }
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = ((Key, Key), i64)> {
        self.0.iter().map(|(pair, difference)| (*pair, *difference))
    }
}
