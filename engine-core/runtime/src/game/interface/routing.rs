//! Deciding whether the interface or the game gets an input event. Whoever gets a press also gets its release.

use glam::Vec2;
use loam_scene::Name;
use loam_scene::input::{InputEvent, MenuRole, menu_role};

use super::focus::Move;
use super::{Controls, Notice, Play, Worlds};

/// A direction that is held.
pub(super) struct Repeat {
    control: Name,
    step: Move,
    steps_held: u64,
    /// How many steps it must be known to have been held for the next move.
    due_at: u64,
}

const STEPS_BEFORE_REPEAT: u64 = 24;
const STEPS_A_REPEAT: u64 = 7;
/// These differ so that a stick held halfway does not chatter.
const STICK_PUSHED_FROM: f32 = 0.6;
const STICK_RELEASED_BELOW: f32 = 0.4;
const STICK: Name = Name::new_static("stick");

impl Play {
    pub(crate) fn take_input(&self, event: InputEvent) {
        self.refresh_controls();
        let passed = match event {
            InputEvent::Control(control, value) if value.is_finite() => {
                let value = self.controls.borrow_mut().route(&mut self.worlds.borrow_mut(), &control, value);
                self.clicks.update(|clicks| if control == "MouseLeft" { clicks.seeing(value > 0.5) } else { clicks });
                InputEvent::Control(control, value)
            }
            InputEvent::PointerAt(place) if place.is_finite() => {
                self.move_pointer(Some(place));
                event
            }
            InputEvent::PointerLeft => return self.move_pointer(None),
            InputEvent::ReleaseAll => {
                let Controls { held, pressed, repeat, stick, stick_way, .. } = &mut *self.controls.borrow_mut();
                (*held, *pressed, *repeat, *stick, *stick_way) = Default::default();
                self.clicks.update(|clicks| clicks.seeing(false));
                event
            }
            _ => event,
        };
        self.input.borrow_mut().handle(passed);
    }

    pub(crate) fn set_input_lag(&self, steps: u64) {
        self.controls.borrow_mut().input_lag = steps;
    }

    pub(super) fn repeat_move(&self) {
        let controls = &mut *self.controls.borrow_mut();
        controls.repeat.take_if(|_| controls.focused.is_none());
        let Some(repeat) = &mut controls.repeat else { return };
        repeat.steps_held += 1;
        // The release may be among the input that has yet to come.
        let surely_held = repeat.steps_held.saturating_sub(controls.input_lag);
        if surely_held >= repeat.due_at {
            repeat.due_at = surely_held + STEPS_A_REPEAT;
            let step = repeat.step;
            controls.move_focus(&mut self.worlds.borrow_mut(), step);
        }
    }

    fn move_pointer(&self, place: Option<Vec2>) {
        let before = {
            let controls = &mut *self.controls.borrow_mut();
            controls.pointer = place;
            controls.hovered.filter(|_| !controls.is_pointer_resting)
        };
        self.find_hovered();
        let controls = &mut *self.controls.borrow_mut();
        controls.is_pointer_resting = false;
        if let Some(entity) = controls.hovered.filter(|it| Some(*it) != before && Some(*it) != controls.focused) {
            controls.note(entity, Notice::Reached);
        }
        controls.focus_hovered(&mut self.worlds.borrow_mut());
    }
}

impl Controls {
    /// Gives the value that the game is to see.
    fn route(&mut self, worlds: &mut Worlds, control: &Name, value: f32) -> f32 {
        let is_taken = match (menu_role(control), value >= 0.5) {
            (None, _) => false,
            (Some(MenuRole::Stick(axis)), _) => self.push_stick(worlds, axis, value),
            // The system repeats a key that is held, and that is no new press.
            (Some(role), true) => self.held.get(control).copied().unwrap_or_else(|| {
                let is_taken = self.press(worlds, control, role);
                self.held.insert(control.clone(), is_taken);
                is_taken
            }),
            (Some(_), false) => {
                self.release(control);
                false
            }
        };
        if is_taken { 0.0 } else { value }
    }

    fn press(&mut self, worlds: &mut Worlds, control: &Name, role: MenuRole) -> bool {
        let (target, is_taken) = match role {
            MenuRole::Point => {
                self.is_pointer_resting = false;
                self.focus_hovered(worlds);
                (self.hovered.filter(|_| control == "MouseLeft"), self.hovered.is_some() || self.has_modal(worlds))
            }
            MenuRole::Confirm => (self.focused, self.focused.is_some()),
            MenuRole::Direction(way) => return self.start_move(worlds, control, Move::Towards(way)),
            MenuRole::Next => {
                let is_shifted = ["LeftShift", "RightShift"].iter().any(|shift| self.held.contains_key(*shift));
                return self.start_move(worlds, control, if is_shifted { Move::Previous } else { Move::Next });
            }
            MenuRole::Shift | MenuRole::Stick(_) => (None, false),
        };
        if let Some(target) = target.filter(|target| self.usable(worlds, *target).is_some()) {
            self.pressed = Some((target, control.clone()));
        }
        is_taken
    }

    fn release(&mut self, control: &Name) {
        self.held.remove(control);
        self.repeat.take_if(|repeat| repeat.control == *control);
        let under = if control == "MouseLeft" { self.hovered } else { self.focused };
        if let Some((entity, _)) = self.pressed.take_if(|(_, held)| held == control).filter(|it| Some(it.0) == under) {
            self.note(entity, Notice::Clicked);
        }
    }

    fn start_move(&mut self, worlds: &mut Worlds, control: &Name, step: Move) -> bool {
        let is_taken = self.move_focus(worlds, step);
        self.repeat =
            is_taken.then(|| Repeat { control: control.clone(), step, steps_held: 0, due_at: STEPS_BEFORE_REPEAT });
        is_taken
    }

    fn push_stick(&mut self, worlds: &mut Worlds, axis: usize, value: f32) -> bool {
        self.stick[axis] = if axis == 0 { value } else { -value };
        let strongest = self.stick.signum() * if self.stick.x.abs() > self.stick.y.abs() { Vec2::X } else { Vec2::Y };
        let kept = self.stick_way.filter(|way| way.dot(self.stick) >= STICK_RELEASED_BELOW);
        let way = kept.or((strongest.dot(self.stick) >= STICK_PUSHED_FROM).then_some(strongest));
        if std::mem::replace(&mut self.stick_way, way) != way {
            self.release(&STICK);
            if let Some(way) = way {
                self.start_move(worlds, &STICK, Move::Towards(way));
            }
        }
        self.focused.is_some()
    }
}
