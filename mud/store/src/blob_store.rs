//! Stored blobs, and what keeps them. A blob lasts while it has an owner: an asset, a step or the checkpoint.

use std::ops::RangeInclusive;

use rusqlite::Connection;
use rustc_hash::FxHashSet;

use crate::blob::BLOB_CHUNK_BYTES;
use crate::error::Fault;
use crate::format::MAX_WHOLE_BYTES;
use crate::sql::{Columns, Statements, sql_key, sql_number};
use crate::{Blob, ContentHash, Error, Key, Reader, Result, chunk};

impl Reader {
    /// A blob's original bytes, verified against its hash.
    pub fn blob(&self, hash: ContentHash) -> Result<Vec<u8>> {
        self.read(|database| read(database, hash))
    }

    /// The assets whose records list a blob.
    pub fn assets_with_blob(&self, hash: ContentHash) -> Result<Vec<Key>> {
        let sql = "SELECT owner FROM blob_owners WHERE hash = ?1 AND role = ?2";
        self.read(|database| database.all(sql, (hash.0, Role::Asset as i64), |row| row.key(0)))
    }

    pub fn has_blob(&self, hash: ContentHash) -> Result<bool> {
        self.read(|database| is_stored(database, hash))
    }
}

/// What sort of thing an owner is. The numbers are stored.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Asset = 0,
    Step = 1,
    CheckpointAsset = 2,
}

/// The blobs that a transaction has to look at again before it commits.
#[derive(Default)]
pub(crate) struct BlobLedger {
    perhaps_unowned: FxHashSet<ContentHash>,
    perhaps_missing: FxHashSet<ContentHash>,
}

impl BlobLedger {
    pub(crate) fn store(&mut self, database: &Connection, blob: &Blob) -> Result<(), Fault> {
        let hash = blob.hash();
        let lengths = (hash.0, sql_number(blob.len()), sql_number(blob.stored_len()));
        if database.run("INSERT OR IGNORE INTO blobs VALUES (?1, ?2, ?3)", lengths)? == 0 {
            return Ok(());
        }
        self.perhaps_unowned.insert(hash);
        for (position, chunk) in blob.chunks().enumerate() {
            let chunk = chunk?;
            let values = (hash.0, sql_number(position), sql_number(chunk.length), &chunk.stored);
            database.run("INSERT OR REPLACE INTO blob_chunks VALUES (?1, ?2, ?3, ?4)", values)?;
        }
        Ok(())
    }

    pub(crate) fn replace_for_asset(
        &mut self,
        database: &Connection,
        asset: Key,
        before: &[ContentHash],
        after: &[ContentHash],
    ) -> Result<(), Fault> {
        if before == after {
            return Ok(());
        }
        let owner = sql_key(asset);
        self.release(database, Role::Asset, owner..=owner)?;
        self.perhaps_missing.extend(after);
        after.iter().try_for_each(|&hash| own(database, Role::Asset, owner, hash))
    }

    pub(crate) fn release(
        &mut self,
        database: &Connection,
        role: Role,
        owners: RangeInclusive<i64>,
    ) -> Result<(), Fault> {
        let range = [role as i64, *owners.start(), *owners.end()];
        let sql = "SELECT hash FROM blob_owners WHERE role = ?1 AND owner BETWEEN ?2 AND ?3";
        let released = database.all(sql, range, |row| row.hash(0))?;
        if !released.is_empty() {
            database.run("DELETE FROM blob_owners WHERE role = ?1 AND owner BETWEEN ?2 AND ?3", range)?;
            self.perhaps_unowned.extend(released);
        }
        Ok(())
    }

    /// Refuses an asset that was given a blob which is not stored, and deletes the blobs that have no owner.
    pub(crate) fn settle(&self, database: &Connection) -> Result<(), Fault> {
        for &hash in &self.perhaps_missing {
            let sql = "SELECT 1 FROM blob_owners WHERE hash = ?1 AND role = ?2";
            if !is_stored(database, hash)? && database.any(sql, (hash.0, Role::Asset as i64))? {
                return Err(Error::MissingBlob(hash).into());
            }
        }
        for hash in &self.perhaps_unowned {
            if !database.any("SELECT 1 FROM blob_owners WHERE hash = ?1", [hash.0])? {
                database.run("DELETE FROM blobs WHERE hash = ?1", [hash.0])?;
                database.run("DELETE FROM blob_chunks WHERE hash = ?1", [hash.0])?;
            }
        }
        Ok(())
    }
}

pub(crate) fn own(database: &Connection, role: Role, owner: i64, hash: ContentHash) -> Result<(), Fault> {
    database.run("INSERT OR IGNORE INTO blob_owners VALUES (?1, ?2, ?3)", (role as i64, owner, hash.0)).map(drop)
}

pub(crate) fn is_stored(database: &Connection, hash: ContentHash) -> Result<bool, Fault> {
    database.any("SELECT 1 FROM blobs WHERE hash = ?1", [hash.0])
}

fn read(database: &Connection, hash: ContentHash) -> Result<Vec<u8>, Fault> {
    let damaged = || Fault::Damaged(format!("blob {hash} does not match its hash"));
    let length = database.first("SELECT length FROM blobs WHERE hash = ?1", [hash.0], |row| row.length(0))?;
    let length = length.ok_or(Error::MissingBlob(hash))?;
    if length > MAX_WHOLE_BYTES {
        let is_real = database.any(
            "SELECT 1 FROM blob_chunks WHERE hash = ?1 AND position = ?2",
            (hash.0, sql_number((length - 1) / BLOB_CHUNK_BYTES)),
        )?;
        return Err(if is_real { Error::BlobTooLarge { bytes: length }.into() } else { damaged() });
    }
    // The stated length may be damaged, so memory grows only with the chunks that are really there.
    let mut bytes = Vec::new();
    database.each("SELECT length, stored FROM blob_chunks WHERE hash = ?1 ORDER BY position", [hash.0], |row| {
        chunk::unpack(row.length(0)?, row.bytes(1)?, BLOB_CHUNK_BYTES, &mut bytes).ok_or_else(damaged)?;
        if bytes.len() > length { Err(damaged()) } else { Ok(()) }
    })?;
    if bytes.len() != length || ContentHash::of(&bytes) != hash {
        return Err(damaged());
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}
