//! What the game has worked out about each kind of message, kept until an asset changes.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use loam_scene::builtin::COMPOSED;
use loam_scene::graph::MessageGraph;
use loam_scene::{Class, ClassId, Key, MessageKind};
use rustc_hash::FxHashMap;

use super::Message;
use super::effects::{BuiltIn, built_in};
use super::scripts::Script;
use crate::game::Play;
use crate::game::graphs::{Program, compose};
use crate::vm::Vm;

pub(in crate::game) struct Prepared {
    pub class: Arc<Class>,
    pub effect: Effect,
}

pub(in crate::game) enum Effect {
    Script(Script),
    Graph(Rc<Program>),
    BuiltIn(BuiltIn),
}

#[derive(Default)]
pub(super) struct Kinds {
    known: RefCell<FxHashMap<MessageKind, Result<Rc<Prepared>, String>>>,
    /// The latest version of each graph that had no error. It stays in force while someone is halfway through an edit.
    last_good: RefCell<FxHashMap<Key, Arc<MessageGraph>>>,
}

impl Kinds {
    pub(super) fn forget(&self) {
        self.known.borrow_mut().clear();
    }
}

impl Play {
    /// The schema in force, or why the message cannot be sent.
    pub(crate) fn message_class(&self, kind: &MessageKind) -> Result<Arc<Class>, String> {
        self.prepare_kind(kind).map(|prepared| prepared.class.clone())
    }

    /// `None` for a composed graph whose sender has gone, and with it the `Composer` that could vouch for it.
    pub(super) fn prepare(&self, vm: &Vm, message: &Message) -> Result<Option<Rc<Prepared>>, String> {
        if !message.kind.is(COMPOSED) {
            return self.prepare_kind(&message.kind).map(Some);
        } else if !message.from.is_valid(vm) {
            return Ok(None);
        }
        let program = Program::composed(compose(vm, message.from, &message.values)?);
        Ok(Some(Rc::new(Prepared { class: self.message_class(&message.kind)?, effect: Effect::Graph(program) })))
    }

    pub(in crate::game) fn prepare_kind(&self, kind: &MessageKind) -> Result<Rc<Prepared>, String> {
        if let Some(known) = self.router.kinds.known.borrow().get(kind) {
            return known.clone();
        }
        let prepared = self.work_out(kind).map(Rc::new);
        self.router.kinds.known.borrow_mut().insert(kind.clone(), prepared.clone());
        prepared
    }

    fn work_out(&self, kind: &MessageKind) -> Result<Prepared, String> {
        if let Some((key, graph)) = kind.asset().and_then(|key| Some((key, self.assets.graph(key)?))) {
            let graph = self.version_in_force(key, graph)?;
            let class = Arc::new(graph.class(ClassId::Script(key)));
            return Ok(Prepared { class, effect: Effect::Graph(Program::stored(key, graph)) });
        }
        let class = self.assets.message_class(kind).ok_or_else(|| Message::why_unusable(kind, &*self.assets))?;
        let effect = match kind {
            MessageKind::Asset(key) => Effect::Script(Script::new(*key)),
            MessageKind::BuiltIn(name) => Effect::BuiltIn(built_in(name)),
        };
        Ok(Prepared { class, effect })
    }

    fn version_in_force(&self, key: Key, graph: Arc<MessageGraph>) -> Result<Arc<MessageGraph>, String> {
        let last_good = &mut *self.router.kinds.last_good.borrow_mut();
        let Some(fault) = Program::first_error(&graph, Some(key), &*self.assets) else {
            last_good.insert(key, graph.clone());
            return Ok(graph);
        };
        let name = self.assets.message_name(&MessageKind::Asset(key));
        let earlier = last_good.get(&key).ok_or_else(|| format!("The graph '{name}' cannot run. {fault}"))?;
        self.warn(format!("The graph '{name}' runs as it was before it had an error. {fault}"));
        Ok(earlier.clone())
    }
}
