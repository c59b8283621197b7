//! Time and timers. Outside a game the clock stands at zero and nothing that is scheduled ever runs.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::LazyLock;

use loam_scene::{Name, did_you_mean};
use mlua::{Function, MultiValue, Thread, Value as LuaValue};

use super::call::Call;
use super::convert::{kind_name, plain_value};
use super::objects::{Object, userdata};
use super::{ApiSection, Argument, constant, function, method};
use crate::game::{EASINGS, Play, Repeat, Task, TaskId, Timing, Tween};
use crate::vm::{Bytecode, Outcome, Vm, compile_prelude};

userdata!(TaskId, "a timer");

/// When it was started.
#[derive(Clone)]
pub(super) struct Stopwatch(Rc<Cell<f64>>);

userdata!(Stopwatch, "a stopwatch");

static WAIT: LazyLock<Bytecode> = LazyLock::new(|| compile_prelude(include_str!("wait.lua")));

pub(crate) const LARGEST_TIME_SCALE: f64 = 20.0;

pub(super) static TIME: ApiSection = ApiSection {
    title: "Time",
    doc: "Game time, in seconds. What a component schedules ends when it is destroyed, and waits while its world is \
          paused. Outside a game the clock stands at 0 and nothing that is scheduled runs.",
    members: &[
        function("Time.Now(): number", "The time since the game began.", |call| call.give(now(call.vm))),
        function("Time.After(seconds: number, action: function): Timer", "Calls a function later.", |call| {
            schedule(call, Timing::After(seconds(call, 0)?), None)
        }),
        function(
            "Time.At(time: number, action: function): Timer",
            "Calls a function at a time, or soon if that has passed.",
            |call| schedule(call, Timing::At(seconds(call, 0)?), None),
        ),
        function(
            "Time.Every(seconds: number, action: function): Timer",
            "Calls a function again and again, first after `seconds`.",
            |call| schedule(call, Timing::After(seconds(call, 0)?), Some(repeat(seconds(call, 0)?, None)?)),
        ),
        function("Time.Stopwatch(): Stopwatch", "Starts a stopwatch.", |call| {
            call.give(Stopwatch(Rc::new(now(call.vm).into())))
        }),
        function("Time.GetScale(): number", "How fast game time runs; 1 at first.", |call| {
            call.give(call.vm.play().map_or(1.0, |play| play.schedule.borrow().time_scale))
        }),
        function(
            "Time.SetScale(scale: number)",
            "From 0, which stops time, to 20. `OnUpdate`'s `dt` follows it.",
            |call| {
                let scale = Some(call.arg::<f64>(0)?).filter(|scale| (0.0..=LARGEST_TIME_SCALE).contains(scale));
                let scale =
                    scale.ok_or_else(|| format!("Time.SetScale takes a number from 0 to {LARGEST_TIME_SCALE}"))?;
                call.give(call.vm.play().map(|play| play.schedule.borrow_mut().time_scale = scale))
            },
        ),
        function(
            "Time.Run(body: function, ...): Timer",
            "Runs a function as a coroutine, at once, so that it can wait.",
            |call| {
                let thread = call.vm.lua.create_thread(call.arg(0)?)?;
                let arguments = MultiValue::from_iter(call.arguments.iter().skip(1).cloned());
                timer(call, |play| play.start_coroutine(call.vm, thread, arguments))
            },
        ),
        constant(
            "Time.Wait(what?: number | function | Timer)",
            "In a coroutine, waits for that many seconds, until a function gives true, or until a timer or tween is \
             over. With nothing, it waits one step.",
            |call| Ok(call.vm.run_prelude(&WAIT, call.vm.function(suspend)?)?),
        ),
        function(
            "Time.Tween(target: any, field: string, to: any, seconds: number, options?: table): Timer",
            "Moves a number, vector, colour or rotation of a component, transform, record or table to a value, in place of any \
             tween of that field. Options: `delay`; `onDone`, a function; `ease`, one of `\"Linear\"`, `\"In\"`, \
             `\"Out\"`, `\"InOut\"`, `\"Sine\"`, `\"Back\"`, `\"Elastic\"` and `\"Bounce\"`.",
            tween,
        )
        .with_options("ease: string, delay: number, onDone: function"),
    ],
};

pub(super) static TIMER: ApiSection = ApiSection {
    title: "Timer",
    doc: "Something that is scheduled: a timer, a message, a tween or a coroutine.",
    members: &[
        method("timer:Cancel()", "Ends it. It does no harm if it is over.", |call| {
            let id: TaskId = call.this()?;
            call.give(call.vm.play().map(|play| play.schedule.borrow_mut().cancel(id)))
        }),
        method("timer:IsActive(): boolean", "Whether it has yet to finish.", |call| {
            let id: TaskId = call.this()?;
            call.give(call.vm.play().is_some_and(|play| play.is_pending(id)))
        }),
    ],
};

pub(super) static STOPWATCH: ApiSection = ApiSection {
    title: "Stopwatch",
    doc: "Measures game time.",
    members: &[
        method("stopwatch:Elapsed(): number", "The seconds since it was started or restarted.", |call| {
            call.give(now(call.vm) - call.this::<Stopwatch>()?.0.get())
        }),
        method("stopwatch:Restart(): number", "Starts it again from 0, and gives what it had reached.", |call| {
            call.give(now(call.vm) - call.this::<Stopwatch>()?.0.replace(now(call.vm)))
        }),
    ],
};

impl Object for TaskId {
    const TYPE: &'static str = "Timer";

    fn section() -> &'static ApiSection {
        &TIMER
    }

    fn text(&self, _: &Vm) -> String {
        Self::TYPE.to_owned()
    }
}

impl Object for Stopwatch {
    const TYPE: &'static str = "Stopwatch";

    fn section() -> &'static ApiSection {
        &STOPWATCH
    }

    fn text(&self, vm: &Vm) -> String {
        format!("{} s", now(vm) - self.0.get())
    }
}

fn now(vm: &Vm) -> f64 {
    vm.play().map_or(0.0, |play| play.schedule.borrow().now())
}

pub(super) fn timer(call: &Call<'_>, start: impl FnOnce(&Play) -> Outcome<TaskId>) -> Outcome<LuaValue> {
    call.give(call.vm.play().map_or(Ok(TaskId::NONE), start)?)
}

fn schedule(call: &Call<'_>, timing: Timing, repeat: Option<Repeat>) -> Outcome<LuaValue> {
    let action: Function = call.arg(1)?;
    timer(call, |play| play.schedule(call.vm, Task::Call(action), timing, repeat))
}

fn seconds(call: &Call<'_>, index: usize) -> Outcome<f64> {
    not_negative(call.arg(index)?, call.member.path())
}

pub(super) fn not_negative(seconds: f64, what: &str) -> Outcome<f64> {
    if seconds >= 0.0 {
        Ok(seconds)
    } else {
        Err(format!("The time given to {what} must be 0 or more, not {seconds}").into())
    }
}

pub(super) fn repeat(every: f64, times: Option<usize>) -> Outcome<Repeat> {
    let repeat = Repeat { every, times: times.map(|times| times as u64) };
    if every > 0.0 { Ok(repeat) } else { Err("The time between repeats must be more than 0".into()) }
}

fn suspend(vm: &Vm, (thread, what): (Thread, LuaValue)) -> Outcome<LuaValue> {
    let own = thread.clone();
    let (task, timing) = match (f64::from_argument(&what), TaskId::from_argument(&what), what) {
        (Some(0.0), ..) | (.., LuaValue::Nil) => (Task::Resume(own), Timing::NextStep),
        (Some(seconds), ..) => (Task::Resume(own), Timing::After(not_negative(seconds, "Time.Wait")?.max(1e-6))),
        (_, Some(other), _) => (Task::ResumeAfter(own, other), Timing::NextStep),
        (.., LuaValue::Function(condition)) => (Task::ResumeWhen(own, condition), Timing::NextStep),
        (.., other) => {
            return Err(format!("Time.Wait takes seconds, a function or a timer, not {}", kind_name(&other)).into());
        }
    };
    vm.play().map_or(Ok(()), |play| play.suspend(vm, &thread, task, timing)).map(|()| LuaValue::Nil)
}

fn tween(call: &Call<'_>) -> Outcome<LuaValue> {
    let target = Some(call.raw(0)).filter(|target| target.is_table() || target.is_userdata());
    let options = call.options(4, &["ease", "delay", "onDone"])?;
    let name = options.get::<Name>("ease")?.unwrap_or("Linear".into());
    let unknown = || format!("There is no easing named '{name}'{}", did_you_mean(&name, EASINGS.map(|(name, _)| name)));
    let tween = Tween {
        target: target.ok_or_else(|| call.refuse(0, "a component, a transform or a table"))?,
        field: call.arg(1)?,
        to: plain_value(&call.raw(2)).ok_or_else(|| call.refuse(2, "a number, vector, colour or rotation"))?,
        seconds: seconds(call, 3)?,
        ease: EASINGS.iter().find(|(known, _)| *known == name).ok_or_else(unknown)?.1,
        on_done: options.get("onDone")?,
        from: None,
        elapsed: 0.0,
    };
    let delay = not_negative(options.get("delay")?.unwrap_or_default(), "delay")?;
    timer(call, |play| play.tween(call.vm, tween, delay))
}
