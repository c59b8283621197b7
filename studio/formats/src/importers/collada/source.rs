//! Arrays, as seen through their accessors.

use std::rc::Rc;

use super::Result;
use super::xml::Element;
use crate::assembly::allowance::Cost;

pub(super) struct Source<'a, T> {
    pub(super) element: Element<'a>,
    pub(super) array: Element<'a>,
    values: Rc<Vec<T>>,
    offset: usize,
    stride: usize,
    /// Where each value of an entry lies within its stride.
    columns: Vec<usize>,
    /// The entries that are really there, and how many of them the accessor owns to.
    present: usize,
    pub(super) count: usize,
}

/// More than the tangents of any animation have.
const MOST_COLUMNS: usize = 4096;

/// The `<input>` of `parent` that has this semantic.
pub(super) fn input<'a>(parent: Element<'a>, semantic: &str) -> Option<Element<'a>> {
    parent.all("input").find(|input| has_semantic(*input, semantic))
}

pub(super) fn required_input<'a>(parent: Element<'a>, semantic: &str) -> Result<Element<'a>> {
    input(parent, semantic).ok_or_else(|| parent.error(format_args!("it has no {semantic} input")))
}

pub(super) fn has_semantic(input: Element, semantic: &str) -> bool {
    input.attribute("semantic").is_some_and(|own| own.eq_ignore_ascii_case(semantic))
}

impl<'a> Source<'a, f32> {
    /// `width` is the stride that is assumed if the file gives none.
    pub(super) fn numbers(input: Element<'a>, width: usize) -> Result<Self> {
        Self::open(input, width, &["float_array", "int_array"], Element::array)
    }

    /// The values of an entry, and then those of `rest` for which it has none.
    pub(super) fn get<const N: usize>(&self, index: usize, mut rest: [f32; N]) -> Option<[f32; N]> {
        rest.iter_mut().zip(self.entry(index)?).for_each(|(place, value)| *place = value);
        Some(rest)
    }
}

impl<'a> Source<'a, &'a str> {
    pub(super) fn names(input: Element<'a>) -> Result<Self> {
        let words = |array: Element<'a>| {
            array.spend(Cost::Elements, array.text().len())?;
            Ok(Rc::new(array.text().split_ascii_whitespace().collect()))
        };
        Self::open(input, 1, &["Name_array", "IDREF_array", "SIDREF_array", "token_array"], words)
    }
}

impl<'a, T: Copy> Source<'a, T> {
    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    /// A wrong count is a common fault, so an index may go past it, as far as there is data.
    pub(super) fn entry(&self, index: usize) -> Option<impl Iterator<Item = T>> {
        let start = (index < self.present).then(|| self.offset + index * self.stride)?;
        Some(self.columns.iter().map_while(move |column| self.values.get(start + column).copied()))
    }

    /// The first value of each entry.
    pub(super) fn firsts(&self) -> impl Iterator<Item = T> {
        (0..self.count).filter_map(|index| self.entry(index)?.next())
    }

    fn open(
        input: Element<'a>,
        width: usize,
        tags: &[&str],
        read: impl Fn(Element<'a>) -> Result<Rc<Vec<T>>>,
    ) -> Result<Self> {
        let element = input.follow("source", "source")?;
        let accessor = element.child("technique_common").and_then(|technique| technique.child("accessor"));
        let url = accessor.and_then(|accessor| accessor.attribute("source"));
        let array = (tags.iter().find_map(|tag| element.find(tag, url?)))
            .or_else(|| element.children().find(|child| tags.contains(&child.tag())))
            .ok_or_else(|| element.error(format_args!("it has no <{}>", tags[0])))?;
        let values = read(array)?;

        let declared = |name| accessor.map_or(Ok(None), |accessor| accessor.whole_attribute(name));
        let (mut columns, described) = accessor.map(described_columns).unwrap_or_default();
        let offset = declared("offset")?.unwrap_or(0);
        let stride = declared("stride")?.filter(|stride| *stride > 0);
        let stride = stride.unwrap_or(if described > 0 { described } else { width });
        columns.retain(|column| *column < stride);
        let last = columns.last().copied().unwrap_or(width.min(stride).saturating_sub(1));
        // Matrices and tangents are often described by one plain parameter.
        if described <= 1 {
            columns.extend(described..stride.min(MOST_COLUMNS));
        }
        let present = values.len().saturating_sub(offset + last).div_ceil(stride);
        // Exporters that declare too many are believed as far as there is data.
        let count = declared("count").unwrap_or(None).map_or(present, |count| count.min(present));
        Ok(Self { element, array, values, offset, stride, columns, present, count })
    }
}

/// The columns of the named parameters, and how many all parameters cover. Autodesk's exporter names none.
fn described_columns(accessor: Element) -> (Vec<usize>, usize) {
    let has_names = accessor.all("param").any(|param| param.attribute("name").is_some());
    let (mut columns, mut next) = (Vec::new(), 0);
    for param in accessor.all("param").take(MOST_COLUMNS) {
        // As in float, float3 and float4x4.
        let sizes = param.attribute("type").and_then(|kind| kind.strip_prefix("float")).unwrap_or_default();
        let size: usize = sizes.split('x').take(2).map(|size| size.parse().unwrap_or(1).clamp(1, 4)).product();
        if !has_names || param.attribute("name").is_some() {
            columns.extend(next..next + size);
        }
        next += size;
    }
    (columns, next)
}
