use std::borrow::Cow;
use std::io::{self, Read};
use std::sync::Arc;
use std::{env, fmt};

use crate::chunk::{self, Chunk};
use crate::spill::Spill;
use crate::{ContentHash, Error, Result};

/// Bulk data, hashed and compressed, ready to be stored. Clones share the bytes.
///
/// Making one is the slow part and needs no database, so it can be done on any thread.
#[derive(Clone)]
pub struct Blob {
    hash: ContentHash,
    length: usize,
    stored_length: usize,
    held: Arc<[Chunk]>,
    /// The chunks after those.
    spilled: Option<Arc<Spill>>,
}

pub(crate) const BLOB_CHUNK_BYTES: usize = 4 << 20;

/// How many chunks [`Blob::read`] keeps in memory.
const MOST_HELD: usize = 4;

impl Blob {
    pub fn new(bytes: &[u8]) -> Self {
        Self::held(bytes, Chunk::pack)
    }

    /// For bytes that are compressed already, as those of a PNG file are.
    pub fn uncompressed(bytes: &[u8]) -> Self {
        Self::held(bytes, |plain| Chunk { length: plain.len(), stored: plain.to_vec() })
    }

    /// For data of any size. What is past its first 16 MiB waits in the system's temporary folder.
    pub fn read(mut source: impl Read) -> io::Result<Self> {
        let no_room =
            |cause| io::Error::other(format!("a copy cannot be kept in '{}': {cause}", env::temp_dir().display()));
        let (mut hasher, mut plain, mut stored_length) = (blake3::Hasher::new(), Vec::new(), 0);
        let (mut held, mut spilled) = (Vec::new(), None);
        while source.by_ref().take(BLOB_CHUNK_BYTES as u64).read_to_end(&mut plain)? > 0 {
            let chunk = Chunk::pack(&plain);
            hasher.update(&plain);
            plain.clear();
            stored_length += chunk.stored.len();
            if held.len() < MOST_HELD {
                held.push(chunk);
            } else {
                let spill = spilled.take().map_or_else(Spill::new, Ok).map_err(no_room)?;
                spilled.insert(spill).push(&chunk).map_err(no_room)?;
            }
        }
        let (hash, length) = (ContentHash(hasher.finalize().into()), hasher.count() as usize);
        Ok(Self { hash, length, stored_length, held: held.into(), spilled: spilled.map(Arc::new) })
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
        self.stored_length
    }

    /// The original bytes.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.length);
        self.chunks().try_for_each(|chunk| self.unpack(&*chunk?, &mut bytes)).map(|()| bytes)
    }

    /// The original bytes, a few megabytes at a time.
    pub fn pieces(&self) -> impl Iterator<Item = Result<Vec<u8>>> {
        self.chunks().map(|chunk| {
            let mut piece = Vec::new();
            self.unpack(&*chunk?, &mut piece).map(|()| piece)
        })
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = Result<Cow<'_, Chunk>>> {
        let spilled = self.spilled.iter().flat_map(|spill| spill.chunks());
        let spilled = spilled.map(|chunk| chunk.map(Cow::Owned).map_err(|cause| Error::io(&env::temp_dir(), cause)));
        self.held.iter().map(|chunk| Ok(Cow::Borrowed(chunk))).chain(spilled)
    }

    fn held(bytes: &[u8], pack: fn(&[u8]) -> Chunk) -> Self {
        let held: Arc<[Chunk]> = bytes.chunks(BLOB_CHUNK_BYTES).map(pack).collect();
        let stored_length = held.iter().map(|chunk| chunk.stored.len()).sum();
        Self { hash: ContentHash::of(bytes), length: bytes.len(), stored_length, held, spilled: None }
    }

    fn unpack(&self, Chunk { length, stored }: &Chunk, output: &mut Vec<u8>) -> Result<()> {
        chunk::unpack(*length, stored, BLOB_CHUNK_BYTES, output).ok_or(Error::UnreadableBlob(self.hash))
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({}, {} bytes)", self.hash, self.length)
    }
}
