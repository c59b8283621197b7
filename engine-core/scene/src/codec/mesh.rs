use bytemuck::Pod;

use super::{Codec, DecodeError, Decoder, Encoder};
use crate::MeshData;

const _: () = assert!(cfg!(target_endian = "little"), "vertices are stored as they lie in memory");

impl Codec for MeshData {
    fn encode(&self, out: &mut Encoder) {
        out.bytes(bytemuck::cast_slice(&self.vertices));
        out.bytes(bytemuck::cast_slice(&self.indices));
        self.parts.iter().map(|part| (part.start, part.end)).collect::<Vec<_>>().encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let (vertices, indices) = (read_array(input)?, read_array(input)?);
        let parts = input.read::<Vec<(u32, u32)>>()?.into_iter().map(|(start, end)| start..end).collect();
        Some(Self { vertices, indices, parts }).filter(Self::is_consistent).ok_or(DecodeError("an index is too large"))
    }
}

fn read_array<T: Pod>(input: &mut Decoder<'_>) -> Result<Vec<T>, DecodeError> {
    let bytes = input.bytes()?;
    let is_whole = bytes.len().is_multiple_of(size_of::<T>());
    is_whole.then(|| bytemuck::pod_collect_to_vec(bytes)).ok_or(DecodeError("an array ends inside an item"))
}
