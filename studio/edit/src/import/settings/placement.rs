//! Scaling, turning and moving a whole model. The scale goes into every length, so that no entity is left scaled and
//! whatever is attached to one keeps its size. The turn and the move go into the top nodes and their keys.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use loam_scene::animation::{Channel, ClipData, Interpolation};
use loam_scene::{Bounds, Class, Entity, MeshData, Record, Transform, Value, builtin};

use crate::Asset;
use crate::import::model::ROOT;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    pub(super) scale: f32,
    turn: Quat,
    offset: Vec3,
}

impl Placement {
    pub(super) const IDENTITY: Self = Self { scale: 1.0, turn: Quat::IDENTITY, offset: Vec3::ZERO };

    pub(super) fn of(model: &Asset) -> Self {
        Self::new(&model.values, &model.extent)
    }

    pub(super) fn new(settings: &Record, extent: &Record) -> Self {
        let setting = |name| builtin::MODEL_IMPORT.value(settings, name);
        let scale = setting("scale").as_number().unwrap_or(1.0) as f32;
        let upright = match setting("upAxis").as_str() {
            Some("Z") => Quat::from_rotation_x(-FRAC_PI_2),
            Some("-Z") => Quat::from_rotation_x(FRAC_PI_2),
            Some("X") => Quat::from_rotation_z(FRAC_PI_2),
            Some("-X") => Quat::from_rotation_z(-FRAC_PI_2),
            Some("-Y") => Quat::from_rotation_x(PI),
            _ => Quat::IDENTITY,
        };
        let turn = match setting("frontAxis").as_str() {
            Some("Z") => Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) * upright,
            Some("X") => Quat::from_rotation_y(FRAC_PI_2) * upright,
            Some("-X") => Quat::from_rotation_y(-FRAC_PI_2) * upright,
            _ => upright,
        };
        let corner =
            |name| Bounds::point(turn * extent.get(name).and_then(Value::as_vector).unwrap_or_default() * scale);
        let bounds = corner("min").union(corner("max"));
        let pivot = match setting("pivot").as_str() {
            Some("Center") => bounds.center(),
            Some("BottomCenter") => bounds.center().with_y(bounds.min.y),
            Some("TopCenter") => bounds.center().with_y(bounds.max.y),
            Some("BottomCorner") => bounds.min,
            _ => Vec3::ZERO,
        };
        Self { scale, turn, offset: Vec3::ZERO - pivot }
    }

    /// All that tells it from another.
    pub(super) fn numbers(self) -> Vec<f32> {
        [&[self.scale][..], &self.turn.to_array(), &self.offset.to_array()].concat()
    }

    /// `None` if its position is no longer finite.
    pub(super) fn entity(self, row: &Entity) -> Option<Entity> {
        let (local, scale) = (self.for_node(row.parent == Some(ROOT)).transform(row.local()), self.scale);
        let mut row = Entity { transform: local.difference_from(&Transform::IDENTITY), ..row.clone() };
        for component in &mut row.components {
            if component.class == builtin::LIGHT.id {
                component.values = scaled(&component.values, &builtin::LIGHT, &["range"], scale);
            } else if component.class == builtin::CAMERA.id {
                component.values = scaled(&component.values, &builtin::CAMERA, &["size", "near", "far"], scale);
            }
        }
        local.position.is_finite().then_some(row)
    }

    pub(super) fn apply_to_clip(self, clip: &mut ClipData) {
        for node in &mut clip.nodes {
            node.rest = self.for_node(node.parent.is_none()).transform(node.rest);
        }
        for track in &mut clip.tracks {
            let Self { scale, turn, offset } = self.for_node(clip.nodes[track.node].parent.is_none());
            let is_cubic = track.interpolation == Interpolation::Cubic;
            for (index, numbers) in track.values.chunks_exact_mut(track.channel.width()).enumerate() {
                let is_slope = is_cubic && index % 3 != 1;
                match track.channel {
                    Channel::Position => {
                        let moved =
                            turn * Vec3::from_slice(numbers) * scale + if is_slope { Vec3::ZERO } else { offset };
                        moved.write_to_slice(numbers);
                    }
                    Channel::Rotation => (turn * Quat::from_slice(numbers)).write_to_slice(numbers),
                    Channel::Scale | Channel::Weight(_) => {}
                }
            }
        }
    }

    fn transform(self, local: Transform) -> Transform {
        let position = self.turn * local.position * self.scale + self.offset;
        Transform { position, rotation: self.turn * local.rotation, ..local }
    }

    fn for_node(self, is_top: bool) -> Self {
        if is_top { self } else { Self { scale: self.scale, ..Self::IDENTITY } }
    }
}

/// Tells whether every length is still finite.
pub(super) fn scale_mesh(mesh: &mut MeshData, scale: f32) -> bool {
    let positions = mesh.vertices.iter_mut().map(|vertex| &mut vertex.position);
    let points = positions.chain(mesh.morphs.iter_mut().flat_map(|morph| &mut morph.positions));
    let joints = mesh.skin.iter_mut().flat_map(|skin| skin.inverse_binds.iter_mut().chain(&mut skin.rest_joints));
    let mut lengths = points.chain(joints.map(|matrix| matrix.translation.as_mut())).flatten();
    lengths.all(|length| {
        *length *= scale;
        length.is_finite()
    })
}

/// Only what the file gave is scaled, since a default is right in metres already.
fn scaled(values: &Record, class: &Class, lengths: &[&str], scale: f32) -> Record {
    let scale_one = |name: &&str| {
        let (field, length) = (class.field(name)?, values.get(name)?.as_number()? * f64::from(scale));
        Some((field.name.clone(), length.clamp(field.min.unwrap_or(0.0), field.max.unwrap_or(f64::MAX)).into()))
    };
    values.overlay(&lengths.iter().filter_map(scale_one).collect())
}
