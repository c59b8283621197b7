//! Where a game stops: breakpoints, steps and errors.

use super::*;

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
