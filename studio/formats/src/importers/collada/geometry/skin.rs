use glam::DAffine3;
use loam_scene::{Influence, Skin};

use crate::assembly::allowance::Cost;
use crate::importers::collada::Result;
use crate::importers::collada::source::{Source, input, required_input};
use crate::importers::collada::space::{Space, matrix_from_rows};
use crate::importers::collada::xml::Element;

/// How a skin names its joints.
pub(crate) struct Joints<'a> {
    pub(crate) names: Vec<&'a str>,
    pub(crate) are_ids: bool,
}

impl<'a> Joints<'a> {
    pub(super) fn of(skin: Element<'a>) -> Result<Self> {
        let source = Source::names(required_input(required(skin, "joints")?, "JOINT")?)?;
        Ok(Self { names: source.firsts().collect(), are_ids: source.array.tag() == "IDREF_array" })
    }
}

/// The skin of vertices that have these `points`. Its joints are those that `is_found`, and then, if some vertex needs
/// it, one that stands still and holds the bind shape.
pub(super) fn read(skin: Element, is_found: &[bool], points: &[u32]) -> Result<Skin> {
    let bind_shape = match skin.child("bind_shape_matrix").map(|matrix| Ok((matrix, matrix.numbers()?))).transpose()? {
        Some((_, rows)) if rows.len() == 16 => matrix_from_rows(&rows),
        Some((matrix, rows)) if !rows.is_empty() => {
            return Err(matrix.error(format_args!("it has {} numbers, not 16", rows.len())));
        }
        _ => DAffine3::IDENTITY,
    };
    let space = Space::of(skin);
    let inverse_bind = |matrix: DAffine3| {
        let matrix = space.matrix(matrix * bind_shape).as_affine3a();
        if matrix.is_finite() { Ok(matrix) } else { Err(skin.error("a bind matrix is not finite")) }
    };

    let matrices = Source::numbers(required_input(required(skin, "joints")?, "INV_BIND_MATRIX")?, 16)?;
    let still = is_found.iter().filter(|is_found| **is_found).count() as u32;
    let (mut inverse_binds, mut numbers) = (Vec::new(), Vec::new());
    for (joint, &is_found) in is_found.iter().enumerate() {
        numbers.push(if is_found { inverse_binds.len() as u32 } else { still });
        if is_found {
            let rows = matrices.get(joint, [0.0; 12]).filter(|_| matrices.width() >= 12);
            let rows =
                rows.ok_or_else(|| matrices.element.error(format_args!("it has no matrix for joint {joint}")))?;
            inverse_binds.push(inverse_bind(matrix_from_rows(&rows.map(f64::from)))?);
        }
    }

    let (starts, listed) = read_weights(skin, &numbers, still)?;
    let unweighted = [Influence { joint: still, weight: 1.0 }];
    let of_point = |point: &u32| match starts.get(*point as usize..*point as usize + 2) {
        Some(&[start, end]) if start < end => &listed[start..end],
        _ => &unweighted[..],
    };
    let each = points.iter().map(|point| of_point(point).len()).max().unwrap_or(1);
    skin.spend(Cost::Influences, points.len().saturating_mul(each))?;
    let padded = |point| of_point(point).iter().copied().chain(std::iter::repeat(Influence::default())).take(each);
    let influences: Vec<_> = points.iter().flat_map(padded).collect();
    if influences.iter().any(|influence| influence.joint == still) {
        inverse_binds.push(inverse_bind(DAffine3::IDENTITY)?);
    }
    Ok(Skin { inverse_binds, rest_joints: Vec::new(), influences_per_vertex: each, influences })
}

/// Where each point's influences start and the last one's end, and all that have weight.
fn read_weights(skin: Element, numbers: &[u32], still: u32) -> Result<(Vec<usize>, Vec<Influence>)> {
    let table = required(skin, "vertex_weights")?;
    let (joint_input, weight_input) = (required_input(table, "JOINT")?, required_input(table, "WEIGHT")?);
    let weights = Source::numbers(weight_input, 1)?;
    let numbers = in_order_of(joint_input, skin, numbers, still)?;
    let joint_offset = joint_input.whole_attribute("offset")?.unwrap_or(0);
    let weight_offset = weight_input.whole_attribute("offset")?.unwrap_or(1);
    let offsets = table.all("input").filter_map(|input| input.whole_attribute("offset").ok()?);
    let stride = offsets.fold(joint_offset.max(weight_offset), usize::max) + 1;

    let (mut counts, mut indices) = (Vec::new(), Vec::new());
    table.all("vcount").try_for_each(|list| list.read_integers(&mut counts))?;
    table.all("v").try_for_each(|list| list.read_integers(&mut indices))?;
    table.spend(Cost::Elements, counts.len() + indices.len())?;
    let mut pairs = indices.chunks_exact(stride).map(|pair| (pair[joint_offset], pair[weight_offset]));
    let (mut starts, mut listed) = (vec![0], Vec::new());
    for (point, count) in counts.into_iter().enumerate() {
        let fault = |cause: String| table.error(format_args!("vertex {point}: {cause}"));
        for _ in 0..count {
            let (joint, weight) = pairs.next().ok_or_else(|| fault("<v> ends before its influences do".into()))?;
            let number = if joint == -1 { Some(&still) } else { numbers.get(joint as usize) };
            let joint = *number.ok_or_else(|| fault(format!("there is no joint {joint}")))?;
            let [weight] =
                weights.get(weight as usize, [0.0]).ok_or_else(|| fault(format!("there is no weight {weight}")))?;
            listed.extend((weight > 0.0 && weight.is_finite()).then_some(Influence { joint, weight }));
        }
        starts.push(listed.len());
    }
    Ok((starts, listed))
}

/// The weights may count joints in a list of their own.
fn in_order_of(joint_input: Element, skin: Element, numbers: &[u32], still: u32) -> Result<Vec<u32>> {
    let bound = skin.child("joints").and_then(|joints| input(joints, "JOINT"));
    if bound.and_then(|bound| bound.attribute("source")) == joint_input.attribute("source") {
        return Ok(numbers.to_vec());
    }
    let by_name: std::collections::HashMap<_, _> = Joints::of(skin)?.names.into_iter().zip(numbers).collect();
    Ok(Source::names(joint_input)?.firsts().map(|name| by_name.get(name).map_or(still, |number| **number)).collect())
}

fn required<'a>(skin: Element<'a>, tag: &'static str) -> Result<Element<'a>> {
    skin.child(tag).ok_or_else(|| skin.error(format_args!("it has no <{tag}>")))
}
