//! From pairs of colliders that touch to events about pairs of entities.
//!
//! Two entities may touch through many colliders, so their contacts are counted, and only the first and last are told.

use std::collections::hash_map::Entry;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use loam_scene::Key;
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, PairFilterContext, PhysicsHooks,
    RigidBodyHandle, RigidBodySet, SoftBodySet, SoftBodyTearEvent, SolverFlags,
};
use rustc_hash::FxHashMap;

use crate::colliders::{Role, Tag, Tags};

/// Something that both `a` and `b` should hear of, once. Either may be gone by the time of an `Exit`.
///
/// A solid collider beneath a body speaks for two entities, its own and the body's, and each gets its own event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// `normal` points from `b` towards `a`, and `speed` is how fast they closed along it.
    Collision {
        a: Key,
        b: Key,
        point: Vec3,
        normal: Vec3,
        speed: f32,
    },
    Enter {
        a: Key,
        b: Key,
    },
    Exit {
        a: Key,
        b: Key,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Impact {
    pub point: Vec3,
    pub normal: Vec3,
    pub speed: f32,
}

pub(crate) type Pair = [ColliderHandle; 2];

pub(crate) enum Change {
    /// With no impact for a trigger.
    Began(Pair, Option<Impact>),
    Ended(Pair),
}

#[derive(Default)]
pub(crate) struct Contacts {
    pub changes: Vec<Change>,
    open: FxHashMap<Pair, Vec<Meeting>>,
    counts: FxHashMap<Meeting, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Meeting {
    a: Key,
    b: Key,
    is_trigger: bool,
}

/// What rapier asks and tells during a step.
pub(crate) struct Listener<'a> {
    pub tags: &'a Tags,
    /// For a character's body, the body that it stands on. Its weight stands in for that contact.
    pub footing: FxHashMap<RigidBodyHandle, RigidBodyHandle>,
    pub changes: Mutex<Vec<Change>>,
}

impl Contacts {
    pub(crate) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// Beginnings go first, so that a contact which passes from one collider to another is never broken.
    pub(crate) fn report(&mut self, tags: &Tags, events: &mut Vec<Event>) {
        let mut ended = Vec::new();
        for change in std::mem::take(&mut self.changes) {
            match change {
                Change::Began(pair, impact) => self.begin(pair, impact, tags, events),
                Change::Ended([a, b]) => ended.extend(self.open.remove(&[a, b]).or_else(|| self.open.remove(&[b, a]))),
            }
        }
        for meeting in ended.into_iter().flatten() {
            if let Entry::Occupied(mut count) = self.counts.entry(meeting.either_way()) {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                    events.extend(meeting.is_trigger.then_some(Event::Exit { a: meeting.a, b: meeting.b }));
                }
            }
        }
    }

    fn begin(&mut self, pair: Pair, impact: Option<Impact>, tags: &Tags, events: &mut Vec<Event>) {
        let [Some(first), Some(second)] = pair.map(|handle| tags.get(&handle)) else { return };
        if first.owner == second.owner || self.open.contains_key(&pair) {
            return;
        }
        let is_trigger = impact.is_none();
        let meetings = speakers(first).flat_map(|a| speakers(second).map(move |b| Meeting { a, b, is_trigger }));
        for &meeting in self.open.entry(pair).or_insert(meetings.collect()).iter() {
            let count = self.counts.entry(meeting.either_way()).or_default();
            *count += 1;
            if *count == 1 {
                let Meeting { a, b, .. } = meeting;
                let collision = |Impact { point, normal, speed }| Event::Collision { a, b, point, normal, speed };
                events.push(impact.map_or(Event::Enter { a, b }, collision));
            }
        }
    }
}

impl Meeting {
    /// For look-ups only, since it depends on the keys' values.
    fn either_way(self) -> Self {
        Self { a: self.a.min(self.b), b: self.a.max(self.b), ..self }
    }
}

impl Listener<'_> {
    fn layers_meet(&self, context: &PairFilterContext<'_>) -> bool {
        let tags = self.tags.get(&context.collider1).zip(self.tags.get(&context.collider2));
        tags.is_some_and(|(a, b)| a.layers.meets(&b.layers))
    }
}

impl PhysicsHooks for Listener<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let stands_on = |a, b| self.footing.get(&a) == Some(&b);
        let is_footing =
            context.rigid_body1.zip(context.rigid_body2).is_some_and(|(a, b)| stands_on(a, b) || stands_on(b, a));
        (self.layers_meet(context) && !is_footing).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    fn filter_intersection_pair(&self, context: &PairFilterContext<'_>) -> bool {
        self.layers_meet(context)
    }
}

impl EventHandler for Listener<'_> {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        contacts: Option<&ContactPair>,
    ) {
        let pair = contacts.map_or([event.collider1(), event.collider2()], |pair| [pair.collider1, pair.collider2]);
        // A character finds its own contacts as it moves.
        let is_capsule = |handle| self.tags.get(handle).is_some_and(|tag| tag.role == Role::Capsule);
        let change = match (event.started(), event.sensor()) {
            (true, true) => Some(Change::Began(pair, None)),
            (_, false) if pair.iter().any(is_capsule) => None,
            (true, false) => contacts
                .and_then(|pair| impact(pair, bodies, colliders))
                .map(|impact| Change::Began(pair, Some(impact))),
            (false, _) => Some(Change::Ended(pair)),
        };
        self.changes.lock().unwrap_or_else(PoisonError::into_inner).extend(change);
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

fn speakers(tag: &Tag) -> impl Iterator<Item = Key> + use<> {
    std::iter::once(tag.entity).chain((tag.owner != tag.entity && tag.role != Role::Trigger).then_some(tag.owner))
}

fn impact(pair: &ContactPair, bodies: &RigidBodySet, colliders: &ColliderSet) -> Option<Impact> {
    let (manifold, deepest) = pair.find_deepest_contact()?;
    let (first, second) = (colliders.get(pair.collider1)?, colliders.get(pair.collider2)?);
    // A flat landing has several points, and is best placed at their middle.
    let points = manifold.points.iter().filter(|point| point.dist <= deepest.dist + 1e-3);
    let (sum, count) = points.fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + point.local_p1, count + 1.0));
    let point = first.position().transform_point(sum / f32::max(count, 1.0));
    let normal = -(first.position().rotation * manifold.local_n1);
    let [a, b] = [first, second]
        .map(|collider| collider.parent().and_then(|body| bodies.get(body)))
        .map(|body| body.map_or(Vec3::ZERO, |body| body.velocity_at_point(point)));
    Some(Impact { point, normal, speed: (b - a).dot(normal).max(0.0) })
}
