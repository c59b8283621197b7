//! The debugger. Each stop is noted as a line, and then handled by the next of the test's reactions.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use loam_runtime::debug::Resume::{Continue, StepInto, StepOut, StepOver};
use loam_runtime::debug::{
    Breakpoints, Debugger, Inquiry, LineMap, Resume, ScriptBreakpoints, Signal, Stopped, Variable, VariableKind,
    breakable_line,
};
use loam_runtime::{Game, GameOptions};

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
        let game = Game::start_debugged(assets, project.main, project.world(), options, Some(debugger)).unwrap();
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

#[test]
fn breakpoints_hold_from_the_first_line_and_in_timers_messages_modules_and_coroutines() {
    let module = "local M = {} --*\nfunction M.Twice(n)\nreturn n * 2 --*\nend\nreturn M";
    let message = "local Ping = {}\nfunction Ping:Apply(from, to)\nprint(to) --*\nend\nreturn Ping";
    let class = "local C = {}
        function C:OnInit()
            require('M').Twice(1)
        end
        function C:OnStart()
            self.entity:Send(self.world:Find('b'), 'Ping')
            Time.After(0.02, function()
                print('timer') --*
            end)
            local function inner()
                Time.Wait(0.05)
                coroutine.wrap(function()
                    print('deep') --*
                end)()
            end
            Time.Run(inner)
        end
        return C";
    let level = "add('a', 'C') world:CreateEntity('b')";
    let mut session = Session::start(&[("M", module), ("Ping", message), ("C", class)], level, vec![]);
    let expected = [
        "Breakpoint (top level):1 < OnInit:3 for nobody",
        "Breakpoint Twice:3 < OnInit:3 for a",
        "Breakpoint Apply:3 for b",
        "Breakpoint (anonymous):8 for a",
        "Breakpoint (anonymous):13 < inner:14 for a",
    ];
    assert_eq!(session.stops(6), expected);
    assert_eq!(session.run.said(0), "Entity 'b'; timer; deep");
}

#[test]
fn a_breakpoint_moves_to_the_next_line_with_code() {
    let text = "local C = {}\n\nfunction C:OnStart()\n    -- Why\n\n    print(1)\nend\nreturn C\n\n-- The end\n";
    let moved = [1, 2, 3, 4, 6, 7, 8, 10].map(|line| breakable_line(text, line));
    assert_eq!(moved, [Some(1), Some(6), Some(6), Some(6), Some(6), Some(7), Some(8), None]);
    assert_eq!(breakable_line("local = 1", 1), None);
    let marked = text.replace("C:OnStart()", "C:OnStart() --*");
    assert_eq!(Session::of_one(&marked, vec![]).stops(0), ["Breakpoint OnStart:6 for a"]);
}

#[test]
fn lines_are_followed_through_an_edit() {
    let map = LineMap::between("a()\nwalk(1)\nc()\nd()\ne()", "new()\n  a()\nextra()\nwalk(2)\nc()\ne()");
    assert_eq!([1, 2, 3, 4, 5].map(|line| map.follow(line)), [2, 4, 5, 6, 6]);
    assert_eq!(LineMap::between("a\nb\nc", "").follow(3), 1);
}

#[test]
fn a_condition_picks_one_entity_and_breakpoints_change_while_the_game_runs() {
    let mut session = Session::of_two(WALKER, vec![]);
    assert_eq!(session.stops(2), ["Breakpoint OnUpdate:7 for a"; 2]);
    let other = WALKER.replace("--* entity", "-- entity").replace("pace += 1", "pace += 1 --* pace == 4");
    session.run.game.set_breakpoints(marked(&session.run.project, &[("C", &other)]));
    assert_eq!(session.stops(1), ["Breakpoint OnUpdate:8 for a", "Breakpoint OnUpdate:8 for b"]);
    session.run.game.set_breakpoints(Breakpoints::default());
    assert_eq!(session.stops(2), [""; 0]);
}

#[test]
fn a_broken_or_endless_condition_stops_with_its_error_and_the_script_goes_on() {
    for (condition, error) in [
        ("nothing.x", "attempt to index nil with 'x'"),
        ("1 +", "Expected identifier"),
        ("(function() while true do end end)()", "time limit of 0.25 s"),
    ] {
        let text = format!("local C = {{}} function C:OnStart()\nprint('on') --* {condition}\nend return C");
        let mut session = Session::of_one(&text, vec![]);
        let stops = session.stops(0).join("\n");
        assert!(stops.starts_with("BrokenCondition") && stops.contains(error), "{stops}");
        assert_eq!(session.run.said(0), "on");
    }
}

#[test]
fn steps_go_over_into_and_out_and_stay_with_their_entity() {
    let lines = |resumes: &[Resume], steps| {
        let stops = Session::of_two(WALKER, going(resumes)).stops(steps);
        assert!(stops.iter().all(|stop| stop.ends_with("for a")), "{stops:?}");
        stops.join(", ").replace(" for a", "").replace("OnUpdate", "")
    };
    assert_eq!(lines(&[StepOver; 4], 2), "Breakpoint :7, Step :8, Step :9, Step :10, Step :7");
    assert_eq!(lines(&[StepInto; 3], 1), "Breakpoint :7, Step double:3 < :7, Step double:4 < :7, Step :8");
    assert_eq!(lines(&[StepInto, StepOut, StepOut], 2), "Breakpoint :7, Step double:3 < :7, Step :8, Breakpoint :7");
}

#[test]
fn a_step_waits_for_its_coroutine_and_goes_into_one() {
    let text = "local C = {}
        local function patrol()
            print('out')
            Time.Wait(0.2)
            print('back')
        end
        function C:OnStart()
            Time.Run(patrol) --* entity:GetName() == 'a'
        end
        function C:OnUpdate()
            self._busy = true
        end
        return C";
    let stops = Session::of_two(text, going(&[StepInto, StepOver, StepOver])).stops(20);
    let in_start = ["Breakpoint OnStart:8 for a", "Step patrol:3 < OnStart:8 for a", "Step patrol:4 < OnStart:8 for a"];
    assert_eq!(stops, [&in_start[..], &["Step patrol:5 for a"]].concat());
}

#[test]
fn a_step_past_the_last_line_that_an_entity_runs_is_given_up() {
    let text = "local C = {} function C:OnStart()
        Time.After(0.5, function()
            print('late')
        end)
    end --*
    return C";
    assert_eq!(Session::of_one(text, going(&[StepOver])).stops(40), ["Breakpoint OnStart:5 for a"]);
}

#[test]
fn an_error_stops_once_where_it_arose_unless_it_is_caught() {
    let text = "local C = {} function C:OnUpdate()
        pcall(error, 'caught')
        coroutine.resume(coroutine.create(function() error('caught too') end))
        local target = nil
        print(target.name)
    end return C";
    let mut session = Session::of_two(text, vec![]);
    let stop = "Error(\"attempt to index nil with 'name'\") OnUpdate:5 for a";
    assert_eq!(session.stops(2), [stop]);
    assert_eq!(session.run.steps(0).len(), 2, "both are still reported");
    session.run.save("C", &format!("{text} "));
    assert_eq!(session.stops(1), [stop]);
    session.run.game.set_breakpoints(Breakpoints::default());
    session.run.save("C", text);
    assert_eq!(session.stops(1), [""; 0]);
}

#[test]
fn an_error_in_a_coroutine_shows_that_coroutines_variables() {
    for start in ["Time.Run(work)", "Time.Run(function() Time.Wait(0) work() end)", "coroutine.wrap(work)()"] {
        let text = format!(
            "local C = {{}} local function work() local left = 7\nleft.x = 1\nend\nfunction C:OnStart() {start} end return C"
        );
        let ((line, seen), _) = at_stop(&text, |it| (it.halt().frames[0].line, it.inspect(&inquiry(0, &[], &[]))));
        assert_eq!((line, rows(&seen.variables)), (2, vec!["left = 7".to_owned()]), "{start}");
    }
}

#[test]
fn a_loop_that_the_watchdog_ends_and_a_stack_overflow_can_be_looked_at() {
    let endless = "local C = {} function C:OnStart() local n = 5\nwhile true do end end return C";
    let (n, said) = at_stop(endless, |stopped| stopped.evaluate(0, "tostring(n + 1)"));
    assert_eq!(n.unwrap(), ["\"6\""]);
    assert!(said.contains("C:2: The script was stopped at its time limit of 2 s"), "{said}");
    let deep = "local C = {} local function f(n) return 1 + f(n + 1) end function C:OnStart() f(1) end return C";
    let (frames, said) = at_stop(deep, |stopped| stopped.halt().frames.len());
    assert!(frames == 200 && said.contains("stack overflow"), "{frames} {said}");
}

#[test]
fn break_now_stops_at_the_next_line_even_in_a_long_loop_and_detaching_ends_all_stops() {
    let mut session = Session::of_two(&WALKER.replace("--*", "--"), vec![]);
    session.plan.signal.set(Some((0, Signal::Break)));
    assert_eq!(session.stops(3), ["Break OnUpdate:7 for a"]);

    let looping =
        "local C = {} function C:OnUpdate()\nwhile not self._done do\nself._n = 1\nend print('out') end return C";
    let end_loop = |stopped: &mut Stopped<'_>| stopped.evaluate(0, "self._done = true").map(|_| Continue).unwrap();
    let mut session = Session::of_one(looping, vec![Box::new(end_loop)]);
    session.plan.signal.set(Some((3, Signal::Break)));
    assert_eq!((session.stops(1).len(), session.run.said(0)), (1, "out".to_owned()));

    let mut session = Session::of_two(WALKER, vec![]);
    session.plan.signal.set(Some((0, Signal::Detach)));
    assert_eq!(session.stops(3), [""; 0]);
}

#[test]
fn self_locals_and_upvalues_open_as_trees() {
    let text = "local C = { speed = 2, stops = Field.List(Field.Number(0)), _route = { 'x', 'y' } }
        local count = 0
        function C:OnStart()
            count += 1
            self.stops = { 4, 5 }
            local name, ring = 'first', { n = 1 }
            local name = 'se\\ncond'
            ring.next = ring
            print(name) --*
        end
        return C";
    let open = ["self", "self/stops", "self/_route", "self/entity", "ring", "ring/next"];
    let (seen, _) = at_stop(text, move |stopped| stopped.inspect(&inquiry(0, &[], &open)).variables);
    let ring = "{n = 1, next = {…}}";
    let expected = format!(
        "self = C of a| speed = 2| stops = {{4, 5}}|  [1] = 4|  [2] = 5| _route = {{\"x\", \"y\"}}|  [1] = \"x\"|  [2] = \"y\"\
         | enabled = true| entity = a|  name = \"a\"|  active = true|  parent = nil|  children = {{}}\
         |  transform = Transform of a|  C = C of a| transform = Transform of a\
         |ring = {ring}| n = 1| next = {ring}|  n = 1|  next = {ring}|name = \"se\\ncond\"|count = 1"
    );
    assert_eq!(rows(&seen).join("|").replace("Entity 'a'", "a"), expected);
    assert!(seen[0].entity.is_some() && seen.last().unwrap().is_upvalue);
}

#[test]
fn huge_values_are_shown_in_part_and_looking_runs_no_metamethod() {
    let text = "local C = {} function C:OnStart()
        local list, map, text = table.create(1e6, 0), {}, string.rep('é', 1e6)
        for i = 1, 1e5 do map[-i] = i end
        local sly = setmetatable({ 1 }, { __tostring = error, __index = error, __iter = error, __len = error })
        print(#list) --*
    end return C";
    let (seen, _) =
        at_stop(text, |stopped| rows(&stopped.inspect(&inquiry(0, &[], &["list", "map", "sly"])).variables));
    assert_eq!((seen[1].as_str(), seen[22].as_str()), ("list = (1000000) {0, 0, 0, 0, …}", "more"));
    assert_eq!((seen.len(), seen[44].as_str()), (48, "more"));
    assert!(seen[45].len() < 220 && seen[45].ends_with("é…"));
    assert_eq!(seen[46..], ["sly = {1}", " [1] = 1"]);
}

#[test]
fn watches_see_the_chosen_frame_show_their_errors_and_never_stop() {
    let text = "local C = {} shadowed = 'global'
        local function half(n)
            local shadowed = nil
            return n / 2 --*
        end
        function C:OnStart()
            local n = 'outer'
            print(half(8))
        end
        return C";
    let watches = ["n", "shadowed", "half(2)", "n.x.y", "Time.Wait(1)"];
    let (seen, said) = at_stop(text, move |it| [0, 1].map(|at| rows(&it.inspect(&inquiry(at, &watches, &[])).watches)));
    assert_eq!(seen[0][..2], ["n = 8", "shadowed = nil"]);
    assert_eq!(seen[1][..3], ["n = \"outer\"", "shadowed = \"global\"", "half(2) = 1"]);
    assert_eq!(seen[0][3], "n.x.y ! attempt to index number with 'x'");
    assert!(seen[0][4].contains("! Time.Wait works only in a coroutine"), "{}", seen[0][4]);
    assert_eq!(said, "4");
}

#[test]
fn typed_lines_assign_to_the_frame_and_their_time_is_not_the_scripts() {
    let text = "local C = { speed = 1 } local total = 0
        function C:OnStart()
            total += 1
            local step = self.speed
            for i = 1, 3e6 do end --*
            print(step, total, self.speed)
        end
        return C";
    let (results, said) = at_stop(text, |stopped| {
        // Together they take longer than a callback may.
        (0..9).for_each(|_| assert!(stopped.evaluate(0, "while true do end").is_err()));
        ["step, total = 5, 6 self.speed = 7", "step, { total }"].map(|text| stopped.evaluate(0, text).unwrap())
    });
    assert_eq!((results[1].join(" "), said), ("5 {6}".to_owned(), "5 6 7".to_owned()));
}

#[test]
fn a_closure_from_before_a_reload_stops_at_its_own_line() {
    let old = "local C = {} function C:OnStart() Time.Every(1 / 60, function()\nprint('tick')\nend) end return C";
    let new = format!("-- Two new\n-- lines\n{}", old.replace("print('tick')", "print('tock') --*"));
    let check = |stopped: &mut Stopped<'_>| {
        assert!(stopped.halt().frames[0].text.contains("tick"));
        Continue
    };
    let mut session = Session::of_one(old, vec![Box::new(check)]);
    session.run.save("C", &new);
    session.run.game.set_breakpoints(marked(&session.run.project, &[("C", &new)]));
    assert_eq!(session.stops(1), ["Breakpoint (anonymous):2 for a"]);
}

#[test]
fn the_profile_leaves_out_a_stop() {
    let now = Rc::new(Cell::new(std::time::Duration::ZERO));
    let (clock, held) = (now.clone(), now);
    let linger: Reaction = Box::new(move |stopped| {
        held.set(std::time::Duration::from_secs(60));
        stopped.draw(&mut |_| ());
        Continue
    });
    let mut session = Session::of_two("return { OnUpdate = function()\nprint(1) --*\nend }", vec![linger]);
    session.run.game.profile_by(move || clock.get());
    session.run.steps(1);
    let frame = session.run.game.take_profile().remove(0);
    assert_eq!((session.plan.stops.borrow().len(), frame.classes[0].calls), (2, 2));
    assert!(frame.total().is_zero() && frame.classes[0].time.is_zero());
}

#[test]
fn a_loops_counter_takes_only_numbers() {
    let text = "return { OnStart = function() for i = 1, 3 do local n = i
        print(i, n) --* i == 1
        end end }";
    let (results, said) =
        at_stop(text, |stopped| ["i = {}", "n = 'two'", "i = 2"].map(|text| stopped.evaluate(0, text).err()));
    let refusal = Some("'i' counts a loop, so it must stay a number".to_owned());
    assert_eq!((results, said.as_str()), ([refusal.clone(), refusal, None], "2 2; 3 3"));
}

#[test]
fn the_game_can_be_looked_at_and_drawn_wherever_it_stops() {
    let (looks, busy) = (Rc::new(Cell::new(0)), include_str!("Busy.lua"));
    let look = |_| {
        let looks = looks.clone();
        Box::new(move |stopped: &mut Stopped<'_>| {
            stopped.draw(&mut drop);
            drop((stopped.take_mirror(), stopped.take_debug_shapes(), stopped.camera()));
            stopped.inspect(&inquiry(0, &["world:GetEntities()"], &["self", "self/entity", "self/transform"]));
            stopped.evaluate(0, "Debug.DrawLabel(Math.Vector3(), entity)").unwrap();
            looks.set(looks.get() + 1);
            StepInto
        }) as Reaction
    };
    let every_line = Vec::from_iter(busy.lines().map(|line| format!("{line} --*"))).join("\n");
    let classes = [("C", every_line.as_str()), ("Note", "return { Apply = function() end }")];
    let mut session = Session::start(&classes, "add('a', 'C')", (0..1000).map(look).collect());
    let mut stops = session.stops(4);
    session.run.save("C", &format!("{every_line} "));
    stops.extend(session.stops(2));
    assert_eq!(stops.len(), looks.get());
    for function in
        ["check:", "describe:", "precedes:", "OnMessage:", "OnDisable:", "OnDestroy:", "OnEnter:", "OnReload:"]
    {
        assert!(stops.iter().any(|stop| stop.contains(function)), "{function} {stops:#?}");
    }
    assert!(!session.run.said(0).contains("error"));
}

#[test]
fn of_locals_with_one_name_the_one_that_the_line_sees_is_shown() {
    let text = "local C = {} function C:OnStart()
        local x = tostring(1)
        local x = tostring(2)
        print(x) --*
        for _, x in { '3' } do
            print(x) --*
            local x = tostring(4)
            print(x) --*
            do
                local x = tostring(5)
                local x = tostring(6)
                print(x) --*
            end
        end
        print(x) --*
    end return C";
    let mark = |_| {
        Box::new(|stopped: &mut Stopped<'_>| stopped.evaluate(0, "x = x .. x").map(|_| Continue).unwrap()) as Reaction
    };
    assert_eq!(Session::of_one(text, (0..5).map(mark).collect()).run.said(1), "22; 33; 44; 66; 2222");
}
