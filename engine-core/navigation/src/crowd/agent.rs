//! One agent: where it is on the mesh, its path, and how it would walk if it were alone.

use glam::{Vec2, Vec3, Vec3Swizzles};
use loam_scene::builtin::NAV_AGENT;
use loam_scene::{Key, Record, Value};

use crate::NavMesh;
use crate::mesh::{FaceId, Spot};
use crate::settings::number;

/// An agent looks along its path once in so many steps.
const LOOK_EVERY: usize = 6;
/// Metres within which a point counts as reached, whatever the stopping distance.
const NEAR: f32 = 0.03;

/// The fields of a `NavAgent`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gait {
    /// Radians a second.
    pub turn_speed: f32,
    pub height_offset: f32,
    pub(super) speed: f32,
    pub(super) acceleration: f32,
    pub(super) radius: f32,
    pub(super) avoids: bool,
    stopping_distance: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub point: Vec3,
    /// The entity that stands there. The agent then keeps its goal when it arrives, and sets off again if that leaves.
    pub followed: Option<Key>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    Arrived,
    /// It is as near as it can get. It sets off again when a way opens.
    Blocked,
}

pub struct Agent {
    pub key: Key,
    pub gait: Gait,
    /// Of its feet.
    pub position: Vec3,
    pub(super) velocity: Vec3,
    pub(super) spot: Option<Spot>,
    pub(super) goal: Option<Goal>,
    /// Why it stands, if it has come to the end of a path.
    pub(super) ended: Option<News>,
    /// Where it last arrived, for others that go there.
    pub(super) settled_at: Option<Vec3>,
    /// Seconds that it has pressed against those who are at its goal already.
    jostled: f32,
    news: Option<News>,
    plan: Option<Plan>,
    wants_search: bool,
    /// Of the mesh, when `spot` and `plan` were last checked.
    revision: u64,
}

struct Plan {
    /// The points to come, last first.
    ahead: Vec<Vec3>,
    crossed: Vec<FaceId>,
    /// Where the goal was.
    goal: Vec3,
    is_complete: bool,
    is_cut_short: bool,
}

impl Gait {
    pub fn of(values: &Record) -> Self {
        let number = |name| number(&NAV_AGENT, values, name);
        Self {
            turn_speed: number("turnSpeed").to_radians(),
            height_offset: number("heightOffset"),
            speed: number("speed"),
            acceleration: number("acceleration"),
            radius: number("radius"),
            avoids: NAV_AGENT.value(values, "avoids") == Value::Bool(true),
            stopping_distance: number("stoppingDistance").max(NEAR),
        }
    }
}

impl Agent {
    pub fn new(key: Key) -> Self {
        let (gait, position, velocity, spot, goal, ended, settled_at, jostled, news, plan) = Default::default();
        Self {
            key,
            gait,
            position,
            velocity,
            spot,
            goal,
            ended,
            settled_at,
            jostled,
            news,
            plan,
            wants_search: false,
            revision: 0,
        }
    }

    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    /// It may be called at every step. The agent keeps to its path until it has a new one.
    pub fn set_goal(&mut self, goal: Option<Goal>) {
        let is_same_errand = self.goal.zip(goal).is_some_and(|(old, new)| {
            old.followed == new.followed && (new.followed.is_some() || old.point.distance(new.point) < 1.0)
        });
        if !is_same_errand {
            (self.plan, self.ended, self.settled_at, self.news) = (None, None, None, None);
            (self.wants_search, self.jostled) = (goal.is_some(), 0.0);
        }
        self.goal = goal;
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Stops at once, and keeps its goal.
    pub fn halt(&mut self) {
        self.velocity = Vec3::ZERO;
    }

    pub fn is_moving(&self) -> bool {
        self.goal.is_some() && self.ended.is_none()
    }

    pub fn is_blocked(&self) -> bool {
        self.ended == Some(News::Blocked)
    }

    /// Whether it has somewhere to go, and no mesh to go on.
    pub fn is_stranded(&self) -> bool {
        self.is_blocked() && self.spot.is_none()
    }

    /// Right after a step, if it is on a slope: how far the true ground may lie above or below its position.
    pub fn leeway(&self, mesh: &NavMesh) -> Option<f32> {
        mesh.leeway(self.spot?)
    }

    /// Where it has yet to turn, and where it will stop. Until it has a path, just its goal.
    pub fn path(&self) -> impl Iterator<Item = Vec3> {
        let unplanned = self.goal.filter(|_| self.plan.is_none()).map(|goal| goal.point);
        self.plan.iter().flat_map(|plan| plan.ahead.iter().rev().copied()).chain(unplanned)
    }

    pub fn remaining_distance(&self) -> f32 {
        self.path().fold((0.0, self.position), |(sum, from), to| (sum + from.distance(to), to)).0
    }

    pub fn take_news(&mut self) -> Option<News> {
        self.news.take()
    }

    /// Follows `position` over the mesh, and drops what a change to the mesh has spoiled.
    pub(super) fn find_footing(&mut self, mesh: &NavMesh) {
        let since = std::mem::replace(&mut self.revision, mesh.revision);
        if let Some(plan) = self.plan.as_ref().filter(|_| since != mesh.revision) {
            self.wants_search |= !plan.is_complete || plan.crossed.iter().any(|face| mesh.has_changed(*face, since));
        }
        let last = self.spot.filter(|spot| !mesh.has_changed(spot.face, since));
        if last.is_some_and(|spot| spot.point.abs_diff_eq(self.position, 1e-4)) {
            return self.spot = last;
        }
        let is_under_it = |spot: &Spot| {
            spot.point.xz().distance(self.position.xz()) <= mesh.radius + 0.1
                && (spot.point.y - self.position.y).abs() <= mesh.height / 2.0
        };
        let followed = last.filter(|_| self.position.is_finite()).map(|spot| mesh.slide(spot, self.position.xz()));
        self.spot = followed.filter(is_under_it).or_else(|| mesh.spot_near(self.position, mesh.usual_reach()));
    }

    /// Skips turns that it can cut, and asks for a new path if the goal has moved or it was pushed off its own.
    pub(super) fn review(&mut self, mesh: &NavMesh, beat: usize) {
        let (Some(goal), Some(spot)) = (self.goal, self.spot) else { return };
        let Some(plan) = &mut self.plan else { return self.wants_search = true };
        let is_due = beat.is_multiple_of(LOOK_EVERY);
        let is_at_turn = plan.ahead.last().is_some_and(|turn| turn.distance(spot.point) < self.gait.radius + 0.5);
        if let [.., after, turn] = plan.ahead[..]
            && (is_due || is_at_turn)
            && (turn.xz().distance(spot.point.xz()) < NEAR || mesh.sees(spot, after))
        {
            plan.ahead.pop();
        } else if is_due && self.ended.is_none() {
            self.wants_search |= plan.ahead.last().is_some_and(|turn| !mesh.sees(spot, *turn));
        }
        // The farther the goal, the less its small moves matter.
        let leeway = if plan.is_complete { NEAR } else { 0.5 } + goal.point.distance(spot.point) * 0.1;
        self.wants_search |= is_due && goal.point.distance(plan.goal) > leeway;
    }

    /// Looks for a path if it wants one, and tells how many faces that took.
    pub(super) fn search(&mut self, mesh: &NavMesh) -> Option<usize> {
        let (goal, spot) = self.goal.zip(self.spot).filter(|_| self.wants_search)?;
        let found = mesh.search(spot, goal.point);
        let ahead = Vec::from_iter(found.route.points.into_iter().skip(1).rev());
        let gets_farther =
            ahead.first().is_some_and(|end| end.distance(spot.point) > self.gait.stopping_distance + 1.0);
        self.plan = Some(Plan {
            ahead,
            crossed: found.crossed,
            goal: goal.point,
            is_complete: found.route.is_complete,
            is_cut_short: found.is_cut_short && gets_farther,
        });
        self.wants_search = false;
        Some(found.effort)
    }

    /// The velocity that it would take with nobody in the way.
    pub(super) fn wish(&mut self, seconds: f32) -> Vec2 {
        let (Some(goal), Some(spot)) = (self.goal, self.spot) else {
            if self.goal.is_some() {
                self.end(News::Blocked);
            }
            return Vec2::ZERO;
        };
        let Some(plan) = &self.plan else { return Vec2::ZERO };
        let (Some(&turn), Some(&end)) = (plan.ahead.last(), plan.ahead.first()) else { return Vec2::ZERO };
        let legs = plan.ahead.windows(2).map(|leg| leg[0].xz().distance(leg[1].xz()));
        let to_turn = (turn - spot.point).xz();
        let short_by = if plan.is_complete { 0.0 } else { end.distance(goal.point) };
        let stop = if plan.is_complete { self.gait.stopping_distance } else { NEAR };
        let left = to_turn.length() + legs.sum::<f32>() - stop;
        // One that stands waits for a clear gap, or it would shuffle after every twitch of what it follows.
        let slack = if self.ended.is_some() { self.gait.radius * 2.5 } else { 1e-3 };
        if left > slack || (self.is_blocked() && plan.is_complete) {
            self.ended = None;
            // It aims a hair past its stop, so as to get there and not merely ever nearer.
            let braking = (2.0 * self.gait.acceleration * left.max(0.0)).sqrt() * 0.9 + 0.05;
            let speed = self.gait.speed.min(braking).min(to_turn.length() / seconds);
            return to_turn.normalize_or_zero() * speed;
        }
        if plan.is_cut_short || (goal.followed.is_none() && plan.goal.distance(goal.point) > NEAR) {
            self.wants_search = true;
        } else if !self.wants_search {
            self.end(if short_by <= self.gait.stopping_distance { News::Arrived } else { News::Blocked });
        }
        Vec2::ZERO
    }

    pub(super) fn end(&mut self, news: News) {
        if self.ended.replace(news) != Some(news) {
            self.news = Some(news);
        }
        self.settled_at = self.goal.map(|goal| goal.point);
        if news == News::Arrived && self.goal.is_some_and(|goal| goal.followed.is_none()) {
            (self.goal, self.plan) = (None, None);
        }
    }

    /// It touches one of the `count` that stand at its goal. It stops if they should reach this far, or will not yield.
    pub(super) fn jostle(&mut self, count: usize, seconds: f32) {
        const PATIENCE: f32 = 3.0;
        self.jostled += seconds;
        let reach = self.gait.stopping_distance + self.gait.radius * (1.0 + 1.4 * (count as f32).sqrt());
        if self.remaining_distance() <= reach || self.jostled > PATIENCE {
            self.jostled = 0.0;
            self.end_in_throng();
        }
    }

    /// It can get no nearer for those who are there already.
    pub(super) fn end_in_throng(&mut self) {
        if let Some(plan) = self.plan.as_ref().filter(|plan| plan.ahead.len() == 1) {
            self.end(if plan.is_complete { News::Arrived } else { News::Blocked });
        }
    }
}
