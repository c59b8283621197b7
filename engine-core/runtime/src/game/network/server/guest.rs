//! All that the server keeps for one client, and the bounds on what that client can make it do.

use std::collections::BTreeMap;

use loam_physics::Momentum;
use loam_scene::{Key, MessageKind, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::protocol::{Conditions, Letter, Order, Refusal, Report, SentMomentum, Steps};
use super::view::View;

#[derive(Default)]
pub(super) struct Guest {
    pub view: View,
    /// These four are as it was last told.
    pub world: Option<Key>,
    pub avatar: Option<Key>,
    pub conditions: Option<Conditions>,
    pub class_version: u64,
    /// The meshes and materials of scripts that it has.
    pub made: FxHashSet<Key>,
    /// Where the next of the poses that take turns is.
    pub turn: usize,
    pub inputs: Inputs,
    pub letters: Vec<Letter>,
    pub clicks: Vec<Key>,
    pub click_rate: Bucket,
    /// What it has yet to be told of the messages that were refused.
    pub refusals: Vec<Refusal>,
    pub rates: FxHashMap<MessageKind, Bucket>,
    /// All its packets count towards this.
    pub traffic: Bucket,
    pub flow: Flow,
}

/// Counts what a client does against a steady allowance.
#[derive(Default)]
pub(super) struct Bucket {
    level: f64,
    step: u64,
}

/// How far a client is behind with its reliable packets.
#[derive(Default)]
pub(super) struct Flow {
    pub sent: u64,
    pub read: u64,
    /// What the network says is still waiting.
    pub backlog: u64,
    pub heard_at: u64,
    /// The bytes of messages that it has been sent since it fell behind.
    pub overdraft: usize,
}

/// A client's steps, of which the server applies one in each of its own, however many come.
#[derive(Default)]
pub(super) struct Inputs {
    waiting: BTreeMap<u64, Vec<Order>>,
    received: u64,
    applied: u64,
    /// The fewest that have waited since `calm_since`.
    fewest: usize,
    calm_since: u64,
}

/// Steps are held back until this many wait, so that one which is lost or late has time to come.
const CUSHION: usize = 3;
const MOST_WAITING: usize = 30;
/// A cushion that has been deeper than it need be for so many steps is made thinner.
const PATIENCE: u64 = 60;
const MOST_UNREAD_BYTES: u64 = 512 << 10;
const MOST_SILENT_STEPS: u64 = 120;

impl Bucket {
    /// What has been spent and has not drained yet, at `rate` a second.
    pub(super) fn level(&mut self, step: u64, rate: f64) -> &mut f64 {
        let seconds = step.saturating_sub(std::mem::replace(&mut self.step, step)) as f64 * crate::STEP_SECONDS;
        self.level = (self.level - seconds * rate).max(0.0);
        &mut self.level
    }

    /// Counts one more, unless that is over the rate. A second's worth may come at once.
    pub(super) fn admits(&mut self, step: u64, rate: f64) -> bool {
        let level = self.level(step, rate);
        let is_in_time = *level + 1.0 <= rate.max(1.0) + 1e-6;
        *level += f64::from(is_in_time);
        is_in_time
    }
}

impl Flow {
    pub(super) fn is_behind(&self, step: u64) -> bool {
        self.backlog.max(self.sent.saturating_sub(self.read)) > MOST_UNREAD_BYTES
            || step > self.heard_at + MOST_SILENT_STEPS
    }
}

impl Inputs {
    pub(super) fn add(&mut self, steps: Steps) {
        self.received = self.received.max(steps.newest);
        let numbered = (1..=steps.newest).rev().zip(steps.orders.into_iter().rev()).take(MOST_WAITING);
        for (number, orders) in numbered.take_while(|(number, _)| *number > self.applied) {
            self.waiting.entry(number).or_insert(orders);
        }
        while self.waiting.len() > MOST_WAITING {
            self.pop();
        }
    }

    pub(super) fn next(&mut self, step: u64) -> Vec<Order> {
        if self.applied == 0 && self.waiting.len() < CUSHION {
            return Vec::new();
        }
        self.fewest = self.fewest.min(self.waiting.len());
        if step >= self.calm_since + PATIENCE {
            (CUSHION + 1..self.fewest).for_each(|_| drop(self.pop()));
            (self.fewest, self.calm_since) = (usize::MAX, step);
        }
        self.pop()
    }

    pub(super) fn report(&self, avatar: Option<(Key, Record)>, momentum: Momentum) -> Report {
        Report { received: self.received, applied: self.applied, avatar, momentum: SentMomentum(momentum) }
    }

    fn pop(&mut self) -> Vec<Order> {
        let Some((number, orders)) = self.waiting.pop_first() else { return Vec::new() };
        self.applied = number;
        orders
    }
}
