//! Typed views of buffers. They are checked once and then read in place, at any index, so that primitives that share
//! one large accessor each pay only for the vertices they use.

use std::ops::RangeInclusive;

use super::buffers::Buffers;
use super::document::{self, Sparse, SparsePart, Whole};
use super::{Result, entry, within};
use crate::DecodeError;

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

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl<'a> Accessor<'a> {
    /// `widths` are the numbers of components that an element may have.
    pub(super) fn open(buffers: &'a Buffers, index: Whole, widths: RangeInclusive<usize>) -> Result<Self> {
        let source = entry(&buffers.document.accessors, "accessors", index)?;
        Self::check(buffers, source, widths).map_err(within("accessors", index.0))
    }

    /// For colours, whose integers are fractions even where the exporter forgot to say so.
    pub(super) fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// The element at `index`, which must be below `count`. Components that it lacks are 1.
    pub(super) fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        let bytes = self.element(index);
        let mut floats = [1.0; N];
        for (place, float) in floats.iter_mut().take(self.width).enumerate() {
            *float = self.component.float(&bytes[place * self.component.size()..], self.normalized);
        }
        floats
    }

    /// The scalar at `index`, which must be below `count`.
    pub(super) fn whole(&self, index: usize) -> u32 {
        self.component.whole(self.element(index))
    }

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
        let (bytes, stride) = match source.buffer_view {
            Some(view) => elements(buffers, view, source.byte_offset, count, size)?,
            // Nothing backs these zeros, but they match the vertices of an accessor that has data.
            None if count > buffers.total_bytes().max(1 << 16) => {
                return Err(DecodeError::new(format!("it has {count} elements, more than the file has data for")));
            }
            None => Default::default(),
        };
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
    buffers.budget(sparse.count.0)?;
    let mut replaced: Vec<_> = indices.zip(values).collect();
    replaced.sort_by_key(|(index, _)| *index);
    match replaced.last() {
        Some((last, _)) if *last >= count => Err(DecodeError::new(format!("it replaces element {last} of {count}"))),
        _ => Ok(replaced),
    }
}

impl Component {
    fn of(Whole(code): Whole) -> Result<Self> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            // 5124, a signed integer, is not allowed but is written for indices.
            5124 | 5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(DecodeError::new(format!("{code} is not a componentType"))),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn whole(self, bytes: &[u8]) -> u32 {
        match self {
            Self::I8 | Self::U8 => bytes[0].into(),
            Self::I16 | Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            Self::F32 => Some(self.float(bytes, false)).filter(|n| *n >= 0.0).map_or(u32::MAX, |n| n as u32),
        }
    }

    fn float(self, bytes: &[u8], normalized: bool) -> f32 {
        let (number, largest) = match self {
            Self::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            Self::I8 => (f32::from(self.whole(bytes) as i8), f32::from(i8::MAX)),
            Self::I16 => (f32::from(self.whole(bytes) as i16), f32::from(i16::MAX)),
            Self::U8 => (self.whole(bytes) as f32, f32::from(u8::MAX)),
            Self::U16 => (self.whole(bytes) as f32, f32::from(u16::MAX)),
            Self::U32 => (self.whole(bytes) as f32, u32::MAX as f32),
        };
        if normalized { (number / largest).max(-1.0) } else { number }
    }
}
