//! Starting a game, with the services that its role calls for.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};

use glam::Affine3A;
use loam_runtime::debug::{Breakpoints, Debugger, Signal};
use loam_runtime::{Game, GameOptions, Services};
use loam_scene::draw::Lens;
use loam_scene::{AssetKind, AssetSource, Key, World};

use super::GameLoop;
use crate::debugging::Attendant;
use crate::frame::{Mailbox, announce};
use crate::inbox::{Inbox, Message};
use crate::loading::Preloader;
use crate::network::Session;
use crate::saves::SaveWriter;
use crate::sound::Speakers;
use crate::{Gamepads, Role, Stock, Waker, lock};

#[derive(Clone, Debug, Default)]
pub struct PlayOptions {
    /// A point of view to use in place of the game's cameras.
    pub camera: Option<(Affine3A, Lens)>,
    /// One to use for as long as the game has no camera.
    pub spare_camera: Option<(Affine3A, Lens)>,
    /// Whether frames report the live entities, for an editor to show.
    pub mirror: bool,
    /// The folder for the game's saves. Without one they last as long as the game.
    pub saves: Option<PathBuf>,
    /// That of the [`ResourceLoader`](crate::ResourceLoader) whose scene shows the game.
    pub stock: Stock,
    pub role: Role,
    /// Frames have nothing to draw, and the game has no sound or gamepad.
    pub headless: bool,
    /// It begins as after [`Control::Hide`](crate::Control::Hide).
    pub hidden: bool,
}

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
        options: PlayOptions { camera, spare_camera, mirror, saves, stock, role, headless, hidden },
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
        (Services { debugger, saves, loader, names_by_path: !mirror }, GameOptions { camera, spare_camera, mirror });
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
