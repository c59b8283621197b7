//! The debugger. Each stop is noted as a line, and then handled by the next of the test's reactions.

mod inspecting;
mod stopping;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use loam_runtime::debug::Resume::{Continue, StepInto, StepOut, StepOver};
use loam_runtime::debug::{
    Breakpoints, Debugger, Inquiry, LineMap, Resume, ScriptBreakpoints, Signal, Stopped, Variable, VariableKind,
    breakable_line,
};
use loam_runtime::{Game, GameOptions, Services};

use super::Run;
use crate::project::Project;

type Reaction = Box<dyn FnOnce(&mut Stopped<'_>) -> Resume>;

#[derive(Default)]
struct Plan {
    reactions: RefCell<VecDeque<Reaction>>,
    stops: RefCell<Vec<String>>,
    /// With how many times to be asked before giving it.
    signal: Cell<Option<(u32, Signal)>>,
}

struct Planned(Rc<Plan>);

impl Debugger for Planned {
    fn stopped(&self, stopped: &mut Stopped<'_>) -> Resume {
        let halt = stopped.halt();
        let frames = Vec::from_iter(halt.frames.iter().map(|frame| format!("{}:{}", frame.function, frame.line)));
        let entity = halt.frames[0].entity.as_ref().map_or("nobody", |(_, name)| name);
        self.0.stops.borrow_mut().push(format!("{:?} {} for {entity}", halt.reason, frames.join(" < ")));
        let reaction = self.0.reactions.borrow_mut().pop_front();
        reaction.map_or(Continue, |react| react(stopped))
    }

    fn take_signal(&self) -> Option<Signal> {
        let (delay, signal) = self.0.signal.take()?;
        self.0.signal.set(delay.checked_sub(1).map(|delay| (delay, signal)));
        (delay == 0).then_some(signal)
    }
}

struct Session {
    run: Run,
    plan: Rc<Plan>,
}

/// A line that ends in `--*` has a breakpoint, and what follows is its condition.
fn marked(project: &Project, classes: &[(&str, &str)]) -> Breakpoints {
    let of_script = |&(name, text): &(&str, &str)| {
        let mark = |(number, line): (u32, &str)| Some((number, line.split_once("--*")?.1.to_owned()));
        let lines = (1..).zip(text.lines()).filter_map(mark).collect();
        (project.key(name), ScriptBreakpoints { text: text.into(), lines })
    };
    Breakpoints { scripts: classes.iter().map(of_script).collect(), on_error: true }
}

impl Session {
    fn start(classes: &[(&str, &str)], level: &str, reactions: Vec<Reaction>) -> Self {
        let project = Run::build(classes, level);
        let plan = Rc::new(Plan { reactions: RefCell::new(reactions.into()), ..Plan::default() });
        let debugger = (Box::new(Planned(plan.clone())) as Box<dyn Debugger>, marked(&project, classes));
        let (assets, options) = (project.assets.clone(), GameOptions::default());
        let services = Services { debugger: Some(debugger), ..Services::default() };
        let game = Game::start_with(assets, project.main, project.world(), options, services).unwrap();
        Self { run: Run { project, game }, plan }
    }

    /// With the class `C` on the entities `a` and `b`.
    fn of_two(text: &str, reactions: Vec<Reaction>) -> Self {
        Self::start(&[("C", text)], "add('a', 'C') add('b', 'C')", reactions)
    }

    fn of_one(text: &str, reactions: Vec<Reaction>) -> Self {
        Self::start(&[("C", text)], "add('a', 'C')", reactions)
    }

    /// Takes some steps, and gives the stops since the last call.
    fn stops(&mut self, steps: usize) -> Vec<String> {
        (0..steps).for_each(|_| self.run.game.step());
        self.plan.stops.take()
    }
}

fn going(resumes: &[Resume]) -> Vec<Reaction> {
    resumes.iter().map(|&resume| Box::new(move |_: &mut Stopped<'_>| resume) as Reaction).collect()
}

/// Does something at the first stop, in a game of one entity, and gives its result and what the game then said.
#[track_caller]
fn at_stop<T: 'static>(text: &str, look: impl FnOnce(&mut Stopped<'_>) -> T + 'static) -> (T, String) {
    let seen = Rc::new(RefCell::new(None));
    let slot = seen.clone();
    let react = move |stopped: &mut Stopped<'_>| {
        slot.replace(Some(look(stopped)));
        Continue
    };
    let mut session = Session::of_one(text, vec![Box::new(react)]);
    assert_eq!(session.stops(1).len(), 1);
    (seen.take().unwrap(), session.run.said(0))
}

fn inquiry(frame: usize, watches: &[&str], open: &[&str]) -> Inquiry {
    let open = open.iter().map(|path| (path.split('/').map(str::to_owned).collect(), 20)).collect();
    Inquiry { frame, watches: watches.iter().map(|watch| watch.to_string()).collect(), open }
}

fn rows(rows: &[Variable]) -> Vec<String> {
    let row = |row: &Variable| match row.kind {
        VariableKind::More => "more".to_owned(),
        VariableKind::Error => format!("{} ! {}", row.name, row.value),
        _ => format!("{}{} = {}", " ".repeat(row.path.len() - 1), row.name, row.value),
    };
    rows.iter().map(row).collect()
}

const WALKER: &str = "local C = { speed = 2 }
local function double(n)
    local twice = n * 2
    return twice
end
function C:OnUpdate(dt)
    local pace = double(self.speed) --* entity:GetName() == 'a'
    pace += 1
    self._pace = pace
end
return C";
