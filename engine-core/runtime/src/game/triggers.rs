//! The `Trigger` component, which sends a message when something happens to its entity.

use loam_scene::builtin::TRIGGER;
use loam_scene::{Component, Entity, Key, MessageKind, MessageValue};
use rustc_hash::FxHashMap;

use super::messages::{Fields, Toggles};
use super::{Message, Play, Timing};
use crate::api::EntityHandle;
use crate::vm::Vm;

/// What a world remembers for the interactions that have no script to do so.
#[derive(Default)]
pub(super) struct Wiring {
    pub triggers: FxHashMap<Key, Vec<Trigger>>,
    pub toggles: Toggles,
    /// The entities that have a trigger which awaits the start, and has just been switched on.
    starting: Vec<Key>,
}

pub(super) struct Trigger {
    component: Key,
    /// `None` while it is off.
    pub awaits: Option<Occasion>,
    is_for_clients: bool,
    fired_at: Option<f64>,
    /// Destroying the target clears the field, which must not turn the message on the trigger's own entity.
    target: Option<Key>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    Enter,
    Leave,
    Start,
    Use,
    Click,
    /// A click that a server is told of.
    ClientsClick,
    Collision,
}

impl Trigger {
    fn answers(&self, occasion: Occasion) -> bool {
        match occasion {
            Occasion::ClientsClick => self.is_for_clients && self.awaits == Some(Occasion::Click),
            _ => self.awaits == Some(occasion),
        }
    }
}

impl Occasion {
    fn named(name: &str) -> Option<Self> {
        use Occasion::{Click, Collision, Enter, Leave, Start, Use};
        let all = [
            ("Enter", Enter),
            ("Leave", Leave),
            ("Start", Start),
            ("Use", Use),
            ("Click", Click),
            ("Collision", Collision),
        ];
        all.into_iter().find_map(|(known, occasion)| (known == name).then_some(occasion))
    }
}

impl Wiring {
    /// Follows an entity that was edited, or has gone.
    pub(super) fn examine(
        &mut self,
        key: Key,
        entity: Option<&Entity>,
        is_active: &dyn Fn() -> bool,
        exists: impl Fn(Key) -> bool,
    ) {
        let before = self.triggers.remove(&key).unwrap_or_default();
        let Some(entity) = entity else { return self.toggles.forget(key) };
        let follow = |component: &Component| {
            let (fields, known) =
                (Fields::new(&TRIGGER, &component.values), before.iter().find(|it| it.component == component.key));
            Trigger {
                component: component.key,
                awaits: Occasion::named(&fields.text("when")).filter(|_| component.is_enabled() && is_active()),
                is_for_clients: fields.flag("fromClients"),
                fired_at: known.and_then(|known| known.fired_at),
                target: fields.value("target").as_entity().or_else(|| known?.target.filter(|lost| !exists(*lost))),
            }
        };
        let triggers = Vec::from_iter(entity.components.iter().filter(|it| it.class == TRIGGER.id).map(follow));
        let starts = triggers.iter().any(|it| it.awaits == Some(Occasion::Start) && it.fired_at.is_none());
        self.starting.extend(starts.then_some(key));
        self.triggers.extend((!triggers.is_empty()).then_some((key, triggers)));
    }
}

impl Play {
    pub(super) fn fire_starts(&self, vm: &Vm) {
        let mut starting = Vec::new();
        for live in &mut self.worlds.borrow_mut().live {
            starting.extend(live.wiring.starting.drain(..).map(|key| EntityHandle { world: live.key, key }));
        }
        starting.into_iter().for_each(|entity| self.fire(vm, entity, Occasion::Start, None));
    }

    /// Sends the messages of the entity's triggers that await this.
    pub(super) fn fire(&self, vm: &Vm, entity: EntityHandle, occasion: Occasion, activator: Option<EntityHandle>) {
        for key in self.triggers_awaiting(entity, occasion) {
            let Some(values) = entity.resolve(vm).ok().and_then(|it| it.values(key).cloned()) else { continue };
            let fields = Fields::new(&TRIGGER, &values);
            let is_click = matches!(occasion, Occasion::Click | Occasion::ClientsClick);
            let minding_tag = |it| if is_click { Some(it) } else { tagged(vm, it, &fields.text("tag")) };
            let Some(activator) = activator.map_or(Some(entity), minding_tag) else {
                continue;
            };
            let Some(target) = self.spend_trigger(entity, key, fields) else { continue };
            let to = if fields.text("to") == "Activator" { activator } else { target };
            if let Some(message) = MessageValue::from_value(&fields.value("message")).filter(|_| to.is_valid(vm))
                && let Err(why) = self.send_stored(vm, &message, entity, to)
            {
                self.report(vm, self.error_of(&MessageKind::built_in("Trigger"), why), Some(entity));
            }
        }
    }

    pub(super) fn triggers_awaiting(&self, entity: EntityHandle, occasion: Occasion) -> Vec<Key> {
        let worlds = self.worlds.borrow();
        let triggers = worlds.get(entity.world).ok().and_then(|live| live.wiring.triggers.get(&entity.key));
        triggers.into_iter().flatten().filter(|it| it.answers(occasion)).map(|it| it.component).collect()
    }

    /// Notes that a trigger fires, unless it may not yet or ever again. Gives its target.
    fn spend_trigger(&self, entity: EntityHandle, component: Key, fields: Fields<'_>) -> Option<EntityHandle> {
        let (now, worlds) = (self.schedule.borrow().now(), &mut *self.worlds.borrow_mut());
        let triggers = worlds.get_mut(entity.world).ok()?.wiring.triggers.get_mut(&entity.key)?;
        let trigger = triggers.iter_mut().find(|trigger| trigger.component == component)?;
        let is_single = fields.flag("once") || trigger.awaits == Some(Occasion::Start);
        if trigger.fired_at.is_some_and(|then| is_single || now - then + 1e-9 < fields.number("cooldown")) {
            return None;
        }
        trigger.fired_at = Some(now);
        Some(EntityHandle { key: trigger.target.unwrap_or(entity.key), ..entity })
    }

    fn send_stored(&self, vm: &Vm, stored: &MessageValue, from: EntityHandle, to: EntityHandle) -> Result<(), String> {
        let (kind, class) = (stored.kind.clone(), self.message_class(&stored.kind)?);
        let values = Message::checked_values(&class, &Message::values_in_force(&class, &stored.fields), &*self.assets);
        let values = values.map_err(|why| format!("{} {why}", self.assets.message_name(&kind)))?;
        let sent = self.send(vm, Message { kind, values, from, to }, Timing::After(0.0), None);
        sent.map(drop).map_err(|fault| fault.to_string())
    }
}

/// The entity, or the nearest of its ancestors, that has the tag: a collider is often the child of what it belongs to.
fn tagged(vm: &Vm, entity: EntityHandle, tag: &str) -> Option<EntityHandle> {
    if tag.is_empty() {
        return Some(entity);
    }
    let found = vm.read(entity.world, |world| {
        world.lineage(entity.key).find(|key| world.entity(*key).is_some_and(|it| it.tags().any(|own| own == tag)))
    });
    found.ok()?.map(|key| EntityHandle { key, ..entity })
}
