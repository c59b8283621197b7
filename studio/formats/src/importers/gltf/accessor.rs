//! Typed views of buffers. They are checked once and then read in place, at any index, so that primitives that share
//! one large accessor each pay only for the vertices they use.

use std::ops::RangeInclusive;

use super::buffers::Buffers;
use super::component::Component;
use super::document::{self, Sparse, SparsePart, Whole};
use super::{Result, entry, within};
use crate::DecodeError;
use crate::assembly::allowance::Cost;

pub(super) struct Accessor<'a> {
    pub(super) count: usize,
    component: Component,
    width: usize,
    normalized: bool,
    /// Empty if every element starts as zero.
    bytes: &'a [u8],
    stride: usize,
    /// The elements that a sparse accessor replaces, in order.
    replaced: Vec<(usize, &'a [u8])>,
}

/// Packed elements that are in no buffer.
pub(super) struct Elements {
    pub(super) bytes: Vec<u8>,
    pub(super) component: Component,
    pub(super) width: usize,
}

impl<'a> Accessor<'a> {
    /// `widths` are the numbers of components that an element may have.
    pub(super) fn open(buffers: &'a Buffers, index: Whole, widths: RangeInclusive<usize>) -> Result<Self> {
        let source = entry(&buffers.document.accessors, "accessors", index)?;
        Self::check(buffers, source, widths).map_err(within("accessors", index.0))
    }

    /// Opens one whose count decides how much is read, so that zeros which nothing backs cannot claim memory.
    pub(super) fn open_leading(buffers: &'a Buffers, index: Whole, widths: RangeInclusive<usize>) -> Result<Self> {
        let accessor = Self::open(buffers, index, widths)?;
        if accessor.bytes.is_empty() && accessor.count > buffers.total_bytes().max(1 << 16) {
            let cause = format!("it has {} elements, more than the file has data for", accessor.count);
            return Err(within("accessors", index.0)(DecodeError::new(cause)));
        }
        Ok(accessor)
    }

    pub(super) fn over(elements: &'a Elements, widths: RangeInclusive<usize>) -> Result<Self> {
        let &Elements { ref bytes, component, width } = elements;
        if !widths.contains(&width) {
            return Err(DecodeError::new(format!("it has {width} components, but {} are needed", widths.start())));
        }
        let stride = component.size() * width;
        let count = bytes.len() / stride;
        Ok(Self { count, component, width, normalized: false, bytes, stride, replaced: Vec::new() })
    }

    /// Decides whether its integers are fractions, where their use leaves no choice and an exporter may err.
    pub(super) fn normalized(self, normalized: bool) -> Self {
        Self { normalized, ..self }
    }

    /// The element at `index`, which must be below `count`. Components that it lacks are 1.
    #[inline]
    pub(super) fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        let bytes = self.element(index);
        if self.component == Component::F32 && self.width >= N {
            let numbers = &bytes.as_chunks().0[..N];
            return std::array::from_fn(|place| f32::from_le_bytes(numbers[place]));
        }
        let mut floats = [1.0; N];
        for (place, float) in floats.iter_mut().take(self.width).enumerate() {
            *float = self.component.float(&bytes[place * self.component.size()..], self.normalized);
        }
        floats
    }

    /// Every element of an accessor of scalars.
    pub(super) fn wholes(&self) -> Vec<u32> {
        let is_plain = self.replaced.is_empty() && self.stride == self.component.size();
        match self.component {
            Component::U16 if is_plain => {
                self.bytes.as_chunks().0.iter().map(|bytes| u16::from_le_bytes(*bytes).into()).collect()
            }
            Component::U32 if is_plain => bytemuck::pod_collect_to_vec(self.bytes),
            component => (0..self.count).map(|index| component.whole(self.element(index))).collect(),
        }
    }

    /// The only elements that may not be zero, in order, if it is sparse and has no buffer view.
    pub(super) fn exceptions(&self) -> Option<impl ExactSizeIterator<Item = usize>> {
        self.bytes.is_empty().then(|| self.replaced.iter().map(|(index, _)| *index))
    }

    #[inline]
    fn element(&self, index: usize) -> &[u8] {
        if !self.replaced.is_empty()
            && let Ok(found) = self.replaced.binary_search_by_key(&index, |(index, _)| *index)
        {
            return self.replaced[found].1;
        }
        if self.bytes.is_empty() { &[0; 64] } else { &self.bytes[index * self.stride..] }
    }

    fn check(buffers: &'a Buffers, source: &document::Accessor, widths: RangeInclusive<usize>) -> Result<Self> {
        const SHAPES: [(&str, usize); 5] = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let allowed = || SHAPES.into_iter().filter(|(_, width)| widths.contains(width));
        let Some((_, width)) = allowed().find(|(name, _)| name.eq_ignore_ascii_case(&source.shape)) else {
            let names = allowed().map(|(name, _)| name).collect::<Vec<_>>().join(" or ");
            return Err(DecodeError::new(format!("its type is '{}', but {names} is needed here", source.shape)));
        };
        let Whole(count) = source.count.ok_or_else(|| DecodeError::new("it has no count"))?;
        let component = Component::of(source.component_type)?;
        let size = component.size() * width;
        let in_view = source.buffer_view.map(|view| elements(buffers, view, source.byte_offset, count, size));
        let (bytes, stride) = in_view.transpose()?.unwrap_or_default();
        let replaced = source.sparse.as_ref().map(|sparse| replacements(buffers, sparse, count, size));
        let replaced = replaced.transpose().map_err(|error| error.within("sparse"))?.unwrap_or_default();
        Ok(Self { count, component, width, normalized: source.normalized, bytes, stride, replaced })
    }
}

/// The bytes of `count` elements of `size`, and the step from one to the next.
fn elements<'a>(
    buffers: &'a Buffers,
    view: Whole,
    offset: Whole,
    count: usize,
    size: usize,
) -> Result<(&'a [u8], usize)> {
    let (bytes, stride) = buffers.view(view)?;
    if (1..size).contains(&stride) {
        return Err(DecodeError::new(format!("its elements take {size} bytes, but the byteStride is {stride}")));
    }
    let stride = stride.max(size);
    let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    let end = length.saturating_add(offset.0);
    let overrun = || format!("its {count} elements need {end} bytes, but bufferViews[{}] has {}", view.0, bytes.len());
    Ok((bytes.get(offset.0..end).ok_or_else(|| DecodeError::new(overrun()))?, stride))
}

fn replacements<'a>(
    buffers: &'a Buffers,
    sparse: &Sparse,
    count: usize,
    size: usize,
) -> Result<Vec<(usize, &'a [u8])>> {
    let chunks = |part: &SparsePart, size| {
        let view = part.buffer_view.ok_or_else(|| DecodeError::new("it has no bufferView"))?;
        elements(buffers, view, part.byte_offset, sparse.count.0, size).map(|(bytes, stride)| bytes.chunks(stride))
    };
    let component = Component::of(sparse.indices.component_type)?;
    let indices = chunks(&sparse.indices, component.size())?.map(|bytes| component.whole(bytes) as usize);
    let values = chunks(&sparse.values, size)?;
    buffers.allowance.spend(Cost::Elements, sparse.count.0)?;
    let mut replaced: Vec<_> = indices.zip(values).collect();
    replaced.sort_by_key(|(index, _)| *index);
    replaced.dedup_by_key(|(index, _)| *index);
    match replaced.last() {
        Some((last, _)) if *last >= count => Err(DecodeError::new(format!("it replaces element {last} of {count}"))),
        _ => Ok(replaced),
    }
}
