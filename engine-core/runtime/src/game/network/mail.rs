//! Messages that cross the network: a client's to the server, and word of the server's to its clients.

use std::sync::Arc;

use loam_scene::builtin::{self, COMPOSED};
use loam_scene::codec::Codec;
use loam_scene::{Class, Key, MessageKind, Record};

use super::protocol::{Event, Letter, Order, Refusal, Request};
use super::server::Audience;
use super::{MOST_CLIENT_PACKET_BYTES, Outgoing, PeerId, Role};
use crate::api::EntityHandle;
use crate::game::triggers::Occasion;
use crate::game::{Message, Play};
use crate::vm::Vm;

impl Play {
    /// The class of a kind that came over the network. The router remembers all that it is asked about, even nonsense.
    pub(super) fn known_class(&self, kind: &MessageKind) -> Option<Arc<Class>> {
        let exists = match kind {
            MessageKind::Asset(key) => self.assets.info(*key).is_some(),
            MessageKind::BuiltIn(name) => builtin::message(name).is_some(),
        };
        exists.then(|| self.message_class(kind).ok())?
    }

    /// Why a client may not send this, as far as it can tell by itself.
    pub(crate) fn check_client_message(&self, message: &Message) -> Result<(), String> {
        if !self.is_proxy(message.to) {
            return Ok(());
        }
        let name = || self.assets.message_name(&message.kind);
        let network = self.known_class(&message.kind).map(|class| class.traits.network.clone()).unwrap_or_default();
        if !network.from_clients && !message.kind.is(COMPOSED) {
            Err(format!("A client cannot send '{}' to an entity of the server's: it lacks Network.fromClients", name()))
        } else if network.predicted && Some(message.to) != self.own_avatar() {
            Err(format!("'{}' is predicted, so a client can send it only to its own avatar", name()))
        } else if request_for(message).len() > MOST_CLIENT_PACKET_BYTES {
            Err(format!(
                "'{}' is too large for a client to send: the limit is {} KB",
                name(),
                MOST_CLIENT_PACKET_BYTES >> 10
            ))
        } else {
            Ok(())
        }
    }

    /// Hands a message that is due to the server, if it is for a proxy. Tells whether it is to be applied here.
    pub(in crate::game) fn is_for_this_side(&self, message: &Message) -> bool {
        if !self.is_proxy(message.to) || self.network.is_replaying() {
            return true;
        } else if let Err(why) = self.check_client_message(message) {
            self.warn(why);
        } else if self.known_class(&message.kind).is_some_and(|class| class.traits.network.predicted) {
            return self.predict(order_of(message));
        } else {
            self.network.send(Outgoing::Reliable(PeerId::SERVER, request_for(message)));
        }
        false
    }

    /// Fires the triggers that await a click on this entity, on whichever side has them.
    pub(in crate::game) fn click_triggers(&self, vm: &Vm, entity: EntityHandle) {
        if !self.is_proxy(entity) {
            self.fire(vm, entity, Occasion::Click, self.own_avatar());
        } else if !self.triggers_awaiting(entity, Occasion::Click).is_empty() {
            self.network.send(Outgoing::Reliable(PeerId::SERVER, Request::Click(entity.key).to_bytes()));
        }
    }

    /// Tells the clients that see its target of a message that was applied, if its class asks for that.
    pub(in crate::game) fn pass_on_message(&self, message: &Message) {
        let is_public = || self.known_class(&message.kind).is_some_and(|class| class.traits.network.to_clients);
        if self.network.role() == Role::Server && is_public() {
            let letter = Letter { order: order_of(message), to: message.to.key };
            self.notify(message.to.world, Audience::Seeing(letter.to), &Event::Message((message.from.key, letter)));
        }
    }

    /// Calls `OnMessage` on a client for what the server has applied.
    pub(super) fn hear_message(&self, vm: &Vm, world: Key, from: Key, Letter { order, to }: Letter) {
        let [from, to] = [from, to].map(|key| EntityHandle { world, key });
        if self.known_class(&order.kind).is_some() {
            self.tell_of(vm, &Message { kind: order.kind, values: order.values, from, to }, None);
        }
    }

    /// Tells a client that a rule has refused a message from its avatar, or a node of one of its graphs.
    pub(in crate::game) fn pass_on_refusal(&self, message: &Message, reason: &str) {
        let peer = self.network.seats.borrow().peer_of(message.from).filter(|_| self.network.role() == Role::Server);
        let Some(peer) = peer.filter(|peer| self.is_seen_by(*peer, message.to)) else { return };
        // The fields of any other may hold what is the server's alone.
        let is_clients = self.known_class(&message.kind).is_some_and(|class| class.traits.network.from_clients);
        let values = if is_clients { message.values.clone() } else { Record::EMPTY };
        let letter = Letter { order: Order { kind: message.kind.clone(), values }, to: message.to.key };
        self.refuse_client(peer, Refusal { letter, reason: reason.to_owned(), is_fault: false });
    }

    /// Calls `OnRefused` on the client's avatar.
    pub(super) fn hear_refusal(&self, vm: &Vm, Refusal { letter: Letter { order, to }, reason, is_fault }: Refusal) {
        if is_fault {
            self.warn(format!("The server refused '{}': {reason}", self.assets.message_name(&order.kind)));
        }
        if let Some(from) = self.own_avatar().filter(|_| self.known_class(&order.kind).is_some()) {
            let message =
                Message { kind: order.kind, values: order.values, from, to: EntityHandle { key: to, ..from } };
            self.tell_of_refusal(vm, &message, &reason);
        }
    }
}

fn order_of(message: &Message) -> Order {
    Order { kind: message.kind.clone(), values: message.values.clone() }
}

fn request_for(message: &Message) -> Vec<u8> {
    Request::Send(Letter { order: order_of(message), to: message.to.key }).to_bytes()
}
