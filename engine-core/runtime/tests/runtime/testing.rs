//! A project's own tests, and the `Test` table.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use loam_runtime::{Output, TestSubject};
use loam_scene::Key;

use crate::project::Project;

const COUNTER: &str = "local Counter = { steps = 0, presses = 0, breaksAt = -1, list = { 1, 2 } }
function Counter:OnUpdate()
    self.steps += 1
    if Input.WasPressed('jump') then self.presses += 1 end
    if self.steps == self.breaksAt then error('broken') end
end
function Counter:OnDestroy() assert(self.breaksAt ~= 1000, 'bad end') end
return Counter";

pub(crate) fn subject(project: &Project, text: &str) -> (TestSubject, Key) {
    project.save("My.test", text);
    let assets = project.assets.clone();
    let subject = TestSubject {
        assets: assets.clone(),
        start_world: Some(project.main),
        find_asset: Arc::new(move |path| assets.find(path).ok_or_else(|| format!("There is no asset '{path}'"))),
        is_cancelled: Arc::default(),
    };
    (subject, project.assets.find("Scripts/My.test").unwrap())
}

/// The errors of a case that begins on line 2, with `world`, `counter` and `V`.
fn errors_of(body: &str) -> Vec<String> {
    let project = Project::new();
    project.class("Counter", COUNTER);
    project.run("world:CreateEntity('c'):CreateComponent('Counter')");
    let start = "local world, V = Test.Start(), Math.Vector3 local counter = world:Find('c'):GetComponent('Counter')";
    let (subject, script) =
        subject(&project, &format!("Test.Case('a', function() {start}\n{body}\nend, {{ seconds = 20 }})"));
    subject.run(script, Some("a"), &mut drop).iter().map(ToString::to_string).collect()
}

#[track_caller]
fn passes(body: &str) {
    assert_eq!(errors_of(body), [""; 0]);
}

#[test]
fn time_moves_only_by_the_steps_that_a_case_asks_for() {
    passes(
        "assert(counter.steps == 0) Test.Step() assert(counter.steps == 1) Test.Step(0) Test.Step(4)
        Test.Wait(0.1) assert(counter.steps == 11)
        assert(Test.WaitUntil(function() return counter.steps == 20 and 'found' end) == 'found')
        assert(Test.WaitUntil(function() return true end, 0) and counter.steps == 20)
        Time.SetScale(0) Test.Wait(1) assert(counter.steps == 80)",
    );
}

#[test]
fn input_reaches_the_game_as_actions_keys_sticks_and_the_mouse() {
    passes(
        "Test.Press('jump') assert(counter.presses == 1) Test.Step() assert(Input.WasReleased('jump'))
        Test.SetControl('Space', true) Test.Step(3) assert(counter.presses == 2 and Input.IsDown('jump'))
        Test.SetControl('PadLeftX', -1) Test.SetMousePosition(V(0.5, 1)) Test.MoveMouse(V(3, 4, 2)) Test.Step()
        assert(Input.GetAxis('move') == V(-1) and Input.GetMousePosition() == V(0.5, 1))
        assert(Input.GetMouseMotion() == V(3, 4) and Input.GetMouseWheel() == 2)",
    );
}

#[test]
fn comparisons_accept_what_is_equal_or_near() {
    passes(
        "Test.Equal(counter.list, { 1, 2 }) Test.Equal(counter, world:Find('c'):GetComponent('Counter'))
        local a, b = {}, {} a.next, b.next = a, b Test.Equal(a, b) Test.Equal(nil, nil)
        Test.Near(V(0.1).x, 0.1) Test.Near(V(1, 2), V(1, 2.4), 0.5) Test.Near(math.huge, math.huge)
        Test.Near(Math.Quaternion.FromEuler(10, 380, 5), Math.Quaternion.FromEuler(10, 20, 5))
        assert(Test.Fails(function() counter.stpes = 1 end, 'steps'):find('stpes'))
        print('said') Test.Equal(Test.GetPrinted(), { 'said' })
        assert(not Test.HasQuit()) Time.After(1, Game.Quit) Test.WaitUntil(Test.HasQuit)",
    );
}

#[test]
fn a_failure_names_the_line_and_says_what_was_found() {
    for (body, message) in [
        ("assert(false, 'no')", "no"),
        ("error({})", "A table was raised as an error"),
        ("Test.Equal(1, '1', 'count')", "count: Expected \"1\", but got 1"),
        ("Test.Equal({ a = counter.list }, { a = { 1 } })", "Expected nil at .a[2], but got 2"),
        ("Test.Equal(V(0.1).x, 0.1)", "Test.Near allows for rounding"),
        ("Test.Near(V(3, 4), V(), 1)", "Expected (0, 0, 0) within 1, but got (3, 4, 0), which is 5 away"),
        ("Test.Near(Math.Quaternion.FromEuler(0, 2, 0), Math.Quaternion.Identity)", "which is 2 away"),
        ("Test.Near(Math.Color.White, Math.Color.Black)", "which is 1 away"),
        ("Test.Near(0 / 0, 1)", "Expected 1 within 0.001"),
        ("Test.Near(nil, 1)", "but got nil"),
        ("Test.Near(1, 'one')", "'expected' must be a number, vector, colour or rotation"),
        ("Test.Fails(function() end)", "Expected an error, but there was none"),
        ("Test.Fails(function() error('a') end, 'b')", "Expected an error with \"b\""),
        ("Test.WaitUntil(function() end, 1)", "still not met after 1 s"),
        ("while true do pcall(Test.Step) end", "stopped after 20 s of its game"),
        ("Test.Wait(math.huge)", "stopped after 20 s of its game"),
        ("while true do end", "time limit"),
        ("Game.Quit() Test.Step(2)", "The game has quit"),
        ("Test.Wait(0 / 0)", "'seconds' must be 0 or more"),
        ("Test.Press('jmup')", "did you mean 'jump'"),
        ("Test.SetControl('Spcae', true)", "did you mean 'Space'"),
        ("Test.Step(0.5)", "Test.Wait takes seconds"),
        ("Test.Equal(nil)", "needs two values"),
        ("Test:Equal(1, 1)", "with a dot"),
        ("Test.Start()", "A case starts once"),
        ("Test.Asset('Nowhere')", "There is no asset 'Nowhere'"),
        ("Time.Wait(1)", "waits with Test.Wait"),
        ("Time.Run(function() Test.Step() end)", "only in the body of a Test.Case"),
        ("Test.Case('b', print)", "belongs at the top level"),
    ] {
        let errors = errors_of(body);
        assert!(
            matches!(&errors[..], [it] if it.starts_with("My.test:2: ") && it.contains(message)),
            "{body}: {errors:?}"
        );
    }
}

#[test]
fn an_error_in_the_game_fails_the_case_and_both_places_are_named() {
    let errors = errors_of("counter.breaksAt = 3\nTest.Wait(1)");
    assert_eq!(errors, ["Counter:5: broken (on 'c')", "My.test:3: The test had come this far"]);
    assert_eq!(errors_of("counter.breaksAt = 1000"), ["Counter:7: bad end (on 'c')"]);
    let errors = errors_of("local function check() Test.Equal(1, 2) end\ncheck()");
    assert_eq!(errors, ["My.test:2: Expected 2, but got 1", "My.test:3: The test had come this far"]);
}

#[test]
fn a_world_that_cannot_be_played_fails_the_case_at_its_start() {
    let project = Project::new();
    project.class("Needy", "return { mesh = Inject('Mesh') }");
    project.run("world:CreateEntity('e'):CreateComponent('Needy').entity:RemoveComponent('Mesh')");
    let (subject, script) = subject(&project, "Test.Case('a', function()\nTest.Start() end)");
    let error = subject.run(script, Some("a"), &mut drop)[0].to_string();
    assert!(error.starts_with("My.test:2: Incomplete composition of 'e'"), "{error}");
}

#[test]
fn each_case_has_a_game_and_modules_of_its_own() {
    let project = Project::new();
    project.class("Shared", "return { _count = 0 }");
    let body = "local world = Test.Start('Worlds/Main') Shared._count += 1 world:CreateEntity() Test.Step()
        print(Shared._count, #world:GetEntities())";
    let text = format!(
        "local Shared = require('Shared') for _, name in {{ 'a', 'b' }} do Test.Case(name, function() {body} end) end"
    );
    let (subject, script) = subject(&project, &text);
    let mut printed = Vec::new();
    for case in subject.cases(script).unwrap() {
        assert_eq!(subject.run(script, Some(&case), &mut |output| printed.push(output)), []);
    }
    assert!(printed.len() == 2 && printed.iter().all(|it| matches!(it, Output::Print { text, .. } if text == "1\t1")));
    assert_eq!(project.world().entities().count(), 0);
    subject.is_cancelled.store(true, Ordering::Relaxed);
    assert_eq!(subject.run(script, Some("a"), &mut drop)[0].message, "Cancelled");
}

#[test]
fn a_top_level_that_fails_is_reported() {
    for (text, message) in [
        ("Test.Case('a', print)\nTest.Case('a', print)", "already a case named \"a\""),
        ("\nTest.Start()", "only in the body of a Test.Case"),
        ("\nTest.Case('a', print, { second = 1 })", "no option 'second'"),
        ("\nlocal = 1", "Expected"),
    ] {
        let (subject, script) = subject(&Project::new(), text);
        let error = &subject.cases(script).unwrap_err()[0];
        assert!(error.line == Some(2) && error.message.contains(message), "{error}");
    }
    let (subject, script) = subject(&Project::new(), "\n");
    assert_eq!(subject.cases(script).unwrap_err()[0].message, "The test is empty");
}

#[test]
fn a_start_that_failed_is_not_tried_without_end() {
    let project = Project::new();
    let body = "for _ = 1, 3 do print(select(2, pcall(Test.Start, 'Scripts/My.test'))) end
        assert(Test.GetPrinted()[2]:find('starts once'))";
    let (subject, script) = subject(&project, &format!("Test.Case('a', function() {body} end)"));
    assert_eq!(subject.run(script, Some("a"), &mut drop), []);
}
