//! Choosing velocities that keep agents apart, by reciprocal velocity obstacles.

use std::borrow::Cow;

use dodgy_2d::AvoidanceOptions;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use loam_scene::Key;
use rustc_hash::FxHashMap;

use super::Agent;
use crate::settings::tiles_between;

/// Someone to walk around, who will not make way.
pub struct Bystander {
    pub key: Key,
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
}

struct Body {
    key: Key,
    height: f32,
    disc: dodgy_2d::Agent,
    is_walking: bool,
    is_agent: bool,
    settled_at: Option<Vec3>,
}

const MOST_NEIGHBOURS: usize = 6;
/// How many are measured to find those, so that a heap of agents costs no more than a throng.
const MOST_CANDIDATES: usize = 64;
/// Metres between two agents' edges within which they heed each other.
const NOTICE: f32 = 2.0;
/// Metres between edges that count as touching.
const TOUCH: f32 = 0.15;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 0.7, obstacle_time_horizon: 1.0 };

/// `wishes` are the velocities that the agents would take alone. Floors are `headroom` apart.
pub(super) fn velocities(
    agents: &mut [&mut Agent],
    wishes: &[Vec2],
    bystanders: &[Bystander],
    headroom: f32,
    seconds: f32,
) -> Vec<Vec2> {
    let bodies = bodies(agents, bystanders);
    let cell = NOTICE + 2.0 * bodies.iter().map(|body| body.disc.radius).fold(0.0, f32::max);
    let cell_of =
        |body: &Body| (Vec2::from(body.disc.position.to_array()) / cell).clamp_length_max(1e6).floor().as_ivec2();
    let mut grid = FxHashMap::<[i32; 2], Vec<usize>>::default();
    bodies.iter().enumerate().for_each(|(index, body)| grid.entry(cell_of(body).into()).or_default().push(index));

    let rounded = |point: Vec3| point.round().as_ivec3();
    let mut throngs = FxHashMap::<_, usize>::default();
    for goal in bodies.iter().filter(|body| !body.is_walking).filter_map(|body| body.settled_at) {
        *throngs.entry(rounded(goal)).or_default() += 1;
    }

    let (mut near, mut discs) = (Vec::new(), Vec::new());
    let mut velocity = |index: usize, agent: &mut Agent| {
        let (own, gait, current) = (&bodies[index], agent.gait, agent.velocity.xz());
        let followed = agent.goal.and_then(|goal| goal.followed);
        let mut is_at_throng = false;
        near.clear();
        let around = tiles_between([cell_of(own) - IVec2::ONE, cell_of(own) + IVec2::ONE]);
        let candidates = around.filter_map(|at| grid.get(&at)).flat_map(|cell| {
            // In a full cell, each looks at those next to it in order.
            let start = cell.partition_point(|other| *other + MOST_CANDIDATES / 2 < index);
            cell[start.min(cell.len().saturating_sub(MOST_CANDIDATES))..].iter().take(MOST_CANDIDATES)
        });
        for other in candidates.filter(|other| **other != index).map(|other| &bodies[*other]) {
            let gap = own.disc.position.distance(other.disc.position) - own.disc.radius - other.disc.radius;
            if gap >= NOTICE || (own.height - other.height).abs() >= headroom {
                continue;
            }
            let has_same_goal = |goal: Vec3| agent.goal.is_some_and(|own| own.point.distance(goal) < gait.radius);
            let is_followed = followed == Some(other.key);
            is_at_throng |= gap < TOUCH && !other.is_walking && other.settled_at.is_some_and(has_same_goal);
            if gap < TOUCH && is_followed {
                agent.end_in_throng();
            }
            // One that stands makes way for agents that walk, and for nobody else.
            let matters = own.is_walking || (other.is_agent && (other.is_walking || gap < -0.02));
            if gait.avoids && matters && !is_followed {
                near.push((gap, other));
            }
        }
        if let Some(goal) = agent.goal.filter(|_| is_at_throng && gait.avoids) {
            agent.jostle(throngs.get(&rounded(goal.point)).copied().unwrap_or(1), seconds);
        }
        let wish = if agent.is_moving() { wishes[index] } else { Vec2::ZERO };
        if near.is_empty() {
            return current.move_towards(wish, gait.acceleration * seconds);
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        discs.clear();
        discs.extend(near.iter().take(MOST_NEIGHBOURS).map(|(_, other)| Cow::Borrowed(&other.disc)));
        // Keeping to one side settles who passes where when two meet head on.
        let is_in_the_way = |(_, other): &(f32, &Body)| {
            let offset = Vec2::from((other.disc.position - own.disc.position).to_array());
            let ahead = wish.normalize_or_zero();
            ahead.dot(offset) > 0.0 && ahead.perp_dot(offset).abs() < (own.disc.radius + other.disc.radius) / 2.0
        };
        // Those that have wedged each other in turn further, and so go round as on a roundabout.
        let is_wedged = near[0].0 < TOUCH && near[0].1.is_walking && current.dot(wish) < 0.5 * wish.length_squared();
        let aside = if is_wedged { Vec2::new(0.5, 0.87) } else { Vec2::new(0.97, 0.24) };
        let wish = if near.iter().any(is_in_the_way) { aside.rotate(wish) } else { wish };
        let wish = current.move_towards(wish, gait.acceleration * seconds).to_array().into();
        let chosen =
            own.disc.compute_avoiding_velocity(&discs, &[], wish, gait.speed.max(current.length()), seconds, &OPTIONS);
        Some(Vec2::from(chosen.to_array())).filter(|it| it.is_finite() && it.length() > 1e-4).unwrap_or_default()
    };
    let on_the_mesh =
        |(index, agent): (usize, &mut &mut Agent)| agent.spot.map_or(Vec2::ZERO, |_| velocity(index, agent));
    agents.iter_mut().enumerate().map(on_the_mesh).collect()
}

fn bodies(agents: &[&mut Agent], bystanders: &[Bystander]) -> Vec<Body> {
    let disc = |position: Vec2, velocity: Vec2, radius, avoidance_responsibility| dodgy_2d::Agent {
        position: position.to_array().into(),
        velocity: velocity.to_array().into(),
        radius,
        avoidance_responsibility,
    };
    let of_agent = |(index, agent): (usize, &&mut Agent)| {
        let share = if agent.is_moving() { 1.0 } else { 0.3 } * f32::from(agent.gait.avoids);
        // Dodgy throws dice for two that are exactly alike, and a game must repeat.
        let quirk = Vec2::from_angle(index as f32 * 2.4) * 1e-3;
        Body {
            key: agent.key,
            height: agent.position.y,
            disc: disc(agent.position.xz(), agent.velocity.xz() + quirk, agent.gait.radius, share),
            is_walking: agent.is_moving(),
            is_agent: true,
            settled_at: agent.settled_at,
        }
    };
    let of_bystander = |it: &Bystander| Body {
        key: it.key,
        height: it.position.y,
        disc: disc(it.position.xz(), it.velocity.xz(), it.radius, 0.0),
        is_walking: false,
        is_agent: false,
        settled_at: None,
    };
    agents.iter().enumerate().map(of_agent).chain(bystanders.iter().map(of_bystander)).collect()
}
