//! Carrying out the viewer's controls.

use std::time::Instant;

use loam_scene::input::InputEvent;

use super::GameLoop;
use crate::inbox::{Inbox, Message};
use crate::{Control, DebugControl, Gamepads, StepClock, lock};

impl GameLoop<'_> {
    /// Waits for a message or for the next step, and obeys all that has come.
    pub(super) fn receive(&mut self, inbox: &Inbox) {
        self.let_held_time_go();
        let patience = self.clock.as_ref().map(|clock| clock.next_due().saturating_duration_since(Instant::now()));
        let input_sent_until = lock(self.mailbox).input_sent_until;
        // Counted first, so that a steady stream of messages cannot starve the steps.
        for message in (0..inbox.gather(patience)).map_while(|_| inbox.take_first()) {
            match message {
                Message::Control(control) => self.obey(control),
                Message::FrameTaken => self.has_news = true,
                Message::Stop => self.is_stopped = true,
            }
        }
        self.input_heard_until = input_sent_until;
    }

    fn obey(&mut self, control: Control) {
        self.has_news |=
            matches!(control, Control::Screen(_) | Control::Reload(_) | Control::Tweak(..) | Control::Watch(_));
        match control {
            Control::Pause => self.set_paused(true),
            Control::Resume => self.set_paused(false),
            Control::Step => {
                self.set_paused(true);
                self.step();
            }
            Control::Input(event) => self.game.input(event),
            Control::FullScreen(is_on) => self.game.note_full_screen(is_on),
            Control::Screen(screen) => self.game.set_screen(screen),
            Control::Reload(assets) => {
                self.preloader.iter().for_each(|preloader| preloader.forget());
                self.game.reload(&assets);
                self.speakers.borrow().reload(assets);
            }
            Control::Tweak(world, changes) => self.game.tweak(world, &changes),
            Control::Press(world, components, method) => {
                self.game.press_button(world, &components, &method);
                self.has_news = true;
            }
            Control::Watch(entities) => self.game.watch(entities),
            Control::Debug(DebugControl::SetBreakpoints(breakpoints)) => self.game.set_breakpoints(breakpoints),
            Control::Debug(_) => {}
            Control::Profile(is_on) => self.game.set_profiling(is_on),
            Control::Simulate(conditions) => self.session.iter().for_each(|session| session.simulate(conditions)),
            Control::Hide(is_hidden) => self.set_hidden(is_hidden),
            Control::Evaluate(prompt) => {
                self.game.evaluate(&prompt);
                self.has_news = true;
            }
        }
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) {
        let running = self.clock.take().unwrap_or_else(|| StepClock::starting(Instant::now()));
        self.clock = (!is_paused).then_some(running);
        self.speakers.borrow_mut().set_paused(is_paused);
    }

    fn set_hidden(&mut self, is_hidden: bool) {
        (self.is_hidden, self.has_news) = (is_hidden, true);
        if is_hidden {
            self.game.input(InputEvent::ReleaseAll);
            self.game.input(InputEvent::PointerLeft);
        } else if let Some(gamepads) = &mut self.gamepads {
            // A new listener hears what is held now, and nothing of what was meant for another game.
            *gamepads = Gamepads::new();
        }
    }
}
