//! The running game. It lives on a thread of its own, and the session follows it by frames.
//!
//! Its worlds are mirrored into the project, where the panels' ordinary commands edit them in place of the real ones.
//! The game draws into the stage's scene, so that meshes and textures are at hand from its first frame.
//!
//! With a server and clients there are several games. One is shown, and has the project's mirrors and the scene. The
//! others draw nothing, and keep their mirrors and their last picture for when their turn comes.

mod clients;
mod control;
mod following;
mod game;
mod hand_changes;
mod holding;
mod offer;
mod picture;
mod setup;
mod watching;
mod wording;

pub(crate) use clients::Farewells;
pub(crate) use game::{Ending, Game, Who};
use glam::Affine3A;
use hand_changes::HandChanges;
use loam_edit::Selection;
use loam_player::Control;
use loam_runtime::Screen;
use loam_scene::draw::{Lens, ResourceId};
use loam_scene::{Key, Name};
pub(crate) use offer::{Offer, OfferedChange};
pub(crate) use setup::PlaySetup;
pub(crate) use wording::describe as describe_value;

pub(crate) struct Play {
    pub(crate) shown: Game,
    pub(in crate::session) hidden: Vec<Game>,
    pub(crate) is_paused: bool,
    /// The debugger holds a script of one of the games.
    pub(crate) is_at_stop: bool,
    /// The viewport inspects the game through the editor's camera, and the game gets no input.
    pub(crate) is_inspected: bool,
    /// What was last reloaded into the game, with how many reloads there have been.
    pub(crate) last_reload: Option<(u64, String)>,
    /// What Stop goes back to.
    pub(crate) selection_before: Selection,
    /// A hidden game that has stopped in a script comes forward once the debugger is free.
    pub(in crate::session) wants_halt_shown: bool,
    /// What the user chose, which holds for all but the server.
    wants_inspection: bool,
    /// The world that was open, and how the game is seen.
    start: (Key, Outlook),
    /// The picture's size, for clients that come later.
    screen: Option<Screen>,
    /// A client's are left out, since the project's world is the server's.
    hand_changes: HandChanges,
    /// The world, its tree's revision and the selection that the outlines and the game's watch list were made for.
    followed: Option<(Key, u64, Selection)>,
    /// The entities that have icons while the game is inspected.
    marked: Vec<Key>,
}

/// How a game is to be seen.
#[derive(Clone, Copy)]
pub(crate) struct Outlook {
    /// The editor's, as the game starts. It serves while the game has no camera.
    pub(crate) camera: (Affine3A, Lens),
    /// It serves even then.
    pub(crate) is_from_here: bool,
}

pub(crate) enum PlayRequest {
    Resume,
    Pause,
    Step,
    Inspect(bool),
    Setup(PlaySetup),
    ShowGame(Who),
    /// Adds a client, or has one that has ended join again.
    Connect(Who),
    Disconnect(Who),
    /// What the viewport has for the game that is shown.
    Send(Control),
    /// Puts this live world in the tree and the grid.
    ShowWorld(Key),
    /// Ends the offer of changes made by hand, keeping those that are chosen.
    Keep(Vec<bool>),
    /// Deletes what the game has saved when played in the editor.
    ClearSaves,
}

impl Play {
    /// In the order of their tabs.
    pub(crate) fn games(&self) -> Vec<&Game> {
        let mut games = Vec::from_iter(self.hidden.iter().chain([&self.shown]));
        games.sort_unstable_by_key(|game| game.who);
        games
    }

    pub(crate) fn game(&self, who: Who) -> Option<&Game> {
        self.hidden.iter().chain([&self.shown]).find(|game| game.who == who)
    }

    pub(crate) fn has_server(&self) -> bool {
        self.shown.who != Who::Alone
    }

    pub(super) fn send_to_all(&self, control: &Control) {
        self.hidden.iter().chain([&self.shown]).for_each(|game| game.send(control.clone()));
    }

    pub(crate) fn stands_still(&self) -> bool {
        self.is_paused || self.is_at_stop
    }

    /// From 0 to 1: how lately any of the games was at this node.
    pub(crate) fn glow_of(&self, graph: Key, node: &Name) -> f32 {
        self.hidden.iter().chain([&self.shown]).map(|game| game.glow_of(graph, node)).fold(0.0, f32::max)
    }

    pub(crate) fn is_starting(&self) -> bool {
        !self.game(Who::Server).unwrap_or(&self.shown).has_started
    }

    pub(crate) fn has_hand_changes(&self) -> bool {
        !self.hand_changes.is_empty()
    }

    /// Whether this is a mesh or material that one of the shown game's scripts made.
    pub(crate) fn has_made(&self, asset: Key) -> bool {
        [ResourceId::Mesh(asset), ResourceId::Material(asset)].iter().any(|id| self.shown.picture.provided.contains(id))
    }

    fn games_mut(&mut self) -> impl Iterator<Item = &mut Game> {
        self.hidden.iter_mut().chain([&mut self.shown])
    }

    fn game_mut(&mut self, who: Who) -> Option<&mut Game> {
        self.games_mut().find(|game| game.who == who)
    }

    fn follow_inspection(&mut self) {
        (self.is_inspected, self.followed) = (self.wants_inspection || self.shown.who == Who::Server, None);
    }
}
