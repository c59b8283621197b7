use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use loam_runtime::debug::{Breakpoints, Signal};
use loam_scene::{AssetSource, Key, World};

use crate::frame::Mailbox;
use crate::game_loop::{self, Plan};
use crate::inbox::Message;
use crate::{Control, Frame, PlayOptions, Waker, lock};

/// A game on a thread of its own, at 60 steps a second. Dropping it ends the game and waits for the thread.
pub struct PlayThread {
    messages: Sender<Message>,
    mailbox: Arc<Mutex<Mailbox>>,
    signal: Arc<Mutex<Option<Signal>>>,
    thread: Option<JoinHandle<()>>,
}

/// Lua and the engine call each other to some depth.
const STACK_BYTES: usize = 16 << 20;

impl PlayThread {
    /// Returns at once. `waker` is called when a frame is ready, and not again until it has been taken.
    pub fn start(
        assets: Arc<dyn AssetSource>,
        world: Key,
        entities: Arc<World>,
        options: PlayOptions,
        waker: Waker,
    ) -> Self {
        Self::start_debugged(assets, world, entities, options, None, waker)
    }

    /// With breakpoints, even none, the game heeds [`Control::Debug`] and [`PlayThread::break_now`].
    pub fn start_debugged(
        assets: Arc<dyn AssetSource>,
        world: Key,
        entities: Arc<World>,
        options: PlayOptions,
        breakpoints: Option<Breakpoints>,
        waker: Waker,
    ) -> Self {
        Self::follow(
            Plan {
                assets,
                world,
                entities: Some(entities),
                options,
                starts_paused: false,
                most_steps: None,
                breakpoints,
            },
            waker,
        )
    }

    /// Stops at the next line of any script, even in the middle of a long call.
    pub fn break_now(&self) {
        *lock(&self.signal) = Some(Signal::Break);
    }

    /// A game that has ended ignores it.
    pub fn send(&self, control: Control) {
        self.messages.send(Message::Control(control)).ok();
    }

    /// Never waits for the game: with nothing new, the frame's lists are empty.
    pub fn take_frame(&self) -> Frame {
        let mut mailbox = lock(&self.mailbox);
        if mailbox.is_holding_back {
            self.messages.send(Message::FrameTaken).ok();
        }
        mailbox.take()
    }

    /// Ends the game after the controls sent so far, and gives the last frame, with what `OnDestroy` printed.
    pub fn stop(mut self) -> Frame {
        self.join();
        self.take_frame()
    }

    pub(crate) fn follow(plan: Plan, waker: Waker) -> Self {
        let (messages, received) = mpsc::channel();
        let mailbox = Arc::new(Mutex::new(Mailbox::default()));
        let signal = Arc::new(Mutex::new(None));
        let finish = {
            let (mailbox, waker) = (mailbox.clone(), waker.clone());
            move |result: Result<(), String>| {
                let mut mailbox = lock(&mailbox);
                (mailbox.frame.refusal, mailbox.frame.has_ended) = (result.err(), true);
                mailbox.frame.pointer_locked = false;
                let was_announced = std::mem::replace(&mut mailbox.is_announced, true);
                drop(mailbox);
                if !was_announced {
                    waker();
                }
            }
        };
        let run = {
            let (mailbox, signal, finish) = (mailbox.clone(), signal.clone(), finish.clone());
            move || {
                let result =
                    catch_unwind(AssertUnwindSafe(|| game_loop::run(plan, received, signal, &mailbox, &waker)));
                finish(result.unwrap_or_else(|_| Err("The game stopped, because of a fault in Loam".to_owned())));
            }
        };
        let thread = std::thread::Builder::new().name("game".to_owned()).stack_size(STACK_BYTES).spawn(run);
        let thread = thread.map_err(|cause| finish(Err(format!("The game's thread cannot start: {cause}")))).ok();
        Self { messages, mailbox, signal, thread }
    }

    fn join(&mut self) {
        *lock(&self.signal) = Some(Signal::Detach);
        self.messages.send(Message::Stop).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for PlayThread {
    fn drop(&mut self) {
        self.join();
    }
}
