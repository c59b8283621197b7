//! Keys and content hashes, the identities that every Loam file shares.

mod content_hash;
mod key;

pub use content_hash::ContentHash;
pub use key::{Key, ParseKeyError};
