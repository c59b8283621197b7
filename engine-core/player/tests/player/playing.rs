use std::sync::Arc;
use std::sync::mpsc::Receiver;

use glam::Vec3;
use loam_player::{Control, DebugControl, DebugEvent, Frame, Launch, PlayOptions, PlayThread, run_headless};
use loam_runtime::debug::{Breakpoints, Inquiry, Reason, Resume, ScriptBreakpoints};
use loam_runtime::{Mirrored, Output};
use loam_scene::draw::DrawChange;
use loam_scene::input::InputEvent;
use loam_scene::{AssetSource, EditLog, Key, World, WorldEditor};

use crate::project::{PATIENCE, Project, waker};

struct Play {
    project: Arc<Project>,
    thread: PlayThread,
    wakes: Receiver<()>,
}

fn class(methods: &str) -> String {
    format!("local Thing = {{ count = 0 }}\n{methods}\nreturn Thing")
}

fn project(count: usize, methods: &str) -> (Arc<Project>, Key) {
    let project = Arc::new(Project::default());
    project.save_script("Thing", &class(methods));
    let world = project.make_world(count, &["Mesh", "Thing"]);
    (project, world)
}

fn lines(output: &[Output]) -> Vec<String> {
    let line = |output: &Output| match output {
        Output::Print { text, .. } => text.clone(),
        Output::Error { error, .. } => error.to_string(),
    };
    output.iter().map(line).collect()
}

fn heights(frame: &Frame) -> Vec<f32> {
    let height =
        |change: &_| if let DrawChange::Instance(_, it) = change { Some(it.matrix.translation.y) } else { None };
    frame.draw.iter().filter_map(height).collect()
}

impl Play {
    fn start(count: usize, methods: &str) -> Self {
        let ((project, world), (waker, wakes)) = (project(count, methods), waker());
        let entities = project.load_world(world).unwrap();
        let thread = PlayThread::start(
            project.clone(),
            world,
            entities,
            PlayOptions { mirror: true, ..PlayOptions::default() },
            waker,
        );
        Self { project, thread, wakes }
    }

    /// With one entity, and a breakpoint on each of these lines.
    fn debug(methods: &str, lines: &[u32]) -> Self {
        let ((project, world), (waker, wakes)) = (project(1, methods), waker());
        let lines = lines.iter().map(|line| (*line, String::new())).collect();
        let script =
            (project.save_script("Thing", &class(methods)), ScriptBreakpoints { text: class(methods).into(), lines });
        let breakpoints = Some(Breakpoints { scripts: [script].into(), on_error: false });
        let (entities, options) =
            (project.load_world(world).unwrap(), PlayOptions { mirror: true, ..PlayOptions::default() });
        let thread = PlayThread::start_debugged(project.clone(), world, entities, options, breakpoints, waker);
        Self { project, thread, wakes }
    }

    fn send(&self, controls: impl IntoIterator<Item = Control>) {
        controls.into_iter().for_each(|control| self.thread.send(control));
    }

    /// Takes frames, as it is woken, until one is as wanted.
    fn until(&self, mut is_wanted: impl FnMut(&Frame) -> bool) -> Frame {
        loop {
            self.wakes.recv_timeout(PATIENCE).unwrap();
            let frame = self.thread.take_frame();
            if is_wanted(&frame) {
                return frame;
            }
            assert!(!frame.has_ended, "{:?} {:?}", frame.refusal, frame.output);
        }
    }
}

const QUITS_AT_THREE: &str = "
    function Thing:OnUpdate() self.count += 1 print(self.count) if self.count == 3 then Game.Quit() end end
    function Thing:OnDestroy() print('gone') end";

const RISES: &str = "
    function Thing:OnUpdate() self.count += 1 self.transform.position = Math.Vector3(0, self.count, 0) end";

#[test]
fn a_game_runs_by_itself_until_it_quits() {
    let (play, mut output) = (Play::start(1, QUITS_AT_THREE), Vec::new());
    let last = play.until(|frame| {
        output.extend(lines(&frame.output));
        frame.has_ended
    });
    assert_eq!((output.join(" ").as_str(), last.steps, last.refusal), ("1 2 3 gone", 3, None));
}

#[test]
fn single_steps_see_input_in_order() {
    let play = Play::start(1, "function Thing:OnUpdate() if Input.IsDown('jump') then print('up') end end");
    let space = |value| Control::Input(InputEvent::Control("Space".into(), value));
    play.send([Control::Pause, space(1.0), Control::Step, Control::Step, space(0.0), Control::Step]);
    assert_eq!(lines(&play.thread.stop().output), ["up", "up"]);
}

const LONG_MENU: &str = "
    function Thing:OnInit()
        self.entity:CreateComponent('Layout')
        for index = 1, 12 do
            local button = self.world:CreateEntity(tostring(index), self.entity)
            button:CreateComponent('Button', { autofocus = index == 1 })
            button:CreateComponent('Rect', { width = 100, height = 20 })
        end
    end
    function Thing:OnFocus(button) print(button:GetName()) end";

fn arrow_down(value: f32) -> Control {
    Control::Input(InputEvent::Control("ArrowDown".into(), value))
}

#[test]
fn a_slow_picture_does_not_turn_a_tap_into_a_held_key() {
    let play = Play::start(1, LONG_MENU);
    play.send([Control::Pause, Control::Step, arrow_down(1.0)]);
    // The window is busy for a second, with the release in its queue.
    play.send(vec![Control::Step; 60]);
    play.send([arrow_down(0.0), Control::Step]);
    let mut reached = lines(&play.thread.stop().output);
    reached.retain(|name| name != "1");
    assert_eq!(reached, ["2"]);
}

#[test]
fn a_held_key_repeats_while_the_window_keeps_up() {
    let play = Play::start(1, LONG_MENU);
    play.send([Control::Pause, Control::Step, arrow_down(1.0)]);
    play.until(|frame| {
        assert!(frame.steps < 600, "the focus has not moved on");
        play.send([Control::Step]);
        lines(&frame.output).contains(&"4".to_owned())
    });
}

#[test]
fn tweaks_and_reloads_show_while_paused_and_resuming_goes_on() {
    let play = Play::start(1, "");
    let Mirrored::Opened { world: live, entities, .. } = play.until(|_| true).mirror.remove(0) else { panic!() };
    let (mut world, mut log) = (World::clone(&entities), EditLog::default());
    let thing = world.children(None)[0];
    WorldEditor::new(&mut world, &*play.project, &mut log).set_world_position(thing, Vec3::Y * 7.0).unwrap();
    play.send([Control::Pause, Control::Tweak(live, log.rows)]);
    let paused_at = play.until(|frame| heights(frame).contains(&7.0)).steps;

    let script = play.project.save_script("Thing", &class("function Thing:OnReload() print('new') end"));
    play.send([Control::Reload(vec![script])]);
    assert_eq!(play.until(|frame| lines(&frame.output) == ["new"]).steps, paused_at);
    play.send([Control::Resume]);
    play.until(|frame| frame.steps > paused_at + 2);
}

#[test]
fn frames_that_nobody_takes_stay_small_and_lose_nothing() {
    let play = Play::start(500, RISES);
    for _ in 0..100 {
        play.send([Control::Step]);
    }
    let frame = play.thread.stop();
    assert!(frame.steps >= 100 && frame.draw.len() < 6000, "{} changes", frame.draw.len());
    assert_eq!(heights(&frame)[heights(&frame).len() - 500..], [frame.steps as f32; 500]);
}

#[test]
fn changes_held_back_follow_once_the_frame_is_taken() {
    let play = Play::start(5000, RISES);
    play.wakes.recv_timeout(PATIENCE).unwrap();
    play.send([Control::Step]);
    assert_eq!(heights(&play.thread.take_frame()), [0.0; 5000]);
    let next = play.until(|frame| frame.steps > 0);
    assert_eq!(heights(&next), [next.steps as f32; 5000]);
}

#[test]
fn chatter_that_nobody_takes_is_counted_and_spares_errors() {
    let chatter = "function Thing:OnUpdate() for line = 1, 500 do print(line) end end
        function Thing:OnDestroy() error('last words') end";
    let play = Play::start(1, chatter);
    play.send(vec![Control::Step; 60]);
    let output = lines(&play.thread.stop().output);
    let [.., error, summary] = &output[..] else { panic!("{output:?}") };
    assert!(output.len() < 21_000 && error.contains("last words") && summary.contains("left out"), "{error} {summary}");
}

#[test]
fn a_refusal_ends_the_game_before_it_runs() {
    let play = Play::start(1, "Thing.lamp = Inject('Light')\nfunction Thing:OnInit() print('ran') end");
    let last = play.until(|frame| frame.has_ended);
    assert!(last.refusal.unwrap().contains("missing 'Light'"));
    assert_eq!(last.output, []);
}

#[test]
fn a_headless_game_stops_at_its_last_frame_or_when_it_quits_or_fails() {
    let run = |methods, frames| {
        let ((project, world), mut output) = (project(1, methods), Vec::new());
        run_headless(Launch { assets: project, world, frames, saves: None, role: Default::default() }, &mut output)
            .unwrap();
        lines(&output).join(" ")
    };
    assert_eq!([Some(0), Some(2), None].map(|frames| run(QUITS_AT_THREE, frames)), ["gone", "1 2 gone", "1 2 3 gone"]);
    assert!(run("function Thing:OnUpdate() error('no way') end", None).starts_with("Thing:2: no way"));
}

const COUNTS: &str = "function Thing:OnUpdate() self.count += 1
        print(self.count)
    end
    function Thing:OnDestroy()
        print('gone')
    end";

fn has_stopped(frame: &Frame) -> bool {
    matches!(frame.debug[..], [.., DebugEvent::Stopped(_)])
}

#[test]
fn a_stopped_script_is_inspected_while_reloads_wait_and_stop_gets_past_every_breakpoint() {
    let play = Play::debug(COUNTS, &[3, 6]);
    play.until(has_stopped);
    let script = play.project.save_script("Thing", &class(&COUNTS.replace("print(self.count)", "print(-self.count)")));
    let inquiry = Inquiry { watches: vec!["self.count".to_owned()], ..Inquiry::default() };
    play.send([Control::Reload(vec![script]), Control::Debug(DebugControl::Inspect(inquiry))]);
    let answer = play.until(|frame| !frame.debug.is_empty());
    assert!(matches!(&answer.debug[..], [DebugEvent::Inspected(seen)] if seen.watches[0].value == "1"));

    play.send([Control::Debug(DebugControl::Resume(Resume::Continue))]);
    let mut output = Vec::new();
    let next = play.until(|frame| {
        output.extend(lines(&frame.output));
        has_stopped(frame)
    });
    output.extend(lines(&play.thread.stop().output));
    assert_eq!((next.steps, output.join(" ")), (1, "1 -2 gone".to_owned()));
}

#[test]
fn break_now_reaches_a_running_game() {
    let play = Play::debug(COUNTS, &[]);
    play.until(|frame| frame.steps > 0);
    play.thread.break_now();
    assert!(matches!(&play.until(has_stopped).debug[..], [DebugEvent::Stopped(halt)] if halt.reason == Reason::Break));
}

#[test]
fn an_entry_at_the_prompt_runs_in_the_chosen_frame() {
    let calls = "local function inner(n)\nreturn n\nend function Thing:OnStart() local n = 'outer' print(inner(1)) end";
    let play = Play::debug(calls, &[3]);
    play.until(has_stopped);
    let entry = |text: &str| Control::Evaluate(loam_runtime::Prompt { text: text.to_owned(), ..Default::default() });
    let outer = Control::Debug(DebugControl::Inspect(Inquiry { frame: 1, ..Inquiry::default() }));
    play.send([entry("n + 1"), entry("n = 5"), outer, entry("n"), entry("n()")]);
    assert_eq!(lines(&play.thread.stop().output), ["2", "\"outer\"", "Prompt: attempt to call a string value", "5"]);
}
