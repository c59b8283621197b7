//! Sprout's mesh and materials.

use glam::{Affine3A, Quat, Vec3, vec3};
use loam_formats::{Material, Mesh};
use loam_scene::{Color, Influence, MeshData, MorphTarget, Pose, Record, Shape, Skin};

use super::{SIDES, Skeleton};

/// The indices of the morph targets.
pub(super) const BLINK: u32 = 0;
pub(super) const SHOUT: u32 = 1;

#[derive(Clone, Copy)]
enum Paint {
    Coat,
    Cream,
    Canvas,
    Leaf,
    Ink,
    Blush,
}

/// For each paint: its name, colour, glow and roughness.
const PAINTS: [(&str, [u8; 3], [u8; 3], f64); 6] = [
    ("Coat", [0xFF, 0x6F, 0x61], [0x30, 0x10, 0x0C], 0.8),
    ("Cream", [0xFF, 0xF6, 0xE3], [0x5C, 0x56, 0x48], 1.0),
    ("Canvas", [0x2B, 0xB5, 0xC9], [0, 0, 0], 1.0),
    ("Leaf", [0x4C, 0xC2, 0x5A], [0x0C, 0x28, 0x10], 0.7),
    ("Ink", [0x2A, 0x23, 0x38], [0, 0, 0], 0.3),
    ("Blush", [0xFF, 0xA3, 0xB0], [0x48, 0x22, 0x2E], 1.0),
];

/// How a piece hangs on the skeleton: on one joint up to a point, and on another from a second point on.
#[derive(Clone, Copy)]
struct Bend([(usize, Vec3); 2]);

#[derive(Default)]
struct Builder {
    mesh: MeshData,
    influences: Vec<Influence>,
    /// For each paint.
    triangles: [Vec<u32>; PAINTS.len()],
}

pub(super) fn mesh(skeleton: &Skeleton) -> (Mesh, Vec<Material>) {
    let bend = |a: &str, from, b: &str, to| Bend([(skeleton.find(a), from), (skeleton.find(b), to)]);
    let rigid = |joint: &str| bend(joint, Vec3::ZERO, joint, Vec3::Y);
    let trunk = bend("hips", Vec3::Y * 0.3, "chest", Vec3::Y * 0.75);
    let mut body = Builder::default();
    body.mesh.morphs =
        ["blink", "shout"].map(|name| MorphTarget { name: name.into(), ..MorphTarget::default() }).into();

    body.ball(Paint::Coat, trunk, vec3(0.0, 0.7, 0.0), vec3(0.86, 0.88, 0.78));
    body.ball(Paint::Cream, trunk, vec3(0.0, 0.76, -0.19), vec3(0.64, 0.52, 0.5));
    let (mouth, centre) = (body.mesh.vertices.len(), vec3(0.0, 0.69, -0.425));
    body.ball(Paint::Ink, trunk, centre, vec3(0.12, 0.035, 0.04));
    for vertex in &mut body.mesh.vertices[mouth..] {
        vertex.position[1] += vertex.position[0].powi(2) * 7.0;
    }
    body.morph(SHOUT, mouth, |at| vec3(at.x * 0.2, (at.y - centre.y - 0.02).min(0.0) * 1.3, 0.0));
    body.ball(Paint::Leaf, bend("stalk", Vec3::Y * 1.15, "bud", Vec3::Y * 1.33), Vec3::Y * 1.2, vec3(0.06, 0.36, 0.06));
    body.ball(Paint::Canvas, rigid("pack"), vec3(0.0, 0.64, 0.41), vec3(0.52, 0.48, 0.3));
    body.ball(Paint::Cream, rigid("pack"), vec3(0.0, 0.66, 0.555), Vec3::splat(0.08));
    let bedroll = Affine3A::from_scale_rotation_translation(
        vec3(0.34, 0.6, 0.34),
        Quat::from_rotation_z(90_f32.to_radians()),
        vec3(0.0, 0.9, 0.42),
    );
    body.add(Shape::Capsule, Paint::Cream, rigid("pack"), bedroll);

    for (ending, side) in SIDES {
        let [leaf, arm, forearm, hand, thigh, shin, foot] =
            ["leaf", "arm", "forearm", "hand", "thigh", "shin", "foot"].map(|name| format!("{name}.{ending}"));
        let at = |x: f32, y, z| vec3(x * side, y, z);
        let (eye, centre) = (body.mesh.vertices.len(), at(0.13, 0.81, -0.408));
        body.ball(Paint::Ink, trunk, centre, vec3(0.085, 0.15, 0.06));
        body.morph(BLINK, eye, |at| vec3((at.x - centre.x) * 0.25, (centre.y - at.y) * 0.85, 0.0));
        let glint = body.mesh.vertices.len();
        body.ball(Paint::Cream, trunk, centre + vec3(0.012, 0.035, -0.022), Vec3::splat(0.03));
        body.morph(BLINK, glint, |at| centre - at);
        let cheek = Affine3A::from_scale_rotation_translation(
            vec3(0.11, 0.07, 0.03),
            Quat::from_rotation_y(-0.6 * side),
            at(0.205, 0.705, -0.372),
        );
        body.add(Shape::Sphere, Paint::Blush, trunk, cheek);

        let blade = bend("bud", at(-0.02, 0.0, 0.0), &leaf, at(0.2, 0.0, 0.0));
        body.ball(Paint::Leaf, blade, at(0.2, 1.36, 0.0), vec3(0.42, 0.06, 0.24));
        let elbow = bend(&arm, at(0.46, 0.0, 0.0), &forearm, at(0.6, 0.0, 0.0));
        body.ball(Paint::Coat, elbow, at(0.5, 0.68, 0.0), vec3(0.46, 0.16, 0.16));
        body.ball(Paint::Cream, rigid(&hand), at(0.71, 0.68, 0.0), Vec3::splat(0.18));
        let knee = bend(&thigh, Vec3::Y * 0.3, &shin, Vec3::Y * 0.17);
        body.ball(Paint::Coat, knee, at(0.18, 0.28, 0.0), vec3(0.17, 0.46, 0.17));
        body.ball(Paint::Canvas, rigid(&foot), at(0.18, 0.08, -0.05), vec3(0.23, 0.17, 0.34));
    }
    (body.finish(skeleton), PAINTS.map(material).into())
}

fn material((name, color, glow, roughness): (&str, [u8; 3], [u8; 3], f64)) -> Material {
    let [color, glow] =
        [color, glow].map(|bytes| bytes.map(|byte| f32::from(byte) / 255.0)).map(|[r, g, b]| Color::rgb(r, g, b));
    let values = Record::EMPTY.with("color", color).with("emissive", glow).with("roughness", roughness);
    Material { name: name.to_owned(), values, textures: Vec::new() }
}

impl Builder {
    fn ball(&mut self, paint: Paint, bend: Bend, centre: Vec3, size: Vec3) {
        self.add(Shape::Sphere, paint, bend, Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, centre));
    }

    fn add(&mut self, shape: Shape, paint: Paint, Bend([(first, from), (second, to)]): Bend, matrix: Affine3A) {
        let (piece, start) = (shape.mesh().posed(matrix, &Pose::default()), self.mesh.vertices.len() as u32);
        for vertex in &piece.vertices {
            let along =
                ((Vec3::from(vertex.position) - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            let share = along * along * (3.0 - 2.0 * along);
            let mut pair = [(first, 1.0 - share), (second, share)];
            pair.sort_by(|a, b| b.1.total_cmp(&a.1));
            self.influences.extend(pair.map(|(joint, weight)| Influence { joint: joint as u32, weight }));
        }
        self.mesh.vertices.extend(piece.vertices);
        self.triangles[paint as usize].extend(piece.indices.iter().map(|index| index + start));
    }

    /// Has a target move the vertices from `first` on.
    fn morph(&mut self, target: u32, first: usize, offset: impl Fn(Vec3) -> Vec3) {
        let target = &mut self.mesh.morphs[target as usize];
        for (index, vertex) in self.mesh.vertices.iter().enumerate().skip(first) {
            target.vertices.push(index as u32);
            target.positions.push(offset(vertex.position.into()).into());
        }
    }

    fn finish(self, skeleton: &Skeleton) -> Mesh {
        let Self { mut mesh, influences, triangles } = self;
        for part in triangles {
            mesh.parts.push(mesh.indices.len() as u32..(mesh.indices.len() + part.len()) as u32);
            mesh.indices.extend(part);
        }
        let rest_joints = Vec::from_iter(skeleton.0.iter().map(|joint| Affine3A::from_translation(joint.place)));
        let inverse_binds = rest_joints.iter().map(Affine3A::inverse).collect();
        mesh.skin = Some(Skin { inverse_binds, rest_joints, influences_per_vertex: 2, influences });
        Mesh { name: "Sprout".to_owned(), data: mesh, materials: (0..PAINTS.len()).map(Some).collect() }
    }
}
