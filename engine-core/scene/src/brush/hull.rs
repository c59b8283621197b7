//! The convex hull of a few points, by wrapping a plane around each edge in turn. Points in one plane make one face.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{Face, NEAR, Result, Solid, refuse};

/// Metres within which a point counts as on a plane or a line.
const ON: f64 = 1e-6;

pub(super) fn hull(points: impl IntoIterator<Item = DVec3>) -> Result<Solid> {
    let mut distinct: Vec<DVec3> = Vec::new();
    for point in points {
        if !point.is_finite() {
            return refuse("A brush's sizes and places must be finite");
        } else if distinct.iter().all(|known| known.distance(point) > NEAR / 10.0) {
            distinct.push(point);
        }
    }
    let Some(faces) = wrap(&distinct) else { return refuse("The brush would have a solid that is flat") };
    let face = |corners: Vec<usize>| Face::new(corners.into_iter().map(|index| distinct[index]).collect(), None);
    Ok(faces.into_iter().map(face).collect())
}

fn wrap(points: &[DVec3]) -> Option<Vec<Vec<usize>>> {
    let (mut faces, mut edges) = (Vec::new(), FxHashSet::default());
    let (mut open, mut next) = (Vec::new(), Some(first_face(points)?));
    while let Some(face) = next {
        for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
            // Each face uses up an edge, so the wrapping ends however the numbers round.
            edges.insert((from, to)).then(|| open.push((to, from)))?;
        }
        faces.push(face);
        open.retain(|edge| !edges.contains(edge));
        next = match open.pop() {
            Some((from, to)) => Some(polygon(points, points[from], pivot(points, points[from], points[to])?.1)?),
            None => None,
        };
    }
    (faces.len() >= 4).then_some(faces)
}

/// The point farthest from the middle is on the hull, and a line through it across that direction misses the inside.
fn first_face(points: &[DVec3]) -> Option<Vec<usize>> {
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let start = *points.iter().max_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))?;
    let (touched, normal) = pivot(points, start, start + (start - middle).try_normalize()?.any_orthonormal_vector())?;
    polygon(points, start, normal).or_else(|| polygon(points, start, pivot(points, start, touched)?.1))
}

/// Turns a plane about a line until no point is in front of it. Gives a point that it rests on, and its normal.
fn pivot(points: &[DVec3], from: DVec3, to: DVec3) -> Option<(DVec3, DVec3)> {
    let along = (to - from).try_normalize()?;
    let planes = points.iter().map(|point| (*point, along.cross(point - from))).filter(|(_, it)| it.length() > ON);
    let planes = planes.map(|(point, normal)| (point, normal.normalize()));
    planes.reduce(|best, other| if best.1.dot(other.0 - from) > ON / 100.0 { other } else { best })
}

/// The outline of the points in a plane, anticlockwise about its normal.
fn polygon(points: &[DVec3], origin: DVec3, normal: DVec3) -> Option<Vec<usize>> {
    let mut level = Vec::from_iter((0..points.len()).filter(|index| normal.dot(points[*index] - origin).abs() <= ON));
    let middle = level.iter().map(|index| points[*index]).sum::<DVec3>() / level.len() as f64;
    let (right, up) = normal.any_orthonormal_pair();
    let angle = |index: &usize| (points[*index] - middle).dot(up).atan2((points[*index] - middle).dot(right));
    level.retain(|index| points[*index].distance(middle) > ON);
    level.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    while level.len() >= 3 {
        let is_corner = |at: usize| {
            let [before, here, after] = [level.len() - 1, 0, 1].map(|step| points[level[(at + step) % level.len()]]);
            (here - before).cross(after - before).dot(normal) > ON * before.distance(after)
        };
        match (0..level.len()).find(|at| !is_corner(*at)) {
            Some(at) => drop(level.remove(at)),
            None => return Some(level),
        }
    }
    None
}
