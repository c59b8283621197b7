//! Rules: components that see each message of their world before it is applied, and may alter or refuse it.

use std::collections::BTreeMap;
use std::rc::Rc;

use loam_scene::builtin::{COMPOSED, Exemption, JUDGE, RuleLayer, RuleRole};
use loam_scene::{Class, ClassId, Key, Name, Record, ScriptError, Value};
use mlua::{Table, Value as LuaValue};
use rustc_hash::FxHashMap;

use super::play::Agent;
use super::{Message, Play};
use crate::api::{Argument, ComponentHandle, EntityHandle, ToScript, plain_copy, stored_value};
use crate::vm::{Outcome, Vm};

/// The rules of one world.
#[derive(Default)]
pub(super) struct Rulebook {
    /// Each with the number of its arrival. Some may have gone, or be switched off.
    known: FxHashMap<ComponentHandle, u64>,
    arrivals: u64,
    /// Those that the world's settings let judge, in their order; `None` when that must be worked out anew.
    ordered: Option<Rc<[ComponentHandle]>>,
}

pub(super) enum Verdict {
    Passed,
    /// With the values that it is to have.
    Altered(Record),
    Refused,
}

/// A message on its way through the rules.
struct Case {
    class: std::sync::Arc<Class>,
    table: Table,
    /// What the table held when the last rule had finished with it.
    seen: Reading,
}

/// Each member of a table, or why it is no value. A list has a gap, through no rule's fault, where an entity has gone.
type Reading = BTreeMap<Name, Result<Value, String>>;

impl Rulebook {
    pub(super) fn forget_order(&mut self) {
        self.ordered = None;
    }
}

impl Play {
    /// For a script that is new, was switched on or off, or has new code.
    pub(super) fn note_rule(&self, component: ComponentHandle) {
        if self.with_instance(component, |instance| instance.has(JUDGE)) == Some(true)
            && let Ok(live) = self.worlds.borrow_mut().get_mut(component.entity.world)
        {
            let Rulebook { known, arrivals, .. } = &mut live.rules;
            if known.len() == known.capacity() {
                known.retain(|rule, _| self.cast.borrow().get(*rule).is_some());
                known.reserve(known.len());
            }
            *arrivals += 1;
            known.entry(component).or_insert(*arrivals);
            live.rules.forget_order();
        }
    }

    /// The rules that judge in a world just now, in order.
    pub(crate) fn rules_in_force(&self, world: Key) -> Vec<ComponentHandle> {
        let rules = self.ordered_rules(world);
        rules
            .iter()
            .flat_map(|rules| rules.iter().copied())
            .filter(|rule| self.judging_class(*rule).is_some())
            .collect()
    }

    /// Lets the rules of the target's world see a message. The sender hears of a refusal.
    pub(super) fn judge(&self, vm: &Vm, message: &Message) -> Verdict {
        let Some(rules) = self.ordered_rules(message.to.world) else { return Verdict::Passed };
        let (mut altered, mut case) = (None::<Message>, None);
        for &rule in rules.iter() {
            let Some(script) = self.judging_class(rule).filter(|script| !self.is_dropped(*script, message)) else {
                continue;
            };
            let current = altered.as_ref().unwrap_or(message);
            let ask = || self.ask(vm, rule, script, current, &mut case);
            match self.on_behalf(vm, Agent::Component(rule), Some(script), ask) {
                Ok(Ok(values)) => altered = values.map(|values| Message { values, ..message.clone() }).or(altered),
                Ok(Err(reason)) => {
                    self.tell_of_refusal(vm, message, &reason);
                    return Verdict::Refused;
                }
                // The rule stays on, or else one odd message, perhaps a client's, would lift it for all the others.
                Err(stop) => {
                    case = None;
                    let blamed = if stop.is_over_budget { Agent::Component(rule) } else { Agent::Entity(rule.entity) };
                    self.fail(vm, blamed, stop);
                }
            }
            if !message.to.is_valid(vm) {
                return Verdict::Refused;
            }
        }
        altered.map_or(Verdict::Passed, |altered| Verdict::Altered(altered.values))
    }

    /// Runs `OnRefused` for the sender's scripts.
    pub(super) fn tell_of_refusal(&self, vm: &Vm, message: &Message, reason: &str) {
        if self.network.is_replaying() {
            return;
        }
        self.pass_on_refusal(message, reason);
        let listeners = self.cast.borrow().scripts_of(message.from, |instance| instance.has("OnRefused"));
        for listener in listeners {
            let arguments = || Outcome::Ok((self.message_table(vm, message)?, message.to.to_script(vm)?, reason));
            if self.with_instance(listener, |instance| instance.is_live()) == Some(true)
                && let Some(arguments) = self.or_report(vm, arguments())
            {
                self.callback(vm, listener, "OnRefused", arguments);
            }
        }
    }

    /// `None` for a world that has no rules, which is all that a delivery there pays.
    fn ordered_rules(&self, world: Key) -> Option<Rc<[ComponentHandle]>> {
        let worlds = &mut *self.worlds.borrow_mut();
        let live = worlds.get_mut(world).ok().filter(|live| !live.rules.known.is_empty())?;
        let order = || {
            let (layers, cast) = (RuleLayer::all_in(&self.assets.values(live.asset)), self.cast.borrow());
            let place = |(&rule, &arrival): (&ComponentHandle, &u64)| {
                let instance = cast.get(rule)?;
                match RuleLayer::place_of(&layers, instance.script, &instance.class.ancestors) {
                    Some(place) => layers[place].is_enabled.then_some(((place, arrival), rule)),
                    None => Some(((layers.len(), arrival), rule)),
                }
            };
            let mut placed = Vec::from_iter(live.rules.known.iter().filter_map(place));
            placed.sort_by_key(|(place, _)| *place);
            placed.into_iter().map(|(_, rule)| rule).collect()
        };
        Some(live.rules.ordered.get_or_insert_with(order).clone())
    }

    fn judging_class(&self, rule: ComponentHandle) -> Option<Key> {
        self.with_instance(rule, |it| (it.is_live() && it.has(JUDGE)).then_some(it.script)).flatten()
    }

    /// Whether the sender or the target is exempt from a rule.
    fn is_dropped(&self, script: Key, message: &Message) -> bool {
        let worlds = self.worlds.borrow();
        let is_exempt = |handle: EntityHandle, role: RuleRole| {
            let entity = worlds.get(handle.world).ok().and_then(|live| live.world.entity(handle.key));
            let components = entity.iter().flat_map(|entity| &entity.components).filter(|it| it.is_enabled());
            components.filter_map(Exemption::of).any(|exemption| {
                exemption.role.overlaps(role)
                    && self.assets.is_a(&ClassId::Script(script), &ClassId::Script(exemption.rule))
            })
        };
        is_exempt(message.to, RuleRole::Target) || is_exempt(message.from, RuleRole::Sender)
    }

    /// Runs one rule. Gives the message's values if it changed any, or else the reason for which it refused.
    fn ask(
        &self,
        vm: &Vm,
        rule: ComponentHandle,
        script: Key,
        message: &Message,
        case: &mut Option<Case>,
    ) -> Result<Result<Option<Record>, Name>, ScriptError> {
        let placed = |fault| vm.placed(fault, script);
        let case = match case {
            Some(case) => case,
            None => case.insert(self.open_case(vm, message).map_err(placed)?),
        };
        let prepare = || {
            let parties = (rule.to_script(vm)?, message.from.to_script(vm)?, message.to.to_script(vm)?);
            Outcome::Ok((self.proxies.function("judge")?, parties))
        };
        let (judge, (this, from, to)) = prepare().map_err(placed)?;
        let arguments = (vm.method_of(script, JUDGE)?, this, &case.table, from, to);
        match vm.call(&vm.chunk_of(Some(script)), &judge, arguments)? {
            LuaValue::Nil => self.alterations(vm, message, case).map(Ok).map_err(placed),
            reason => Ok(Err(Name::from_argument(&reason).unwrap_or_default())),
        }
    }

    fn open_case(&self, vm: &Vm, message: &Message) -> Outcome<Case> {
        let class = self.message_class(&message.kind)?;
        let table = self.message_table(vm, message)?;
        if let Some(graph) = message.values.get("graph").filter(|_| message.kind.is(COMPOSED)) {
            table.raw_set("graph", plain_copy(vm, None, graph)?)?;
        }
        Ok(Case { seen: self.read_case(vm, message, &class, &table)?, class, table })
    }

    fn read_case(&self, vm: &Vm, message: &Message, class: &Class, table: &Table) -> Outcome<Reading> {
        // A composed graph is only shown. Its nodes can be altered as they come.
        if message.kind.is(COMPOSED) {
            return Ok(Reading::new());
        }
        let member = |(key, value): (LuaValue, LuaValue)| {
            let name = Name::from_argument(&key);
            let name = name.ok_or_else(|| format!("The fields of {} go by name", self.title_of(message)))?;
            let value = stored_value(vm, &value, class.field(&name), Some(message.from.world));
            Ok((name, value))
        };
        // A few more than the class has are enough to hold a wrong name.
        table.pairs().flatten().take(class.fields.len() + 8).map(member).collect()
    }

    fn title_of(&self, message: &Message) -> Name {
        self.assets.message_name(&message.kind)
    }

    /// Checks only what a rule changed: a reference to something that has gone is nil through no fault of its own.
    fn alterations(&self, vm: &Vm, message: &Message, case: &mut Case) -> Outcome<Option<Record>> {
        let now = self.read_case(vm, message, &case.class, &case.table)?;
        if now == case.seen {
            return Ok(None);
        }
        let mut values = message.values.clone();
        for name in now.keys().chain(case.seen.keys()).filter(|name| now.get(*name) != case.seen.get(*name)) {
            let value = now.get(name).cloned().unwrap_or(Ok(Value::Nil));
            let assigned = value.map_err(|why| format!("field '{name}' {why}")).and_then(|value| {
                vm.validate_given(&case.class.fields, &Record::EMPTY.with(name, value.clone()))?;
                case.class.assign(&values, &[name], Some(value), &*self.assets)
            });
            values = assigned.map_err(|why| format!("{JUDGE} cannot alter it so: {} {why}", self.title_of(message)))?;
        }
        case.seen = now;
        Ok(Some(values))
    }
}
