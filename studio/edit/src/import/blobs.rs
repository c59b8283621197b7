use std::sync::{Arc, Mutex, OnceLock};

use loam_mud::Blob;
use loam_scene::ContentHash;
use rustc_hash::FxHashMap;

use crate::lock;

/// The images of one import, so that a texture that many files embed is packed and held once.
#[derive(Default)]
pub(super) struct ImagePool(Mutex<FxHashMap<ContentHash, Arc<OnceLock<Arc<Blob>>>>>);

impl ImagePool {
    pub(super) fn share(&self, image: &[u8]) -> Arc<Blob> {
        let hash = ContentHash::of(image);
        let place = lock(&self.0).entry(hash).or_default().clone();
        place.get_or_init(|| pack_file(image)).clone()
    }
}

/// Compresses a file's bytes, unless their format has done so.
pub(crate) fn pack_file(bytes: &[u8]) -> Arc<Blob> {
    const COMPRESSED: [&[u8]; 7] =
        [b"\x89PNG", b"\xff\xd8\xff", b"OggS", b"fLaC", b"ID3", b"PK\x03\x04", b"\x28\xb5\x2f\xfd"];
    let is_compressed = COMPRESSED.iter().any(|start| bytes.starts_with(start)) || bytes.get(8..12) == Some(b"WEBP");
    Arc::new(if is_compressed { Blob::uncompressed(bytes) } else { Blob::new(bytes) })
}
