use loam_runtime::GameOptions;

use super::Run;
use super::wiring::{put_graph, run, start, wired};

const SLOW: &str =
    "nodes = { { kind = 'Say', fields = { text = 'a' } }, { kind = 'Delay', fields = { seconds = 0.5 } },
    { kind = 'Say', fields = { text = 'b' } } }";

#[test]
fn a_graph_runs_within_the_step_until_it_waits_and_is_heard_when_it_ends() {
    let ear = "C = {} function C:OnMessage(message, from) print('heard', message:GetClassName(), from:GetName()) end";
    let body = "local timer = e:Send(add('ear', 'Ear'), 'Slow') e:Send(e, 'Say', { text = 'next' })
        Time.Run(function() Time.Wait(timer) print('over', timer:IsActive(), Time.Now() >= 0.5) end)";
    let said = start(wired(&[("Ear", ear)], &[("Slow", SLOW)], body)).said(40);
    assert_eq!(said, "a ear 0; heard Say e; next e 0; b ear 30; heard Say e; heard Slow e; over false true");
}

#[test]
fn branches_and_the_exits_of_scripts_and_nested_graphs_choose_the_way() {
    let pick =
        "C = { Exits = { 'Low', 'High' } } function C:Apply(from, to) return to:GetComponent('Health').points < 5 end";
    let inner = "entry = 'has', nodes = {
        has = { kind = 'Branch', fields = { test = 'Component', component = 'Health' }, next = { Yes = 'pick', No = 'none' } },
        pick = { kind = 'Pick', next = { Low = 'low' } },
        low = { kind = 'Exit', fields = { name = 'Weak' } }, none = { kind = 'Exit', fields = { name = 'Dead' } } }";
    let outer = "entry = 'ask', nodes = { ask = { kind = 'Inner', next = { Weak = 'weak', Dead = 'dead' } },
        weak = { kind = 'Say', fields = { text = 'weak' } }, dead = { kind = 'Say', fields = { text = 'dead' } } }";
    let body =
        "for _, it in { e, add('low', 'Health', { points = 1 }), add('high', 'Health') } do e:Send(it, 'Outer') end";
    assert_eq!(
        start(wired(&[("Pick", pick)], &[("Inner", inner), ("Outer", outer)], body)).said(0),
        "dead e 0; weak low 0"
    );
}

#[test]
fn a_branch_compares_fields_and_asks_for_tags() {
    for (test, expected) in [
        ("field = 'points', comparison = 'AtLeast', number = 10", "yes"),
        ("component = 'Health', field = 'points', comparison = 'Less', number = 10", "no"),
        ("field = 'alert', flag = false", "yes"),
        ("field = 'name', text = 'it', comparison = 'NotEqual'", "no"),
        ("component = 'Light', field = 'range'", "no"),
        ("test = 'Tag', tag = 'foe'", "yes"),
        ("test = 'Tag', tag = 'friend'", "no"),
        (
            "component = 'Health', field = 'pionts'",
            "error: Main:1: The graph 'G' cannot run. Branch names 'pionts', but Health has no such field; did you mean 'points'?",
        ),
    ] {
        let graph = format!(
            "entry = 'b', nodes = {{ b = {{ kind = 'Branch', fields = {{ {test} }}, next = {{ Yes = 'y', No = 'n' }} }},
            y = {{ kind = 'Say', fields = {{ text = 'yes' }} }}, n = {{ kind = 'Say', fields = {{ text = 'no' }} }} }}"
        );
        let said = run(&[("G", &graph)], "local it = add('it', 'Health') it:AddTag('foe') e:Send(it, 'G')").said(0);
        assert!(said.starts_with(expected), "{test}: {said}");
    }
}

#[test]
fn repeats_are_bounded_and_their_delays_do_not_drift() {
    let graph = "entry = 'r', parameters = { rounds = { kind = 'Integer', default = 2 } }, nodes = {
        r = { kind = 'Repeat', bind = { times = '$rounds' }, next = { Each = 'd', Done = 'end' } },
        d = { kind = 'Delay', fields = { seconds = 0.025 }, next = 's' }, s = { kind = 'Say', next = 'r' },
        ['end'] = { kind = 'Say', fields = { text = 'end' } } }";
    assert_eq!(
        run(&[("G", graph)], "e:Send(e, 'G', { rounds = 4 })").said(20),
        "hi e 2; hi e 3; hi e 5; hi e 6; end e 6"
    );
    assert_eq!(run(&[("G", graph)], "e:Send(e, 'G', { rounds = 0 })").said(5), "end e 0");
    let said = run(&[("G", graph)], "e:Send(e, 'G', { rounds = 1e9 })").said(5);
    assert_eq!(said, "error: G: Node Repeat: Its field 'times' must be at most 1000, not 1000000000 (on 'e')");
}

#[test]
fn for_each_takes_the_nearest_and_passes_over_the_unfit_and_the_destroyed() {
    let graph = "entry = 'f', nodes = {
        f = { kind = 'ForEach', fields = { radius = 5, tag = 'foe', maxCount = 3 }, next = { Each = 'hurt' } },
        hurt = { kind = 'SetField', to = 'Current', fields = { component = 'Health', field = 'points', number = 1 }, next = 's' },
        s = { kind = 'Say', to = 'Current', next = 'd' }, d = { kind = 'Delay', fields = { seconds = 0 } } }";
    let body = "for name, x in { far = 6, fourth = 4, third = -3, gone = 2, first = 1, asleep = 0.5 } do
            local it = world:CreateEntity(name) it.transform.position = V(x, 0, 0) it:AddTag('foe') end
        world:CreateEntity('friend') world:Find('asleep'):SetActive(false) e:AddTag('foe')
        local health = world:Find('third'):CreateComponent('Health')
        e:Send(e, 'G') e:Send(world:Find('gone'), 'Destroy') Time.After(0.1, function() print(health.points) end)";
    assert_eq!(run(&[("G", graph)], body).said(6), "hi first 0; hi third 2; 1");
}

#[test]
fn parameters_give_recipients_and_fields_at_any_depth() {
    let inner = "parameters = { word = { kind = 'String' }, whom = { kind = 'Entity' } }, nodes = {
        { kind = 'Say', to = '$whom', bind = { text = '$word' } }, { kind = 'Say', to = 'Sender' } }";
    let outer = "parameters = { word = { kind = 'String', default = 'open' } }, nodes = {
        { kind = 'Inner', bind = { word = '$word', whom = 'Target' } } }";
    let body = "local door = world:CreateEntity('door') e:Send(door, 'Outer') e:Send(door, 'Outer', { word = 'shut' })
        e:Send(door, 'Inner') e:Send(door, 'Inner')";
    let unset = "The graph 'Inner' passes over its node Say 1, since the parameter 'whom' has no entity";
    let expected = format!("open door 0; hi e 0; shut door 0; hi e 0; {unset}; hi e 0; hi e 0");
    assert_eq!(run(&[("Inner", inner), ("Outer", outer)], body).said(0), expected);
}

#[test]
fn the_timer_cancels_every_run_and_a_run_ends_with_its_target() {
    let body = "local timer = e:Send(e, 'Slow', nil, { every = 0.2, times = 3 })
        Time.After(0.6, function() print(timer:IsActive()) timer:Cancel() print(timer:IsActive()) end)
        local doomed = world:CreateEntity('doomed') local lost = e:Send(doomed, 'Slow')
        Time.After(0.1, function() doomed:Destroy() print(lost:IsActive()) end)";
    assert_eq!(run(&[("Slow", SLOW)], body).said(90), "a e 0; a doomed 0; false; a e 12; a e 24; b e 30; true; false");
}

#[test]
fn a_run_pauses_with_its_world() {
    let mut run = run(&[("Slow", SLOW)], "e:Send(e, 'Slow')");
    assert_eq!(run.said(10), "a e 0");
    run.ask("Game.Pause(world)");
    assert_eq!(run.said(100), "");
    run.ask("Game.Activate(world)");
    assert_eq!(run.said(30), "b e 130");
}

#[test]
fn a_run_goes_on_in_the_graph_as_it_was_edited_unless_that_has_an_error() {
    let mut run = run(&[("Slow", SLOW)], "e:Send(e, 'Slow', nil, { every = 1 })");
    let edit = |run: &mut Run, text: &str| {
        let key = put_graph(&run.project, "Slow", text);
        run.game.reload(&[key]);
    };
    assert_eq!(run.said(10), "a e 0");
    edit(&mut run, &SLOW.replace("'b'", "'new'"));
    assert_eq!(run.said(60), "new e 30; a e 60");
    edit(&mut run, "nodes = { { kind = 'Spawn' } }");
    let warning = "The graph 'Slow' runs as it was before it had an error. Spawn field 'type' is required";
    assert_eq!(run.said(60), format!("{warning}; new e 90; a e 120"));
    edit(&mut run, "nodes = { { kind = 'Say', fields = { text = 'only' } } }");
    assert_eq!(run.said(60), "only e 180");
}

#[test]
fn an_error_ends_the_run_and_names_the_graph_and_the_node() {
    let classes = [
        ("Bad", "C = {}\nfunction C:Apply() error('no') end"),
        ("Odd", "C = { Exits = { 'A', 'B' } } function C:Apply() return 'C' end"),
    ];
    for (node, expected) in [
        ("kind = 'Bad'", "error: Bad:2: no, at node Bad of the graph 'G' (on 'e')"),
        ("kind = 'Odd'", "error: G: Node Odd: Apply must return one of its exits (A, B), not 'C' (on 'e')"),
        ("kind = 'Push'", "error: G: Node Push: The entity has no dynamic RigidBody or Character (on 'e')"),
        ("kind = 'PlayClip'", "error: Main:1: The graph 'G' cannot run. PlayClip field 'clip' is required (on 'e')"),
    ] {
        let graph = format!("nodes = {{ {{ {node} }}, {{ kind = 'Say' }} }}");
        assert_eq!(start(wired(&classes, &[("G", &graph)], "e:Send(e, 'G')")).said(1), expected);
    }
}

#[test]
fn a_graph_may_send_itself_for_ever_after_a_delay() {
    let graph = "nodes = { { kind = 'SetField', fields = { field = 'points', operation = 'Add', number = 1 } },
        { kind = 'Delay', fields = { seconds = 0 } }, { kind = 'G' } }";
    let body = "local it = add('it', 'Health') e:Send(it, 'G') Time.At(10, function() print(it:GetComponent('Health').points) end)";
    assert_eq!(run(&[("G", graph)], body).said(600), "611");
}

#[test]
fn a_mirror_hears_of_the_nodes_that_ran_and_of_those_that_wait() {
    let outer = "nodes = { { kind = 'Slow' } }";
    let project = || wired(&[], &[("Slow", SLOW), ("Outer", outer)], "e:Send(e, 'Outer')");
    assert_eq!(Run::play(project(), GameOptions::default()).game.take_active_nodes(), None);
    let mut run = start(project());
    let slow = run.project.assets.find("Graphs/Slow").unwrap();
    let mut after = |steps| {
        run.steps(steps);
        let name = |(graph, node)| format!("{}{node}", if graph == slow { "slow" } else { "outer" });
        let mut names = Vec::from_iter(run.game.take_active_nodes()?.into_iter().map(name));
        names.sort();
        Some(names.join(" "))
    };
    let seen = [0, 1, 40, 1, 1].map(&mut after);
    assert_eq!(
        seen.each_ref().map(Option::as_deref),
        [Some("outer1 slow1 slow2"), Some("outer1 slow2"), Some("slow3"), Some(""), None]
    );
}
