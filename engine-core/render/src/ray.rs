use glam::Vec3;
use loam_scene::Bounds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    /// One metre long.
    pub direction: Vec3,
}

/// How far past its edges a triangle counts as hit, so that no ray slips between two neighbours.
const EDGE_TOLERANCE: f32 = 1e-5;

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The distance at which the ray enters the box, which is 0 from inside.
    pub(crate) fn enters(&self, bounds: &Bounds) -> Option<f32> {
        // The margin covers rounding, and keeps a ray that runs along a face from dividing zero by zero.
        let margin = 1e-4 + 1e-6 * bounds.min.abs().max(bounds.max.abs()).max_element();
        let to_min = (bounds.min - margin - self.origin) / self.direction;
        let to_max = (bounds.max + margin - self.origin) / self.direction;
        let entry = to_min.min(to_max).max_element().max(0.0);
        (entry <= to_min.max(to_max).min_element()).then_some(entry)
    }

    /// The distance at which the ray meets either side of the triangle.
    pub(crate) fn meets(&self, [a, b, c]: [Vec3; 3]) -> Option<f32> {
        let (first_edge, second_edge, from_corner) = (b - a, c - a, self.origin - a);
        let (across, along) = (self.direction.cross(second_edge), from_corner.cross(first_edge));
        let scale = first_edge.dot(across).recip();
        let (u, v) = (from_corner.dot(across) * scale, self.direction.dot(along) * scale);
        let distance = second_edge.dot(along) * scale;
        let inside = u >= -EDGE_TOLERANCE && v >= -EDGE_TOLERANCE && u + v <= 1.0 + EDGE_TOLERANCE;
        (inside && distance >= 0.0 && distance.is_finite()).then_some(distance)
    }
}
