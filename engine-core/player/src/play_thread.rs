use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use glam::Affine3A;
use loam_runtime::Prompt;
use loam_runtime::debug::{Breakpoints, Signal};
use loam_scene::draw::Lens;
use loam_scene::input::InputEvent;
use loam_scene::{AssetSource, Key, RowChange, World};

use crate::frame::Mailbox;
use crate::game_loop::{self, Message, Plan};
use crate::{Conditions, DebugControl, Frame, Role, Stock, Waker, lock};

/// A game on a thread of its own, at 60 steps a second. Dropping it ends the game and waits for the thread.
pub struct PlayThread {
    messages: Sender<Message>,
    mailbox: Arc<Mutex<Mailbox>>,
    signal: Arc<Mutex<Option<Signal>>>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone, Debug, Default)]
pub struct PlayOptions {
    /// A point of view to use in place of the game's cameras.
    pub camera: Option<(Affine3A, Lens)>,
    /// Whether frames report the live entities, for an editor to show.
    pub mirror: bool,
    /// The folder for the game's saves. Without one they last as long as the game.
    pub saves: Option<PathBuf>,
    /// That of the [`ResourceLoader`](crate::ResourceLoader) whose scene shows the game.
    pub stock: Stock,
    pub role: Role,
    /// Frames have nothing to draw, and the game has no sound or gamepad.
    pub headless: bool,
    /// It begins as after [`Control::Hide`].
    pub hidden: bool,
}

/// They take effect in the order in which they are sent, between steps. While a script is stopped, those that would
/// change the game wait for the end of its step.
#[derive(Clone, Debug)]
pub enum Control {
    /// Holds time and sound. Tweaks and reloads still show.
    Pause,
    Resume,
    /// Pauses, and runs one step.
    Step,
    Input(InputEvent),
    /// The window has gone into full screen, or left it.
    FullScreen(bool),
    /// The picture's size.
    Screen(loam_runtime::Screen),
    /// These assets changed, came or went.
    Reload(Vec<Key>),
    /// Changes made by hand to the entities of a live world, named by the key that the mirror gave it.
    Tweak(Key, Vec<RowChange>),
    /// A button of these components of a live world, each as its entity and its own key, with the method to call.
    Press(Key, Arc<[(Key, Key)]>, loam_scene::Name),
    /// The entities whose fields the mirror should follow.
    Watch(Vec<Key>),
    Debug(DebugControl),
    /// Runs an entry of the console, also while paused.
    Evaluate(Prompt),
    /// Whether frames report where the time of each step went.
    Profile(bool),
    /// The delay and loss that a client adds to its network.
    Simulate(Conditions),
    /// A hidden game lets go of its controls, is not heard and reads no gamepad. What it would draw waits until it is shown.
    Hide(bool),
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
