use std::borrow::Cow;
use std::sync::OnceLock;

use super::document::{Buffer, Document, Meshopt, Whole};
use super::{Result, entry, meshopt, within};
use crate::assembly::allowance::Allowance;
use crate::file::size_in_words;
use crate::references::{References, file_stem};
use crate::{DecodeError, MAX_MODEL_BYTES};

/// A document with its binary data.
pub(super) struct Buffers<'a> {
    pub(super) document: &'a Document,
    pub(super) allowance: Allowance,
    /// `None` for a buffer without data, which is a fault only if a view that is not compressed reads it.
    data: Vec<Option<Cow<'a, [u8]>>>,
    /// By buffer view, filled on first use.
    decompressed: Vec<OnceLock<Result<Vec<u8>>>>,
    total_bytes: usize,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(document: &'a Document, chunk: Option<&'a [u8]>, references: &mut References) -> Result<Self> {
        let needed = document.buffers.iter().filter(|buffer| !is_fallback(buffer));
        if needed.map(|buffer| buffer.byte_length.0 as u64).sum::<u64>() > MAX_MODEL_BYTES {
            let limit = size_in_words(MAX_MODEL_BYTES);
            return Err(DecodeError::at("buffers", format!("together they are larger than the limit of {limit}")));
        }
        let load =
            |(index, buffer)| load(buffer, chunk.filter(|_| index == 0), references).map_err(within("buffers", index));
        let data: Vec<_> = document.buffers.iter().enumerate().map(load).collect::<Result<_>>()?;
        let total_bytes = data.iter().flatten().map(|bytes| bytes.len()).sum();
        let decompressed = document.buffer_views.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { document, allowance: Allowance::default(), data, decompressed, total_bytes })
    }

    /// The bytes of a buffer view, and its stride, which is 0 if its elements are packed.
    pub(super) fn view(&self, index: Whole) -> Result<(&[u8], usize)> {
        let view = entry(&self.document.buffer_views, "bufferViews", index)?;
        let bytes = match view.extensions.meshopt() {
            Some(packed) => {
                self.decompressed[index.0].get_or_init(|| self.decompress(packed)).as_deref().map_err(Clone::clone)
            }
            None => self.stretch(view.buffer, view.byte_offset, view.byte_length),
        };
        Ok((bytes.map_err(within("bufferViews", index.0))?, view.byte_stride.0))
    }

    pub(super) fn total_bytes(&self) -> usize {
        self.total_bytes
    }

    fn decompress(&self, packed: &Meshopt) -> Result<Vec<u8>> {
        self.stretch(packed.buffer, packed.byte_offset, packed.byte_length)
            .and_then(|bytes| meshopt::decode(packed, bytes, &self.allowance))
            .map_err(|error| error.within("meshopt"))
    }

    fn stretch(&self, buffer: Whole, Whole(offset): Whole, Whole(length): Whole) -> Result<&[u8]> {
        let Some(bytes) = entry(&self.data, "buffers", buffer)? else {
            let cause = if is_fallback(&self.document.buffers[buffer.0]) {
                "it is a fallback, which only views with meshopt compression may use"
            } else {
                "it has no uri, and the file has no binary chunk for it"
            };
            return Err(within("buffers", buffer.0)(DecodeError::new(cause)));
        };
        let end = offset.saturating_add(length);
        let overrun = || format!("it ends at byte {end} of buffers[{}], which has {}", buffer.0, bytes.len());
        bytes.get(offset..end).ok_or_else(|| DecodeError::new(overrun()))
    }
}

/// Such a buffer repeats compressed data for readers that cannot decode it, and often does not exist.
fn is_fallback(buffer: &Buffer) -> bool {
    buffer.extensions.meshopt().is_some_and(|meshopt| meshopt.fallback)
}

fn load<'a>(buffer: &Buffer, chunk: Option<&'a [u8]>, references: &mut References) -> Result<Option<Cow<'a, [u8]>>> {
    let length = buffer.byte_length.0;
    let uri = buffer.uri.as_deref().filter(|uri| !uri.is_empty());
    let bytes = match (uri, chunk) {
        _ if is_fallback(buffer) => return Ok(None),
        (Some(uri), _) => Cow::Owned(references.read_buffer(uri, length as u64)?),
        (None, Some(chunk)) => Cow::Borrowed(chunk),
        (None, None) => return Ok((length == 0).then(Cow::default)),
    };
    if bytes.len() < length {
        let error = DecodeError::new(format!("the data is cut short: it has {} of {length} bytes", bytes.len()));
        let file = uri.filter(|uri| file_stem(uri).is_some());
        return Err(file.into_iter().fold(error, |error, uri| error.within(format!("'{uri}'"))));
    }
    Ok(Some(bytes))
}
