use glam::{Vec2, Vec3, Vec3A};
use loam_scene::Bounds;
use smallvec::SmallVec;

use crate::Camera;

/// The space that a camera sees through a rectangle of its picture.
pub(crate) struct Frustum {
    eye: Vec3A,
    /// An inward normal, and the height of the eye above that plane.
    planes: [(Vec3A, f32); 6],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlap {
    Outside,
    /// Also the answer for some boxes that lie just outside a corner.
    Partly,
    Inside,
}

impl Frustum {
    pub(crate) fn whole(camera: &Camera, aspect: f32) -> Self {
        Self::through(camera, aspect, Vec2::NEG_ONE, Vec2::ONE)
    }

    pub(crate) fn through(camera: &Camera, aspect: f32, ndc_min: Vec2, ndc_max: Vec2) -> Self {
        let (min, max) = (ndc_min * camera.half_extent(aspect), ndc_max * camera.half_extent(aspect));
        let side = |inward: Vec3, edge: f32| {
            if camera.is_perspective() { (inward + Vec3::Z * edge, 0.0) } else { (inward, -edge) }
        };
        let planes = [
            side(Vec3::X, min.x),
            side(Vec3::NEG_X, -max.x),
            side(Vec3::Y, min.y),
            side(Vec3::NEG_Y, -max.y),
            (Vec3::NEG_Z, -camera.lens.near),
            (Vec3::Z, camera.lens.far),
        ];
        let planes = planes.map(|(normal, height)| (Vec3A::from(camera.rotation * normal), height));
        Self { eye: camera.position.into(), planes }
    }

    pub(crate) fn overlap(&self, bounds: &Bounds) -> Overlap {
        let (min, max) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        let (center, half) = ((min + max) * 0.5 - self.eye, (max - min) * 0.5);
        let mut overlap = Overlap::Inside;
        for (normal, eye_height) in &self.planes {
            let (height, reach) = (normal.dot(center) + eye_height, normal.abs().dot(half));
            if height < -reach {
                return Overlap::Outside;
            } else if height < reach {
                overlap = Overlap::Partly;
            }
        }
        overlap
    }

    /// Whether any of the triangle is left after cutting it by every plane.
    pub(crate) fn touches(&self, triangle: [Vec3; 3]) -> bool {
        let mut polygon: SmallVec<[Vec3A; 9]> = triangle.iter().map(|&corner| Vec3A::from(corner) - self.eye).collect();
        for (normal, eye_height) in &self.planes {
            let mut kept = SmallVec::new();
            for (index, &from) in polygon.iter().enumerate() {
                let to = polygon[(index + 1) % polygon.len()];
                let (from_height, to_height) = (normal.dot(from) + eye_height, normal.dot(to) + eye_height);
                if from_height >= 0.0 {
                    kept.push(from);
                }
                if from_height * to_height < 0.0 {
                    kept.push(from.lerp(to, from_height / (from_height - to_height)));
                }
            }
            if kept.is_empty() {
                return false;
            }
            polygon = kept;
        }
        true
    }
}
