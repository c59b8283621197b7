//! A state to go back to, whatever has happened to history since. Nothing is copied when it is set: the first write to
//! each asset or row afterwards keeps the old value.

use rusqlite::Connection;

use crate::blob_store::{self, Role};
use crate::checksum::checksum;
use crate::encoding::{Decoder, Encoder};
use crate::error::Fault;
use crate::record::blobs_of;
use crate::sql::{Columns, Statements, sql_key, unreadable};
use crate::{AssetRecord, Change, Key, Mud, Reader, Result, Row, queries};

impl Mud {
    /// Makes the present state the checkpoint, in place of any earlier one. `time` is in seconds since the Unix epoch.
    pub fn set_checkpoint(&mut self, time: i64) -> Result<()> {
        let mut transaction = self.transaction()?;
        transaction.attempt(|transaction| {
            let (database, blobs) = transaction.database_and_blobs();
            database.run("UPDATE state SET checkpoint_time = ?1", [time])?;
            database.run("DELETE FROM checkpoint_assets", [])?;
            database.run("DELETE FROM checkpoint_rows", [])?;
            blobs.release(database, Role::CheckpointAsset, 0..=i64::MAX)
        })?;
        transaction.commit()
    }
}

impl Reader {
    /// `None` if no checkpoint has been set.
    pub fn checkpoint_time(&self) -> Result<Option<i64>> {
        self.read(|database| {
            Ok(database.first("SELECT checkpoint_time FROM state", [], |row| Ok(row.get(0)?))?.flatten())
        })
    }

    /// The changes that lead from the present state to the checkpoint: assets, then rows, each in order of key.
    pub fn changes_to_checkpoint(&self) -> Result<Vec<Change>> {
        self.read(|database| {
            let mut changes = Vec::new();
            for_each_kept_asset(database, |key, after| {
                let before = queries::asset(database, key)?;
                changes.extend((before != after).then_some(Change::Asset { key, before, after }));
                Ok(())
            })?;
            for_each_kept_row(database, |asset, key, after| {
                let before = queries::row(database, asset, key)?;
                changes.extend((before != after).then_some(Change::Row { asset, key, before, after }));
                Ok(())
            })?;
            Ok(changes)
        })
    }
}

pub(crate) fn keep_asset(database: &Connection, key: Key, record: Option<&AssetRecord>) -> Result<(), Fault> {
    let mut value = Encoder::default();
    value.asset(record);
    let values = (sql_key(key), checksum(&[Some(key)], &[&value.0]), value.0);
    if database.run("INSERT OR IGNORE INTO checkpoint_assets VALUES (?1, ?2, ?3)", values)? > 0 {
        for &hash in blobs_of(record) {
            blob_store::own(database, Role::CheckpointAsset, sql_key(key), hash)?;
        }
    }
    Ok(())
}

pub(crate) fn keep_row(database: &Connection, asset: Key, key: Key, row: Option<&Row>) -> Result<(), Fault> {
    let mut value = Encoder::default();
    value.row(row);
    let values = (sql_key(asset), sql_key(key), checksum(&[Some(asset), Some(key)], &[&value.0]), value.0);
    database.run("INSERT OR IGNORE INTO checkpoint_rows VALUES (?1, ?2, ?3, ?4)", values).map(drop)
}

pub(crate) fn for_each_kept_asset(
    database: &Connection,
    mut visit: impl FnMut(Key, Option<AssetRecord>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    database.each("SELECT key, checksum, value FROM checkpoint_assets ORDER BY key", [], |row| {
        let (key, value) = (row.key(0)?, row.bytes(2)?);
        let is_whole = checksum(&[Some(key)], &[value]) == row.get::<_, i64>(1)?;
        visit(key, Decoder(value).asset().filter(|_| is_whole).ok_or_else(|| unreadable("asset of the checkpoint"))?)
    })
}

pub(crate) fn for_each_kept_row(
    database: &Connection,
    mut visit: impl FnMut(Key, Key, Option<Row>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    database.each("SELECT asset, key, checksum, value FROM checkpoint_rows ORDER BY asset, key", [], |row| {
        let (asset, key, value) = (row.key(0)?, row.key(1)?, row.bytes(3)?);
        let is_whole = checksum(&[Some(asset), Some(key)], &[value]) == row.get::<_, i64>(2)?;
        visit(asset, key, Decoder(value).row().filter(|_| is_whole).ok_or_else(|| unreadable("row of the checkpoint"))?)
    })
}
