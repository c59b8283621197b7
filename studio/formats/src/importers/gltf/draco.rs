//! Primitives with Draco compression.

use std::collections::BTreeMap;
use std::panic::catch_unwind;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex};

use super::Result;
use super::accessor::Elements;
use super::buffers::Buffers;
use super::component::Component;
use super::document::{Draco, Whole};
use crate::DecodeError;
use crate::assembly::allowance::{Allowance, Cost};

/// More than any exporter's attributes take together.
const MOST_BYTES_A_VERTEX: usize = 512;

pub(super) struct Decoded {
    /// It need not be what the accessors declare, since the encoder joins and splits vertices.
    pub(super) vertex_count: usize,
    /// Three for each triangle. Empty for a cloud of points.
    pub(super) corners: Vec<u32>,
    pub(super) attributes: BTreeMap<String, Elements>,
}

/// `declared` is how many triangles or points the primitive says it has. They have been paid for.
pub(super) fn decode(buffers: &Buffers, source: &Draco, declared: usize) -> Result<Decoded> {
    let allowance = &buffers.allowance;
    let (packed, _) = buffers.view(source.buffer_view.ok_or_else(|| DecodeError::new("it has no bufferView"))?)?;
    // Exporters declare the mesh that they gave to the encoder, so the stream may differ somewhat.
    let most_faces = declared + (declared + 1024).min(allowance.left(Cost::Shapes));
    let most_bytes = (most_faces * 3).saturating_mul(MOST_BYTES_A_VERTEX).min(allowance.left(Cost::DecompressedBytes));
    let limits = DecodeLimits::default()
        .with_max_faces(most_faces as u64)
        .with_max_points(most_faces as u64 * 3)
        .with_max_decoded_bytes(most_bytes as u64);
    let decoded = catch_unwind(|| {
        let mut mesh = Mesh::new();
        let result = MeshDecoder::new().decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh);
        result.map(|()| mesh).map_err(|error| error.message().to_owned())
    });
    let mesh = decoded
        .unwrap_or_else(|_| Err("the decoder failed".to_owned()))
        .map_err(|cause| DecodeError::new(format!("the data is damaged, or is not what is declared: {cause}")))?;

    let vertex_count = mesh.num_points();
    let shapes = if mesh.num_faces() == 0 { vertex_count } else { mesh.num_faces() };
    allowance.spend(Cost::Shapes, shapes.saturating_sub(declared))?;
    let read = |(name, &Whole(id)): (&String, &Whole)| {
        let attribute = mesh.attribute_by_unique_id(id as u32);
        let attribute = attribute.ok_or_else(|| DecodeError::at(name, format!("the data has no attribute {id}")))?;
        Ok((name.clone(), by_vertex(attribute, vertex_count, allowance).map_err(|error| error.within(name))?))
    };
    let attributes = source.attributes.iter().map(read).collect::<Result<_>>()?;
    Ok(Decoded { vertex_count, corners: mesh.faces().iter().flatten().map(|corner| corner.0).collect(), attributes })
}

/// Draco keeps each value once, however many vertices have it.
fn by_vertex(attribute: &PointAttribute, count: usize, allowance: &Allowance) -> Result<Elements> {
    let component = match attribute.data_type() {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Int32 | DataType::Uint32 => Component::U32,
        DataType::Float32 => Component::F32,
        other => return Err(DecodeError::new(format!("glTF has no components of type {other:?}"))),
    };
    let width = usize::from(attribute.num_components());
    let (size, stride) = (component.size() * width, attribute.byte_stride() as usize);
    allowance.spend(Cost::DecompressedBytes, count.saturating_mul(size))?;
    let mut bytes = Vec::with_capacity(count * size);
    for vertex in 0..count {
        let start = stride.saturating_mul(attribute.mapped_index(PointIndex(vertex as u32)).0 as usize);
        let value = attribute.buffer().data().get(start..start.saturating_add(size));
        bytes.extend_from_slice(value.ok_or_else(|| DecodeError::new(format!("vertex {vertex} has no value")))?);
    }
    Ok(Elements { bytes, component, width })
}
