use rusqlite::Connection;
use rustc_hash::FxHashMap;

use crate::Key;
use crate::error::Fault;
use crate::sql::{Statements, sql_key};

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
