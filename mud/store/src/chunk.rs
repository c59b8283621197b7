//! A piece of a blob or of a step, compressed by itself so that no stored value is huge.

const COMPRESSION_LEVEL: i32 = 1;

/// Below this, setting up the compressor costs more than it saves.
const SHORTEST_COMPRESSED: usize = 256;

#[derive(Clone)]
pub(crate) struct Chunk {
    /// The length before compression. It equals the stored length exactly when the bytes are stored as they are.
    pub(crate) length: usize,
    pub(crate) stored: Vec<u8>,
}

impl Chunk {
    pub(crate) fn pack(plain: &[u8]) -> Self {
        let compressed = (plain.len() >= SHORTEST_COMPRESSED)
            .then(|| zstd::bulk::compress(plain, COMPRESSION_LEVEL).ok())
            .flatten()
            .filter(|compressed| compressed.len() < plain.len());
        let mut stored = compressed.unwrap_or_else(|| plain.to_vec());
        stored.shrink_to_fit();
        Self { length: plain.len(), stored }
    }
}

/// Appends a chunk's original bytes to `output`. `None` if it is damaged or claims more than `limit` bytes.
pub(crate) fn unpack(length: usize, stored: &[u8], limit: usize, output: &mut Vec<u8>) -> Option<()> {
    if length == stored.len() {
        output.extend_from_slice(stored);
        return Some(());
    }
    // The frame states the length too. Nothing is allocated unless both agree.
    let framed_length = zstd::zstd_safe::get_frame_content_size(stored).ok()??;
    if length > limit || framed_length != length as u64 {
        return None;
    }
    let start = output.len();
    output.try_reserve(length).ok()?;
    output.resize(start + length, 0);
    let written = zstd::bulk::decompress_to_buffer(stored, &mut output[start..]).ok()?;
    (written == length).then_some(())
}
