//! Taking a run from node to node, until it waits or ends.

use std::cell::RefCell;
use std::rc::Rc;

use loam_scene::graph::{MOST_DEPTH, Node};
use loam_scene::{Name, Traits};

use super::frame::Frame;
use super::{GraphRun, Program};
use crate::game::messages::{Delivery, Effect, Trail};
use crate::game::play::Agent;
use crate::game::{Message, Play, Task, TaskId, Timing};
use crate::vm::Vm;

/// What a run does after a node.
pub(super) enum Turn {
    GoOn,
    Wait(f64),
    /// The innermost graph ends, by this exit.
    Leave(Name),
    /// The error has been reported.
    Fail,
}

/// A graph that nests itself after a delay may lie this deep, unless it does so as the last thing that it does.
const MOST_FRAMES: usize = 256;

impl Play {
    /// Begins a graph: within the run of which it is a node, or else as a run of its own.
    pub(in crate::game) fn enter_graph(
        &self,
        vm: &Vm,
        message: &Message,
        program: &Rc<Program>,
        outer: Option<&mut GraphRun>,
    ) -> Delivery {
        let frame = |spent| Frame::new(program.clone(), message.clone(), self.router.cause(), spent);
        if let Some(run) = outer {
            return self.nest(vm, frame(run.spent), run);
        }
        let run = GraphRun { sender: message.from, task: TaskId::NONE, frames: vec![frame(0)], spent: 0 };
        let (run, mut schedule) = (Rc::new(RefCell::new(run)), self.schedule.borrow_mut());
        let added = schedule.add(Agent::Entity(message.to), message.kind.asset(), Task::Graph(run.clone()), None);
        added.iter().for_each(|id| schedule.begin_within(*id, self.router.timer.get()));
        drop(schedule);
        match added {
            Ok(id) => {
                run.borrow_mut().task = id;
                self.run_graph(vm, &mut run.borrow_mut())
            }
            Err(fault) => self.fail_message(vm, message, None, fault.to_string()),
        }
    }

    /// Takes up a run that has waited, in the versions of its graphs that are now in force.
    pub(in crate::game) fn resume_graph(&self, vm: &Vm, run: &mut GraphRun) {
        // A nested graph ends with its own target, as any message does.
        if let Some(lost @ 1..) = run.frames.iter().position(|it| !self.is_alive(Agent::Entity(it.message.to))) {
            run.frames.truncate(lost);
            run.frames[lost - 1].leave(Some(Traits::DONE));
        }
        run.spent = 0;
        for frame in &mut run.frames {
            frame.spent_before = 0;
            if frame.cause.is_none() {
                self.router.trail.borrow_mut().pass(&frame.message);
                frame.cause = self.router.cause();
            }
            if frame.program.kind.asset().is_some()
                && let Ok(prepared) = self.prepare_kind(&frame.program.kind)
                && let Effect::Graph(program) = &prepared.effect
            {
                frame.program = program.clone();
            }
        }
        self.run_graph(vm, run);
    }

    fn run_graph(&self, vm: &Vm, run: &mut GraphRun) -> Delivery {
        let id = run.task;
        // A node may have cancelled its own graph.
        while self.schedule.borrow().entries.contains_key(&id) {
            let Some(frame) = run.frames.last_mut() else { break };
            let turn = match frame.advance() {
                None => Turn::Leave(Traits::DONE.into()),
                Some(_) if self.outspends_graph(run) || self.hold_if_over_budget(id, run.sender, true) => {
                    self.note_waiting(id);
                    return Delivery::Begun;
                }
                Some(node) => self.run_node(vm, run, &node),
            };
            match turn {
                Turn::GoOn => {}
                Turn::Wait(seconds) => {
                    run.frames.iter_mut().for_each(Frame::note_delay);
                    self.schedule.borrow_mut().put_off(id, seconds);
                    self.note_waiting(id);
                    return Delivery::Begun;
                }
                Turn::Leave(exit) => {
                    let Some(over) = run.frames.pop() else { break };
                    self.router.trail.replace(Trail::after(over.cause));
                    self.tell_of(vm, &over.message, None);
                    let Some(outer) = run.frames.last_mut() else {
                        self.schedule.borrow_mut().remove(id);
                        return Delivery::Applied(0);
                    };
                    outer.leave(Some(&exit));
                }
                Turn::Fail => break,
            }
        }
        self.schedule.borrow_mut().remove(id);
        Delivery::Failed
    }

    fn run_node(&self, vm: &Vm, run: &mut GraphRun, id: &Name) -> Turn {
        let Some(frame) = run.frames.last_mut() else { return Turn::Fail };
        let program = frame.program.clone();
        if let Some(circle) = frame.visit(id) {
            let path = Vec::from_iter(circle.iter().map(|node| program.graph.label(node, &*self.assets)));
            self.report_loop(vm, &program.kind, &path);
            return Turn::Fail;
        }
        self.note_active(&program.kind, id);
        self.router.trail.replace(Trail::after(frame.cause.clone()));
        let sent = frame.message.clone();
        let turn = program.graph.nodes.get(id).map_or(Ok(Turn::Fail), |node| self.send_node(vm, run, id, node));
        turn.unwrap_or_else(|why| {
            self.fail_message(vm, &sent, Some(run), why);
            Turn::Fail
        })
    }

    fn send_node(&self, vm: &Vm, run: &mut GraphRun, id: &Name, node: &Node) -> Result<Turn, String> {
        let (Some(frame), Some(stored)) = (run.frames.last_mut(), &node.message) else { return Ok(Turn::Fail) };
        let class = self.message_class(&stored.kind)?;
        let (values, to) = (frame.values_for(node, &class, &*self.assets)?, frame.recipient(&node.to));
        if to.is_none() {
            self.warn_of_unset_recipient(&frame.program, id, &node.to);
        }
        let to = to.filter(|to| self.is_alive(Agent::Entity(*to)));
        run.spent += u64::from(class.traits.cost);
        let Some(to) = to.filter(|_| !stored.kind.is_flow()) else {
            self.router.budgets.borrow_mut().charge(run.sender, class.traits.cost.into());
            return self.steer(vm, run, (id, node), to, (&class, &values)).map_err(|trouble| trouble.to_string());
        };
        let message = Message { kind: stored.kind.clone(), values, from: run.sender, to };
        let exit = match self.deliver(vm, &message, Some(run)) {
            Delivery::Applied(exit) => class.traits.exits.get(exit).map(Name::as_str),
            Delivery::Refused => Some(Traits::REFUSED),
            Delivery::Begun => return Ok(Turn::GoOn),
            Delivery::Failed => return Ok(Turn::Fail),
        };
        run.frames.last_mut().into_iter().for_each(|frame| frame.leave(exit));
        Ok(Turn::GoOn)
    }

    fn nest(&self, vm: &Vm, frame: Frame, run: &mut GraphRun) -> Delivery {
        let fresh = Vec::from_iter(run.frames.iter().filter(|it| it.is_fresh).map(|it| &it.program.kind));
        if let Some(start) =
            fresh.iter().rposition(|kind| **kind == frame.program.kind).filter(|_| fresh.len() > MOST_DEPTH)
        {
            let path = fresh[start..].iter().chain([&fresh[start]]).map(|kind| self.assets.message_name(kind).into());
            self.report_loop(vm, &frame.program.kind, &Vec::from_iter(path));
            return Delivery::Failed;
        }
        // Nothing would come of returning to a graph that is at its last node, within another that is.
        if let [.., outer, inner] = &run.frames[..]
            && run.frames.len() > MOST_DEPTH
            && !inner.is_fresh
            && outer.is_at_last_node()
            && inner.is_at_last_node()
        {
            run.frames.pop();
        }
        if run.frames.len() >= MOST_FRAMES {
            let why = format!("Graphs wait for each other more than {MOST_FRAMES} deep");
            return self.fail_message(vm, &frame.message, Some(run), why);
        }
        run.frames.push(frame);
        Delivery::Begun
    }

    /// Puts a run off until the next step, if one of its graphs has used up its own budget.
    fn outspends_graph(&self, run: &GraphRun) -> bool {
        let is_spent = |frame: &&Frame| run.spent - frame.spent_before >= frame.program.graph.budget.into();
        let Some(Frame { program, .. }) = run.frames.iter().find(is_spent) else { return false };
        self.schedule.borrow_mut().enqueue(run.task, Timing::NextStep);
        self.warn_once(&program.kind, "", || {
            let (name, budget) = (self.assets.message_name(&program.kind), program.graph.budget);
            format!("The graph '{name}' has used up its budget of {budget}, so it goes on in later steps")
        });
        true
    }
}
