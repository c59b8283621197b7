use glam::Vec3;
use loam_scene::{MorphTarget, Vertex};

use super::inputs::Inputs;
use super::primitive::primitives;
use super::shape::mesh_of;
use crate::assembly::allowance::Cost;
use crate::importers::collada::Result;
use crate::importers::collada::shading::UvSets;
use crate::importers::collada::source::{Source, input, required_input};
use crate::importers::collada::space::Space;
use crate::importers::collada::xml::Element;

/// The mesh that is morphed.
pub(super) struct Base<'a> {
    pub(super) vertices: &'a [Vertex],
    pub(super) points: &'a [u32],
    /// The vertex of each corner, in the file's order.
    pub(super) corners: &'a [u32],
}

pub(crate) fn morph_weights(morph: Element<'_>) -> Option<Source<'_, f32>> {
    Source::numbers(input(morph.child("targets")?, "MORPH_WEIGHT")?, 1).ok()
}

/// A target that cannot be read moves nothing, and the rest keep their numbers.
pub(super) fn read(morph: Element, base: &Base) -> Result<Vec<MorphTarget>> {
    let list = morph.child("targets").ok_or_else(|| morph.error("it has no <targets>"))?;
    let is_relative = morph.attribute("method").is_some_and(|method| method.eq_ignore_ascii_case("RELATIVE"));
    let weights = morph_weights(morph);
    let mut targets = Vec::new();
    for (number, id) in Source::names(required_input(list, "MORPH_TARGET")?)?.firsts().enumerate() {
        morph.spend(Cost::Bindings, 1)?;
        morph.spend(Cost::Elements, base.vertices.len() + base.corners.len())?;
        let geometry = morph.find("geometry", id).ok_or_else(|| morph.error(format_args!("there is no target '{id}'")));
        let name = geometry.as_ref().ok().and_then(|geometry| geometry.label()).unwrap_or_else(|| id.to_owned());
        let offsets = morph.leave_out(geometry.and_then(|geometry| offsets(mesh_of(geometry)?, base, is_relative)));
        let weight = weights.as_ref().and_then(|weights| weights.get(number, [0.0]));
        let weight = weight.map(|[weight]| weight).filter(|weight| weight.is_finite()).unwrap_or(0.0);
        targets.push(MorphTarget { name: name.as_str().into(), weight, ..offsets.unwrap_or_default() });
    }
    Ok(targets)
}

fn offsets(mesh: Element, base: &Base, is_relative: bool) -> Result<MorphTarget> {
    let vertices = mesh.child("vertices").ok_or_else(|| mesh.error("it has no <vertices>"))?;
    let (positions, space) = (Source::numbers(required_input(vertices, "POSITION")?, 3)?, Space::of(mesh));
    let normals = match input(vertices, "NORMAL").map(|normals| Source::numbers(normals, 3)).transpose()? {
        Some(normals) => {
            let normal = |point: &u32| space.direction(normals.get(*point as usize, [0.0; 3]).unwrap_or_default());
            Some(base.points.iter().map(normal).collect())
        }
        // Beside offsets, the normals of faces are those of no shape.
        None => normals_of_corners(mesh, base).filter(|_| !is_relative),
    };

    let mut target = MorphTarget::default();
    for (index, (vertex, point)) in base.vertices.iter().zip(base.points).enumerate() {
        let position = positions.get(*point as usize, [0.0; 3]).map(|position| space.point(position));
        let position = (position.filter(|position| position.is_finite()))
            .ok_or_else(|| positions.element.error(format_args!("this morph target has no finite position {point}")))?;
        let (own, normal) = (Vec3::from(vertex.normal), normals.as_ref().map_or(Vec3::ZERO, |all: &Vec<_>| all[index]));
        let (position, normal) = match normal.try_normalize().filter(|_| own != Vec3::ZERO) {
            usable if is_relative => (position, usable.map_or(Vec3::ZERO, |_| normal)),
            unit => (position - Vec3::from(vertex.position), unit.map_or(Vec3::ZERO, |unit| unit - own)),
        };
        if position != Vec3::ZERO || normal != Vec3::ZERO {
            target.vertices.push(index as u32);
            target.positions.push(position.into());
            target.normals.extend(normals.is_some().then_some(normal.to_array()));
        }
    }
    mesh.spend(Cost::MorphOffsets, target.vertices.len())?;
    Ok(target)
}

/// The target's normal for each vertex, if it has the faces of the base.
fn normals_of_corners(mesh: Element, base: &Base) -> Option<Vec<Vec3>> {
    let (mut normals, mut corners) = (vec![Vec3::ZERO; base.vertices.len()], base.corners.iter());
    for primitive in primitives(mesh) {
        input(primitive, "NORMAL")?;
        let mut inputs = Inputs::of(primitive, mesh.child("vertices"), UvSets::default()).ok()?;
        let mut indices = Vec::new();
        primitive.all("p").try_for_each(|list| list.read_integers(&mut indices)).ok()?;
        for indices in indices.chunks_exact(inputs.stride) {
            let (corner, vertex) = (inputs.corner(indices).ok()?, *corners.next()? as usize);
            normals[vertex] = (corner.point == base.points[vertex]).then_some(corner.normal)?;
        }
    }
    corners.next().is_none().then_some(normals)
}
