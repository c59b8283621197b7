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

/// Changes to the counts that the file does not have yet. A million rows mostly use the same few assets.
#[derive(Default)]
pub(crate) struct PendingCounts {
    pairs: FxHashMap<(Key, Key), i64>,
    /// Of the file's assets and of its rows, by which recovery knows whether it has found them all.
    pub(crate) totals: [i64; 2],
}

/// Reads inside a transaction go through all the pending pairs.
const MOST_PENDING_PAIRS: usize = 1 << 16;

impl PendingCounts {
    pub(crate) fn note_asset(&mut self, existed: bool, exists: bool) {
        self.totals[0] += i64::from(exists) - i64::from(existed);
    }

    pub(crate) fn note_row(&mut self, existed: bool, exists: bool) {
        self.totals[1] += i64::from(exists) - i64::from(existed);
    }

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
                *self.pairs.entry((asset, used)).or_default() += difference;
            }
        }
        if self.pairs.len() > MOST_PENDING_PAIRS { self.write(database) } else { Ok(()) }
    }

    pub(crate) fn write(&mut self, database: &Connection) -> Result<(), Fault> {
        if self.totals != [0; 2] {
            let sql = "UPDATE state SET asset_count = asset_count + ?1, row_count = row_count + ?2";
            database.run(sql, std::mem::take(&mut self.totals))?;
        }
        let mut differences: Vec<_> = self.pairs.drain().filter(|(_, difference)| *difference != 0).collect();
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
        self.pairs.iter().map(|(pair, difference)| (*pair, *difference))
    }
}
