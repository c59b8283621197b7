use std::fmt;

use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};

use crate::{Block, ContentHash};

/// What encrypts and authenticates a pack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PackKey(pub(crate) [u8; 32]);

impl PackKey {
    /// The secret must be random and long, since nothing here slows guessing down.
    pub fn from_secret(secret: &str) -> Self {
        Self(blake3::derive_key("Loam pack 1 key", secret.as_bytes()))
    }

    /// Tells keys apart, and gives nothing of them away.
    pub fn id(&self) -> u64 {
        let [a, b, c, d, e, f, g, h, ..] = blake3::derive_key("Loam pack 1 key id", &self.0);
        u64::from_le_bytes([a, b, c, d, e, f, g, h]).max(1)
    }

    pub(crate) fn encrypt(&self, block: &Block) -> Option<Vec<u8>> {
        self.cipher().encrypt(&self.nonce(block.checksum()), block.stored()).ok()
    }

    /// `None` unless these very bytes were encrypted with this key.
    pub(crate) fn decrypt(&self, bytes: &[u8], checksum: ContentHash) -> Option<Vec<u8>> {
        self.cipher().decrypt(&self.nonce(checksum), bytes).ok()
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&blake3::derive_key("Loam pack 1 cipher", &self.0).into())
    }

    /// It follows from the content, so builds repeat exactly, and a nonce comes again only with the same message.
    fn nonce(&self, checksum: ContentHash) -> XNonce {
        let hash = blake3::keyed_hash(&blake3::derive_key("Loam pack 1 nonce", &self.0), &checksum.0);
        std::array::from_fn::<u8, 24, _>(|index| hash.as_bytes()[index]).into()
    }
}

impl fmt::Debug for PackKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PackKey({:016x})", self.id())
    }
}
