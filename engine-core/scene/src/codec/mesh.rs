use std::ops::Range;

use glam::Affine3A;

use super::{Codec, DecodeError, Decoder, Encoder};
use crate::{Level, MeshData, MorphTarget, Skin, Stroke, StrokeKind};

const _: () = assert!(cfg!(target_endian = "little"), "vertices are stored as they lie in memory");

impl Codec for MeshData {
    fn encode(&self, out: &mut Encoder) {
        out.plain_items(&self.vertices);
        out.plain_items(&self.indices);
        encode_parts(&self.parts, out);
        self.strokes.encode(out);
        out.plain_items(&self.tangents);
        out.plain_items(&self.second_uvs);
        self.skin.encode(out);
        self.morphs.encode(out);
        self.levels.encode(out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let mesh = Self {
            vertices: input.plain_items()?,
            indices: input.plain_items()?,
            parts: decode_parts(input)?,
            strokes: input.read()?,
            tangents: input.plain_items()?,
            second_uvs: input.plain_items()?,
            skin: input.read()?,
            morphs: input.read()?,
            levels: input.read()?,
        };
        Some(mesh).filter(Self::is_consistent).ok_or(DecodeError("an index is too large"))
    }
}

impl Codec for Level {
    fn encode(&self, out: &mut Encoder) {
        out.floats(&[self.error]);
        out.plain_items(&self.indices);
        encode_parts(&self.parts, out);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self { error: input.floats::<1>()?[0], indices: input.plain_items()?, parts: decode_parts(input)? })
    }
}

fn encode_parts(parts: &[Range<u32>], out: &mut Encoder) {
    Vec::from_iter(parts.iter().map(|part| (part.start, part.end))).encode(out);
}

fn decode_parts(input: &mut Decoder<'_>) -> Result<Vec<Range<u32>>, DecodeError> {
    Ok(input.read::<Vec<(u32, u32)>>()?.into_iter().map(|(start, end)| start..end).collect())
}

impl Codec for Stroke {
    fn encode(&self, out: &mut Encoder) {
        (self.kind == StrokeKind::Lines).encode(out);
        out.plain_items(&self.indices);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        let kind = if input.read()? { StrokeKind::Lines } else { StrokeKind::Points };
        Ok(Self { kind, indices: input.plain_items()? })
    }
}

impl Codec for Skin {
    fn encode(&self, out: &mut Encoder) {
        self.inverse_binds.encode(out);
        self.rest_joints.encode(out);
        self.influences_per_vertex.encode(out);
        out.plain_items(&self.influences);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self {
            inverse_binds: input.read()?,
            rest_joints: input.read()?,
            influences_per_vertex: input.read()?,
            influences: input.plain_items()?,
        })
    }
}

impl Codec for Affine3A {
    fn encode(&self, out: &mut Encoder) {
        out.floats(&self.to_cols_array());
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self::from_cols_array(&input.floats()?))
    }
}

impl Codec for MorphTarget {
    fn encode(&self, out: &mut Encoder) {
        self.name.encode(out);
        out.floats(&[self.weight]);
        out.plain_items(&self.vertices);
        out.plain_items(&self.positions);
        out.plain_items(&self.normals);
    }

    fn decode(input: &mut Decoder<'_>) -> Result<Self, DecodeError> {
        Ok(Self {
            name: input.read()?,
            weight: input.floats::<1>()?[0],
            vertices: input.plain_items()?,
            positions: input.plain_items()?,
            normals: input.plain_items()?,
        })
    }
}
