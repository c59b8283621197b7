//! Blockout geometry: a brush is one or more convex solids with a material for each face.
//!
//! Every operation gives a new brush, and every brush has been checked, so a refused edit leaves nothing half done.

mod cutting;
mod forms;
mod grid;
mod hull;
mod look;
mod reshaping;
mod skin;
mod solid;
mod stored;

pub use crate::builtin::SOLIDS;
pub use forms::{Detail, Form};
use glam::{DAffine3, DVec3};
pub use grid::{GRID_MATERIAL, grid_image, grid_texture};
pub use look::{Look, face_axes, grid_resources};
pub use solid::{Face, Solid};
pub(crate) use stored::damage;

use crate::{EditError, Key};

type Result<T> = std::result::Result<T, EditError>;

#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    solids: Vec<Solid>,
}

/// Metres. Points nearer than this are one, and a solid must be thicker.
const NEAR: f64 = 0.0005;
const MOST_SOLIDS: usize = 1024;
const MOST_FACES: usize = 16_384;

impl Brush {
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// Those of every solid. A face is known by its place among these, until the brush is reshaped.
    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        self.solids.iter().flat_map(Solid::faces)
    }

    pub fn face(&self, index: usize) -> Result<&Face> {
        self.faces().nth(index).ok_or_else(|| EditError(format!("The brush has only {} faces", self.faces().count())))
    }

    /// Each once, however many solids share it.
    pub fn vertices(&self) -> Vec<DVec3> {
        solid::distinct(self.faces())
    }

    pub fn volume(&self) -> f64 {
        self.solids.iter().map(Solid::volume).sum()
    }

    /// The lowest and the highest corner of the box around it.
    pub fn bounds(&self) -> [DVec3; 2] {
        solid::bounds(self.faces())
    }

    pub fn transformed(&self, matrix: DAffine3) -> Result<Self> {
        Self::new(self.solids.iter().map(|solid| solid.transformed(matrix)).collect())
    }

    /// The first face that a ray enters, and how many lengths of `direction` away that is.
    pub fn cast(&self, origin: DVec3, direction: DVec3) -> Option<(usize, f64)> {
        let mut before = 0;
        let hits = self.solids.iter().filter_map(|solid| {
            before += solid.faces().len();
            let (face, [entry, _]) = solid.crossing(origin, direction)?;
            (entry >= 0.0).then_some((before - solid.faces().len() + face, entry))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How far it is from a point on or in the brush to the open air, going in a direction of unit length.
    pub fn depth(&self, point: DVec3, direction: DVec3) -> f64 {
        let mut spans =
            Vec::from_iter(self.solids.iter().filter_map(|solid| Some(solid.crossing(point, direction)?.1)));
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans.into_iter().fold(0.0, |depth, [entry, exit]| if entry <= depth + NEAR { exit.max(depth) } else { depth })
    }

    /// The face that looks most nearly this way, and of several the foremost.
    pub fn face_towards(&self, direction: DVec3) -> usize {
        let direction = direction.normalize_or_zero();
        let rank = |face: &Face| ((face.normal().dot(direction) * 1e6).round(), face.center().dot(direction));
        let ranked = self.faces().map(rank).enumerate();
        ranked.max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))).map_or(0, |(index, _)| index)
    }

    /// What looks like one face with this one: those that it joins in its plane, whichever way they look.
    pub fn surface(&self, index: usize) -> Result<Vec<&Face>> {
        let first = self.face(index)?;
        let is_level = |face: &&Face| face.corners().iter().all(|corner| first.height_of(*corner).abs() < NEAR);
        let others = self.faces().filter(|face| !std::ptr::eq(*face, first)).filter(is_level);
        let mut apart = Vec::from_iter(others.map(|face| (face, solid::bounds([face]))));
        let (mut joined, mut next) = (vec![first], 0);
        while let Some(bounds) = joined.get(next).map(|face| solid::bounds([*face])) {
            joined.extend(apart.extract_if(.., |(_, other)| solid::meet(bounds, *other, NEAR)).map(|(face, _)| face));
            next += 1;
        }
        Ok(joined)
    }

    /// Gives a material to the surface of a face, or to every face. One without shows the brush's own.
    pub fn painted(&self, face: Option<usize>, material: Option<Key>) -> Result<Self> {
        let surface = face.map(|index| self.surface(index)).transpose()?;
        let is_chosen = |face: &Face| {
            surface.as_ref().is_none_or(|surface| {
                face.normal().dot(surface[0].normal()) > 0.0 && surface.iter().any(|it| std::ptr::eq(*it, face))
            })
        };
        let paint =
            |face: &Face| Face::new(face.corners().to_vec(), if is_chosen(face) { material } else { face.material() });
        Ok(Self { solids: self.solids.iter().map(|solid| solid.faces().iter().map(paint).collect()).collect() })
    }

    fn new(solids: Vec<Solid>) -> Result<Self> {
        if solids.is_empty() {
            return refuse("Nothing would be left of the brush");
        }
        check_counts(solids.len(), solids.iter().map(|solid| solid.faces().len()).sum())?;
        match solids.iter().find_map(Solid::fault) {
            Some(fault) => refuse(format!("The brush would have a solid that {fault}")),
            None => Ok(Self { solids }),
        }
    }
}

/// Takes off the noise that a number got by being held in 32 bits, so that 0.1 and 0.2 make 0.3.
pub fn rounded(vector: DVec3) -> DVec3 {
    (vector * 1e5).round() / 1e5 + 0.0
}

fn check_counts(solids: usize, faces: usize) -> Result<()> {
    if solids > MOST_SOLIDS || faces > MOST_FACES {
        return refuse(format!("A brush may have at most {MOST_SOLIDS} solids and {MOST_FACES} faces"));
    }
    Ok(())
}

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(EditError(why.into()))
}
