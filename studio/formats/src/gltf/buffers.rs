use std::borrow::Cow;
use std::cell::Cell;

use super::document::{Buffer, Document, Whole};
use super::extensions::meshopt_refusal;
use super::{Result, entry, within};
use crate::file::size_in_words;
use crate::references::{References, file_stem};
use crate::{DecodeError, MAX_MODEL_BYTES};

/// Accessors can be shared without end, so a small file can ask for any amount of work.
const MAX_ELEMENTS_READ: usize = 200_000_000;

/// A document's binary data.
pub(super) struct Buffers<'a> {
    pub(super) document: &'a Document,
    /// `None` stands for data that exists only compressed.
    data: Vec<Option<Cow<'a, [u8]>>>,
    total_bytes: usize,
    elements_read: Cell<usize>,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(document: &'a Document, chunk: Option<&'a [u8]>, references: &mut References) -> Result<Self> {
        if document.buffers.iter().map(|buffer| buffer.byte_length.0 as u64).sum::<u64>() > MAX_MODEL_BYTES {
            let limit = size_in_words(MAX_MODEL_BYTES);
            return Err(DecodeError::at("buffers", format!("together they are larger than the limit of {limit}")));
        }
        let load =
            |(index, buffer)| load(buffer, chunk.filter(|_| index == 0), references).map_err(within("buffers", index));
        let data: Vec<_> = document.buffers.iter().enumerate().map(load).collect::<Result<_>>()?;
        let total_bytes = data.iter().flatten().map(|bytes| bytes.len()).sum();
        Ok(Self { document, data, total_bytes, elements_read: Cell::new(0) })
    }

    /// The bytes of a buffer view, and its stride, which is 0 if its elements are packed.
    pub(super) fn view(&self, index: Whole) -> Result<(&[u8], usize)> {
        let view = entry(&self.document.buffer_views, "bufferViews", index)?;
        let bytes = || {
            let buffer = entry(&self.data, "buffers", view.buffer)?.as_ref().ok_or_else(meshopt_refusal)?;
            let end = view.byte_offset.0.saturating_add(view.byte_length.0);
            let overrun = || format!("it ends at byte {end} of buffers[{}], which has {}", view.buffer.0, buffer.len());
            buffer.get(view.byte_offset.0..end).ok_or_else(|| DecodeError::new(overrun()))
        };
        Ok((bytes().map_err(within("bufferViews", index.0))?, view.byte_stride.0))
    }

    pub(super) fn total_bytes(&self) -> usize {
        self.total_bytes
    }

    /// Counts elements that are about to be read against the limit for the file.
    pub(super) fn budget(&self, elements: usize) -> Result<()> {
        self.elements_read.set(self.elements_read.get().saturating_add(elements));
        if self.elements_read.get() > MAX_ELEMENTS_READ {
            return Err(DecodeError::new(format!("the model uses more than {MAX_ELEMENTS_READ} values, the limit")));
        }
        Ok(())
    }
}

fn load<'a>(buffer: &Buffer, chunk: Option<&'a [u8]>, references: &mut References) -> Result<Option<Cow<'a, [u8]>>> {
    let length = buffer.byte_length.0;
    let uri = buffer.uri.as_deref().filter(|uri| !uri.is_empty());
    let bytes = match (uri, chunk) {
        (Some(uri), _) => Cow::Owned(references.read_buffer(uri, length as u64)?),
        (None, Some(chunk)) => Cow::Borrowed(chunk),
        (None, None) if buffer.extensions.meshopt.is_some() => return Ok(None),
        (None, None) if length == 0 => Cow::default(),
        (None, None) => return Err(DecodeError::new("it has no uri, and the file has no binary chunk for it")),
    };
    if bytes.len() < length {
        let error = DecodeError::new(format!("the data is cut short: it has {} of {length} bytes", bytes.len()));
        let file = uri.filter(|uri| file_stem(uri).is_some());
        return Err(file.into_iter().fold(error, |error, uri| error.within(format!("'{uri}'"))));
    }
    Ok(Some(bytes))
}
