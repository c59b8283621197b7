//! Keys and content hashes, the identities that every Loam file shares, and the read-only pack that ships with a game.
//!
//! A pack maps keys to [`Block`]s and does not know what they mean. `docs/pack-format.md` specifies it.

mod block;
mod content_hash;
mod error;
mod key;
mod layout;
mod pack_key;
mod reader;
mod slot;
mod writer;

pub use block::Block;
pub use content_hash::ContentHash;
pub use error::{PackError, PackFault};
pub use key::{Key, ParseKeyError};
pub use layout::MAGIC;
pub use pack_key::PackKey;
pub use reader::Pack;
pub use slot::KeySlot;
pub use writer::PackWriter;

/// Of packs. It covers what the blocks hold as well.
pub const FORMAT_VERSION: u32 = 1;
