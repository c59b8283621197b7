//! Clipping, subtracting and hollowing, which all come down to cutting a solid with a plane.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::solid::{bits, bounds, meet};
use super::{Brush, Face, NEAR, Result, Solid, check_counts, refuse};
use crate::Key;

#[derive(Clone, Copy)]
struct Plane {
    point: DVec3,
    normal: DVec3,
    /// For the face that the cut leaves.
    material: Option<Key>,
}

/// Metres within which a corner counts as on the plane.
const ON: f64 = 1e-7;

impl Brush {
    /// Without what lies on the side of a plane that its normal points to.
    pub fn clipped(&self, point: DVec3, normal: DVec3) -> Result<Self> {
        let plane = Plane::new(point, normal)?;
        Self::new(self.solids.iter().filter_map(|solid| solid.behind(plane)).collect())
    }

    /// With each solid that a plane crosses made into two.
    pub fn split(&self, point: DVec3, normal: DVec3) -> Result<Self> {
        let plane = Plane::new(point, normal)?;
        Self::new(self.solids.iter().flat_map(|it| [it.behind(plane), it.behind(plane.flipped())]).flatten().collect())
    }

    /// What lies outside `cutter`, if anything does.
    pub fn without(&self, cutter: &Self) -> Result<Option<Self>> {
        let solids = self.solids_outside(cutter)?;
        (!solids.is_empty()).then(|| Self::new(solids)).transpose()
    }

    /// As [`Self::without`], but refuses to leave nothing.
    pub fn cut_by(&self, cutter: &Self) -> Result<Self> {
        Self::new(self.solids_outside(cutter)?)
    }

    /// With walls of this thickness in place of each solid that has room for them.
    pub fn hollowed(&self, thickness: f64) -> Result<Self> {
        if thickness.is_nan() || thickness < 2.0 * NEAR {
            return refuse(format!("Walls must be at least {} m thick, not {thickness}", 2.0 * NEAR));
        }
        let mut walls = Vec::new();
        for solid in &self.solids {
            let inset = |face: &Face| Plane { point: face.center() - face.normal() * thickness, ..Plane::of(face) };
            walls.extend(solid.outside(solid.faces().iter().map(inset).collect()));
            check_counts(walls.len(), 0)?;
        }
        if walls == self.solids {
            return refuse(format!("The brush is too small for walls {thickness} m thick"));
        }
        Self::new(walls)
    }

    pub(super) fn solids_outside(&self, cutter: &Self) -> Result<Vec<Solid>> {
        let boxed = |solid: Solid| (bounds(solid.faces()), solid);
        let mut kept = Vec::from_iter(self.solids.iter().cloned().map(boxed));
        for knife in &cutter.solids {
            let reach = bounds(knife.faces());
            for (around, solid) in std::mem::take(&mut kept) {
                if meet(reach, around, -NEAR) {
                    kept.extend(solid.outside(knife.faces().iter().map(Plane::of).collect()).into_iter().map(boxed));
                } else {
                    kept.push((around, solid));
                }
                check_counts(kept.len(), 0)?;
            }
        }
        Ok(kept.into_iter().map(|(_, solid)| solid).collect())
    }
}

impl Solid {
    /// The pieces that are left when what lies behind all of the planes is taken away.
    fn outside(&self, mut planes: Vec<Plane>) -> Vec<Self> {
        // Upright cuts come first, so that a doorway leaves two posts and a lintel.
        planes.sort_by_key(|plane| (plane.normal.y.abs() * 1e3) as u32);
        let (mut rest, mut pieces) = (self.clone(), Vec::new());
        for plane in planes {
            let Some(within) = rest.behind(plane) else { return vec![self.clone()] };
            pieces.extend(rest.behind(plane.flipped()));
            rest = within;
        }
        pieces
    }

    /// The part behind a plane. A cut that would only shave a sliver off is not made, and no sliver is kept.
    fn behind(&self, plane: Plane) -> Option<Self> {
        let height = |point: DVec3| plane.normal.dot(point - plane.point);
        let heights = || self.faces().iter().flat_map(Face::corners).map(|corner| height(*corner));
        if heights().all(|height| height > -NEAR) {
            return None;
        } else if heights().all(|height| height < NEAR) {
            return Some(self.clone());
        }
        let trim = |face: &Face| {
            let mut corners = Vec::new();
            for [from, to] in face.edges() {
                corners.extend((height(from) <= ON).then_some(from));
                // Both faces of an edge must work out the very same point.
                let [low, high] = if height(from) < height(to) { [from, to] } else { [to, from] };
                if height(low) < -ON && height(high) > ON {
                    corners.push(low + (high - low) * (height(low) / (height(low) - height(high))));
                }
            }
            corners.iter().any(|corner| height(*corner) < -ON).then(|| Face::new(corners, face.material()))
        };
        let mut faces = Vec::from_iter(self.faces().iter().filter_map(trim));
        faces.push(Face::new(rim(&faces), plane.material));
        Some(Self::from_iter(faces)).filter(|solid| !solid.is_thin())
    }
}

/// The corners of the face that would close the hole among these.
fn rim(faces: &[Face]) -> Vec<DVec3> {
    let edges = || faces.iter().flat_map(Face::edges);
    let all = FxHashSet::from_iter(edges().map(|edge| edge.map(bits)));
    let mut open = Vec::from_iter(edges().filter(|[from, to]| !all.contains(&[bits(*to), bits(*from)])));
    let (mut corners, mut next) = (Vec::new(), open.pop());
    while let Some([from, to]) = next {
        corners.push(to);
        next = open.iter().position(|[_, end]| *end == from).map(|index| open.swap_remove(index));
    }
    corners
}

impl Plane {
    fn new(point: DVec3, normal: DVec3) -> Result<Self> {
        match normal.try_normalize() {
            Some(normal) if point.is_finite() => Ok(Self { point, normal, material: None }),
            _ => refuse("A plane needs a finite point, and a normal with some length"),
        }
    }

    fn of(face: &Face) -> Self {
        Self { point: face.corners()[0], normal: face.normal(), material: face.material() }
    }

    fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}
