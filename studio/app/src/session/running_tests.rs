//! The project's tests at work, on a thread of their own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use loam_scene::Key;
use loam_ui_assets::Severity;

use super::background::in_background;
use super::{Line, Session};
use crate::testing::{NO_TESTS, Tally, TestEvent, TestRun};

/// Dropping it stops the tests.
pub(crate) struct RunningTests {
    pub(crate) so_far: Tally,
    is_cancelled: Arc<AtomicBool>,
    events: Receiver<TestEvent>,
    outcome: Receiver<Tally>,
}

/// A test that prints without end waits for the window, rather than filling memory.
const MOST_WAITING: usize = 2000;

impl RunningTests {
    pub(crate) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for RunningTests {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Session {
    /// Runs these tests, or all if none are named, in place of any that are running.
    pub(crate) fn start_tests(&mut self, scripts: Vec<Key>) {
        let is_cancelled = Arc::<AtomicBool>::default();
        let mut run = TestRun::new(&self.project, is_cancelled.clone());
        run.scripts = scripts;
        if run.tests().is_empty() {
            return self.log.announce(format_args!("{NO_TESTS}; Play > New test makes one"));
        }
        let ((sender, events), wake) = (mpsc::sync_channel(MOST_WAITING), self.waker.clone());
        let work = move || run.run(&mut |event| sender.send(event).iter().for_each(|()| wake()));
        let outcome = in_background(self.waker.clone(), work);
        self.tests = Some(RunningTests { so_far: Tally::default(), is_cancelled, events, outcome });
    }

    pub(super) fn follow_tests(&mut self) {
        let Some(mut tests) = self.tests.take() else { return };
        // It is asked first, so that no event can come after it.
        let outcome = tests.outcome.try_recv();
        // The console has been brought forward, and an alert would cover its last lines.
        let alert = self.log.alert.take();
        for event in tests.events.try_iter().take(MOST_WAITING) {
            match event {
                TestEvent::Printed(output) => self.log.note_output(output),
                TestEvent::Finished { title, script, errors } if errors.is_empty() => {
                    tests.so_far.passed += 1;
                    let line = Line::new(Severity::Info, format_args!("Passed {title}"));
                    self.log.push(Line { script: Some((script, 1)), ..line });
                }
                TestEvent::Finished { title, script, errors } => {
                    tests.so_far.failed += 1;
                    let own_line = errors.iter().find(|error| error.script == Some(script)).and_then(|it| it.line);
                    let line = Line::new(Severity::Error, format_args!("Failed {title}"));
                    self.log.push(Line { script: Some((script, own_line.unwrap_or(1))), ..line });
                    errors.iter().for_each(|error| self.log.push(Line::script_error(error)));
                }
            }
        }
        self.log.alert = alert;
        match outcome {
            Err(TryRecvError::Empty) => self.tests = Some(tests),
            Err(TryRecvError::Disconnected) => self.log.error("The tests stopped unexpectedly"),
            Ok(tally) if tests.is_cancelled.load(Ordering::Relaxed) => {
                self.log.announce(format_args!("Tests cancelled: {tally}"));
            }
            Ok(tally) => self.log.announce(format_args!("Tests: {tally}")),
        }
    }
}
