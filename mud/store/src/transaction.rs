//! The primitive writes. Each keeps the dependency counts, blob owners, checkpoint, stamps and recording in
//! step with itself.

use std::collections::BTreeSet;
use std::ops::Deref;

use crate::blob_store::BlobLedger;
use crate::checksum::checksum;
use crate::encoding::{encode_hashes, encode_keys};
use crate::error::{Fault, in_file};
use crate::pending_counts::PendingCounts;
use crate::record::{blobs_of, check_size};
use crate::recording::Recording;
use crate::sql::{Statements, sql_key};
use crate::stamps::Stamper;
use crate::tree::TreeChecker;
use crate::watch::Watch;
use crate::{AssetRecord, Blob, Change, Error, Key, Mud, Reader, Result, Row, checkpoint, fold_name, queries};

/// Writes that take effect together or not at all. Dropping it rolls back. Its reads see its own writes.
///
/// The `put` methods can come in any order: the rules of the tree are checked at commit. After an argument is refused
/// the transaction can go on. After the file fails it, as on a full disk, it can only be dropped and started again.
pub struct Transaction<'a> {
    reader: &'a mut Reader,
    watch: &'a Watch,
    /// `None` while a stored step is applied.
    pub(crate) recording: Option<Recording>,
    blobs: BlobLedger,
    stamper: Stamper,
    /// Assets that were created, deleted, moved or renamed.
    placed_assets: BTreeSet<Key>,
    assets_with_new_rows: BTreeSet<Key>,
    has_checkpoint: bool,
    has_failed: bool,
}

impl Mud {
    /// It is refused while the file is not where it was opened, or is read-only.
    pub fn transaction(&mut self) -> Result<Transaction<'_>> {
        self.confirm()?;
        Transaction::begin(&mut self.reader, &self.watch)
    }
}

impl<'a> Transaction<'a> {
    /// Creates or replaces an asset's record or, given `None`, deletes it. Its rows and children are not touched.
    pub fn put_asset(&mut self, key: Key, record: Option<&AssetRecord>) -> Result<()> {
        record.map_or(Ok(()), AssetRecord::check)?;
        self.attempt(|transaction| transaction.write_asset(key, record))
    }

    /// Creates or replaces a row or, given `None`, deletes it.
    pub fn put_row(&mut self, asset: Key, key: Key, row: Option<&Row>) -> Result<()> {
        row.map_or(Ok(()), Row::check)?;
        self.attempt(|transaction| transaction.write_row(asset, key, row))
    }

    /// Stores a blob, unless the same content is stored already. It is kept only if something refers to it at commit.
    pub fn put_blob(&mut self, blob: &Blob) -> Result<()> {
        self.attempt(|transaction| transaction.blobs.store(&transaction.reader.connection, blob))
    }

    /// Sets or removes a value that history and the checkpoint leave alone.
    pub fn put_local(&mut self, name: &str, value: Option<&[u8]>) -> Result<()> {
        check_size("a local value", name.len() + value.map_or(0, <[u8]>::len))?;
        self.attempt(|transaction| {
            let database = &transaction.connection;
            match value {
                Some(value) => {
                    let sum = checksum(&[], &[name.as_bytes(), value]);
                    database.run("INSERT OR REPLACE INTO locals VALUES (?1, ?2, ?3)", (name, sum, value))?
                }
                None => database.run("DELETE FROM locals WHERE name = ?1", [name])?,
            };
            Ok(())
        })
    }

    /// Puts the `after` side of a change.
    pub fn apply(&mut self, change: &Change) -> Result<()> {
        match change {
            Change::Asset { key, after, .. } => self.put_asset(*key, after.as_ref()),
            Change::Row { asset, key, after, .. } => self.put_row(*asset, *key, after.as_ref()),
        }
    }

    /// Whether no put has changed an asset or a row.
    pub fn is_empty(&self) -> bool {
        self.recording.as_ref().is_none_or(Recording::is_empty)
    }

    /// Commits without adding a step to history. When this returns, the writes are durable.
    pub fn commit(mut self) -> Result<()> {
        self.attempt(|transaction| {
            transaction.check_tree()?;
            let Reader { connection, pending_counts, .. } = &mut *transaction.reader;
            pending_counts.write(connection)?;
            transaction.blobs.settle(connection)?;
            connection.run("COMMIT", []).map(drop)
        })
    }

    fn begin(reader: &'a mut Reader, watch: &'a Watch) -> Result<Self> {
        in_file(reader.file_path(), || reader.connection.run("BEGIN IMMEDIATE", []))?;
        let mut transaction = Self {
            reader,
            watch,
            recording: Some(Recording::default()),
            blobs: BlobLedger::default(),
            stamper: Stamper::default(),
            placed_assets: BTreeSet::new(),
            assets_with_new_rows: BTreeSet::new(),
            has_checkpoint: false,
            has_failed: false,
        };
        transaction.has_checkpoint = transaction.checkpoint_time()?.is_some();
        Ok(transaction)
    }

    /// Runs writes that may fail half-way, after which nothing more may be written or committed.
    pub(crate) fn attempt<T>(&mut self, writes: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T> {
        // SQLite rolls back by itself after some errors, and would then commit each later statement alone.
        if self.has_failed || self.connection.is_autocommit() {
            return Err(Error::TransactionFailed);
        }
        let result = writes(self);
        self.has_failed = result.is_err();
        result.map_err(|fault| fault.in_file(self.file_path()))
    }

    /// The connection and the ledger at once, which `Deref` cannot lend.
    pub(crate) fn database_and_blobs(&mut self) -> (&rusqlite::Connection, &mut BlobLedger) {
        (&self.reader.connection, &mut self.blobs)
    }

    fn write_asset(&mut self, key: Key, after: Option<&AssetRecord>) -> Result<(), Fault> {
        let Reader { connection: database, pending_counts, .. } = &mut *self.reader;
        let before = queries::asset(database, key)?;
        let before = before.as_ref();
        if before == after {
            return Ok(());
        }
        match after {
            Some(AssetRecord { parent, name, kind, data, blobs, uses }) => {
                let (blobs, uses) = (encode_hashes(blobs), encode_keys(uses));
                let sum = checksum(&[Some(key), *parent], &[name.as_bytes(), kind.as_bytes(), &blobs, &uses, data]);
                let values = (sql_key(key), parent.map(sql_key), name, fold_name(name), kind, sum, blobs, uses, data);
                database.run("INSERT OR REPLACE INTO assets VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)", values)?
            }
            None => database.run("DELETE FROM assets WHERE key = ?1", [sql_key(key)])?,
        };
        let [used_before, used_after] = [before, after].map(|side| side.map_or(&[][..], |record| &record.uses));
        pending_counts.note_asset(before.is_some(), after.is_some());
        pending_counts.replace(database, key, used_before, used_after)?;
        self.blobs.replace_for_asset(database, key, blobs_of(before), blobs_of(after))?;
        let [old_place, new_place] = [before, after].map(|side| side.map(|record| (record.parent, &record.name)));
        if old_place != new_place {
            self.placed_assets.insert(key);
        }
        self.stamper.stamp(database, key, None)?;
        if self.has_checkpoint {
            checkpoint::keep_asset(database, key, before)?;
        }
        if let Some(recording) = &mut self.recording {
            recording.add_asset(key, before, after);
        }
        Ok(())
    }

    fn write_row(&mut self, asset: Key, key: Key, after: Option<&Row>) -> Result<(), Fault> {
        let Reader { connection: database, pending_counts, .. } = &mut *self.reader;
        let before = queries::row(database, asset, key)?;
        let before = before.as_ref();
        if before == after {
            return Ok(());
        }
        match after {
            Some(Row { data, uses }) => {
                let uses = encode_keys(uses);
                let sum = checksum(&[Some(asset), Some(key)], &[&uses, data]);
                let values = (sql_key(asset), sql_key(key), sum, uses, data);
                database.run("INSERT OR REPLACE INTO asset_rows VALUES (?1, ?2, ?3, ?4, ?5)", values)?
            }
            None => {
                database.run("DELETE FROM asset_rows WHERE asset = ?1 AND key = ?2", [sql_key(asset), sql_key(key)])?
            }
        };
        let [used_before, used_after] = [before, after].map(|side| side.map_or(&[][..], |row| &row.uses));
        pending_counts.note_row(before.is_some(), after.is_some());
        pending_counts.replace(database, asset, used_before, used_after)?;
        if before.is_none() {
            self.assets_with_new_rows.insert(asset);
        }
        self.stamper.stamp(database, asset, after.or(before).map(|row| (key, &row.data[..])))?;
        if self.has_checkpoint {
            checkpoint::keep_row(database, asset, key, before)?;
        }
        if let Some(recording) = &mut self.recording {
            recording.add_row(asset, key, before, after);
        }
        Ok(())
    }

    fn check_tree(&self) -> Result<(), Fault> {
        let refuse = |violation: Option<_>| violation.map_or(Ok(()), |violation| Err(Error::Tree(violation)));
        let mut checker = TreeChecker::new(&self.connection);
        for &key in &self.placed_assets {
            refuse(checker.check_stored(key)?)?;
        }
        for &asset in &self.assets_with_new_rows {
            refuse(checker.check_rows(asset)?)?;
        }
        Ok(())
    }
}

impl Deref for Transaction<'_> {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        self.reader
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        self.reader.pending_counts = PendingCounts::default();
        if !self.connection.is_autocommit() {
            let _ = self.connection.run("ROLLBACK", []);
        }
        self.watch.note_own_writes(&self.reader.connection);
    }
}
