//! The body of a step: a transaction's changes, compressed as they arrive. Each chunk holds whole changes, so a step can
//! be applied in either direction with one chunk in memory.

use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::blob_store::{self, Role};
use crate::chunk::{self, Chunk};
use crate::encoding::{Decoder, Encoder};
use crate::error::Fault;
use crate::record::blobs_of;
use crate::sql::{Columns, Statements, sql_number};
use crate::{AssetRecord, Change, ContentHash, Key, MAX_VALUE_BYTES, Result, Row};

/// A chunk ends with the change that takes it to this size.
const FULL_CHUNK_BYTES: usize = 256 << 10;

/// Room for a nearly full chunk and both sides of the largest change.
const LARGEST_CHUNK_BYTES: usize = 2 * (FULL_CHUNK_BYTES + MAX_VALUE_BYTES);

#[derive(Default)]
pub(crate) struct Recording {
    chunks: Vec<(Checksum, Chunk)>,
    open_chunk: Encoder,
    /// For each asset with blobs: those from before its first change, and those from after its last.
    blobs_at_the_ends: FxHashMap<Key, [Vec<ContentHash>; 2]>,
    mentioned_blobs: FxHashSet<ContentHash>,
}

pub(crate) struct StoredBody {
    pub(crate) chunk_count: usize,
    /// The stored size of the chunks, and of the blobs that the step lets go of, which forgetting it may free.
    pub(crate) bytes: u64,
}

type Checksum = [u8; 8];

impl Recording {
    pub(crate) fn is_empty(&self) -> bool {
        self.chunks.is_empty() && self.open_chunk.0.is_empty()
    }

    pub(crate) fn add_asset(&mut self, key: Key, before: Option<&AssetRecord>, after: Option<&AssetRecord>) {
        self.open_chunk.asset_change(key, before, after);
        self.close_chunk_from(FULL_CHUNK_BYTES);
        let (before, after) = (blobs_of(before), blobs_of(after));
        if !before.is_empty() || !after.is_empty() {
            self.mentioned_blobs.extend(before.iter().chain(after));
            self.blobs_at_the_ends.entry(key).or_insert_with(|| [before.to_vec(), Vec::new()])[1] = after.to_vec();
        }
    }

    pub(crate) fn add_row(&mut self, asset: Key, key: Key, before: Option<&Row>, after: Option<&Row>) {
        self.open_chunk.row_change(asset, key, before, after);
        self.close_chunk_from(FULL_CHUNK_BYTES);
    }

    /// Stores the changes as the body of `step`, and makes it an owner of their blobs.
    pub(crate) fn store(mut self, database: &Connection, step: i64) -> Result<StoredBody, Fault> {
        self.close_chunk_from(1);
        let mut bytes = 0;
        for (position, (checksum, chunk)) in self.chunks.iter().enumerate() {
            let values = (step, sql_number(position), checksum, sql_number(chunk.length), &chunk.stored);
            database.run("INSERT INTO step_chunks VALUES (?1, ?2, ?3, ?4, ?5)", values)?;
            bytes += chunk.stored.len() as u64;
        }
        for &hash in &self.mentioned_blobs {
            // A blob that an asset had only between two puts need never have been stored.
            if blob_store::is_stored(database, hash)? {
                blob_store::own(database, Role::Step, step, hash)?;
            }
        }
        let [before, after]: [FxHashSet<_>; 2] =
            [0, 1].map(|end| self.blobs_at_the_ends.values().flat_map(|ends| &ends[end]).collect());
        for hash in before.difference(&after) {
            bytes = bytes.saturating_add(database.number("SELECT stored_length FROM blobs WHERE hash = ?1", [hash.0])?);
        }
        Ok(StoredBody { chunk_count: self.chunks.len(), bytes })
    }

    fn close_chunk_from(&mut self, least_bytes: usize) {
        let plain = &mut self.open_chunk.0;
        if plain.len() >= least_bytes {
            let chunk = Chunk::pack(plain);
            self.chunks.push((checksum(&chunk.stored), chunk));
            plain.clear();
        }
    }
}

/// The changes in one chunk of a stored step, in order of application.
pub(crate) fn read_chunk(database: &Connection, step: u64, position: u64) -> Result<Vec<Change>, Fault> {
    let sql = "SELECT checksum, length, stored FROM step_chunks WHERE step = ?1 AND position = ?2";
    let changes = database.first(sql, [sql_number(step), sql_number(position)], |row| {
        let (stored, mut plain) = (row.bytes(2)?, Vec::new());
        let is_whole = row.bytes(0)? == checksum(stored)
            && chunk::unpack(row.length(1)?, stored, LARGEST_CHUNK_BYTES, &mut plain).is_some();
        Ok(is_whole.then(|| Decoder(&plain).changes()).flatten())
    })?;
    changes.flatten().ok_or_else(|| Fault::Damaged(format!("step {step} of the history is unreadable")))
}

fn checksum(stored: &[u8]) -> Checksum {
    let hash = ContentHash::of(stored);
    std::array::from_fn(|index| hash.0[index])
}
