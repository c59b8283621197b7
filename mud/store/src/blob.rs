use std::fmt;
use std::sync::Arc;

use crate::chunk::{self, Chunk};
use crate::{ContentHash, Error, Result};

/// Bulk data, hashed and compressed, ready to be stored. Clones share the bytes.
///
/// Making one is the slow part and needs no database, so it can be done on any thread.
#[derive(Clone)]
pub struct Blob {
    hash: ContentHash,
    length: usize,
    chunks: Arc<[Chunk]>,
}

pub(crate) const BLOB_CHUNK_BYTES: usize = 4 << 20;

impl Blob {
    pub fn new(bytes: &[u8]) -> Self {
        let chunks = bytes.chunks(BLOB_CHUNK_BYTES).map(Chunk::pack).collect();
        Self { hash: ContentHash::of(bytes), length: bytes.len(), chunks }
    }

    /// For bytes that are compressed already, as those of a PNG file are.
    pub fn uncompressed(bytes: &[u8]) -> Self {
        let chunks = bytes.chunks(BLOB_CHUNK_BYTES).map(|plain| Chunk { length: plain.len(), stored: plain.to_vec() });
        Self { hash: ContentHash::of(bytes), length: bytes.len(), chunks: chunks.collect() }
    }

    pub fn hash(&self) -> ContentHash {
        self.hash
    }

    /// The length before compression.
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The length after compression.
    pub fn stored_len(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.stored.len()).sum()
    }

    /// The original bytes.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.length);
        for Chunk { length, stored } in self.chunks() {
            chunk::unpack(*length, stored, BLOB_CHUNK_BYTES, &mut bytes).ok_or(Error::UnreadableBlob(self.hash))?;
        }
        Ok(bytes)
    }

    pub(crate) fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({}, {} bytes)", self.hash, self.length)
    }
}
