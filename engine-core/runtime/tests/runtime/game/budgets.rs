use super::wiring::{Watched, start, wired};

const HEAVY: (&str, &str) =
    ("Heavy", "C = { n = 0, Cost = 100 } function C:Apply(from) print(from:GetName() .. self.n) end");

fn budgeted(settings: &str, graphs: &[(&str, &str)], body: &str) -> Watched {
    let flood = "local function flood(name, count) local it = world:CreateEntity(name) local timers = {}
        for n = 1, count do timers[n] = it:Send(e, 'Heavy', { n = n }) end return timers end";
    let project = wired(&[HEAVY], graphs, &format!("{flood} {body}"));
    project.run(&format!("Editor.GetSettings().messages = {{ {settings} }}"));
    start(project)
}

/// What each of the start and so many steps said.
fn by_step(mut run: Watched, steps: usize) -> Vec<String> {
    (0..=steps).map(|step| run.said(step.min(1))).collect()
}

#[test]
fn a_sender_over_its_budget_waits_in_order_and_holds_up_nobody_else() {
    let run = budgeted("perSender = 200", &[], "flood('a', 6)[4]:Cancel() flood('b', 1)");
    let warning = "'a' has used up its budget of 200 (messages.perSender), so messages wait for later steps, beginning with 'Heavy' from 'a'";
    assert_eq!(by_step(run, 3), [&format!("a1; a2; {warning}; b1"), "a3; a5", "a6", ""]);
}

#[test]
fn senders_share_an_overloaded_step_in_turn_and_a_modest_one_gets_through() {
    let body = "flood('a', 7) flood('b', 3) flood('c', 3) e:Send(e, 'Say', nil, { every = 1 / 60, times = 3 })";
    let mut said = by_step(budgeted("perStep = 1000", &[], &format!("flood('z', 8) {body}")), 2);
    assert!(said[0].contains("z8; a1; The step has used up its budget of 1000 (messages.perStep)"), "{said:?}");
    assert!(said[0].ends_with("; b1"), "{said:?}");
    assert_eq!(said.split_off(1), ["a2; b2; c1; hi e 1; a3; b3; c2; a4; c3; hi e 1", "a5; a6; a7; hi e 2"]);
}

#[test]
fn what_waits_too_long_is_dropped_with_one_warning() {
    let mut run = budgeted("perSender = 100, maxWait = 0.04", &[], "flood('a', 50)");
    run.steps(0);
    let warning =
        "Messages that have waited 0.04 s for a budget (messages.maxWait) are dropped, beginning with 'Heavy'";
    assert_eq!(run.said(60), format!("a2; a3; {warning}"));
}

#[test]
fn what_waits_for_a_budget_pauses_with_its_world() {
    let mut run = budgeted("perSender = 100", &[], "flood('a', 3)");
    run.steps(0);
    assert_eq!(
        [run.ask("Game.Pause(world)"), run.said(200), run.ask("local _ = Game.Activate(world)")],
        ["", "", "a2"]
    );
    assert_eq!(run.said(5), "a3");
}

#[test]
fn a_graph_goes_on_in_later_steps_once_its_own_budget_or_its_senders_is_spent() {
    let rounds = "entry = 'r', nodes = { r = { kind = 'Repeat', fields = { times = 5 }, next = { Each = 'h' } }, h = { kind = 'Heavy' } }";
    let body = "e:Send(e, 'G') e:Send(e, 'Say')";
    let warning = "The graph 'G' has used up its budget of 200, so it goes on in later steps";
    let run = budgeted("", &[("G", &format!("budget = 200, {rounds}"))], body);
    assert_eq!(by_step(run, 3), [&format!("e0; e0; {warning}; hi e 0"), "e0; e0", "e0", ""]);
    let said = by_step(budgeted("perSender = 200", &[("G", rounds)], body), 2);
    assert!(said[0].starts_with("e0; e0; 'e' has used up its budget of 200"), "{said:?}");
    assert_eq!(said[1..], ["e0; e0", "e0; hi e 2"]);
}

#[test]
fn a_message_that_repeats_without_end_within_a_step_is_dropped() {
    let mut run = budgeted(
        "perSender = 10, maxWait = 0.1",
        &[],
        "timer = e:Send(e, 'Use', nil, { every = 1e-9 }) Time.At(1, function() print(timer:IsActive()) end)",
    );
    let said = run.steps(60);
    assert!(said.len() == 3 && said[1].contains("are dropped") && said[2] == "false", "{said:?}");
}

#[test]
fn a_backlog_that_only_grows_is_cut_off_as_a_storm() {
    let body = "local n = 0 Time.Every(1 / 60, function() n += 1 for _ = 1, if n <= 51 then 2000 else 0 do e:Send(e, 'Heavy') end end)";
    let mut run = budgeted("perSender = 1, maxWait = 1000", &[], body);
    let said = run.steps(51);
    assert!(said.iter().any(|line| line.starts_with("error: Heavy: A storm of 'Heavy' was cut off")), "{said:?}");
    assert_eq!(run.said(5), "");
}
