//! Where the time of a game's steps goes.
//!
//! The clock is read whenever the game turns to another system or class, and what has passed is charged to the one that
//! it turns from. So nothing is counted twice, and a callback that another sets off is charged to its own class.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::Duration;

use loam_scene::Key;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Every callback, but for those of timers and messages.
    Scripts,
    TimersAndMessages,
    Navigation,
    Physics,
    Animation,
    /// With the frames of sprites.
    Particles,
    Sound,
    /// Finding what has changed in the picture.
    Drawing,
}

/// One step of a game, and the drawing that followed it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameProfile {
    /// Counted from 1.
    pub step: u64,
    /// In the order of [`System::ALL`].
    pub systems: [Duration; System::ALL.len()],
    /// The part of that which went to the code of classes, with what they called in the engine.
    pub classes: Vec<ClassTime>,
    pub lua_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClassTime {
    pub script: Key,
    pub calls: u32,
    pub time: Duration,
}

/// While it is off, it only counts steps.
#[derive(Default)]
pub(crate) struct Profiler {
    steps: Cell<u64>,
    is_stopped: Cell<bool>,
    recording: RefCell<Option<Recording>>,
}

pub(crate) type Clock = Box<dyn Fn() -> Duration>;

struct Recording {
    clock: Clock,
    last_reading: Duration,
    /// `None` between steps.
    account: Option<Account>,
    systems: [Duration; System::ALL.len()],
    classes: FxHashMap<Key, (u32, Duration)>,
    frames: VecDeque<FrameProfile>,
}

#[derive(Clone, Copy)]
struct Account {
    system: System,
    class: Option<Key>,
}

impl System {
    pub const ALL: [Self; 8] = [
        Self::Scripts,
        Self::TimersAndMessages,
        Self::Navigation,
        Self::Physics,
        Self::Animation,
        Self::Particles,
        Self::Sound,
        Self::Drawing,
    ];
}

impl FrameProfile {
    /// How many may wait to be taken. Older ones go.
    pub const MOST_WAITING: usize = 600;

    pub fn total(&self) -> Duration {
        self.systems.iter().sum()
    }
}

impl Profiler {
    pub(crate) fn set_clock(&self, clock: Option<Clock>) {
        let (last_reading, account, systems, classes, frames) = Default::default();
        self.recording.replace(clock.map(|clock| Recording { clock, last_reading, account, systems, classes, frames }));
    }

    pub(crate) fn is_on(&self) -> bool {
        self.recording.borrow().is_some()
    }

    /// `step` gives the size of Lua's heap at its end.
    pub(crate) fn record_step(&self, step: impl FnOnce() -> usize) {
        self.steps.update(|steps| steps + 1);
        let lua_bytes = self.charging(|_| Some(Account::of(System::Scripts)), step);
        let Some(Recording { systems, classes, frames, .. }) = &mut *self.recording.borrow_mut() else { return };
        let classes = classes.drain().map(|(script, (calls, time))| ClassTime { script, calls, time }).collect();
        if frames.len() == FrameProfile::MOST_WAITING {
            frames.pop_front();
        }
        frames.push_back(FrameProfile { step: self.steps.get(), systems: std::mem::take(systems), classes, lua_bytes });
    }

    /// Adds to the last step, unless that has been taken.
    pub(crate) fn record_drawing<T>(&self, draw: impl FnOnce() -> T) -> T {
        let result = self.charging(|_| (!self.is_stopped.get()).then(|| Account::of(System::Drawing)), draw);
        if let Some(Recording { systems, frames, .. }) = &mut *self.recording.borrow_mut() {
            let time = std::mem::take(&mut systems[System::Drawing as usize]);
            frames.back_mut().into_iter().for_each(|frame| frame.systems[System::Drawing as usize] += time);
        }
        result
    }

    /// For the debugger, which may stop a step halfway.
    pub(crate) fn leaving_out(&self, work: impl FnOnce()) {
        let was_stopped = self.is_stopped.replace(true);
        self.charging(|_| None, work);
        self.is_stopped.set(was_stopped);
    }

    pub(crate) fn in_system<T>(&self, system: System, work: impl FnOnce() -> T) -> T {
        self.charging(|outer| outer.map(|_| Account::of(system)), work)
    }

    /// One call into a script.
    pub(crate) fn in_class<T>(&self, class: Option<Key>, call: impl FnOnce() -> T) -> T {
        if !self.is_on() {
            return call();
        }
        self.count_calls(class, 1);
        let within = |outer: Account| match outer.system {
            System::TimersAndMessages => Account { class, ..outer },
            _ => Account { class, system: System::Scripts },
        };
        self.charging(|outer| outer.map(within), call)
    }

    /// For the loop over `OnUpdate`, which must run in [`Self::in_system`]: the class whose turns begin now.
    pub(crate) fn turn_to_class(&self, class: Option<Key>) {
        self.turn(|outer| outer.map(|outer| Account { class, ..outer }));
    }

    pub(crate) fn count_calls(&self, class: Option<Key>, calls: u32) {
        if let Some(Recording { account: Some(_), classes, .. }) = &mut *self.recording.borrow_mut() {
            class.into_iter().for_each(|class| classes.entry(class).or_default().0 += calls);
        }
    }

    pub(crate) fn take_frames(&self) -> Vec<FrameProfile> {
        self.recording.borrow_mut().iter_mut().flat_map(|recording| recording.frames.drain(..)).collect()
    }

    fn charging<T>(&self, choose: impl FnOnce(Option<Account>) -> Option<Account>, work: impl FnOnce() -> T) -> T {
        let outer = self.turn(choose);
        let result = work();
        self.turn(|_| outer);
        result
    }

    /// Gives the account that it turns from.
    fn turn(&self, choose: impl FnOnce(Option<Account>) -> Option<Account>) -> Option<Account> {
        let mut recording = self.recording.borrow_mut();
        let recording = recording.as_mut()?;
        let now = (recording.clock)();
        let passed = now.saturating_sub(std::mem::replace(&mut recording.last_reading, now));
        let left = recording.account;
        recording.account = choose(left);
        let Account { system, class } = left?;
        recording.systems[system as usize] += passed;
        class.into_iter().for_each(|class| recording.classes.entry(class).or_default().1 += passed);
        left
    }
}

impl Account {
    fn of(system: System) -> Self {
        Self { system, class: None }
    }
}
