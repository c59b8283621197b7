//! What both ends must agree on, and how each proves that it knows the password.
//!
//! The client opens one stream with its version, which every later form of this greeting must also put first. The hash
//! of its project's id and its proof follow. The server answers with its own proof, or closes with the reason.
//! A proof is a keyed hash of a secret of this one TLS session, so it is worthless in any other.

use std::time::Duration;

use blake3::{Hash, OUT_LEN};
use quinn::{Connection, RecvStream, SendStream};
use unicode_normalization::UnicodeNormalization;

use crate::ending;

#[derive(Clone)]
pub struct Terms {
    /// Both ends must have the same version and project.
    pub version: u32,
    pub project: String,
    /// Empty for none.
    pub password: String,
    /// The most bytes in a reliable packet from either side. One who sends more is dropped.
    pub largest_from_client: usize,
    pub largest_from_server: usize,
    /// A peer is gone when nothing comes from it for this long. The shorter time of the two ends holds.
    pub longest_silence: Duration,
}

/// The terms in the form in which they are compared.
pub(crate) struct Credentials {
    pub(crate) version: u32,
    pub(crate) project: Hash,
    key: Option<[u8; OUT_LEN]>,
}

/// A connection whose ends have agreed.
pub(crate) struct Greeted {
    pub(crate) connection: Connection,
    pub(crate) send: SendStream,
    pub(crate) receive: RecvStream,
}

pub(crate) const BY_CLIENT: &[u8] = b"client";
pub(crate) const BY_SERVER: &[u8] = b"server";
/// The proof of one who has no password.
pub(crate) const NO_PROOF: Hash = Hash::from_bytes([0; OUT_LEN]);

/// Someone who poses as the server gets a proof to try guesses on. This makes each guess dear.
const STRETCHING_ROUNDS: usize = 200_000;

impl Credentials {
    pub(crate) fn of(terms: &Terms) -> Self {
        let project = blake3::hash(terms.project.as_bytes());
        let stretch = |password: &[u8]| {
            (0..STRETCHING_ROUNDS).fold(*project.as_bytes(), |key, _| blake3::keyed_hash(&key, password).into())
        };
        // Keyboards differ in how they spell an accented letter.
        let password = String::from_iter(terms.password.nfc());
        let password = blake3::derive_key("Loam network password, version 1", password.as_bytes());
        Self { version: terms.version, project, key: (!terms.password.is_empty()).then(|| stretch(&password)) }
    }

    /// Comparing these takes the same time wherever they differ.
    pub(crate) fn proof(&self, connection: &Connection, by: &[u8]) -> Result<Hash, String> {
        let Some(key) = &self.key else { return Ok(NO_PROOF) };
        let mut secret = [0; OUT_LEN];
        let exported = connection.export_keying_material(&mut secret, b"EXPORTER-loam-password", by);
        exported.map_err(|_| ending::close(connection, "the encryption failed"))?;
        Ok(blake3::keyed_hash(key, &secret))
    }
}

impl Greeted {
    pub(crate) async fn read<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let mut bytes = [0; N];
        self.receive.read_exact(&mut bytes).await.map_err(|_| ending::of_broken_stream(&self.connection))?;
        Ok(bytes)
    }

    pub(crate) async fn write(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.send.write_all(bytes).await.map_err(|_| ending::of_broken_stream(&self.connection))
    }
}
