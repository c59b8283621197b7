//! The game's thread. It sleeps on its message queue until a step is due, and for good while paused.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use loam_runtime::debug::{Breakpoints, Debugger, Signal};
use loam_runtime::{FrameProfile, Game, GameOptions, Services};
use loam_scene::input::InputEvent;
use loam_scene::{AssetKind, AssetSource, Key, World};

use crate::debugging::Attendant;
use crate::frame::Mailbox;
use crate::inbox::Inbox;
use crate::loading::Preloader;
use crate::network::Session;
use crate::saves::SaveWriter;
use crate::sound::Speakers;
use crate::{Control, DebugControl, Gamepads, NetworkState, PlayOptions, Role, StepClock, Waker, lock};

pub(crate) struct Plan {
    pub(crate) assets: Arc<dyn AssetSource>,
    pub(crate) world: Key,
    /// Without them, the game's thread reads them.
    pub(crate) entities: Option<Arc<World>>,
    pub(crate) options: PlayOptions,
    pub(crate) starts_paused: bool,
    pub(crate) most_steps: Option<u64>,
    /// With them, the game has a debugger.
    pub(crate) breakpoints: Option<Breakpoints>,
}

pub(crate) enum Message {
    Control(Control),
    FrameTaken,
    Stop,
}

struct GameLoop<'a> {
    game: Game,
    speakers: Rc<RefCell<Speakers>>,
    /// A game without them makes no sound either.
    gamepads: Option<Gamepads>,
    /// `None` if nothing is shown.
    preloader: Option<Rc<Preloader>>,
    session: Option<Session>,
    saves: SaveWriter,
    mailbox: &'a Mutex<Mailbox>,
    waker: &'a Waker,
    /// `None` while paused.
    clock: Option<StepClock>,
    steps: u64,
    /// The game has had all the window's input from before this step.
    input_heard_until: u64,
    most_steps: Option<u64>,
    has_news: bool,
    is_stopped: bool,
    is_hidden: bool,
    /// Whether the debugger has held a script since the clock was last set.
    was_held: Rc<Cell<bool>>,
}

/// Catching up stops after this long, so that slow steps do not keep messages waiting.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(50);

/// The error is the game's refusal to start.
pub(crate) fn run(
    plan: Plan,
    messages: Receiver<Message>,
    signal: Arc<Mutex<Option<Signal>>>,
    mailbox: &Arc<Mutex<Mailbox>>,
    waker: &Waker,
) -> Result<(), String> {
    let Plan {
        assets,
        world,
        entities,
        options: PlayOptions { camera, mirror, saves, stock, role, headless, hidden },
        starts_paused,
        most_steps,
        breakpoints,
    } = plan;
    let mut session = Session::open(&role, &assets.settings())?;
    session.iter_mut().for_each(|session| lock(mailbox).note_network(session));
    let is_server = matches!(role, Role::Server { .. });
    if is_server {
        announce(mailbox, waker);
    }
    let entities = match role {
        Role::Client { .. } => Arc::default(),
        _ => entities.map_or_else(|| assets.load_world(world), Ok)?,
    };
    let preloader = (!headless).then(|| Rc::new(Preloader::new(assets.clone(), stock, !mirror)));
    preloader.iter().for_each(|preloader| preloader.begin(world, &entities));
    let (mut writer, saves) = SaveWriter::open(saves);
    writer.take_output().into_iter().for_each(|output| lock(mailbox).add_output(output));
    let is_sound = |key: &Key| assets.info(*key).is_some_and(|info| info.kind == AssetKind::Sound);
    let sounds = Vec::from_iter(entities.used_assets().filter(is_sound));
    let (inbox, speakers) = (Rc::new(Inbox::new(messages)), Rc::new(RefCell::new(Speakers::new(assets.clone()))));
    let was_held = Rc::new(Cell::new(false));
    let attendant: Box<dyn Debugger> = Box::new(Attendant {
        inbox: inbox.clone(),
        speakers: speakers.clone(),
        mailbox: mailbox.clone(),
        waker: waker.clone(),
        signal,
        was_held: was_held.clone(),
    });
    let debugger = breakpoints.map(|breakpoints| (attendant, breakpoints));
    let loader = preloader.clone().map(|preloader| preloader as _);
    let (services, options) =
        (Services { debugger, saves, loader, names_by_path: !mirror }, GameOptions { camera, mirror });
    let game = match role {
        Role::Alone => Game::start_with(assets, world, entities, options, services),
        Role::Server { .. } => Game::start_server(assets, world, entities, options, services),
        Role::Client { .. } => Game::start_client(assets, options, services),
    }?;
    let mut game_loop = GameLoop {
        game,
        speakers,
        gamepads: (!headless && !is_server).then(Gamepads::new),
        preloader,
        session,
        saves: writer,
        mailbox,
        waker,
        clock: None,
        steps: 0,
        input_heard_until: 0,
        most_steps,
        has_news: true,
        is_stopped: false,
        is_hidden: hidden,
        was_held,
    };
    game_loop.set_paused(starts_paused);
    game_loop.prepare_sounds(sounds);
    while !game_loop.is_over() {
        game_loop.publish();
        game_loop.receive(&inbox);
        game_loop.run_due_steps();
    }
    game_loop.end()
}

/// Wakes the viewer, unless it has yet to come for the last frame.
pub(crate) fn announce(mailbox: &Mutex<Mailbox>, waker: &Waker) {
    let was_announced = std::mem::replace(&mut lock(mailbox).is_announced, true);
    if !was_announced {
        waker();
    }
}

impl GameLoop<'_> {
    fn is_over(&self) -> bool {
        self.is_finished() || self.session.as_ref().is_some_and(|session| session.ending().is_some())
    }

    fn is_finished(&self) -> bool {
        let has_run_out = self.most_steps.is_some_and(|most| self.steps >= most) && !self.is_joining();
        self.is_stopped || self.game.has_quit() || has_run_out
    }

    fn is_joining(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.state() == NetworkState::Joining)
    }

    /// Waits for a message or for the next step, and obeys all that has come.
    fn receive(&mut self, inbox: &Inbox) {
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

    fn set_paused(&mut self, is_paused: bool) {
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

    /// The time at a breakpoint is not made up for.
    fn let_held_time_go(&mut self) {
        if self.was_held.take() {
            let is_paused = self.clock.take().is_none();
            self.set_paused(is_paused);
        }
    }

    fn run_due_steps(&mut self) {
        self.let_held_time_go();
        let (now, was_held) = (Instant::now(), self.was_held.clone());
        let due = self.clock.as_mut().map_or(0, |clock| clock.take_due(now));
        (0..due).take_while(|_| now.elapsed() < LONGEST_CATCH_UP && !was_held.get()).for_each(|_| self.step());
    }

    fn step(&mut self) {
        if self.is_over() {
            return;
        }
        let gamepads = self.gamepads.iter_mut().filter(|_| !self.is_hidden);
        gamepads.flat_map(Gamepads::take_events).for_each(|event| self.game.input(event));
        self.game.set_input_lag(self.steps.saturating_sub(self.input_heard_until));
        match &mut self.session {
            Some(session) => session.step(&mut self.game),
            None => self.game.step(),
        }
        self.steps += u64::from(!self.is_joining());
        self.has_news = true;
        self.pass_on_output();
        if let Some(preloader) = &self.preloader {
            self.prepare_sounds(preloader.follow(self.game.live_assets()));
        }
    }

    fn prepare_sounds(&self, sounds: Vec<Key>) {
        if self.gamepads.is_some() {
            self.speakers.borrow_mut().prepare(sounds);
        }
    }

    fn pass_on_output(&mut self) {
        let sounds = self.game.take_sounds();
        if self.gamepads.is_some() {
            self.speakers.borrow_mut().set_volume(if self.is_hidden { 0.0 } else { self.game.volume() });
            self.speakers.borrow_mut().apply(sounds);
        }
        self.saves.write(self.game.take_save_changes());
        let output = Vec::from_iter(self.game.take_output().into_iter().chain(self.saves.take_output()));
        let mut mailbox = lock(self.mailbox);
        self.session.iter_mut().for_each(|session| mailbox.note_network(session));
        output.into_iter().chain(self.speakers.borrow().take_errors()).for_each(|output| mailbox.add_output(output));
    }

    fn publish(&mut self) {
        // A window opens at the first frame, and a client that cannot join should show none.
        if self.is_joining() || !std::mem::take(&mut self.has_news) {
            return;
        }
        self.pass_on_output();
        let mut mailbox = lock(self.mailbox);
        mailbox.is_holding_back = mailbox.is_full();
        let has_room = !mailbox.is_holding_back;
        // The viewer must not wait for the drawing.
        drop(mailbox);
        if has_room {
            self.draw();
        }
        announce(self.mailbox, self.waker);
    }

    fn draw(&mut self) {
        let mut draw = Vec::new();
        if self.preloader.is_some() && !self.is_hidden {
            self.game.draw(&mut |change| draw.push(change));
        }
        let (mirror, camera) = (self.game.take_mirror(), self.game.camera());
        let (shapes, profile) = (self.game.take_debug_shapes(), self.game.take_profile());
        let active_nodes = self.game.take_active_nodes();
        let frame = &mut lock(self.mailbox).frame;
        frame.draw.extend(draw);
        frame.add_active_nodes(active_nodes);
        frame.debug_shapes = shapes.or(frame.debug_shapes.take());
        frame.full_screen = self.game.take_full_screen().or(frame.full_screen);
        frame.profile.extend(profile);
        frame.profile.drain(..frame.profile.len().saturating_sub(FrameProfile::MOST_WAITING));
        frame.mirror.extend(mirror);
        (frame.camera, frame.pointer_locked, frame.steps) = (camera, self.game.is_pointer_locked(), self.steps);
    }

    /// The error is why a client was cut off.
    fn end(mut self) -> Result<(), String> {
        let cut_off = self.session.as_ref().and_then(Session::ending).filter(|_| !self.is_finished());
        self.draw();
        self.game.end();
        self.session.iter_mut().for_each(|session| session.send(&mut self.game));
        self.saves.write(self.game.take_save_changes());
        self.saves.finish();
        let output = Vec::from_iter(self.game.take_output().into_iter().chain(self.saves.take_output()));
        let mut mailbox = lock(self.mailbox);
        output.into_iter().for_each(|output| mailbox.add_output(output));
        cut_off.map_or(Ok(()), Err)
    }
}
