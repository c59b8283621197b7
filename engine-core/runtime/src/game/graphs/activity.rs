//! Which nodes are active, for an editor to light.

use std::collections::BTreeSet;

use loam_scene::{Key, MessageKind, Name};
use rustc_hash::FxHashSet;

use crate::game::{Game, Play, Task, TaskId};

#[derive(Default)]
pub(in crate::game) struct Activity {
    ran: BTreeSet<(Key, Name)>,
    /// The runs that have waited, some of which may be over.
    waiting: FxHashSet<TaskId>,
    was_lit: bool,
}

impl Game {
    /// The graph and id of each node that has run since the last call, however briefly, or that waits now. It is `None`
    /// while there is nothing to tell, as always in a game without a mirror.
    pub fn take_active_nodes(&mut self) -> Option<Vec<(Key, Name)>> {
        let (activity, schedule) =
            (&mut *self.play.router.activity.as_ref()?.borrow_mut(), self.play.schedule.borrow());
        let mut active = std::mem::take(&mut activity.ran);
        activity.waiting.retain(|id| {
            let entry = schedule.entries.get(id).filter(|entry| self.play.is_alive(entry.owner));
            // One that the debugger has stopped halfway is in use.
            if let Some(Task::Graph(run)) = entry.map(|entry| &entry.task)
                && let Ok(run) = run.try_borrow()
            {
                active.extend(run.frames.iter().filter_map(|it| Some((it.program.kind.asset()?, it.node()?.clone()))));
            }
            entry.is_some()
        });
        let was_lit = std::mem::replace(&mut activity.was_lit, !active.is_empty());
        (was_lit || activity.was_lit).then(|| active.into_iter().collect())
    }
}

impl Play {
    pub(super) fn note_active(&self, graph: &MessageKind, node: &Name) {
        if let Some((activity, graph)) = self.router.activity.as_ref().zip(graph.asset()) {
            activity.borrow_mut().ran.insert((graph, node.clone()));
        }
    }

    pub(super) fn note_waiting(&self, run: TaskId) {
        self.router.activity.iter().for_each(|activity| activity.borrow_mut().waiting.extend([run]));
    }
}
