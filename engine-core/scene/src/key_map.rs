//! Hash tables for as many keys as a world has entities.
//!
//! Keys count up, so entities with neighbouring keys are mostly neighbours in memory and in the tree as well. These
//! tables keep such keys side by side. Going through a table, or looking up one sibling after another, then reads memory
//! in order, where an ordinary hash would miss the cache at every step.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use crate::Key;

pub type KeyMap<V, K = Key> = HashMap<K, V, BuildHasherDefault<KeyHasher>>;
pub type KeySet = HashSet<Key, BuildHasherDefault<KeyHasher>>;

/// Only the last 64-bit word of what is hashed counts: a [`Key`], or a number that counts up as keys do.
#[derive(Default)]
pub struct KeyHasher(u64);

/// A run is the keys that differ only in this many low bits. Longer runs would make for long probes.
const RUN_BITS: u32 = 7;
/// The table takes a bucket from the low bits of a hash, and tells its neighbours apart by these.
const TAG: u64 = 0x7f << 57;
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

impl Hasher for KeyHasher {
    #[inline]
    fn write_u64(&mut self, bits: u64) {
        self.0 = bits;
    }

    #[inline]
    fn write(&mut self, _option_tag: &[u8]) {}

    #[inline]
    fn finish(&self) -> u64 {
        // An odd factor scatters consecutive runs without two of them meeting.
        let run = (self.0 >> RUN_BITS).wrapping_mul(GOLDEN) << RUN_BITS;
        let high_bits = (self.0 >> 22).wrapping_mul(GOLDEN) >> 32;
        let bucket = (run | (self.0 & ((1 << RUN_BITS) - 1))).wrapping_add(high_bits);
        (bucket & !TAG) | (self.0.wrapping_mul(GOLDEN) & TAG)
    }
}
