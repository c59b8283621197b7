//! The client's clock, which runs a little behind the server's, and the poses that it has yet to reach.

use std::collections::VecDeque;

use glam::{Vec3, Vec4};
use loam_physics::Momentum;
use loam_scene::{Key, Record, Transform};
use rustc_hash::FxHashMap;

use super::super::protocol::{BEAT, Id};
use crate::api::EntityHandle;
use crate::game::Play;
use crate::vm::Vm;

#[derive(Default)]
pub(super) struct Timeline {
    /// The server's step that is being shown.
    now: f64,
    /// How far that is behind where it should be.
    drift: f64,
    newest: Option<u64>,
    tracks: FxHashMap<Id, Track>,
}

/// What is known of a proxy's motion up to now.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// Poses from this step and before are out of date.
    known_until: u64,
    is_resting: bool,
}

#[derive(Default)]
struct Track {
    /// The step and pose that it is coming from.
    from: Option<(f64, Transform)>,
    ahead: VecDeque<Sample>,
    /// Steps since it was last added to.
    age: u32,
}

#[derive(Clone, Copy)]
struct Sample {
    step: u64,
    pose: Transform,
    is_rest: bool,
}

/// Steps behind the newest news: enough to bridge one lost datagram, and some jitter.
const DELAY: f64 = 2.0 * BEAT as f64 + 2.0;
/// A clock that is out by more steps than this is set, and otherwise only sped up or slowed.
const LARGEST_DRIFT: f64 = 30.0;
/// What goes more metres than this in a step was put there, and is not seen on the way.
const LEAP: f32 = 3.0;
const MOST_SAMPLES: usize = 16;
const MOST_TRACKS: usize = 100_000;
const OLDEST_TRACK: u32 = 600;

impl Pace {
    pub(super) fn resting_since(step: u64) -> Self {
        Self { known_until: step, is_resting: true }
    }
}

impl Timeline {
    /// Hears what step the server was at. Tells whether that is news.
    pub(super) fn note_step(&mut self, step: u64) -> bool {
        let (is_first, is_news) = (self.newest.is_none(), Some(step) > self.newest);
        if is_news {
            (self.newest, self.drift) = (Some(step), step as f64 - DELAY - self.now);
            if is_first || self.drift.abs() > LARGEST_DRIFT {
                self.now += std::mem::take(&mut self.drift);
            }
        }
        is_news
    }

    pub(super) fn advance(&mut self) {
        let correction = (self.drift * 0.02).clamp(-0.1, 0.1);
        self.now += 1.0 + correction;
        self.drift -= correction;
    }

    pub(super) fn has_reached(&self, step: u64) -> bool {
        step as f64 <= self.now
    }

    pub(super) fn add_pose(&mut self, step: u64, id: Id, pose: Transform) {
        if self.tracks.len() < MOST_TRACKS {
            self.add(id, Sample { step, pose, is_rest: false });
        }
    }

    pub(super) fn add_rest(&mut self, step: u64, id: Id, transform: &Record) {
        self.add(id, Sample { step, pose: sound_transform(transform), is_rest: true });
    }

    fn add(&mut self, id: Id, sample: Sample) {
        let track = self.tracks.entry(id).or_default();
        if let Err(index) = track.ahead.binary_search_by_key(&sample.step, |known| known.step) {
            track.ahead.insert(index, sample);
            track.ahead.drain(..track.ahead.len().saturating_sub(MOST_SAMPLES));
            track.age = 0;
        }
    }
}

impl Track {
    /// The pose at `now`, of something that is shown at `shown`. `None` if there is no news of it.
    fn pose_at(&mut self, now: f64, shown: Transform, pace: &mut Pace) -> Option<Transform> {
        self.ahead.retain(|sample| sample.step > pace.known_until);
        let first = self.ahead.front()?.step;
        let start = if pace.is_resting { (now - 1.0).max(first.saturating_sub(BEAT) as f64) } else { now - 1.0 };
        let mut from = self.from.filter(|(step, _)| *step >= pace.known_until as f64).unwrap_or((start, shown));
        while let Some(passed) = self.ahead.pop_front_if(|sample| sample.step as f64 <= now) {
            (from, *pace) =
                ((passed.step as f64, passed.pose), Pace { known_until: passed.step, is_resting: passed.is_rest });
        }
        // One that has rested sets off only when it is next seen to move.
        self.from = Some(from).filter(|_| !pace.is_resting || from.0 > pace.known_until as f64);
        let (Some(to), Some((since, from))) = (self.ahead.front(), self.from) else { return Some(from.1) };
        let span = (to.step as f64 - since).max(1.0);
        if from.position.distance(to.pose.position) > LEAP * span as f32 {
            return Some(from);
        }
        let share = ((now - since) / span).clamp(0.0, 1.0) as f32;
        Some(Transform {
            position: between(from.position, to.pose.position, share),
            rotation: if from.rotation == to.pose.rotation {
                from.rotation
            } else {
                from.rotation.slerp(to.pose.rotation, share).normalize()
            },
            scale: between(from.scale, to.pose.scale, share),
        })
    }
}

impl Play {
    /// Puts each proxy that is moving where the server had it at the client's time.
    pub(super) fn interpolate(&self, vm: &Vm, seconds: f32) {
        let mut guard = self.network.client.borrow_mut();
        let (client, mut moves) = (&mut *guard, Vec::new());
        let Some(world) = client.world else { return };
        let (now, worlds) = (client.timeline.now, self.worlds.borrow());
        let Ok(live) = worlds.get(world) else { return };
        client.timeline.tracks.retain(|id, track| {
            track.age += 1;
            let proxy = client.keys.get(id).and_then(|key| Some((*key, client.proxies.get_mut(key)?)));
            // Its poses may come before the entity does.
            let Some((key, proxy)) = proxy else { return track.age < OLDEST_TRACK };
            let Some(shown) = live.world.entity(key).map(|entity| entity.local()) else { return false };
            let pose = track.pose_at(now, shown, &mut proxy.pace).filter(|_| client.prediction.of != Some(key));
            moves.extend(pose.map(|pose| (key, shown, pose, proxy.pace.is_resting && track.ahead.is_empty())));
            !track.ahead.is_empty() && track.age < OLDEST_TRACK
        });
        drop((guard, worlds));
        for (key, shown, pose, has_stopped) in moves {
            self.move_proxy(vm, world, key, &shown, &pose);
            // Scripts choose a character's clip by its velocity.
            let velocity = if has_stopped { Vec3::ZERO } else { (pose.position - shown.position) / seconds };
            if let Ok(live) = self.worlds.borrow_mut().get_mut(world) {
                live.physics.set_momentum(key, Momentum { velocity, ..Momentum::default() });
            }
        }
    }

    pub(super) fn move_proxy(&self, vm: &Vm, world: Key, key: Key, from: &Transform, to: &Transform) {
        let entity = EntityHandle { world, key };
        for (part, value) in to.difference_from(from).iter().filter(|(_, value)| value.is_finite()) {
            self.worlds.borrow_mut().move_for_script(entity, part, value.clone());
        }
        self.or_report(vm, self.poses.invalidate(entity));
    }
}

/// The transform that a record from the network means, with a rotation that is one.
pub(super) fn sound_transform(record: &Record) -> Transform {
    let transform = Transform::from_record(record);
    let parts = Vec4::from(transform.rotation);
    let rotation = glam::Quat::from_vec4(if parts.is_normalized() { parts } else { parts.normalize_or(Vec4::W) });
    Transform { rotation, ..transform }
}

/// Exactly `from` where the two agree.
fn between(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    from + (to - from) * share
}
