//! What can be seen and done at a stop.

use super::*;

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
