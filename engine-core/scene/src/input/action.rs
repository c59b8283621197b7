//! One action's state. Controls change at any time, but a game looks once a step, so presses and releases queue up and
//! each step takes one.

use std::collections::VecDeque;

use glam::Vec2;

/// What a step sees of an action, and what later steps will.
#[derive(Default)]
pub(super) struct ActionState {
    pub(super) seen: Reading,
    pub(super) was_down: bool,
    pub(super) simulated: Vec2,
    live: Reading,
    edges: VecDeque<Reading>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub(super) value: Vec2,
    pub(super) is_down: bool,
}

/// These differ so that a trigger held halfway does not chatter.
const PRESSED_FROM: f32 = 0.5;
const RELEASED_BELOW: f32 = 0.4;

/// Older taps are dropped, so that keys drummed during a pause are not played back after it.
const MOST_WAITING_EDGES: usize = 4;

impl ActionState {
    pub(super) fn observe(&mut self, value: Vec2) {
        let was_down = self.live.is_down;
        self.live = Reading { value, is_down: value.length() >= if was_down { RELEASED_BELOW } else { PRESSED_FROM } };
        if self.live.is_down != was_down {
            self.edges.push_back(self.live);
        }
        if self.edges.len() > MOST_WAITING_EDGES {
            self.edges.drain(..2);
        }
    }

    pub(super) fn begin_step(&mut self) {
        self.was_down = self.seen.is_down;
        self.seen = self.edges.pop_front().filter(|_| !self.edges.is_empty()).unwrap_or(self.live);
    }
}
