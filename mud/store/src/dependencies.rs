//! Which asset uses which. The table counts how often an asset's record and rows name each other asset, so changing one
//! row never needs a look at the others.

use std::collections::BTreeMap;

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
