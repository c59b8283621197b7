//! The place in a player's program that holds the key of its pack.
//!
//! A build finds it by its mark and writes the key into its copy. Bytes added to the end of a program would get in the
//! way of signing it; a changed constant does not.

use std::hint::black_box;

use crate::PackKey;

/// A mark, the version of Loam, and a key or zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeySlot([u8; KeySlot::BYTES]);

const VERSION_START: usize = 16;
const KEY_START: usize = 48;

/// The mark is written nowhere else, so that a program holds it once.
static OWN: KeySlot = {
    let mut bytes = [0; KeySlot::BYTES];
    let (mark, rest) = bytes.split_at_mut(VERSION_START);
    mark.copy_from_slice(b"\xf0\x9dLoam key slot\x07");
    let version = env!("CARGO_PKG_VERSION").as_bytes();
    rest.split_at_mut(version.len()).0.copy_from_slice(version);
    KeySlot(bytes)
};

impl KeySlot {
    pub const BYTES: usize = KEY_START + 32;

    /// That of the running program.
    pub fn own() -> Self {
        // The compiler must not assume that it is still as it was compiled.
        *black_box(&OWN)
    }

    /// The bytes that every slot starts with.
    pub fn mark(&self) -> &[u8] {
        &self.0[..VERSION_START]
    }

    /// The slot that these bytes start with.
    pub fn at_start_of(bytes: &[u8]) -> Option<Self> {
        Some(Self(*bytes.first_chunk()?)).filter(|slot| slot.mark() == Self::own().mark())
    }

    pub fn version(&self) -> String {
        String::from_utf8_lossy(&self.0[VERSION_START..KEY_START]).trim_end_matches('\0').to_owned()
    }

    pub fn key(&self) -> Option<PackKey> {
        self.0.last_chunk().copied().filter(|key| *key != [0; 32]).map(PackKey)
    }

    #[must_use]
    pub fn with_key(mut self, key: Option<PackKey>) -> Self {
        self.0[KEY_START..].copy_from_slice(&key.map_or([0; 32], |key| key.0));
        self
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}
