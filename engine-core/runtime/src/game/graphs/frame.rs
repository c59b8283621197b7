//! Where a run is within one graph, and which node comes next.

use std::rc::Rc;

use loam_scene::builtin::EACH;
use loam_scene::graph::{Node, Source};
use loam_scene::{Class, Library, Name, Record, Traits, Value};

use super::Program;
use crate::api::EntityHandle;
use crate::game::Message;
use crate::game::messages::Link;

pub(super) struct Frame {
    pub program: Rc<Program>,
    /// The graph as it was sent. Its values are the parameters.
    pub message: Message,
    /// What set off its nodes; `None` after a delay.
    pub cause: Option<Rc<Link>>,
    /// Whether it was entered since the last delay.
    pub is_fresh: bool,
    /// What the run had spent in this step when it was entered.
    pub spent_before: u64,
    position: Position,
    /// The loops that it is inside, the outermost first.
    loops: Vec<Loop>,
    /// The nodes that have led here with no delay, less those of finished rounds.
    path: Vec<Name>,
}

enum Position {
    /// The node is due, or is a graph that is running.
    At(Name),
    /// The node has left by this exit.
    Past(Name, Name),
    EndOfBranch,
}

struct Loop {
    node: Name,
    rounds: Rounds,
    current: Option<EntityHandle>,
    path_length: usize,
}

pub(super) enum Rounds {
    Times(usize),
    Entities(std::vec::IntoIter<EntityHandle>),
}

impl Frame {
    pub(super) fn new(program: Rc<Program>, message: Message, cause: Option<Rc<Link>>, spent_before: u64) -> Self {
        let position = program.graph.entry.clone().map_or(Position::EndOfBranch, Position::At);
        Self { program, message, cause, is_fresh: true, spent_before, position, loops: Vec::new(), path: Vec::new() }
    }

    /// The node that runs, waits or has just run.
    pub(super) fn node(&self) -> Option<&Name> {
        if let Position::At(node) | Position::Past(node, _) = &self.position { Some(node) } else { None }
    }

    /// The entity of the innermost `ForEach`'s round.
    pub(super) fn current(&self) -> Option<EntityHandle> {
        self.loops.iter().rev().find_map(|it| it.current)
    }

    /// Whether nothing is left to do once its node is over.
    pub(super) fn is_at_last_node(&self) -> bool {
        let node = self.node().and_then(|id| self.program.graph.nodes.get(id));
        self.loops.is_empty() && node.is_none_or(|node| node.next.is_empty())
    }

    /// Moves to the node that is due; `None` once there is no more.
    pub(super) fn advance(&mut self) -> Option<Name> {
        loop {
            let next = match &self.position {
                Position::At(node) if self.program.graph.nodes.contains_key(node) => return Some(node.clone()),
                Position::At(_) => None,
                Position::Past(node, exit) => self.follower(node, exit),
                Position::EndOfBranch => {
                    self.position = self.next_round()?;
                    continue;
                }
            };
            self.position = next.map_or(Position::EndOfBranch, Position::At);
        }
    }

    /// Notes that a node runs. If wires have led in a circle with no delay, it gives that circle.
    pub(super) fn visit(&mut self, node: &Name) -> Option<&[Name]> {
        self.path.push(node.clone());
        // A round may well pass through nodes that led to its loop.
        let round = &self.path[self.loops.last().map_or(0, |innermost| innermost.path_length)..];
        let earlier = round.split_last().filter(|(_, earlier)| earlier.len() > self.program.graph.nodes.len())?.1;
        Some(&round[earlier.iter().rposition(|it| it == node)?..])
    }

    /// With no exit, the branch ends.
    pub(super) fn leave(&mut self, exit: Option<&str>) {
        let past = self.node().cloned().zip(exit);
        self.position = past.map_or(Position::EndOfBranch, |(node, exit)| Position::Past(node, exit.into()));
    }

    pub(super) fn begin_rounds(&mut self, node: Name, rounds: Rounds) {
        self.loops.push(Loop { node, rounds, current: None, path_length: self.path.len() });
        self.position = Position::EndOfBranch;
    }

    pub(super) fn note_delay(&mut self) {
        (self.cause, self.is_fresh) = (None, false);
        self.path.clear();
        self.loops.iter_mut().for_each(|it| it.path_length = 0);
    }

    /// `None` for a parameter that is not set.
    pub(super) fn recipient(&self, source: &Source) -> Option<EntityHandle> {
        match source {
            Source::Target => Some(self.message.to),
            Source::Sender => Some(self.message.from),
            Source::Current => self.current(),
            Source::Parameter(_) => {
                self.value_of(source).as_entity().map(|key| EntityHandle { key, ..self.message.from })
            }
        }
    }

    /// The node's own values, with those that are bound laid over them.
    pub(super) fn values_for(&self, node: &Node, class: &Class, library: &dyn Library) -> Result<Record, String> {
        let own = node.message.as_ref().map(|message| message.fields.clone()).unwrap_or_default();
        class.fields.iter().filter(|_| !node.bindings.is_empty()).try_fold(own, |values, field| {
            let Some(source) = node.binding(field) else { return Ok(values) };
            let value = field.accept(self.value_of(source), library);
            Ok(values.with(&field.name, value.map_err(|why| format!("Its field '{}' {why}", field.name))?))
        })
    }

    fn value_of(&self, source: &Source) -> Value {
        let Source::Parameter(id) = source else {
            let entity = self.recipient(source).filter(|entity| entity.world == self.message.from.world);
            return entity.map_or(Value::Nil, |entity| Value::Entity(entity.key));
        };
        self.program.graph.parameters.get(id).map_or(Value::Nil, |it| it.field.value_in(&self.message.values))
    }

    /// A wire into a loop that is in its rounds leads nowhere.
    fn follower(&self, node: &Name, exit: &str) -> Option<Name> {
        let next = self.program.graph.nodes.get(node)?.next.get(exit)?;
        self.loops.iter().all(|open| open.node != *next).then(|| next.clone())
    }

    fn next_round(&mut self) -> Option<Position> {
        let body = self.follower(&self.loops.last()?.node, EACH);
        let innermost = self.loops.last_mut()?;
        self.path.truncate(innermost.path_length);
        let has_round = match &mut innermost.rounds {
            Rounds::Times(left) => left.checked_sub(1).map(|fewer| *left = fewer).is_some(),
            Rounds::Entities(left) => left.next().map(|entity| innermost.current = Some(entity)).is_some(),
        };
        match body.filter(|_| has_round) {
            Some(body) => Some(Position::At(body)),
            None => self.loops.pop().map(|over| Position::Past(over.node, Traits::DONE.into())),
        }
    }
}
