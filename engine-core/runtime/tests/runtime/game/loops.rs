use super::Run;
use super::wiring::{run, start, wired};

const STOPPED: &str = "A loop with no delay was stopped: ";

#[test]
fn a_loop_through_graphs_and_triggers_is_named_and_stopped_early() {
    let graph = "parameters = { other = { kind = 'Entity' } }, nodes = {
        { kind = 'SetField', fields = { field = 'points', operation = 'Add', number = 1 } }, { kind = 'Use', to = '$other' } }";
    let body = "local a, b = add('a', 'Health'), add('b', 'Health')
        for from, to in { [a] = b, [b] = a } do from:CreateComponent('Trigger', { when = 'Use', message = { kind = 'Relay', fields = { other = to } } }) end
        e:Send(a, 'Use') Time.After(0.1, function() print(a:GetComponent('Health').points) end)";
    let path = "Use on 'a' -> Relay on 'a' -> Use on 'b' -> Relay on 'b' -> Use on 'a'";
    assert_eq!(run(&[("Relay", graph)], body).said(10), format!("error: Relay: {STOPPED}{path}; 510"));
}

#[test]
fn a_loop_through_a_script_a_timer_and_a_graph_is_named_and_stopped_sooner_the_next_time() {
    let again = "C = {} function C:Apply(from, to) to:GetComponent('Health').points += 1 Time.After(0, function() to:Send(to, 'G') end) end";
    let body =
        "local health = e:CreateComponent('Health', { points = 0 }) e:Send(e, 'G', nil, { every = 0.1, times = 2 })
        for _, time in { 0.05, 0.15 } do Time.At(time, function() print(health.points) health.points = 0 end) end";
    let project = wired(&[("Again", again)], &[("G", "nodes = { { kind = 'Again' } }")], body);
    project.run("Editor.GetSettings().messages.maxChain = 2000");
    let error = format!("error: Again: {STOPPED}Again on 'e' -> G on 'e' -> Again on 'e'");
    assert_eq!(start(project).steps(12), [&error, "2001", &error, "101"]);
}

#[test]
fn a_loop_that_spawns_its_own_targets_is_stopped() {
    let breed = "C = {} function C:Apply(from, to) to:Send(to.world:CreateEntity('young'), 'Breed') end";
    let project = wired(
        &[("Breed", breed)],
        &[],
        "e:Send(e, 'Breed') Time.After(0.1, function() print(#world:GetEntities()) end)",
    );
    project.run("Editor.GetSettings().messages.maxChain = 100");
    assert_eq!(start(project).said(10), format!("error: Breed: {STOPPED}Breed on 'young' -> Breed on 'young'; 502"));
}

#[test]
fn wires_that_a_missing_recipient_turns_into_a_loop_are_stopped() {
    let wait = "nodes = { { kind = 'Delay' } }";
    let graph = "parameters = { whom = { kind = 'Entity' } }, entry = 'a', nodes = {
        a = { kind = 'Wait', to = '$whom', next = 'b' }, b = { kind = 'Use', next = 'a' } }";
    let body = "local it = world:CreateEntity() e:Send(e, 'G', { whom = it }) it:Destroy()";
    let said = run(&[("Wait", wait), ("G", graph)], body).said(3);
    assert!(said.starts_with("error: ") && said.contains("Use -> Wait -> Use") && !said.contains(';'), "{said}");
}

#[test]
fn long_chains_that_end_are_no_loops() {
    let count = "C = { n = 0 } function C:Apply(from, to) if self.n > 0 then to:Send(to, 'Count', { n = self.n - 1 }) else print('zero') end end";
    assert_eq!(Run::on_start(&[("Count", count)], "e:Send(e, 'Count', { n = 10000 })").said(0), "zero");

    let dominoes = "local last = world:CreateEntity('last') last:CreateComponent('Trigger', { when = 'Use', message = { kind = 'Say' } })
        for _ = 1, 1500 do last = add('domino', 'Trigger', { when = 'Use', target = last, message = { kind = 'Use' } }) end e:Send(last, 'Use')";
    assert_eq!(run(&[], dominoes).said(0), "hi last 0");
}

#[test]
fn a_loop_with_a_delay_goes_on() {
    let tick = "C = {} function C:Apply(from, to) to:GetComponent('Health').points += 1 to:Send(to, 'G') end";
    let graph = "nodes = { { kind = 'Delay', fields = { seconds = 0 } }, { kind = 'Tick' } }";
    let project = wired(&[("Tick", tick)], &[("G", graph)], "e:CreateComponent('Health') e:Send(e, 'G')");
    project.run("Editor.GetSettings().messages.maxChain = 10");
    let mut run = start(project);
    assert_eq!([run.said(100), run.ask("world:Find('e'):GetComponent('Health').points")], ["", "110"]);
}
