use glam::{Affine3A, Mat3A, Vec3, Vec3A};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The smallest box that holds this one after `matrix`.
    #[must_use]
    pub fn transformed(&self, matrix: &Affine3A) -> Self {
        let center = matrix.transform_point3(self.center());
        let half = Vec3::from(Mat3A::abs(&matrix.matrix3) * Vec3A::from(self.size() * 0.5));
        Self { min: center - half, max: center + half }
    }
}
