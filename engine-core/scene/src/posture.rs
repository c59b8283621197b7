use glam::{Quat, Vec3};

use crate::Transform;

/// What animation shows in place of an entity's own values. It is never stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Posture {
    pub position: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub scale: Option<Vec3>,
    /// The index and weight of some morph targets.
    pub weights: Vec<(u32, f32)>,
}

impl Posture {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn over(&self, rest: Transform) -> Transform {
        Transform {
            position: self.position.unwrap_or(rest.position),
            rotation: self.rotation.unwrap_or(rest.rotation),
            scale: self.scale.unwrap_or(rest.scale),
        }
    }
}
