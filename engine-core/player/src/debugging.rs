//! The game's thread while a script is stopped. It answers the viewer from inside that script's call.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use loam_runtime::debug::{Debugger, Inquiry, Resume, Signal, Stopped};
use loam_runtime::{Output, Speaker};
use loam_scene::ScriptError;

use crate::frame::{Mailbox, announce};
use crate::inbox::{Inbox, Message};
use crate::sound::Speakers;
use crate::{Control, DebugControl, DebugEvent, Waker, lock};

pub(crate) struct Attendant {
    pub(crate) inbox: Rc<Inbox>,
    pub(crate) speakers: Rc<RefCell<Speakers>>,
    pub(crate) mailbox: Arc<Mutex<Mailbox>>,
    pub(crate) waker: Waker,
    pub(crate) signal: Arc<Mutex<Option<Signal>>>,
    /// Set at each stop, until the game's loop has let go of the time that passed.
    pub(crate) was_held: Rc<Cell<bool>>,
}

impl Debugger for Attendant {
    fn stopped(&self, stopped: &mut Stopped<'_>) -> Resume {
        let was_paused = self.speakers.borrow().is_paused();
        self.speakers.borrow_mut().set_paused(true);
        self.was_held.set(true);
        let resume = self.attend(stopped);
        // A step stops again at once, and sound must not stutter meanwhile. The game's loop ends that silence.
        self.speakers.borrow_mut().set_paused(was_paused || resume != Resume::Continue);
        resume
    }

    fn take_signal(&self) -> Option<Signal> {
        lock(&self.signal).take()
    }
}

impl Attendant {
    fn attend(&self, stopped: &mut Stopped<'_>) -> Resume {
        let is_for_now = |message: &Message| {
            matches!(message, Message::Control(Control::Debug(_) | Control::Evaluate(_) | Control::Watch(_)))
        };
        let (mut asked, mut event) = (Inquiry::default(), Some(DebugEvent::Stopped(stopped.halt().clone())));
        loop {
            self.publish(stopped, event.take());
            let Some(Message::Control(control)) = self.inbox.take_where(is_for_now) else { return Resume::Continue };
            match control {
                Control::Debug(DebugControl::Resume(resume)) => return resume,
                Control::Debug(DebugControl::SetBreakpoints(breakpoints)) => stopped.set_breakpoints(breakpoints),
                Control::Debug(DebugControl::Inspect(inquiry)) => {
                    (event, asked) = (Some(DebugEvent::Inspected(stopped.inspect(&inquiry))), inquiry);
                }
                Control::Debug(DebugControl::Glance(expression)) => {
                    let rows = stopped.glance(asked.frame, &expression);
                    event = Some(DebugEvent::Glanced(expression, rows));
                }
                Control::Evaluate(prompt) => {
                    let answer = answer(stopped.evaluate(asked.frame, &prompt.text));
                    // What the entry printed comes before its value, and it may have changed the variables.
                    stopped.take_output().into_iter().chain(answer).for_each(|it| lock(&self.mailbox).add_output(it));
                    event = Some(DebugEvent::Inspected(stopped.inspect(&asked)));
                }
                Control::Watch(entities) => stopped.watch(entities),
                _ => {}
            }
        }
    }

    fn publish(&self, stopped: &mut Stopped<'_>, event: Option<DebugEvent>) {
        let mut draw = Vec::new();
        stopped.draw(&mut |change| draw.push(change));
        let (mirror, camera, output) = (stopped.take_mirror(), stopped.camera(), stopped.take_output());
        let mut mailbox = lock(&self.mailbox);
        output.into_iter().for_each(|output| mailbox.add_output(output));
        mailbox.frame.draw.extend(draw);
        mailbox.frame.mirror.extend(mirror);
        mailbox.frame.debug.extend(event);
        mailbox.frame.camera = camera;
        mailbox.frame.add_active_nodes(stopped.take_active_nodes());
        mailbox.frame.debug_shapes = stopped.take_debug_shapes().or(mailbox.frame.debug_shapes.take());
        drop(mailbox);
        announce(&self.mailbox, &self.waker);
    }
}

/// What the console shows for an entry. Statements have no answer.
fn answer(result: Result<Vec<String>, String>) -> Option<Output> {
    match result {
        Ok(values) if values.is_empty() => None,
        Ok(values) => Some(Output::Print { text: values.join(", "), entity: None, speaker: Speaker::Prompt }),
        Err(message) => {
            Some(Output::error(ScriptError { script: None, name: "Prompt".to_owned(), line: None, message }, None))
        }
    }
}
