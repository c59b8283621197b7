//! From a script's stop until it goes on.

use loam_player::{Control, DebugControl, DebugEvent};
use loam_runtime::debug::{Halt, Inquiry, Inspection, Resume, StackFrame, Variable};

use super::Scene;
use crate::session::{Session, Who};

pub(crate) struct Stop {
    pub(crate) halt: Halt,
    pub(crate) chosen: usize,
    pub(crate) inspection: Inspection,
    /// The expression that the pointer last rested on, with its rows once they have come.
    pub(crate) glance: Option<(String, Vec<Variable>)>,
    /// Tells one choice of a frame from the next, so that its line is scrolled to once.
    pub(crate) serial: u64,
    /// How the script went on, and after how many steps of the game.
    left: Option<(Resume, u64)>,
}

/// A game that runs this many steps without another stop is taken to be playing again.
const STEPS_UNTIL_PLAYING: u64 = 10;

impl Stop {
    pub(crate) fn frame(&self) -> Option<&StackFrame> {
        self.halt.frames.get(self.chosen)
    }

    pub(in crate::session) fn has_continued(&self) -> bool {
        self.left.is_some_and(|(resume, _)| resume == Resume::Continue)
    }
}

impl Session {
    /// The stop that the game stands at.
    pub(crate) fn current_stop(&self) -> Option<&Stop> {
        self.debugging.stop.as_ref().filter(|stop| stop.left.is_none())
    }

    pub(in crate::session) fn take_debug_events(&mut self, who: Who, events: Vec<DebugEvent>) {
        if let Some(play) = &mut self.play
            && let Some(game) = play.hidden.iter_mut().find(|game| game.who == who)
        {
            for event in events {
                if let DebugEvent::Stopped(halt) = event {
                    (game.halt, play.wants_halt_shown) = (Some(halt), true);
                }
            }
            return;
        }
        for event in events {
            match (event, &mut self.debugging.stop) {
                (DebugEvent::Stopped(halt), _) => self.begin_stop(halt),
                (DebugEvent::Inspected(inspection), Some(stop)) => stop.inspection = inspection,
                (DebugEvent::Glanced(expression, rows), Some(Stop { glance: Some(glance), .. }))
                    if glance.0 == expression =>
                {
                    glance.1 = rows;
                }
                _ => {}
            }
        }
        let left = self.debugging.stop.as_ref().and_then(|stop| stop.left);
        if let Some(((resume, steps), play)) = left.zip(self.play.as_ref())
            && (play.shown.steps >= steps + STEPS_UNTIL_PLAYING || (play.is_paused && play.shown.steps > steps))
        {
            self.forget_stop();
            self.debugging.wants_shown = (resume == Resume::Continue).then_some(Scene::Game);
        }
    }

    pub(in crate::session) fn forget_stop(&mut self) {
        self.debugging.stop = None;
        self.debugging.revision += 1;
    }

    pub(super) fn break_now(&mut self) {
        if let Some(play) = self.play.as_ref().filter(|play| !play.is_at_stop) {
            play.shown.break_now();
            self.log.announce("The game will stop at the next line of a script");
        }
    }

    pub(super) fn resume_script(&mut self, resume: Resume) {
        let stop = self.debugging.stop.as_mut().filter(|stop| stop.left.is_none());
        if let Some((stop, play)) = stop.zip(self.play.as_mut()) {
            (stop.left, play.shown.halt, play.wants_halt_shown) = (Some((resume, play.shown.steps)), None, true);
            self.tell_game(DebugControl::Resume(resume));
            self.follow_halts();
        }
    }

    pub(super) fn choose_frame(&mut self, frame: usize) {
        let debugging = &mut self.debugging;
        let Some(stop) = &mut debugging.stop else { return };
        debugging.revision += 1;
        (stop.chosen, stop.serial) = (frame, debugging.revision);
        debugging.wants_shown = stop.frame().map(|frame| Scene::Frame(frame.script));
        self.inquire();
    }

    /// Has the variables and watches read anew.
    pub(in crate::session) fn inquire(&mut self) {
        let debugging = &mut self.debugging;
        let Some(stop) = debugging.stop.as_mut().filter(|stop| stop.left.is_none()) else { return };
        stop.glance = None;
        let (watches, open) = (debugging.kept.watches.clone(), debugging.open.clone());
        let inquiry = Inquiry { frame: stop.chosen, watches, open };
        self.tell_game(DebugControl::Inspect(inquiry));
    }

    pub(super) fn glance(&mut self, expression: String) {
        if let Some(stop) = &mut self.debugging.stop {
            stop.glance = Some((expression.clone(), Vec::new()));
            self.tell_game(DebugControl::Glance(expression));
        }
    }

    pub(in crate::session) fn begin_stop(&mut self, halt: Halt) {
        self.play.iter_mut().for_each(|play| play.shown.halt = Some(halt.clone()));
        let (before, scene) = (self.debugging.stop.take(), halt.frames.first().map(|frame| frame.script));
        // Stepping must not keep pushing the console behind the debugger.
        let scene = if before.is_some() { scene.map(Scene::Frame) } else { scene.map(Scene::Stop) };
        let inspection = before.map(|stop| stop.inspection).unwrap_or_default();
        self.debugging.stop = Some(Stop { halt, chosen: 0, inspection, glance: None, serial: 0, left: None });
        self.log.status.clear();
        self.choose_frame(0);
        self.debugging.wants_shown = scene;
    }

    fn tell_game(&self, control: DebugControl) {
        if let Some(play) = &self.play {
            play.shown.send(Control::Debug(control));
        }
    }
}
