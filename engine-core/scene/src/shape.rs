use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};

use crate::{MeshData, Vertex};

/// A built-in mesh, centred on the origin. Each fills a one-metre cube, but a plane is flat and a capsule half as wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Capsule,
    Plane,
    Wedge,
}

const SEGMENTS: u32 = 32;
const STEPS_PER_QUARTER: u32 = 8;

/// A point of an outline to be turned about Y: its radius and height, then its normal in the same terms.
type OutlinePoint = (Vec2, Vec2);

impl Shape {
    pub const ALL: [Self; 7] =
        [Self::Cube, Self::Sphere, Self::Cylinder, Self::Cone, Self::Capsule, Self::Plane, Self::Wedge];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cube => "Cube",
            Self::Sphere => "Sphere",
            Self::Cylinder => "Cylinder",
            Self::Cone => "Cone",
            Self::Capsule => "Capsule",
            Self::Plane => "Plane",
            Self::Wedge => "Wedge",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|shape| shape.name() == name)
    }

    pub fn mesh(self) -> MeshData {
        let mut mesh = MeshData::default();
        let [top, bottom] = [Vec2::new(0.0, 0.5), Vec2::new(0.0, -0.5)];
        let [top_rim, bottom_rim] = [Vec2::new(0.5, 0.5), Vec2::new(0.5, -0.5)];
        match self {
            Self::Cube => {
                for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
                    add_square(&mut mesh, normal * 0.5, normal);
                }
            }
            Self::Plane => add_square(&mut mesh, Vec3::ZERO, Vec3::Y),
            Self::Wedge => add_wedge(&mut mesh),
            Self::Sphere => revolve(&mut mesh, &rounded_outline(0.5)),
            Self::Capsule => revolve(&mut mesh, &rounded_outline(0.25)),
            Self::Cylinder => {
                for (from, to) in [(top, top_rim), (top_rim, bottom_rim), (bottom_rim, bottom)] {
                    revolve(&mut mesh, &straight_outline(from, to));
                }
            }
            Self::Cone => {
                for (from, to) in [(top, bottom_rim), (bottom_rim, bottom)] {
                    revolve(&mut mesh, &straight_outline(from, to));
                }
            }
        }
        mesh.parts.push(0..mesh.indices.len() as u32);
        mesh
    }
}

fn vertex(position: Vec3, normal: Vec3, uv: [f32; 2]) -> Vertex {
    Vertex { position: position.into(), normal: normal.into(), uv, color: [u8::MAX; 4] }
}

/// Adds a flat face of three or four corners, given counter-clockwise from the bottom left of its texture.
fn add_face(mesh: &mut MeshData, corners: &[Vec3]) {
    let first = mesh.vertices.len() as u32;
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
    let uvs = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    mesh.vertices.extend(corners.iter().zip(uvs).map(|(corner, uv)| vertex(*corner, normal, uv)));
    mesh.indices.extend((2..corners.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
}

fn add_square(mesh: &mut MeshData, center: Vec3, normal: Vec3) {
    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z } * 0.5;
    let right = up.cross(normal);
    add_face(mesh, &[center - right - up, center + right - up, center + right + up, center - right + up]);
}

/// A ramp that rises towards -Z.
fn add_wedge(mesh: &mut MeshData) {
    let side = |x| [Vec3::new(x, -0.5, 0.5), Vec3::new(x, -0.5, -0.5), Vec3::new(x, 0.5, -0.5)];
    let (left, right) = (side(-0.5), side(0.5));
    add_square(mesh, Vec3::NEG_Y * 0.5, Vec3::NEG_Y);
    add_square(mesh, Vec3::NEG_Z * 0.5, Vec3::NEG_Z);
    add_face(mesh, &[left[0], right[0], right[2], left[2]]);
    add_face(mesh, &right);
    add_face(mesh, &[left[1], left[0], left[2]]);
}

fn straight_outline(from: Vec2, to: Vec2) -> [OutlinePoint; 2] {
    let normal = (to - from).perp().normalize();
    [(from, normal), (to, normal)]
}

/// Two quarter circles at the ends of a one-metre axis.
fn rounded_outline(radius: f32) -> Vec<OutlinePoint> {
    let point = |step: u32, height: f32| {
        let (sine, cosine) = (step as f32 / STEPS_PER_QUARTER as f32 * FRAC_PI_2).sin_cos();
        let normal = Vec2::new(if sine < 1e-5 { 0.0 } else { sine }, cosine);
        (normal * radius + Vec2::Y * height, normal)
    };
    let upper = (0..=STEPS_PER_QUARTER).map(|step| point(step, 0.5 - radius));
    let lower = (STEPS_PER_QUARTER..=2 * STEPS_PER_QUARTER).map(|step| point(step, radius - 0.5));
    let mut outline: Vec<_> = upper.chain(lower).collect();
    outline.dedup();
    outline
}

/// Turns an outline that runs from top to bottom about Y.
fn revolve(mesh: &mut MeshData, outline: &[OutlinePoint]) {
    let first = mesh.vertices.len() as u32;
    for &(point, normal) in outline {
        mesh.vertices.extend((0..=SEGMENTS).map(|segment| {
            let turn = segment as f32 / SEGMENTS as f32;
            let (sine, cosine) = (turn * TAU).sin_cos();
            let around = |v: Vec2| Vec3::new(v.x * sine, v.y, v.x * cosine);
            let position = around(point);
            let is_cap = outline.iter().all(|(other, _)| other.y == point.y);
            let uv = if is_cap { [position.x + 0.5, position.z + 0.5] } else { [turn, 0.5 - point.y] };
            vertex(position, around(normal), uv)
        }));
    }
    for (ring, pair) in (0..).zip(outline.windows(2)) {
        for segment in 0..SEGMENTS {
            let upper = first + ring * (SEGMENTS + 1) + segment;
            let lower = upper + SEGMENTS + 1;
            if pair[1].0.x > 0.0 {
                mesh.indices.extend([upper, lower, lower + 1]);
            }
            if pair[0].0.x > 0.0 {
                mesh.indices.extend([upper, lower + 1, upper + 1]);
            }
        }
    }
}
