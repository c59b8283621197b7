//! Running timers and coroutines when they are due.

use loam_scene::Key;
use mlua::{IntoLuaMulti, Thread};

use super::Play;
use super::cast::Phase;
use super::messages::Delivery;
use super::play::Agent;
use super::schedule::{Entry, Repeat, Task, TaskId, Timing};
use super::storms::Tally;
use crate::api::{Argument, ComponentHandle};
use crate::vm::{Outcome, Vm};

impl Play {
    /// Schedules a task for whoever is running.
    pub(crate) fn schedule(&self, vm: &Vm, task: Task, timing: Timing, repeat: Option<Repeat>) -> Outcome<TaskId> {
        let id = self.add_task(vm, task, repeat)?;
        self.set_off(id, timing);
        Ok(id)
    }

    /// Queues a new task. With no delay, it carries on the chain of deliveries that led to it.
    pub(super) fn set_off(&self, id: TaskId, timing: Timing) {
        let schedule = &mut *self.schedule.borrow_mut();
        schedule.enqueue(id, timing);
        if let Some(cause) = schedule.is_immediate(timing).then(|| self.router.cause()).flatten() {
            schedule.entries.entry(id).and_modify(|entry| entry.cause = Some(cause));
        }
    }

    pub(crate) fn is_pending(&self, id: TaskId) -> bool {
        self.schedule.borrow().with_offshoots(id).any(|entry| self.is_alive(entry.owner))
    }

    /// Whether a coroutine waits to go on.
    pub(crate) fn will_resume(&self, thread: &Thread) -> bool {
        self.schedule.borrow().entries.values().any(|entry| {
            matches!(&entry.task, Task::Resume(it) | Task::ResumeAfter(it, _) | Task::ResumeWhen(it, _) if it == thread)
        })
    }

    /// Runs a coroutine up to its first wait. An error there is the caller's.
    pub(crate) fn start_coroutine(&self, vm: &Vm, thread: Thread, arguments: impl IntoLuaMulti) -> Outcome<TaskId> {
        let id = self.add_task(vm, Task::Resume(thread.clone()), None)?;
        let resume = self.proxies.function("resume")?;
        let owner = self.schedule.borrow().entries.get(&id).map(|entry| entry.owner).ok_or("It was not scheduled")?;
        self.acting_as(owner, || self.while_resumed(id, &thread, || resume.call::<()>((&thread, arguments))))?;
        Ok(id)
    }

    /// Has the running coroutine, which is about to yield, go on later.
    pub(crate) fn suspend(&self, vm: &Vm, thread: &Thread, task: Task, timing: Timing) -> Outcome<()> {
        let own = self.schedule.borrow().resumed.clone().filter(|(_, resumed)| resumed == thread);
        let id = own.map_or_else(|| self.add_task(vm, task.clone(), None), |(id, _)| Ok(id))?;
        let schedule = &mut *self.schedule.borrow_mut();
        schedule.entries.get_mut(&id).into_iter().for_each(|entry| entry.task = task.clone());
        if let Task::ResumeAfter(_, other) = task
            && schedule.entries.contains_key(&other)
        {
            schedule.waiters.entry(other).or_default().push(id);
        }
        schedule.enqueue(id, timing);
        Ok(())
    }

    pub(super) fn run_due_tasks(&self, vm: &Vm) {
        let mut tally = Tally::new(&self.schedule.borrow());
        while let Some(id) = self.next_task() {
            let mut schedule = self.schedule.borrow_mut();
            let Some(entry) = schedule.entries.get(&id) else { continue };
            let (owner, script, task, cause) = (entry.owner, entry.script, entry.task.clone(), entry.cause.clone());
            let timer = entry.stem.unwrap_or(id);
            if !self.is_alive(owner) || cause.as_ref().is_some_and(|cause| cause.is_stopped()) {
                schedule.remove(id);
                continue;
            }
            drop(schedule);
            if !self.defer_if_over_budget(id, &task) {
                self.schedule.borrow_mut().spent += 1;
                self.router.turn_to(Some(timer), cause);
                self.run_task(vm, id, owner, script, task);
                self.start_scripts(vm);
            }
            if !self.weather_storm(vm, &mut tally, script) {
                break;
            }
        }
        self.router.turn_to(None, None);
        let is_worth_sweeping = {
            let schedule = self.schedule.borrow();
            schedule.entries.len().max(schedule.tweens.len()) > 2 * schedule.swept_size + 256
        };
        if is_worth_sweeping {
            self.schedule.borrow_mut().cancel_where(|_, entry| !self.is_alive(entry.owner));
        }
    }

    pub(super) fn add_task(&self, vm: &Vm, task: Task, repeat: Option<Repeat>) -> Outcome<TaskId> {
        let owner =
            self.innermost_self(vm).or_else(|| self.agent(vm)).ok_or("Nothing is running that could own this")?;
        let script = match owner {
            Agent::Component(component) => self.with_instance(component, |instance| instance.script),
            Agent::Module(script) => Some(script),
            Agent::Entity(_) | Agent::Prompt => vm.running_script(),
        };
        self.schedule.borrow_mut().add(owner, script, task, repeat)
    }

    /// The component whose method is running, whoever called it: a door's timer must outlive the bullet that opened it.
    fn innermost_self(&self, vm: &Vm) -> Option<Agent> {
        let own_method = |(script, first_argument): (Key, mlua::Value)| {
            let component = ComponentHandle::from_argument(&first_argument)?;
            let is_own =
                self.with_instance(component, |it| it.script == script || it.class.ancestors.contains(&script));
            // One that has just destroyed itself leaves the task to its caller.
            is_own?.then_some(Agent::Component(component))
        };
        vm.first_arguments().into_iter().filter(|_| vm.loading_script().is_none()).find_map(own_method)
    }

    pub(super) fn is_alive(&self, owner: Agent) -> bool {
        match owner {
            Agent::Component(component) => self.cast.borrow().get(component).is_some_and(|it| it.phase != Phase::Ended),
            Agent::Entity(entity) => {
                self.worlds.borrow().get(entity.world).is_ok_and(|live| live.world.entity(entity.key).is_some())
            }
            Agent::Module(_) | Agent::Prompt => true,
        }
    }

    fn run_task(&self, vm: &Vm, id: TaskId, owner: Agent, script: Option<Key>, task: Task) {
        let has_failed =
            matches!(owner, Agent::Component(it) if self.with_instance(it, |it| it.has_failed) == Some(true));
        let resume = |thread: &Thread| {
            let Some(resume) = self.or_report(vm, self.proxies.function("resume")) else { return };
            self.while_resumed(id, thread, || self.call(vm, owner, script, &resume, thread));
        };
        let wait_on = || self.schedule.borrow_mut().enqueue(id, Timing::NextStep);
        let goes_on = match &task {
            // It keeps its rhythm, or else waits, for when a reload has mended its owner.
            _ if has_failed && self.schedule.borrow().entries.get(&id).is_some_and(Entry::repeats) => true,
            _ if has_failed => return wait_on(),
            Task::Call(function) => {
                self.call(vm, owner, script, function, ()).is_some() || matches!(owner, Agent::Component(_))
            }
            Task::Deliver(message) => self.deliver(vm, message, None) != Delivery::Failed,
            Task::Graph(run) => return self.resume_graph(vm, &mut run.borrow_mut()),
            Task::Move(motion) => return self.advance_motion(vm, id, motion),
            Task::Tween(tween) => return self.advance_tween(vm, id, owner, script, tween),
            Task::ResumeAfter(_, other) if self.is_pending(*other) => return wait_on(),
            Task::Resume(thread) | Task::ResumeAfter(thread, _) => return resume(thread),
            Task::ResumeWhen(thread, condition) => match self.call(vm, owner, script, condition, ()) {
                Some(mlua::Value::Nil | mlua::Value::Boolean(false)) => return wait_on(),
                Some(_) => return resume(thread),
                None => false,
            },
        };
        let schedule = &mut *self.schedule.borrow_mut();
        if goes_on { schedule.finish(id) } else { schedule.remove(id) }
    }

    /// The task ends with its coroutine. One that merely yields goes on in the next step.
    fn while_resumed<T>(&self, id: TaskId, thread: &Thread, resume: impl FnOnce() -> T) -> T {
        let outer = self.schedule.borrow_mut().resumed.replace((id, thread.clone()));
        let result = resume();
        let schedule = &mut *self.schedule.borrow_mut();
        schedule.resumed = outer;
        if thread.status() != mlua::thread::ThreadStatus::Resumable {
            schedule.cancel(id);
        } else if !schedule.is_waiting(id) {
            schedule.entries.get_mut(&id).into_iter().for_each(|entry| entry.task = Task::Resume(thread.clone()));
            schedule.enqueue(id, Timing::NextStep);
        }
        result
    }
}
