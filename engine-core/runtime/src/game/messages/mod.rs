//! Messages: scripts, graphs and built-ins that apply themselves to the entity that they are sent to.
//!
//! Every delivery goes the same way: it is charged to the budgets, judged by the rules, has its effect, and is told to the target's scripts.

mod budgets;
mod deferring;
mod effects;
mod fields;
mod kinds;
mod motion;
mod scripts;
mod trail;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use loam_scene::builtin::MessageLimits;
use loam_scene::{Class, ClassId, Key, Library, MessageKind, Name, Record, ScriptError, Value};
use mlua::Value as LuaValue;
use rustc_hash::FxHashSet;

use self::budgets::Budgets;
use self::deferring::Warning;
pub(super) use self::fields::{Fields, Trouble, holds, is_of_class};
pub(super) use self::kinds::Effect;
use self::kinds::Kinds;
pub(super) use self::motion::{Motion, Toggles};
use self::scripts::Scripts;
use self::trail::{Hop, LoopWatch};
pub(super) use self::trail::{Link, Trail};
use super::Play;
use super::graphs::{Activity, GraphRun};
use super::play::Agent;
use super::rules::Verdict;
use super::schedule::{Repeat, Task, TaskId, Timing};
use crate::api::{EntityHandle, ToScript};
use crate::vm::{Outcome, Vm};

#[derive(Clone)]
pub(crate) struct Message {
    pub kind: MessageKind,
    /// The fields that the sender gave, checked. The entities among them are of the sender's world.
    pub values: Record,
    pub from: EntityHandle,
    pub to: EntityHandle,
}

/// What came of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Delivery {
    /// With the place, among its class's exits, of the one that it leaves by.
    Applied(usize),
    /// It is a graph, which has yet to reach its end.
    Begun,
    Refused,
    /// The error has been reported.
    Failed,
}

pub(super) struct Router {
    pub budgets: RefCell<Budgets>,
    pub trail: RefCell<Trail>,
    /// The timer of the message that is being delivered.
    pub timer: Cell<Option<TaskId>>,
    /// `None` unless an editor looks on.
    pub activity: Option<RefCell<Activity>>,
    kinds: Kinds,
    scripts: Scripts,
    loops: RefCell<LoopWatch>,
    deferral_warning: Warning,
    drop_warning: Warning,
    warned: RefCell<FxHashSet<(MessageKind, Name)>>,
}

/// Of a longer loop, only the ends are named.
const MOST_NAMED_HOPS: usize = 12;

impl Message {
    /// `given` held against the schema of its kind. The error is worded to follow the message's name.
    pub(crate) fn checked_values(class: &Class, given: &Record, library: &dyn Library) -> Result<Record, String> {
        let assign = |values: Record, (field, value): (&Name, &Value)| {
            class.assign(&values, &[field], Some(value.clone()), library)
        };
        let values = given.iter().try_fold(Record::EMPTY, assign)?;
        let mut required = class.fields.iter().filter(|field| field.required);
        let missing = required.find_map(|it| Some(format!("field '{}' {}", it.name, it.read(&values).problem?)));
        missing.map_or(Ok(values), Err)
    }

    pub(crate) fn why_unusable(kind: &MessageKind, library: &dyn Library) -> String {
        format!("The message cannot be sent, since {}", kind.why_unusable(library))
    }

    /// Those of a stored message's values that its class takes now, under their present names.
    pub(crate) fn values_in_force(class: &Class, stored: &Record) -> Record {
        class.fields.iter().filter_map(|it| Some((it.name.clone(), it.convert(it.stored(stored)?)?))).collect()
    }
}

impl Router {
    pub(super) fn new(vm: &Vm, settings: &Record, has_mirror: bool) -> mlua::Result<Self> {
        Ok(Self {
            budgets: RefCell::new(Budgets::new(MessageLimits::of(settings))),
            trail: RefCell::default(),
            timer: Cell::new(None),
            activity: has_mirror.then(RefCell::default),
            kinds: Kinds::default(),
            scripts: Scripts::new(vm)?,
            loops: RefCell::default(),
            deferral_warning: Warning::default(),
            drop_warning: Warning::default(),
            warned: RefCell::default(),
        })
    }

    pub(super) fn begin_step(&self) {
        self.budgets.borrow_mut().begin_step();
        self.deferral_warning.begin_step();
        self.drop_warning.begin_step();
    }

    /// After any asset has changed.
    pub(super) fn reload(&self, settings: &Record) {
        self.budgets.borrow_mut().limits = MessageLimits::of(settings);
        self.kinds.forget();
        self.loops.take();
        self.warned.take();
    }

    /// Before a task runs, and after the last.
    pub(super) fn turn_to(&self, timer: Option<TaskId>, cause: Option<Rc<Link>>) {
        self.timer.set(timer);
        self.trail.replace(Trail::after(cause));
    }

    pub(super) fn cause(&self) -> Option<Rc<Link>> {
        self.trail.borrow_mut().link().cloned()
    }
}

impl Play {
    /// A message belongs to its target: it outlives its sender, and ends with the entity that it is for.
    pub(crate) fn send(&self, vm: &Vm, message: Message, timing: Timing, repeat: Option<Repeat>) -> Outcome<TaskId> {
        if self.schedule.borrow().is_immediate(timing) {
            self.watch_for_loop(vm);
        }
        let (owner, script) = (Agent::Entity(message.to), message.kind.asset());
        let id = self.schedule.borrow_mut().add(owner, script, Task::Deliver(Rc::new(message)), repeat)?;
        self.set_off(id, timing);
        Ok(id)
    }

    /// Applies a message, whatever the budgets have left. `run` is the graph of which it is a node.
    pub(super) fn deliver(&self, vm: &Vm, message: &Message, run: Option<&mut GraphRun>) -> Delivery {
        if !self.is_for_this_side(message) {
            return Delivery::Applied(0);
        }
        let prepared = match self.prepare(vm, message) {
            Ok(Some(prepared)) => prepared,
            Ok(None) => return Delivery::Refused,
            Err(why) => return self.fail_message(vm, message, run.as_deref(), why),
        };
        self.router.budgets.borrow_mut().charge(message.from, prepared.class.traits.cost.into());
        self.router.trail.borrow_mut().pass(message);
        let altered;
        let message = match self.judge(vm, message) {
            Verdict::Passed => message,
            Verdict::Altered(values) => {
                altered = Message { values, ..message.clone() };
                &altered
            }
            Verdict::Refused => return Delivery::Refused,
        };
        match &prepared.effect {
            Effect::Script(script) => self.apply_script(vm, message, &prepared.class, script, run.as_deref()),
            Effect::Graph(program) => self.enter_graph(vm, message, program, run),
            Effect::BuiltIn(apply) => {
                let applied = apply(self, vm, message, Fields::new(&prepared.class, &message.values));
                self.settle(vm);
                match applied {
                    Ok(()) => self.tell_of(vm, message, None),
                    Err(Trouble::Unfit(_)) if run.as_deref().is_some_and(GraphRun::is_indiscriminate) => {}
                    Err(trouble) => return self.fail_message(vm, message, run.as_deref(), trouble.to_string()),
                }
                Delivery::Applied(0)
            }
        }
    }

    /// Calls `OnMessage`. `applied` gives the table that a script's `Apply` had.
    pub(super) fn tell_of(&self, vm: &Vm, message: &Message, applied: Option<&dyn Fn() -> Outcome<mlua::Table>>) {
        self.pass_on_message(message);
        let listens = self.cast.borrow().residents.get(&message.to).is_some_and(|it| it.has("OnMessage"));
        if listens && !self.network.is_replaying() {
            let table = applied.map_or_else(|| self.message_table(vm, message), |applied| applied());
            let Some(table) = self.or_report(vm, table) else { return };
            let arguments = || Ok([LuaValue::Table(table.clone()), message.from.to_script(vm)?]);
            self.broadcast(vm, message.to, "OnMessage", arguments);
        }
    }

    pub(super) fn entity_name(&self, entity: EntityHandle) -> Name {
        let worlds = self.worlds.borrow();
        let found = worlds.get(entity.world).ok().and_then(|live| live.world.entity(entity.key));
        found.map_or("a destroyed entity", |entity| entity.name()).into()
    }

    /// An error that has no line: of a graph, a built-in message, or a script as a whole.
    pub(super) fn error_of(&self, kind: &MessageKind, message: String) -> ScriptError {
        ScriptError { script: kind.asset(), name: self.assets.message_name(kind).into(), line: None, message }
    }

    pub(super) fn fail_message(&self, vm: &Vm, message: &Message, run: Option<&GraphRun>, why: String) -> Delivery {
        let error = match run.and_then(|run| run.place(&*self.assets)) {
            Some((graph, node)) => self.error_of(graph, format!("Node {node}: {why}")),
            None => self.error_of(&message.kind, why),
        };
        self.report(vm, error, Some(message.to));
        Delivery::Failed
    }

    fn watch_for_loop(&self, vm: &Vm) {
        let Some(cause) = self.router.cause() else { return };
        let longest = self.router.budgets.borrow().limits.longest_chain;
        let has_class = |key: Key| self.assets.class(&ClassId::Script(key)).is_some();
        let round = self.router.loops.borrow_mut().count(&cause, longest, |kind| kind.asset().is_some_and(has_class));
        let Some(round) = round else { return };
        let name = |hop: &Hop| format!("{} on '{}'", self.assets.message_name(&hop.kind), self.entity_name(hop.to));
        let mut path = Vec::from_iter(round.iter().map(name));
        if let Some(excess @ 2..) = path.len().checked_sub(MOST_NAMED_HOPS) {
            path.splice(MOST_NAMED_HOPS / 2..MOST_NAMED_HOPS / 2 + excess, [format!("({excess} more)")]);
        }
        if let Some(blamed) = round.iter().find(|hop| hop.kind.asset().is_some()).or(round.first()) {
            self.report_loop(vm, &blamed.kind, &path);
        }
    }

    pub(super) fn report_loop(&self, vm: &Vm, kind: &MessageKind, path: &[String]) {
        self.report(vm, self.error_of(kind, format!("A loop with no delay was stopped: {}", path.join(" -> "))), None);
    }
}
