use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use loam_mud::Blob;
use loam_scene::ContentHash;
use rustc_hash::FxHashMap;

use crate::{ImportProgress, Result, lock};

const MAX_SOURCE_BYTES: u64 = 16 << 30;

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

/// A source is never decoded, so it need not fit in memory.
pub(super) fn pack_source(path: &Path, progress: &ImportProgress) -> Result<Arc<Blob>> {
    let pack = |file: &mut dyn Read| Blob::read(UntilCancelled(file, progress));
    Ok(Arc::new(loam_formats::stream_file(path, MAX_SOURCE_BYTES, pack)?))
}

struct UntilCancelled<'a>(&'a mut dyn Read, &'a ImportProgress);

impl Read for UntilCancelled<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_cancelled() { Err(io::Error::other("it was cancelled")) } else { self.0.read(buffer) }
    }
}
