//! Sprout, the platformer's hero: a skinned model with morph targets and clips, made of stretched balls and sines.

mod body;
mod clips;

use glam::Vec3;
use loam_formats::{Model, Node};
use loam_scene::Transform;

/// The joints of a model that faces -Z, parents first.
struct Skeleton(Vec<Joint>);

struct Joint {
    name: String,
    parent: Option<usize>,
    /// In the model, at rest. No joint is turned at rest.
    place: Vec3,
}

/// The ending of a joint's name, and the sign of its X.
const SIDES: [(&str, f32); 2] = [("l", -1.0), ("r", 1.0)];

pub(super) fn model() -> Model {
    let skeleton = Skeleton::new();
    let node = |(index, joint): (usize, &Joint)| Node {
        transform: Transform { position: skeleton.offset(index), ..Transform::IDENTITY },
        ..Node::new(joint.name.clone(), joint.parent)
    };
    let mut nodes = Vec::from_iter(skeleton.0.iter().enumerate().map(node));
    let (mesh, materials) = body::mesh(&skeleton);
    let clips = clips::all(&skeleton, nodes.len());
    nodes.push(Node { mesh: Some(0), joints: (0..nodes.len()).collect(), ..Node::new("Body".to_owned(), None) });
    Model { nodes, meshes: vec![mesh], materials, clips, ..Model::default() }
}

impl Skeleton {
    fn new() -> Self {
        let mut skeleton = Self(vec![Joint { name: "root".to_owned(), parent: None, place: Vec3::ZERO }]);
        let mut chain = |parent: &str, joints: &[(&str, [f32; 3])], (ending, side): (&str, f32)| {
            let mut parent = skeleton.find(parent);
            for (name, [x, y, z]) in joints {
                let name = if ending.is_empty() { (*name).to_owned() } else { format!("{name}.{ending}") };
                skeleton.0.push(Joint { name, parent: Some(parent), place: Vec3::new(x * side, *y, *z) });
                parent = skeleton.0.len() - 1;
            }
        };
        let spine = [
            ("hips", [0.0, 0.4, 0.0]),
            ("chest", [0.0, 0.62, 0.0]),
            ("stalk", [0.0, 1.1, 0.0]),
            ("bud", [0.0, 1.25, 0.0]),
        ];
        chain("root", &spine, ("", 1.0));
        chain("chest", &[("pack", [0.0, 0.85, 0.36])], ("", 1.0));
        for side in SIDES {
            chain("bud", &[("leaf", [0.01, 1.35, 0.0])], side);
            chain(
                "chest",
                &[("arm", [0.38, 0.68, 0.0]), ("forearm", [0.54, 0.68, 0.0]), ("hand", [0.69, 0.68, 0.0])],
                side,
            );
            chain(
                "hips",
                &[("thigh", [0.18, 0.38, 0.0]), ("shin", [0.18, 0.23, 0.0]), ("foot", [0.18, 0.1, 0.0])],
                side,
            );
        }
        skeleton
    }

    fn find(&self, name: &str) -> usize {
        self.0.iter().position(|joint| joint.name == name).unwrap_or_else(|| unreachable!("there is no joint {name}"))
    }

    /// From its parent.
    fn offset(&self, index: usize) -> Vec3 {
        let joint = &self.0[index];
        joint.place - joint.parent.map_or(Vec3::ZERO, |parent| self.0[parent].place)
    }
}
