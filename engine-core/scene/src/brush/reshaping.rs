//! Moving faces, edges and vertices. Each solid that is touched becomes the hull of its moved vertices.

use glam::DVec3;

use super::forms::prism;
use super::hull::hull;
use super::solid::distinct;
use super::{Brush, Face, NEAR, Result, Solid, refuse};

impl Brush {
    /// Moves a face outwards, with all of its [surface](Self::surface), so that no gap opens between solids.
    pub fn with_face_moved(&self, face: usize, distance: f64) -> Result<Self> {
        let surface = self.surface(face)?;
        let offset = surface[0].normal() * distance;
        let moved = |solid: &Solid| {
            let own = distinct(solid.faces().iter().filter(|face| surface.iter().any(|it| std::ptr::eq(*it, *face))));
            solid.with_moved(|vertex| own.contains(&vertex), offset)
        };
        Self::new(self.solids.iter().map(moved).collect::<Result<_>>()?)
    }

    /// Moves every vertex that is in line with an edge.
    pub fn with_edge_moved(&self, [from, to]: [DVec3; 2], offset: DVec3) -> Result<Self> {
        let is_in_line = |vertex: DVec3| (vertex - from).reject_from(to - from).length() < NEAR;
        if !self.faces().flat_map(Face::edges).any(|edge| edge.into_iter().all(is_in_line)) {
            return refuse(format!("The brush has no edge from {from} to {to}"));
        }
        self.with_moved(is_in_line, offset)
    }

    pub fn with_vertex_moved(&self, at: DVec3, offset: DVec3) -> Result<Self> {
        let is_there = |vertex: DVec3| vertex.distance(at) < NEAR;
        if !self.vertices().into_iter().any(is_there) {
            return refuse(format!("The brush has no vertex at {at}"));
        }
        self.with_moved(is_there, offset)
    }

    /// Grows a new solid out of one face, or with a negative distance presses the face's outline in.
    pub fn extruded(&self, face: usize, distance: f64) -> Result<Self> {
        let face = self.face(face)?;
        let grown = prism(face.corners().iter().copied(), face.normal() * distance)?;
        let grown = Self::new(vec![grown])?.painted(None, face.material())?;
        if distance < 0.0 {
            return self.cut_by(&grown);
        }
        Self::new([self.solids.clone(), grown.solids_outside(self)?].concat())
    }

    fn with_moved(&self, is_moved: impl Fn(DVec3) -> bool, offset: DVec3) -> Result<Self> {
        Self::new(self.solids.iter().map(|solid| solid.with_moved(&is_moved, offset)).collect::<Result<_>>()?)
    }
}

impl Solid {
    fn with_moved(&self, is_moved: impl Fn(DVec3) -> bool, offset: DVec3) -> Result<Self> {
        let moved = Vec::from_iter(self.vertices().into_iter().filter(|vertex| is_moved(*vertex)));
        if moved.is_empty() {
            return Ok(self.clone());
        }
        let bent = self.mapped(|vertex| if moved.contains(&vertex) { vertex + offset } else { vertex });
        let wrapped = hull(bent.vertices())?;
        let is_buried = |vertex: &DVec3| wrapped.faces().iter().all(|face| face.height_of(vertex + offset) < -NEAR);
        if bent.volume() <= 0.0 {
            return refuse("The brush would turn inside out");
        } else if moved.iter().any(is_buried) {
            return refuse("The brush would have a solid that is not convex");
        }
        // A face takes the material of the old one that it has most in common with.
        let inherit = |new: &Face| {
            let likeness = |old: &&Face| {
                let shared = old.corners().iter().filter(|corner| new.corners().contains(corner)).count();
                shared as f64 + old.normal().dot(new.normal())
            };
            let old = bent.faces().iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            Face::new(new.corners().to_vec(), old.and_then(Face::material))
        };
        Ok(wrapped.faces().iter().map(inherit).collect())
    }
}
