//! From a primitive's accessors to one part of a mesh.

use std::ops::RangeInclusive;

use glam::{Affine2, Vec3};
use loam_scene::{Color, MeshData, Vertex};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::deform::Pose;
use super::document::{Attributes, Document, Primitive, Whole};
use super::extensions::draco_refusal;
use super::materials::UvMapping;
use super::{Result, entry};
use crate::DecodeError;

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;
const UNUSED: u32 = u32::MAX;

pub(super) type Warn<'a> = &'a mut dyn FnMut(&str);

pub(super) struct PrimitiveReader<'a> {
    buffers: &'a Buffers<'a>,
    /// For each of the file's vertices, its place in the part being read. All `UNUSED` between parts.
    places: Vec<u32>,
}

/// The vertices of a primitive that its triangles use.
pub(super) struct UsedVertices<'a> {
    buffers: &'a Buffers<'a>,
    /// How many the file has.
    count: usize,
    pub(super) indices: Vec<usize>,
}

/// How many triangles the primitive declares.
pub(super) fn triangle_count(document: &Document, primitive: &Primitive) -> Result<usize> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(0) };
    let corners = entry(&document.accessors, "accessors", primitive.indices.unwrap_or(positions))?.count;
    let Whole(corners) = corners.ok_or_else(|| DecodeError::new("its accessor has no count"))?;
    match mode(primitive) {
        ..TRIANGLES => Ok(0),
        TRIANGLES => Ok(corners / 3),
        STRIP | FAN => Ok(corners.saturating_sub(2)),
        other => Err(DecodeError::new(format!("{other} is not a mode"))),
    }
}

impl<'a> PrimitiveReader<'a> {
    pub(super) fn new(buffers: &'a Buffers) -> Self {
        Self { buffers, places: Vec::new() }
    }

    /// Adds a primitive that has triangles to `mesh`, as a part.
    pub(super) fn append(
        &mut self,
        primitive: &Primitive,
        pose: &Pose,
        mapping: Option<UvMapping>,
        mesh: &mut MeshData,
        warn: Warn,
    ) -> Result<()> {
        let positions = primitive.attributes["POSITION"];
        let source = entry(&self.buffers.document.accessors, "accessors", positions)?;
        if primitive.extensions.draco.is_some() && source.buffer_view.is_none() {
            return Err(draco_refusal());
        }
        let count = Accessor::open(self.buffers, positions, 3..=3).map_err(|error| error.within("POSITION"))?.count;
        let mut triangles = self.triangles(primitive, count, warn).map_err(|error| error.within("indices"))?;
        let used = self.keep_used(&mut triangles, count);
        let mut vertices = read_vertices(&used, &primitive.attributes, mapping, warn)?;
        pose.apply(primitive, &used, &mut vertices, &mut triangles, warn)?;
        if let Some(place) = vertices.iter().position(|vertex| !Vec3::from(vertex.position).is_finite()) {
            return Err(DecodeError::new(format!("the position of vertex {} is not finite", used.indices[place])));
        }
        if !mend_normals(&mut vertices, &mut triangles) && primitive.attributes.contains_key("NORMAL") {
            warn("normals that were zero or not finite were made anew");
        }

        let (first_vertex, first_index) = (mesh.vertices.len() as u32, mesh.indices.len() as u32);
        mesh.vertices.append(&mut vertices);
        mesh.indices.extend(triangles.as_flattened().iter().map(|corner| first_vertex + corner));
        mesh.parts.push(first_index..mesh.indices.len() as u32);
        Ok(())
    }

    fn triangles(&self, primitive: &Primitive, vertices: usize, warn: Warn) -> Result<Vec<[u32; 3]>> {
        let corners: Vec<u32> = match primitive.indices {
            Some(indices) => {
                let indices = Accessor::open(self.buffers, indices, 1..=1)?;
                (0..indices.count).map(|index| indices.whole(index)).collect()
            }
            None => (0..vertices as u32).collect(),
        };
        if let Some(corner) = corners.iter().find(|corner| **corner as usize >= vertices) {
            return Err(DecodeError::new(format!("vertex {corner} does not exist; there are {vertices}")));
        }
        let windows = corners.windows(3);
        Ok(match mode(primitive) {
            STRIP => {
                windows.enumerate().map(|(index, near)| [near[0], near[1 + index % 2], near[2 - index % 2]]).collect()
            }
            FAN => windows.map(|near| [near[1], near[2], corners[0]]).collect(),
            _ => {
                let (triangles, rest) = corners.as_chunks();
                if !rest.is_empty() {
                    warn("its last triangle is incomplete and was left out");
                }
                triangles.to_vec()
            }
        })
    }

    /// Renumbers the corners to count only the vertices that are used.
    fn keep_used(&mut self, triangles: &mut [[u32; 3]], count: usize) -> UsedVertices<'a> {
        self.places.resize(count.max(self.places.len()), UNUSED);
        let mut indices = Vec::new();
        for corner in triangles.as_flattened_mut() {
            let place = &mut self.places[*corner as usize];
            if *place == UNUSED {
                *place = indices.len() as u32;
                indices.push(*corner as usize);
            }
            *corner = *place;
        }
        indices.iter().for_each(|index| self.places[*index] = UNUSED);
        UsedVertices { buffers: self.buffers, count, indices }
    }
}

impl<'a> UsedVertices<'a> {
    /// The named attribute, if there is one, checked to have an element for each vertex.
    pub(super) fn attribute(
        &self,
        attributes: &Attributes,
        name: &str,
        widths: RangeInclusive<usize>,
    ) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = attributes.get(name) else { return Ok(None) };
        let accessor = Accessor::open(self.buffers, index, widths).map_err(|error| error.within(name))?;
        if accessor.count < self.count {
            let cause = format!("accessors[{}] has {} elements for {} vertices", index.0, accessor.count, self.count);
            return Err(DecodeError::at(name, cause));
        }
        self.buffers.budget(self.indices.len())?;
        Ok(Some(accessor))
    }

    pub(super) fn budget(&self, elements: usize) -> Result<()> {
        self.buffers.budget(elements)
    }
}

fn mode(primitive: &Primitive) -> usize {
    primitive.mode.map_or(TRIANGLES, |mode| mode.0)
}

fn read_vertices(
    used: &UsedVertices,
    attributes: &Attributes,
    mapping: Option<UvMapping>,
    warn: Warn,
) -> Result<Vec<Vertex>> {
    let uv_name = format!("TEXCOORD_{}", mapping.map_or(0, |mapping| mapping.set));
    let uv_transform = mapping.map(|mapping| mapping.transform).filter(|transform| *transform != Affine2::IDENTITY);
    let positions = used.attribute(attributes, "POSITION", 3..=3)?;
    let normals = used.attribute(attributes, "NORMAL", 3..=3)?;
    let uvs = used.attribute(attributes, &uv_name, 2..=4)?;
    let colors = used.attribute(attributes, "COLOR_0", 3..=4)?.map(Accessor::normalized);
    if uvs.is_none() && mapping.is_some() {
        warn(&format!("its material has a texture, but it has no {uv_name}"));
    }

    let mut is_mended = false;
    let mut finite_or = |number: f32, fallback| {
        is_mended |= !number.is_finite();
        if number.is_finite() { number } else { fallback }
    };
    let mut vertices = Vec::with_capacity(used.indices.len());
    for &index in &used.indices {
        let uv = uvs.as_ref().map_or([0.0; 2], |uvs| uvs.floats(index));
        let [u, v] = uv_transform.map_or(uv, |transform| transform.transform_point2(uv.into()).into());
        vertices.push(Vertex {
            position: positions.as_ref().map_or([0.0; 3], |positions| positions.floats(index)),
            normal: normals.as_ref().map_or([0.0; 3], |normals| normals.floats(index)),
            uv: [finite_or(u, 0.0), finite_or(v, 0.0)],
            color: colors.as_ref().map_or([u8::MAX; 4], |colors| {
                let linear = colors.floats(index).map(|channel| finite_or(channel, 1.0));
                Color::from_linear(linear).0.map(|channel| (channel * 255.0).round() as u8)
            }),
        });
    }
    if is_mended {
        warn("texture coordinates or colours that were not finite were reset");
    }
    Ok(vertices)
}

/// Makes every normal a unit, and tells whether all could be. A corner without one takes its triangle's, for which it
/// needs a vertex of its own.
fn mend_normals(vertices: &mut Vec<Vertex>, triangles: &mut [[u32; 3]]) -> bool {
    let mut is_lacking = Vec::with_capacity(vertices.len());
    for vertex in vertices.iter_mut() {
        vertex.normal = Vec3::from(vertex.normal).normalize_or_zero().into();
        is_lacking.push(vertex.normal == [0.0; 3]);
    }
    if !is_lacking.contains(&true) {
        return true;
    }
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| Vec3::from(vertices[corner as usize].position).as_dvec3());
        let normal = (b - a).cross(c - a).try_normalize().map_or(Vec3::Y, |normal| normal.as_vec3()).into();
        for corner in triangle.iter_mut().filter(|corner| is_lacking[**corner as usize]) {
            let vertex = &mut vertices[*corner as usize];
            if vertex.normal == [0.0; 3] {
                vertex.normal = normal;
            } else if vertex.normal != normal {
                let copy = Vertex { normal, ..*vertex };
                *corner = vertices.len() as u32;
                vertices.push(copy);
            }
        }
    }
    false
}
