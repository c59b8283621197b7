//! The built-in `Move`. It adds to whatever else moves the entity, so several may overlap and still arrive.

use std::cell::Cell;
use std::rc::Rc;

use glam::{Quat, Vec3};
use loam_scene::{Key, Transform, rotation_from_degrees};
use rustc_hash::FxHashMap;

use super::Message;
use super::fields::{Fields, Trouble};
use crate::api::EntityHandle;
use crate::game::play::Agent;
use crate::game::tweens::Easing;
use crate::game::{EASINGS, Play, Task, TaskId, Timing};
use crate::vm::{Outcome, Vm};

pub(crate) struct Motion {
    entity: EntityHandle,
    by: Vec3,
    turn: Vec3,
    seconds: Cell<f64>,
    ease: Easing,
    /// How far along it is, from 0 to 1, and which of those it makes for.
    progress: Cell<f64>,
    is_returning: Cell<bool>,
    task: Cell<TaskId>,
    /// Where it counts from, and where it last left the entity. Sums of small steps would not arrive exactly.
    origin: Cell<(Vec3, Quat)>,
    left_at: Cell<Option<(Vec3, Quat)>>,
}

/// For each entity, the moves that the next of their like takes back.
#[derive(Default)]
pub(in crate::game) struct Toggles(FxHashMap<Key, Vec<Rc<Motion>>>);

const MOST_TOGGLES: usize = 16;

impl Toggles {
    pub(in crate::game) fn forget(&mut self, entity: Key) {
        self.0.remove(&entity);
    }

    /// The earlier move over the same way, turned round, or else the new one.
    fn reversed(&mut self, new: Rc<Motion>) -> Rc<Motion> {
        let known = self.0.entry(new.entity.key).or_default();
        if let Some(earlier) = known.iter().find(|it| (it.by, it.turn) == (new.by, new.turn)) {
            earlier.is_returning.update(|is_returning| !is_returning);
            earlier.seconds.set(new.seconds.get());
            return earlier.clone();
        }
        known.truncate(MOST_TOGGLES - 1);
        known.insert(0, new.clone());
        new
    }
}

pub(super) fn begin(play: &Play, vm: &Vm, message: &Message, fields: Fields<'_>) -> Result<(), Trouble> {
    let mut motion = Rc::new(Motion {
        entity: message.to,
        by: fields.vector("by"),
        turn: fields.vector("turn"),
        seconds: fields.number("seconds").into(),
        ease: EASINGS.iter().find(|(name, _)| *name == fields.text("ease")).map_or(|share| share, |(_, ease)| *ease),
        progress: Cell::new(0.0),
        is_returning: Cell::new(false),
        task: Cell::new(TaskId::NONE),
        origin: Cell::default(),
        left_at: Cell::new(None),
    });
    if fields.flag("toggle") {
        motion = play.worlds.borrow_mut().get_mut(message.to.world)?.wiring.toggles.reversed(motion);
        play.schedule.borrow_mut().remove(motion.task.get());
    }
    if motion.seconds.get() == 0.0 {
        return Ok(motion.advance(play, vm, 1.0).map(drop)?);
    }
    let schedule = &mut *play.schedule.borrow_mut();
    let id = schedule.add(Agent::Entity(message.to), None, Task::Move(motion.clone()), None)?;
    schedule.begin_within(id, play.router.timer.get());
    schedule.enqueue(id, Timing::NextStep);
    motion.task.set(id);
    Ok(())
}

impl Play {
    pub(in crate::game) fn advance_motion(&self, vm: &Vm, id: TaskId, motion: &Motion) {
        let share = self.schedule.borrow().seconds_in_step / motion.seconds.get();
        match self.or_report(vm, motion.advance(self, vm, share)) {
            Some(true) => self.schedule.borrow_mut().enqueue(id, Timing::NextStep),
            _ => self.schedule.borrow_mut().remove(id),
        }
    }
}

impl Motion {
    /// Goes a share of the whole way. Tells whether there is more to go.
    fn advance(&self, play: &Play, vm: &Vm, share: f64) -> Outcome<bool> {
        let (before, goal) = (self.progress.get(), f64::from(!self.is_returning.get()));
        let left = goal - before;
        let progress = if left.abs() <= share + 1e-9 { goal } else { before + share.copysign(left) };
        let offset = |progress: f64| {
            let way = if progress.fract() == 0.0 { progress } else { (self.ease)(progress) } as f32;
            (self.by * way, rotation_from_degrees(self.turn * way))
        };
        let Transform { position, rotation, .. } = self.entity.resolve(vm)?.local();
        if self.left_at.get() != Some((position, rotation)) {
            let (moved, turned) = offset(before);
            self.origin.set((position - moved, (rotation * turned.inverse()).normalize()));
        }
        let ((start, facing), (moved, turned)) = (self.origin.get(), offset(progress));
        if !(start + moved).is_finite() {
            return Err("Move would take the entity too far".into());
        }
        if self.by != Vec3::ZERO {
            play.place(self.entity, "position", (start + moved).into())?;
        }
        if self.turn != Vec3::ZERO {
            play.place(self.entity, "rotation", (facing * turned).into())?;
        }
        let Transform { position, rotation, .. } = self.entity.resolve(vm)?.local();
        self.left_at.set(Some((position, rotation)));
        self.progress.set(progress);
        Ok(progress != goal)
    }
}
