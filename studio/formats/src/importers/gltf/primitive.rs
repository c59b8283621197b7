//! From a primitive to one part or stroke of a mesh.

use glam::Vec3;
use loam_scene::{Color, MeshData, Stroke, Vertex};

use super::accessor::Accessor;
use super::attributes::Attributes;
use super::buffers::Buffers;
use super::document::Primitive;
use super::draco::{self, Decoded};
use super::mappings::Coordinates;
use super::topology::{Mode, shape_count};
use super::{Result, Warn, entry, morphs, skins};
use crate::DecodeError;
use crate::assembly::renumber::renumber;

/// Adds a primitive that draws something to `mesh`, whose skin and morph targets are ready for it.
pub(super) fn append(
    buffers: &Buffers,
    primitive: &Primitive,
    coordinates: &Coordinates,
    mesh: &mut MeshData,
    warn: Warn,
) -> Result<()> {
    let mode = Mode::of(primitive)?;
    let mut draco = decompress(buffers, primitive)?;
    let (count, mut corners) = match &mut draco {
        Some(draco) if mode.stroke().is_some() => {
            (draco.vertex_count, mode.unroll((0..draco.vertex_count as u32).collect(), warn))
        }
        Some(draco) => (draco.vertex_count, std::mem::take(&mut draco.corners)),
        None => plain_corners(buffers, primitive).map(|(count, corners)| (count, mode.unroll(corners, warn)))?,
    };
    let used = renumber(&mut corners);
    if let Some(last) = used.last().filter(|last| **last as usize >= count) {
        return Err(DecodeError::at("indices", format!("vertex {last} does not exist; there are {count}")));
    }

    let attributes = Attributes { buffers, primitive, draco: draco.as_ref(), count, used };
    let first = mesh.vertices.len();
    read_shape(&attributes, mesh, warn)?;
    read_coordinates(&attributes, coordinates, mesh, first, warn)?;
    read_colors(&attributes, &mut mesh.vertices[first..], warn)?;
    mesh.skin.iter_mut().try_for_each(|skin| skins::append_influences(&attributes, skin, warn))?;
    morphs::append_offsets(&attributes, first as u32, &mut mesh.morphs, warn)?;

    corners.iter_mut().for_each(|corner| *corner += first as u32);
    match mode.stroke() {
        Some(kind) => mesh.strokes.push(Stroke { kind, indices: corners }),
        None => {
            let start = mesh.indices.len();
            mesh.parts.push(start as u32..(start + corners.len()) as u32);
            if start == 0 { mesh.indices = corners } else { mesh.indices.extend(corners) }
        }
    }
    Ok(())
}

fn decompress(buffers: &Buffers, primitive: &Primitive) -> Result<Option<Decoded>> {
    let Some(source) = &primitive.extensions.draco else { return Ok(None) };
    let positions = entry(&buffers.document.accessors, "accessors", primitive.attributes["POSITION"])?;
    match draco::decode(buffers, source, shape_count(buffers.document, primitive)?) {
        // The file has plain data too, for readers that lack Draco.
        Err(_) if positions.buffer_view.is_some() => buffers.allowance.check().map(|()| None),
        result => result.map(Some).map_err(|error| error.within("Draco")),
    }
}

/// How many vertices there are, and the order in which they are drawn.
fn plain_corners(buffers: &Buffers, primitive: &Primitive) -> Result<(usize, Vec<u32>)> {
    let open = |name, index, width| Accessor::open_leading(buffers, index, width..=width).map_err(|e| e.within(name));
    let count = open("POSITION", primitive.attributes["POSITION"], 3)?.count;
    Ok(match primitive.indices {
        Some(indices) => (count, open("indices", indices, 1)?.wholes()),
        None => (count, (0..count as u32).collect()),
    })
}

/// Adds the vertices. The normals and tangents that they lack are left zero, to be made when the model is finished.
fn read_shape(attributes: &Attributes, mesh: &mut MeshData, warn: Warn) -> Result<()> {
    let first = mesh.vertices.len();
    let plain = |position| Vertex { position, normal: [0.0; 3], uv: [0.0; 2], color: [u8::MAX; 4] };
    let (positions, normals) = (attributes.open("POSITION", 3..=3)?, attributes.open("NORMAL", 3..=3)?);
    positions.iter().for_each(|positions| mesh.vertices.extend(attributes.read(positions).map(plain)));
    let vertices = &mut mesh.vertices[first..];
    if let Some(place) = vertices.iter().position(|vertex| !Vec3::from(vertex.position).is_finite()) {
        return Err(DecodeError::new(format!("the position of vertex {} is not finite", attributes.used[place])));
    }

    // Tangents are meant for the normals beside them, so they are no use without.
    if let Some(normals) = normals {
        vertices.iter_mut().zip(attributes.read(&normals)).for_each(|(vertex, normal)| vertex.normal = normal);
        if vertices.iter().any(|vertex| !Vec3::from(vertex.normal).length_squared().is_normal()) {
            warn("normals that were zero or not finite were made anew");
        }
        if let Some(tangents) = attributes.open("TANGENT", 3..=4)? {
            mesh.tangents.resize(first, [0.0; 4]);
            mesh.tangents.extend(attributes.read::<4>(&tangents));
        }
    }
    if !mesh.tangents.is_empty() {
        mesh.tangents.resize(mesh.vertices.len(), [0.0; 4]);
    }
    Ok(())
}

/// For the vertices from `first` on. Where only some primitives have a second set, the others repeat their first.
fn read_coordinates(
    attributes: &Attributes,
    coordinates: &Coordinates,
    mesh: &mut MeshData,
    first: usize,
    warn: Warn,
) -> Result<()> {
    let mut open = |slot: usize| {
        let name = format!("TEXCOORD_{}", coordinates.sets[slot]);
        if coordinates.are_needed[slot] && !attributes.primitive.attributes.contains_key(&name) {
            warn(&format!("its material has a texture, but it has no {name}"));
        }
        attributes.open(&name, 2..=4)
    };
    let (uvs, second_uvs) = (open(0)?, open(1)?);
    let bake = |uv: [f32; 2]| coordinates.baked.map_or(uv, |matrix| matrix.transform_point2(uv.into()).into());
    if let Some(uvs) = uvs {
        mesh.vertices[first..].iter_mut().zip(attributes.read(&uvs)).for_each(|(vertex, uv)| vertex.uv = bake(uv));
    }
    let repeat_up_to = |end: usize, mesh: &mut MeshData| {
        mesh.second_uvs.extend(mesh.vertices[mesh.second_uvs.len()..end].iter().map(|vertex| vertex.uv));
    };
    if let Some(second_uvs) = second_uvs {
        repeat_up_to(first, mesh);
        mesh.second_uvs.extend(attributes.read(&second_uvs).map(bake));
    } else if coordinates.are_needed[1] || !mesh.second_uvs.is_empty() {
        repeat_up_to(mesh.vertices.len(), mesh);
    }
    Ok(())
}

fn read_colors(attributes: &Attributes, vertices: &mut [Vertex], warn: Warn) -> Result<()> {
    let Some(colors) = attributes.open("COLOR_0", 3..=4)? else { return Ok(()) };
    let mut are_finite = true;
    for (vertex, linear) in vertices.iter_mut().zip(attributes.read::<4>(&colors.normalized(true))) {
        are_finite &= linear.iter().all(|channel| channel.is_finite());
        let linear = linear.map(|channel| if channel.is_finite() { channel } else { 1.0 });
        vertex.color = Color::from_linear(linear).0.map(|channel| (channel * 255.0).round() as u8);
    }
    if !are_finite {
        warn("colours that were not finite were reset");
    }
    Ok(())
}
