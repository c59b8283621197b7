use std::ops::RangeInclusive;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Primitive, Whole};
use super::draco::Decoded;
use super::{Result, entry};
use crate::DecodeError;
use crate::assembly::allowance::Cost;

/// The data of a primitive's vertices, compressed or not.
pub(super) struct Attributes<'a> {
    pub(super) buffers: &'a Buffers<'a>,
    pub(super) primitive: &'a Primitive,
    pub(super) draco: Option<&'a Decoded>,
    /// How many vertices the file has.
    pub(super) count: usize,
    /// Those that are drawn, in ascending order.
    pub(super) used: Vec<u32>,
}

impl<'a> Attributes<'a> {
    /// The named attribute, if there is one, for reading at every used vertex.
    pub(super) fn open(&self, name: &str, widths: RangeInclusive<usize>) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        self.buffers.allowance.spend(Cost::Elements, self.used.len())?;
        let accessor = match self.draco.and_then(|draco| draco.attributes.get(name)) {
            Some(elements) => entry(&self.buffers.document.accessors, "accessors", index)
                .and_then(|declared| Ok(Accessor::over(elements, widths)?.normalized(declared.normalized))),
            None => self.open_for_each_vertex(index, widths),
        };
        accessor.map(Some).map_err(|error| error.within(name))
    }

    pub(super) fn open_for_each_vertex(&self, index: Whole, widths: RangeInclusive<usize>) -> Result<Accessor<'a>> {
        let accessor = Accessor::open(self.buffers, index, widths)?;
        if accessor.count < self.count {
            let cause = format!("accessors[{}] has {} elements for {} vertices", index.0, accessor.count, self.count);
            return Err(DecodeError::new(cause));
        }
        Ok(accessor)
    }

    /// The accessor's element for each used vertex.
    pub(super) fn read<const N: usize>(&self, accessor: &Accessor) -> impl Iterator<Item = [f32; N]> {
        self.used.iter().map(|index| accessor.floats(*index as usize))
    }
}
