//! One of the games that are being played: the only one, the server, or a client.

use std::fmt;

use glam::Affine3A;
use loam_edit::Mirrors;
use loam_player::{Control, NetworkState, PlayThread};
use loam_runtime::DebugShape;
use loam_runtime::debug::Halt;
use loam_scene::draw::Lens;
use loam_scene::{Key, Name};
use rustc_hash::FxHashMap;

use super::picture::Picture;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Who {
    Alone,
    Server,
    /// Numbered from 1.
    Client(u8),
}

pub(crate) struct Game {
    pub(crate) who: Who,
    pub(crate) camera: Option<(Affine3A, Lens)>,
    pub(crate) wants_pointer_locked: bool,
    pub(crate) steps: u64,
    pub(crate) debug_shapes: Vec<DebugShape>,
    /// `None` until it has its world.
    pub(crate) network: Option<NetworkState>,
    pub(crate) ending: Option<Ending>,
    /// Where the debugger holds one of its scripts.
    pub(crate) halt: Option<Halt>,
    /// Its worlds while it is hidden. Those of the game that is shown are the project's.
    pub(crate) mirrors: Mirrors,
    /// A client has none until the server has started, or once it has ended.
    pub(super) thread: Option<PlayThread>,
    /// Whether it has sent its first frame.
    pub(super) has_started: bool,
    /// As it was last told.
    pub(super) is_paused: bool,
    pub(super) picture: Picture,
    /// The step at which each graph's node last ran, and whether it still does.
    pub(super) active_nodes: FxHashMap<(Key, Name), (u64, bool)>,
}

/// Why a client is out of a game that goes on.
pub(crate) enum Ending {
    Quit,
    Dropped(String),
}

impl Game {
    pub(super) fn new(who: Who) -> Self {
        Self {
            who,
            camera: None,
            wants_pointer_locked: false,
            steps: 0,
            debug_shapes: Vec::new(),
            network: None,
            ending: None,
            halt: None,
            mirrors: Mirrors::default(),
            thread: None,
            has_started: false,
            is_paused: false,
            picture: Picture::new(who != Who::Alone),
            active_nodes: FxHashMap::default(),
        }
    }

    pub(crate) fn is_joining(&self) -> bool {
        self.who.is_client() && self.ending.is_none() && !matches!(self.network, Some(NetworkState::Joined { .. }))
    }

    pub(in crate::session) fn send(&self, control: Control) {
        if let Some(thread) = &self.thread {
            thread.send(control);
        }
    }

    pub(in crate::session) fn break_now(&self) {
        self.thread.iter().for_each(PlayThread::break_now);
    }

    pub(super) fn note_active_nodes(&mut self, active: Option<Vec<(Key, Name)>>) {
        let Some(active) = active else { return };
        self.active_nodes.values_mut().filter(|(_, is_active)| *is_active).for_each(|it| *it = (self.steps, false));
        self.active_nodes.extend(active.into_iter().map(|node| (node, (self.steps, true))));
    }

    /// It fades in the game's time, so a pause holds it.
    pub(super) fn glow_of(&self, graph: Key, node: &Name) -> f32 {
        const FADING_STEPS: f32 = 60.0;
        match self.active_nodes.get(&(graph, node.clone())) {
            None => 0.0,
            Some((_, true)) => 1.0,
            Some((step, false)) => (1.0 - self.steps.saturating_sub(*step) as f32 / FADING_STEPS).max(0.0),
        }
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) {
        if self.thread.is_some() && std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            self.send(if is_paused { Control::Pause } else { Control::Resume });
        }
    }
}

impl Who {
    pub(crate) fn is_client(self) -> bool {
        matches!(self, Self::Client(_))
    }
}

impl fmt::Display for Who {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Alone => out.write_str("Game"),
            Self::Server => out.write_str("Server"),
            Self::Client(number) => write!(out, "Client {number}"),
        }
    }
}
