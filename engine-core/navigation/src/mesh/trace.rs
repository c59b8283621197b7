//! Walking over the mesh in a straight line.

use glam::{Vec2, Vec3Swizzles};

use super::{FaceId, NavMesh, Spot, nearest_on};

/// How many faces one line may cross.
const MOST_FACES: usize = 512;

/// Where a line ended.
struct Traced {
    face: FaceId,
    place: Vec2,
    /// The way that the wall runs, if it met one.
    wall: Option<Vec2>,
}

impl NavMesh {
    /// Whether one can walk straight from one to the other.
    pub(crate) fn sees(&self, from: Spot, to: glam::Vec3) -> bool {
        let Traced { face, place, wall } = self.trace(from.face, from.point.xz(), to.xz());
        wall.is_none() && (self.face(face).height_at(place) - to.y).abs() <= self.climb.max(self.height / 2.0)
    }

    /// Moves towards a place, sliding along the walls in the way.
    pub(crate) fn slide(&self, from: Spot, mut to: Vec2) -> Spot {
        let (mut face, mut place) = (from.face, from.point.xz());
        for _ in 0..3 {
            let traced = self.trace(face, place, to);
            (face, place) = (traced.face, traced.place);
            let Some(wall) = traced.wall else { break };
            to = place + wall * wall.dot(to - place);
        }
        self.spot_on(face, place)
    }

    fn trace(&self, mut id: FaceId, from: Vec2, to: Vec2) -> Traced {
        let (course, slack) = (to - from, 2e-4 + from.abs().max_element() * 4e-7);
        let mut place = from;
        for _ in 0..MOST_FACES {
            let face = self.face(id);
            let exit = |[a, b]: [Vec2; 2]| {
                let along = (b - a).normalize_or_zero();
                let [start, end] = [from, to].map(|point| along.perp_dot(point - a));
                (end < -slack && end < start).then(|| ((start / (start - end)).max(0.0), along))
            };
            let Some((share, wall)) = face.edges().filter_map(exit).min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return Traced { face: id, place: to, wall: None };
            };
            place = from + course * share;
            // At a corner the line leaves by two edges at once, and either may be the open one.
            let ways = face.links.iter().filter(|link| exit(link.ends).is_some());
            let misses = ways.map(|link| (nearest_on(link.ends, place).distance(place), link.to));
            match misses.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((miss, next)) if miss <= slack * 10.0 => id = next,
                _ => return Traced { face: id, place, wall: Some(wall) },
            }
        }
        Traced { face: id, place, wall: Some(Vec2::ZERO) }
    }
}
