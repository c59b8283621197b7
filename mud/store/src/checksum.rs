//! What shows that a stored record, row or value has changed.

use std::sync::LazyLock;

use crc32fast::Hasher;

use crate::Key;

/// The CRC-32 of the keys and then the parts, as a signed number, which SQLite stores in four bytes.
pub(crate) fn checksum(keys: &[Option<Key>], parts: &[&[u8]]) -> i64 {
    // A new one looks for the processor's instructions each time.
    static BLANK: LazyLock<Hasher> = LazyLock::new(Hasher::new);
    let mut hasher = BLANK.clone();
    keys.iter().for_each(|key| hasher.update(&key.map_or(0, Key::bits).to_le_bytes()));
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize().cast_signed().into()
}
