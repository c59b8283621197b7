//! What the game's thread leaves for its viewer, and how that stays small when the viewer does not come.

use std::sync::Mutex;

use glam::Affine3A;
use loam_runtime::debug::{Halt, Inspection, Variable};
use loam_runtime::{DebugShape, FrameProfile, Mirrored, Output, OutputQueue};
use loam_scene::draw::{DrawChange, Lens};

use crate::network::Session;
use crate::{Waker, lock};

/// The lists hold what happened since the last frame was taken, in order. The rest says how things stand.
#[derive(Default)]
pub struct Frame {
    pub draw: Vec<DrawChange>,
    pub camera: Option<(Affine3A, Lens)>,
    pub output: Vec<Output>,
    pub mirror: Vec<Mirrored>,
    pub debug: Vec<DebugEvent>,
    /// The latest steps, while [`Control::Profile`](crate::Control::Profile) is on.
    pub profile: Vec<FrameProfile>,
    /// All that scripts have drawn with `Debug`, if that has changed.
    pub debug_shapes: Option<Vec<DebugShape>>,
    /// The graph and id of each node that has run or waited since the last frame; `None` while there is nothing to tell.
    pub active_nodes: Option<Vec<(loam_scene::Key, loam_scene::Name)>>,
    /// The game wants the pointer hidden and held.
    pub pointer_locked: bool,
    /// A script has switched full screen on or off.
    pub full_screen: Option<bool>,
    /// How many steps have run since the start.
    pub steps: u64,
    /// `None` for a game that is played alone.
    pub network: Option<crate::NetworkState>,
    /// Who joined a server, left it or was turned away, a line each. Only the latest are kept.
    pub network_log: Vec<String>,
    /// The game quit, was stopped or was refused. Nothing follows this frame.
    pub has_ended: bool,
    /// Why the game could not run or go on, a problem a line. Only one frame has it.
    pub refusal: Option<String>,
}

#[derive(Clone, Debug)]
pub enum DebugEvent {
    Stopped(Halt),
    Inspected(Inspection),
    Glanced(String, Vec<Variable>),
}

pub(crate) struct Mailbox {
    pub(crate) frame: Frame,
    /// The viewer has been woken, and has not yet come.
    pub(crate) is_announced: bool,
    /// The game holds back changes until this frame is taken.
    pub(crate) is_holding_back: bool,
    /// The steps of the last frame but one that was taken. A viewer reads its input once a frame, so it has sent all
    /// that came before then.
    pub(crate) input_sent_until: u64,
    steps_taken: u64,
    output: OutputQueue,
}

/// Once this many changes wait, the game keeps further ones, where those to one entity merge.
const ENOUGH_CHANGES: usize = 4096;
const MOST_PRINTS: usize = 20_000;
const MOST_ERRORS: usize = 1000;
const MOST_LOG_LINES: usize = 1000;

impl Frame {
    pub(crate) fn add_active_nodes(&mut self, nodes: Option<Vec<(loam_scene::Key, loam_scene::Name)>>) {
        if let Some(nodes) = nodes {
            let all = self.active_nodes.get_or_insert_default();
            all.extend(nodes);
            all.sort_unstable();
            all.dedup();
        }
    }
}

impl Default for Mailbox {
    fn default() -> Self {
        let output = OutputQueue::new(MOST_PRINTS, MOST_ERRORS);
        Self {
            frame: Frame::default(),
            is_announced: false,
            is_holding_back: false,
            input_sent_until: 0,
            steps_taken: 0,
            output,
        }
    }
}

impl Mailbox {
    pub(crate) fn is_full(&self) -> bool {
        let changes = |mirrored: &Mirrored| if let Mirrored::Rows { rows, .. } = mirrored { rows.len() } else { 1 };
        // A cloud is sent whole at each step, and can be megabytes.
        let weight =
            |change: &DrawChange| if let DrawChange::Cloud(_, it) = change { 1 + it.specks.len() / 64 } else { 1 };
        self.frame.draw.iter().map(weight).sum::<usize>() + self.frame.mirror.iter().map(changes).sum::<usize>()
            >= ENOUGH_CHANGES
    }

    pub(crate) fn add_output(&mut self, output: Output) {
        self.output.push(output);
    }

    pub(crate) fn note_network(&mut self, session: &mut Session) {
        let Frame { network, network_log: log, .. } = &mut self.frame;
        *network = Some(session.state());
        log.extend(session.take_log());
        log.drain(..log.len().saturating_sub(MOST_LOG_LINES));
    }

    pub(crate) fn take(&mut self) -> Frame {
        let Frame { camera, pointer_locked, steps, has_ended, network, .. } = self.frame;
        let standing = Frame { camera, pointer_locked, steps, has_ended, network, ..Frame::default() };
        let emptied =
            Self { frame: standing, input_sent_until: self.steps_taken, steps_taken: steps, ..Self::default() };
        let Self { frame, mut output, .. } = std::mem::replace(self, emptied);
        Frame { output: output.take(), ..frame }
    }
}

/// Wakes the viewer, unless it has yet to come for the last frame.
pub(crate) fn announce(mailbox: &Mutex<Mailbox>, waker: &Waker) {
    let was_announced = std::mem::replace(&mut lock(mailbox).is_announced, true);
    if !was_announced {
        waker();
    }
}
