//! Selecting and editing in the editor, with the keys and the mouse. An edit's time takes in the frame after it, in which
//! the panels catch up.

use std::time::Duration;

use egui::{Event, Key, Modifiers, Pos2, vec2};
use loam_scene::arrange;

use crate::frames::{Window, click, key_press};
use crate::{median, report, timed};

const RUNS: usize = 21;

/// What an edit adds to the frames that it takes. `holder` is a row close above `name`'s, but not its parent's.
pub(crate) fn measure_one(window: &mut Window, title: &str, [name, holder]: [String; 2]) {
    window.go_to(&name);
    let idle = median(101, || window.frame([]));
    let cost = |window: &mut Window, frames: Vec<Vec<Event>>| {
        let frames = frames.into_iter().chain([Vec::new()]);
        let (count, time) = frames.fold((0, Duration::ZERO), |(count, sum), it| (count + 1, sum + window.frame(it)));
        time.saturating_sub(idle * count)
    };
    report(&format!("{title}: a frame without the viewport's picture, in which nothing happens"), idle);
    let mut arrows = [Key::ArrowUp, Key::ArrowDown].into_iter().cycle();
    let selecting = median(RUNS + 1, || cost(window, vec![key_press(Modifiers::NONE, arrows.next().unwrap())]));
    report(&format!("{title}: what selecting one entity adds"), selecting);

    let rename = |window: &mut Window| {
        window.press(Modifiers::NONE, Key::F2);
        window.settle();
        window.frame([Event::Text("Renamed".into())]);
        vec![key_press(Modifiers::NONE, Key::Enter)]
    };
    let shift = |window: &mut Window| {
        let to = take_hold(window) + vec2(30.0, 20.0);
        vec![vec![Event::PointerMoved(to)], vec![click(to, false)]]
    };
    let reparent = |window: &mut Window| {
        let (from, to) = (window.find(&name), window.find(&holder));
        window.frame([Event::PointerMoved(from)]);
        window.frame([click(from, true)]);
        (0..3).for_each(|_| _ = window.frame([Event::PointerMoved(to)]));
        vec![vec![click(to, false)]]
    };
    let delete = |_: &mut Window| vec![key_press(Modifiers::NONE, Key::Delete)];
    type Prepare<'a> = &'a dyn Fn(&mut Window) -> Vec<Vec<Event>>;
    let edits: [(&str, Prepare<'_>); 4] =
        [("renaming", &rename), ("moving", &shift), ("reparenting", &reparent), ("deleting", &delete)];
    for (verb, prepare) in edits {
        report_with_undo(window, &format!("{title}: what {verb} it adds"), RUNS, &cost, prepare);
    }
}

pub(crate) fn measure_select_all(window: &mut Window, title: &str) {
    let mut until_shown = Vec::new();
    let first_frames = median(3, || {
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::A);
        window.settle();
        let time = window.press(Modifiers::COMMAND, Key::A) + window.frame([]);
        until_shown.push(time + timed(|| window.run_until_idle()));
        time
    });
    report(&format!("{title}: select all"), first_frames);
    report(&format!("{title}: the same, until the grid and the gizmo show"), median(3, || until_shown.remove(0)));
    window.press(Modifiers::NONE, Key::F);
    report(&format!("{title}: CPU for a frame, orbiting with all selected"), window.orbit());
}

/// On the first `count` rows that a search for "e" finds.
pub(crate) fn measure_many(window: &mut Window, title: &str, count: usize) {
    window.go_to("e0");
    let field = window.find("Search entities");
    window.click(field);
    window.frame([Event::Text("e".into())]);
    window.settle();
    let first = window.find("e0");
    window.click(first);
    window.hold(Modifiers::SHIFT, |window| {
        window.frame(Vec::from_iter((1..count).flat_map(|_| key_press(Modifiers::SHIFT, Key::ArrowDown))));
    });
    window.clear_field(field);
    window.press(Modifiers::NONE, Key::F);
    window.settle();
    assert_eq!(window.project().selection().entities().len(), count);

    let mut at = take_hold(window);
    let dragging = median(RUNS, || {
        at += vec2(3.0, 2.0);
        window.frame([Event::PointerMoved(at)])
    });
    assert!(window.project().gesture().is_some(), "the selection should be on the move");
    report(&format!("{title}: CPU for a frame, dragging {count}"), dragging);
    window.frame([click(at, false)]);
    window.press(Modifiers::COMMAND, Key::Z);

    let cost = |window: &mut Window, frames: Vec<Vec<Event>>| {
        frames.into_iter().chain([Vec::new()]).map(|events| window.frame(events)).sum::<Duration>()
    };
    for (verb, modifiers, key) in [("duplicate", Modifiers::COMMAND, Key::D), ("delete", Modifiers::NONE, Key::Delete)]
    {
        report_with_undo(window, &format!("{title}: {verb} {count}"), 3, &cost, &|_| vec![key_press(modifiers, key)]);
    }
}

/// `prepare` gives the events of each frame of an edit.
pub(crate) fn report_with_undo(
    window: &mut Window,
    work: &str,
    runs: usize,
    cost: &dyn Fn(&mut Window, Vec<Vec<Event>>) -> Duration,
    prepare: &dyn Fn(&mut Window) -> Vec<Vec<Event>>,
) {
    let mut undoing = Vec::new();
    let doing = median(runs, || {
        window.settle();
        let (steps, frames) = (window.project().history().applied(), prepare(window));
        let time = cost(window, frames);
        assert_eq!(window.project().history().applied(), steps + 1, "{work}");
        window.settle();
        undoing.push(cost(window, vec![key_press(Modifiers::COMMAND, Key::Z)]));
        assert_eq!(window.project().history().applied(), steps, "undoing: {work}");
        time
    });
    report(work, doing);
    report(&format!("{work}: undoing that"), median(runs, || undoing.remove(0)));
}

/// Presses on the middle of the gizmo.
fn take_hold(window: &mut Window) -> Pos2 {
    let selection = window.project().selection();
    let world = window.project().assets().world(selection.world().unwrap()).unwrap();
    let at = window.studio.screen_position(arrange::center(&world, selection.entities()).as_vec3()).unwrap();
    drop(world);
    window.frame([Event::PointerMoved(at)]);
    window.frame([click(at, true)]);
    at
}
