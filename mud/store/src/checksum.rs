//! What shows that a stored record, row or value has changed. Everyday reads leave it unread, so that it costs them nothing.

use crate::Key;

/// The CRC-32 of the keys and then the parts, as a signed number, which SQLite stores in four bytes.
pub(crate) fn checksum(keys: &[Option<Key>], parts: &[&[u8]]) -> i64 {
    let mut hasher = crc32fast::Hasher::new();
    keys.iter().for_each(|key| hasher.update(&key.map_or(0, Key::bits).to_le_bytes()));
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize().cast_signed().into()
}
