//! Finding a way: A* over the faces, then pulling the line through them tight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{FaceId, NavMesh, Spot, nearest_on};

/// How many faces one search may look at.
const MOST_FACES: usize = 20_000;
/// Metres that a path keeps from the corners that it turns around, so that rounding cannot put it beyond them.
const CLEARANCE: f32 = 0.04;

/// A way over the mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Its start, each turn, and its end.
    pub points: Vec<Vec3>,
    /// If not, it ends as near to the goal as it can get.
    pub is_complete: bool,
}

/// A [`Route`], with what an agent needs to know about it.
pub(crate) struct Found {
    pub route: Route,
    /// One face of each tile that it crosses.
    pub crossed: Vec<FaceId>,
    /// How many faces were looked at.
    pub effort: usize,
    /// The search gave up, so another from its end may get farther.
    pub is_cut_short: bool,
}

struct Visit {
    entry: Vec2,
    cost: f32,
    /// The face before it, and the link from there.
    from: Option<(FaceId, [Vec2; 2])>,
    is_closed: bool,
}

impl Route {
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }
}

impl NavMesh {
    /// `None` if there is no ground near `from`.
    pub fn route(&self, from: Vec3, to: Vec3) -> Option<Route> {
        Some(self.search(self.spot_near(from, self.usual_reach()).filter(|_| to.is_finite())?, to).route)
    }

    pub(crate) fn search(&self, start: Spot, to: Vec3) -> Found {
        let goal = self.spot_near(to, self.usual_reach());
        let aim = goal.map_or(to.clamp(Vec3::splat(-1e6), Vec3::splat(1e6)), |goal| goal.point);
        let first = Visit { entry: start.point.xz(), cost: 0.0, from: None, is_closed: false };
        let mut visits = FxHashMap::from_iter([(start.face, first)]);
        // The bits of a positive float sort as it does.
        let mut open = BinaryHeap::from([Reverse((0, start.face))]);
        let (mut end, mut effort, mut is_complete) = (start, 0, false);
        while let Some(Reverse((_, id))) = open.pop().filter(|_| effort < MOST_FACES) {
            let Some(visit) = visits.get_mut(&id).filter(|visit| !visit.is_closed) else { continue };
            (visit.is_closed, effort) = (true, effort + 1);
            if let Some(goal) = goal.filter(|goal| goal.face == id) {
                (end, is_complete) = (goal, true);
                break;
            }
            let (entry, so_far, face) = (visit.entry, visit.cost, self.face(id));
            if aim.clamp(face.bounds.min, face.bounds.max).distance(aim) < end.point.distance(aim) {
                let nearest = self.spot_on(id, aim.xz());
                end = if nearest.point.distance(aim) < end.point.distance(aim) - 1e-3 { nearest } else { end };
            }
            for link in &face.links {
                let next = crossing(link.ends, entry, aim.xz());
                let cost = so_far + entry.distance(next);
                if visits.get(&link.to).is_none_or(|known| !known.is_closed && cost < known.cost) {
                    visits.insert(link.to, Visit { entry: next, cost, from: Some((id, link.ends)), is_closed: false });
                    // A little greed settles ties on open ground.
                    open.push(Reverse(((cost + next.distance(aim.xz()) * 1.02).to_bits(), link.to)));
                }
            }
        }
        let before = |face: FaceId| visits.get(&face)?.from;
        let mut gates = Vec::from_iter(std::iter::successors(before(end.face), |(face, _)| before(*face)));
        gates.reverse();
        let mut crossed = Vec::from_iter(gates.iter().map(|(face, _)| *face).chain([end.face]));
        crossed.dedup_by_key(|face| face.slot);
        let points = self.shortened(&self.turns(start, &gates, end));
        Found {
            route: Route { points, is_complete },
            crossed,
            effort,
            is_cut_short: effort == MOST_FACES && !is_complete,
        }
    }

    /// The funnel algorithm: the view through the gates narrows until one side crosses the other, where the line turns.
    fn turns(&self, start: Spot, gates: &[(FaceId, [Vec2; 2])], end: Spot) -> Vec<Spot> {
        let narrowed = |(face, [a, b]): &(FaceId, [Vec2; 2])| {
            let inset = (b - a).clamp_length_max(CLEARANCE * 3.0) / 3.0;
            (*face, [a + inset, b - inset])
        };
        let gates = Vec::from_iter(gates.iter().map(narrowed).chain([(end.face, [end.point.xz(); 2])]));
        let (mut turns, mut apex) = (vec![start], start.point.xz());
        // The gates that bound the view on each side.
        let (mut sides, mut next) = ([None::<usize>; 2], 0);
        while next < gates.len() {
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let ray = |side: usize, gate: Option<usize>| gate.map_or(Vec2::ZERO, |gate| gates[gate].1[side] - apex);
                let (new, own, other) = (ray(side, Some(next)), ray(side, sides[side]), ray(1 - side, sides[1 - side]));
                if own.perp_dot(new) * sign < 0.0 {
                    continue;
                }
                match sides[1 - side] {
                    Some(gate) if gate < next && other.perp_dot(new) * sign > 0.0 => {
                        apex = gates[gate].1[1 - side];
                        turns.push(self.spot_on(gates[gate].0, apex));
                        (sides, next) = ([None; 2], gate);
                        break;
                    }
                    _ => sides[side] = Some(next),
                }
            }
            next += 1;
        }
        turns.push(end);
        turns
    }

    /// Leaves out the turns that only the choice of faces called for.
    fn shortened(&self, turns: &[Spot]) -> Vec<Vec3> {
        let mut kept = Vec::from(&turns[..1]);
        for pair in turns[1..].windows(2) {
            if kept.last().is_some_and(|last| !self.sees(*last, pair[1].point)) {
                kept.push(pair[0]);
            }
        }
        kept.iter().chain(turns.last()).map(|spot| spot.point).collect()
    }
}

/// Where a gate is best crossed on the way between two places.
fn crossing([a, b]: [Vec2; 2], from: Vec2, to: Vec2) -> Vec2 {
    let [before, after] = [from, to].map(|place| (b - a).perp_dot(place - a).abs());
    nearest_on([a, b], from.lerp(to, before / (before + after).max(1e-9)))
}
