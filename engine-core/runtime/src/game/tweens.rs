//! Moving a field smoothly to a new value.

use std::f64::consts::{PI, TAU};

use loam_scene::{FieldKind, Key, Name, Value};
use mlua::{Function, Value as LuaValue};

use super::Play;
use super::play::Agent;
use super::schedule::{Task, TaskId, Timing};
use crate::api::{
    Argument, ComponentHandle, TransformHandle, between, plain_copy, plain_value, viewed_field, viewed_place,
};
use crate::vm::{Outcome, Vm};

#[derive(Clone)]
pub(crate) struct Tween {
    pub target: LuaValue,
    pub field: Name,
    pub to: Value,
    pub seconds: f64,
    pub ease: Easing,
    pub on_done: Option<Function>,
    /// Read from the target when the tween first runs.
    pub from: Option<Value>,
    pub elapsed: f64,
}

/// Turns the share of the time that has passed into the share of the way.
pub(crate) type Easing = fn(f64) -> f64;

pub(crate) const EASINGS: [(&str, Easing); 8] = [
    ("Linear", |t| t),
    ("In", |t| t * t),
    ("Out", |t| t * (2.0 - t)),
    ("InOut", |t| t * t * (3.0 - 2.0 * t)),
    ("Sine", |t| (1.0 - (t * PI).cos()) / 2.0),
    ("Back", |t| 1.0 + (t - 1.0).powi(2) * (2.7 * (t - 1.0) + 1.7)),
    ("Elastic", |t| 1.0 - (1.0 - t).powi(3) * (t * TAU * 2.5).cos()),
    ("Bounce", |t| 1.0 - (1.0 - t).powi(2) * (t * t * PI * 3.5).cos().abs()),
];

impl Tween {
    /// What it moves.
    fn place(&self) -> (usize, Name) {
        (viewed_place(&self.target).unwrap_or(self.target.to_pointer().addr()), self.field.clone())
    }
}

impl Play {
    /// Starts a tween in place of any that is moving the same field.
    pub(crate) fn tween(&self, vm: &Vm, tween: Tween, delay: f64) -> Outcome<TaskId> {
        let current: LuaValue = self.proxies.function("get")?.call((&tween.target, tween.field.as_str()))?;
        if plain_value(&current).and_then(|current| between(&current, &tween.to, 0.0)).is_none() {
            let (field, to) = (&tween.field, tween.to.kind_name());
            return Err(format!(
                "'{field}' cannot be tweened to {to}: both must be numbers, vectors, colours or rotations"
            )
            .into());
        }
        // What cannot be assigned is refused here, where there is still a line to blame.
        self.proxies.function("set")?.call::<()>((&tween.target, tween.field.as_str(), current))?;
        let place = tween.place();
        let timing = if delay > 0.0 { Timing::After(delay) } else { Timing::NextStep };
        let id = self.schedule(vm, Task::Tween(Box::new(tween)), timing, None)?;
        let schedule = &mut *self.schedule.borrow_mut();
        schedule.tweens.insert(place, id).into_iter().for_each(|replaced| schedule.cancel(replaced));
        Ok(id)
    }

    pub(super) fn advance_tween(&self, vm: &Vm, id: TaskId, owner: Agent, script: Option<Key>, tween: &Tween) {
        let elapsed = tween.elapsed + self.schedule.borrow().seconds_in_step;
        let progress = if elapsed + 1e-9 >= tween.seconds { 1.0 } else { elapsed / tween.seconds };
        let apply = || {
            let call = |name, arguments| self.call(vm, owner, script, &self.proxies.function(name).ok()?, arguments);
            let (target, field) = (&tween.target, tween.field.as_str());
            let from = tween.from.clone().or_else(|| plain_value(&call("get", (target, field, LuaValue::Nil))?))?;
            let value =
                if progress < 1.0 { between(&from, &tween.to, (tween.ease)(progress))? } else { tween.to.clone() };
            call("set", (target, field, self.or_report(vm, fitted(vm, tween, value))?)).map(|_| from)
        };
        let from = is_valid(vm, &tween.target).then(apply).flatten();
        let schedule = &mut self.schedule.borrow_mut();
        if from.is_some() && progress < 1.0 {
            let next = Task::Tween(Box::new(Tween { from, elapsed, ..tween.clone() }));
            schedule.entries.get_mut(&id).into_iter().for_each(|entry| entry.task = next.clone());
            return schedule.enqueue(id, Timing::NextStep);
        }
        match tween.on_done.clone().filter(|_| from.is_some()).zip(schedule.entries.get_mut(&id)) {
            Some((on_done, entry)) => {
                entry.task = Task::Call(on_done);
                schedule.tweens.remove(&tween.place());
                schedule.enqueue(id, Timing::After(0.0));
            }
            None => schedule.cancel(id),
        }
    }
}

fn is_valid(vm: &Vm, target: &LuaValue) -> bool {
    let component = ComponentHandle::from_argument(target).map(|component| component.resolve(vm).is_ok());
    component.or_else(|| TransformHandle::from_argument(target).map(|it| it.0.resolve(vm).is_ok())).unwrap_or(true)
}

/// The value for Lua. An easing that overshoots stays within a field's bounds, and a whole number stays whole.
fn fitted(vm: &Vm, tween: &Tween, value: Value) -> Outcome<LuaValue> {
    match value {
        Value::Number(mut number) => {
            let class = ComponentHandle::from_argument(&tween.target)
                .and_then(|it| vm.library().class(&it.resolve(vm).ok()?.class));
            let member = viewed_field(vm, &tween.target, &tween.field);
            if let Some(field) = class.as_ref().and_then(|class| class.field(&tween.field)).or(member.as_ref()) {
                number = if field.kind == FieldKind::Integer { number.round() } else { number };
                number = number.max(field.min.unwrap_or(number)).min(field.max.unwrap_or(f64::MAX));
            }
            Ok(LuaValue::Number(number))
        }
        other => plain_copy(vm, None, &other),
    }
}
