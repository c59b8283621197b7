//! Named actions over keys, the mouse and gamepads.
//!
//! Whoever owns the devices turns what they do into [`InputEvent`]s. [`Input`] holds those against the project's
//! bindings, and shows a step one unchanging picture of them.

mod action;
mod bindings;
mod menus;

use crate::controls::index_of;
pub use crate::controls::{CONTROLS, is_control};
use action::ActionState;
use bindings::{ActionKind, Bindings};
use glam::Vec2;
pub use menus::{MenuRole, menu_role};

use crate::{Name, Record, did_you_mean};

/// Right and up are positive throughout. An event with an unknown control or a number that is not finite is ignored.
#[derive(Clone, Debug, PartialEq)]
pub enum InputEvent {
    /// One of [`CONTROLS`] has a new value: 0 to 1 for a key, button or trigger, and -1 to 1 for a stick.
    Control(Name, f32),
    /// Where the pointer is on the picture, from -1 to 1.
    PointerAt(Vec2),
    /// The pointer is no longer on the picture. Actions go by where it last was.
    PointerLeft,
    /// How far the mouse moved, in points, with y up. It drives `MouseX` and `MouseY`.
    PointerMoved(Vec2),
    /// Notches turned away from the user. It drives `MouseWheel`.
    Wheel(f32),
    /// Every control is let go, as when the window loses the keyboard.
    ReleaseAll,
}

/// An action's value, of length 1 at most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    /// Of a button or an axis.
    Line(f32),
    /// Of a stick.
    Plane(Vec2),
}

/// The player's input as a game sees it. The answers change only in [`Self::begin_step`].
pub struct Input {
    actions: Vec<(Bindings, ActionState)>,
    /// In the order of [`CONTROLS`].
    controls: Vec<f32>,
    seen: Pointer,
    coming: Pointer,
}

#[derive(Clone, Copy, Default)]
struct Pointer {
    place: Vec2,
    motion: Vec2,
    wheel: f32,
}

/// The points that the mouse must move in a step to push an action all the way.
const FULL_MOUSE_MOTION: f32 = 20.0;

impl Input {
    /// `settings` are the project's.
    pub fn new(settings: &Record) -> Self {
        let (seen, coming) = Default::default();
        let mut input = Self { actions: Vec::new(), controls: vec![0.0; CONTROLS.len()], seen, coming };
        input.rebind(settings);
        input
    }

    pub fn action_names(&self) -> impl Iterator<Item = &str> {
        self.actions.iter().map(|(bindings, _)| bindings.name.as_str())
    }

    /// Takes new settings. An action that keeps its name keeps its state; of two with one name, the first counts.
    pub fn rebind(&mut self, settings: &Record) {
        let mut old = std::mem::take(&mut self.actions);
        for bindings in Bindings::from_settings(settings) {
            let namesake = old.iter().position(|(former, _)| former.name == bindings.name);
            self.actions.push((bindings, namesake.map(|index| old.remove(index).1).unwrap_or_default()));
        }
        self.observe();
    }

    pub fn handle(&mut self, event: InputEvent) {
        match event {
            InputEvent::Control(name, value) if value.is_finite() => {
                self.set_control(&name, value);
                self.observe();
            }
            InputEvent::PointerAt(place) if place.is_finite() => self.coming.place = place,
            InputEvent::PointerMoved(motion) if motion.is_finite() => self.coming.motion += motion,
            InputEvent::Wheel(notches) if notches.is_finite() => self.coming.wheel += notches,
            InputEvent::ReleaseAll => {
                self.controls.fill(0.0);
                self.observe();
            }
            _ => {}
        }
    }

    /// Shows the step what happened since the last. Each press and each release is seen by exactly one step, so a tap
    /// between two steps is down for the first, and released in the second.
    pub fn begin_step(&mut self) {
        let at_rest = Pointer { place: self.coming.place, ..Pointer::default() };
        self.seen = std::mem::replace(&mut self.coming, at_rest);
        self.set_control("MouseX", self.seen.motion.x / FULL_MOUSE_MOTION);
        self.set_control("MouseY", self.seen.motion.y / FULL_MOUSE_MOTION);
        self.set_control("MouseWheel", self.seen.wheel);
        self.observe();
        self.actions.iter_mut().for_each(|(_, state)| state.begin_step());
    }

    /// An axis or stick is down when it is pushed halfway.
    pub fn is_down(&self, action: &str) -> Result<bool, String> {
        self.state(action).map(|state| state.seen.is_down)
    }

    pub fn was_pressed(&self, action: &str) -> Result<bool, String> {
        self.state(action).map(|state| state.seen.is_down && !state.was_down)
    }

    pub fn was_released(&self, action: &str) -> Result<bool, String> {
        self.state(action).map(|state| !state.seen.is_down && state.was_down)
    }

    pub fn axis(&self, action: &str) -> Result<Axis, String> {
        let (bindings, state) = &self.actions[self.find(action)?];
        Ok(match bindings.kind {
            ActionKind::Button | ActionKind::Axis => Axis::Line(state.seen.value.x),
            ActionKind::Stick => Axis::Plane(state.seen.value),
        })
    }

    /// Whether the action is bound to a key or stick that a focused button would take.
    pub fn shares_menu_controls(&self, action: &str) -> bool {
        self.find(action).is_ok_and(|index| self.actions[index].0.shares_menu_controls)
    }

    /// Where the pointer is on the picture, from -1 to 1 with y up.
    pub fn pointer(&self) -> Vec2 {
        self.seen.place
    }

    /// The points that the mouse moved before this step, with y up.
    pub fn pointer_motion(&self) -> Vec2 {
        self.seen.motion
    }

    /// The notches that the wheel turned before this step.
    pub fn wheel(&self) -> f32 {
        self.seen.wheel
    }

    /// Pushes an action as a control would, from the next step until it is changed. A button or axis takes `value.x`.
    pub fn simulate(&mut self, action: &str, value: Vec2) -> Result<(), String> {
        let index = self.find(action)?;
        if !value.is_finite() {
            return Err(format!("The value of the action '{action}' must be finite, not {value}"));
        }
        self.actions[index].1.simulated = value.as_dvec2().clamp_length_max(1.0).as_vec2();
        self.observe();
        Ok(())
    }

    fn set_control(&mut self, name: &str, value: f32) {
        if let Some(index) = index_of(name) {
            self.controls[index] = value.clamp(-1.0, 1.0);
        }
    }

    fn observe(&mut self) {
        for (bindings, state) in &mut self.actions {
            state.observe(bindings.value(&self.controls, state.simulated));
        }
    }

    fn state(&self, action: &str) -> Result<&ActionState, String> {
        Ok(&self.actions[self.find(action)?].1)
    }

    fn find(&self, action: &str) -> Result<usize, String> {
        let names = || self.actions.iter().map(|(bindings, _)| bindings.name.as_str());
        names()
            .position(|name| name == action)
            .ok_or_else(|| format!("The project's settings have no action '{action}'{}", did_you_mean(action, names())))
    }
}
