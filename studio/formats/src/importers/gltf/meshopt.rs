//! Buffer views with meshopt compression. The decoders check the stream, but trust the stride and the count.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::Result;
use super::document::Meshopt;
use crate::DecodeError;
use crate::assembly::allowance::{Allowance, Cost};

/// A block of 256 equal vertices takes two bits for each byte of one.
const BEST_RATIO: usize = 1024;

type Decoded<T> = ::meshopt::Result<Vec<T>>;

pub(super) fn decode(view: &Meshopt, packed: &[u8], allowance: &Allowance) -> Result<Vec<u8>> {
    let (count, stride, mode) = (view.count.0, view.byte_stride.0, view.mode.as_str());
    let size = count.saturating_mul(stride);
    if size > packed.len().saturating_mul(BEST_RATIO) {
        return Err(DecodeError::new(format!("{} bytes cannot hold {count} elements of {stride} bytes", packed.len())));
    }
    allowance.spend(Cost::DecompressedBytes, size)?;
    let decoded = match (mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let filter = filter(view.filter.as_deref().unwrap_or("NONE"), stride)?;
            vertex_words(packed, count, stride / 4).map(|mut words| {
                filter(&mut words);
                bytes_of(words)
            })
        }
        ("TRIANGLES", _) if !count.is_multiple_of(3) => {
            return Err(DecodeError::new(format!("{count} indices do not make whole triangles")));
        }
        ("TRIANGLES", 2) => ::meshopt::decode_index_buffer::<u16>(packed, count).map(bytes_of),
        ("TRIANGLES", 4) => ::meshopt::decode_index_buffer::<u32>(packed, count).map(bytes_of),
        ("INDICES", 2) => ::meshopt::decode_index_sequence::<u16>(packed, count).map(bytes_of),
        ("INDICES", 4) => ::meshopt::decode_index_sequence::<u32>(packed, count).map(bytes_of),
        _ => return Err(DecodeError::new(format!("there is no mode '{mode}' with a byteStride of {stride}"))),
    };
    decoded.map_err(|_| DecodeError::new(format!("the data is damaged, or does not hold {count} elements")))
}

fn filter(name: &str, stride: usize) -> Result<fn(&mut [u32])> {
    Ok(match (name, stride) {
        ("NONE", _) => |_| {},
        ("OCTAHEDRAL", 4) => |words| ::meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => |words| ::meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => |words| ::meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => |words| ::meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => |words| ::meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        ("COLOR", 8) => |words| ::meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => return Err(DecodeError::new(format!("there is no filter '{name}' with a byteStride of {stride}"))),
    })
}

fn bytes_of<T: Pod>(items: Vec<T>) -> Vec<u8> {
    cast_slice(&items).to_vec()
}

/// The safe decoder takes the size of a vertex from its type, so each of the 64 widths needs one.
fn vertex_words(packed: &[u8], count: usize, width: usize) -> Decoded<u32> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Words<const N: usize>([u32; N]);

    impl<const N: usize> Default for Words<N> {
        fn default() -> Self {
            Self([0; N])
        }
    }

    fn decode<const N: usize>(packed: &[u8], count: usize) -> Decoded<u32> {
        let vertices = ::meshopt::decode_vertex_buffer::<Words<N>>(packed, count)?;
        Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
    }

    macro_rules! by_width {
        ($($width:literal)*) => { [$(decode::<$width>),*] };
    }
    let decoders = by_width!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    decoders[width - 1](packed, count)
}
