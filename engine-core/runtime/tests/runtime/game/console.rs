//! The prompt, what output carries and how it is bounded, and debug shapes.

use glam::Vec3;
use loam_runtime::{
    DebugForm, DebugShape, GameOptions, Mirrored, Output, OutputQueue, Prompt, PromptVariables, Speaker, run_prompt,
};
use loam_scene::Key;

use super::Run;
use crate::project::Project;
use crate::view::View;

const GUARD: &str = "return { speed = 2, stops = Field.List(Field.Number(0)), _seen = { 'fox' } }";

fn watched(classes: &[(&str, &str)], level: &str) -> (Run, Key) {
    let mut run = Run::play(Run::build(classes, level), GameOptions { mirror: true, ..GameOptions::default() });
    let Mirrored::Opened { world, .. } = run.game.take_mirror()[0] else { panic!("no world was opened") };
    (run, world)
}

/// Gives a function that enters a line with the guard selected, and then takes so many steps.
fn prompt_in_game() -> impl FnMut(&str, usize) -> String {
    let (mut run, world) = watched(&[("Guard", GUARD)], "add('Ann', 'Guard', { stops = { 4, 5 } })");
    move |text, steps| {
        let selection = vec![run.project.find("Ann")];
        run.game.evaluate(&Prompt { text: text.to_owned(), world: Some(world), selection });
        run.said(steps)
    }
}

#[test]
fn values_are_put_into_words() {
    let mut enter = prompt_in_game();
    for (text, answer) in [
        ("1 + 2, nil, 'a\"\\n'", "3, nil, \"a\\\"\\n\""),
        ("{ 1, 2, z = {}, a = true, ['b c'] = 0, [9] = 1 }", "{ 1, 2, [9] = 1, a = true, [\"b c\"] = 0, z = {} }"),
        ("entity", "Entity 'Ann' with Guard"),
        ("{ Math.Vector3(1, 2, 3), 4 }", "{ (1, 2, 3), 4 }"),
        ("selection", "{ Entity 'Ann' }"),
        ("self", "Guard of Entity 'Ann' { speed = 2, stops = { 4, 5 }, enabled = true, _seen = { \"fox\" } }"),
        ("world:Find('Bob')", "nil"),
        ("print('once')", "once"),
        ("entity:SetName('Ann')", ""),
        ("local t = {} t.t = t return t", "{ t = { itself } }"),
        ("local a = 4\na * a -- squared", "16"),
        ("-- nothing", ""),
    ] {
        assert_eq!(enter(text, 0), answer, "{text}");
    }
    let long = enter("table.create(100000, 'x')", 0);
    assert!(long.lines().count() == 203 && long.ends_with("… 99800 more,\n}"), "{long}");
}

#[test]
fn a_variable_lasts_after_an_if_that_gives_a_value() {
    let mut enter = prompt_in_game();
    enter(
        "local a = 1 + if false then 1 else if true then 2 else 3 local b = `{if a then 'y' else 'n'}` local c = 4",
        0,
    );
    assert_eq!(enter("a + #b + c", 0), "8");
}

#[test]
fn a_variable_of_a_function_does_not_last_after_an_if_that_gives_no_value() {
    for body in ["local t: List<number>\nif t then end", "if (if true then 1 else 2) then if true then end end"] {
        let mut enter = prompt_in_game();
        enter("local kept = 1", 0);
        enter(&format!("local function f() {body} local kept = 2 end f()"), 0);
        assert_eq!(enter("kept", 0), "1", "{body}");
    }
}

#[test]
fn variables_functions_and_timers_last_in_a_game() {
    let mut enter = prompt_in_game();
    enter("local n = 1 local function more() local step = 2 n += step return n end", 0);
    assert_eq!(enter("more(), step", 0), "3, nil");
    assert_eq!(enter("Time.After(0.1, function() self.speed = more() end)", 10).matches("error").count(), 0);
    assert_eq!(enter("self.speed", 0), "5");
}

#[test]
fn a_failing_or_endless_entry_leaves_the_game_and_the_prompt_working() {
    let mut enter = prompt_in_game();
    assert!(enter("x = 1\nx = = 2", 0).starts_with("error: <prompt>:2: "));
    assert!(enter("self.sped = 1", 0).contains("speed"));
    assert!(enter("while true do end", 0).contains("time limit"));
    assert_eq!(enter("self.enabled", 1), "true");
}

#[test]
fn outside_a_game_data_handles_modules_and_lone_functions_last() {
    let project = Run::build(&[("Util", "return { Twice = function(n) return 2 * n end }")], "add('Ann', 'Light')");
    let mut variables = PromptVariables::default();
    let mut enter = |text: &str| {
        let prompt = Prompt { text: text.to_owned(), world: Some(project.main), selection: vec![project.find("Ann")] };
        run_prompt(project.state.clone(), &prompt, &mut variables, Default::default()).unwrap();
        std::mem::take(&mut project.state.borrow_mut().printed).join("; ")
    };
    assert_eq!(enter("local t = { who = entity, n = 4 } t.again = t local Util = require('Util')"), "");
    assert_eq!(enter("local function f(n) return Util.Twice(n) end"), "");
    assert_eq!(enter("t.again.who == entity, f(t.n)"), "true, 8");
    assert!(enter("f = coroutine.create(print)").starts_with("Not kept for the next entry: 'f'"));
    assert!(enter("t = table.create(3e6, 1)").contains("too large"));
    assert_eq!(enter("f, t.n"), "nil, 4");
}

#[test]
fn a_print_knows_its_line_and_an_error_its_stack_also_in_a_coroutine() {
    let util = "local Util = {}\nfunction Util.Fail(t)\nprint('here') return t.x\nend return Util";
    for call in ["go()", "Time.Run(function() Time.Wait(0.01) go() end)"] {
        let body = format!("\nlocal function go() require('Util').Fail() end\n{call}");
        let mut run = Run::on_start(&[("Util", util)], &body);
        (0..3).for_each(|_| run.game.step());
        let output = run.game.take_output();
        let [Output::Print { speaker, .. }, Output::Error { stack, .. }] = &output[..] else { panic!("{output:?}") };
        assert_eq!(*speaker, Speaker::Script(run.project.key("Util"), 3));
        let lines = Vec::from_iter(stack.iter().map(|it| (&*it.script_name, it.line, it.function.as_deref())));
        assert_eq!(lines[..2], [("Util", 3, Some("Fail")), ("Main", 2, Some("go"))]);
        assert_eq!((lines.len(), lines[2].1), (3, 3));
    }
}

#[test]
fn lines_left_out_are_counted_through_one_queue_after_another() {
    let (mut first, mut second) = (OutputQueue::new(5, 5), OutputQueue::new(2, 2));
    (0..9).for_each(|line| first.push(Output::notice(line.to_string())));
    first.take().into_iter().for_each(|output| second.push(output));
    assert!(matches!(&second.take()[..], [_, _, Output::Print { text, .. }] if text == "7 more lines were left out"));
}

#[test]
fn long_prints_are_bounded_by_their_bytes_in_a_game_and_a_preview() {
    let loud =
        "return { OnInit = function() local s = ('x'):rep(2^20) for i = 1, 40 do print(s) end error('end') end }";
    let mut run = Run::start(&[("Loud", loud)], "add('e', 'Loud')");
    for lines in [run.steps(0), View::of(&run.project).output()] {
        assert!(lines.iter().map(String::len).sum::<usize>() < OutputQueue::MOST_BYTES + 1000);
        assert!(lines[16].contains("Loud:1: end") && lines[17] == "24 more lines were left out");
    }
    Project::new().refuses("local s = ('x'):rep(2^20) print(unpack(table.create(100, s)))", "at most 64 MB");
}

#[test]
fn shapes_last_a_step_or_their_duration_and_the_newest_are_kept() {
    let (mut run, _) = watched(&[], "");
    let mut after = |text: &str, steps| {
        run.game.evaluate(&Prompt { text: format!("local V = Math.Vector3 {text}"), ..Prompt::default() });
        assert_eq!(run.said(steps), "");
        run.game.take_debug_shapes().map(|shapes| Vec::from_iter(shapes.into_iter().map(|shape| shape.form)))
    };
    let two = "Debug.DrawRay(V(0, 0, 0), V(0, 5, 0), 2) Debug.DrawLabel(V(0, 0, 0), 7, { duration = 1 })";
    let label = DebugForm::Label(Vec3::ZERO, "7".into());
    assert_eq!(after(two, 0), Some(vec![DebugForm::Arrow(Vec3::ZERO, Vec3::Y * 2.0), label.clone()]));
    assert_eq!([after("", 1), after("", 58), after("", 1)], [Some(vec![label]), None, Some(vec![])]);
    let many = after("for i = 1, 10500 do Debug.DrawSphere(V(0, 0, 0), i, { duration = math.huge }) end", 1).unwrap();
    assert_eq!((many.len(), &many[0]), (DebugShape::MOST, &DebugForm::Sphere { center: Vec3::ZERO, radius: 501.0 }));
}

#[test]
fn a_game_that_no_editor_watches_keeps_no_shapes_and_still_checks_them() {
    let mut run = Run::on_start(&[], "Debug.DrawLine(V(0, 0, 0), V(1, 0, 0)) Debug.DrawSphere(V(0 / 0, 0, 0), 1)");
    assert!(run.said(0).contains("Debug.DrawSphere takes only finite vectors"));
    assert_eq!(run.game.take_debug_shapes(), None);
}

#[test]
fn the_preview_draws_anew_when_on_init_runs_again() {
    let ring = "return { radius = 1, OnInit = function(self) Debug.DrawSphere(self.transform.worldPosition, self.radius) end }";
    let project = Run::build(&[("Ring", ring)], "add('e', 'Ring')");
    let mut view = View::of(&project);
    view.after(
        &project,
        "local e = world:Find('e') e.transform.position = V(1, 0, 0) e:GetComponent('Ring').radius = 3",
    );
    let forms = Vec::from_iter(view.preview.debug_shapes().into_iter().map(|shape| shape.form));
    assert_eq!(forms, [DebugForm::Sphere { center: Vec3::X, radius: 3.0 }]);
    view.after(&project, "world:Find('e'):Destroy()");
    assert_eq!(view.preview.debug_shapes(), []);
}

#[test]
fn any_entry_is_answered_or_refused() {
    const PIECES: &str =
        "` { } {{ ( ) [[ ]] [= -- --[[ \\ \\z \\u{ \" ' . .. : = 0x 1e é 😀 \u{feff} \0 #! @ local if end a";
    let pieces = Vec::from_iter(PIECES.split(' ').chain([" ", "\n", "\r"]));
    let (mut enter, mut random) = (prompt_in_game(), fastrand::Rng::with_seed(6));
    for _ in 0..std::env::var("LOAM_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap()) {
        enter(&String::from_iter((0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())])), 0);
    }
    assert_eq!(enter("self.speed", 0), "2");
}
