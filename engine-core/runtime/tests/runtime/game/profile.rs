//! The profiler, on a clock that moves a millisecond each time that it is read.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use loam_runtime::{FrameProfile, System};

use super::Run;

const MOVER: &str = "return { OnUpdate = function() end }";

fn counting(run: &mut Run) -> Rc<Cell<u64>> {
    let readings = Rc::new(Cell::new(0));
    let shared = readings.clone();
    run.game.profile_by(move || Duration::from_millis(shared.replace(shared.get() + 1)));
    readings
}

/// Calls and milliseconds.
fn class(run: &Run, frame: &FrameProfile, name: &str) -> (u32, u128) {
    let found = frame.classes.iter().find(|class| class.script == run.project.key(name));
    found.map_or((0, 0), |class| (class.calls, class.time.as_millis()))
}

#[test]
fn time_and_calls_go_to_their_own_class_and_system_once() {
    let sender = "return { OnUpdate = function(self) self.entity:Send(self.entity, 'Ping') self.enabled = false end,
        OnDisable = function() end }";
    let classes = [("Mover", MOVER), ("Sender", sender), ("Ping", "return { Apply = function() end }")];
    let mut run = Run::start(&classes, "add('a', 'Mover') add('b', 'Mover') add('c', 'Sender') add('d', 'Mover')");
    let readings = counting(&mut run);
    run.steps(1);
    let in_step = readings.get() - 1;
    run.game.draw(&mut |_| ());
    let [frame] = &run.game.take_profile()[..] else { panic!("expected one frame") };
    assert_eq!(["Mover", "Sender", "Ping"].map(|name| class(&run, frame, name)), [(3, 2), (2, 3), (1, 1)]);
    assert_eq!(frame.total(), Duration::from_millis(in_step + 1));
    assert_eq!(frame.systems[System::Drawing as usize], Duration::from_millis(1));
    assert!(frame.systems.iter().all(|time| !time.is_zero()) && frame.step == 1 && frame.lua_bytes > 0);
}

#[test]
fn the_clock_is_read_for_each_run_of_a_class_and_never_when_off() {
    let readings_for = |movers: u32| {
        let mut run = Run::start(&[("Mover", MOVER)], &format!("for i = 1, {movers} do add('m', 'Mover') end"));
        let readings = counting(&mut run);
        run.steps(1);
        let (frames, count) = (run.game.take_profile(), readings.get());
        assert_eq!(class(&run, &frames[0], "Mover").0, movers);
        run.game.set_profiling(false);
        run.steps(3);
        assert_eq!((readings.get(), run.game.take_profile()), (count, Vec::new()));
        count
    };
    assert_eq!(readings_for(1), readings_for(500));
}

#[test]
fn a_failure_loses_no_calls_and_frames_that_nobody_takes_are_bounded() {
    let classes = [("Mover", MOVER), ("Faulty", "return { OnUpdate = function() error('no') end }")];
    let mut run = Run::start(&classes, "add('a', 'Mover') add('b', 'Faulty') add('c', 'Mover')");
    counting(&mut run);
    run.steps(1);
    let frame = run.game.take_profile().remove(0);
    assert_eq!(["Mover", "Faulty"].map(|name| class(&run, &frame, name).0), [2, 1]);
    run.steps(700);
    let frames = run.game.take_profile();
    assert_eq!((frames.len(), frames[599].step), (FrameProfile::MOST_WAITING, 701));
}
