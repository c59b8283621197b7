//! The running game. It lives on a thread of its own, and the session follows it by frames.
//!
//! Its worlds are mirrored into the project, where the panels' ordinary commands edit them in place of the real ones.
//! The game draws into the stage's scene, so that meshes and textures are at hand from its first frame.

mod control;
mod following;
mod hand_changes;
mod offer;
mod wording;

use glam::Affine3A;
use hand_changes::HandChanges;
use loam_edit::Selection;
use loam_player::{Control, PlayThread};
use loam_scene::draw::{Lens, ResourceId};
use loam_scene::{Key, Name};
pub(crate) use offer::{Offer, OfferedChange};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use wording::describe as describe_value;

pub(crate) struct Play {
    pub(crate) is_paused: bool,
    /// The debugger holds one of its scripts.
    pub(crate) is_at_stop: bool,
    /// The viewport inspects the game through the editor's camera, and the game gets no input.
    pub(crate) is_inspected: bool,
    pub(crate) camera: Option<(Affine3A, Lens)>,
    pub(crate) wants_pointer_locked: bool,
    pub(crate) steps: u64,
    /// What was last reloaded into the game, with how many reloads there have been.
    pub(crate) last_reload: Option<(u64, String)>,
    pub(crate) debug_shapes: Vec<loam_runtime::DebugShape>,
    /// The step at which each graph's node last ran, and whether it still does.
    active_nodes: FxHashMap<(Key, Name), (u64, bool)>,
    /// What Stop goes back to.
    pub(crate) selection_before: Selection,
    thread: PlayThread,
    /// Whether the game has sent its first frame.
    has_started: bool,
    hand_changes: HandChanges,
    /// The entity that each draw id belongs to.
    drawn_entities: Vec<Option<Key>>,
    /// What its scripts have made, which the scene must let go of when it stops.
    provided: FxHashSet<ResourceId>,
    /// The world, its tree's revision and the selection that the outlines and the game's watch list were made for.
    followed: Option<(Key, u64, Selection)>,
}

pub(crate) enum PlayRequest {
    Resume,
    Pause,
    Step,
    Inspect(bool),
    /// What the viewport has for the game.
    Send(Control),
    /// Puts this live world in the tree and the grid.
    ShowWorld(Key),
    /// Ends the offer of changes made by hand, keeping those that are chosen.
    Keep(Vec<bool>),
    /// Deletes what the game has saved when played in the editor.
    ClearSaves,
}

impl Play {
    pub(super) fn send(&self, control: Control) {
        self.thread.send(control);
    }

    pub(super) fn break_now(&self) {
        self.thread.break_now();
    }

    pub(crate) fn stands_still(&self) -> bool {
        self.is_paused || self.is_at_stop
    }

    /// From 0 to 1: how lately the game was at this node. It fades in the game's time, so a pause holds it.
    pub(crate) fn glow_of(&self, graph: Key, node: &Name) -> f32 {
        const FADING_STEPS: f32 = 60.0;
        match self.active_nodes.get(&(graph, node.clone())) {
            None => 0.0,
            Some((_, true)) => 1.0,
            Some((step, false)) => (1.0 - self.steps.saturating_sub(*step) as f32 / FADING_STEPS).max(0.0),
        }
    }

    fn note_active_nodes(&mut self, active: Option<Vec<(Key, Name)>>) {
        let Some(active) = active else { return };
        self.active_nodes.values_mut().filter(|(_, is_active)| *is_active).for_each(|it| *it = (self.steps, false));
        self.active_nodes.extend(active.into_iter().map(|node| (node, (self.steps, true))));
    }

    pub(crate) fn is_starting(&self) -> bool {
        !self.has_started
    }

    pub(crate) fn has_hand_changes(&self) -> bool {
        !self.hand_changes.is_empty()
    }
}
