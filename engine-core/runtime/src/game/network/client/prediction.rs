//! Running the client's own avatar ahead of the server.
//!
//! Each step's predicted messages are applied at once, numbered and sent. The server applies one step of them in each of
//! its own, and reports where that left the avatar. If the client had it elsewhere, it goes back, applies the later
//! steps again, and eases towards the result.

use std::collections::VecDeque;

use glam::Vec3;
use loam_physics::Momentum;
use loam_scene::builtin::{CHARACTER, RIGID_BODY};
use loam_scene::codec::Codec;
use loam_scene::{Key, Transform};

use super::super::protocol::{Order, Report, Request, Steps};
use super::super::server::MOST_ORDERS;
use super::super::{MOST_DATAGRAM_BYTES, Outgoing, PeerId};
use super::timeline::sound_transform;
use crate::api::EntityHandle;
use crate::game::{Message, Play, STEP_SECONDS};
use crate::vm::Vm;

#[derive(Default)]
pub(super) struct Prediction {
    /// The avatar, once a predicted message has been sent to it. Until then it is shown like any other proxy.
    pub of: Option<Key>,
    /// Those of the step under way.
    orders: Vec<Order>,
    /// From the last one that the server has applied.
    steps: VecDeque<Step>,
    newest: u64,
    report: Option<Report>,
    /// How far the avatar has yet to be eased to where it should be.
    error: Vec3,
    /// Steps that it takes to hear back from the server.
    delay: f64,
}

struct Step {
    number: u64,
    orders: Vec<Order>,
    outcome: Option<(Transform, Momentum)>,
}

/// How often each step is sent.
const REPEATS: usize = 6;
const MOST_STEPS: usize = 120;
/// What a datagram takes besides its messages.
const OVERHEAD_BYTES: usize = 40;
/// The share of an error that each step takes away.
const EASING: f32 = 0.2;
/// An error of more metres than this is mended at once.
const LARGEST_EASED: f32 = 3.0;

impl Prediction {
    pub(super) fn take_report(&mut self, report: Report) {
        let delay = self.newest.saturating_sub(report.received) as f64;
        self.delay += (delay - self.delay) * if self.delay == 0.0 { 1.0 } else { 0.1 };
        self.report = Some(report);
    }
}

impl Play {
    /// The seconds that it takes a client to hear back from its server.
    pub(crate) fn round_trip(&self) -> f64 {
        self.network.client.borrow().prediction.delay * STEP_SECONDS
    }

    /// Adds a message to this step's. Tells whether the server will apply it: it takes one of a class in each step.
    pub(in super::super) fn predict(&self, order: Order) -> bool {
        let Some(avatar) = self.own_avatar() else { return false };
        let prediction = &mut self.network.client.borrow_mut().prediction;
        let bytes = prediction.orders.to_bytes().len() + order.to_bytes().len() + OVERHEAD_BYTES;
        if prediction.orders.iter().any(|earlier| earlier.kind == order.kind) {
            return false;
        } else if prediction.orders.len() >= MOST_ORDERS || bytes > MOST_DATAGRAM_BYTES {
            self.warn(format!("A step takes at most {MOST_ORDERS} predicted messages, of 1,000 bytes together"));
            return false;
        }
        prediction.orders.push(order);
        let mut worlds = self.worlds.borrow_mut();
        let Ok(live) = worlds.get_mut(avatar.world) else { return false };
        // What a rigid body does depends on all that it touches, so it cannot be run again by itself.
        let has = |class: &loam_scene::Class| {
            live.world.entity(avatar.key).is_some_and(|it| it.component_of(&class.id).is_some())
        };
        if has(&CHARACTER) || !has(&RIGID_BODY) {
            prediction.of = Some(avatar.key);
            live.physics.set_puppet(avatar.key, false);
        }
        true
    }

    pub(super) fn take_avatar(&self, world: Key, key: Key) {
        self.worlds.borrow_mut().get_mut(world).into_iter().for_each(|live| live.player = Some(key));
        let client = &mut *self.network.client.borrow_mut();
        (client.avatar, client.prediction.of, client.prediction.error) = (Some(key), None, Vec3::ZERO);
    }

    /// Ends a step's messages, and sends them with those of the last few.
    pub(in super::super) fn send_steps(&self) {
        let outcome = self.predicted_avatar().and_then(|avatar| self.state_of(avatar));
        let client = &mut *self.network.client.borrow_mut();
        let Prediction { orders, steps, newest, error, .. } = &mut client.prediction;
        let outcome =
            outcome.map(|(pose, momentum)| (Transform { position: pose.position + *error, ..pose }, momentum));
        *newest += 1;
        steps.push_back(Step { number: *newest, orders: std::mem::take(orders), outcome });
        steps.drain(..steps.len().saturating_sub(MOST_STEPS));
        let packet = |count: usize| {
            let orders = steps.range(steps.len().saturating_sub(count)..).map(|step| step.orders.clone()).collect();
            Request::Steps(Steps { read: client.read, newest: *newest, orders }).to_bytes()
        };
        let fitting = (1..=REPEATS).rev().map(packet).find(|packet| packet.len() <= MOST_DATAGRAM_BYTES);
        fitting.into_iter().for_each(|packet| self.network.send(Outgoing::Unreliable(PeerId::SERVER, packet)));
    }

    pub(super) fn reconcile(&self, vm: &Vm, seconds: f32) {
        let report = self.network.client.borrow_mut().prediction.report.take();
        let Some(avatar) = self.predicted_avatar() else { return };
        if let Some(Report { applied, avatar: Some((key, transform)), momentum, .. }) = report
            && key == avatar.key
        {
            let (truth, mut client) = ((sound_transform(&transform), momentum.0), self.network.client.borrow_mut());
            client.prediction.steps.retain(|step| step.number >= applied);
            let same = client.prediction.steps.front_mut().filter(|step| step.number == applied);
            let guess = same.and_then(|step| step.outcome.replace(truth));
            drop(client);
            if guess.is_none_or(|guess| !agree(&guess, &truth)) {
                self.replay(vm, avatar, applied, truth, seconds);
            }
        }
        let mut client = self.network.client.borrow_mut();
        let error = client.prediction.error;
        let nudge = if (0.002..LARGEST_EASED).contains(&error.length()) { error * EASING } else { error };
        client.prediction.error -= nudge;
        drop(client);
        if let Some((pose, momentum)) = self.state_of(avatar).filter(|_| nudge != Vec3::ZERO) {
            self.restore(vm, avatar, (Transform { position: pose.position + nudge, ..pose }, momentum));
        }
    }

    /// Goes back to how the server had the avatar after one step, and applies those that followed.
    fn replay(&self, vm: &Vm, avatar: EntityHandle, applied: u64, truth: (Transform, Momentum), seconds: f32) {
        let Some((shown, _)) = self.state_of(avatar) else { return };
        self.restore(vm, avatar, truth);
        let mut steps = std::mem::take(&mut self.network.client.borrow_mut().prediction.steps);
        self.network.is_replaying.set(true);
        for step in steps.iter_mut().filter(|step| step.number > applied && !self.is_paused(avatar.world)) {
            for Order { kind, values } in step.orders.iter().cloned() {
                self.deliver(vm, &Message { kind, values, from: avatar, to: avatar }, None);
            }
            let stepped =
                self.physics(avatar.world, |physics, world| physics.step_character(world, avatar.key, seconds));
            if let Some((pose, (from, _))) = stepped.ok().flatten().zip(self.state_of(avatar)) {
                self.move_proxy(vm, avatar.world, avatar.key, &from, &pose);
            }
            step.outcome = self.state_of(avatar);
        }
        self.network.is_replaying.set(false);
        self.network.client.borrow_mut().prediction.steps = steps;
        let Some((pose, momentum)) = self.state_of(avatar) else { return };
        let error = Some(pose.position - shown.position).filter(|error| error.length() < LARGEST_EASED);
        self.network.client.borrow_mut().prediction.error = error.unwrap_or_default();
        if error.is_some() {
            self.restore(vm, avatar, (Transform { position: shown.position, ..pose }, momentum));
        }
    }

    fn predicted_avatar(&self) -> Option<EntityHandle> {
        self.own_avatar().filter(|avatar| self.network.client.borrow().prediction.of == Some(avatar.key))
    }

    fn state_of(&self, avatar: EntityHandle) -> Option<(Transform, Momentum)> {
        let state = self.physics(avatar.world, |physics, world| {
            Some((world.entity(avatar.key)?.local(), physics.momentum(avatar.key).unwrap_or_default()))
        });
        state.ok().flatten()
    }

    fn restore(&self, vm: &Vm, avatar: EntityHandle, (pose, momentum): (Transform, Momentum)) {
        let Some((from, _)) = self.state_of(avatar) else { return };
        self.move_proxy(vm, avatar.world, avatar.key, &from, &pose);
        self.physics(avatar.world, |physics, _| physics.set_momentum(avatar.key, momentum)).ok();
    }
}

fn agree((pose, momentum): &(Transform, Momentum), (other, other_momentum): &(Transform, Momentum)) -> bool {
    pose.position.abs_diff_eq(other.position, 0.002)
        && pose.rotation.abs_diff_eq(other.rotation, 0.001)
        && pose.scale == other.scale
        && momentum.velocity.abs_diff_eq(other_momentum.velocity, 0.02)
}
