use rusqlite::Connection;

use crate::blob::BLOB_CHUNK_BYTES;
use crate::error::Fault;
use crate::sql::{Columns, Statements};
use crate::{ContentHash, Error, Reader, Result, chunk};

/// Reads a stored blob a few megabytes at a time. The reader is free for other work between pieces.
pub struct BlobStream {
    hash: ContentHash,
    position: i64,
    hasher: blake3::Hasher,
}

impl BlobStream {
    pub fn new(hash: ContentHash) -> Self {
        Self { hash, position: 0, hasher: blake3::Hasher::new() }
    }

    /// `None` at the end. Only then are the pieces known to match the hash.
    pub fn next_piece(&mut self, reader: &Reader) -> Result<Option<Vec<u8>>> {
        reader.read(|database| self.next_in(database))
    }

    pub(crate) fn verify(mut self, database: &Connection) -> Result<(), Fault> {
        while self.next_in(database)?.is_some() {}
        Ok(())
    }

    fn next_in(&mut self, database: &Connection) -> Result<Option<Vec<u8>>, Fault> {
        let hash = self.hash;
        let damaged = || Fault::Damaged(format!("blob {hash} does not match its hash"));
        let sql = "SELECT length, stored FROM blob_chunks WHERE hash = ?1 AND position = ?2";
        let piece = database.first(sql, (hash.0, self.position), |row| {
            let mut piece = Vec::new();
            chunk::unpack(row.length(0)?, row.bytes(1)?, BLOB_CHUNK_BYTES, &mut piece).ok_or_else(damaged)?;
            Ok(piece)
        })?;
        if let Some(piece) = piece {
            self.hasher.update(&piece);
            self.position += 1;
            return Ok(Some(piece));
        }
        let length = database.first("SELECT length FROM blobs WHERE hash = ?1", [hash.0], |row| row.unsigned(0))?;
        let is_whole =
            length.ok_or(Error::MissingBlob(hash))? == self.hasher.count() && self.hasher.finalize() == hash.0;
        is_whole.then_some(None).ok_or_else(damaged)
    }
}
