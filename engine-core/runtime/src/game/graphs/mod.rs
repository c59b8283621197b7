//! Running message graphs.
//!
//! A run is one task, with a frame for each graph that it is inside. Frames know their nodes by id, so a run goes on in
//! a graph that was edited meanwhile.

mod activity;
mod composing;
mod flow;
mod frame;
mod running;

use std::rc::Rc;
use std::sync::Arc;

use loam_scene::builtin::COMPOSED;
use loam_scene::graph::{MessageGraph, check};
use loam_scene::{Key, Library, MessageKind};

pub(super) use self::activity::Activity;
pub(crate) use self::composing::{choices, compose, compose_with};
use self::frame::Frame;
use super::TaskId;
use crate::api::EntityHandle;

/// A graph that has passed its checks.
pub(super) struct Program {
    kind: MessageKind,
    graph: Arc<MessageGraph>,
}

pub(crate) struct GraphRun {
    pub(super) sender: EntityHandle,
    task: TaskId,
    /// The outermost first.
    frames: Vec<Frame>,
    /// What it has spent in this step.
    spent: u64,
}

impl Program {
    pub(super) fn stored(key: Key, graph: Arc<MessageGraph>) -> Rc<Self> {
        Rc::new(Self { kind: MessageKind::Asset(key), graph })
    }

    pub(super) fn composed(graph: MessageGraph) -> Rc<Self> {
        Rc::new(Self { kind: MessageKind::built_in(COMPOSED), graph: Arc::new(graph) })
    }

    /// What keeps a graph from running. A node that nothing leads to does not.
    pub(super) fn first_error(graph: &MessageGraph, key: Option<Key>, library: &dyn Library) -> Option<String> {
        let reached = graph.reach(&graph.entry, |_, _| true);
        let mut errors = check(graph, key, library).into_iter().filter(|fault| fault.is_error);
        errors.find(|fault| fault.node.as_ref().is_none_or(|node| reached.contains(node))).map(|fault| fault.message)
    }
}

impl GraphRun {
    /// The innermost graph, and the label of the node that it is at.
    pub(super) fn place(&self, library: &dyn Library) -> Option<(&MessageKind, String)> {
        let frame = self.frames.last()?;
        Some((&frame.program.kind, frame.program.graph.label(frame.node()?, library)))
    }

    /// Whether it reaches entities that no designer picked, so that one which is unfit for a message is no error.
    pub(super) fn is_indiscriminate(&self) -> bool {
        self.frames.iter().any(|frame| frame.program.kind.is(COMPOSED) || frame.current().is_some())
    }
}
