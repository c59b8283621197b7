use std::io;

use crate::ContentHash;

/// Compressed bytes with their checksum. Making one is the slow part of writing a pack, and any thread can do it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    plain_length: u64,
    checksum: ContentHash,
    stored: Vec<u8>,
}

const LEVEL: i32 = 6;

impl Block {
    /// The most bytes in one, before compression.
    pub const LARGEST: u64 = 2 << 30;

    pub fn new(plain: &[u8]) -> io::Result<Self> {
        if plain.len() as u64 > Self::LARGEST {
            return Err(io::Error::other(format!("a pack holds nothing larger than {} GB", Self::LARGEST >> 30)));
        }
        let compressed = zstd::bulk::compress(plain, LEVEL)?;
        // What barely shrinks loads faster as it is.
        let stored = if compressed.len() < plain.len() - plain.len() / 32 { compressed } else { plain.to_vec() };
        Ok(Self::from_stored(stored, plain.len() as u64))
    }

    /// From what [`Block::stored`] and [`Block::plain_length`] gave.
    pub fn from_stored(stored: Vec<u8>, plain_length: u64) -> Self {
        Self { plain_length, checksum: ContentHash::of(&stored), stored }
    }

    pub fn stored(&self) -> &[u8] {
        &self.stored
    }

    pub fn plain_length(&self) -> u64 {
        self.plain_length
    }

    /// Of the stored bytes.
    pub fn checksum(&self) -> ContentHash {
        self.checksum
    }

    /// `None` if the stored bytes do not expand to the stated length.
    pub fn into_plain(self) -> Option<Vec<u8>> {
        if self.stored.len() as u64 == self.plain_length {
            return Some(self.stored);
        }
        let length = usize::try_from(self.plain_length).ok().filter(|_| self.plain_length <= Self::LARGEST)?;
        let mut plain = Vec::new();
        plain.try_reserve_exact(length).ok()?;
        zstd::bulk::Decompressor::new().ok()?.decompress_to_buffer(&self.stored, &mut plain).ok()?;
        (plain.len() == length).then_some(plain)
    }
}
