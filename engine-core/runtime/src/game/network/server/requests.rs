//! What clients send. Nothing in it is trusted.

use std::sync::Arc;

use loam_scene::builtin::{COMPOSED, COMPOSER};
use loam_scene::bulk::BULK;
use loam_scene::codec::Codec;
use loam_scene::{Class, Field, FieldKind, Key, MessageKind, MessageValue, Record, Value};

use super::super::protocol::{Letter, Order, Refusal, Request};
use super::super::{MOST_CLIENT_PACKET_BYTES, PeerId};
use crate::api::EntityHandle;
use crate::game::play::Agent;
use crate::game::triggers::Occasion;
use crate::game::{Message, Play, Timing, compose};
use crate::vm::Vm;

/// Traffic is counted in packets, and a large one counts once more for each of these bytes.
const BYTES_A_PACKET: f64 = 256.0;
const PACKETS_A_SECOND: f64 = 1200.0;
/// Packets beyond this are ignored.
const LARGEST_BURST: f64 = 1200.0;
/// A client that goes on until this is dropped. Those that pile up while a server stands still take minutes to.
const FLOOD: f64 = 30_000.0;
/// How many refusals a client is told of at one beat.
const MOST_REFUSALS: usize = 8;
const CLICKS_A_SECOND: f64 = 10.0;
const LONGEST_REASON: usize = 500;
/// How many predicted messages one of a client's steps may hold.
pub(in super::super) const MOST_ORDERS: usize = 8;

impl Play {
    pub(in super::super) fn hear_client(&self, peer: PeerId, packet: &[u8]) {
        if let Err(reason) = self.read_request(peer, packet) {
            self.drop_client(peer, reason);
        }
    }

    /// Sends the messages that came since the last step, each from its client's avatar.
    pub(in super::super) fn serve_requests(&self, vm: &Vm) {
        for peer in self.peers() {
            let letters = self.with_guest(peer, |guest, _| std::mem::take(&mut guest.letters));
            for Letter { order, to } in letters.unwrap_or_default() {
                if let Some(message) = self.admit(vm, peer, order, Some(to)) {
                    self.or_report(vm, self.send(vm, message, Timing::After(0.0), None));
                }
            }
            let clicks = self.with_guest(peer, |guest, _| std::mem::take(&mut guest.clicks));
            clicks.into_iter().flatten().for_each(|key| self.serve_click(vm, peer, key));
        }
    }

    fn serve_click(&self, vm: &Vm, peer: PeerId, key: Key) {
        let Some(avatar) = self.network.seats.borrow().avatar_of(peer) else { return };
        let clicked = EntityHandle { key, ..avatar };
        if self.is_seen_by(peer, clicked) && !self.is_paused(clicked.world) {
            self.fire(vm, clicked, Occasion::ClientsClick, Some(avatar));
        }
    }

    /// Applies one step of each client's predicted messages, just before physics, as the client did.
    pub(in super::super) fn apply_orders(&self, vm: &Vm) {
        for peer in self.peers() {
            let mut kinds = Vec::new();
            let orders = self.with_guest(peer, |guest, step| guest.inputs.next(step));
            for order in orders.into_iter().flatten().take(MOST_ORDERS) {
                if !kinds.contains(&order.kind) {
                    kinds.push(order.kind.clone());
                    let message = self.admit(vm, peer, order, None).filter(|it| !self.is_paused(it.to.world));
                    self.network.server.borrow_mut().predicting = message.as_ref().map(|message| message.from.key);
                    message.map(|message| self.deliver(vm, &message, None));
                }
            }
        }
        self.network.server.borrow_mut().predicting = None;
    }

    fn peers(&self) -> Vec<PeerId> {
        self.network.server.borrow().guests.keys().copied().collect()
    }

    fn with_guest<T>(&self, peer: PeerId, act: impl FnOnce(&mut super::Guest, u64) -> T) -> Option<T> {
        let server = &mut *self.network.server.borrow_mut();
        server.guests.get_mut(&peer).map(|guest| act(guest, server.step))
    }

    /// The error is why the client is dropped.
    fn read_request(&self, peer: PeerId, packet: &[u8]) -> Result<(), String> {
        let read = |guest: &mut super::Guest, step| {
            let level = guest.traffic.level(step, PACKETS_A_SECOND);
            *level += 1.0 + packet.len() as f64 / BYTES_A_PACKET;
            if *level > FLOOD || packet.len() > MOST_CLIENT_PACKET_BYTES {
                return Err("The client sent too much".to_owned());
            }
            guest.flow.heard_at = step;
            if *level > LARGEST_BURST {
                return Ok(());
            }
            match Request::from_bytes(packet).map_err(|why| format!("The client sent a malformed packet: {}", why.0))? {
                Request::Send(letter) => guest.letters.push(letter),
                Request::Click(key) => {
                    guest.clicks.extend(guest.click_rate.admits(step, CLICKS_A_SECOND).then_some(key))
                }
                Request::Steps(steps) => {
                    guest.flow.read = guest.flow.read.max(steps.read).min(guest.flow.sent);
                    guest.inputs.add(steps);
                }
            }
            Ok(())
        };
        self.with_guest(peer, read).unwrap_or(Ok(()))
    }

    /// The message that a client asks for, if it passes every check. With no target it is a predicted one.
    fn admit(&self, vm: &Vm, peer: PeerId, order: Order, to: Option<Key>) -> Option<Message> {
        let from = self.network.seats.borrow().avatar_of(peer).filter(|avatar| self.has(*avatar))?;
        let (kind, target) = (order.kind.clone(), to.unwrap_or(from.key));
        let checked = self.check_order(vm, peer, order, [from, EntityHandle { key: target, ..from }], to.is_none());
        let letter = Letter { order: Order { kind, values: Record::EMPTY }, to: target };
        checked.map_err(|reason| self.refuse_client(peer, Refusal { letter, reason, is_fault: true })).ok()
    }

    pub(in super::super) fn refuse_client(&self, peer: PeerId, mut refusal: Refusal) {
        refusal.reason.truncate(refusal.reason.floor_char_boundary(LONGEST_REASON));
        self.with_guest(peer, |guest, _| {
            guest.refusals.extend((guest.refusals.len() < MOST_REFUSALS).then_some(refusal))
        });
    }

    fn check_order(
        &self,
        vm: &Vm,
        peer: PeerId,
        Order { kind, values }: Order,
        [from, to]: [EntityHandle; 2],
        is_predicted: bool,
    ) -> Result<Message, String> {
        let (class, rate) = match self.client_terms(&kind, from)? {
            (class, _) if class.traits.network.predicted != is_predicted => {
                return Err(format!("it is {}predicted on the server", if is_predicted { "not " } else { "" }));
            }
            terms => terms,
        };
        let is_in_time =
            self.with_guest(peer, |guest, step| guest.rates.entry(kind.clone()).or_default().admits(step, rate));
        if is_in_time != Some(true) {
            return Err(format!("a client may send only {rate} a second"));
        }
        // They would pile up for as long as the pause lasts.
        if !is_predicted && self.is_paused(to.world) {
            return Err("the world is paused".to_owned());
        }
        let mut is_seen = self.is_seen_by(peer, to);
        values.for_each_leaf(&mut |leaf| {
            is_seen &= leaf.as_entity().is_none_or(|key| self.is_seen_by(peer, EntityHandle { key, ..from }));
        });
        if !is_seen {
            return Err("it names an entity that this client does not have".to_owned());
        }
        if kind.is(COMPOSED) {
            let values = Record::EMPTY.with("graph", values.get("graph").cloned().unwrap_or(Value::Nil));
            return compose(vm, from, &values).map(|_| Message { kind, values, from, to });
        }
        let values = Message::checked_values(&class, &values.without(BULK), &*self.assets)?;
        self.check_fields(vm, from, &class.fields, &values)?;
        Ok(Message { kind, values, from, to })
    }

    /// What a schema cannot tell: the rules of custom kinds, and the messages that lie within.
    fn check_fields(&self, vm: &Vm, from: EntityHandle, fields: &[Field], values: &Record) -> Result<(), String> {
        for field in fields {
            let Some(value) = field.stored(values) else { continue };
            self.check_inner_messages(vm, from, field, value)?;
            if field.has_custom_kind() {
                let validate = || Ok(vm.validate_kinds(field, value, &[]));
                let verdict = self.on_behalf(vm, Agent::Entity(from), None, validate).map_err(|it| it.error.message)?;
                verdict.map_err(|why| format!("its field '{}' {why}", field.name))?;
            }
        }
        Ok(())
    }

    /// A message in a field would be a way to send one that is not for clients.
    fn check_inner_messages(&self, vm: &Vm, from: EntityHandle, field: &Field, value: &Value) -> Result<(), String> {
        let within = |field: &Field, value: &Value| self.check_inner_messages(vm, from, field, value);
        match (&field.kind, value) {
            (FieldKind::List(item), Value::List(items)) => items.iter().try_for_each(|it| within(item, it)),
            (FieldKind::Record(fields), Value::Record(record)) => {
                fields.iter().try_for_each(|it| it.stored(record).map_or(Ok(()), |value| within(it, value)))
            }
            (FieldKind::Message, Value::Record(_)) => {
                let inner =
                    MessageValue::from_value(value).and_then(|it| Some((self.class_for_clients(&it.kind)?, it)));
                let (class, inner) = inner.ok_or("it holds a message that clients may not send")?;
                self.check_fields(vm, from, &class.fields, &inner.fields)
            }
            _ => Ok(()),
        }
    }

    fn class_for_clients(&self, kind: &MessageKind) -> Option<Arc<Class>> {
        self.known_class(kind).filter(|class| class.traits.network.from_clients)
    }

    /// The class of a message that this avatar's client may send, and how many a second.
    fn client_terms(&self, kind: &MessageKind, avatar: EntityHandle) -> Result<(Arc<Class>, f64), String> {
        let composed = || Some((self.known_class(kind)?, self.composing_rate(avatar)?));
        let marked = || self.class_for_clients(kind).map(|class| (class.clone(), class.traits.network.rate));
        if kind.is(COMPOSED) { composed() } else { marked() }.ok_or_else(|| "clients may not send it".to_owned())
    }

    fn composing_rate(&self, avatar: EntityHandle) -> Option<f64> {
        let worlds = self.worlds.borrow();
        let components = &worlds.get(avatar.world).ok()?.world.entity(avatar.key)?.components;
        let composers = components.iter().filter(|it| it.class == COMPOSER.id && it.is_enabled());
        // Any of them may vouch for a graph, so each must be for clients.
        let rate = |composer: &loam_scene::Component| {
            let value = |name| COMPOSER.value(&composer.values, name);
            value("rate").as_number().filter(|_| value("fromClients") == true.into())
        };
        composers.map(rate).collect::<Option<Vec<_>>>()?.into_iter().reduce(f64::min)
    }

    pub(in super::super) fn is_seen_by(&self, peer: PeerId, entity: EntityHandle) -> bool {
        let server = self.network.server.borrow();
        let guest = server.guests.get(&peer).filter(|guest| guest.world == Some(entity.world));
        let slot = server.catalogue.entries.slots.get(&entity.key).filter(|_| server.world == Some(entity.world));
        guest.zip(slot).is_some_and(|(guest, slot)| guest.view.may_know(*slot)) && self.has(entity)
    }
}
