//! One convex solid, as flat faces whose shared corners are equal to the bit.

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

use super::NEAR;
use crate::Key;

#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    faces: Vec<Face>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    corners: Vec<DVec3>,
    normal: DVec3,
    material: Option<Key>,
}

pub(super) const MOST_VERTICES: usize = 256;
/// Metres from the entity.
const REACH: f64 = 100_000.0;
/// Metres by which a corner may miss its face's plane.
const SLACK: f64 = 1e-4;

impl Face {
    pub(super) fn new(corners: Vec<DVec3>, material: Option<Key>) -> Self {
        let normal = fan(&corners).map(|[a, b, c]| (b - a).cross(c - a)).sum::<DVec3>().normalize_or_zero();
        Self { corners, normal, material }
    }

    /// Another outline in its plane.
    pub(super) fn with_corners(&self, corners: Vec<DVec3>) -> Self {
        Self { corners, ..*self }
    }

    /// Anticlockwise, as seen from outside.
    pub fn corners(&self) -> &[DVec3] {
        &self.corners
    }

    pub fn normal(&self) -> DVec3 {
        self.normal
    }

    pub fn material(&self) -> Option<Key> {
        self.material
    }

    pub fn center(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
    }

    /// How far a point is in front of it.
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }
}

impl Solid {
    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    pub fn vertices(&self) -> Vec<DVec3> {
        distinct(&self.faces)
    }

    /// Negative for a solid that is inside out.
    pub fn volume(&self) -> f64 {
        let apex = self.faces.first().and_then(|face| face.corners.first()).copied().unwrap_or_default();
        let triangles = self.faces.iter().flat_map(|face| fan(&face.corners));
        triangles.map(|[a, b, c]| (a - apex).dot((b - apex).cross(c - apex)) / 6.0).sum()
    }

    pub(super) fn mapped(&self, place: impl Fn(DVec3) -> DVec3) -> Self {
        let map = |face: &Face| Face::new(face.corners.iter().copied().map(&place).collect(), face.material);
        self.faces.iter().map(map).collect()
    }

    pub(super) fn transformed(&self, matrix: DAffine3) -> Self {
        let mut solid = self.mapped(|point| matrix.transform_point3(point));
        for face in solid.faces.iter_mut().filter(|_| matrix.matrix3.determinant() < 0.0) {
            face.corners.reverse();
            face.normal = -face.normal;
        }
        solid
    }

    /// The face through which a line enters, and how far along the line it enters and leaves.
    pub(super) fn crossing(&self, origin: DVec3, direction: DVec3) -> Option<(usize, [f64; 2])> {
        let (mut entered, mut entry, mut exit) = (None, f64::NEG_INFINITY, f64::INFINITY);
        for (index, face) in self.faces.iter().enumerate() {
            let (height, climb) = (face.height_of(origin), face.normal.dot(direction));
            match -height / climb {
                _ if climb.abs() < 1e-12 && height > 1e-9 => return None,
                _ if climb.abs() < 1e-12 => {}
                distance if climb > 0.0 => exit = exit.min(distance),
                distance if distance > entry => (entered, entry) = (Some(index), distance),
                _ => {}
            }
        }
        Some((entered.filter(|_| entry <= exit)?, [entry, exit]))
    }

    pub(super) fn is_thin(&self) -> bool {
        let corners = || self.faces.iter().flat_map(|face| &face.corners);
        self.faces.iter().any(|face| face.normal != DVec3::ZERO && corners().all(|it| face.height_of(*it) > -NEAR))
    }

    /// Why it is not a closed convex solid, worded to follow "a solid that".
    pub(super) fn fault(&self) -> Option<String> {
        let (vertices, mut edges) = (self.vertices(), FxHashSet::default());
        if !vertices.iter().all(|vertex| vertex.is_finite()) {
            return Some("has a vertex that is not finite".to_owned());
        } else if !vertices.iter().all(|vertex| vertex.abs().cmple(DVec3::splat(REACH)).all()) {
            return Some(format!("reaches beyond {REACH} m"));
        } else if vertices.len() > MOST_VERTICES {
            return Some(format!("has more than {MOST_VERTICES} vertices"));
        }
        let is_closed = self.faces.iter().flat_map(Face::edges).all(|edge| edges.insert(edge.map(bits)))
            && edges.iter().all(|&[from, to]| from != to && edges.contains(&[to, from]))
            && vertices.len() + self.faces.len() == edges.len() / 2 + 2;
        let is_convex = |face: &Face| {
            face.corners.iter().all(|corner| face.height_of(*corner) > -SLACK)
                && vertices.iter().all(|vertex| face.height_of(*vertex) < SLACK)
        };
        let fault = if !is_closed {
            "is not closed"
        } else if self.faces.iter().any(|face| face.normal == DVec3::ZERO) {
            "has a face with no area"
        } else if !self.faces.iter().all(is_convex) {
            "is not convex"
        } else if self.is_thin() {
            "is flat"
        } else {
            return None;
        };
        Some(fault.to_owned())
    }
}

/// Unchecked: only a [`super::Brush`] vouches for its solids.
impl FromIterator<Face> for Solid {
    fn from_iter<T: IntoIterator<Item = Face>>(faces: T) -> Self {
        Self { faces: faces.into_iter().collect() }
    }
}

pub(super) fn bits(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

pub(super) fn distinct<'a>(faces: impl IntoIterator<Item = &'a Face>) -> Vec<DVec3> {
    let mut seen = FxHashSet::default();
    faces.into_iter().flat_map(|face| &face.corners).copied().filter(|corner| seen.insert(bits(*corner))).collect()
}

pub(super) fn bounds<'a>(faces: impl IntoIterator<Item = &'a Face>) -> [DVec3; 2] {
    let corners = faces.into_iter().flat_map(|face| &face.corners);
    corners.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[min, max], corner| [min.min(*corner), max.max(*corner)])
}

/// Whether two boxes come within `margin` of each other.
pub(super) fn meet(a: [DVec3; 2], b: [DVec3; 2], margin: f64) -> bool {
    (a[0] - b[1]).max(b[0] - a[1]).max_element() < margin
}

fn fan(corners: &[DVec3]) -> impl Iterator<Item = [DVec3; 3]> {
    corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]])
}
