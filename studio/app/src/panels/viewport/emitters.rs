//! The lines that show where an emitter's particles are born, and which way they leave.

use glam::{Affine3A, Vec2, Vec3};
use loam_scene::billboards::EmitterShape;

use super::reach::{SIDES, circle};

/// Metres to which the ways are drawn.
const LENGTH: f32 = 1.0;

/// `spread` is in radians.
pub(super) fn lines(shape: EmitterShape, spread: f32, matrix: Affine3A) -> Vec<(Vec3, Vec3)> {
    let level = |way: Vec2| Vec3::new(way.x, 0.0, way.y);
    let fan = |radius: f32| {
        let rim = move |way| level(way) * (radius + spread.sin() * LENGTH) + Vec3::Y * spread.cos() * LENGTH;
        circle(rim).chain(SIDES.map(|side| (level(side) * radius, rim(side))))
    };
    let base = |radius: f32| circle(move |way| level(way) * radius);
    let lines: Vec<_> = match shape {
        EmitterShape::Point => fan(0.0).collect(),
        EmitterShape::Cone { radius } => base(radius).chain(fan(radius)).collect(),
        EmitterShape::Ring { radius } => {
            let outwards = SIDES.map(|side| (level(side) * radius, level(side) * (radius + LENGTH / 2.0)));
            base(radius).chain(outwards).collect()
        }
        EmitterShape::Sphere { radius } => {
            let upright = |across: Vec3| circle(move |way| (across * way.x + Vec3::Y * way.y) * radius);
            base(radius).chain(upright(Vec3::X)).chain(upright(Vec3::Z)).collect()
        }
        EmitterShape::Box { size } => {
            let corner = |index: usize, y| (level(SIDES[index % 4] + SIDES[(index + 1) % 4]).with_y(y)) * size / 2.0;
            let around = |index, y| (corner(index, y), corner(index + 1, y));
            let edges = |index| [around(index, -1.0), around(index, 1.0), (corner(index, -1.0), corner(index, 1.0))];
            (0..4).flat_map(edges).chain(fan(0.0)).collect()
        }
    };
    lines.into_iter().map(|(from, to)| (matrix.transform_point3(from), matrix.transform_point3(to))).collect()
}
