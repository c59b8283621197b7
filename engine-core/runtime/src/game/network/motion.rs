//! Poses, packed small for datagrams: about 20 bytes each.
//!
//! Each has an id with two flags, a position, and a rotation and a scale unless those are the identity. A rotation is
//! its three smallest parts, at 15 bits each.

use std::f32::consts::SQRT_2;

use glam::{Quat, Vec3, Vec4};
use loam_scene::Transform;

use super::protocol::{Id, tag};

const HAS_ROTATION: u64 = 1;
const HAS_SCALE: u64 = 2;
/// What a part of 0 is stored as, so that it stays exactly 0.
const MIDDLE: f32 = 16383.0;

/// The start of a datagram, to which packed poses are added.
pub(super) fn begin(step: u64) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(super::MOST_DATAGRAM_BYTES);
    bytes.push(tag::MOTION);
    write_number(&mut bytes, step);
    bytes
}

pub(super) fn pack(bytes: &mut Vec<u8>, id: Id, pose: &Transform) {
    let (has_rotation, has_scale) = (pose.rotation != Quat::IDENTITY, pose.scale != Vec3::ONE);
    write_number(bytes, (id << 2) | (u64::from(has_rotation) * HAS_ROTATION) | (u64::from(has_scale) * HAS_SCALE));
    let vectors = [Some(pose.position), has_scale.then_some(pose.scale)];
    bytes.extend(vectors.iter().flatten().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
    if has_rotation {
        let parts = Vec4::from(pose.rotation).normalize_or(Vec4::W);
        let largest = parts.abs().max_position();
        let parts = parts * parts[largest].signum() * SQRT_2;
        let stored =
            (0..4).filter(|index| *index != largest).map(|index| ((parts[index] + 1.0) * MIDDLE).round() as u64);
        bytes.extend(&stored.fold(largest as u64, |bits, part| bits << 15 | part).to_le_bytes()[..6]);
    }
}

/// The step and the poses of a datagram, after its tag.
pub(super) fn unpack(mut bytes: &[u8]) -> Option<(u64, Vec<(Id, Transform)>)> {
    let (step, mut poses) = (read_number(&mut bytes)?, Vec::new());
    while !bytes.is_empty() {
        let (head, position) = (read_number(&mut bytes)?, read_vector(&mut bytes)?);
        let scale = if head & HAS_SCALE > 0 { read_vector(&mut bytes)? } else { Vec3::ONE };
        let rotation = if head & HAS_ROTATION > 0 { read_rotation(&mut bytes)? } else { Quat::IDENTITY };
        poses.push((head >> 2, Transform { position, rotation, scale }));
    }
    Some((step, poses))
}

fn write_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(9).position(|byte| *byte < 0x80)? + 1;
    Some(bytes.split_off(..length)?.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}

fn read_vector(bytes: &mut &[u8]) -> Option<Vec3> {
    let (parts, _) = bytes.split_off(..12)?.as_chunks();
    Some(Vec3::from_array([0, 1, 2].map(|index| f32::from_le_bytes(parts[index])))).filter(|vector| vector.is_finite())
}

fn read_rotation(bytes: &mut &[u8]) -> Option<Quat> {
    let bits = bytes.split_off(..6)?.iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
    let (largest, mut parts) = ((bits >> 45) as usize & 3, Vec4::ZERO);
    for (index, shift) in (0..4).filter(|index| *index != largest).zip([30, 15, 0]) {
        parts[index] = ((bits >> shift & 0x7fff) as f32 / MIDDLE - 1.0) / SQRT_2;
    }
    parts[largest] = (1.0 - parts.length_squared()).max(0.0).sqrt();
    Some(Quat::from_vec4(parts.normalize_or(Vec4::W)))
}
