//! What each corner of a primitive takes from where.

use glam::{Vec2, Vec3, Vec4};

use crate::assembly::polygons::{Corner, GAP_WARNING};
use crate::importers::collada::Result;
use crate::importers::collada::shading::UvSets;
use crate::importers::collada::source::{Source, has_semantic, input, required_input};
use crate::importers::collada::space::Space;
use crate::importers::collada::xml::Element;

pub(super) struct Inputs<'a> {
    /// How many indices make a corner.
    pub(super) stride: usize,
    primitive: Element<'a>,
    space: Space,
    position: Input<'a>,
    normal: Option<Input<'a>>,
    uvs: [Option<Input<'a>>; 2],
    color: Option<Input<'a>>,
    has_gaps: bool,
}

struct Input<'a> {
    offset: usize,
    source: Source<'a, f32>,
}

impl<'a> Inputs<'a> {
    pub(super) fn of(primitive: Element<'a>, vertices: Option<Element<'a>>, uv_sets: UvSets) -> Result<Self> {
        let mut all = Vec::new();
        for (number, own) in primitive.all("input").enumerate() {
            all.push((own, own.whole_attribute("offset")?.unwrap_or(number)));
        }
        let stride = all.iter().map(|(_, offset)| offset + 1).max().unwrap_or(1);
        let vertex = all.iter().find(|(own, _)| has_semantic(*own, "VERTEX")).copied();
        if let Some((vertex, offset)) = vertex {
            let vertices = vertex.follow("source", "vertices").or_else(|error| vertices.ok_or(error))?;
            all.extend(vertices.all("input").map(|shared| (shared, offset)));
        } else if input(primitive, "POSITION").is_none() {
            required_input(primitive, "VERTEX")?;
        }

        let with = |semantic| all.iter().copied().filter(move |(input, _)| has_semantic(*input, semantic));
        let open = |(input, offset), width| Source::numbers(input, width).map(|source| Input { offset, source });
        let optional = |found: Option<_>, width| primitive.leave_out(open(found?, width));
        let position = with("POSITION").next().ok_or_else(|| primitive.error("its vertices have no POSITION input"))?;
        let uvs = choose_uvs(with("TEXCOORD").chain(with("UV")).collect(), uv_sets);
        Ok(Self {
            stride,
            primitive,
            space: Space::of(primitive),
            position: open(position, 3)?,
            normal: optional(with("NORMAL").next(), 3),
            uvs: uvs.map(|uv| optional(uv, 2)),
            color: optional(with("COLOR").next(), 3),
            has_gaps: false,
        })
    }

    pub(super) fn corner(&mut self, indices: &[i32]) -> Result<Corner> {
        let (point, positions) = (indices[self.position.offset], &self.position.source);
        let position = positions.get(point as usize, [0.0; 3]).ok_or_else(|| {
            self.primitive.error(format_args!("vertex {point} does not exist; there are {}", positions.count))
        })?;
        let position = self.space.point(position);
        if !position.is_finite() {
            return Err(positions.array.error(format_args!("position {point} is not finite")));
        }
        let has_gaps = &mut self.has_gaps;
        let normal = value(&self.normal, indices, [0.0; 3], has_gaps);
        let [uv, second_uv] = self.uvs.each_ref().map(|uv| value(uv, indices, [0.0; 2], has_gaps).map(Vec2::from));
        Ok(Corner {
            point: point as u32,
            position,
            normal: normal.map_or(Vec3::ZERO, |normal| self.space.direction(normal)),
            uv,
            second_uv,
            color: value(&self.color, indices, [1.0; 4], has_gaps).map_or(Vec4::ONE, Vec4::from),
        })
    }

    pub(super) fn warn_of_gaps(&self) {
        if self.has_gaps {
            self.primitive.warn(GAP_WARNING);
        }
    }
}

fn value<const N: usize>(input: &Option<Input>, indices: &[i32], rest: [f32; N], gap: &mut bool) -> Option<[f32; N]> {
    let input = input.as_ref()?;
    let index = indices[input.offset];
    let value = input.source.get(index as usize, rest).filter(|value| value.iter().all(|number| number.is_finite()));
    // Exporters write -1 for a corner that has none.
    *gap |= value.is_none() && index != -1;
    value
}

/// The sets that the material is bound to, and otherwise the lowest.
fn choose_uvs(mut inputs: Vec<(Element, usize)>, wanted: UvSets) -> [Option<(Element, usize)>; 2] {
    let set = |(input, _): &(Element, usize)| input.whole_attribute("set").ok().flatten().unwrap_or(0);
    inputs.sort_by_key(set);
    let [first, second] = wanted.bound.map(|wanted| inputs.iter().find(|input| Some(set(input)) == wanted).copied());
    let first = first.or(inputs.first().copied());
    let second = second.or_else(|| inputs.iter().copied().find(|input| Some(*input) != first));
    [first, second.or(first.filter(|_| wanted.needs_second))]
}
